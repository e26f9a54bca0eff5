"""The index's metadata, and the single transaction in which a refresh changes the graph."""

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
from codeweft.store.graph.lsp_results import Answers
from codeweft.store.graph.rows import FileRow, Relations
from codeweft.store.graph.schema import EDGES, FILES, KEY_BITS, META, READS, TABLES, owned_by
from codeweft.store.graph.table import Row, Rows, Stage

T = TypeVar("T")

REVISION = "revision"  # a metadata key; the value changes with every write


class IndexMetadata:
    """The indexed files, their dependencies and the `meta` table."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self.memory: dict[object, Any] | None = None  # shared by the readers of one revision

    def remembered(self, key: object, read: Callable[[], T]) -> T:
        """Cache the result of `read` for this revision. Callers must not modify it."""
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
        return {row[1]: FileRow(*row) for row in self.connection.execute(FILES.select)}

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

    def unlinked(self) -> list[str]:
        """The files whose references have not been resolved since they were extracted."""
        query = (
            "SELECT path FROM files WHERE family NOT NULL AND id NOT IN (SELECT file FROM reads)"
        )
        return [path for (path,) in self.connection.execute(query)]

    def readers(self, keys: set[int]) -> set[str]:
        """The files that read any of some keys."""
        return {path for path, read in self.reads() if not keys.isdisjoint(read)} if keys else set()

    def unresolved_named(self, names: Iterable[str]) -> list[tuple[str, str]]:
        """The pairs of path and name for the unresolved references to any of `names`."""
        query = """
            SELECT DISTINCT path, name FROM unresolved JOIN files ON id = file
            WHERE name IN (SELECT value FROM json_each(?))"""
        return self.connection.execute(query, (json.dumps(list(names)),)).fetchall()


class Writer(IndexMetadata):
    def __init__(self, connection: sqlite3.Connection, afresh: bool) -> None:
        super().__init__(connection)
        self._revision = time.time_ns()  # a counter would restart with a rebuild
        self.is_first = afresh or not self.exists()
        if self.is_first:
            for table in TABLES.values():
                connection.execute(f"DROP TABLE IF EXISTS {table.name}")
                connection.execute(table.create())

    def finish(self) -> None:
        if self.connection.total_changes:
            self.put(REVISION, self._revision)
        # Indexing once after a first build is quicker than updating the indexes during it.
        for table in TABLES.values() if self.is_first else ():
            for name, index in table.indexes.items():
                self.connection.execute(f"CREATE INDEX {name} ON {table.name} {index}")

    def put(self, name: str, value: object) -> None:
        self.connection.execute(META.insert, (name, msgspec.msgpack.encode(value)))

    def restamp(self, file: int, stamp: int) -> None:
        self.connection.execute("UPDATE files SET stamp = ? WHERE id = ?", (stamp, file))

    def remove_file(self, file: int) -> None:
        """The language server results are kept, since most of them survive an edit."""
        self.delete("resolution", file, file)
        self.delete("flow", file, file)
        self.delete("extraction", file, file)

    def add_file(self, file: FileRow, rows: Rows) -> None:
        self.insert({FILES.name: [msgspec.structs.astuple(file)], **rows})

    def put_relations(
        self, relations: Relations, server: str | None, problem: str | None = None
    ) -> None:
        """The file's derived edges are kept, until their step replaces them."""
        file, derived = relations.file, []
        if not self.is_first:
            query = f"{EDGES.select} WHERE file = ? AND +step IS NOT NULL"
            derived = self.connection.execute(query, (file,)).fetchall()
            self.delete("resolution", file, file)
        if server or problem or not self.is_first:
            update = "UPDATE files SET server = ?, skipped = ? WHERE id = ?"
            self.connection.execute(update, (server, problem, file))
        self.insert({**relations.rows, READS.name: [(file, relations.reads, self._revision)]})
        self.insert({EDGES.name: derived})
        self.connection.executemany("DELETE FROM nodes WHERE id = ?", relations.joined)
        self.add_unowned(relations.unowned)

    def put_derived(self, step: str, edges: Iterable[Row], file: int | None = None) -> None:
        """Replace the edges that a step derived after linking: all of them, or those of one file.

        The rows are those of `EDGES`, without their last column.
        """
        run, wanted = self.connection.executemany, {(*row, step) for row in edges}
        query = f"{EDGES.select} WHERE " + (
            "step = ?" if file is None else "+step = ? AND file = ?"
        )
        given = (step,) if file is None else (step, file)
        held = set() if self.is_first else set(self.connection.execute(query, given))
        key = " AND ".join(f"{column} = ?" for column in EDGES.key)
        run(f"DELETE FROM edges WHERE {key}", (row[: len(EDGES.key)] for row in held - wanted))
        self.insert({EDGES.name: sorted(wanted - held)})
        for changed in {row[0] for row in held ^ wanted}:
            self.touch(int(changed))

    def touch(self, file: int) -> None:
        """Mark a file's rows as changed, so that a multi-repository index copies them again."""
        update = "INSERT INTO reads VALUES (?, x'', ?) ON CONFLICT DO UPDATE SET written = ?2"
        self.connection.execute(update, (file, self._revision))

    def add_unowned(self, rows: list[Row]) -> None:
        """Add the nodes that no file owns, unless they exist."""
        insert = "INSERT OR IGNORE INTO nodes (id, kind, name, qualified) VALUES (?, ?, ?, ?)"
        self.connection.executemany(insert, rows)

    def insert(self, rows: Rows) -> None:
        for name, values in rows.items():
            self.connection.executemany(TABLES[name].insert, values)

    def delete(self, stage: Stage, first: int, last: int) -> None:
        """Delete the rows that a stage wrote for the files from `first` to `last`."""
        for table in TABLES.values():
            if table.stage == stage:
                where, bounds = owned_by(table, first, last)
                self.connection.execute(f"DELETE FROM {table.name} {where}", bounds)


@contextmanager
def writing(path: Path, afresh: bool = False) -> Iterator[Writer]:
    with transaction(path, write=True) as connection:
        writer = Writer(connection, afresh)
        yield writer
        writer.finish()
