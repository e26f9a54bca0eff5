"""For `doctor`: how each host is wired."""

import shutil
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from codeweft.agents.configs import files
from codeweft.agents.configs.entries import Frame, Member, State, Table
from codeweft.agents.install.hosts import HOSTS, Host
from codeweft.agents.install.plan import Need, needs, other_status_line
from codeweft.agents.install.record import Record
from codeweft.requests.reports.doctor import AgentCheck, Problem
from codeweft_model.errors import CodeweftError


def check_agents(root: Path) -> list[AgentCheck]:
    written: set[tuple[Path, object]] = set()
    with suppress(CodeweftError):  # `init` and `uninstall` say how to mend a record
        for record in (Record(root), Record(None)):
            written |= {(path, p.slot) for path, t in record.traces.items() for p in t.pieces}
    return [_check(host, root, written) for host in HOSTS.values()]


def _check(host: Host, root: Path, written: set[tuple[Path, object]]) -> AgentCheck:
    again, is_detected = f"run `codeweft init --agents {host.id}`", host.is_detected(root)
    wired, problems = [], []
    for need in (need for need in needs(host, root) if not isinstance(need.piece, Frame)):
        try:
            state = _state(need)
        except files.ERRORS as error:
            fix = f"mend it, and {again}"
            problems += [Problem(f"{need.path}: {files.reason(error)}", fix)] * is_detected
            continue
        if state != "absent":
            wired.append(need.part)
            problems += _faults(need, state, root, again)
        elif (need.path, need.piece.slot) in written:
            problems.append(Problem(f"{need.path} has lost our {need.part}", again))
    # Several hosts read AGENTS.md, so it does not show that any of them was wired.
    if wired == ["guide"] and host.servers and host.guide and "AGENTS.md" in host.guide.path:
        wired = []
    problems = list(dict.fromkeys(problems))
    return AgentCheck(host.id, host.name, is_detected, list(dict.fromkeys(wired)), problems)


def _state(need: Need) -> State:
    return need.piece.state(files.read(need.path).text)


def _faults(need: Need, state: State, root: Path, again: str) -> Iterator[Problem]:
    if state == "outdated":
        yield Problem(f"the {need.part} in {need.path} is of another version", again)
    if need.part == "server" and (program := _program(need)) and not shutil.which(program):
        if program == "codeweft":
            yield Problem("`codeweft` is not on PATH", f"add {sysconfig.get_path('scripts')} to it")
        else:
            fix = f"{again}; if you wrote that entry, correct it"
            yield Problem(f"{need.path} starts {program}, which is not there", fix)
    if need.part == "status line" and state == "present" and (own := other_status_line(root)):
        yield Problem(f"ours hides the status line in {own}", f"remove statusLine from {need.path}")


def _program(need: Need) -> str:
    """The one that the entry starts, as the user may have left it."""
    assert isinstance(need.piece, Member | Table)
    entry = need.piece.found(files.read(need.path).text)
    command = entry.get("command") if isinstance(entry, dict) else None
    program = command[0] if isinstance(command, list) and command else command
    return program if isinstance(program, str) and "$" not in program else ""
