"""If a function is a step of a flow, the chance that each of its callees and callers is one too."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from codeweft.query.context import QueryContext
from codeweft.query.graph.call_graph import CallGraph, confidence
from codeweft.requests.tour.seeds import KINDS, Fit
from codeweft.store.graph.records import Link

Chances = dict[int, float]

_BOUNDARIES = "requests", "handles", "triggers"  # a flow goes on across these, whatever the names
_LOGGING = re.compile(r"(?i:\b_?(log|debug|warn|trace)\b|logg(er|ing)|toast)|\b_?log[A-Z_]")

# The chance of a neighbour that has no rival.
_SURE, _CALLEE, _BY_TABLE = 0.97, 0.85, 0.9
_WRAPPER = 0.8  # the function through which a request is sent
_DRAWN, _DRAWS, _UNPROVEN_CALLER, _TOP_LEVEL = 0.3, 0.15, 0.5, 0.2

# Rivals divide the chance by their weights, to these powers: a flow has many of a function's
# callees, but few of its callers or overrides.
_AMONG_CALLEES, _AMONG_OTHERS, _AMONG_READERS = 0.35, 0.5, 0.15
_CALLEE_FIT, _CALLER_FIT, _OVERRIDE_FIT = 0.3, 0.4, 0.6  # exponents of a rival's fit
_OWN_CODE = 30  # a function's own lines are a rival of its callees, up to this many
_OTHER_KIND = 0.3
_MAX_CLIMB = 4


class Transitions:
    def __init__(self, context: QueryContext, calls: CallGraph, fit: Fit) -> None:
        self._context = context
        self._calls = calls
        self._fit = fit
        self._down: dict[int, Chances] = {}
        self._up: dict[int, Chances] = {}
        self._in_background: dict[int, bool] = {}

    def down(self, numbers: Collection[int]) -> dict[int, Chances]:
        callees = self._calls.callees(number for number in numbers if number not in self._down)
        fits = self._fit.of({callee for each in callees.values() for callee in each})
        weights, users = self._calls.weights(fits), self._calls.users(fits)
        # A key callee runs much code, and is not a widely used utility.
        pull = {
            node.number: weights[node.number]
            / max(1, users[node.number])
            * KINDS.get(node.kind, _OTHER_KIND)
            * fits[node.number] ** _CALLEE_FIT
            for node in self._context.nodes(fits)
            if not self.is_logging(node.number)
        }
        for number, below in callees.items():
            wanted = {callee: links for callee, links in below.items() if callee in pull}
            self._down[number] = self._below(number, wanted, pull)
            self._down[number] |= self._by_table(number, is_writer=True)
        return self._down

    def up(self, numbers: Collection[int]) -> dict[int, Chances]:
        callers = self._calls.callers(number for number in numbers if number not in self._up)
        self._calls.callees(callers)  # in one read, for their tables
        fits = self._fit.of({caller for each in callers.values() for caller in each})
        handlers = {link.target for link in self._context.graph.links_to(fits, ["handles"])}
        for number, above in callers.items():
            alone = {n: self._caller(n, number, links) for n, links in above.items()}
            self._up[number] = self._by_table(number, is_writer=False)
            # Many handlers of routes must not hide the one worker that does the same.
            for rivals in (alone.keys() & handlers, alone.keys() - handlers):
                pull = {n: fits[n] ** _CALLER_FIT * alone[n] for n in sorted(rivals)}
                shares = _shares(pull, _AMONG_OTHERS)
                self._up[number] |= {n: alone[n] * share for n, share in shares.items()}
        return self._up

    def is_logging(self, number: int) -> bool:
        """Logging is a step only if the question asks for it."""
        qualified = self._context.node(number).qualified
        return number not in self._fit.named and _LOGGING.search(qualified) is not None

    def _below(self, number: int, callees: dict[int, list[Link]], pull: Chances) -> Chances:
        by_kind: dict[str, list[int]] = defaultdict(list)
        for callee, [link, *_] in callees.items():
            is_indirect = link.kind in _BOUNDARIES or link.kind == "dispatches"
            by_kind[link.kind if is_indirect else "calls"].append(callee)
        sent = {e.site for links in callees.values() for e in links if e.kind == "requests"}
        called = {callee: pull[callee] for callee in by_kind.pop("calls", ())}
        found: Chances = {}
        own = min(self._context.node(number).lines, _OWN_CODE)
        for callee, share in _shares(called, _AMONG_CALLEES, own).items():
            links, is_inner = callees[callee], self._context.node(callee).parent == number
            sureness = (
                _DRAWN if links[0].kind == "renders" else 1 if is_inner else confidence(links)
            )
            is_wrapper = any(link.site in sent for link in links)
            found[callee] = max(_CALLEE * share * sureness, _WRAPPER * is_wrapper)
        for rivals in by_kind.values():
            fits = {n: fit**_OVERRIDE_FIT for n, fit in self._fit.of(rivals).items()}
            found |= {n: _SURE * share for n, share in _shares(fits, _AMONG_OTHERS).items()}
        return found

    def _caller(self, caller: int, callee: int, links: list[Link]) -> float:
        if self._context.node(caller).kind == "file":
            return _TOP_LEVEL
        if links[0].kind in _BOUNDARIES or self._context.node(callee).parent == caller:
            return _SURE
        if links[0].kind == "renders":
            return _DRAWS
        return _SURE if confidence(links) == 1 else _UNPROVEN_CALLER

    def _by_table(self, number: int, is_writer: bool) -> Chances:
        """A table is a queue between what writes it and what reads it in the background."""
        tables = self._tables(number, is_writer)
        if not tables or not (is_writer or self._is_in_background(number)):
            return {}
        found: Chances = {}
        for table, users in self._calls.callers(tables).items():
            others = [n for n, e in users.items() if n != number and _has_access(e, not is_writer)]
            others = list(filter(self._is_in_background, others)) if is_writer else others
            shares = _shares(self._fit.of(others), _AMONG_READERS)
            found |= {n: _BY_TABLE * share for n, share in shares.items()}
            found |= {table: _BY_TABLE} if others and is_writer else {}
        return found

    def _tables(self, number: int, writes: bool) -> list[int]:
        [callees] = self._calls.callees([number]).values()
        used = (callee for callee, links in callees.items() if _has_access(links, writes))
        return [node.number for node in self._context.nodes(used) if node.kind == "table"]

    def _is_in_background(self, number: int) -> bool:
        """Whether no route leads to a function within a few calls."""
        if number not in self._in_background:
            self._in_background[number] = not any(map(self._may_be_served, self._above(number)))
        return self._in_background[number]

    def _above(self, number: int) -> Iterator[set[int]]:
        level = {number}
        for _ in range(_MAX_CLIMB):
            yield level
            level = {caller for each in self._calls.callers(level).values() for caller in each}

    def _may_be_served(self, numbers: set[int]) -> bool:
        nodes = self._context.nodes(numbers)
        return any(node.kind == "route" for node in nodes) or self._calls.has_hub(numbers)


def _shares(weights: dict[int, float], exponent: float, rest: float = 0) -> Chances:
    total = sum(weights.values()) + rest
    return {number: (weight / total) ** exponent for number, weight in weights.items()}


def _has_access(links: list[Link], writes: bool) -> bool:
    return any((link.manner == "write") == writes for link in links)
