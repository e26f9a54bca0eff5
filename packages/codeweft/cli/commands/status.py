"""The commands that say what the index holds, and what is wrong with it."""

import sys

import click
import msgspec

from codeweft.cli import shared


@click.command()
@shared.directory
@shared.as_json
def check(directory: str | None, as_json: bool) -> None:
    """Compare the index and concept pages with the files. Exit 1 if they differ."""
    from codeweft.index.drift import drift
    from codeweft.render.results.status import drift_text

    with shared.opened(shared.root_of(directory)) as index:
        found = drift(index)
    if as_json:
        shared.print_json({"current": found.is_current, **msgspec.to_builtins(found)})
    else:
        click.echo(drift_text(found))
    sys.exit(bool(found.stale_pages or not found.is_current))


@click.command()
@shared.directory
@shared.snapshot
@shared.no_refresh
@shared.as_json
def stats(directory: str | None, snapshot: str | None, no_refresh: bool, as_json: bool) -> None:
    """Count what is indexed, and list what was skipped."""
    from codeweft.render.results.status import stats_text
    from codeweft.requests.reports.stats import stats as count

    with shared.opened(shared.root_of(directory, snapshot)) as index:
        counted = index.read(count, not no_refresh)
    if as_json:
        shared.print_json(counted)
    else:
        click.echo(stats_text(counted))


@click.command()
@shared.directory
@shared.as_json
def doctor(directory: str | None, as_json: bool) -> None:
    """Say what is installed, waiting or broken, and how to mend it."""
    from codeweft.agents.install.doctor import check_agents
    from codeweft.agents.install.handshake import handshake
    from codeweft.render.results.status import doctor_text
    from codeweft.requests.reports.doctor import doctor as examine

    with shared.opened(shared.root_of(directory)) as index:
        found = examine(index, check_agents(index.root), handshake())
    if as_json:
        shared.print_json(found)
    else:
        click.echo(doctor_text(found))


@click.command()
@shared.directory
@shared.snapshot
@shared.no_refresh
@click.option("--json", is_flag=True, expose_value=False, hidden=True)
def export(directory: str | None, snapshot: str | None, no_refresh: bool) -> None:
    """Print the whole graph as NDJSON."""
    from codeweft.query.context import QueryContext, skipped_files
    from codeweft.requests.reports.export import records
    from codeweft.store.graph.reader import Graph

    def encoded(graph: Graph) -> bytearray:
        # Whole before any is printed, since a damaged cache makes the read start again.
        lines, encoder = bytearray(), msgspec.json.Encoder()
        for record in records(QueryContext(graph, str(index.root), not no_refresh)):
            encoder.encode_into(record, lines, -1)
            lines += b"\n"
        shared.warn_of_skipped(skipped_files(graph))
        return lines

    with shared.opened(shared.root_of(directory, snapshot)) as index:
        lines = index.read(encoded, not no_refresh)
    click.echo(lines, nl=False)


COMMANDS = [check, stats, doctor, export]
