"""The index of one folder of notes. It has a database of its own, apart from the graph's."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

from codeweft.store.connection import transaction
from codeweft.store.graph.reader import Graph
from codeweft.store.graph.schema import KEY_BITS

LinkKind = Literal["keyword", "about", "supersedes", "tag"]

_SCHEMA = (
    "TABLE meta (name TEXT PRIMARY KEY, value)",
    # A file has a `record` or a `problem`. `length` counts its terms.
    """TABLE files (
        number INTEGER PRIMARY KEY, id TEXT UNIQUE, stamp INTEGER, digest TEXT, problem TEXT,
        length INTEGER, record BLOB)""",
    "INDEX problems ON files (id, problem) WHERE problem IS NOT NULL",
    "INDEX lengths ON files (length)",
    "TABLE links (kind, value, note INTEGER, PRIMARY KEY (kind, value, note)) WITHOUT ROWID",
    "INDEX links_by_note ON links (note)",
    "TABLE vectors (note INTEGER PRIMARY KEY, data BLOB)",
    # The terms are stemmed already.
    "VIRTUAL TABLE terms USING fts5(head, body, tokenize = 'ascii')",
    "VIRTUAL TABLE vocabulary USING fts5vocab(terms, row)",
)
_ANY = "IN (SELECT value FROM json_each(?))"
_RECORDS = "SELECT record FROM files WHERE record IS NOT NULL"


class Content(NamedTuple):
    record: bytes
    head: list[str]
    body: list[str]
    links: list[tuple[LinkKind, str]]


class Catalog:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def _rows(self, query: str, *parameters: object) -> Iterator[Any]:
        values = [json.dumps(p) if isinstance(p, list) else p for p in parameters]
        return self._connection.execute(query, values)

    def _column(self, query: str, *parameters: object) -> list[Any]:
        return [value for (value,) in self._rows(query, *parameters)]

    def exists(self) -> bool:
        return bool(self._column("SELECT 1 FROM sqlite_master LIMIT 1"))

    def setting(self, name: str) -> object:
        return next(iter(self._column("SELECT value FROM meta WHERE name = ?", name)), None)

    def files(self) -> dict[str, tuple[int, str]]:
        """The stamp and digest of each note's file, by note id."""
        return {row[0]: row[1:] for row in self._rows("SELECT id, stamp, digest FROM files")}

    def problems(self) -> dict[str, str]:
        return dict(self._rows("SELECT id, problem FROM files WHERE problem IS NOT NULL"))

    def records(self, ids: Iterable[str] | None = None) -> list[bytes]:
        if ids is None:
            return self._column(f"{_RECORDS} ORDER BY id")
        return self._column(f"{_RECORDS} AND id {_ANY} ORDER BY id", list(ids))

    def linked(self, kind: LinkKind, values: Iterable[str], limit: int = -1) -> list[bytes]:
        notes = f"SELECT note FROM links WHERE kind = ? AND value {_ANY} LIMIT ?"
        query = f"{_RECORDS} AND number IN ({notes}) ORDER BY id"
        return self._column(query, kind, list(values), limit)

    def link_counts(self, kind: LinkKind) -> dict[str, int]:
        return dict(self._rows("SELECT value, count(*) FROM links WHERE kind = ? GROUP BY 1", kind))

    def size(self) -> tuple[int, int]:
        """How many notes there are, and how many terms they have in all."""
        [(notes, terms)] = self._rows("SELECT count(length), total(length) FROM files")
        return notes, int(terms)

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """How many notes contain each term."""
        return dict(self._rows(f"SELECT term, doc FROM vocabulary WHERE term {_ANY}", list(terms)))

    def matching(self, terms: Collection[str], limit: int) -> list[str]:
        """The ids of the best notes with any of some terms."""
        best = "SELECT rowid FROM terms(?) ORDER BY bm25(terms, 3, 1) LIMIT ?"
        any_of = " OR ".join(f'"{term}"' for term in terms)
        query = f"SELECT id FROM files WHERE number IN ({best})"
        return self._column(query, any_of, limit) if terms else []

    def terms(self, id_: str) -> tuple[list[str], list[str]]:
        query = "SELECT head, body FROM files JOIN terms ON terms.rowid = number WHERE id = ?"
        [(head, body)] = self._rows(query, id_)
        return head.split(), body.split()

    def vectors(self) -> dict[str, bytes]:
        return dict(self._rows("SELECT id, data FROM vectors CROSS JOIN files ON number = note"))

    def without_vectors(self, limit: int) -> list[bytes]:
        query = f"{_RECORDS} AND number NOT IN (SELECT note FROM vectors) LIMIT ?"
        return self._column(query, limit)

    # Writing

    def create(self) -> None:
        for statement in _SCHEMA:
            self._rows(f"CREATE {statement}")

    def set(self, name: str, value: object) -> None:
        self._rows("REPLACE INTO meta VALUES (?, ?)", name, value)

    def restamp(self, id_: str, stamp: int) -> None:
        self._rows("UPDATE files SET stamp = ? WHERE id = ?", stamp, id_)

    def remove(self, id_: str) -> None:
        for number in self._column("SELECT number FROM files WHERE id = ?", id_):
            for table, column in (("files", "number"), ("terms", "rowid")):
                self._rows(f"DELETE FROM {table} WHERE {column} = ?", number)
            for table in ("links", "vectors"):
                self._rows(f"DELETE FROM {table} WHERE note = ?", number)

    def add_problem(self, id_: str, stamp: int, problem: str) -> None:
        self._rows("INSERT INTO files (id, stamp, problem) VALUES (?, ?, ?)", id_, stamp, problem)

    def add(self, id_: str, stamp: int, digest: str, content: Content) -> None:
        record, head, body, links = content
        run, row = self._connection.execute, (id_, stamp, digest, len(head) + len(body), record)
        number = run("INSERT INTO files VALUES (NULL, ?, ?, ?, NULL, ?, ?)", row).lastrowid
        texts = number, " ".join(head), " ".join(body)
        run("INSERT INTO terms (rowid, head, body) VALUES (?, ?, ?)", texts)
        for kind, value in links:
            run("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", (kind, value, number))

    def add_vectors(self, id_: str, data: bytes) -> None:
        self._rows("REPLACE INTO vectors SELECT number, ? FROM files WHERE id = ?", data, id_)

    def forget_vectors(self) -> None:
        self._rows("DELETE FROM vectors")


@contextmanager
def opened_catalog(path: Path, write: bool = False) -> Iterator[Catalog]:
    with transaction(path, write) as connection:
        catalog = Catalog(connection)
        if write and not catalog.exists():
            catalog.create()
        yield catalog


def numbers_of(graph: Graph, ids: Iterable[str]) -> dict[str, int]:
    """The node number for each id. A path may contain `#` too, so every `#` is tried."""
    places = [
        (id_, id_[:at], id_[at + 1 :])
        for id_ in ids
        for at, character in enumerate(f"{id_}#")
        if character == "#"
    ]
    query = f"""
        SELECT json_extract(value, '$[0]'), n.id FROM json_each(?)
        CROSS JOIN files f ON f.path = json_extract(value, '$[1]')
        CROSS JOIN nodes n ON n.id >= f.id << {KEY_BITS} AND n.id < f.id + 1 << {KEY_BITS}
        WHERE +n.qualified = json_extract(value, '$[2]')"""
    return dict(graph.rows(query, places))
