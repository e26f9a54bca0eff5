"""Match a pattern against files, within a time limit.

Patterns have the syntax of `re`. They run on `regex`, because `re` cannot be interrupted.
"""

import re
import time
import warnings
from collections.abc import Iterator
from itertools import compress, count, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from codeweft.workspace.files.reading import decode, read_bytes
from codeweft_model.errors import CodeweftError, UnindexableError, UsageError

if TYPE_CHECKING:
    import regex

SECONDS_PER_FILE, SECONDS_IN_ALL = 3, 20

_MAX_UNROLLED = 100_000  # `regex` compiles `x{n}` to n copies of x
_REPEAT = re.compile(r"(\)?)(?:\{(\d+)(?:,\d*)?\}|\+)")
# An escape or a repeat count; or else what is plain text to `re` and syntax to `regex`.
_DIALECT = re.compile(r"\\N\{[^}]*\}|\\.|\{(?:\d+|\d*,\d*)\}|(\{|(?<=\[):)")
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


def compiled(pattern: str, fixed: bool, ignore_case: bool) -> "regex.Pattern[str]":
    import regex

    if "\n" in pattern:
        raise UsageError("a pattern matches within one line, so it cannot hold a line break")
    if fixed:
        pattern = re.escape(pattern)
    pattern = _POSIX_CLASS.sub(lambda found: _POSIX_CLASSES.get(found[1], found[0]), pattern)
    try:
        with warnings.catch_warnings(action="ignore"):  # of what `[[` may one day mean
            re.compile(pattern)  # rejects the syntax that only `regex` has
        if not fixed and _unrolled_size(pattern) > _MAX_UNROLLED:
            raise OverflowError("its repeat counts are too large")
        escaped = _DIALECT.sub(lambda found: f"\\{found[1]}" if found[1] else found[0], pattern)
        return regex.compile(escaped, regex.VERSION0 | (regex.IGNORECASE if ignore_case else 0))
    except (re.error, regex.error, OverflowError, RecursionError, ValueError) as error:
        raise UsageError(
            f"the pattern is not a valid regular expression: {error}. "
            "Correct it, or set `fixed` to look for it as it is."
        ) from None


def _unrolled_size(pattern: str) -> int:
    """An upper bound on the copies of one item, which assumes that all repeated groups nest."""
    of_groups = of_item = 1
    for group, least in _REPEAT.findall(pattern):
        copies = int(least or 1) + 1
        if group:
            of_groups *= copies
        else:
            of_item = max(of_item, copies)
    return of_groups * of_item


def search_files(
    root: Path, paths: list[str], pattern: "regex.Pattern[str]", limit: int
) -> list[Searched]:
    """Count every matching line, and keep the first `limit` of them."""
    searched, seconds_left = [], float(SECONDS_IN_ALL)
    for path in paths:
        try:
            data = read_bytes(root, path)
            lines = decode(data).removesuffix("\n").split("\n") if data else []
        except UnindexableError as error:
            searched.append(Searched(path, 0, [], str(error)))
            continue
        started = time.monotonic()
        deadline = started + min(seconds_left, SECONDS_PER_FILE)
        try:
            numbers = list(compress(count(1), _search_lines(pattern, lines, deadline)))
            found = [_found(n, lines[n - 1], pattern, deadline) for n in numbers[:limit]]
        except (TimeoutError, MemoryError):
            raise CodeweftError(
                f"the pattern was stopped in {path}: it may take {SECONDS_PER_FILE} s for "
                f"a file and {SECONDS_IN_ALL} s in all. Avoid a repeat within a repeat, such as "
                "(a+)+, or set `fixed` or `in`."
            ) from None
        seconds_left -= time.monotonic() - started
        limit -= len(found)
        searched.append(Searched(path, len(numbers), found))
    return searched


def _search_lines(
    pattern: "regex.Pattern[str]", lines: list[str], deadline: float
) -> Iterator[object]:
    # A timeout costs more than most searches, and only a repeat or a group can backtrack.
    if set("*+?{(").isdisjoint(re.sub(r"\\.", "", pattern.pattern)):
        return map(pattern.search, lines)
    return (pattern.search(line, timeout=_seconds_until(deadline)) for line in lines)


def _seconds_until(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


def _found(number: int, line: str, pattern: "regex.Pattern[str]", deadline: float) -> Found:
    matches = list(islice(pattern.finditer(line, timeout=_seconds_until(deadline)), _MAX_SPANS))
    text = line.strip()
    if len(text) > _WIDTH:
        start = max(0, min(matches[0].start() - _LEAD, len(line) - _WIDTH))
        end = start + _WIDTH
        text = "…" * bool(line[:start].strip()) + line[start:end].strip() + "…" * (end < len(line))
    return Found(number, text, [[each.start() + 1, each.end() + 1] for each in matches])
