"""The commands that examine a change."""

import sys
from pathlib import Path
from typing import Any

import click

from codeweft.api import Repository
from codeweft.cli import model_options, server_options, shared
from codeweft.cli.query_options import formats, query
from codeweft.query.records import Reply, Result
from codeweft_model.errors import UsageError

_REVISIONS = (
    click.option("--base", metavar="REVISION", help="Compare from the merge base with this."),
    click.option("--head", metavar="REVISION", help="Compare with this, not the working tree."),
)


@query("diff", *_REVISIONS)
def diff(repository: Repository, **options: Any) -> Reply[Result]:
    """List the symbols that a change adds, removes or alters."""
    return repository.changes(max_depth=0, **options)


def _depth(text: str) -> int:
    if text != "all" and not (text.isdecimal() and int(text) > 0):
        raise ValueError(f"{text!r} is neither a number from 1 nor `all`.")
    return sys.maxsize if text == "all" else int(text)


@query(
    "blast",
    *_REVISIONS,
    click.option(
        "--max-depth", "--depth", type=_depth, metavar="N|all", help="How many edges to follow."
    ),
    formats("markdown", "Markdown is ready to post on a pull request."),
    click.option(
        "--export-viz",
        type=shared.EXPORT_FOLDER,
        metavar="FOLDER",
        help="Draw it in FOLDER/index.html.",
    ),
    shared.with_source,
    click.option(
        "--fail-on",
        type=click.Choice(["broken", "possible"]),
        help="Exit 1 if a site is broken; with `possible`, also if one may be.",
    ),
    click.option("--lsp", "diagnostics", is_flag=True, help="Add the type errors that it causes."),
    server_options.choice,
    click.option("--no-owners", is_flag=True, help="Leave out who has changed these files."),
    click.option("--name", is_flag=True, help="Have a model name the areas that it reaches."),
    *model_options.MODEL,
)
def blast(
    repository: Repository,
    no_owners: bool,
    with_source: bool,
    name: bool,
    trust: bool | None = None,
    export_viz: Path | None = None,
    provider: str | None = None,
    model: str | None = None,
    base_url: str | None = None,
    **options: Any,
) -> Reply[Result]:
    """Show what a change breaks and reaches, and the tests to run."""
    if with_source and (not export_viz or "head" in options):
        raise UsageError("--with-source needs --export-viz, and the working tree as the head")
    if not name:
        model_options.refuse_without("--name")
    if (options["servers"] or trust is not None) and not options["diagnostics"]:
        raise UsageError("--server and --trust need --lsp")
    server_options.record_trust(repository.root, trust)
    reply = repository.changes(owners=not no_owners, **options)
    if name:
        reply = model_options.with_areas(
            repository.root, reply, model_options.ModelOptions(provider, model, base_url)
        )
    if export_viz:
        from codeweft.viewer.export import export_reach

        shared.warn(f"wrote {export_reach(repository, reply, export_viz, with_source)}")
    return reply


COMMANDS = [diff, blast]
