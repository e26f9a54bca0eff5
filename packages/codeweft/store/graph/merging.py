"""Keep a copy of one graph within another, under a folder and in a range of numbers of its own."""

from collections.abc import Iterator
from typing import Any

import msgspec

from codeweft.store.graph.rows import unowned_row
from codeweft.store.graph.schema import KEY_BITS, node_range
from codeweft.store.graph.writer import IndexMetadata, Writer
from codeweft.store.search.tokenizer import name_words
from codeweft_model.graph import Unowned

_FILE_BITS = 20
MAX_SLOTS = 2 ** (63 - KEY_BITS - _FILE_BITS)

# All that a file's rows are made of.
_VERSIONS = """
    SELECT id - ?1, ?2 || path, digest, skipped, server, written
    FROM files LEFT JOIN reads ON file = id WHERE id - ?1 BETWEEN ?3 AND ?4"""
_NOTHING_TOLD = msgspec.msgpack.encode({})


class Slot:
    def __init__(self, writer: Writer, number: int, folder: str) -> None:
        self._writer = writer
        self._prefix = f"{folder}/" if folder else ""
        self._first = number << _FILE_BITS
        self._range = self._first, self._first + 2**_FILE_BITS - 1
        self._packages: dict[int, int] = {}

    def mirror(self, original: IndexMetadata | None) -> None:
        """Copy only the files that differ. With no original, empty the slot."""
        run = self._writer.connection.execute
        held = set(run(_VERSIONS, (0, "", *self._range)))
        parameters = -self._first, self._prefix, *self._range
        wanted = set(original.connection.execute(_VERSIONS, parameters) if original else ())
        for file, *_ in held - wanted:
            self._writer.remove_file(file)
        run("DELETE FROM answers WHERE file BETWEEN ? AND ?", self._range)
        if original:
            self._copy_unowned(original)
            for file, *_ in sorted(wanted - held):
                for table, rows in self._rows_of(original, file - self._first):
                    self._writer.insert(f"INSERT INTO {table}", rows)
            query = "SELECT file + ?, is_whole, terms, ? FROM answers"
            answers = original.connection.execute(query, (self._first, _NOTHING_TOLD)).fetchall()
            self._writer.insert("INSERT INTO answers", answers)

    def _copy_unowned(self, original: IndexMetadata) -> None:
        query = "SELECT id, kind, name, qualified FROM nodes WHERE id < 0"
        rows = original.connection.execute(query).fetchall()
        for at, (number, kind, _, folder) in enumerate(rows):
            if kind == "package":
                rows[at] = unowned_row(Unowned(kind, (self._prefix + folder).rstrip("/")))
                self._packages[number] = rows[at][0]
        self._writer.insert("INSERT OR IGNORE INTO nodes (id, kind, name, qualified)", rows)

    def _moved(self, node: int | None) -> int | None:
        if node is None or node < 0:
            return node and self._packages.get(node, node)
        return node + (self._first << KEY_BITS)

    def _rows_of(self, original: IndexMetadata, file: int) -> Iterator[tuple[str, list[Any]]]:
        run, moved, new = original.connection.execute, self._moved, self._first + file
        rows = run("SELECT * FROM files WHERE id = ?", (file,))
        yield "files", [(new, self._prefix + path, *rest) for _, path, *rest in rows]
        rows = run("SELECT written FROM reads WHERE file = ?", (file,))
        yield "reads", [(new, b"", written) for (written,) in rows]
        rows = run("SELECT * FROM nodes WHERE id BETWEEN ? AND ?", node_range(file))
        yield "nodes", [(moved(node), moved(parent), *rest) for node, parent, *rest in rows]
        rows = run("SELECT * FROM edges WHERE file = ?", (file,))
        yield "edges", [(new, *r[1:4], moved(r[4]), moved(r[5]), *r[6:]) for r in rows]
        rows = run("SELECT * FROM unresolved WHERE file = ?", (file,))
        yield "unresolved", [(new, *r[1:4], moved(r[4]), *r[5:]) for r in rows]
        rows = run("SELECT path FROM path_text WHERE rowid = ?", (file,))
        yield "path_text (rowid, path)", [(new, f"{name_words(self._prefix)} {p}") for (p,) in rows]
        columns = "rowid, name, owner, body, line"
        rows = run(
            f"SELECT {columns} FROM symbol_text WHERE rowid BETWEEN ? AND ?", node_range(file)
        )
        yield f"symbol_text ({columns})", [(moved(node), *rest) for node, *rest in rows]
        rows = run(
            "SELECT rowid, body FROM plain_text WHERE rowid BETWEEN ? AND ?", node_range(file)
        )
        yield "plain_text (rowid, body)", [(moved(row), body) for row, body in rows]
