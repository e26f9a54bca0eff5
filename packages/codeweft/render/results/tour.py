"""The layout of a tour. Doc lines are added only while there is room under the size limit."""

import math
from collections.abc import Iterator
from itertools import chain, zip_longest

from codeweft.query.records import Relation, Step, Symbol, clipped
from codeweft.query.search.query_text import significant, words_of
from codeweft.render import lines
from codeweft.render.budget import Block, Line, quote
from codeweft.render.lines import brief, gist, joined, listing, place, remark
from codeweft.render.paths import Paths
from codeweft.render.results.notes import title_blocks
from codeweft.render.results.summaries import MARK, UNCHECKED
from codeweft.requests.tour.tour import Flow, Tour

_BYTES = 4_000  # a tour of this size has enough to read without doc lines
_MAX_CODE = 90  # characters of the line that makes a call
_KEPT_CODE, _CODE_WEIGHT = 0.5, 8  # on the scale of names, which rank up to 1


def tour_blocks(tour: Tour) -> Iterator[Block]:
    bare = [
        text
        for block in _blocks(tour, {})
        for text in (block.title, *(f"{line.text}  {line.code}" for line in block.lines))
    ]
    room = _BYTES - len("\n".join(bare).encode())
    docs, summaries = {}, {each.id: f"{MARK} {each.text}" for each in tour.summaries}
    for symbol in _most_important_first(tour) if room > 0 else ():
        doc = _doc(symbol) or summaries.get(symbol.id, "")  # prefer the author's doc to a summary
        if doc and symbol.id not in docs and (size := len(doc.encode()) + 2) <= room:
            docs[symbol.id] = doc
            room -= size
    yield from _blocks(tour, docs)
    if any(docs.get(id_) == text for id_, text in summaries.items()):
        yield Block(f"{MARK} {UNCHECKED}")


def _blocks(tour: Tour, docs: dict[str, str]) -> Iterator[Block]:
    numbers: dict[str, int] = {}
    for number, flow in enumerate(tour.flows, 1):
        own = (step.relation.symbol for step in flow.steps if not step.repeat)
        numbers |= {symbol.id: number for symbol in (flow.entry, *own)}
    paths = Paths((symbol.file for symbol in _most_important_first(tour)), whole=0)
    longest = max((len(flow.steps) for flow in tour.flows), default=0)
    for number, flow in enumerate(tour.flows, 1):
        yield _flow(flow, number, numbers, paths, docs, longest)
    yield from listing("not covered:", map(quote, tour.uncovered), "ask about each", weight=0.1)
    side_paths = (joined(brief(symbol), docs.get(symbol.id, "")) for symbol in tour.side_paths)
    yield from listing("side paths:", side_paths, "use lookup", weight=2)
    tests = (brief(test.symbol) for test in tour.tests)
    yield from listing("tests:", tests, "trace a step in reverse", weight=3)
    yield from title_blocks(tour.notes)


def _flow(
    flow: Flow,
    number: int,
    numbers: dict[str, int],
    paths: Paths,
    docs: dict[str, str],
    longest: int,
) -> Block:
    def describe(symbol: Symbol, how: str = "") -> str:
        where = place(symbol, lambda path: paths.short(path, beside.get(symbol.id)))
        return joined(lines.shown(symbol.label), where, how, docs.get(symbol.id, ""))

    def write(relation: Relation) -> str:
        symbol, how = relation.symbol, remark(relation, forward=True)
        if numbers[symbol.id] != number:
            return joined(lines.shown(symbol.label), how, f"-> flow {numbers[symbol.id]}")
        return describe(symbol, how)

    def ranked(line: Line) -> Line:
        """Every flow loses its least important code first, and names last."""
        share = line.rank / math.sqrt(len(flow.steps) * longest)
        code = clipped(line.code.partition("  | ")[0], _MAX_CODE)
        return Line(line.text, share, code, _KEPT_CODE + share * _CODE_WEIGHT)

    symbols = [step.relation.symbol for step in flow.steps]
    beside = {
        symbol.id: (flow.entry if step.parent is None else symbols[step.parent]).file
        for symbol, step in zip(symbols, flow.steps, strict=True)
    }
    title = f"flow {number}: {describe(flow.entry)}"
    steps = lines.tree([Step(s.relation, s.parent) for s in flow.steps], write, in_call_order=True)
    return Block(title, list(map(ranked, steps)), "trace from a step")


def _most_important_first(tour: Tour) -> Iterator[Symbol]:
    steps = ([flow.entry, *(step.relation.symbol for step in flow.steps)] for flow in tour.flows)
    return chain(filter(None, chain.from_iterable(zip_longest(*steps))), tour.side_paths)


def _doc(symbol: Symbol) -> str:
    """A doc line without a leading copy of the name, or "" if it adds nothing to the name."""
    doc = gist(symbol)
    if len(words_of(symbol.name)) > 1:  # one word may be the sentence's verb
        doc = doc.removeprefix(f"{symbol.name} ")
    new_words = set(significant(words_of(doc))).difference(words_of(symbol.label))
    return doc if len(new_words) > 1 else ""
