"""Copy one graph into another, under a folder and in its own range of file numbers."""

from collections.abc import Callable, Iterable
from typing import Any

from codeweft.store.graph.rows import unowned_row
from codeweft.store.graph.schema import KEY_BITS, TABLES, owned_by
from codeweft.store.graph.table import FILE, NODE, PATH, PATH_WORDS, Row, Stage, Table
from codeweft.store.graph.writer import IndexMetadata, Writer
from codeweft.store.tokenizer import name_words
from codeweft_model.graph import SyntheticNode

_FILE_BITS = 20
MAX_SLOTS = 2 ** (63 - KEY_BITS - _FILE_BITS)

# The values that determine a file's rows. The file is copied again if any of them differs.
_VERSIONS = """
    SELECT id - ?1, ?2 || path, digest, skipped, server, written
    FROM files LEFT JOIN reads ON file = id WHERE id - ?1 BETWEEN ?3 AND ?4"""


def slot_of(file: int) -> int:
    """The number of the repository that holds a file of a merged graph."""
    return file >> _FILE_BITS


class Slot:
    def __init__(self, writer: Writer, number: int, folder: str) -> None:
        self._writer = writer
        self._prefix = f"{folder}/" if folder else ""
        self._first = number << _FILE_BITS
        self._range = self._first, self._first + 2**_FILE_BITS - 1
        self._packages: dict[int, int] = {}
        self._translations: dict[str, Callable[[Any], object]] = {
            FILE: lambda file: file and file + self._first,
            NODE: self._moved,
            PATH: lambda path: self._prefix + path,
            PATH_WORDS: lambda words: f"{name_words(self._prefix)} {words}",
        }

    def mirror(self, original: IndexMetadata | None) -> None:
        """Copy the files that differ from `original`. If it is None, empty the slot."""
        run = self._writer.connection.execute
        held = set(run(_VERSIONS, (0, "", *self._range)))
        parameters = -self._first, self._prefix, *self._range
        wanted = set(original.connection.execute(_VERSIONS, parameters) if original else ())
        for file, *_ in held - wanted:
            self._writer.remove_file(file)
        self._writer.delete("lsp", *self._range)
        if original:
            self._copy_unowned(original)
            for file in sorted(file - self._first for file, *_ in wanted - held):
                self._copy(original, "extraction", file, file)
                self._copy(original, "resolution", file, file)
                self._copy(original, "flow", file, file)
            self._copy(original, "lsp", 0, 2**_FILE_BITS - 1)

    def _copy_unowned(self, original: IndexMetadata) -> None:
        query = "SELECT id, kind, name, qualified FROM nodes WHERE id < 0"
        rows = original.connection.execute(query).fetchall()
        for at, (number, kind, _, folder) in enumerate(rows):
            if kind == "package":
                rows[at] = unowned_row(SyntheticNode(kind, (self._prefix + folder).rstrip("/")))
                self._packages[number] = rows[at][0]
        self._writer.add_unowned(rows)

    def _moved(self, node: int | None) -> int | None:
        if node is None or node <= 0:
            return node and self._packages.get(node, node)
        return node + (self._first << KEY_BITS)

    def _copy(self, original: IndexMetadata, stage: Stage, first: int, last: int) -> None:
        for table in TABLES.values():
            if table.stage == stage:
                where, bounds = owned_by(table, first, last)
                rows = original.connection.execute(f"{table.select} {where}", bounds).fetchall()
                if rows:
                    self._writer.insert({table.name: self._translated(table, rows)})

    def _translated(self, table: Table, rows: list[Row]) -> list[Row]:
        columns: dict[str, Iterable[object]] = dict(
            zip(table.columns, zip(*rows, strict=True), strict=True)
        )
        for name, kind in table.columns.items():
            if name in table.merged_as:
                columns[name] = [table.merged_as[name]] * len(rows)
            elif translate := self._translations.get(kind):
                columns[name] = map(translate, columns[name])
        return list(zip(*columns.values(), strict=True))
