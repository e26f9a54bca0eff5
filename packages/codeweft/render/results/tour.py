"""The layout of a tour. Doc lines are added only while there is room under the size limit."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from itertools import chain, zip_longest

from codeweft.query.records import Relation, Step, Symbol
from codeweft.query.search.query_text import significant, words_of
from codeweft.render import lines
from codeweft.render.budget import Block, quote
from codeweft.render.lines import brief, gist, joined, listing, place, remark
from codeweft.render.results.notes import title_blocks
from codeweft.render.results.summaries import MARK, UNCHECKED
from codeweft.requests.tour.tour import Flow, Tour

_BYTES = 7_400  # what the default budget leaves after the audit


def tour_blocks(tour: Tour) -> Iterator[Block]:
    bare = [
        text
        for block in _blocks(tour, {})
        for text in (block.title, *(f"{line.text}  {line.code}" for line in block.lines))
    ]
    room = _BYTES - len("\n".join(bare).encode())
    docs, summaries = {}, {each.id: f"{MARK} {each.text}" for each in tour.summaries}
    for symbol in _most_important_first(tour):
        doc = _doc(symbol) or summaries.get(symbol.id, "")  # prefer the author's doc to a summary
        if doc and symbol.id not in docs and (size := len(doc.encode()) + 2) <= room:
            docs[symbol.id] = doc
            room -= size
    yield from _blocks(tour, docs)
    if any(docs.get(id_) == text for id_, text in summaries.items()):
        yield Block(f"{MARK} {UNCHECKED}")


def _blocks(tour: Tour, docs: dict[str, str]) -> Iterator[Block]:
    numbers = {flow.entry.id: number for number, flow in enumerate(tour.flows, 1)}
    for number, flow in enumerate(tour.flows, 1):
        yield _flow(flow, number, numbers, docs)
    yield from listing("not covered:", map(quote, tour.uncovered), "ask about each", weight=0.1)
    side_paths = (joined(brief(symbol), docs.get(symbol.id, "")) for symbol in tour.side_paths)
    yield from listing("side paths:", side_paths, "use lookup", weight=4)
    tests = (brief(test.symbol) for test in tour.tests)
    yield from listing("tests:", tests, "trace a step in reverse", weight=4)
    yield from title_blocks(tour.notes)


def _flow(flow: Flow, number: int, numbers: dict[str, int], docs: dict[str, str]) -> Block:
    def write(relation: Relation) -> str:
        symbol, how = relation.symbol, remark(relation, forward=True)
        if symbol.id in numbers:
            return joined(lines.shown(symbol.label), how, f"-> flow {numbers[symbol.id]}")
        # Omit the folder if the caller's line already shows it.
        is_near = symbol.file == files[symbol.id] and symbol.file in plain
        where = posixpath.basename(place(symbol)) if is_near else place(symbol)
        return joined(lines.shown(symbol.label), where, how, docs.get(symbol.id, ""))

    symbols = [step.relation.symbol for step in flow.steps]
    files = {
        symbol.id: (flow.entry if step.parent is None else symbols[step.parent]).file
        for symbol, step in zip(symbols, flow.steps, strict=True)
    }
    paths = {symbol.file or "" for symbol in (flow.entry, *symbols)}
    names = Counter(map(posixpath.basename, paths))
    plain = {path for path in paths if names[posixpath.basename(path)] == 1}
    steps = [Step(step.relation, step.parent) for step in flow.steps]
    title = f"flow {number}: {joined(brief(flow.entry), docs.get(flow.entry.id, ''))}"
    return Block(title, lines.tree(steps, write, in_call_order=True), "trace from a step")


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
