"""What each line of the hits is worth to someone who asked the query."""

import re
from collections.abc import Mapping, Sequence

from codeweft.query.context import QueryContext
from codeweft.query.excerpts import Candidate, Lines, Worth, around, matching
from codeweft.query.source_text import Text, Texts
from codeweft.store.graph.records import Node
from codeweft.store.search.reader import TextIndex
from codeweft_model.graph import CALLABLE_KINDS, TYPE_KINDS

ALWAYS = 100.0  # the worth of a line that comes before all others

_RADIUS = 2
_SHORT = 70  # lines; the best hits are shown whole up to this length
_WHOLE_HITS = 4
_USUAL, _THINNING = 30, 0.3  # lines, and the exponent by which a longer hit's are worth less
_TINY = 12  # lines; a hit this short is not worth folding
_WHOLE, _FILLER = 0.6, 0.2  # the worth of any line of such a hit, and of another function
_COMMENT = 0.3  # the share that a comment keeps
_LONG_COMMENT = 3  # lines above a symbol; more are usually for a generator of docs
_WORD = re.compile(r"\w")


def hit_lines(
    context: QueryContext, texts: Texts, shares: Mapping[Node, float], weights: Mapping[str, float]
) -> list[Candidate]:
    """A candidate for each hit, whose worth is scaled by its share.

    A line that is in two hits belongs to the earlier one.
    """
    taken: set[tuple[int, int]] = set()
    bodies = []
    for rank, hit in enumerate(shares, 1):
        is_short_type = hit.kind in TYPE_KINDS and hit.lines <= _SHORT and rank <= _WHOLE_HITS
        lines = lines_of(context, texts, hit, with_members=is_short_type)
        bodies.append({n: line for n, line in lines.items() if (hit.file, n) not in taken})
        taken.update((hit.file, number) for number in lines)
    candidates = []
    scored = zip(shares, bodies, matching(bodies, weights), strict=True)
    for rank, (hit, lines, scores) in enumerate(scored, 1):
        is_whole = rank <= _WHOLE_HITS and hit.lines <= _SHORT and hit.kind != "file"
        worth = _worth(hit, texts.of(hit), lines, scores, is_whole)
        share = shares[hit] * min(1, _USUAL / (len(lines) or 1)) ** _THINNING
        candidates.append(Candidate(lines, {n: each * share for n, each in worth.items()}))
    return candidates


def _worth(hit: Node, text: Text, lines: Lines, scores: Worth, is_whole: bool) -> Worth:
    least = _WHOLE if is_whole else _FILLER * (hit.kind in CALLABLE_KINDS)
    near = around(scores, lines, _RADIUS)
    is_long_comment = hit.span.start - min(lines, default=0) > _LONG_COMMENT
    worth: Worth = {}
    for number, line in lines.items():
        worth[number] = least + near.get(number, 0)
        if not _WORD.search(line):
            # A bracket goes with the line above, since a gap in its place suggests hidden code.
            worth[number] = worth.get(number - 1, 0)
        elif number < hit.span.start and is_long_comment:
            worth[number] = _COMMENT * scores.get(number, 0) / max(scores.values(), default=1)
        elif not (is_whole or number in scores or _WORD.search(text.code[number - 1])):
            worth[number] *= _COMMENT
    if hit.kind != "file" and hit.line and hit.line in lines:
        best = max(worth.values()) or _FILLER
        together = range(hit.line, hit.span.stop) if hit.lines <= _TINY else [hit.line]
        worth |= dict.fromkeys(lines.keys() & together, best)
    return {number: each for number, each in worth.items() if each}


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
