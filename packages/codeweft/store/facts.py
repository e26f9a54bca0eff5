"""Each file's facts, keyed by path and content digest.

They have their own database, so that workers can read them while the graph's transaction is open.
It also holds the facts of our stubs, since extracting any file compiles a language's queries.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

import msgspec

from codeweft.store.connection import connect, explained, transaction
from codeweft_model.errors import DamagedCacheError
from codeweft_model.facts import Facts

_SCHEMA = (
    """CREATE TABLE IF NOT EXISTS facts (
        id INTEGER PRIMARY KEY, path TEXT, digest TEXT, body BLOB, UNIQUE (path, digest))""",
    """CREATE TABLE IF NOT EXISTS offers (
        offer TEXT, facts INTEGER, PRIMARY KEY (offer, facts)) WITHOUT ROWID""",
    "CREATE INDEX IF NOT EXISTS offers_by_facts ON offers (facts)",
)
_OFFERING = "SELECT path, digest FROM offers JOIN facts ON id = facts WHERE offer = ?"
_STUBS = ""  # the path of each stub, whose digest is its name

encode_facts = msgspec.msgpack.Encoder().encode
decode_facts = msgspec.msgpack.Decoder(Facts).decode


class FactsWriter:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        for statement in _SCHEMA:
            connection.execute(statement)

    def put(self, path: str, digest: str, body: bytes, offers: Iterable[str]) -> None:
        """The version that was put last has the highest id."""
        self._delete("SELECT id FROM facts WHERE path = ? AND digest = ?", path, digest)
        insert = "INSERT INTO facts (path, digest, body) VALUES (?, ?, ?)"
        row = self._connection.execute(insert, (path, digest, body)).lastrowid
        rows = ((offer, row) for offer in offers)
        self._connection.executemany("INSERT OR IGNORE INTO offers VALUES (?, ?)", rows)

    def put_stubs(self, bodies: Mapping[str, bytes]) -> None:
        for name, body in bodies.items():
            self.put(_STUBS, name, body, ())

    def get(self, path: str, digest: str) -> Facts:
        return decode_facts(_body(self._connection, path, digest))

    def prune(self, current: Iterable[tuple[str, str | None]]) -> None:
        """Keep each path's current version, and the latest other, which `blast` or an undo needs.

        A removed file keeps none.
        """
        others = "SELECT id FROM facts WHERE path = ? AND digest IS NOT ? ORDER BY id DESC"
        for path, digest in current:
            self._delete(f"{others} LIMIT -1 OFFSET {int(digest is not None)}", path, digest)

    def _delete(self, query: str, *given: str | None) -> None:
        for row in self._connection.execute(query, given).fetchall():
            self._connection.execute("DELETE FROM offers WHERE facts = ?", row)
            self._connection.execute("DELETE FROM facts WHERE id = ?", row)


@contextmanager
def writing_facts(path: Path) -> Iterator[FactsWriter]:
    with transaction(path, write=True) as connection:
        yield FactsWriter(connection)


class FactsReader:
    """The repository, as the resolver sees it: these files, in these versions."""

    def __init__(self, path: Path, digests: Mapping[str, str]) -> None:
        self._path = path
        self._digests = digests
        self._offering: dict[str, list[str]] = {}
        self._is_offered: dict[str, bool] = {}
        self.bytes_read = 0
        self.missing_stubs: set[str] = set()
        with explained(path):
            self._connection = connect(path)

    def close(self) -> None:
        self._connection.close()

    def has_file(self, path: str) -> bool:
        return path in self._digests

    def has_folder(self, path: str) -> bool:
        return path in self._folders

    @cached_property
    def _folders(self) -> set[str]:
        return folders_of(self._digests)

    def facts(self, path: str) -> Facts:
        with explained(self._path):
            body = _body(self._connection, path, self._digests[path])
            self.bytes_read += len(body)
            return decode_facts(body)

    def stored(self, path: str, digest: str) -> Facts | None:
        """The facts of any version of a file, if they have been kept."""
        with explained(self._path):
            body = _stored(self._connection, path, digest)
            return decode_facts(body) if body else None

    def stub(self, name: str) -> Facts | None:
        if not (found := self.stored(_STUBS, name)):
            self.missing_stubs.add(name)
        return found

    def files_with_key(self, offer: str) -> list[str]:
        if offer not in self._offering:
            with explained(self._path):
                rows = self._connection.execute(_OFFERING, (offer,)).fetchall()
            current = (path for path, digest in rows if self._digests.get(path) == digest)
            self._offering[offer] = sorted(current)
        return self._offering[offer]

    def has_key(self, offer: str) -> bool:
        if offer not in self._is_offered:
            with (
                explained(self._path),
                closing(self._connection.execute(_OFFERING, (offer,))) as rows,
            ):
                self._is_offered[offer] = any(self._digests.get(p) == digest for p, digest in rows)
        return self._is_offered[offer]


def folders_of(paths: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for path in paths:
        folder = path
        while folder and (folder := folder.rpartition("/")[0]) not in found:
            found.add(folder)
    return found


def _stored(connection: sqlite3.Connection, path: str, digest: str) -> bytes | None:
    query = "SELECT body FROM facts WHERE path = ? AND digest = ?"
    return next((body for (body,) in connection.execute(query, (path, digest)).fetchall()), None)


def _body(connection: sqlite3.Connection, path: str, digest: str) -> bytes:
    if body := _stored(connection, path, digest):
        return body
    raise DamagedCacheError(f"the cache has lost the facts of {path}")
