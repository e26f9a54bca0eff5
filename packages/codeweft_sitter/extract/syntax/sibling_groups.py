"""Groups of siblings that form one expression but have no parent node, as in `a.b(c)`."""

from collections.abc import Iterable
from typing import Any, cast

from tree_sitter import Node


class _SiblingGroup:
    """Acts as the group's last node, but starts where its first node starts."""

    def __init__(self, first: Node, last: Node) -> None:
        self._last = last
        self.id = last.id
        self.start_byte, self.start_point = first.start_byte, first.start_point
        self.byte_range = first.start_byte, last.end_byte

    def __getattr__(self, name: str) -> Any:
        return getattr(self._last, name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _SiblingGroup | Node) and other.id == self.id

    def __hash__(self) -> int:
        return hash(self._last)


class SiblingGroups:
    def __init__(self, continuing: Iterable[Node]) -> None:
        """`continuing` come in the order of the text."""
        self._earlier: dict[int, Node] = {}
        self._first: dict[int, Node] = {}
        self._last: dict[int, Node] = {}  # keyed by the id of the group's first node
        for node in continuing:
            if earlier := _sibling_before(node):
                first = self._first[node.id] = self._first.get(earlier.id, earlier)
                self._earlier[node.id], self._last[first.id] = earlier, node

    def whole(self, node: Node) -> Node:
        """The group that a node belongs to, or else the node."""
        first = self._first.get(node.id, node)
        last = self._last.get(first.id)
        return cast(Node, _SiblingGroup(first, last)) if last else node

    def last(self, first: Node) -> Node | None:
        return self._last.get(first.id)

    def before(self, node: Node) -> Node | None:
        """The node that `node` continues. A first child continues what its parent continues."""
        if earlier := self._earlier.get(node.id):
            return earlier
        parent = node.parent
        return self._earlier.get(parent.id) if parent else None

    def among(self, nodes: list[Node]) -> list[Node]:
        """The given siblings, with each group as one item."""
        return [self.whole(node) for node in nodes if node.id not in self._first]


def _sibling_before(node: Node) -> Node | None:
    earlier = node.prev_named_sibling
    while earlier and earlier.is_extra:
        earlier = earlier.prev_named_sibling
    return earlier
