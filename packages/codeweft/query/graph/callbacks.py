"""Which callers lead to a callback, and where a function escapes as a value."""

from collections.abc import Collection, Iterable

from codeweft.query.context import QueryContext, abbreviated
from codeweft.store.graph.reader import Graph
from codeweft.store.graph.records import Link, Node
from codeweft_model.graph import CALLABLE_KINDS


class SharedCallers:
    """A function such as `Hook.fire` triggers each callback only for some of its callers."""

    def __init__(self, graph: Graph, forward: bool) -> None:
        self._forward = forward
        self._rows = graph.remembered(SharedCallers, graph.callers_of_triggers)
        self._pairs = {(source, target) for source, target, _ in self._rows}

    def allows(self, arrival: Collection[Link], link: Link) -> bool:
        """Whether a walk that came by any link of `arrival` may go on by `link`."""
        if not arrival:
            return True
        pairs = ((each, link) if self._forward else (link, each) for each in arrival)
        return any(self._leads_on(call, trigger) for call, trigger in pairs)

    def _leads_on(self, call: Link, trigger: Link) -> bool:
        shared, rows = call.target, self._rows
        if trigger.manner == "wrapped":
            # Functions do not run each other just because they share a decorator.
            return call.kind != "references"
        if trigger.kind != "triggers" or (shared, trigger.target) not in self._pairs:
            return True
        is_known = (shared, shared, call.source) in rows
        return not is_known or (shared, trigger.target, call.source) in rows


def escapes(context: QueryContext, nodes: Iterable[Node]) -> list[Link]:
    """Where sources use these functions, or their bases, as values that no call was found for."""
    graph = context.graph
    functions = [node.number for node in nodes if node.kind in CALLABLE_KINDS]
    functions += [link.source for link in graph.links_to(functions, ["dispatches"])]
    links = graph.links_to(functions, ["references", "handles", "exports", "dispatches"], "test")
    explained = {(e.target, e.path, e.line) for e in links if e.kind != "references"}
    followed = graph.followed_references(functions)
    return [
        link
        for link in links
        if (link.target, link.path, link.line) not in explained
        and (link.source, link.target) not in followed
        and link.manner not in ("compare", "write")
    ]


def note_escapes(context: QueryContext, nodes: Iterable[Node]) -> bool:
    """Say where a function escapes, and return whether it does."""
    places = list({f"{link.path}:{link.line}": None for link in escapes(context, nodes)})
    if places:
        context.notes.append(
            f"it is passed as a value at {abbreviated(places)} to code that is not followed, "
            "so callers may be missing"
        )
    return bool(places)
