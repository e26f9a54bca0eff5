"""A command for each request about the code as it is."""

import json
import os
import sys
from pathlib import Path
from typing import Any, get_args

import click

from codeweft.api import Repository
from codeweft.cli import shared
from codeweft.cli.query_options import Query, formats, limit, max_bytes, no_code, query
from codeweft.cli.shared import COUNT
from codeweft.query.excerpts import DEFAULT_BUDGET, MIN_BUDGET
from codeweft.query.records import Aspect, Direction, Focus, Reply, Result
from codeweft.render.reply import MAX_BYTES, as_data, as_text
from codeweft.workspace.root import checkout_at, select_root
from codeweft_model.errors import UnindexableError, UsageError

_EXTERNAL = click.option(
    "--include-external", is_flag=True, help="Show symbols from outside the repository."
)
_EXPECT = click.option(
    "--expect",
    "reinterpretations",
    metavar="NAME",
    multiple=True,
    help="A name or word that the code may use for it. Give several.",
)
_DRAWN = formats("mermaid", "Mermaid is a diagram for docs and pull requests.")


@query(
    "tour",
    click.argument("question"),
    _EXPECT,
    click.option("--limit", type=COUNT, help="About how many steps to show."),
    click.option("--no-tests", is_flag=True, help="Leave out the tests to read."),
    _DRAWN,
)
def tour(repository: Repository, no_tests: bool, **options: Any) -> Reply[Result]:
    """Show the runtime flow behind a question."""
    return repository.tour(include_tests=not no_tests, **options)


@query(
    "entrypoints",
    click.option("--query", help="Rank them by these words."),
    limit,
    click.option("--neighbors", is_flag=True, help="Show what each calls first."),
)
def entrypoints(repository: Repository, **options: Any) -> Reply[Result]:
    """List where execution starts."""
    return repository.entrypoints(**options)


@query(
    "ask",
    click.argument("query", metavar="QUESTION"),
    _EXPECT,
    limit,
    click.option("--in", "in_", metavar="PATH", help="Look only in this folder or file."),
    click.option(
        "--tests",
        "include_tests",
        is_flag=True,
        help="Rank tests, generated and vendored code like the sources.",
    ),
    _EXTERNAL,
)
def ask(repository: Repository, **options: Any) -> Reply[Result]:
    """Show the code for a name, a sentence or a bug report."""
    return repository.lookup(**options)


_FROM = click.argument("from_", metavar="SYMBOL")
_TRACING = (
    click.option("--focus", type=click.Choice(get_args(Focus)), help="Which edges to follow."),
    click.option("--max-depth", type=COUNT, help="How many edges to follow in a row."),
    _EXTERNAL,
    _DRAWN,
)
_NODES = click.option("--max-nodes", type=COUNT, help="The most symbols to give.")


def _trace(direction: Direction, summary: str) -> Query:
    def trace(repository: Repository, **options: Any) -> Reply[Result]:
        return repository.trace(direction=direction, **options)

    trace.__doc__ = summary
    return trace


callees = query("callees", _FROM, *_TRACING, _NODES)(_trace("forward", "Show what a symbol calls."))
callers = query("callers", _FROM, *_TRACING, _NODES)(
    _trace("reverse", "Show what calls or uses a symbol.")
)


@query(
    "impact",
    _FROM,
    *_TRACING,
    _NODES,
    click.option("--writes", is_flag=True, help="Show only what sets a field or variable."),
)
def impact(repository: Repository, writes: bool, **options: Any) -> Reply[Result]:
    """Show all that a change to a symbol affects."""
    if writes:
        options["focus"] = "writes"
    return repository.trace(direction="impact", **options)


path = query("path", click.argument("from_", metavar="FROM"), click.argument("to"), *_TRACING)(
    _trace("forward", "Show how one symbol reaches another.")
)

_LIMIT = click.IntRange(min=0)
_DETAILING = (
    click.option("--neighbor-limit", type=_LIMIT, help="The most users and implementers to show."),
    click.option("--member-limit", type=_LIMIT, help="The most members to show."),
    click.option("--dependency-limit", type=_LIMIT, help="The most dependencies to show."),
    _EXTERNAL,
)


