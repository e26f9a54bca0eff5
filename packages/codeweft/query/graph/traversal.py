"""Graph traversal along the edge kinds that a focus selects."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from copy import copy
from typing import NamedTuple

from msgspec.structs import replace

from codeweft.query.context import QueryContext
from codeweft.query.graph.callbacks import SharedCallers
from codeweft.query.graph.name_matches import Guesser
from codeweft.query.records import Focus
from codeweft.store.graph.records import Link, Node
from codeweft.store.graph.schema import TEXT
from codeweft_model.graph import CALLABLE_KINDS, TYPE_KINDS, EdgeKind

_RUNS: frozenset[EdgeKind] = frozenset(
    {"calls", "instantiates", "dispatches", "renders", "triggers", "requests"}
)
_MAY_RUN: frozenset[EdgeKind] = frozenset({"decorates", "handles", "references", "accesses"})
_ROUTE_LINES = 6  # the call that declares a route names its handler within this many
_EXECUTION = _RUNS | _MAY_RUN
MODULES: frozenset[EdgeKind] = frozenset({"imports", "exports"})
HIERARCHY: frozenset[EdgeKind] = frozenset({"extends", "implements", "overrides"})
_TYPES: frozenset[EdgeKind] = HIERARCHY | {"type_ref"}
KINDS: dict[Focus, frozenset[EdgeKind]] = {
    "execution": _EXECUTION,
    "types": _TYPES | {"instantiates"},
    "all": _EXECUTION | _TYPES | MODULES,
    "writes": frozenset({"accesses"}),
}


class Reached(NamedTuple):
    node: Node
    links: list[Link]
    parent: Node | None  # None for a neighbour of the start
    depth: int
    is_repeat: bool = False  # already reached by another path
    previous: "Reached | None" = None  # the step that reached `parent` on this path


class Walk:
    def __init__(self, context: QueryContext, forward: bool, focus: Focus, external: bool = False):
        self._context = context
        self._forward = forward
        self._focus = focus
        self._external = external
        self._routes_once = False
        self.guesser = Guesser(context.graph)
        self._shared = SharedCallers(context.graph, forward)

    @property
    def is_forward(self) -> bool:
        return self._forward

    def for_display(self) -> "Walk":
        """The same walk without the functions that only register a route, which says the same."""
        walk = copy(self)
        walk._routes_once = True
        return walk

    def links(self, numbers: Collection[int]) -> list[Link]:
        """The links to follow. Guesses are included only forward; callers list them separately."""
        graph, kinds = self._context.graph, KINDS[self._focus]
        if not self._forward:
            return self._filtered(self._without_route_tables(graph.links_to(numbers, kinds)))
        links = graph.links_from(numbers, kinds)
        if self._focus not in ("types", "writes"):
            links += self.guesser.links(graph.open_sites_from(numbers, guessable=True))
        return sorted(
            self._filtered(links), key=lambda link: (link.kind == "dispatches", link.line)
        )

    def neighbours(self, node: Node, arrival: Collection[Link] = ()) -> dict[Node, list[Link]]:
        """A node's neighbours. `arrival` holds the links by which the node was reached."""
        links = (link for link in self.links([node.number]) if self.can_follow(arrival, link))
        return self._context.by_end(links, self._forward)

    def can_follow(self, arrival: Collection[Link], link: Link) -> bool:
        return _can_follow(arrival, link) and self._shared.allows(arrival, link)

    def spread(
        self, start: Collection[Node], max_depth: int, known: Iterable[int] = ()
    ) -> Iterator[Reached]:
        """Walk breadth first, without expanding the `known` nodes.

        A dispatch is part of its call, so it adds no depth. Nor does the step from an abstract
        method to an implementation that is called directly.
        """
        roots = {node.number for node in start}
        seen = roots.union(known)
        level = {node.number: Reached(node, [], None, 0) for node in start}
        withheld: dict[int, set[Link]] = {}  # by node: the links that no arrival has allowed yet
        repeats: list[Reached] = []
        nested: dict[int, list[Reached]] = defaultdict(list)  # by node: its steps within a function
        while level:
            following = {}
            for near, far, links in self._steps(level, roots, max_depth, withheld):
                is_call = any(link.kind != "dispatches" for link in links)
                depth = near.depth + (is_call and not self._is_implementation(links))
                parent = None if near.node.number in roots else near.node
                reached = Reached(
                    far, links, parent, depth, far.number in seen, near if parent else None
                )
                yield reached
                # Do not expand a file: its importers are not affected by everything that it uses.
                is_template = far.role in (TEXT, "manifest") and _is_rendering(links)
                if far.number not in seen and far.path and (far.kind != "file" or is_template):
                    following[far.number] = reached
                    nested[near.node.number] += [reached] * self._is_within_function(reached)
                elif reached.is_repeat:
                    repeats.append(reached)
                seen.add(far.number)
            repeats = self._resume(repeats, following, withheld, nested)
            level = following

    def _resume(
        self,
        repeats: list[Reached],
        level: dict[int, Reached],
        withheld: dict[int, set[Link]],
        nested: dict[int, list[Reached]],
    ) -> list[Reached]:
        """Add to a level the repeats that allow a withheld link. Return those that must wait."""
        waiting = []
        while repeats:
            each = repeats.pop()
            if (number := each.node.number) in level:
                waiting.append(each)
                continue
            repeats += (step._replace(previous=each) for step in nested.get(number, ()))
            if any(self._allows(each, link) for link in withheld.get(number, ())):
                level[number] = each
        return waiting

    def _allows(self, reached: Reached, link: Link) -> bool:
        """A nested function shares the callbacks of the function around it."""
        while self._shared.allows(reached.links, link):
            if not (reached.previous and self._is_within_function(reached)):
                return True
            reached = reached.previous
        return False

    def _is_within_function(self, step: Reached) -> bool:
        if not step.previous:
            return False
        ends = step.previous.node, step.node
        outer, inner = ends if self._forward else ends[::-1]
        return inner.parent == outer.number and outer.kind in CALLABLE_KINDS

    def _steps(
        self,
        level: dict[int, Reached],
        roots: set[int],
        max_depth: int,
        withheld: dict[int, set[Link]],
    ) -> list[tuple[Reached, Node, list[Link]]]:
        """The links out of one level, grouped by source and target. All roots count as one node."""
        groups: dict[tuple[int, int], list[Link]] = defaultdict(list)
        first = next(iter(level))
        resumed = {number: withheld.pop(number) for number in level.keys() & withheld.keys()}
        for link in self.links(level) + self._implementations(roots.intersection(level)):
            near, far = (link.source, link.target) if self._forward else (link.target, link.source)
            if near in resumed and link not in resumed[near]:
                continue
            if not self._allows(level[near], link):
                withheld.setdefault(near, set()).add(link)
                continue
            has_room = level[near].depth < max_depth or link.kind == "dispatches"
            is_inner = len(roots) > 1 and far in roots
            arrival = level[near].links
            is_unrelated = not self._forward and _leads_to_sibling(arrival, link)
            is_unrelated |= link.kind == "dispatches" and self._is_implementation(arrival)
            if has_room and not is_inner and not is_unrelated and _can_follow(arrival, link):
                groups[first if near in roots else near, far].append(link)
        order = {number: position for position, number in enumerate(level)}
        edges = sorted(groups, key=lambda pair: order[pair[0]])
        nodes = self._context.nodes(far for _, far in edges)
        steps = [
            (level[pair[0]], node, groups[pair]) for pair, node in zip(edges, nodes, strict=True)
        ]
        return sorted(steps, key=lambda step: _role_order(step[1]))

    def _implementations(self, numbers: set[int]) -> list[Link]:
        """Links to implementations, whose callers count as callers of the abstract method."""
        if self._forward or self._focus != "execution":
            return []
        nodes = self._context.nodes(numbers)
        abstract = (node.number for node in nodes if _is_abstract(self._context, node))
        dispatches = self._context.graph.links_from(abstract, ["dispatches"])
        uses = self.links({link.target for link in dispatches})
        called = {link.target for link in uses if link.kind != "dispatches"}
        dispatches = [link for link in dispatches if link.target in called]
        methods = self._context.nodes(link.target for link in dispatches)
        return [
            Link(
                "implements",
                own.number,
                link.source,
                own.path or "",
                own.line or 0,
                own.column or 0,
                link.basis,
                server=link.server,
            )
            for link, own in zip(dispatches, methods, strict=True)
        ]

    def _is_implementation(self, links: list[Link]) -> bool:
        return self._focus == "execution" and any(link.kind == "implements" for link in links)

    def _filtered(self, links: list[Link]) -> list[Link]:
        pairs = list(zip(links, self._context.nodes(link.target for link in links), strict=True))
        if self._focus == "execution":
            pairs = [(link, target) for link, target in pairs if _runs(link, target)]
        if self._focus == "writes":
            pairs = [(link, target) for link, target in pairs if self._writes(link, target)]
        if self._forward:
            # Show the constructor, and not its class as well.
            built = {link.site for link, target in pairs if target.kind == "constructor"}
            pairs = [(e, n) for e, n in pairs if n.kind not in TYPE_KINDS or e.site not in built]
            pairs = [(e, n) for e, n in pairs if self._external or not n.is_external]
        return [as_shown(self._context, link) for link, _ in pairs]

    def _writes(self, link: Link, target: Node) -> bool:
        """What assigns a model's field also writes its column."""
        is_mapping = target.kind == "column" and self._context.node(link.source).kind == "field"
        return link.manner == "write" or (is_mapping and not self._forward)

    def _without_route_tables(self, links: list[Link]) -> list[Link]:
        """Drop a reference to a handler where a route already shows the same site.

        A function's reference is otherwise kept, since tests reach the handler through it.
        """
        routed = {
            (link.path, link.target, line)
            for link in links
            if link.kind == "handles"
            for line in range(link.line, link.line + _ROUTE_LINES)
        }
        return [
            link
            for link in links
            if not (link.kind == "references" and (link.path, link.target, link.line) in routed)
            or (not self._routes_once and self._context.node(link.source).kind != "file")
        ]


