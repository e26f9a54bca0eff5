"""Choose the functions that a tour visits, and arrange them in trees."""

from collections import defaultdict
from typing import NamedTuple

from codeweft.query.context import QueryContext
from codeweft.query.graph.call_graph import CallGraph, confidence
from codeweft.requests.tour.relevance import Relevance
from codeweft.store.graph.records import Link
from codeweft_model.graph import CALLABLE_KINDS

_WORTH_A_STOP, _WORTH_A_FLOW, _KEY_STEP = 0.01, 0.1, 0.5
_PEAK = 4  # an exponent, so that a flow ranks by its best functions and not by its size
_ENTRANCE = 3  # a tree this small, if it leads into another, only shows one more way in
_MAX_FLOWS, _STEPS_PER_FLOW = 12, 8


class Stop(NamedTuple):
    number: int
    parent: int | None  # None for an entry
    links: list[Link]
    is_repeat: bool = False  # another tree has it


Tree = list[Stop]  # the entry first, and each stop after its parent


def select_steps(
    context: QueryContext, calls: CallGraph, relevance: Relevance, limit: int
) -> list[Tree]:
    """The trees of the most relevant functions, the best first."""
    worthy = [number for number, value in relevance.values.items() if value >= _WORTH_A_STOP]
    if len(worthy) > limit:
        worthy = _without_accessors(context, calls, relevance, worthy)
    trees = _joined(context, calls, relevance, _trees(calls, relevance, worthy[:limit]))
    trees = [tree for tree in trees if _peak(relevance, tree) >= _WORTH_A_FLOW]
    trees = trees[: min(_MAX_FLOWS, 1 + limit // _STEPS_PER_FLOW)]
    # What stood alone leaves room for more callees of the rest.
    stops = dict.fromkeys(stop.number for tree in trees for stop in tree)
    below = {callee for each in calls.callees(stops).values() for callee in each}
    more = [number for number in worthy[limit:] if number in below]
    stops |= dict.fromkeys(more[: limit - len(stops)])
    return _joined(context, calls, relevance, _trees(calls, relevance, list(stops)))


def _without_accessors(
    context: QueryContext, calls: CallGraph, relevance: Relevance, numbers: list[int]
) -> list[int]:
    """A function of one line that calls nothing is a step only if it is among the most relevant."""
    minor = context.nodes(number for number in numbers if relevance.values[number] < _KEY_STEP)
    short = (node.number for node in minor if node.lines == 1 and node.kind in CALLABLE_KINDS)
    idle = {number for number, callees in calls.callees(short).items() if not callees}
    return [number for number in numbers if number not in idle]


def _peak(relevance: Relevance, tree: Tree) -> float:
    return max(relevance.values[stop.number] for stop in tree if not stop.is_repeat)


def _trees(calls: CallGraph, relevance: Relevance, stops: list[int]) -> list[Tree]:
    """A function goes under the caller through which most of its relevance came."""
    values, wanted = relevance.values, set(stops)
    traffic = relevance.traffic
    claims = {
        (caller, callee): (traffic.get((caller, callee), 0), values[caller] * confidence(links))
        for caller, callees in calls.callees(stops).items()
        for callee, links in callees.items()
        if callee in wanted
    }
    parents: dict[int, int] = {}
    children: dict[int, list[int]] = defaultdict(list)
    for caller, callee in sorted(claims, key=claims.__getitem__, reverse=True):
        entry = caller
        while entry in parents:
            entry = parents[entry]
        if callee not in parents and callee != entry:
            parents[callee] = caller
            children[caller].append(callee)
    trees = [[Stop(number, None, [])] for number in stops if number not in parents]
    for tree in trees:
        for stop in tree:
            allowed = calls.next_from(stop.number, stop.links)
            for child in children[stop.number]:
                if child in allowed:
                    tree.append(Stop(child, stop.number, allowed[child]))
                else:  # its caller runs it, but not when reached this way
                    trees.append([Stop(child, None, [])])
    return sorted(trees, key=lambda tree: -sum(values[stop.number] ** _PEAK for stop in tree))


def _joined(
    context: QueryContext, calls: CallGraph, relevance: Relevance, trees: list[Tree]
) -> list[Tree]:
    """Add where each tree leads into another, and drop the functions that stand alone."""
    entries = {tree[0].number for tree in trees if len(tree) > 1}
    stops = {stop.number for tree in trees if len(tree) > 1 for stop in tree}
    joined: list[Tree] = []
    entered: set[int] = set()
    for tree in trees:
        others = stops.difference(stop.number for stop in tree)
        crossings = [
            Stop(callee, stop.number, links, is_repeat=True)
            for stop in tree
            for callee, links in calls.next_from(stop.number, stop.links).items()
            if callee in others
        ]
        crossings.sort(key=lambda each: relevance.traffic.get((each.parent or 0, each.number), 0))
        chosen = {
            each.number: each
            for each in crossings
            if each.number in entries
            or (joined and each is crossings[-1])
            or (joined and context.node(each.number).kind == "table")
        }
        if len(tree) <= _ENTRANCE and chosen:
            if entered.issuperset(chosen):
                continue
            entered.update(chosen)
        joined.append(tree + list(chosen.values()))
    kept = {stop.number for tree in joined if len(tree) > 1 for stop in tree if not stop.is_repeat}
    joined = [[stop for stop in tree if stop.number in kept] for tree in joined]
    return [tree for tree in joined if len(tree) > 1]