@query(
    "details",
    click.argument("handles", metavar="HANDLE"),
    click.option("--no-neighbors", is_flag=True, help="Leave out what it uses and what uses it."),
    *_DETAILING,
)
def details(repository: Repository, no_neighbors: bool, **options: Any) -> Reply[Result]:
    """Show a symbol's signature, members and relations."""
    return repository.details(neighbors=not no_neighbors, **options)


@query("skeleton", click.argument("handles", metavar="PATH"), *_DETAILING)
def skeleton(repository: Repository, handles: str, **options: Any) -> Reply[Result]:
    """Outline a file or folder, with its imports both ways."""
    is_folder = handles.isidentifier() and os.path.isdir(repository.root / handles)
    return repository.details(handles + "/" * is_folder, **options)  # and no symbol of its name


@query(
    "map",
    click.option("--aspect", type=click.Choice(get_args(Aspect)), help="Show only this."),
    _DRAWN,
)
def overview(repository: Repository, **options: Any) -> Reply[Result]:
    """Show the layers, the most used symbols and the public API."""
    return repository.overview(**options)


@query(
    "grep",
    click.argument("pattern"),
    click.option("--fixed", "-F", is_flag=True, help="Take the pattern as it is."),
    click.option("--ignore-case", "-i", is_flag=True, help="Match capitals and small letters."),
    click.option("--in", "in_", metavar="PATH", help="Look only in this folder, file or glob."),
)
def grep(repository: Repository, **options: Any) -> Reply[Result]:
    """Find the lines that match a pattern, grouped by symbol."""
    return repository.grep(**options)


def _tokens(default: int) -> shared.Decorator:
    size, text = click.IntRange(min=MIN_BUDGET), "The most tokens to print, at 3 bytes each."
    return click.option("--budget", type=size, default=default, show_default=True, help=text)


@query(
    "read",
    click.argument("handles", metavar="HANDLE... [DIR]", nargs=-1, required=True),
    click.option(
        "--about", "question", metavar="WORDS", help="Fold a long function around these words."
    ),
    _tokens(1_000_000),
    counts_tokens=True,
    many_handles=True,
)
def read(repository: Repository, **options: Any) -> Reply[Result]:
    """Print numbered source. A HANDLE may also be FILE:FIRST-LAST."""
    return repository.source(**options)


@query(
    "pack",
    click.argument("query", metavar="QUESTION"),
    _tokens(DEFAULT_BUDGET),
    click.option(
        "--out", type=click.Path(dir_okay=False, path_type=Path), help="Write it to this file."
    ),
    counts_tokens=True,
)
def pack(repository: Repository, **options: Any) -> Reply[Result]:
    """Gather the best code for a task, within a budget."""
    return repository.source(**options)


@click.command()
@shared.directory
@shared.snapshot
@max_bytes(MAX_BYTES)
@no_code
@shared.no_refresh
@shared.as_json
def inspect(
    directory: str | None,
    snapshot: str | None,
    max_bytes: int,
    no_code: bool,
    no_refresh: bool,
    as_json: bool,
) -> None:
    """Answer the MCP tool's arguments, given as JSON on stdin."""
    from codeweft.contract import tool
    from codeweft.workspace.files.reading import decode

    try:
        given = json.loads(decode(sys.stdin.buffer.read()))
    except (ValueError, RecursionError, UnindexableError) as error:
        raise UsageError(f"stdin must hold the tool's arguments as JSON: {error}") from None
    arguments = tool.parse(given)
    if not (reply := tool.answer_without_index(arguments)):
        if snapshot is None:
            place = checkout_at(arguments.root, shared.root_if_any(directory))
        else:
            place = select_root(arguments.root, [shared.root_of(directory, snapshot)])
        with shared.opened(place) as index:
            reply = tool.answer(
                Repository(index, refresh=not no_refresh, code=not no_code), arguments
            )
    if as_json:
        shared.print_json(as_data(reply))
    else:
        click.echo(as_text(reply, max_bytes))


COMMANDS = [
    *(tour, ask, overview, entrypoints, details, skeleton),
    *(callers, callees, impact, path, grep, read, pack, inspect),
]
