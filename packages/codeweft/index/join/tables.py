"""Make a node for each table and column, and link the models and queries that use them."""

from collections import defaultdict

from msgspec import msgpack

from codeweft.index.join.resources import Resources
from codeweft.store.graph.endpoints import EndpointRow
from codeweft.store.graph.schema import KEY_BITS, TEXT, node_number
from codeweft_model.endpoints import ALL_COLUMNS, Data
from codeweft_model.graph import FILE_KEY

_DATA = msgpack.Decoder(Data)
_Decoded = list[tuple[EndpointRow, Data]]


def join_tables(
    found: Resources, tables: list[EndpointRow], columns: list[EndpointRow], uses: list[EndpointRow]
) -> None:
    schema = _Schema(found)
    schema.add_tables(_decoded(tables))
    schema.add_columns(_decoded(columns))
    for row, data in _decoded(uses):
        for target in schema.aliases.get(row.key, ()):
            found.link(row, "accesses", target, data.is_write)


def _decoded(rows: list[EndpointRow]) -> _Decoded:
    """Declarations come first: those of sources before those of tests, and models before SQL."""

    def order(each: tuple[EndpointRow, Data]) -> tuple[bool, ...]:
        row, data = each
        return row.role != "provides", row.file_role not in ("source", TEXT), not data.alias

    return sorted(((row, _DATA.decode(row.detail)) for row in rows), key=order)


class _Schema:
    """Names are compared without their case, as SQL does."""

    def __init__(self, found: Resources) -> None:
        self._found = found
        self._tables: dict[str, int] = {}
        self._columns: dict[str, dict[str, int]] = defaultdict(dict)
        self._undeclared: set[str] = set()  # the tables that only queries name
        self.aliases: dict[str, list[int]] = defaultdict(list)

    def add_tables(self, rows: _Decoded) -> None:
        for row, data in rows:
            name, is_use = row.key.lower(), row.role == "uses"
            is_new = not is_use or (data.is_certain and row.file_role == "source")
            if name not in self._tables and is_new:
                self._tables[name] = self._found.node(row, "table", row.key)
                self._undeclared |= {name} if is_use else set()
        for row, data in rows:
            if table := self._tables.get(row.key.lower()):
                self._link(row, data, table)

    def add_columns(self, rows: _Decoded) -> None:
        for row, data in rows:
            table, name = data.tables[0].lower(), row.key.lower()
            is_new = row.role == "provides" or (data.is_certain and table in self._undeclared)
            is_new &= table in self._tables and name != ALL_COLUMNS
            if is_new and name not in self._columns[table]:
                node = self._found.node(row, "column", row.key, self._tables[table])
                self._columns[table][name] = node
        for row, data in rows:
            name, candidates = row.key.lower(), (self._columns[t.lower()] for t in data.tables)
            if name == ALL_COLUMNS:
                targets = list(next(candidates).values())
            else:
                targets = [columns[name] for columns in candidates if name in columns][:1]
            for target in targets:
                self._link(row, data, target)

    def _link(self, row: EndpointRow, data: Data, target: int) -> None:
        if data.alias:
            self.aliases[data.alias].append(target)
            self.aliases[f"{data.alias.rpartition('.')[0]}.{row.key}"] += [target] * bool(
                data.tables
            )
        node = self._found.nodes[target]
        is_schema = row.role == "provides" and row.symbol == node_number(row.file, FILE_KEY)
        is_own_line = (node.number >> KEY_BITS, node.line) == (row.file, row.line)
        if not (is_own_line and (is_schema or row.file_role == TEXT)):
            self._found.link(row, "accesses", target, data.is_write)
