"""Stepping from symbols to their neighbours, along the edges that a focus takes in."""

from collections.abc import Collection

from codeweft.query.guesses import Guesser
from codeweft.query.inquiry import Inquiry
from codeweft.query.records import Focus
from codeweft.store.graph import Link, Node
from codeweft_model.graph import CALLABLE_KINDS, TYPE_KINDS, EdgeKind

_EXECUTION: frozenset[EdgeKind] = frozenset(
    {
        "calls",
        "instantiates",
        "dispatches",
        "renders",
        "decorates",
        "handles",
        "references",
        "accesses",
    }
)
_TYPES: frozenset[EdgeKind] = frozenset({"type_ref", "extends", "implements", "overrides"})
KINDS: dict[Focus, frozenset[EdgeKind]] = {
    "execution": _EXECUTION,
    "types": _TYPES | {"instantiates"},
    "all": _EXECUTION | _TYPES | {"imports", "exports"},
}


class Walk:
    def __init__(
        self, inquiry: Inquiry, forward: bool, focus: Focus, external: bool = False
    ) -> None:
        self._inquiry = inquiry
        self._forward = forward
        self._focus = focus
        self._external = external
        self._guesser = Guesser(inquiry)

    def links(self, numbers: Collection[int]) -> list[Link]:
        """Forward, guesses are included. In reverse they are shown apart, as possible callers."""
        graph, kinds = self._inquiry.graph, KINDS[self._focus]
        if not self._forward:
            return self._taken(graph.links_to(numbers, kinds))
        links = graph.links_from(numbers, kinds)
        if self._focus != "types":
            links += self._guesser.links(graph.open_sites_from(numbers))
        return sorted(self._taken(links), key=lambda link: (link.kind == "dispatches", link.line))

    def neighbours(self, node: Node) -> dict[Node, list[Link]]:
        return self._inquiry.by_end(self.links([node.number]), self._forward)

    def _taken(self, links: list[Link]) -> list[Link]:
        targets = self._inquiry.nodes(link.target for link in links)
        built = {
            (e.path, e.line, e.column)
            for e, n in zip(links, targets, strict=True)
            if n.kind == "constructor"
        }
        return [
            link
            for link, target in zip(links, targets, strict=True)
            if (self._external or not self._forward or not target.is_external)
            and (self._focus != "execution" or _runs(link, target))
            # The constructor already stands for the class.
            and not (
                self._forward
                and target.kind in TYPE_KINDS
                and (link.path, link.line, link.column) in built
            )
        ]


def _runs(link: Link, target: Node) -> bool:
    """A function passed as a value is likely to be run, and reading a property runs it."""
    if link.kind == "references":
        return target.kind in CALLABLE_KINDS
    return link.kind != "accesses" or target.kind == "property"


def with_members(inquiry: Inquiry, node: Node) -> list[Node]:
    """A symbol and all that it contains, wherever that is declared."""
    graph = inquiry.graph
    if node.path is None:
        return [node]
    inside = graph.in_file(node)
    if node.kind != "file":
        inside = [each for each in inside if each.qualified.startswith(f"{node.qualified}.")]
    added = inquiry.nodes(link.target for link in graph.links_from([node.number], ["contains"]))
    return list(dict.fromkeys([node, *inside, *added]))
