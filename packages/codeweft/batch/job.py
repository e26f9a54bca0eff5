"""Run one entry in a subprocess with time and memory limits, locally or on a cluster."""

import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec
import psutil
from msgspec import Struct
from msgspec.structs import replace

from codeweft.batch.manifest import Entry

# In the scratch folder.
SNAPSHOT, OUTCOME, _LOG = "snapshot", "outcome", "log"

_MIB = 2**20
_WATCH_SECONDS = 0.2


class Settings(Struct, frozen=True):
    lsp: bool
    seconds: float
    mebibytes: int
    processes: int = 1  # that one entry's build may use


class Job(Struct, frozen=True):
    entry: Entry
    settings: Settings
    recipe: str  # the input hash of the existing snapshot, if any


class Outcome(Struct, frozen=True):
    status: Literal["built", "unchanged", "failed"]
    problem: str = ""
    files: int = 0
    warnings: list[str] = []
    seconds: float = 0
    peak_mib: int = 0
    snapshot: bytes = b""


def run(job: Job, is_stopped: Callable[[], bool]) -> Outcome:
    try:
        with tempfile.TemporaryDirectory(prefix="codeweft-", ignore_cleanup_errors=True) as name:
            return _run_in(Path(name).resolve(), job, is_stopped)
    except OSError as error:
        return Outcome("failed", f"its process could not be run: {error}")


def _run_in(scratch: Path, job: Job, is_stopped: Callable[[], bool]) -> Outcome:
    started = time.monotonic()
    environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch))
    environment["PYTHONPATH"] = os.pathsep.join(filter(os.path.isabs, sys.path))
    with (
        open(scratch / _LOG, "wb") as log,
        subprocess.Popen(
            [sys.executable, "-P", "-m", "codeweft.batch.entry"],
            stdin=subprocess.PIPE,  # it ends when this closes, so it cannot outlive us
            stdout=log,
            stderr=log,
            env=environment,
            start_new_session=True,  # without a terminal, ssh asks no questions
        ) as process,
    ):
        assert process.stdin
        pickle.dump((job, scratch), process.stdin)
        process.stdin.flush()
        excess, peak = _watch(process, job.settings, is_stopped)
    outcome = Outcome("failed", excess) if excess else _left_in(scratch, process.returncode)
    return replace(outcome, seconds=round(time.monotonic() - started, 2), peak_mib=peak // _MIB)


def _watch(
    process: "subprocess.Popen[bytes]", limits: Settings, is_stopped: Callable[[], bool]
) -> tuple[str, int]:
    """Return why the process was killed, if it was, and the peak memory of its process tree."""
    deadline, peak = time.monotonic() + limits.seconds, 0
    family = {psutil.Process(process.pid)}
    try:
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(0, min(_WATCH_SECONDS, deadline - time.monotonic())))
                return "", peak
            family = _with_descendants(process.pid, family)
            peak = max(peak, sum(map(_resident, family)))
            if peak > limits.mebibytes * _MIB:
                return f"it took over {limits.mebibytes:,} MiB; raise --max-memory", peak
            if time.monotonic() >= deadline:
                return f"it took over {limits.seconds:g} s; raise --timeout", peak
            if is_stopped():
                return "it was stopped", peak
    finally:
        end(family)


def _with_descendants(pid: int, known: set[psutil.Process]) -> set[psutil.Process]:
    """The live descendants, including those that were seen earlier and are now orphans."""
    living = {each for each in known if each.is_running()}
    with suppress(psutil.Error):
        living.update(psutil.Process(pid).children(recursive=True))
    return living


def _resident(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0


def end(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def _left_in(scratch: Path, status: int) -> Outcome:
    if status:
        said = (scratch / _LOG).read_bytes()[-2_000:].decode(errors="replace").strip()
        last = f": {said.splitlines()[-1]}" if said else ""
        return Outcome("failed", f"its process ended with status {status}{last}")
    outcome = msgspec.json.decode((scratch / OUTCOME).read_bytes(), type=Outcome)
    is_built = outcome.status == "built"
    return replace(outcome, snapshot=(scratch / SNAPSHOT).read_bytes()) if is_built else outcome
