"""The group of all commands. Each module named here lists its own in `COMMANDS`."""

from collections.abc import Iterable, Iterator
from importlib import import_module

import click

from codeweft.version import VERSION

_SECTIONS = {
    "Ask about the code": ["queries"],
    "Examine a change": ["changes", "checks"],
    "Keep the index": ["build", "status", "batch"],
    "Serve and set up": ["serve", "agents", "terminal"],
    "Remember and explore": ["notes", "view"],
}


def _commands_in(modules: Iterable[str]) -> Iterator[click.Command]:
    for module in modules:
        yield from import_module(f"codeweft.cli.commands.{module}").COMMANDS


class _OnDemand(click.Group):
    """A query starts without importing the other commands."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        self._load(until=cmd_name)
        return super().get_command(ctx, cmd_name)

    def list_commands(self, ctx: click.Context) -> list[str]:
        self._load()
        return super().list_commands(ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, modules in _SECTIONS.items():
            commands = [*_commands_in(modules)]
            with formatter.section(title):
                formatter.write_dl([(f"{c.name:11}", c.get_short_help_str(80)) for c in commands])

    def _load(self, until: str | None = None) -> None:
        for command in _commands_in(name for names in _SECTIONS.values() for name in names):
            self.add_command(command)
            if command.name == until:
                return


@click.group(cls=_OnDemand, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, message="codeweft %(version)s")
def codeweft() -> None:
    """Index a repository into a graph of symbols and relations, and answer from it.

    DIR defaults to the nearest checkout above the working folder. Every query brings the index
    up to date first. A SYMBOL or HANDLE is a name, Owner.name, a dotted path, file:line, a file
    or a folder.

    \b
      codeweft tour "How is a request dispatched?"
      codeweft callers Flask.wsgi_app
      codeweft build --lsp
    """
