"""Offsets in a text as lines and columns."""

import re
from bisect import bisect_right


class Lines:
    def __init__(self, text: str, line: int = 1, column: int = 1) -> None:
        """`line` and `column` are where the text starts in its file."""
        self._starts = [1 - column, *(found.end() for found in re.finditer("\n", text))]
        self._first = line

    def at(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self._starts, offset) - 1
        return self._first + index, offset - self._starts[index] + 1
