"""Each function's relevance to a question, from its words, its callees and its callers."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection

from codeweft.query.context import QueryContext
from codeweft.query.graph.call_graph import CallGraph, confidence
from codeweft.query.search.ranking import Ranking
from codeweft.store.tokenizer import stems

_CANDIDATES, _SEEDS, _FRONTIER, _KEPT = 150, 40, 30, 200

# Factors of a function's text score. Search scores times `_STEEPNESS` are roughly log odds.
_STEEPNESS = 7
_NAMED = 2.0  # for a name that has a word of the question
_KINDS = {"function": 1, "method": 1, "route": 1, "property": 0.15, "constructor": 0.1}
_OTHER_KIND = 0.02
_CALLBACK = 1.5
_TOOLING, _IN_TOOLING = re.compile(r"(^|/)(scripts|tools|hack|migrations|seeds?)/"), 0.1

# The exponent of each measure in a product of measures.
_BREVITY, _WORK, _USING_FILES = 0.6, 0.7, 0.2
_MERIT, _TRAFFIC, _ENTRY_FIT = 0.5, 0.6, 0.4

_STAGE_CANDIDATES, _STAGE = 40, 0.3  # a stage's best seed has this share of the best one's merit
_BY_EDGE = {"renders": 0.3, "requests": 3}
_LOGGING = re.compile(r"(?i:\b_?(log|debug|warn|trace)\b|logg(er|ing)|toast)|\b_?log[A-Z_]")
_GROUP_DECAY, _FILE_DECAY, _MAX_DECAYS = 0.5, 0.85, 12
_ENOUGH_USERS = 4
_DECAY, _ITERATIONS = 0.85, 7
_AT_SEED, _ANYWHERE = 0.3, 0.001  # base traffic, at a seed and at any function
_ASKED_FOR = 0.7  # the least relevance of a function that the question names


class Relevance:
    def __init__(
        self, context: QueryContext, calls: CallGraph, ranking: Ranking, stages: list[Ranking]
    ) -> None:
        self._context = context
        self._calls = calls
        self._ranking = ranking
        self._asked = {stem for stemmed in stems(ranking.asked.words).values() for stem in stemmed}
        found = [node for node in ranking.scores if node.kind in _KINDS and calls.may_run(node)]
        merit = self._diversified(self._merit([node.number for node in found[:_CANDIDATES]]))
        for stage in stages:
            merit = self._with_stage(merit, stage)
        traffic = _best(self._traffic(_best(merit, _SEEDS)), _KEPT)
        merit |= self._merit([number for number in traffic if number not in merit])
        values = {
            number: each**_MERIT * (_ANYWHERE + traffic.get(number, 0)) ** _TRAFFIC
            for number, each in merit.items()
        }
        if (background := self._background(values)) < values.keys():
            values = {n: value for n, value in values.items() if n not in background}
        top = max(values.values(), default=1)
        for node in found:
            if ranking.mentioned.get(node, 0) >= _ASKED_FOR:
                values[node.number] = max(values.get(node.number, 0), top * _ASKED_FOR)
        # Between 0 and 1, the highest first.
        self.values = {n: value / top for n, value in _best(values, len(values)).items()}

    def as_entries(self, numbers: Collection[int]) -> dict[int, float]:
        """How likely each function is to be the entry of a flow."""
        using_files, callbacks = self._calls.using_files(numbers), self._calls.callbacks(numbers)
        return {
            number: fit**_ENTRY_FIT
            * (1 + using_files[number]) ** _USING_FILES
            * (_CALLBACK if number in callbacks else 1)
            for number, fit in self._fit(sorted(numbers)).items()
        }

    def _with_stage(self, merit: dict[int, float], stage: Ranking) -> dict[int, float]:
        """Add the seeds of one stage, which the question's other words would drown."""
        found = [n.number for n in stage.scores if n.kind in _KINDS and self._calls.may_run(n)]
        own = self._diversified(self._merit(found[:_STAGE_CANDIDATES], stage))
        scale = _STAGE * max(merit.values(), default=1) / max(own.values(), default=1)
        return merit | {n: merit.get(n, 0) + scale * each for n, each in own.items()}

    def _background(self, numbers: Collection[int]) -> set[int]:
        """Logging, and components that only draw, with what only they call."""
        graph, nodes = self._context.graph, self._context.nodes(numbers)
        stemmed = stems(node.name for node in nodes)
        unnamed = (node for node in nodes if self._asked.isdisjoint(stemmed[node.name]))
        found = {node.number for node in unnamed if _LOGGING.search(node.qualified)}
        drawn = {link.target for link in graph.links_to(numbers, ["renders"])}
        drawn = {node.number for node in self._context.nodes(drawn) if node.kind != "file"}
        if drawn and (senders := self._calls.leads_out(numbers)):  # or else drawing is the work
            found |= drawn - senders
        callers = self._calls.callers(numbers).items() if found else ()
        return found | {number for number, each in callers if each and found.issuperset(each)}

    def _fit(self, numbers: list[int], ranking: Ranking | None = None) -> dict[int, float]:
        """Score functions by text and name. A short name is more likely to be a key step."""
        nodes = self._context.nodes(numbers)
        stemmed = stems(node.name for node in nodes)
        return {
            node.number: math.exp(_STEEPNESS * (ranking or self._ranking).score(node))
            * (1 if self._asked.isdisjoint(stemmed[node.name]) else _NAMED)
            / (1 + len(stemmed[node.name])) ** _BREVITY
            * _KINDS.get(node.kind, _OTHER_KIND)
            * (_IN_TOOLING if _TOOLING.search(node.path or "") else 1)
            for node in nodes
        }

    def _merit(self, numbers: list[int], ranking: Ranking | None = None) -> dict[int, float]:
        """The odds that each is a key step: one that matches, runs much code and is much used."""
        calls = self._calls
        work, users, using_files = (
            calls.work(numbers),
            calls.users(numbers),
            calls.using_files(numbers),
        )
        return {
            number: fit
            * work[number] ** _WORK
            * (1 + min(max(users[number], using_files[number]), _ENOUGH_USERS))
            * (1 + using_files[number]) ** _USING_FILES
            for number, fit in self._fit(numbers, ranking).items()
        }

    def _diversified(self, merit: dict[int, float]) -> dict[int, float]:
        """Discount all but the best handlers of each dispatch group, as a few show enough."""
        dispatch_groups = self._calls.dispatch_groups(merit)
        taken: Counter[int] = Counter()
        adjusted = dict(merit)
        for number in sorted(dispatch_groups, key=lambda number: (-merit[number], number)):
            adjusted[number] *= _GROUP_DECAY ** taken[dispatch_groups[number]]
            taken[dispatch_groups[number]] += 1
        in_file: Counter[int] = Counter()
        for number in sorted(adjusted, key=lambda number: (-adjusted[number], number)):
            file = self._context.node(number).file
            adjusted[number] *= _FILE_DECAY ** min(in_file[file], _MAX_DECAYS)
            in_file[file] += 1
        return adjusted

    def _traffic(self, seeds: dict[int, float]) -> dict[int, float]:
        """How often a random walk down from the seeds visits each function.

        The walk prefers callees that run much code, and avoids widely used utilities. So it stays
        strong along a call chain of any length, and thins out where the calls fan out.
        """
        total = sum(seeds.values())
        frontier = {number: merit / total for number, merit in seeds.items()}
        traffic = defaultdict(
            float, {number: _AT_SEED * share for number, share in frontier.items()}
        )
        for _ in range(_ITERATIONS):
            callees = self._calls.callees(frontier)
            work = self._calls.work({number for each in callees.values() for number in each})
            users = self._calls.users(work)
            pull = {
                node.number: work[node.number] ** _WORK
                / max(1, users[node.number])
                * _KINDS.get(node.kind, 1)
                for node in self._context.nodes(work)
            }
            gained: dict[int, float] = defaultdict(float)
            for number, below in callees.items():
                ways = {
                    callee: pull[callee] * confidence(e) ** 2 * _BY_EDGE.get(e[0].kind, 1)
                    for callee, e in below.items()
                }
                total_weight = sum(ways.values())
                for callee, weight in ways.items():
                    gained[callee] += _DECAY * frontier[number] * weight / total_weight
            for number, share in gained.items():
                traffic[number] += share
            frontier = _best(gained, _FRONTIER)
        return traffic


def _best(values: dict[int, float], limit: int) -> dict[int, float]:
    return dict(heapq.nlargest(limit, values.items(), key=lambda pair: pair[1]))
