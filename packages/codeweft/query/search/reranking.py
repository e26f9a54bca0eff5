"""Rank the functions and types that hold the answer, by reading the best candidates' lines.

`Ranking` finds the candidates from the index's counts. Here each is scored on a few signals that
are scaled to their maximum and summed.
"""

import heapq
import math
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from codeweft.query.context import QueryContext
from codeweft.query.search.history import file_history
from codeweft.query.search.matching import Matches, find_words
from codeweft.query.search.query_text import words_of
from codeweft.query.search.ranking import Ranking
from codeweft.store.graph.records import Node
from codeweft.store.search.reader import TextIndex
from codeweft.store.tokenizer import name_words
from codeweft_model.graph import CALLABLE_KINDS, DATA_KINDS, TYPE_KINDS, EdgeKind

_CANDIDATES, _MAX_OF_A_FILE = 100, 15
_LONGEST = 300  # lines; the inner symbols of a longer one are ranked on their own
_WINDOW, _TINY = 10, 4  # lines
_SATURATION, _LENGTH_NORM = 1.2, 0.5  # BM25's k1 and b
_NAME, _PATH, _OWNER = 3, 2, 1  # the weights of BM25F's fields; the body's is 1
# These describe a change more often than the code that it is made to.
_EDIT_WORDS = frozenset(
    """add added allow avoid change don ensure handle implement improve instead keep make new only
    prevent remove support update updated use""".split()  # noqa: SIM905
)
_MIGRATION = re.compile(r"migrations/.*\d{3}")
_VERB = 0.3  # the share of their weight that they keep
_NEIGHBOUR, _LEADING = 0.9, 5  # what a symbol gains by a call to or from one of the best
_CALLS: tuple[EdgeKind, ...] = ("calls", "instantiates", "references", "renders")


class Signals(NamedTuple):
    words: float  # BM25F of the name, the path, the owner and the body
    name_share: float  # how much of the name is words of the query
    path: float
    window: float  # the query's words in the best few lines
    pairs: float
    file: float  # this and the next three are from `Ranking`
    file_rank: float
    own: float
    mention: float
    subject: float  # the query's words in the subject of a commit to its file
    recency: float
    size: float  # a longer function is a likelier answer
    is_function: float
    is_file: float
    is_tiny: float  # a constant or an accessor matches easily, and holds little
    is_migration: float  # it has a feature's words, but is seldom changed


_WEIGHTS = Signals(
    words=2.6,
    name_share=1.6,
    path=1.3,
    window=0.3,
    pairs=0.8,
    file=1.1,
    file_rank=1.2,
    own=1.6,
    mention=2.8,
    subject=0.9,
    recency=0.3,
    size=3.4,
    is_function=0.6,
    is_file=-0.7,
    is_tiny=-1.5,
    is_migration=-1.4,
)


def rerank(context: QueryContext, ranking: Ranking) -> dict[Node, float]:
    """Scores, best first."""
    scores = {
        node: ranking.demotion(node) * math.fsum(w * s for w, s in zip(_WEIGHTS, each, strict=True))
        for node, each in signals(context, ranking).items()
    }
    functions = (node for node in scores if node.kind in CALLABLE_KINDS)
    near = _neighbours(context, heapq.nlargest(_LEADING, functions, key=scores.__getitem__))
    for node in scores:
        scores[node] += _NEIGHBOUR * near.get(node.number, 0) * ranking.demotion(node)
    return dict(sorted(scores.items(), key=lambda pair: (-pair[1], pair[0].id)))


def _neighbours(context: QueryContext, best: list[Node]) -> dict[int, float]:
    """The callers and callees of the best functions. Those of the first count 1."""
    shares = {node.number: rank**-0.5 for rank, node in enumerate(best, 1)}
    ends = [(link.source, link.target) for link in context.graph.links_from(shares, _CALLS)]
    ends += ((e.target, e.source) for e in context.graph.links_to(shares, _CALLS, "test"))
    ends.sort(key=lambda pair: shares[pair[0]])
    return {far: shares[near] for near, far in ends if far != near}


