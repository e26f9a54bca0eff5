"""The programs of a repository: its mains, scripts and installed commands."""

from codeweft.query.context import QueryContext
from codeweft.query.graph.call_graph import CallGraph
from codeweft.store.graph.records import Node

_DEPTH, _ENOUGH_CALLS = 6, 150


def programs(context: QueryContext) -> dict[Node, int]:
    """Each with how many other files its first few calls reach. Commands, then the widest first."""
    calls = CallGraph(context, {"source"})
    entries = (node for node in context.graph.entries() if node.role != "test")
    found = (node for node in entries if node.kind != "route" or node.role == "manifest")
    reach = {node: _files_reached(context, calls, node) for node in found}
    return dict(sorted(reach.items(), key=lambda item: (item[0].kind != "route", -item[1])))


def _files_reached(context: QueryContext, calls: CallGraph, program: Node) -> int:
    seen = level = {program.number}
    for _ in range(_DEPTH):
        level = {callee for each in calls.callees(level).values() for callee in each} - seen
        seen = seen | level
        if not level or len(seen) > _ENOUGH_CALLS:
            break
    return len({node.path for node in context.nodes(seen)}) - 1
