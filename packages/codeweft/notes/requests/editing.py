"""Adding, confirming, merging and learning notes."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from codeweft.notes.note import Draft, Note, Pin
from codeweft.notes.records import Learnt, Lesson, Saved
from codeweft.notes.requests.session import NotesSession
from codeweft.notes.search.duplicates import duplicates_of, merged
from codeweft.query.context import skipped_files
from codeweft.store.graph.records import Node
from codeweft_model.errors import CodeweftError, UsageError

_MAX_DUPLICATES = 3
_MAX_LEARNT_SYMBOLS = 3
_CODE_SPAN = re.compile(r"`~?((?:\w+(?:\.|::))*\w+)(?:\(\))?`")


def add(session: NotesSession, draft: Draft, personal: bool) -> Saved:
    notebook = session.notebook(personal)
    older = [session.collection.named(id_) for id_ in draft.supersedes]
    if any(note.profile != notebook.profile for note in older):
        raise UsageError("a note can supersede only one of its own repository or profile.")
    draft = replace(draft, supersedes=tuple(note.id for note in older))
    draft = _anchored(draft, session.tracker.pins(session.tracker.places(draft.about)))
    alike = [note for note in duplicates_of(session.collection, draft) if note not in older]
    duplicates = [session.record(note) for note in alike[:_MAX_DUPLICATES]]
    return Saved(session.record(notebook.add(draft)), duplicates, session.context.notes)


def confirm(session: NotesSession, id_: str, about: Sequence[str]) -> Saved:
    """Pin the note's symbols, or those of `about` instead, to their current code."""
    note, graph = session.collection.named(id_), session.context.graph
    places, warnings = session.tracker.places(about), []
    for each in [] if about else session.followed(note):
        path = each.handle.partition("#")[0]
        if each.place:
            places.append(each.place)
        elif each.state != "gone":
            # Raises an error that lists the candidates.
            places += session.tracker.places([each.handle])
        elif note.profile:
            raise UsageError(f"{each.handle} is not in this repository. Give --about.")
        elif path in graph.with_errors() or path in skipped_files(graph):
            raise CodeweftError(f"{each.handle} is not found, but {path} does not parse. Fix it.")
        else:
            warnings.append(f"{each.handle} is gone, so the note is no longer about it")
    anchored = _anchored(note, session.tracker.pins(places))
    if (anchored.about, anchored.seen) != (note.about, note.seen):
        note = session.notebook_of(note).reanchor(note, anchored.about, anchored.seen)
    return Saved(session.record(note), [], session.context.notes + warnings)


def merge(session: NotesSession, ids: Sequence[str]) -> Saved:
    notes = list(dict.fromkeys(map(session.collection.named, ids)))
    if len(notes) < 2 or len({note.profile for note in notes}) > 1:
        raise UsageError("give at least two notes, all of the repository or all of the profile.")
    return Saved(session.record(session.notebook_of(notes[0]).add(merged(notes))), [], [])


def learn(session: NotesSession, path: Path, apply: bool, personal: bool) -> Learnt:
    """Import documents. A section imported before is kept if unchanged, and else superseded."""
    from codeweft.notes.storage.import_documents import drafts_in

    notebook = session.notebook(personal)
    drafts, skipped = drafts_in(path, Path(session.context.root))
    learnt: dict[str, list[Note]] = {}
    for note in session.collection.all():
        if note.source and note.profile == notebook.profile:
            learnt.setdefault(note.source, []).append(note)
    lessons = []
    for draft in drafts:
        before = session.collection.current(learnt.get(draft.source, []))
        known = before or learnt.get(draft.source, [])
        if same := [note for note in known if note.body == draft.body]:
            lessons.append(Lesson("keep", draft.source, draft.title, [*same[0].about], same[0].id))
            continue
        nodes, id_ = [] if personal else _mentioned(session, draft.body), ""
        if apply:
            new = replace(draft, supersedes=tuple(note.id for note in before))
            try:
                id_ = notebook.add(_anchored(new, session.tracker.pins(nodes))).id
            except UsageError as error:
                skipped[draft.source] = str(error)
                continue
        action: Literal["add", "supersede"] = "supersede" if before else "add"
        lessons.append(Lesson(action, draft.source, draft.title, [n.id for n in nodes], id_))
    return Learnt(apply, lessons, skipped)


def _mentioned(session: NotesSession, text: str) -> list[Node]:
    """The symbols that a text names unambiguously in code spans."""
    nodes = []
    for identifier in dict.fromkeys(_CODE_SPAN.findall(text)):
        *owners, name = re.split(r"\.|::", identifier)
        named = [
            n for n in session.context.graph.named(name) if n.name == name and n.role == "source"
        ]
        named = [n for n in named if not owners or owners[-1] in re.split(r"[./#]", n.id)]
        is_plain_word = not owners and name.isalpha() and name.islower()
        nodes += named if len(named) == 1 and not is_plain_word else []
    return list(dict.fromkeys(nodes))[:_MAX_LEARNT_SYMBOLS]


def _anchored(draft: Draft, pins: dict[str, Pin | None]) -> Draft:
    return replace(draft, about=tuple(pins), seen={id_: pin for id_, pin in pins.items() if pin})
