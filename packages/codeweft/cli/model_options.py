"""The options that name a language model, and what `build --deep` and `blast --name` print."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click
from click.core import ParameterSource
from msgspec.structs import asdict, replace

from codeweft.api import Built
from codeweft.cli import shared
from codeweft.query.records import Reply
from codeweft.render.budget import inert
from codeweft.render.lines import counted
from codeweft.requests.changes.records import Changes
from codeweft_model.errors import CodeweftError, UsageError

if TYPE_CHECKING:
    from codeweft.deep.llm.client import Limits, Spending
    from codeweft.deep.llm.endpoint import Endpoint
    from codeweft.deep.run import Deepened

_SHOWN = 10


class ModelOptions(NamedTuple):
    provider: str | None = None
    model: str | None = None
    base_url: str | None = None
    token_ceiling: int = 1_000_000
    context_tokens: int = 32_000
    concurrency: int = 4

    def endpoint(self) -> "Endpoint":
        from codeweft.deep.llm.endpoint import endpoint

        return endpoint(self.provider, self.model, self.base_url)

    def limits(self) -> "Limits":
        from codeweft.deep.llm.client import Limits

        return Limits(self.token_ceiling, self.context_tokens, self.concurrency)


def _option(name: str, text: str, **more: Any) -> shared.Decorator:
    """Variables are checked on use, so that a wrong one stops no build that needs no model."""
    default = ModelOptions._field_defaults[name]
    if default is None:
        more |= {"envvar": f"CODEWEFT_{name.upper()}", "show_envvar": True}
    flag = f"--{name.replace('_', '-')}"
    return click.option(flag, default=default, show_default=True, help=text, **more)


MODEL = (
    _option("provider", "`openai` is for any compatible server too.", metavar="openai|anthropic"),
    _option("model", "The model to ask. Its key is in CODEWEFT_API_KEY.", metavar="NAME"),
    _option("base_url", "Where to ask, if not at the provider's own address.", metavar="URL"),
)
options = shared.together(
    click.option("--deep", is_flag=True, help="Have a model write summaries and concept pages."),
    click.option("--dry-run", is_flag=True, help="Show what --deep would send, and send nothing."),
    *MODEL,
    _option("token_ceiling", "The most tokens to use in this run.", type=shared.COUNT),
    _option("context_tokens", "The most tokens in one call.", type=click.IntRange(min=2_048)),
    _option("concurrency", "The most calls at a time.", type=click.IntRange(1, 64)),
)


def refuse_without(flag: str) -> None:
    context = click.get_current_context()
    for name in ("dry_run", *ModelOptions._fields):
        if context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise UsageError(f"--{name.replace('_', '-')} needs {flag}")


def build(
    root: Path, chosen: ModelOptions, dry_run: bool, regroup: bool, as_json: Built | None
) -> None:
    """`as_json` is what the graph's build did, if the report is to be JSON."""
    from codeweft.deep.run import deepen

    endpoint = None if dry_run else chosen.endpoint()
    with shared.opened(root) as index:
        done = deepen(index, endpoint, chosen.model or "", chosen.limits(), regroup)
    _warn_of(done)
    if as_json:
        shared.print_json({**asdict(as_json), "deep": done})
    else:
        click.echo(_report(done, chosen.token_ceiling))
    if done.stopped:
        raise CodeweftError(f"{done.stopped} The graph and all answers so far are saved.")


def with_areas(root: Path, reply: Reply[Changes], chosen: ModelOptions) -> Reply[Changes]:
    from codeweft.deep.areas import named_areas

    areas, spent = named_areas(root, reply.result, chosen.endpoint(), chosen.limits())
    for reason in spent.failed.values():
        shared.warn(f"the areas were not named: {reason}")
    if spent.calls:
        shared.warn(f"naming the areas took {_cost(spent)}")
    return replace(reply, result=replace(reply.result, areas=areas))


def _warn_of(done: "Deepened") -> None:
    for what, reasons in (("not sent", done.withheld), ("failed", done.failed)):
        for item, reason in list(reasons.items())[:_SHOWN]:
            shared.warn(f"{what}: {item}: {reason}")
        if len(reasons) > _SHOWN:
            shared.warn(f"{what}: {len(reasons) - _SHOWN:,} more, which --json lists")
    if done.misquoted:
        shared.warn(f"cruxes dropped, as they were not in the source: {done.misquoted:,}")


def _report(done: "Deepened", ceiling: int) -> str:
    cost = _cost(done)
    if not done.dry_run:
        failed = f", {len(done.failed):,} failed" * bool(done.failed)
        summaries = f"{done.summaries:,} {'summary' if done.summaries == 1 else 'summaries'}"
        return f"{summaries}, {counted(done.pages, 'concept page')}{failed}; {cost}"
    files = [inert(f"{path}  {counted(n, 'call')}") for path, n in sorted(done.files.items())]
    over = f", which is over the ceiling of {ceiling:,}" * (done.tokens > ceiling)
    return "\n".join([*files, f"would send {counted(len(files), 'file')} in {cost}{over}"])


def _cost(spent: "Spending") -> str:
    about = "about " * spent.estimated
    return (
        f"{counted(spent.calls, 'call')}, {about}{spent.tokens:,} tokens "
        f"({spent.input_tokens:,} in, {spent.output_tokens:,} out)"
    )
