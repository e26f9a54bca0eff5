"""`tour`: the runtime flow behind a question.

Each flow starts above the function that leads to the most of what is relevant and not yet shown.
From there the most promising calls are followed first, however deep they lie.
"""

import heapq
import itertools
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from codeweft.query.inquiry import Inquiry
from codeweft.query.records import Data, Next, Relation, Reply, Result, Step, Symbol, cite
from codeweft.query.relevance import relevance, substance
from codeweft.query.search import doubt, search
from codeweft.query.walk import Walk
from codeweft.store.graph import Link, Node
from codeweft_model.graph import CALLABLE_KINDS, EdgeKind

_GOALS = 20
_MAX_FLOWS = 5
_MAX_CLIMB = 3
_MAX_SIDE_PATHS = _MAX_TESTS = 4
_HUB = 12  # callers; a function with more says little about any one of them
_UPWARD = 0.45  # the share of a goal's relevance that its one caller gains
_WORTH_A_FLOW, _WORTH_A_STEP = 0.25, 0.12
_CALLS: tuple[EdgeKind, ...] = ("calls", "dispatches", "references")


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
    question = _without_project_name(question, inquiry.root)
    found = search(inquiry, question, names=names)
    scores = {node: score for node, score in found.items() if node.role != "test"}
    guide = _Guide(inquiry, relevance(inquiry, " ".join([question, *names]), scores))
    flows = guide.flows(limit)
    others = [node for node in scores if node not in guide.visited and node.kind != "field"]
    side_paths = [cite(node) for node in others[: _MAX_SIDE_PATHS if flows else limit]]
    inquiry.audit_open_calls(guide.visited)
    if not (flows or side_paths):
        step = Next("outside", "no indexed source has the question's words")
    elif doubtful := doubt(inquiry, " ".join([question, *names])):
        step = doubtful
    elif flows:
        step = Next("answer", "the calls that best fit the question, not all of them")
    else:
        step = Next("answer", "no flow of calls fits the question; these come closest")
    return inquiry.reply(Tour(flows, side_paths, guide.tests() if with_tests else []), step)


def _without_project_name(question: str, root: str) -> str:
    """In "How does Foo parse a file?", Foo tells none of its own code from the rest."""
    shorter = re.sub(rf"(?i)(?<![\w.]){re.escape(Path(root).name)}(?![\w.])", "", question)
    return shorter if len(shorter.split()) > 4 else question


class _Trail(NamedTuple):
    way: list[Node]  # from the entry down to the function that the flow was chosen for
    steps: list[Step]
    choices: list[tuple[float, int, Node, list[Link], int | None]]  # a heap of next steps