def signals(context: QueryContext, ranking: Ranking) -> dict[Node, Signals]:
    parts: dict[Node, list[Node]] = defaultdict(list)
    for node in ranking.by_own_words():
        parts[_unit(context, node)].append(node)
    units = list(islice(dict.fromkeys([*_from_many_files(parts), *parts]), _CANDIDATES))
    index = TextIndex(context.graph)
    bodies = ["\n".join(index.lines(unit, is_one_piece(unit)).values()) for unit in units]
    fields = [
        text
        for unit, body in zip(units, bodies, strict=True)
        for text in (
            name_words(unit.name) * (unit.kind != "file"),
            posixpath.splitext(unit.path or "")[0],
            unit.owner,
            body,
        )
    ]
    matches = iter(find_words(ranking.weights, fields))
    usual = sum(map(len, bodies)) / (len(bodies) or 1) or 1
    weights = {
        word: each * (_VERB if word in _EDIT_WORDS else 1) for word, each in ranking.weights.items()
    }
    file_ranks = {f: at for at, f in enumerate(dict.fromkeys(n.file for n in ranking.scores))}
    history, raw = file_history(context, weights), {}
    for unit, body in zip(units, bodies, strict=True):
        name, path, owner, lines = islice(matches, 4)
        damping = 1 - _LENGTH_NORM + _LENGTH_NORM * len(body) / usual
        counts = {word: count / damping for word, count in Counter(lines.words).items()}
        for field, weight in ((name, _NAME), (path, _PATH), (owner, _OWNER)):
            for word in set(field.words):
                counts[word] = counts.get(word, 0) + weight
        raw[unit] = Signals(
            words=math.fsum(weights[w] * n / (n + _SATURATION) for w, n in counts.items()),
            name_share=len(name.words)
            / (len(words_of(name_words(unit.name))) or 1)
            * (unit.kind != "file"),
            path=math.fsum(weights[word] for word in set(path.words)),
            window=_best_window(lines, weights),
            pairs=math.fsum(ranking.pair_weights.get(pair, 0) for pair in lines.pairs),
            file=ranking.file_score(unit),
            file_rank=1 / (1 + file_ranks[unit.file] / 4),
            own=max(map(ranking.own_score, parts[unit])),
            mention=math.log1p(max(ranking.mentioned.get(part, 0) for part in parts[unit])),
            subject=history.fit.get(unit.path or "", 0),
            recency=history.recency.get(unit.path or "", 0),
            size=math.log1p(min(1 + body.count("\n"), _LONGEST)) / math.log1p(_LONGEST),
            is_function=unit.kind in CALLABLE_KINDS,
            is_migration=bool(_MIGRATION.search(unit.path or "")),
            is_file=unit.kind == "file",
            is_tiny=unit.lines <= _TINY,
        )
    return _scaled(raw, ranking)


def _from_many_files(nodes: Iterable[Node]) -> Iterator[Node]:
    taken: Counter[int] = Counter()
    for node in nodes:
        taken[node.file] += 1
        if taken[node.file] <= _MAX_OF_A_FILE:
            yield node


def _scaled(raw: dict[Node, Signals], ranking: Ranking) -> dict[Node, Signals]:
    """Scale to the maximum, in which a demoted symbol counts for less."""
    demoted = ([value * ranking.demotion(node) for value in raw[node]] for node in raw)
    most = Signals(
        *(max(column) or 1 for column in zip(*demoted, [0] * len(_WEIGHTS), strict=True))
    )
    most = most._replace(
        mention=1, recency=1, size=1, is_function=1, is_file=1, is_tiny=1, is_migration=1
    )
    return {
        node: Signals(*(value / top for value, top in zip(each, most, strict=True)))
        for node, each in raw.items()
    }


def _unit(context: QueryContext, node: Node) -> Node:
    """What is ranked in a symbol's place: the function around it, or a field's type."""
    unit = inner = node
    while inner.parent and (outer := context.node(inner.parent)).kind != "file":
        if outer.file != node.file or outer.lines > _LONGEST or node.line not in outer.span:
            break
        if is_one_piece(outer) or (inner.kind in DATA_KINDS and outer.kind in TYPE_KINDS):
            unit = outer
        inner = outer
    return unit


def is_one_piece(node: Node) -> bool:
    """Whether the lines of its inner symbols count as its own."""
    return node.kind in CALLABLE_KINDS and node.lines <= _LONGEST


def _best_window(matches: Matches, weights: dict[str, float]) -> float:
    lines = list(matches.by_line.items())
    held: Counter[str] = Counter()
    best = total = 0.0
    start = 0
    for number, words in lines:
        for word in words:
            total += weights[word] * (not held[word])
            held[word] += 1
        while lines[start][0] <= number - _WINDOW:
            for word in lines[start][1]:
                held[word] -= 1
                total -= weights[word] * (not held[word])
            start += 1
        best = max(best, total)
    return best
