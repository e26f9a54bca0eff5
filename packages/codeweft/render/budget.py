"""Fit a reply into a number of bytes by dropping its least important lines, and counting them."""

import json
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

_CONTROL = re.compile(
    "[\x00-\x08\n-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
# Line prefixes that an agent acts on: those of a reply's header, a hook and an error.
_OUR_OPENING = re.compile(r"[^\w>\"]*(audit|next|codeweft)\s*:(?!:)", re.IGNORECASE)
_MAX_LINE = 600  # characters


class Line(NamedTuple):
    text: str
    rank: float = 0  # lines with the highest rank are dropped first
    code: str = ""  # the source of its sites, which follows the text while there is room
    code_rank: float = 0

    def at(self, highest: float) -> str:
        return f"{self.text}  {self.code}" if self.code and self.code_rank <= highest else self.text


class Block(NamedTuple):
    title: str
    lines: Sequence[Line] = ()
    remedy: str = "narrow the request"  # how to get what was dropped
    is_verbatim: bool = False  # its long lines are not clipped


def ranked(texts: Sequence[str], weight: float = 1) -> list[Line]:
    """Rank lines so that the last are dropped first. A greater weight drops them sooner."""
    return [Line(text, (1 + position) * weight) for position, text in enumerate(texts)]


def printable(text: str) -> str:
    """Escape control characters, so repository text cannot start a line or control a terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def plain(text: str) -> str:
    """The text as it looks: NFKC-normalized, and without invisible characters."""
    if text.isascii():
        return text
    return "".join(
        c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf"
    )


def inert(line: str) -> str:
    """Make a line of repository text safe. It is quoted if it starts like one of codeweft's."""
    if _OUR_OPENING.match(plain(line)):
        text = line.lstrip(" ")
        line = line.removesuffix(text) + quote(text)
    return printable(line)


def fit(head: Callable[[int], list[str]], blocks: Sequence[Block], max_bytes: int | None) -> str:
    """Lay out blocks within `max_bytes`. `head` makes the header from the dropped line count."""

    def clipped(line: str) -> str:
        return line[: _MAX_LINE - 1] + "…" if max_bytes and len(line) > _MAX_LINE else line

    def text(highest: float) -> str:
        body, dropped = list[str](), 0
        for block in blocks:
            kept = [line.at(highest) for line in block.lines if line.rank <= highest]
            shown = [block.title, *kept] if block.title else kept
            body += shown if block.is_verbatim else map(clipped, shown)
            if missing := len(block.lines) - len(kept):
                body.append(f"  … {missing} more: {block.remedy}")
                dropped += missing
        first = [printable(clipped(line)) for line in head(dropped)]
        return "\n".join([*first, "", *map(inert, body)] if body else first)

    every = [line for block in blocks for line in block.lines]
    ranks = sorted({0, *(line.rank for line in every), *(line.code_rank for line in every)})
    whole = text(ranks[-1])
    if max_bytes is None or len(whole.encode()) <= max_bytes:
        return whole
    too_many = bisect_left(ranks, True, key=lambda rank: len(text(rank).encode()) > max_bytes)
    if too_many:
        return text(ranks[too_many - 1])
    ending = "\n… cut to fit the byte budget"
    return text(0).encode()[: max_bytes - len(ending.encode())].decode(errors="ignore") + ending


def shortened(data: Any, length: int) -> tuple[Any, int]:
    """JSON data with no list longer than `length`, and how many items that dropped."""
    if isinstance(data, dict):
        fields = {name: shortened(value, length) for name, value in data.items()}
        dropped = sum(count for _, count in fields.values())
        return {name: kept for name, (kept, _) in fields.items()}, dropped
    if isinstance(data, list):
        items = [shortened(item, length) for item in data[:length]]
        return [kept for kept, _ in items], len(data) - len(items) + sum(n for _, n in items)
    return data, 0