class _Guide:
    def __init__(self, inquiry: Inquiry, relevant: dict[Node, float]) -> None:
        self._inquiry = inquiry
        self._walk = Walk(inquiry, True, "execution")
        self._relevance = relevant
        self._callers_of: dict[Node, list[Node]] = {}
        self._leads_to = self._credit_callers()
        self._order = itertools.count()
        self.visited: dict[Node, None] = {}

    def flows(self, limit: int) -> list[Flow]:
        trails: list[_Trail] = []
        candidates = list(self._leads_to)
        while len(trails) < _MAX_FLOWS and (room := limit - len(self.visited)) > 1:
            candidates = [node for node in candidates if node not in self.visited]
            heart = max(candidates, key=self._promise, default=None)
            if heart is None or (trails and self._promise(heart) < _WORTH_A_FLOW):
                break
            candidates.remove(heart)
            trail = _Trail(self._way_to(heart), [], [])
            self._visit(trail, trail.way[0], [], 1.0)
            while trail.choices and len(trail.steps) < max(min(room - 1, 4), room // 3):
                self._extend(trail)
            if trail.steps:
                trails.append(trail)
            else:
                del self.visited[trail.way[0]]  # it may yet be a step, or a side path
        # What room is left goes to the best next step, whichever flow has it.
        while len(self.visited) < limit and (unfinished := [t for t in trails if t.choices]):
            self._extend(min(unfinished, key=lambda trail: trail.choices[0]))
        return [Flow(cite(trail.way[0]), trail.steps) for trail in trails]

    def tests(self) -> list[Relation]:
        """The tests that call the most of the tour, counting its rarely called steps for more."""
        links = self._inquiry.graph.links_to((node.number for node in self.visited), ["calls"])
        callers: dict[int, set[int]] = defaultdict(set)
        for link in links:
            callers[link.target].add(link.source)

        def worth(group: list[Link]) -> float:
            called = self._inquiry.nodes({link.target for link in group})
            return sum(self._relevance.get(n, 0) / len(callers[n.number]) ** 0.5 for n in called)

        tests = {n: e for n, e in self._inquiry.by_end(links, forward=False).items() if n.is_test}
        best = sorted(tests, key=lambda test: -worth(tests[test]))[:_MAX_TESTS]
        return [self._inquiry.relation(test, tests[test]) for test in best]

    def _callers(self, node: Node) -> list[Node]:
        if node not in self._callers_of:
            links = self._inquiry.graph.links_to([node.number], _CALLS, without_role="test")
            found = self._inquiry.by_end(links, forward=False)
            peers = (n for n in found if n.role in ("source", node.role) and n != node)
            self._callers_of[node] = [n for n in peers if n.kind in CALLABLE_KINDS]
        return self._callers_of[node]

    def _credit_callers(self) -> dict[Node, dict[Node, float]]:
        """For each function, the goals that it leads to, and how much each counts from there."""
        leads_to: dict[Node, dict[Node, float]] = defaultdict(dict)
        for goal, value in itertools.islice(self._relevance.items(), _GOALS):
            level = {goal: value}
            for _ in range(_MAX_CLIMB + 2):
                above: dict[Node, float] = {}
                for node, credit in level.items():
                    leads_to[node][goal] = credit
                    if 0 < len(callers := self._callers(node)) <= _HUB:
                        above |= dict.fromkeys(callers, credit * _UPWARD / len(callers) ** 0.5)
                level = {
                    n: credit for n, credit in above.items() if goal not in leads_to.get(n, ())
                }
        return leads_to

    def _promise(self, node: Node) -> float:
        """How much of what the question is about, and is not yet shown, lies at or below a node."""
        goals = self._leads_to.get(node, {})
        own = 0 if node in goals else self._relevance.get(node, 0)
        return own + sum(credit for goal, credit in goals.items() if goal not in self.visited)

    def _way_to(self, heart: Node) -> list[Node]:
        """The chain of callers from where the flow is entered, as far as there is one clear way."""
        way = [heart]
        while len(way) <= _MAX_CLIMB:
            callers = [n for n in self._callers(way[0]) if n not in way and n not in self.visited]
            # Not to a mere wrapper of the same name, nor to one of many users.
            callers = [n for n in callers if n.name != way[0].name or n.lines > 3]
            best = max(callers, key=self._promise, default=None)
            if best is None or len(self._callers(way[0])) > (4 if way[0].is_public else _HUB):
                break
            way.insert(0, best)
        return way

    def _extend(self, trail: _Trail) -> None:
        cost, _, node, links, parent = heapq.heappop(trail.choices)
        if node not in self.visited:
            trail.steps.append(Step(self._inquiry.relation(node, links), parent))
            self._visit(trail, node, links, -cost)

    def _visit(self, trail: _Trail, node: Node, arrival: list[Link], weight: float) -> None:
        self.visited[node] = None
        callees = self._walk.neighbours(node, arrival)
        callees = {n: links for n, links in callees.items() if n.role in ("source", node.role)}
        used = self._inquiry.graph.dependants(callee.number for callee in callees)
        overrides = sum(links[0].kind == "dispatches" for links in callees.values())
        parent = len(trail.steps) - 1 if trail.steps else None
        for callee, links in callees.items():
            # A base with a real body of its own is one more way for the call to go.
            rivals = overrides + (node.lines > 8) if links[0].kind == "dispatches" else 1
            worth = self._worth(callee, links, used.get(callee.number, 0), rivals)
            priority = 1.0 if callee in trail.way else weight**0.6 * worth
            if priority > _WORTH_A_STEP:
                heapq.heappush(trail.choices, (-priority, next(self._order), callee, links, parent))

    def _worth(self, node: Node, links: list[Link], callers: int, rivals: int) -> float:
        """Between 0 and 1: high for a relevant or substantial function that few others call."""
        specific = 1 / (1 + max(0, callers - 2) / 6)
        worth = 0.4 * substance(node) * specific + 0.8 * min(1.0, self._promise(node))
        runs = 1.0 if node.kind in ("function", "method") else 0.5
        sure = 0.8 if links[0].basis == "guess" else 1.0
        return min(0.99, worth * runs * sure / math.sqrt(rivals))
