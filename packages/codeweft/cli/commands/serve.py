"""The commands that serve the tool: over stdio, and over HTTP."""

import logging
from typing import TYPE_CHECKING, Any

import click

from codeweft.cli import query_options, server_options, shared
from codeweft.render.reply import MAX_BYTES
from codeweft.workspace.root import snapshot_file
from codeweft_model.errors import UsageError

if TYPE_CHECKING:
    from codeweft.serve.checkouts import BackgroundOptions


_SECONDS = click.FloatRange(min=0, min_open=True, max=86_400)
_SERVING = shared.together(
    click.option(
        "--snapshot",
        "snapshots",
        multiple=True,
        metavar="FILE",
        help="Serve this .weft file. Of several, a call's `root` names one.",
    ),
    click.option("--no-lsp", is_flag=True, help="Do not run language servers in the background."),
    server_options.options,
    query_options.max_bytes(MAX_BYTES),
    query_options.no_code,
    click.option("--write-notes", is_flag=True, help="Offer a second tool, which saves notes."),
)


@click.command()
@shared.directory
@_SERVING
@click.option("--structured", is_flag=True, help="Add the JSON form to each reply.")
@click.option(
    "--wait",
    type=_SECONDS,
    default=40,
    show_default=True,
    metavar="SECONDS",
    help="How long a call waits for the index before it says how far the build is.",
)
def mcp(
    directory: str | None,
    snapshots: tuple[str, ...],
    trust: bool | None,
    max_bytes: int,
    no_code: bool,
    structured: bool,
    write_notes: bool,
    wait: float,
    **of_servers: Any,
) -> None:
    """Serve the MCP tool over stdio, until stdin closes."""
    from codeweft.serve.checkouts import BackgroundOptions, Checkouts, Listed

    def serve(checkouts: Checkouts) -> None:
        logging.basicConfig(format="codeweft: %(message)s", level=logging.WARNING)
        checkouts.start()  # first, so that the build runs while the SDK is imported
        from codeweft.serve import stdio

        stdio.serve(checkouts, max_bytes, structured, wait, write_notes)

    background = _background(**of_servers)
    if snapshots:
        if background.every_site or background.servers or trust is not None:
            raise UsageError("no language server runs on a snapshot")
        if write_notes:
            raise UsageError("a snapshot holds no notes")
        files = [shared.root_of(directory, each) for each in snapshots]
        serve(Listed(files, BackgroundOptions()))
        return
    root = shared.root_if_any(directory)
    if trust is not None:
        server_options.record_trust(root or shared.root_of(directory), trust)
    checkouts = Checkouts(root, background, not no_code, follows_host=directory is None)
    serve(checkouts)


@click.command()
@click.argument("directories", metavar="[DIR]...", nargs=-1, type=click.Path(readable=False))
@click.option("--host", default="127.0.0.1", show_default=True, help="Any other needs --issuer.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=7377,
    show_default=True,
    help="0 takes any free one.",
)
@click.option("--issuer", metavar="URL", help="Require tokens from this OIDC issuer.")
@click.option("--public-url", metavar="URL", help="Where clients reach this server.")
@click.option("--audience", help="What tokens must be for.  [default: the public URL]")
@click.option(
    "--rate",
    type=shared.COUNT,
    default=6_000,
    show_default=True,
    help="The most requests from one caller in a minute.",
)
@click.option(
    "--timeout",
    type=_SECONDS,
    default=40,
    show_default=True,
    metavar="SECONDS",
    help="The most time for one request.",
)
@_SERVING
def serve(
    directories: tuple[str, ...],
    snapshots: tuple[str, ...],
    host: str,
    port: int,
    issuer: str | None,
    public_url: str | None,
    audience: str | None,
    rate: int,
    timeout: float,
    trust: bool | None,
    write_notes: bool,
    max_bytes: int,
    no_code: bool,
    **of_servers: Any,
) -> None:
    """Serve MCP and REST over HTTP. Of several repositories, a request's `root` names one."""
    from codeweft.serve.checkouts import Listed
    from codeweft.serve.http import server
    from codeweft.serve.http.app import Policy

    background = _background(**of_servers)
    files = [*map(snapshot_file, snapshots)]
    roots = [*map(shared.root_of, directories or ([] if files else [None]))]
    for root in roots:
        server_options.record_trust(root, trust)
    checkouts = Listed([*roots, *files], background, not no_code)
    policy = Policy(issuer, public_url, audience, rate, timeout, max_bytes, write_notes)
    server.serve(checkouts, policy, host, port)


def _background(
    no_lsp: bool, lsp_all: bool, servers: dict[str, str], jobs: int | None
) -> "BackgroundOptions":
    from codeweft.serve.checkouts import BackgroundOptions

    if no_lsp and (lsp_all or servers):
        raise UsageError("--no-lsp leaves nothing for --lsp-all or --server to do")
    if servers:
        from codeweft.index.lsp.servers import checked_commands

        checked_commands(servers)
    return BackgroundOptions(not no_lsp, lsp_all, servers, jobs)


COMMANDS = [mcp, serve]
