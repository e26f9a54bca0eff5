"""Link each use of a key to what provides the same key."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from msgspec import msgpack

from codeweft.store.graph.endpoints import DerivedNode, EndpointRow
from codeweft.store.graph.merging import slot_of
from codeweft.store.graph.table import Row
from codeweft_model.endpoints import FILTER, TAG, Callback
from codeweft_model.graph import EdgeKind

# The edge that each kind of endpoint gives.
EDGE_KINDS: dict[str, EdgeKind] = {
    "rpc": "requests",
    "topic": "triggers",
    "task": "triggers",
    "message": "triggers",
    "view": "renders",
}
_ACROSS_REPOSITORIES = "rpc", "message"  # the other keys mean something only within a process

_CALLBACK = msgpack.Decoder(Callback)
_MAX_NAME = 200


def keyed_edges(by_kind: Mapping[str, list[EndpointRow]]) -> Iterator[Row]:
    for kind, edge in EDGE_KINDS.items():
        providers: dict[tuple[int, str], set[int]] = defaultdict(set)
        for row in by_kind.get(kind, ()):
            if row.role == "provides":
                providers[_key(row)].add(row.symbol)
        for row in by_kind.get(kind, ()):
            for target in providers.get(_key(row), ()) if row.role == "uses" else ():
                yield row.file, row.line, row.column, edge, row.symbol, target, "static", ""


def _key(row: EndpointRow) -> tuple[int, str]:
    return 0 if row.kind in _ACROSS_REPOSITORIES else slot_of(row.file), row.key


def callbacks(by_kind: Mapping[str, list[EndpointRow]]) -> list[DerivedNode]:
    """A node for each listener, task or filter that is written in place, to own its calls."""
    nodes: dict[int, DerivedNode] = {}
    counts: Counter[tuple[int, str]] = Counter()
    for row in (row for kind in (*EDGE_KINDS, FILTER, TAG) for row in by_kind.get(kind, ())):
        if row.detail and row.symbol not in nodes:
            each = _CALLBACK.decode(row.detail)
            name = f"on {each.name or 'event'}"[:_MAX_NAME]
            counts[row.file, name] += 1
            qualified = name if (count := counts[row.file, name]) == 1 else f"{name}~{count}"
            place = each.line, each.column, each.end_line
            nodes[row.symbol] = DerivedNode(row.symbol, "function", name, qualified, *place)
    return list(nodes.values())
