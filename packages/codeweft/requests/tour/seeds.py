"""The functions whose words fit a question best. A tour grows from them."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterable

from codeweft.query.context import QueryContext
from codeweft.query.graph.call_graph import CallGraph
from codeweft.query.search.ranking import Ranking
from codeweft.store.graph.records import Node
from codeweft.store.tokenizer import stems

# How likely each kind of symbol is to be a step.
KINDS = {"function": 1, "method": 1, "route": 1, "property": 0.15, "constructor": 0.1}

_CANDIDATES, _SEEDS = 150, 24
_STAGE_CANDIDATES, _STAGE = 40, 0.3  # a stage's best seed has this share of the best one's merit
_ASKED_FOR = 0.7  # a mention this sure makes a function a seed of full weight

# Search scores times `_STEEPNESS` are roughly log odds. A step needs its own words more than a hit
# of a lookup does, and a large file less.
_STEEPNESS, _OWN_WORDS, _FILE_SIZE = 7, 0.5, -0.5
_NAMED = 2.0  # the factor for a name that has a word of the question
_TOOLING, _IN_TOOLING = (
    re.compile(r"(^|/)(scripts|tools|hack|alembic|migrate|migrations|seeds?)/"),
    0.1,
)

_BREVITY, _USING_FILES, _MERIT = 0.6, 0.2, 0.7  # exponents
_ENOUGH_USERS = 4
_GROUP_DECAY, _FILE_DECAY, _MAX_DECAYS = 0.5, 0.7, 12


class Fit:
    """The odds that each function is meant, by its words alone."""

    def __init__(self, context: QueryContext, ranking: Ranking) -> None:
        self.ranking = ranking
        self._context = context
        topic = (word for word, weight in ranking.asked.words.items() if weight >= 1)
        self._asked = {stem for stemmed in stems(topic).values() for stem in stemmed}
        self._odds: dict[int, float] = {}
        self.named: set[int] = set()  # of those seen so far, the ones named by a word that is asked

    def of(self, numbers: Iterable[int]) -> dict[int, float]:
        numbers = list(numbers)
        nodes = self._context.nodes(number for number in numbers if number not in self._odds)
        stemmed = stems(node.name for node in nodes) if nodes else {}
        for node in nodes:
            self.named |= set() if self._asked.isdisjoint(stemmed[node.name]) else {node.number}
            self._odds[node.number] = (
                math.exp(_STEEPNESS * self._score(node))
                * (_NAMED if node.number in self.named else 1)
                / (1 + len(stemmed[node.name])) ** _BREVITY  # key steps have short names
                * (_IN_TOOLING if _TOOLING.search(node.path or "") else 1)
            )
        return {number: self._odds[number] for number in numbers}

    def _score(self, node: Node) -> float:
        ranking = self.ranking
        own, size = ranking.own_score(node), ranking.size_score(node)
        return ranking.score(node) + _OWN_WORDS * own + _FILE_SIZE * size


def seeds_of(
    context: QueryContext, calls: CallGraph, question: Fit, stages: list[Fit], writers: list[int]
) -> dict[int, float]:
    """Weights up to 1. Each stage adds its own seeds, which the other words would drown.

    The `writers` of tables are such a stage, whatever their words.
    """
    merit = _merit(context, calls, question, question.ranking.scores, _CANDIDATES)
    parts = [_merit(context, calls, s, s.ranking.scores, _STAGE_CANDIDATES) for s in stages]
    if writers:
        nodes = context.nodes(highest(question.of(writers), len(writers)))
        parts.append(_merit(context, calls, question, nodes, _STAGE_CANDIDATES))
    best = max(merit.values(), default=1)
    for own in parts:
        scale = _STAGE * best / max(own.values(), default=1)
        merit |= {n: merit.get(n, 0) + scale * each for n, each in own.items()}
    best = max(merit.values(), default=1)
    for node, sureness in question.ranking.mentioned.items():
        if sureness >= _ASKED_FOR and _is_step(calls, node):
            merit[node.number] = best
    return {number: (each / best) ** _MERIT for number, each in highest(merit, _SEEDS).items()}


def highest(values: dict[int, float], limit: int) -> dict[int, float]:
    return dict(heapq.nlargest(limit, values.items(), key=lambda pair: pair[1]))


def _is_step(calls: CallGraph, node: Node) -> bool:
    return node.kind in KINDS and calls.may_run(node)


def _merit(
    context: QueryContext, calls: CallGraph, fit: Fit, found: Iterable[Node], limit: int
) -> dict[int, float]:
    """The odds that each hit is a key step: one that fits, runs much code and is much used."""
    hits = [node.number for node in found if _is_step(calls, node)][:limit]
    weights, users, using_files = calls.weights(hits), calls.users(hits), calls.using_files(hits)
    merit = {
        number: odds
        * KINDS[context.node(number).kind]
        * weights[number]
        * (1 + min(max(users[number], using_files[number]), _ENOUGH_USERS))
        * (1 + using_files[number]) ** _USING_FILES
        for number, odds in fit.of(hits).items()
    }
    # A few handlers behind one table, or functions of one file, show enough.
    merit = _diversified(merit, calls.dispatch_groups(hits), _GROUP_DECAY)
    return _diversified(
        merit, {node.number: node.file for node in context.nodes(hits)}, _FILE_DECAY
    )


def _diversified(merit: dict[int, float], groups: dict[int, int], decay: float) -> dict[int, float]:
    """Discount each function once for each better one in its group."""
    taken: Counter[int] = Counter()
    adjusted = dict(merit)
    for number in sorted(groups, key=lambda number: (-merit[number], number)):
        adjusted[number] *= decay ** min(taken[groups[number]], _MAX_DECAYS)
        taken[groups[number]] += 1
    return adjusted
