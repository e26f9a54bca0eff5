"""Choose the functions that a tour visits below its entries, and arrange them in trees."""

import heapq
import math
from collections import Counter
from typing import NamedTuple

from codeweft.query.context import QueryContext
from codeweft.query.graph.call_graph import CallGraph, confidence
from codeweft.requests.tour.entry_selection import Entry
from codeweft.store.graph.records import Link

_WORTH_A_STOP = 0.001
_BRIDGE = 0.3  # the relevance of the only caller of a flow's entry
_OUTLINE, _MUCH_WORK = 0.05, 60  # the relevance of a top function's callee, if it runs 60 lines
_CROSSINGS, _MAX_CROSSINGS = ("requests", "handles"), 2
_MAX_DETOUR = 2  # the most functions visited only to connect two stops
# A goal's discount for each detour function, and for each earlier stop of the same name after the
# first, since a few overrides show the pattern.
_DETOUR, _NAMESAKE = 0.6, 0.7


class Stop(NamedTuple):
    number: int
    parent: int | None  # None for an entry
    links: list[Link]


Tree = list[Stop]  # the entry first, and each stop after its parent


def select_steps(
    context: QueryContext,
    calls: CallGraph,
    values: dict[int, float],
    starts: list[Entry],
    limit: int,
) -> list[Tree]:
    """The tour's trees, most relevant first. `values` gives each function's relevance."""
    first = [number for start in starts for number in start.path][:limit]
    more = _bridges(calls, starts) | _outlines(calls, starts)
    goals = values | {n: max(v, values.get(n, 0)) for n, v in more.items()}
    trees = _trees(calls, values, starts, _stops(context, calls, goals, first, limit))
    return sorted(trees, key=lambda tree: -sum(math.sqrt(values.get(s.number, 0)) for s in tree))


def _bridges(calls: CallGraph, starts: list[Entry]) -> dict[int, float]:
    """The callers of each flow's entry, since one of them may join it to another flow."""
    callers = calls.callers(start.path[0] for start in starts)
    return {caller: _BRIDGE / len(each) for each in callers.values() for caller in each}


def _outlines(calls: CallGraph, starts: list[Entry]) -> dict[int, float]:
    """What a flow's top functions call is its outline, in whatever words."""
    found: dict[int, float] = {}
    for start in reversed(starts):
        for callees in calls.callees(start.path).values():
            called = (n for n, links in callees.items() if links[0].kind == "calls")
            work, most = calls.work(called), _OUTLINE * math.sqrt(start.gain)
            found |= {n: most * min(1, lines / _MUCH_WORK) for n, lines in work.items()}
    return found


def _stops(
    context: QueryContext, calls: CallGraph, values: dict[int, float], added: list[int], limit: int
) -> set[int]:
    """Repeatedly add the most relevant function that is a few calls below a chosen one."""
    stops: set[int] = set()
    paths: dict[int, list[int]] = {}  # the shortest path from any stop, without that stop
    names: Counter[str] = Counter()
    bases: dict[int, str] = {}

    def sort(number: int) -> str:
        """A function's name, or that of the base or field through which it is dispatched."""
        return bases.get(number) or context.node(number).name

    def worth(goal: int) -> float:
        namesakes = max(0, names[sort(goal)] - 1)
        return values[goal] * _DETOUR ** (len(paths[goal]) - 1) * _NAMESAKE**namesakes

    while added:
        stops.update(added)
        names.update(map(sort, added))
        for base in context.nodes(added):
            callees = calls.next_from(base.number).items()
            bases |= {n: base.name for n, links in callees if links[0].kind == "dispatches"}
        level: dict[int, list[int]] = {number: [] for number in added}
        for length in range(1, _MAX_DETOUR + 2):
            # Of equally short paths the last is kept, which is the most relevant.
            callers = sorted(level, key=lambda number: values.get(number, 0))
            level = {
                callee: [*level[number], callee]
                for number, callees in calls.callees(callers).items()
                for callee, links in callees.items()
                if links[0].kind != "renders" or callee in values
                if callee not in stops and (callee not in paths or length < len(paths[callee]))
            }
            paths |= level
        room = limit - len(stops)
        # A request leads on to its route, and a route to its handler, whatever their names.
        ends = (
            n
            for each in calls.callees(added).values()
            for n, e in each.items()
            if e[0].kind in _CROSSINGS
        )
        if added := [n for n in dict.fromkeys(ends) if n not in stops][: min(room, _MAX_CROSSINGS)]:
            continue
        goals = (n for n in values if n in paths and n not in stops and len(paths[n]) <= room)
        goal = max(goals, key=worth, default=None)
        added = paths[goal] if goal is not None and worth(goal) > _WORTH_A_STOP else []
    return stops


def _trees(
    calls: CallGraph, values: dict[int, float], starts: list[Entry], stops: set[int]
) -> list[Tree]:
    """Build the trees. A function with several callers goes under the most relevant one."""
    fixed_edges = {
        pair for start in starts for pair in zip(start.path, start.path[1:], strict=False)
    }
    homes: dict[int | None, Tree] = {}
    below = {number for start in starts for number in start.path[1:]}
    entries = {
        start.path[0]: start.gain for start in reversed(starts) if start.path[0] not in below
    }
    choices = [(-math.inf, 0.0, Stop(entry, None, []), gain) for entry, gain in entries.items()]
    heapq.heapify(choices)
    while choices:
        _, _, stop, gain = heapq.heappop(choices)
        if stop.number in homes:
            continue
        homes[stop.number] = homes.get(stop.parent, [])
        homes[stop.number].append(stop)
        for callee, links in calls.next_from(stop.number, stop.links).items():
            if callee in stops and callee not in homes:
                claim = gain * confidence(links) * (_WORTH_A_STOP + values.get(stop.number, 0))
                order = (
                    -(2 if (stop.number, callee) in fixed_edges else claim),
                    -values.get(callee, 0),
                )
                heapq.heappush(choices, (*order, Stop(callee, stop.number, links), gain))
    return [homes[entry] for entry in entries]
