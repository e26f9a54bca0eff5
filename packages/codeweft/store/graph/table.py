"""How a table of the graph is declared, and the SQL that follows from a declaration."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

Row = tuple[Any, ...]
Rows = dict[str, list[Row]]  # by table name

# Column types for what a multi-repository index must translate when it copies a row.
FILE, NODE, PATH, PATH_WORDS = "file number", "node number", "path", "words of a path"
_SQL_TYPES = {FILE: "INTEGER", NODE: "INTEGER", PATH: "TEXT UNIQUE"}

# The step that writes a file's rows. Running it again for that file replaces them.
Stage = Literal["extraction", "resolution", "flow", "lsp"]


class Table:
    def __init__(
        self,
        name: str,
        columns: Mapping[str, str],
        *,
        key: Sequence[str] = (),
        stage: Stage | None = None,
        indexes: Mapping[str, str] | None = None,
        on_conflict: Literal["ABORT", "IGNORE", "REPLACE"] = "ABORT",
        merged_as: Mapping[str, object] | None = None,
    ) -> None:
        """`columns` maps names to types, in the order of a row's values.

        If the table has a `stage`, its first column is a `FILE` or a `NODE`, and says which file
        owns the row. `merged_as` gives constants for the columns that a merge does not copy.
        Each of `indexes` is what follows the table's name in its `CREATE INDEX`.
        """
        self.name = name
        self.columns = columns
        self.key = key
        self.stage = stage
        self.indexes = indexes or {}
        self.merged_as = merged_as or {}
        self.owner = next(iter(columns))
        names, marks = ", ".join(columns), ", ".join("?" * len(columns))
        self.insert = f"INSERT OR {on_conflict} INTO {name} ({names}) VALUES ({marks})"
        self.select = f"SELECT {names} FROM {name}"

    def create(self) -> str:
        columns = [f"{name} {_SQL_TYPES.get(kind, kind)}" for name, kind in self.columns.items()]
        if self.key:
            columns.append(f"PRIMARY KEY ({', '.join(self.key)})")
        options = " WITHOUT ROWID" if len(self.key) > 1 else ""
        return f"CREATE TABLE {self.name} ({', '.join(columns)}){options}"


class VirtualTable(Table):
    """A table of an SQLite module, such as FTS5. `using` is the module with its arguments."""

    def __init__(
        self, name: str, columns: Mapping[str, str], using: str, stage: Stage | None = None
    ) -> None:
        super().__init__(name, columns, stage=stage)
        self._using = using

    def create(self) -> str:
        return f"CREATE VIRTUAL TABLE {self.name} USING {self._using}"


def full_text(name: str, columns: Mapping[str, str], tokenizer: str) -> Table:
    """An FTS5 table. Its first column is `rowid`. Integer columns are stored, not indexed."""
    _, *stored = (f"{c} UNINDEXED" if kind == "INTEGER" else c for c, kind in columns.items())
    return VirtualTable(name, columns, f"fts5({', '.join(stored)}, {tokenizer})", "extraction")
