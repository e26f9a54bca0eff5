"""Positions, and the only conversions between characters, UTF-8 bytes and UTF-16 units.

Ours are 1-based and count characters, in text whose lines end with a bare line feed.
"""

from typing import NamedTuple


class Position(NamedTuple):
    line: int
    column: int


def column_from_bytes(source: bytes, offset: int, bytes_into_line: int) -> int:
    """The column of the character that starts at byte `offset` of UTF-8 `source`."""
    return len(source[offset - bytes_into_line : offset].decode("utf-8", "replace")) + 1


def utf16_offset(line: str, column: int) -> int:
    """How many UTF-16 units come before `column` in `line`."""
    return len(line[: column - 1].encode("utf-16-le", "surrogatepass")) // 2
