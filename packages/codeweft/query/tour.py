"""`tour`: the runtime flow behind a question.

Search gives the seeds. Their relevance flows up to their callers, which shows where the flow is
entered; from there the most promising calls are followed first, however deep they lie.
"""

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Sequence

from codeweft.query.inquiry import Inquiry
from codeweft.query.records import Data, Next, Relation, Reply, Result, Step, Symbol, cite
from codeweft.query.search import search
from codeweft.query.walk import Walk
from codeweft.store.graph import Link, Node
from codeweft_model.graph import CALLABLE_KINDS

_SEEDS = 24
_MAX_FLOWS = 4
_MAX_CLIMB = 3
_MAX_SIDE_PATHS = _MAX_TESTS = 4
_HUB = 12  # callers; a function with more is a utility, and says little about any one flow
_UPWARD = 0.55  # the share of a function's relevance that each of its callers gains


class Flow(Data, frozen=True):
    entry: Symbol
    steps: list[Step]  # the most telling first; each one's sites give the order of the calls


class Tour(Result, frozen=True, tag="tour"):
    flows: list[Flow]
    side_paths: list[Symbol] = []
    tests: list[Relation] = []


def tour(
    inquiry: Inquiry, question: str, names: Sequence[str], limit: int, with_tests: bool
) -> Reply[Tour]:
    scores = {n: s for n, s in search(inquiry, question, names=names).items() if n.role != "test"}
    guide = _Guide(inquiry, scores)
    flows = guide.flows(limit)
    others = [node for node in scores if node not in guide.visited and node.kind != "field"]
    side_paths = [cite(node) for node in others[: _MAX_SIDE_PATHS if flows else limit]]
    result = Tour(flows, side_paths, guide.tests() if with_tests else [])
    calls = inquiry.graph.open_sites_from([node.number for node in guide.visited])
    inquiry.unresolved += sum(site.kind == "calls" for site in calls)
    if flows:
        return inquiry.reply(
            result, Next("answer", "the calls that best fit the question, not all of them")
        )
    if side_paths:
        return inquiry.reply(
            result, Next("answer", "no function fits the question; these come closest")
        )
    return inquiry.reply(result, Next("outside", "no indexed source has the question's words"))


