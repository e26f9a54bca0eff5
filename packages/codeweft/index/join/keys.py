"""Link each use of a key to what provides the same key."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from codeweft.store.graph.endpoints import EndpointRow
from codeweft.store.graph.table import Row
from codeweft_model.graph import EdgeKind

# The edge that each kind of endpoint gives.
EDGE_KINDS: dict[str, EdgeKind] = {"rpc": "requests", "topic": "triggers", "task": "triggers"}


def keyed_edges(by_kind: Mapping[str, list[EndpointRow]]) -> Iterator[Row]:
    for kind, edge in EDGE_KINDS.items():
        providers: dict[str, set[int]] = defaultdict(set)
        for row in by_kind.get(kind, ()):
            if row.role == "provides":
                providers[row.key].add(row.symbol)
        for row in by_kind.get(kind, ()):
            for target in providers.get(row.key, ()) if row.role == "uses" else ():
                yield row.file, row.line, row.column, edge, row.symbol, target, "static", ""
