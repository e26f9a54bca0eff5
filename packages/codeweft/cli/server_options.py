"""The options that say which language servers run, and how."""

from pathlib import Path

import click

from codeweft.cli import shared


def _commands(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if wrong := [each for each in given if "=" not in each]:
        raise click.BadParameter(f"{wrong[0]!r} is not LANGUAGE=COMMAND, such as python=pyright")
    return dict(each.split("=", 1) for each in given)


choice = shared.together(
    click.option(
        "--server",
        "servers",
        multiple=True,
        metavar="LANGUAGE=COMMAND",
        callback=_commands,
        help="Use this server for a language, or none with `off`. May be repeated.",
    ),
    click.option(
        "--trust/--no-trust",
        default=None,
        help="From now on, let servers run this repository's build and tools, or no longer.",
    ),
)
options = shared.together(
    click.option(
        "--lsp-all", is_flag=True, help="Ask the servers at every site, not only at those in doubt."
    ),
    choice,
    click.option(
        "--jobs",
        type=shared.COUNT,
        help="How many processes to use.  [default: the cores, up to 8]",
    ),
)


def record_trust(root: Path, trust: bool | None) -> None:
    if trust is not None:
        from codeweft.workspace.user_config import set_trust

        set_trust(root, trust)
