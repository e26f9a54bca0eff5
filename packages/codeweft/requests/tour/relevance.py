"""Each function's relevance to a question: the chance that it is in the flow of some seed.

A seed's flow runs up through its callers to where it starts, and down from all of those.
"""

from collections import defaultdict
from collections.abc import Callable, Collection

from codeweft.query.context import QueryContext
from codeweft.query.graph.call_graph import CallGraph
from codeweft.requests.tour.seeds import Fit, highest
from codeweft.requests.tour.transitions import Chances, Transitions

_CALLS_UP, _CALLS_DOWN = 7, 8
_FRONTIER, _KEPT = 40, 250  # functions
_UNLIKELY = 0.02
_BESIDE = 0.8  # the factor for what a seed's callers call, which is not on the way to it
_WHOLE = 3  # what a flow gains by reaching a route, and again by reaching a table


class Relevance:
    def __init__(
        self,
        context: QueryContext,
        calls: CallGraph,
        fit: Fit,
        seeds: dict[int, float],
        writers: set[int],
    ) -> None:
        self._context = context
        self._calls = calls
        self._seeds = seeds
        self._flows = {seed: {seed: 1.0} for seed in seeds}
        # How much each call was followed, by its caller and callee.
        self.traffic: dict[tuple[int, int], float] = defaultdict(float)
        transitions = Transitions(context, calls, fit)
        self._spread(transitions.up, _CALLS_UP, forward=False)
        self._spread(transitions.down, _CALLS_DOWN, forward=True)
        values: dict[int, float] = defaultdict(float)
        for seed, flow in self._flows.items():
            weight = seeds[seed] * (1 + _WHOLE * self._ends_reached(flow, writers))
            for number, chance in flow.items():
                values[number] += weight * chance
        values = highest(values, _KEPT)
        background = self._widgets(values) | set(filter(transitions.is_logging, values))
        values = {n: value for n, value in values.items() if n not in background} or values
        top = max(values.values(), default=1)
        # Between 0 and 1, the highest first.
        self.values = {number: value / top for number, value in values.items()}

    def _spread(
        self, neighbours: Callable[[Collection[int]], dict[int, Chances]], depth: int, forward: bool
    ) -> None:
        """Extend all flows together, so that the graph is read once for each level."""
        level = {
            (seed, number): chance * (1 if number == seed else _BESIDE)
            for seed, flow in self._flows.items()
            for number, chance in flow.items()
        }
        for _ in range(depth):
            totals: dict[int, float] = defaultdict(float)
            for (seed, number), chance in level.items():
                totals[number] += self._seeds[seed] * chance
            frontier = highest(totals, _FRONTIER)
            chances, following = neighbours(frontier), {}
            for (seed, near), chance in level.items():
                flow = self._flows[seed]
                for far, step in chances[near].items() if near in frontier else ():
                    if (reached := chance * step) > flow.get(far, _UNLIKELY):
                        flow[far] = following[seed, far] = reached
                        call = (near, far) if forward else (far, near)
                        self.traffic[call] += self._seeds[seed] * reached
            level = following

    def _ends_reached(self, flow: Chances, writers: set[int]) -> float:
        """The chance of a route, plus that of a table or, if there are any, one of `writers`."""
        nodes = self._context.nodes(flow)
        routes, tables = ({n.number for n in nodes if n.kind == k} for k in ("route", "table"))
        ends = routes, writers.intersection(flow) if writers else tables
        return sum(max(map(flow.__getitem__, each), default=0) for each in ends)

    def _widgets(self, numbers: Collection[int]) -> set[int]:
        """The components that lead to no request, with what only they call."""
        drawn = {link.target for link in self._context.graph.links_to(numbers, ["renders"])}
        drawn = {node.number for node in self._context.nodes(drawn) if node.kind != "file"}
        callees = self._calls.callees(numbers) if drawn else {}
        kinds = {(n, to): e[0].kind for n, each in callees.items() for to, e in each.items()}
        senders = {caller for (caller, _), kind in kinds.items() if kind == "requests"}
        if not senders:  # then drawing is the work
            return set()
        calls = [pair for pair, kind in kinds.items() if kind != "renders"]
        while new := {caller for caller, callee in calls if callee in senders} - senders:
            senders |= new
        widgets = drawn - senders
        used = {callee for caller, callee in kinds if caller not in widgets}
        return widgets | ({callee for caller, callee in kinds if caller in widgets} - used)
