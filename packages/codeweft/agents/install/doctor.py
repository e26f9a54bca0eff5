"""For `doctor`: how each host is wired."""

import shutil
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from codeweft.agents.configs import files
from codeweft.agents.configs.entries import Frame, Member, State, Table
from codeweft.agents.install.hosts import HOSTS, Host
from codeweft.agents.install.plan import PlannedEntry, other_status_line, planned_entries
from codeweft.agents.install.record import Record
from codeweft.requests.reports.doctor import AgentCheck, Problem
from codeweft_model.errors import CodeweftError


def check_agents(root: Path) -> list[AgentCheck]:
    written: set[tuple[Path, object]] = set()
    with suppress(CodeweftError):  # `init` and `uninstall` say how to mend a record
        for record in (Record(root), Record(None)):
            written |= {(path, p.slot) for path, t in record.traces.items() for p in t.entries}
    return [_check(host, root, written) for host in HOSTS.values()]


def _check(host: Host, root: Path, written: set[tuple[Path, object]]) -> AgentCheck:
    again, is_detected = f"run `codeweft init --agents {host.id}`", host.is_detected(root)
    wired, problems = [], []
    for planned in (
        planned for planned in planned_entries(host, root) if not isinstance(planned.entry, Frame)
    ):
        try:
            state = _state(planned)
        except files.ERRORS as error:
            fix = f"mend it, and {again}"
            problems += [Problem(f"{planned.path}: {files.reason(error)}", fix)] * is_detected
            continue
        if state != "absent":
            wired.append(planned.part)
            problems += _problems(planned, state, root, again)
        elif (planned.path, planned.entry.slot) in written:
            problems.append(Problem(f"{planned.path} has lost our {planned.part}", again))
    # Several hosts read AGENTS.md, so it does not show that any of them was wired.
    if wired == ["guide"] and host.servers and host.guide and "AGENTS.md" in host.guide.path:
        wired = []
    problems = list(dict.fromkeys(problems))
    return AgentCheck(host.id, host.name, is_detected, list(dict.fromkeys(wired)), problems)


def _state(planned: PlannedEntry) -> State:
    return planned.entry.state(files.read(planned.path).text)


def _problems(planned: PlannedEntry, state: State, root: Path, again: str) -> Iterator[Problem]:
    if state == "outdated":
        yield Problem(f"the {planned.part} in {planned.path} is of another version", again)
    if planned.part == "server" and (program := _program(planned)) and not shutil.which(program):
        if program == "codeweft":
            yield Problem("`codeweft` is not on PATH", f"add {sysconfig.get_path('scripts')} to it")
        else:
            fix = f"{again}; if you wrote that entry, correct it"
            yield Problem(f"{planned.path} starts {program}, which is not there", fix)
    if planned.part == "status line" and state == "present" and (own := other_status_line(root)):
        yield Problem(
            f"ours hides the status line in {own}", f"remove statusLine from {planned.path}"
        )


def _program(planned: PlannedEntry) -> str:
    """The one that the entry starts, as the user may have left it."""
    if not isinstance(planned.entry, Member | Table):
        return ""
    entry = planned.entry.found(files.read(planned.path).text)
    command = entry.get("command") if isinstance(entry, dict) else None
    program = command[0] if isinstance(command, list) and command else command
    return program if isinstance(program, str) and "$" not in program else ""
