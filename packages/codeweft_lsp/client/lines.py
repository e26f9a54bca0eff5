"""Positions for a server that also ends a line at characters such as U+2028."""

import re
from bisect import bisect_right

from codeweft_model.positions import utf16_offset


class Lines:
    """Converts between our lines and a server's. Both count from 0, in UTF-16 units."""

    def __init__(self, text: str, line_ends: str) -> None:
        self._starts: list[tuple[int, int]] = []  # of each of the server's lines
        ending = re.compile(f"[{line_ends}\n]")
        for number, line in enumerate(text.split("\n")):
            self._starts.append((number, 0))
            self._starts += (
                (number, utf16_offset(line, m.end() + 1)) for m in ending.finditer(line)
            )

    def to_server(self, line: int, offset: int) -> tuple[int, int]:
        number = bisect_right(self._starts, (line, offset)) - 1
        return number, offset - self._starts[number][1]

    def from_server(self, line: int, offset: int) -> tuple[int, int]:
        if line >= len(self._starts):
            return line, offset
        number, start = self._starts[line]
        return number, start + offset