def as_shown(context: QueryContext, link: Link) -> Link:
    """Relabel a read of an enum variant as a reference. The graph stores variants as fields."""
    if link.kind != "accesses" or link.manner == "write":
        return link
    field = context.node(link.target)
    is_untyped = field.kind == "field" and not field.signature.startswith(":")
    is_variant = is_untyped and field.parent and context.node(field.parent).kind == "enum"
    return replace(link, kind="references") if is_variant else link


def _is_rendering(links: list[Link]) -> bool:
    return any(link.kind in ("renders", "calls") for link in links)


def _is_abstract(context: QueryContext, method: Node) -> bool:
    return method.is_abstract or bool(
        method.parent and context.node(method.parent).kind == "interface"
    )


def _role_order(node: Node) -> tuple[bool, bool, bool]:
    """The sources come before examples and the like, and tests last."""
    is_unrelated = node.role in ("example", "generated", "vendored")
    return node.role == "test", is_unrelated, node.kind == "file"


def _can_follow(arrival: Collection[Link], link: Link) -> bool:
    """`super().f()` runs the base's `f`, and none of its overrides."""
    if link.kind == "dispatches":
        return not arrival or not all(each.is_direct for each in arrival)
    came_from_override = all(e.kind == "dispatches" and e.source == link.target for e in arrival)
    return not (link.is_direct and arrival and came_from_override)


def _leads_to_sibling(arrival: Collection[Link], link: Link) -> bool:
    """Whether a link leads to an override of a caller or to a sibling, which is not a dependant."""
    is_descending = not arrival or any(each.kind in HIERARCHY for each in arrival)
    return link.kind in ("overrides", "implements") and not is_descending


def _runs(link: Link, target: Node) -> bool:
    """Whether a link may run its target, as a function value or a property read does."""
    if link.kind == "references":
        return target.kind in CALLABLE_KINDS and link.manner != "compare"
    return link.kind != "accesses" or target.kind in ("property", "table")


def with_members(context: QueryContext, node: Node) -> list[Node]:
    """A symbol and all that it contains, wherever that is declared."""
    graph = context.graph
    if node.path is None:
        return [node]
    inside = graph.in_file(node, resources=node.role == TEXT)
    if node.kind != "file":
        inside = [each for each in inside if each.qualified.startswith(f"{node.qualified}.")]
    added = context.nodes(link.target for link in graph.links_from([node.number], ["contains"]))
    return list(dict.fromkeys([node, *inside, *added]))
