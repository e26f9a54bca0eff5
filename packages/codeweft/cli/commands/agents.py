"""The commands that wire coding agents, and those that the agents then run."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from codeweft.agents.install.hosts import HOSTS, Host, is_personal
from codeweft.api import Repository
from codeweft.cli import shared
from codeweft.cli.commands import terminal
from codeweft_model.errors import CodeweftError, UsageError

if TYPE_CHECKING:
    from codeweft.agents.install.editor import Outcome
    from codeweft.agents.install.plan import Part


def _complete_agents(_: click.Context, __: click.Parameter, typed: str) -> list[str]:
    before, comma, last = typed.rpartition(",")
    return [before + comma + name for name in HOSTS if name.startswith(last)]


@click.command()
@shared.directory
@click.option(
    "--agents",
    multiple=True,
    metavar="A,B",
    shell_complete=_complete_agents,
    help="Wire these, without asking.",
)
@click.option("--all-agents", is_flag=True, help="Wire every agent that codeweft knows.")
@click.option("-y", "--yes", is_flag=True, help="Wire those that are detected, without asking.")
@click.option("--dry-run", is_flag=True, help="List what would change, and change nothing.")
@click.option("--list-agents", is_flag=True, help="List the agents that codeweft knows.")
@click.option("--no-mcp", is_flag=True, help="Add no MCP server. The agent can use the commands.")
@click.option("--no-hooks", is_flag=True, help="Add no hooks.")
@click.option("--no-statusline", is_flag=True, help="Add no status line.")
@click.option("--no-global", is_flag=True, help="Change no file outside the repository.")
@click.option("--no-build", is_flag=True, help="Do not build the graph now.")
def init(
    directory: str | None,
    agents: tuple[str, ...],
    all_agents: bool,
    yes: bool,
    dry_run: bool,
    list_agents: bool,
    no_mcp: bool,
    no_hooks: bool,
    no_statusline: bool,
    no_global: bool,
    no_build: bool,
) -> None:
    """Wire coding agents to the graph, and build it."""
    from codeweft.agents.install.install import Options, install, repositories

    if list_agents:
        _list(shared.root_if_any(directory) or Path.cwd())
        return
    if agents and all_agents:
        raise UsageError("give either --agents or --all-agents")
    folder = shared.root_of(directory)
    roots = repositories(folder)
    left_out: dict[Part, bool] = {
        "server": no_mcp,
        "permission": no_mcp,
        "hooks": no_hooks,
        "status line": no_statusline,
    }
    options = Options([part for part in left_out if left_out[part]], not no_global, dry_run)
    detected = [host for host in HOSTS.values() if any(map(host.is_detected, roots))]
    hosts = detected or [HOSTS["agents"]]
    if agents or all_agents:
        hosts = terminal.hosts_named(",".join(agents)) if agents else list(HOSTS.values())
    elif not (yes or dry_run):
        if not terminal.is_interactive():
            click.echo(f"Nothing was written. To wire these agents, run:\n  {_command(hosts)}")
            return
        preview = options._replace(dry_run=True)
        plans = {host.id: list(install(roots[0], [host], preview)) for host in HOSTS.values()}
        hosts = terminal.pick(roots, plans, detected, hosts)
    is_whole = True
    for root in roots if hosts else ():
        click.echo(f"{terminal.shown(root)}: {', '.join(host.name for host in hosts)}")
        is_whole &= _report(root, install(root, hosts, options), "nothing to change")
        if not (dry_run or no_build):
            is_whole &= _build(root)
    if dry_run or not hosts:
        click.echo("Nothing was written.")
    else:
        _advise(hosts, no_global and not no_mcp, no_mcp and no_hooks)
    sys.exit(not is_whole)


@click.command()
@shared.directory
@click.option("-y", "--yes", is_flag=True, help="Remove it, and do not only list it.")
def uninstall(directory: str | None, yes: bool) -> None:
    """Undo `init`. Your later edits, notes and config stay."""
    from codeweft.agents.install.install import repositories, uninstall

    is_whole, has_work = True, False
    for root in repositories(shared.root_of(directory)):
        click.echo(terminal.shown(root))
        outcomes = list(uninstall(root, dry_run=not yes))
        is_whole &= _report(root, outcomes, "nothing to remove")
        has_work |= any(each.action in ("change", "remove") for each in outcomes)
    if has_work and not yes:
        click.echo("Nothing was removed. Add -y to remove it.")
    sys.exit(not is_whole)


@click.command()
def guide() -> None:
    """Print the instructions that `init` gives an agent."""
    from codeweft.agents.install.instructions import GUIDE

    click.echo(GUIDE, nl=False)


# `main` runs these two before click is imported. They are here for help and completion.


@click.command()
@click.argument("event", type=click.Choice(["start", "prompt", "edit", "stop"]))
@click.argument("agent", required=False, shell_complete=_complete_agents)
def hook(event: str, agent: str | None) -> None:
    """Answer an agent's hook, given its JSON on stdin. It always exits 0."""
    from codeweft.agents.hooks.run import main

    main([event, agent or ""])


@click.command()
@shared.directory
def statusline(directory: str | None) -> None:
    """Print one line on the graph, for an agent's status bar."""
    from codeweft.agents.statusline import status

    click.echo(status(str(shared.root_of(directory))))


def _list(root: Path) -> None:
    for host in HOSTS.values():
        click.echo(f"{host.id:16}{host.name:26}{'detected' * host.is_detected(root)}".rstrip())


def _command(hosts: list[Host]) -> str:
    words = ["codeweft", "init", "--agents", ",".join(host.id for host in hosts), *sys.argv[2:]]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _report(root: Path, outcomes: Iterable["Outcome"], otherwise: str) -> bool:
    """Whether no file had to be skipped."""
    found = list(outcomes)
    click.echo("\n".join(f"  {terminal.row(each, root)}" for each in found) or f"  {otherwise}")
    skipped = [each.path for each in found if each.action == "skip"]
    for path in skipped:
        shared.warn(f"{path} was left alone. Mend it, and run this again.")
    return not skipped


def _build(root: Path) -> bool:
    try:
        with shared.opened(root) as index:
            built = Repository(index).build()
    except CodeweftError as error:  # the other repositories are still to be wired
        shared.warn(str(error))
        return False
    skipped = f"; `codeweft doctor` explains {len(built.skipped):,} skipped" * bool(built.skipped)
    click.echo(f"  {built.files:,} files indexed{skipped}")
    for warning in built.warnings:
        shared.warn(warning)
    return True


def _advise(hosts: list[Host], lacks_personal: bool, is_only_a_guide: bool) -> None:
    for host in hosts:
        if lacks_personal and any(is_personal(server.path) for server in host.servers):
            click.echo(f"{host.name} has no server, since it takes one only in your home folder.")
        elif host.then and not is_only_a_guide:
            click.echo(f"In {host.name}, {host.then}.")
    if not shutil.which("codeweft"):
        shared.warn("agents will not find `codeweft`, which is not on PATH; see `codeweft doctor`")


COMMANDS = [init, uninstall, guide, hook, statusline]
