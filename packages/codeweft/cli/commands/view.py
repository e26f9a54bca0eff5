"""The commands that show the graph: in a browser, and in the terminal."""

import sys
from importlib.util import find_spec
from pathlib import Path

import click

from codeweft.api import Repository
from codeweft.cli import shared
from codeweft.index.opening import open_index
from codeweft_model.errors import CodeweftError, UsageError


@click.command()
@shared.directory
@click.option("--port", type=click.IntRange(0, 65535), help="Serve on this port of loopback.")
@click.option("--no-open", is_flag=True, help="Print the address, and open no browser.")
@click.option(
    "--export", type=shared.EXPORT_FOLDER, metavar="FOLDER", help="Write FOLDER/index.html."
)
@click.option("--title", help="The page's title. By default, the name of DIR.")
@shared.with_source
def viz(
    directory: str | None,
    port: int | None,
    no_open: bool,
    export: Path | None,
    title: str | None,
    with_source: bool,
) -> None:
    """Show the graph in a browser, or export that as one page."""
    root = shared.root_of(directory)
    if export is None:
        if with_source:
            raise UsageError("--with-source is for --export; the served viewer always has it")
        _serve(root, title or root.name, port, no_open)
    elif port is not None:
        raise UsageError("give either --port or --export")
    else:
        from codeweft.viewer.export import export_graph

        with shared.opened(root) as index:
            written = export_graph(index, export, title or root.name, with_source)
        click.echo(written)


def _serve(root: Path, title: str, port: int | None, no_open: bool) -> None:
    from contextlib import nullcontext
    from urllib.parse import urlencode

    from codeweft.viewer.browser import browser_on
    from codeweft.viewer.server import HOST, listen, serve
    from codeweft.workspace.access_token import Token

    token = Token()
    with listen(port) as listener:
        for warning in _built(root):
            shared.warn(warning)
        address = f"http://{HOST}:{listener.getsockname()[1]}/?{urlencode({'token': token.text})}"
        click.echo(address)
        shared.warn("serving the viewer; press Ctrl+C to stop")
        index = open_index(root)
        with nullcontext() if no_open else browser_on(address, index.cache.folder):
            serve(index, title, listener, token)


@click.command()
@shared.directory
def tui(directory: str | None) -> None:
    """Explore the graph in the terminal."""
    if not find_spec("textual"):
        raise CodeweftError('the explorer needs an extra: run pip install ".[tui]" in a clone.')
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UsageError("the explorer needs a terminal; in a script, use `ask` or `pack`")
    from codeweft.viewer.explorer import Explorer

    root = shared.root_of(directory)
    Explorer(Repository(open_index(root)), _built(root)).run()


def _built(root: Path) -> list[str]:
    """The first build shows its progress, before anything takes over. Gives its warnings."""
    with shared.opened(root) as index:
        return Repository(index).build().warnings


COMMANDS = [viz, tui]
