"""Match a pattern against files, in a process that ends itself if the pattern runs away.

Nothing else can stop Python's matcher, which would also hold up every other thread meanwhile.
"""

import faulthandler
import json
import math
import os
import re
import sys
import time
import warnings
from collections.abc import Iterator
from itertools import compress, count, islice
from pathlib import Path
from typing import NamedTuple

from codeweft.workspace.files.reading import decode, read_bytes
from codeweft_model.errors import CodeweftError, UnindexableError, UsageError

SECONDS_PER_FILE, SECONDS_IN_ALL = 3, 20

_REARM = 0.25  # seconds; each arming of the watchdog starts a thread
_MAX_SPANS = 20  # in one line
_WIDTH, _LEAD = 160, 40  # characters of a line that are kept, and how many of them precede a match
_POSIX_CLASS = re.compile(r"\[:(\w+):\]")
_POSIX_CLASSES = {
    "alpha": "a-zA-Z",
    "digit": "0-9",
    "alnum": "a-zA-Z0-9",
    "xdigit": "0-9a-fA-F",
    "upper": "A-Z",
    "lower": "a-z",
    "space": r"\s",
    "blank": r" \t",
    "word": r"\w",
    "punct": r"!-/:-@\[-`{-~",
}


class Found(NamedTuple):
    line: int
    text: str
    spans: list[list[int]]  # the columns of each match, from its first to just past its last


class Searched(NamedTuple):
    path: str
    total: int  # of matching lines
    found: list[Found]
    skipped: str = ""


def compiled(pattern: str, fixed: bool, ignore_case: bool) -> re.Pattern[str]:
    if "\n" in pattern:
        raise UsageError("a pattern matches within one line, so it cannot hold a line break")
    if fixed:
        pattern = re.escape(pattern)
    pattern = _POSIX_CLASS.sub(lambda found: _POSIX_CLASSES.get(found[1], found[0]), pattern)
    try:
        with warnings.catch_warnings(action="ignore"):  # of what `[[` may one day mean
            return re.compile(pattern, re.IGNORECASE if ignore_case else 0)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        raise UsageError(
            f"the pattern is not a valid regular expression: {error}. "
            "Mend it, or set `fixed` to look for it as it is."
        ) from None


def search_files(
    root: Path, paths: list[str], pattern: re.Pattern[str], limit: int
) -> list[Searched]:
    """Every matching line is counted, and the first `limit` are kept."""
    import subprocess

    done = subprocess.run(
        # -P keeps the working folder, which may be the repository, off the import path.
        [sys.executable, "-P", "-m", __name__],
        input=json.dumps([str(root), paths, pattern.pattern, pattern.flags, limit]).encode(),
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path))},
        capture_output=True,
        check=False,
    )
    rows = done.stdout.splitlines()
    if b"Timeout" in done.stderr:
        path = paths[min(len(rows), len(paths) - 1)]
        raise CodeweftError(
            f"the pattern was stopped in {path}: it may take {SECONDS_PER_FILE} s for "
            f"a file and {SECONDS_IN_ALL} s in all. Avoid a repeat within a repeat, such as "
            "(a+)+, or set `fixed` or `in`."
        )
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise CodeweftError(f"the search ended early: {cause or f'status {done.returncode}'}")
    return [
        Searched(path, total, [Found(*each) for each in found], skipped)
        for path, (total, found, skipped) in zip(paths, map(json.loads, rows), strict=True)
    ]


def _search(root: Path, paths: list[str], pattern: re.Pattern[str], room: int) -> Iterator[object]:
    seconds, armed = float(SECONDS_IN_ALL), -math.inf
    for path in paths:
        if time.monotonic() - armed > _REARM:
            armed, allowed = time.monotonic(), min(seconds, SECONDS_PER_FILE + _REARM)
            faulthandler.dump_traceback_later(max(allowed, 1e-6), exit=True)
        try:
            data = read_bytes(root, path)
            lines = decode(data).removesuffix("\n").split("\n") if data else []
        except UnindexableError as error:
            yield 0, [], str(error)
            continue
        started = time.monotonic()
        numbers = list(compress(count(1), map(pattern.search, lines)))
        found = [_found(number, lines[number - 1], pattern) for number in numbers[:room]]
        seconds -= time.monotonic() - started
        room -= len(found)
        yield len(numbers), found, ""
    faulthandler.cancel_dump_traceback_later()


def _found(number: int, line: str, pattern: re.Pattern[str]) -> Found:
    matches = list(islice(pattern.finditer(line), _MAX_SPANS))
    text = line.strip()
    if len(text) > _WIDTH:
        start = max(0, min(matches[0].start() - _LEAD, len(line) - _WIDTH))
        end = start + _WIDTH
        text = "…" * bool(line[:start].strip()) + line[start:end].strip() + "…" * (end < len(line))
    return Found(number, text, [[each.start() + 1, each.end() + 1] for each in matches])


def _work() -> None:
    root, paths, pattern, flags, limit = json.load(sys.stdin.buffer)
    for row in _search(Path(root), paths, re.compile(pattern, flags), limit):
        print(json.dumps(row), flush=True)


if __name__ == "__main__":
    _work()
