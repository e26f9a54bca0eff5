"""The nodes and edges that the joins of tables, settings, templates and keys add up."""

import posixpath
import zlib

from codeweft.store.graph.endpoints import DerivedNode, EndpointRow
from codeweft.store.graph.schema import KEY_BITS, TEXT, node_number
from codeweft.store.graph.table import Row
from codeweft_model.graph import FILE_KEY, EdgeKind, NodeKind

_MAX_NAME = 200


class Resources:
    def __init__(self, files: list[EndpointRow]) -> None:
        self.files = {row.path: row for row in files}
        self.nodes: dict[int, DerivedNode] = {}
        self._edges: dict[tuple[int, int, int, EdgeKind, int, int], bool] = {}

    def edges(self) -> list[Row]:
        return [(*edge, "static", "write" * writes) for edge, writes in self._edges.items()]

    def file(self, path: str) -> int:
        """A plain text file has a node only if something links to it or from it."""
        whole = self.files[path]
        number, name = node_number(whole.file, FILE_KEY), posixpath.basename(path)
        self.nodes[number] = DerivedNode(number, "file", name, "", 1, 1, whole.line)
        return number

    def symbol(self, row: EndpointRow) -> int:
        return self.file(row.path) if row.file_role == TEXT else row.symbol

    def node(self, row: EndpointRow, kind: NodeKind, name: str, table: int = 0) -> int:
        """A node at an endpoint. Its id has a prefix, since a variable often has the same name."""
        self.symbol(row)
        name = name[:_MAX_NAME]
        qualified = f"{self.nodes[table].qualified}.{name}" if table else f"{kind}:{name}"
        number = node_number(row.file, zlib.crc32(qualified.encode()))
        parent = table if table >> KEY_BITS == row.file else 0
        place = row.line, row.column, row.line
        self.nodes[number] = DerivedNode(number, kind, name, qualified, *place, parent=parent)
        return number

    def link(self, row: EndpointRow, kind: EdgeKind, target: int, writes: bool = False) -> None:
        edge = row.file, row.line, row.column, kind, self.symbol(row), target
        self._edges[edge] = writes or self._edges.get(edge, False)


def shared_folders(one: str, other: str) -> int:
    return len(posixpath.commonprefix([one.split("/")[:-1], other.split("/")[:-1]]))
