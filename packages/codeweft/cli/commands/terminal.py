"""What is only for people at a terminal: colour, the picker of agents, and completion."""

import os
import sys
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from codeweft.agents.install.hosts import HOSTS, Host
from codeweft.render.budget import printable
from codeweft_model.errors import UsageError

if TYPE_CHECKING:
    from codeweft.agents.install.editor import Outcome

_COLOURS = {"create": "green", "change": "yellow", "remove": "red", "keep": "cyan", "skip": "red"}


def is_interactive() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def coloured(text: str, colour: str) -> str:
    """Click takes the colour out again where the output is no terminal."""
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return text if is_plain else click.style(text, fg=colour)


def shown(path: Path, root: Path | None = None) -> str:
    for folder, prefix in ((root, ""), (Path.home(), "~/")):
        if folder in path.parents and folder and folder != folder.parent:
            return printable(prefix + path.relative_to(folder).as_posix())
    return printable(str(path))


def row(outcome: "Outcome", root: Path) -> str:
    action = coloured(f"{outcome.action:6}", _COLOURS[outcome.action])
    detail = outcome.detail and f"  ({printable(outcome.detail)})"
    return f"{action}  {shown(outcome.path, root)}{detail}"


def hosts_named(text: str) -> list[Host]:
    """By name or by their numbers in the picker, apart by commas or spaces."""
    known = HOSTS | {str(number): host for number, host in enumerate(HOSTS.values(), 1)}
    words = text.lower().replace(",", " ").split() or [text]
    if unknown := [word for word in words if word not in known]:
        raise UsageError(f"there is no agent {unknown[0]!r}; there are {', '.join(HOSTS)}")
    return [HOSTS[name] for name in dict.fromkeys(known[word].id for word in words)]


def pick(
    roots: Sequence[Path],
    plans: Mapping[str, list["Outcome"]],
    detected: list[Host],
    default: list[Host],
) -> list[Host]:
    where = shown(roots[0]) + f", and likewise in {len(roots) - 1} more" * (len(roots) > 1)
    click.echo(f"The agents, and the files that each would change in {where}:\n")
    width = click.HelpFormatter().width - 6
    for number, host in enumerate(HOSTS.values(), 1):
        mark = coloured("  detected", "green") * (host in detected)
        click.echo(f"{number:4}  {host.name}{mark}")
        paths = [
            shown(each.path, roots[0]) + " (cannot be changed)" * (each.action == "skip")
            for each in plans[host.id]
            if each.action != "keep"
        ]
        text = "  ".join(paths) or "nothing to change"
        for line in textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False):
            click.echo(f"      {coloured(line, 'cyan')}")
    while True:
        question = "\nWire which? Give numbers or names, `all` or `none`"
        answer = click.prompt(question, default=",".join(host.id for host in default)).strip()
        try:
            whole = {"all": list(HOSTS.values()), "none": []}.get(answer.lower())
            return hosts_named(answer) if whole is None else whole
        except UsageError as error:
            click.echo(printable(str(error)))


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script for a shell's completion. Load it as the shell starts:

    \b
      eval "$(codeweft completion bash)"    # in ~/.bashrc, and likewise for zsh
      codeweft completion fish | source     # in ~/.config/fish/config.fish
    """
    from click.shell_completion import shell_complete

    command = context.find_root().command
    shell_complete(command, {}, "codeweft", "_CODEWEFT_COMPLETE", f"{shell}_source")


COMMANDS = [completion]