class _Guide:
    def __init__(self, inquiry: Inquiry, scores: dict[Node, float]) -> None:
        self._inquiry = inquiry
        self._down = Walk(inquiry, True, "execution")
        functions = {n: score for n, score in scores.items() if n.kind in CALLABLE_KINDS}
        best = max(functions.values(), default=1) or 1
        self._relevance = {node: (score / best) ** 2 for node, score in functions.items()}
        self._callers_of: dict[Node, list[Node]] = {}
        self._leads_to = self._credit_callers()
        self.visited: dict[Node, None] = {}

    def _callers(self, node: Node) -> list[Node]:
        if node not in self._callers_of:
            links = self._inquiry.graph.links_to(
                [node.number], ("calls", "dispatches", "references"), "test"
            )
            found = self._inquiry.by_end(links, forward=False)
            self._callers_of[node] = [n for n in found if n.kind in CALLABLE_KINDS and n != node]
        return self._callers_of[node]

    def _credit_callers(self) -> dict[Node, dict[Node, float]]:
        """For each function, the seeds that it leads to, and how much each counts from there."""
        leads_to: dict[Node, dict[Node, float]] = defaultdict(dict)
        for seed, relevance in itertools.islice(self._relevance.items(), _SEEDS):
            level = {seed: relevance}
            for _ in range(_MAX_CLIMB + 2):
                above: dict[Node, float] = {}
                for node, credit in level.items():
                    leads_to[node][seed] = credit
                    if len(callers := self._callers(node)) <= _HUB:
                        share = credit * _UPWARD ** (1 + math.log10(len(callers) or 1))
                        above |= {
                            caller: share for caller in callers if seed not in leads_to[caller]
                        }
                level = {
                    node: credit for node, credit in above.items() if seed not in leads_to[node]
                }
        return leads_to

    def _promise(self, node: Node) -> float:
        """How much of what the question is about, and is not yet shown, lies at or below a node."""
        seeds = self._leads_to.get(node, {})
        own = 0 if node in seeds else self._relevance.get(node, 0)
        return own + sum(credit for seed, credit in seeds.items() if seed not in self.visited)

    def flows(self, limit: int) -> list[Flow]:
        flows: list[Flow] = []
        while len(flows) < _MAX_FLOWS and (room := limit - len(self.visited)) > 1:
            candidates = [node for node in self._leads_to if node not in self.visited]
            heart = max(candidates, key=self._promise, default=None)
            if heart is None or (flows and self._promise(heart) < 0.3):
                break
            is_last = len(flows) == _MAX_FLOWS - 1
            flows.append(self._flow(self._way_to(heart), room if is_last else max(2, room // 2)))
        return flows

    def _way_to(self, heart: Node) -> list[Node]:
        """The chain of callers from where the flow is entered, as far as there is one clear way."""
        way = [heart]
        while len(way) <= _MAX_CLIMB:
            callers = [n for n in self._callers(way[0]) if n not in way and n not in self.visited]
            best = max(callers, key=self._promise, default=None)
            if best is None or (len(callers) > 2 and not self._relevance.get(best)):
                break
            way.insert(0, best)
        return way

    def _flow(self, way: list[Node], size: int) -> Flow:
        steps: list[Step] = []
        order = itertools.count()
        queue: list[tuple[float, int, Node, list[Link], int | None]] = []

        def visit(node: Node, weight: float, index: int | None) -> None:
            self.visited[node] = None
            callees = {n: e for n, e in self._down.neighbours(node).items() if n.role != "test"}
            used = self._inquiry.graph.dependants(callee.number for callee in callees)
            overrides = sum(links[0].kind == "dispatches" for links in callees.values())
            for callee, links in callees.items():
                rivals = overrides if links[0].kind == "dispatches" else 1
                worth = self._worth(callee, links, used.get(callee.number, 0), rivals)
                priority = 1.0 if callee in way else weight**0.6 * worth
                heapq.heappush(queue, (-priority, next(order), callee, links, index))

        visit(way[0], 1.0, None)
        while queue and len(steps) < size + len(way) - 2:
            priority, _, node, links, parent = heapq.heappop(queue)
            if node not in self.visited and -priority > 0.05:
                steps.append(Step(self._inquiry.relation(node, links), parent))
                visit(node, -priority, len(steps) - 1)
        return Flow(cite(way[0]), steps)

    def _worth(self, node: Node, links: list[Link], callers: int, rivals: int) -> float:
        """Between 0 and 1: high for a relevant or substantial function that few others call."""
        promise = min(1.0, self._promise(node))
        substance = min(1.0, math.log2(1 + node.lines) / 5) / math.sqrt(rivals)
        specific = 1 / (1 + max(0, callers - 2) / 6)
        runs = 1.0 if node.kind in ("function", "method") else 0.5
        sure = 0.8 if links[0].basis == "guess" else 1.0
        return min(
            0.99, (0.45 * substance * specific + 0.7 * promise * specific**0.3) * runs * sure
        )

    def tests(self) -> list[Relation]:
        """The tests that call the most of the tour, counting its rarely called steps for more."""
        links = self._inquiry.graph.links_to((node.number for node in self.visited), ["calls"])
        callers: dict[int, set[int]] = defaultdict(set)
        for link in links:
            callers[link.target].add(link.source)

        def worth(group: list[Link]) -> float:
            targets = self._inquiry.nodes({link.target for link in group})
            return sum(
                (0.2 + self._relevance.get(n, 0)) / len(callers[n.number]) ** 0.5 for n in targets
            )

        tests = {n: e for n, e in self._inquiry.by_end(links, forward=False).items() if n.is_test}
        best = sorted(tests, key=lambda test: -worth(tests[test]))[:_MAX_TESTS]
        return [self._inquiry.relation(test, tests[test]) for test in best]
