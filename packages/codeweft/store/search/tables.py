"""The full-text index: its tables, and a file's rows in them.

Each line is stored once, in the row of the innermost symbol around it. What a whole file holds is
summed from those rows when it is asked for. A file with no symbols has rows of a few lines each.
"""

import posixpath
import sqlite3
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec import Struct

from codeweft.store.graph.schema import KEY_BITS, node_range
from codeweft.store.search.tokenizer import TOKENIZER, marked, name_words
from codeweft_model.facts import Symbol

_TABLES = {
    "path_text": f"fts5(path, {TOKENIZER})",
    # `body` starts at `line`, and is blank where an inner symbol has the line.
    "symbol_text": f"fts5(name, owner, body, line UNINDEXED, {TOKENIZER})",
    "plain_text": f"fts5(body, {TOKENIZER})",
    "vocabulary": "fts5vocab(symbol_text, row)",
}
_PLAIN_LINES = 16
_COMMENT_STARTS = ("/", "*", "#", "--")
_owner_words = lru_cache(maxsize=64)(marked)


class TextRows(Struct):
    paths: list[tuple[Any, ...]] = []
    symbols: list[tuple[Any, ...]] = []
    plain: list[tuple[int, str]] = []


def create_text(connection: sqlite3.Connection) -> None:
    for name, module in _TABLES.items():
        connection.execute(f"DROP TABLE IF EXISTS {name}")
        connection.execute(f"CREATE VIRTUAL TABLE {name} USING {module}")


def add_text(connection: sqlite3.Connection, rows: TextRows) -> None:
    run = connection.executemany
    run("INSERT INTO path_text (rowid, path) VALUES (?, ?)", rows.paths)
    run(
        "INSERT INTO symbol_text (rowid, name, owner, body, line) VALUES (?, ?, ?, ?, ?)",
        rows.symbols,
    )
    run("INSERT INTO plain_text (rowid, body) VALUES (?, ?)", rows.plain)


def remove_text(connection: sqlite3.Connection, file: int) -> None:
    connection.execute("DELETE FROM path_text WHERE rowid = ?", (file,))
    for table in ("symbol_text", "plain_text"):
        connection.execute(f"DELETE FROM {table} WHERE rowid BETWEEN ? AND ?", node_range(file))


def plain_rows(file: int, text: str) -> list[tuple[int, str]]:
    lines = text.split("\n")
    return [
        (file << KEY_BITS | start + 1, marked("\n".join(lines[start : start + _PLAIN_LINES])))
        for start in range(0, len(lines), _PLAIN_LINES)
    ]


def text_rows(file: int, path: str, symbols: list[Symbol], text: str) -> TextRows:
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
    return TextRows([(file, name_words(posixpath.splitext(path)[0]))], sorted(rows))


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
