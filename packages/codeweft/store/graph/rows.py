"""Facts and links as table rows. Workers make these, so that the one writer only inserts."""

import hashlib
from array import array
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache

from msgspec import Struct, msgpack

from codeweft.store.graph.schema import (
    ABSTRACT,
    EDGES,
    ENDPOINTS,
    ENTRY,
    FLOW_SUMMARIES,
    IMPLICIT,
    KEY_BITS,
    NODES,
    PROTOTYPE,
    PUBLIC,
    STRUCTURAL,
    TEST,
    TEXT,
    UNRESOLVED,
    node_number,
)
from codeweft.store.graph.table import Row, Rows
from codeweft.store.graph.text_rows import text_rows
from codeweft_model.endpoints import Endpoint
from codeweft_model.facts import Links, Symbol
from codeweft_model.graph import Address, SyntheticNode, Target


class FileRow(Struct, frozen=True):
    id: int
    path: str
    stamp: int
    digest: str | None = None
    language: str | None = None
    family: str | None = None
    role: str | None = None
    has_errors: bool = False
    skipped: str | None = None
    server: str | None = None
    package: str | None = None

    @property
    def has_facts(self) -> bool:
        return self.language is not None

    @property
    def is_text(self) -> bool:
        return self.role == TEXT


class Relations(Struct):
    file: int
    rows: Rows = {}
    unowned: list[Row] = []
    reads: bytes = b""
    joined: list[tuple[int]] = []  # the prototypes whose nodes are merged into their definitions


def declarations(file: int, path: str, symbols: list[Symbol], text: str) -> Rows:
    """Prototypes get no full-text row, since resolution usually removes their nodes."""
    lasting = [symbol for symbol in symbols if not symbol.prototype]
    return {NODES.name: _node_rows(file, symbols), **text_rows(file, path, lasting, text)}


def _node_rows(file: int, symbols: list[Symbol]) -> list[Row]:
    base = file << KEY_BITS
    return [
        (
            base | s.key,
            base | s.parent if s.key else None,
            *(s.kind, s.name, s.qualified, s.line, s.column, s.first_line, s.end_line),
            *(s.signature, s.doc),
            _flags(s),
            array("I", s.comments).tobytes() if s.comments else None,
        )
        for s in symbols
    ]


def _flags(s: Symbol) -> int:
    usual = PUBLIC * s.public | TEST * s.test | ENTRY * s.entry | IMPLICIT * s.implicit
    return usual | PROTOTYPE * s.prototype | STRUCTURAL * s.structural | ABSTRACT * s.abstract


def relations(
    file: int, links: Links, files: Mapping[str, int], common: Collection[str]
) -> Relations:
    """`common` holds names that are too common in libraries to guess an edge from."""
    unowned: set[Row] = set()

    def number(target: Target) -> int:
        if isinstance(target, Address):
            return files[target.path] << KEY_BITS | target.key
        row = unowned_row(target)
        unowned.add(row)
        return int(row[0])

    edges = [
        (
            file,
            e.line,
            e.column,
            e.kind,
            number(e.source),
            number(e.target),
            e.basis,
            e.manner,
            None,
        )
        for e in links.edges
    ]
    unresolved = [
        (
            *(file, u.line, u.column, u.kind, node_number(file, u.owner), u.name, u.spelling),
            u.kind == "calls" and u.spelling != "local" and u.name not in common,
        )
        for u in links.unresolved
    ]
    reads, nodes = array("I", links.reads).tobytes(), _node_rows(file, links.symbols)
    joined = [(node_number(file, key),) for key in links.joined]
    rows = {NODES.name: nodes, EDGES.name: edges, UNRESOLVED.name: unresolved}
    if links.flow:
        rows[FLOW_SUMMARIES.name] = [(file, msgpack.encode(links.flow))]
    rows |= endpoint_rows(file, links.endpoints, number)
    return Relations(file, rows, list(unowned), reads, joined)


def endpoint_rows(
    file: int, endpoints: list[Endpoint], number: Callable[[Target], int] | None = None
) -> Rows:
    rows = [
        (
            file,
            e.line,
            e.column,
            e.kind,
            e.key,
            e.role,
            number(e.symbol) if number and e.symbol else 0,
            e.detail,
        )
        for e in endpoints
    ]
    return {ENDPOINTS.name: rows}


@lru_cache(maxsize=4096)
def unowned_row(node: SyntheticNode) -> Row:
    digest = hashlib.blake2b(f"{node.kind} {node.name}".encode(), digest_size=7).digest()
    separator = "/" if node.kind == "package" else "."
    bare = node.name.rpartition(separator)[2] or node.name or "."
    return -1 - int.from_bytes(digest), node.kind, bare, node.name
