"""The commands that build the index, and write it to a snapshot."""

import time
from pathlib import Path
from typing import Any

import click
import msgspec

from codeweft.api import Repository
from codeweft.cli import model_options, server_options, shared
from codeweft.workspace.layout import remember
from codeweft.workspace.root import snapshot_file


@click.command()
@shared.directory
@click.option(
    "--lsp", is_flag=True, help="Also run the language servers on PATH, and wait for them."
)
@server_options.options
@click.option(
    "--from", "from_", metavar="FILE", help="Take the servers' answers in this snapshot that hold."
)
@click.option(
    "--follow-submodules/--no-follow-submodules",
    default=None,
    help="From now on, index submodules with the rest, or no longer.",
)
@click.option(
    "--follow-nested-repos/--no-follow-nested-repos",
    default=None,
    help="The same, for other repositories within this one.",
)
@click.option(
    "--rebuild", is_flag=True, help="Index every file again. With --deep, regroup the pages."
)
@model_options.options
@shared.as_json
def build(
    directory: str | None,
    lsp: bool,
    lsp_all: bool,
    servers: dict[str, str],
    trust: bool | None,
    from_: str | None,
    follow_submodules: bool | None,
    follow_nested_repos: bool | None,
    rebuild: bool,
    jobs: int | None,
    as_json: bool,
    deep: bool,
    dry_run: bool,
    **of_model: Any,
) -> None:
    """Index a repository, or bring its index up to date."""
    if not deep:
        model_options.refuse_without("--deep")
    started, root = time.perf_counter(), shared.root_of(directory)
    server_options.record_trust(root, trust)
    remember(root, submodules=follow_submodules, nested_repos=follow_nested_repos)
    with shared.opened(root) as index:
        seeded = None
        if from_ is not None:
            from codeweft.index.snapshots.seeding import seed

            seeded = seed(index, snapshot_file(from_), jobs, rebuild)
        built = Repository(index).build(
            lsp=lsp, lsp_all=lsp_all, servers=servers, rebuild=rebuild and not seeded, jobs=jobs
        )
    if seeded:
        built = msgspec.structs.replace(built, changed=built.changed + seeded.changed)
        shared.warn(str(seeded))
    shared.warn_of_skipped(built.skipped)
    for warning in built.warnings:
        shared.warn(warning)
    if not as_json:
        seconds = time.perf_counter() - started
        click.echo(f"{built.files:,} files indexed, {built.changed:,} changes, {seconds:.1f} s")
        for gain in built.servers:
            from codeweft.render.results.status import gain_text

            click.echo(gain_text(gain))
    if deep:
        chosen = model_options.ModelOptions(**of_model)
        model_options.build(root, chosen, dry_run, rebuild, built if as_json else None)
    elif as_json:
        shared.print_json(built)


@click.command()
@shared.directory
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), metavar="FILE", help="The .weft file."
)
@shared.as_json
def snapshot(directory: str | None, out: Path, as_json: bool) -> None:
    """Write the graph to one file that answers without the sources."""
    from codeweft.index.snapshots.taking import take

    with shared.opened(shared.root_of(directory)) as index:
        files = take(index, out)
    size = out.stat().st_size
    if as_json:
        shared.print_json({"snapshot": click.format_filename(out), "files": files, "bytes": size})
    else:
        click.echo(f"{click.format_filename(out)}: {files:,} files, {size:,} bytes")


COMMANDS = [build, snapshot]
