"""The commands that check the whole repository, and `rename`."""

import click
import msgspec

from codeweft.api import Repository
from codeweft.cli import shared
from codeweft.cli.query_options import from_here, laid_out, query
from codeweft.query.records import Reply, Result


@query("unused")
def unused(repository: Repository) -> Reply[Result]:
    """List the functions and types that nothing reaches."""
    return repository.overview("unused")


@query("cycles")
def cycles(repository: Repository) -> Reply[Result]:
    """List the files that import each other."""
    return repository.overview("cycles")


@click.command()
@click.argument("symbol")
@click.argument("new")
@shared.directory
@shared.as_json
def rename(symbol: str, new: str, directory: str | None, as_json: bool) -> None:
    """Print a patch for `git apply` that renames a symbol."""
    with shared.opened(shared.root_of(directory)) as index:
        reply = Repository(index).rename(from_here(symbol, index.root), new)
    patch = reply.result.patch.encode("utf-8", "surrogateescape")
    if as_json:
        result = msgspec.structs.replace(reply.result, patch=patch.decode("utf-8", "replace"))
        click.echo(laid_out(msgspec.structs.replace(reply, result=result), "json", None))
    else:
        click.echo(laid_out(reply, "text", None), err=True)
        click.echo(patch, nl=False)
    if not patch:
        click.get_current_context().exit(1)


COMMANDS = [unused, cycles, rename]
