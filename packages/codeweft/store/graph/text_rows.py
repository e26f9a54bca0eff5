"""A file's rows in the full-text tables.

Each line is stored once, in the row of the innermost symbol around it. What a whole file holds is
summed from those rows when it is asked for. A file with no symbols has rows of a few lines each.
"""

import posixpath
from collections.abc import Iterator
from functools import lru_cache

from codeweft.store.graph.schema import KEY_BITS, PATH_TEXT, PLAIN_TEXT, SYMBOL_TEXT
from codeweft.store.graph.table import Rows
from codeweft.store.tokenizer import marked, name_words
from codeweft_model.facts import Symbol

_PLAIN_LINES = 16
_COMMENT_STARTS = ("/", "*", "#", "--")
_owner_words = lru_cache(maxsize=64)(marked)


def plain_rows(file: int, text: str) -> Rows:
    lines = text.split("\n")
    rows = [
        (file << KEY_BITS | start + 1, marked("\n".join(lines[start : start + _PLAIN_LINES])))
        for start in range(0, len(lines), _PLAIN_LINES)
    ]
    return {PLAIN_TEXT.name: rows}


def text_rows(file: int, path: str, symbols: list[Symbol], text: str) -> Rows:
    base = file << KEY_BITS
    lines = [line.strip(" \t\r") for line in marked(text).split("\n")]
    rows = [
        (
            base | s.key,
            name_words(s.name) if s.key else "",
            _owner_words(s.qualified.rpartition(".")[0]),
            body,
            line,
        )
        for s, line, body in _bodies(symbols, lines)
    ]
    # The full-text index starts a new segment whenever a row's number is not the highest yet.
    return {
        PATH_TEXT.name: [(file, name_words(posixpath.splitext(path)[0]))],
        SYMBOL_TEXT.name: sorted(rows),
    }


def _bodies(symbols: list[Symbol], lines: list[str]) -> Iterator[tuple[Symbol, int, str]]:
    """Inner symbols take their lines first, with the comment above, and leave blanks behind."""
    file, *declared = symbols
    for symbol in sorted(declared, key=lambda s: s.end_line - s.first_line):
        start, end = symbol.first_line - 1, symbol.end_line
        if symbol.kind != "section":
            while 0 < start <= len(lines) and lines[start - 1].startswith(_COMMENT_STARTS):
                start -= 1
        own = lines[start:end]
        # A field may be declared by a statement of a method, which needs that line too.
        if symbol.kind != "field":
            lines[start:end] = [""] * len(own)
        yield symbol, start + 1, "\n".join(own)
    yield file, 1, "\n".join(lines)
