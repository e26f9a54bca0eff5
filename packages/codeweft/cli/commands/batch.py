"""The command that makes snapshots of many repositories."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from codeweft.cli import shared
from codeweft_model.errors import CodeweftError, UnindexableError, UsageError

if TYPE_CHECKING:
    from codeweft.batch.results import Result

_MAX_AT_ONCE = 8
_WARNINGS_SHOWN = 2


@click.command()
@click.argument("manifest", type=click.Path(allow_dash=True))
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder for the snapshots and the report.",
)
@click.option("--lsp", is_flag=True, help="Also run the language servers on PATH.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
@click.option(
    "--jobs", type=shared.COUNT, help="How many entries at once.  [default: the cores, up to 8]"
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    default=3600,
    show_default=True,
    metavar="SECONDS",
    help="The most time for one entry.",
)
@click.option(
    "--max-memory",
    type=shared.COUNT,
    default=8192,
    show_default=True,
    metavar="MIB",
    help="The most memory for one entry, with its language servers.",
)
@click.option("--force", is_flag=True, help="Make even the snapshots that are up to date.")
@shared.as_json
def batch(
    manifest: str,
    out: Path,
    lsp: bool,
    scheduler: str | None,
    jobs: int | None,
    timeout: float,
    max_memory: int,
    force: bool,
    as_json: bool,
) -> None:
    """Take a snapshot of each path or git URL that a manifest lists."""
    from codeweft.batch import cluster, local
    from codeweft.batch.job import Settings
    from codeweft.batch.manifest import entries
    from codeweft.batch.naming import REPORT
    from codeweft.batch.results import Runner, results, write_report
    from codeweft.index.build.pool import usable_cores

    if scheduler is not None and (jobs or not scheduler.strip()):
        raise UsageError("--scheduler takes an address, and its workers' threads stand for --jobs")
    if not (listed := entries(_text_of(manifest), Path(manifest).parent)):
        raise CodeweftError(f"{manifest} lists nothing. Give one path or git URL a line.")
    cores = min(usable_cores(), _MAX_AT_ONCE)
    at_once = min(jobs or cores, len(listed))
    runner: Runner = partial(local.outcomes, at_once=at_once)
    if scheduler:
        runner = partial(cluster.outcomes, address=scheduler, warn=shared.warn)
    settings = Settings(lsp, timeout, max_memory, 1 if scheduler else max(1, cores // at_once))
    done = []
    for result in results(listed, out, settings, runner, force):
        done.append(result)
        shared.warn(f"[{len(done)}/{len(listed)}] {_told(result)}")
    report = write_report(done, out)
    if as_json:
        shared.print_json(report)
    else:
        counts = f"{report.built} built, {report.unchanged} unchanged, {report.failed} failed"
        click.echo(f"{counts}; see {click.format_filename(out / REPORT)}")
    sys.exit(bool(report.failed))


def _text_of(manifest: str) -> str:
    from codeweft.workspace.files.reading import MAX_BYTES, decode

    try:
        with click.open_file(manifest, "rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise UnindexableError(f"larger than {MAX_BYTES >> 20} MiB")
        return decode(data)
    except OSError as error:
        raise CodeweftError(f"cannot read the manifest {manifest}: {error.strerror}") from None
    except UnindexableError as error:
        raise CodeweftError(f"{manifest} is no list of paths and URLs: it is {error}") from None


def _told(result: "Result") -> str:
    if result.status == "failed":
        return f"failed: line {result.line}, {result.source}: {result.problem}"
    if result.status == "unchanged":
        return f"unchanged: {result.snapshot}"
    sizes = f"{result.files:,} files, {result.bytes:,} bytes, {result.seconds:.1f} s"
    more = ["more in the report"] * (len(result.warnings) > _WARNINGS_SHOWN)
    return "; ".join(
        [f"built: {result.snapshot}, {sizes}", *result.warnings[:_WARNINGS_SHOWN], *more]
    )


COMMANDS = [batch]
