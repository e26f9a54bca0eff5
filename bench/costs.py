"""Where the time of a first build goes: its phases by the clock, and its work by module."""

import gc
import signal
import time
from collections import Counter
from pathlib import Path
from types import FrameType

from codeweft.index.index import Index
from codeweft.index.progress import Progress

# The innermost frame that one of these is part of the path of decides.
STAGES = {
    "extract/syntax/parsing.py": "parsing",
    "extract/syntax/captures.py:add": "matching queries",
    "extract/syntax/queries.py:_compile": "matching queries",
    "extract/references.py:sites": "listing sites, and lowering what they name",
    "extract/terms": "terms",
    "extract/__init__.py": "scopes, bindings and symbols",
    "codeweft_sitter/resolve/flow": "following values",
    "codeweft_sitter/resolve/rules": "framework rules",
    "codeweft_sitter/resolve": "resolving",
    "store/graph/text_rows.py": "the full-text index",
    "codeweft/store": "other rows, and storing them",
}


def phases(root: Path) -> dict[str, float]:
    """Seconds, with workers."""
    ends: dict[str, float] = {}

    def note(progress: Progress) -> None:
        ends[progress.stage] = time.perf_counter()

    started = time.perf_counter()
    Index(root, note).refresh(rebuild=True)
    marks = [started, ends["reading"], ends["resolving"], time.perf_counter()]
    names = "listing and extracting", "resolving", "following values, joining and committing"
    return {name: end - start for name, start, end in zip(names, marks, marks[1:], strict=False)}


def shares(root: Path) -> dict[str, float]:
    """Of a build in one process, by sampling its stack. This needs POSIX timers."""
    spent: Counter[str] = Counter()
    last = time.process_time()

    def sample(_: int, frame: FrameType | None) -> None:
        nonlocal last
        spent[stage_of(frame)] += time.process_time() - last
        last = time.process_time()
        signal.setitimer(signal.ITIMER_REAL, 0.002)

    gc.disable()  # as in a worker
    signal.signal(signal.SIGALRM, sample)
    sample(0, None)
    Index(root).refresh(jobs=1, rebuild=True)
    signal.signal(signal.SIGALRM, signal.SIG_IGN)
    gc.enable()
    return {stage: seconds / spent.total() for stage, seconds in spent.most_common()}


def stage_of(frame: FrameType | None) -> str:
    while frame:
        place = f"{frame.f_code.co_filename}:{frame.f_code.co_name}"
        if stage := next((STAGES[part] for part in STAGES if part in place), None):
            return stage
        frame = frame.f_back
    return "listing, reading and the rest"
