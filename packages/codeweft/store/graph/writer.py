"""The graph's bookkeeping, and the one transaction in which a refresh changes it."""

import json
import sqlite3
import time
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from codeweft.store.connection import transaction
from codeweft.store.graph.rows import Declarations, FileRow, Relations, Row
from codeweft.store.graph.schema import INDEXES, KEY_BITS, TABLES, node_range
from codeweft.store.lsp_results import Answers, create_answers
from codeweft.store.search.tables import add_text, create_text, remove_text

T = TypeVar("T")

REVISION = "revision"  # in the ledger: a new number whenever anything is written


class IndexMetadata:
    """What was indexed, and from what."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self.memory: dict[object, Any] | None = None  # shared by the readers of one revision

    def remembered(self, key: object, read: Callable[[], T]) -> T:
        """For what most requests read, and none alters."""
        if self.memory is None:
            return read()
        found: T = self.memory[key] if key in self.memory else self.memory.setdefault(key, read())
        return found

    def exists(self) -> bool:
        return bool(self.connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0])

    def get(self, name: str, kind: type[T]) -> T | None:
        row = self.connection.execute("SELECT value FROM meta WHERE name = ?", (name,)).fetchone()
        return msgspec.msgpack.decode(row[0], type=kind) if row else None

    def stamps(self) -> dict[str, int]:
        query = "SELECT path, stamp FROM files"
        return self.remembered(query, lambda: dict(self.connection.execute(query)))

    def files(self) -> dict[str, FileRow]:
        return {row[1]: FileRow(*row) for row in self.connection.execute("SELECT * FROM files")}

    @property
    def answers(self) -> Answers:
        return Answers(self.connection)

    def declared_names(self, family: str) -> dict[str, int]:
        """How many symbols of a family have each name."""
        query = f"""
            SELECT name, count(*) FROM files f JOIN nodes n
            ON n.id > f.id << {KEY_BITS} AND n.id < f.id + 1 << {KEY_BITS}
            WHERE family = ? GROUP BY name"""
        return dict(self.connection.execute(query, (family,)))

    def reads(self) -> Iterator[tuple[str, "array[int]"]]:
        """The keys that each file read."""
        rows = self.connection.execute("SELECT path, keys FROM files JOIN reads ON id = file")
        return ((path, array("I", keys)) for path, keys in rows)

    def readers(self, keys: set[int]) -> set[str]:
        """The files that read any of some keys."""
        return {path for path, read in self.reads() if not keys.isdisjoint(read)} if keys else set()

    def left_open(self, names: Iterable[str]) -> list[tuple[str, str]]:
        """Each file that has an unresolved site of one of some names, with that name."""
        query = """
            SELECT DISTINCT path, name FROM unresolved JOIN files ON id = file
            WHERE name IN (SELECT value FROM json_each(?))"""
        return self.connection.execute(query, (json.dumps(list(names)),)).fetchall()


class Writer(IndexMetadata):
    def __init__(self, connection: sqlite3.Connection, afresh: bool) -> None:
        super().__init__(connection)
        self._revision = time.time_ns()  # a count would restart with a rebuild
        self.is_first = afresh or not self.exists()
        if self.is_first:
            for name, columns in TABLES.items():
                connection.execute(f"DROP TABLE IF EXISTS {name}")
                connection.execute(f"CREATE TABLE {name} {columns}")
            create_text(connection)
            create_answers(connection)

    def finish(self) -> None:
        if self.connection.total_changes:
            self.put(REVISION, self._revision)
        for name, columns in INDEXES.items() if self.is_first else ():
            self.connection.execute(f"CREATE INDEX {name} ON {columns}")

    def put(self, name: str, value: object) -> None:
        self.insert("REPLACE INTO meta", [(name, msgspec.msgpack.encode(value))])

    def restamp(self, file: int, stamp: int) -> None:
        self.connection.execute("UPDATE files SET stamp = ? WHERE id = ?", (stamp, file))

    def remove_file(self, file: int) -> None:
        self._remove_relations(file)
        run = self.connection.execute
        run("DELETE FROM files WHERE id = ?", (file,))
        run("DELETE FROM nodes WHERE id BETWEEN ? AND ?", node_range(file))
        remove_text(self.connection, file)

    def add_file(self, file: FileRow, rows: Declarations) -> None:
        self.insert("INSERT INTO files", [msgspec.structs.astuple(file)])
        self.insert("INSERT INTO nodes", rows.nodes)
        add_text(self.connection, rows.text)

    def put_relations(
        self, rows: Relations, server: str | None, problem: str | None = None
    ) -> None:
        if not self.is_first:
            self._remove_relations(rows.file)
        if server or problem or not self.is_first:
            update = "UPDATE files SET server = ?, skipped = ? WHERE id = ?"
            self.connection.execute(update, (server, problem, rows.file))
        self.insert("REPLACE INTO nodes", rows.nodes)
        self.connection.executemany("DELETE FROM nodes WHERE id = ?", rows.joined)
        self.insert("INSERT OR IGNORE INTO edges", rows.edges)
        self.insert("INSERT OR IGNORE INTO unresolved", rows.unresolved)
        self.insert("INSERT OR IGNORE INTO nodes (id, kind, name, qualified)", rows.unowned)
        self.insert("INSERT INTO reads", [(rows.file, rows.reads, self._revision)])

    def _remove_relations(self, file: int) -> None:
        for table in ("edges", "unresolved", "reads"):
            self.connection.execute(f"DELETE FROM {table} WHERE file = ?", (file,))

    def insert(self, command: str, rows: list[Row]) -> None:
        if rows:
            marks = ", ".join("?" * len(rows[0]))
            self.connection.executemany(f"{command} VALUES ({marks})", rows)


@contextmanager
def writing(path: Path, afresh: bool = False) -> Iterator[Writer]:
    with transaction(path, write=True) as connection:
        writer = Writer(connection, afresh)
        yield writer
        writer.finish()
