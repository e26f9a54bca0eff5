"""Beam search from the best notes, through symbols, keywords, supersession and graph edges."""

import heapq
from collections.abc import Iterator

from codeweft.notes.note import Note
from codeweft.notes.requests.session import NotesSession
from codeweft.notes.search.ranking import Hit
from codeweft.query.records import cite
from codeweft.store.graph.records import Node
from codeweft_model.graph import EdgeKind

_WIDTH, _DEPTH = 3, 3
# The factor by which each kind of step multiplies a note's score.
_SUPERSESSION, _SYMBOL, _EDGE, _KEYWORD = 0.8, 0.7, 0.55, 0.5
_LEAST = 0.1
_FAN_OUT = 50  # notes with one keyword, or edges of one symbol
_PHRASES: dict[EdgeKind, tuple[str, str]] = {  # for the target, and for the source
    "calls": ("is called by", "calls"),
    "triggers": ("is triggered by", "triggers"),
    "requests": ("is requested by", "requests"),
    "instantiates": ("is made by", "makes"),
    "accesses": ("is used by", "uses"),
    "extends": ("is extended by", "extends"),
    "implements": ("is implemented by", "implements"),
    "overrides": ("is overridden by", "overrides"),
    "contains": ("is in", "contains"),
}

_Steps = Iterator[tuple[Note, float, str]]


def explore(session: NotesSession, hits: list[Hit], limit: int) -> dict[Note, str]:
    """The notes, best first, each with the step that led to it."""
    found = {hit.note: (1 - 0.1 * at, "") for at, hit in enumerate(hits[:_WIDTH])}
    beam = list(found)
    for _ in range(_DEPTH):
        reached: dict[Note, tuple[float, str]] = {}
        for note in beam:
            for other, share, how in (*_among_notes(session, note), *_through_code(session, note)):
                worth = found[note][0] * share
                if other not in found and worth > reached.get(other, (_LEAST,))[0]:
                    reached[other] = worth, how
        beam = heapq.nlargest(_WIDTH, reached, key=lambda each: reached[each][0])
        found |= reached
    session.context.cut("notes", len(found) - limit, "raise limit")
    best = heapq.nlargest(limit, found, key=lambda each: found[each][0])
    return {note: found[note][1] for note in best}


def _among_notes(session: NotesSession, note: Note) -> _Steps:
    collection = session.collection
    yield from ((n, _SUPERSESSION, f"supersedes {note.id}") for n in collection.successors(note))
    yield from ((n, _SUPERSESSION, f"came before {note.id}") for n in collection.predecessors(note))
    for keyword in note.keywords:
        others = collection.linked("keyword", [keyword], _FAN_OUT)
        share = _KEYWORD / max(1, len(others) - 1) ** 0.3  # a common keyword says little
        yield from ((n, share, f"shares the keyword {keyword}") for n in collection.current(others))


def _through_code(session: NotesSession, note: Note) -> _Steps:
    context, graph = session.context, session.context.graph
    own = [each.place for each in session.followed(note) if isinstance(each.place, Node)]
    steps: dict[Node, tuple[float, str]] = {}
    for node in own:
        ways = graph.links_from([node.number], _PHRASES), graph.links_to([node.number], _PHRASES)
        for is_source, every in enumerate(ways):
            links = [link for link in every if link.basis != "guess"]
            for end, (link, *_) in list(context.by_end(links, not is_source).items())[:_FAN_OUT]:
                phrase = _PHRASES[link.kind][is_source]
                steps[end] = _EDGE, f"{cite(end).label} {phrase} {cite(node).label}"
    steps |= {node: (_SYMBOL, f"also about {cite(node).label}") for node in own}
    for node, notes in session.about(steps).items():
        yield from ((other, *steps[node]) for other in session.collection.current(notes))
