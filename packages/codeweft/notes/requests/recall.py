"""`recall`: what has been written down about a question."""

import re
from pathlib import Path

from codeweft.notes import usage
from codeweft.notes.note import Grade, Note
from codeweft.notes.records import Mode, Recall
from codeweft.notes.requests.explore import explore
from codeweft.notes.requests.session import NotesSession
from codeweft.notes.search.confidence import grade, is_related
from codeweft.notes.search.ranking import Hit, rank
from codeweft.query.context import abbreviated
from codeweft.query.records import Next, Reply
from codeweft.store.graph.records import Node

_NAME = re.compile(r"[\w$]+(?:(?:\.|::|/|#)[\w$]+)*")
_LIKE_CODE = re.compile(r"[_.:/#]|[a-z][A-Z]")
_MAX_NAMES, _MAX_NAMESAKES = 8, 20
_NEXT: dict[Grade, Next] = {
    "STRONG": Next("answer", "the first note fits the query closely"),
    "WEAK": Next("answer", "these may be relevant; check them against the code"),
    "MISS": Next("outside", "no note answers this; ask the graph"),
}


def recall(
    session: NotesSession, query: str, mode: Mode, limit: int, is_asked: bool = True
) -> Reply[Recall]:
    """Find notes. An automatic recall, such as the prompt hook's, is logged only if STRONG."""
    context, collection = session.context, session.collection
    hits, graded = _best(session, query, limit)
    if mode == "explore":
        found = explore(session, [hit for hit in hits if is_related(hit)], limit)
    else:
        hits = hits if mode == "search" else hits[: graded != "MISS"]
        context.cut("weaker notes", None if len(hits) > limit else 0, "raise limit")
        found = {hit.note: _via(hit) for hit in hits[:limit]}
    notes = [session.record(note, via) for note, via in found.items()]
    if graded == "STRONG" and (notes[0].stale or notes[0].superseded_by):
        graded = "WEAK"
    if problems := list(collection.problems()):
        context.notes.append(f"{len(problems)} malformed notes skipped ({abbreviated(problems)})")
    if collection.size[0] and (is_asked or graded == "STRONG"):
        used = [hit.note.key for hit in hits if hit.note in found and is_related(hit)]
        usage.record(Path(context.root), usage.Use(mode if is_asked else "prompt", graded, used))
    step = _NEXT[graded] if collection.size[0] else Next("outside", "there are no notes yet")
    return context.reply(Recall(mode, graded, notes), step, reads_graph=False)


def _best(session: NotesSession, query: str, limit: int) -> tuple[list[Hit], Grade]:
    if by_id := session.collection.with_id(query.strip()):
        return [Hit(note, is_named=True) for note in by_id], "STRONG"
    hits = rank(session.collection, query, limit, _named(session, query))
    return hits, grade(session.collection, query, hits)


def _named(session: NotesSession, query: str) -> list[Note]:
    """The notes about the symbols that a query mentions by their current names."""
    identifiers = list(dict.fromkeys(_NAME.findall(query)))
    names = [name for name in identifiers if len(identifiers) == 1 or _LIKE_CODE.search(name)]
    nodes: list[Node] = []
    for name in names[:_MAX_NAMES]:
        *owners, last = re.split(r"[.:/#]+", name)
        namesakes = session.context.graph.named(last) + session.context.graph.files_ending(name)
        owned = [n for n in namesakes if not owners or owners[-1] in re.split(r"[./#]", n.id)]
        nodes += owned[:_MAX_NAMESAKES]
    return [note for notes in session.about(nodes).values() for note in notes]


def _via(hit: Hit) -> str:
    return f"supersedes {hit.replaces.note.id}" if hit.replaces else ""
