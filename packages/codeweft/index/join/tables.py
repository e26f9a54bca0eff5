"""Make a node for each table and column, and link the models and queries that use them."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import msgpack
from msgspec.structs import replace

from codeweft.index.join.resources import Resources
from codeweft.store.graph.endpoints import EndpointRow
from codeweft.store.graph.schema import KEY_BITS, TEXT, node_number
from codeweft_model.endpoints import ALL_COLUMNS, Data
from codeweft_model.graph import FILE_KEY

_DATA = msgpack.Decoder(Data)
_Decoded = list[tuple[EndpointRow, Data]]


def join_tables(
    found: Resources,
    tables: list[EndpointRow],
    columns: list[EndpointRow],
    models: list[EndpointRow],
) -> None:
    schema, uses = _Schema(found), _decoded(models)
    schema.add_tables(_renamed(_mapped(_decoded(tables), uses)))
    schema.add_columns(_renamed(list(schema.placed(_decoded(columns)))))
    for row, data in uses:
        for target in schema.named(row.key):
            found.link(row, "accesses", target, data.is_write)


def _decoded(rows: list[EndpointRow]) -> _Decoded:
    """Declarations come first: those of sources before those of tests, and models before SQL."""

    def order(each: tuple[EndpointRow, Data]) -> tuple[bool, ...]:
        row, data = each
        return row.role != "provides", row.file_role not in ("source", TEXT), not data.alias

    return sorted(((row, _DATA.decode(row.detail)) for row in rows), key=order)


def _mapped(tables: _Decoded, models: _Decoded) -> _Decoded:
    """Leave out the tables that no query confirms. By default a subclass shares its base's."""
    queried = {row.key for row, _ in models if row.role == "uses"}
    bases = {row.key: data.tables for row, data in models if row.role == "provides"}
    kept = [(row, data) for row, data in tables if not data.needs_query or data.alias in queried]
    names = {data.alias: row.key for row, data in sorted(kept, key=lambda e: not e[1].is_default)}

    def name(row: EndpointRow, data: Data) -> str:
        inherited = (names[base] for base in bases.get(data.alias, ())[::-1] if base in names)
        return next(inherited, row.key) if data.is_default else row.key

    return [(row._replace(key=name(row, data)), data) for row, data in kept]


def _renamed(rows: _Decoded) -> _Decoded:
    """A default name yields to one that is configured, or that SQL declares in snake case."""
    defaults = {data.alias for _, data in rows if data.is_default and data.alias}
    stated = [(row, data) for row, data in rows if row.role == "provides" and not data.is_default]
    configured = {d.alias: "" if d.is_drop else row.key for row, d in stated if d.alias in defaults}
    spelled = {_spelling(row, data): row.key for row, data in stated}
    found: _Decoded = []
    for row, data in rows:
        if data.is_default:
            name = configured.get(data.alias, spelled.get(_spelling(row, data), row.key))
            name = row.key if name.lower() == row.key.lower() else name
            if name:
                found.append((row._replace(key=name), data))
        elif row.role == "uses" or not (data.alias in defaults or data.is_drop):
            found.append((row, data))
    return found


def _spelling(row: EndpointRow, data: Data) -> str:
    return ".".join([*data.tables[:1], row.key]).lower().replace("_", "")


class _Schema:
    """Names are compared without their case, as SQL does."""

    def __init__(self, found: Resources) -> None:
        self._found = found
        self._tables: dict[str, int] = {}
        self._columns: dict[str, dict[str, int]] = defaultdict(dict)
        self._undeclared: set[str] = set()  # the tables that only queries name
        self._aliases: dict[str, list[int]] = defaultdict(list)
        self._tables_of: dict[str, list[str]] = defaultdict(list)  # by model

    def named(self, alias: str) -> list[int]:
        """What a query means by `model`, `model.field` or `model.column`."""
        model, _, name = alias.rpartition(".")
        columns = (self._columns[table] for table in self._tables_of.get(model, ()))
        return self._aliases.get(alias) or [c[name.lower()] for c in columns if name.lower() in c]

    def add_tables(self, rows: _Decoded) -> None:
        for row, data in rows:
            name, is_use = row.key.lower(), row.role == "uses"
            is_new = not is_use or (data.is_certain and row.file_role == "source")
            if name not in self._tables and is_new:
                self._tables[name] = self._found.node(row, "table", row.key)
                self._undeclared |= {name} if is_use else set()
        for row, data in rows:
            if table := self._tables.get(row.key.lower()):
                self._tables_of[data.alias] += [row.key.lower()] * bool(data.alias)
                self._link(row, data, table)

    def placed(self, columns: _Decoded) -> Iterator[tuple[EndpointRow, Data]]:
        """A column that names no table is in that of its model, if the model has one."""
        for row, data in columns:
            if data.tables:
                yield row, data
            else:
                for table in self._tables_of.get(data.alias.rpartition(".")[0], ()):
                    yield row, replace(data, tables=(table,))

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
            self._aliases[data.alias].append(target)
        node = self._found.nodes[target]
        is_schema = row.role == "provides" and row.symbol == node_number(row.file, FILE_KEY)
        is_own_line = (node.number >> KEY_BITS, node.line) == (row.file, row.line)
        is_declaration = is_schema and (is_own_line or data.alias)
        if not (is_declaration or (is_own_line and row.file_role == TEXT)):
            self._found.link(row, "accesses", target, data.is_write)
