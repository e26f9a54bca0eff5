"""Splitting a file that is too long for one call."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from codeweft.deep.llm.prompts import BYTES_PER_TOKEN, clipped
from codeweft.deep.sources import File, Subject

_NO_SYMBOL = 99  # as a depth


class Chunk(NamedTuple):
    lines: range
    text: str
    subjects: list[Subject]  # those that start in it


def chunks_of(file: File, tokens: int, subjects: int) -> Iterator[Chunk]:
    """Split a file within both limits, preferably just before a top-level symbol."""
    sizes = [0, 0, *accumulate(len(line.encode()) + 1 for line in file.lines)]  # before each line
    starts = sorted(subject.node.span.start for subject in file.subjects)
    first, end = 1, len(file.lines) + 1
    while first < end:
        stop = bisect_left(sizes, sizes[first] + tokens * BYTES_PER_TOKEN + 1) - 1
        if (one_too_many := bisect_left(starts, first) + subjects) < len(starts):
            stop = min(stop, starts[one_too_many])
        stop = max(stop, first + 1)
        if stop < end:
            later_half = range(stop, (first + stop) // 2, -1)
            stop = min(later_half, key=lambda line: file.starts.get(line, _NO_SYMBOL))
        text = clipped("\n".join(file.lines[first - 1 : stop - 1]), tokens)  # one line may not fit
        lines = range(first, stop)
        yield Chunk(
            lines, text, [s for s in file.subjects if s.node.span.start in lines][:subjects]
        )
        first = stop
