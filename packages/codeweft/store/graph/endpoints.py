"""Reading endpoints, and storing the nodes that their join derives."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from codeweft.store.graph.records import Link
from codeweft.store.graph.schema import (
    DERIVED_NODES,
    ENDPOINTS,
    KEY_BITS,
    NODES,
    SYMBOL_TEXT,
)
from codeweft.store.graph.table import Row
from codeweft.store.graph.writer import IndexMetadata, Writer
from codeweft.store.tokenizer import name_words
from codeweft_model.endpoints import HTTP, Role
from codeweft_model.graph import NodeKind

# A search finds their lines anyway, and their short names would outrank the code.
_NOT_SEARCHED = "file", "column", "setting"


class EndpointRow(NamedTuple):
    file: int
    line: int
    column: int
    kind: str
    key: str
    role: Role
    symbol: int  # 0 if it has none
    detail: bytes
    path: str
    file_role: str


class Placed(NamedTuple):
    """A derived node, and where it is."""

    number: int
    name: str
    path: str
    file_role: str
    line: int


class DerivedNode(NamedTuple):
    number: int
    kind: NodeKind
    name: str
    qualified: str
    line: int
    column: int
    end_line: int
    flags: int = 0
    parent: int = 0  # its file, if 0


def endpoint_kinds(writer: Writer, file: int | None = None) -> set[str]:
    """The kinds of one file's endpoints, or of all."""
    where, given = ("", ()) if file is None else ("WHERE file = ?", (file,))
    rows = writer.connection.execute(f"SELECT DISTINCT kind FROM endpoints {where}", given)
    return {kind for (kind,) in rows}


def endpoints(graph: IndexMetadata, kinds: Iterable[str]) -> list[EndpointRow]:
    """The endpoints of some kinds, in an order that does not depend on the numbers of files."""
    columns = ", ".join(f"e.{name}" for name in ENDPOINTS.columns)
    query = f"""SELECT {columns}, path, f.role FROM endpoints e JOIN files f ON f.id = e.file
                WHERE kind IN (SELECT value FROM json_each(?))
                ORDER BY path, line, col, kind, key, detail"""
    return [EndpointRow(*row) for row in graph.connection.execute(query, [json.dumps([*kinds])])]


def derived_nodes(writer: Writer, kind: NodeKind) -> list[Placed]:
    query = f"""SELECT n.id, name, path, role, line
                FROM derived_nodes d JOIN nodes n ON n.id = d.id
                JOIN files f ON f.id = n.id >> {KEY_BITS} WHERE kind = ?
                ORDER BY path, line, name"""
    return [Placed(*row) for row in writer.connection.execute(query, (kind,))]


def requests(graph: IndexMetadata) -> list[tuple[tuple[str, bytes], Link]]:
    """The URL and method of each HTTP request, with its edge. An unserved one has the target 0."""
    query = """
        SELECT key, detail, symbol, coalesce(target, 0), path, p.line, p.col,
               coalesce(basis, 'guess')
        FROM endpoints p JOIN files f ON f.id = p.file LEFT JOIN edges e
        ON (e.file, e.line, e.col, e.kind) = (p.file, p.line, p.col, 'requests') WHERE p.kind = ?"""
    rows = graph.connection.execute(query, (HTTP,))
    return [((url, detail), Link("requests", *link)) for url, detail, *link in rows]


def put_nodes(writer: Writer, step: str, nodes: Iterable[DerivedNode]) -> None:
    """Replace the nodes that a step derived."""
    wanted = {_row(node) for node in nodes}
    query = f"{NODES.select} WHERE id IN (SELECT id FROM derived_nodes WHERE step = ?)"
    held = set(writer.connection.execute(query, (step,)))
    for table in (NODES, DERIVED_NODES, SYMBOL_TEXT):
        delete = f"DELETE FROM {table.name} WHERE {table.owner} = ?"
        writer.connection.executemany(delete, (row[:1] for row in held - wanted))
    added = sorted(wanted - held)
    searched = (row for row in added if row[2] not in _NOT_SEARCHED)
    writer.insert(
        {
            NODES.name: added,
            DERIVED_NODES.name: [(row[0], step) for row in added],
            SYMBOL_TEXT.name: [(row[0], name_words(row[3]), "", "", row[5]) for row in searched],
        }
    )
    for file in {row[0] >> KEY_BITS for row in held ^ wanted}:
        writer.touch(file)


def _row(node: DerivedNode) -> Row:
    parent = node.parent or node.number >> KEY_BITS << KEY_BITS
    lines = node.line, node.column, node.line, node.end_line
    return (
        node.number,
        None if node.kind == "file" else parent,
        node.kind,
        node.name,
        node.qualified,
        *lines,
        "",
        "",
        node.flags,
        None,
    )
