"""What each line of the hits is worth to someone who asked the query."""

import re
from collections.abc import Mapping, Sequence

from codeweft.query.context import QueryContext
from codeweft.query.excerpts import Candidate, around, matching
from codeweft.query.source_text import Text, Texts
from codeweft.store.graph.records import Node
from codeweft.store.search.reader import TextIndex
from codeweft_model.graph import CALLABLE_KINDS, TYPE_KINDS

ALWAYS = 100.0  # the worth of a line that comes before all others

_RADIUS = 2
_SHORT = 70  # lines; the best hits are shown whole up to this length
_WHOLE_HITS = 2
_WHOLE, _FILLER = 0.4, 0.2  # the worth of any line of such a hit, and of another function
_MINOR = 0.3  # the share that a comment or bracket keeps, unless it has a word of the query
_WORD = re.compile(r"\w")
_LEADING, _TAIL = 5, 0.2  # the hits after these keep this share of their worth
_DECAY = 0.5  # the exponent of the rank that divides a hit's worth


def hit_lines(
    context: QueryContext, texts: Texts, hits: Sequence[Node], weights: Mapping[str, float]
) -> list[Candidate]:
    """A candidate for each hit. A line that is in two hits belongs to the better one."""
    taken: set[tuple[int, int]] = set()
    bodies = []
    for hit in hits:
        is_short_type = hit.kind in TYPE_KINDS and hit.lines <= _SHORT and hit in hits[:_WHOLE_HITS]
        lines = lines_of(context, texts, hit, with_members=is_short_type)
        bodies.append({n: line for n, line in lines.items() if (hit.file, n) not in taken})
        taken.update((hit.file, number) for number in lines)
    candidates = []
    scored = zip(hits, bodies, matching(bodies, weights), strict=True)
    for rank, (hit, lines, scores) in enumerate(scored, 1):
        is_whole = rank <= _WHOLE_HITS and len(lines) <= _SHORT and hit.kind != "file"
        least = _WHOLE if is_whole else _FILLER * (hit.kind in CALLABLE_KINDS)
        worth = dict.fromkeys(lines if least else (), least)
        for number, score in around(scores, lines, _RADIUS).items():
            worth[number] = least + score
        share = (_TAIL if rank > _LEADING else 1) / rank**_DECAY
        minor = _without_code(texts.of(hit), lines).difference(scores)
        worth = {n: each * share * (_MINOR if n in minor else 1) for n, each in worth.items()}
        if hit.kind != "file" and hit.line in lines:
            worth[hit.line] = ALWAYS / rank
        candidates.append(Candidate(lines, worth))
    return candidates


def _without_code(text: Text, lines: Mapping[int, str]) -> set[int]:
    """The lines that are only a comment or brackets."""
    return {n for n, line in lines.items() if line.strip() and not _WORD.search(text.code[n - 1])}


def lines_of(
    context: QueryContext, texts: Texts, node: Node, with_members: bool = False
) -> dict[int, str]:
    """A function's lines, with the comment above. A type or file leaves out its inner symbols."""
    text = texts.of(node)
    numbers: Sequence[int] = text.documented(node)
    if not (with_members or node.kind in CALLABLE_KINDS):
        own = {node.line, *TextIndex(context.graph).lines(node)}
        numbers = [n for n in numbers if n in own or (n - 1 in own and n + 1 in own)]
    return text.numbered(numbers)
