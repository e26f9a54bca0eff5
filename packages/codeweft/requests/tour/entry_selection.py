"""Choose where a tour's flows start: at the entries that reach the most relevant code."""

import heapq
import itertools
import math
from collections import Counter
from typing import NamedTuple

from codeweft.query.context import QueryContext
from codeweft.query.graph.call_graph import CallGraph, confidence
from codeweft.requests.tour.relevance import Relevance

_CORE_FUNCTIONS = 40  # entries are sought among this many top functions and their callers
_MAX_CLIMB, _MAX_PATH = 3, 7
_WORTH_A_FLOW = 0.05  # the least gain for a flow, as a share of the first flow's
_NAMESAKE = 0.3  # an entry's discount for each flow that starts at its name or dispatch group
_FEW = 4  # callers or overrides
_DECAY, _MIN_REACH = 0.9, 0.05
_SHORT = 8  # lines


class Entry(NamedTuple):
    path: list[int]  # the first few calls of a flow, or a branch from an earlier one's
    gain: float  # the relevance that the flow adds, as a share of the first flow's


def select_entries(
    context: QueryContext, calls: CallGraph, relevance: Relevance, limit: int
) -> list[Entry]:
    pool = _EntryCandidates(context, calls, relevance)
    reach = {entry: pool.reach(entry) for entry in pool.entry_scores}
    uncovered = dict(relevance.values)
    found: list[Entry] = []
    dispatch_groups = calls.dispatch_groups(reach)
    groups: Counter[int | str] = Counter()

    def group(entry: int) -> int | str:
        return dispatch_groups.get(entry) or context.node(entry).name

    def gain(entry: int) -> float:
        below = sum(uncovered.get(number, 0) * share for number, share in reach[entry].items())
        return below * pool.entry_scores[entry] * _NAMESAKE ** groups[group(entry)]

    gains = {entry: gain(entry) for entry in reach}  # gains only fall, so they are updated lazily
    most = max(gains.values(), default=0)
    while most and gains and len(found) < limit:
        entry = max(gains, key=gains.__getitem__)
        if (now := gain(entry)) < gains[entry]:
            gains[entry] = now
            continue
        if (share := gains.pop(entry) / most) < _WORTH_A_FLOW:
            break
        taken = {number for start in found for number in start.path}
        if entry not in taken:
            found.append(Entry(pool.path_to(entry, taken), share))
        groups[group(entry)] += 1
        for number, probability in reach[entry].items():
            uncovered[number] = uncovered.get(number, 0) * (1 - math.sqrt(probability))
    return found


class _EntryCandidates:
    def __init__(self, context: QueryContext, calls: CallGraph, relevance: Relevance) -> None:
        self._context = context
        self._calls = calls
        self._relevance = relevance
        level = set(itertools.islice(relevance.values, _CORE_FUNCTIONS))
        candidates = set(level)
        for _ in range(_MAX_CLIMB):
            level = self._callers(level) - candidates
            candidates |= level
        users = calls.users(calls.callees(candidates | relevance.values.keys()))
        self._steps = {number: self._steps_from(number, users) for number in users}
        self.entry_scores = relevance.as_entries(
            [n for n in candidates if not self._only_dispatches(n)]
        )

    def reach(self, entry: int) -> dict[int, float]:
        """The probability that an entry leads to each function."""
        shares: dict[int, float] = {}
        choices = [(-1.0, entry)]
        while choices and -choices[0][0] > _MIN_REACH:
            share, number = heapq.heappop(choices)
            if number in shares:
                continue
            shares[number] = -share
            for callee, step in self._steps[number].items():
                if callee not in shares:
                    heapq.heappush(choices, (share * step, callee))
        return shares

    def _steps_from(self, number: int, users: dict[int, int]) -> dict[int, float]:
        """Call weights. A call counts less if it is to one of many overrides, or to a utility."""
        overrides, steps = self._overrides(number), {}
        for callee, links in self._calls.next_from(number).items():
            if callee in users:
                rivals = max(1, users[callee] / _FEW)
                rivals *= overrides if links[0].kind == "dispatches" else 1
                steps[callee] = _DECAY * confidence(links) / math.sqrt(rivals)
        return steps

    def path_to(self, entry: int, taken: set[int]) -> list[int]:
        """The call path down to an entry, extended upward while there is one clear caller."""
        path = [entry]
        while len(path) <= _MAX_PATH and path[0] not in taken:
            if (outer := self._outer_function(path[0])) and outer not in path:
                path.insert(0, outer)
                continue
            callers = self._callers({path[0]}).difference(path)
            routes = {node.number for node in self._context.nodes(callers) if node.kind == "route"}
            is_route = self._context.node(path[0]).kind == "route"
            is_top = not is_route and self._is_common_entry(path[0], len(callers))
            if not routes and (not callers or is_top):
                break
            entry_scores = self._relevance.as_entries(routes or callers & taken or callers)
            path.insert(0, max(entry_scores, key=entry_scores.__getitem__))
        return list(itertools.dropwhile(self._only_dispatches, path))

    def _outer_function(self, number: int) -> int | None:
        """The function that declares a callback and passes it on."""
        [users] = self._calls.callers([number]).values()
        parent = self._context.node(number).parent
        return parent if parent in users and self._context.node(parent).kind != "file" else None

    def _is_common_entry(self, number: int, callers: int) -> bool:
        """Whether a function is a callback, or is public with many callers or tests."""
        if self._calls.callbacks([number]):
            return True
        [using_files] = self._calls.using_files([number]).values()
        return self._context.node(number).is_public and (callers > 2 or using_files > callers + 1)

    def _callers(self, numbers: set[int]) -> set[int]:
        """The callers of some functions, without those that only pass or draw them."""
        return {
            caller
            for callers in self._calls.callers(numbers).values()
            for caller, links in callers.items()
            if any(link.kind not in ("references", "renders") for link in links)
        }

    def _only_dispatches(self, number: int) -> bool:
        """Whether a method exists mainly to be overridden. No flow starts at such a method."""
        return self._overrides(number) > (0 if self._context.node(number).lines <= _SHORT else _FEW)

    def _overrides(self, number: int) -> int:
        callees = self._calls.next_from(number)
        return sum(links[0].kind == "dispatches" for links in callees.values())
