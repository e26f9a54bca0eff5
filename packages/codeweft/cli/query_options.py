"""How a request becomes a command: its common options, and the layouts of its reply."""

import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any

import click

from codeweft.api import Repository
from codeweft.cli import shared
from codeweft.cli.shared import Decorator
from codeweft.query.records import Reply, Result
from codeweft.render.reply import MAX_BYTES, MIN_BYTES, as_data, as_markdown, as_text

Query = Callable[..., Reply[Result]]
_HANDLES = ("from_", "to", "handles", "in_")

limit = click.option("--limit", type=shared.COUNT, help="The most results to give.")
no_code = click.option(
    "--no-code", is_flag=True, help="Give names, signatures and spans, but no lines of code."
)


def query(
    name: str,
    *parameters: Decorator,
    counts_tokens: bool = False,
    many_handles: bool = False,
) -> Callable[[Query], click.Command]:
    """Make a command of a function from a repository and the options given to a reply."""

    def make(ask: Query) -> click.Command:
        @wraps(ask)
        def run(
            snapshot: str | None,
            as_json: bool,
            no_refresh: bool,
            no_code: bool,
            directory: str | None = None,
            max_bytes: int | None = None,
            out: Path | None = None,
            layout: str = "text",
            fail_on: str | None = None,
            **options: Any,
        ) -> None:
            given = {option: value for option, value in options.items() if value is not None}
            if many_handles:
                given["handles"], directory = _without_directory(given["handles"])
            with shared.opened(shared.root_of(directory, snapshot)) as index:
                given |= {o: _all_from_here(given[o], index.root) for o in _HANDLES if o in given}
                reply = ask(Repository(index, refresh=not no_refresh, code=not no_code), **given)
            text = laid_out(reply, "json" if as_json else layout, max_bytes)
            if out:
                out.write_text(f"{text}\n", encoding="utf-8", newline="\n")
            else:
                click.echo(text)
            if fail_on and _has_sites(reply, fail_on):
                click.get_current_context().exit(1)

        size = () if counts_tokens else (max_bytes(MAX_BYTES),)
        where = (shared.snapshot,) if many_handles else (shared.directory, shared.snapshot)
        every = (*parameters, *where, *size, no_code, shared.no_refresh, shared.as_json)
        return click.command(name)(shared.together(*every)(run))

    return make


def _has_sites(reply: Reply[Any], level: str) -> bool:
    return bool(reply.result.broken or (level == "possible" and reply.result.possible))


def laid_out(reply: Reply[Any], layout: str, max_bytes: int | None) -> str:
    if layout == "json":
        data = as_data(reply)
        return json.dumps(data.pop("result") | data, ensure_ascii=False)
    if layout == "mermaid":
        from codeweft.render.mermaid import as_mermaid

        return as_mermaid(reply)
    return as_markdown(reply) if layout == "markdown" else as_text(reply, max_bytes)


def _without_directory(arguments: tuple[str, ...]) -> tuple[tuple[str, ...], str | None]:
    """Split `HANDLE... [DIR]`. A folder cannot be read, so a last argument that is one is DIR."""
    has_directory = len(arguments) > 1 and os.path.isdir(arguments[-1])
    return (arguments[:-1], arguments[-1]) if has_directory else (arguments, None)


def _all_from_here(given: str | tuple[str, ...], root: Path) -> str | list[str]:
    return from_here(given, root) if isinstance(given, str) else [from_here(h, root) for h in given]


def from_here(handle: str, root: Path) -> str:
    """In a shell, a path starts at the working folder."""
    path = re.split("[:#]", handle)[0]
    with suppress(OSError, ValueError):
        if path.strip() and not path.isidentifier():
            inside = Path(path).resolve(strict=True).relative_to(root)
            return inside.as_posix() + handle[len(path) :]
    return handle


def max_bytes(default: int) -> Decorator:
    size, text = click.IntRange(min=MIN_BYTES), "Cut the text to this size."
    return click.option("--max-bytes", type=size, default=default, show_default=True, help=text)


def formats(special: str, text: str) -> Decorator:
    layouts = click.Choice(["text", special, "json"])
    return click.option("--format", "layout", type=layouts, default="text", help=text)
