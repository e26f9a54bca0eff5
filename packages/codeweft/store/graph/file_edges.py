"""Reading the edges between files, summed up."""

from collections.abc import Collection, Iterator

from codeweft.store.graph.reader import Graph
from codeweft.store.graph.schema import KEY_BITS
from codeweft_model.graph import Basis, EdgeKind


def file_edge_counts(
    graph: Graph, files: Collection[int]
) -> Iterator[tuple[int, int, EdgeKind, Basis, int]]:
    """Rows of source file node, target file node, edge kind, basis and number of references."""
    query = f"""
        SELECT file << {KEY_BITS}, target >> {KEY_BITS} << {KEY_BITS}, kind, basis, count(*)
        FROM edges
        WHERE file IN (SELECT value >> {KEY_BITS} FROM json_each(?))
          AND target > 0 AND target >> {KEY_BITS} != file AND kind NOT IN ('contains', 'dispatches')
        GROUP BY 1, 2, 3, 4"""
    return graph.rows(query, set(files))
