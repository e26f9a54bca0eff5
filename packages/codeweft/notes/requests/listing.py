"""Listing notes, and statistics on their use."""

from collections import Counter
from pathlib import Path
from typing import get_args

from codeweft.notes.note import Grade, keywords_of
from codeweft.notes.records import Listed, NoteStats, Reuse
from codeweft.notes.requests.session import NotesSession
from codeweft.notes.usage import uses

_MOST_REUSED = 10


def listed(session: NotesSession, keyword: str, about: str, stale: bool) -> Listed:
    """List notes. The `about` filter includes the symbol's members."""
    notes = (
        session.collection.linked("keyword", keywords_of([keyword]))
        if keyword
        else session.collection.all()
    )
    if about:
        wanted = session.on(session.tracker.places([about]), inside=True)
        notes = [note for note in notes if note in wanted]
    records = (session.record(note) for note in notes)
    kept = [each for each in records if not stale or (each.stale and not each.superseded_by)]
    return Listed(kept, session.collection.problems())


def stats(session: NotesSession) -> NoteStats:
    notes = session.collection.all()
    current = session.collection.current(notes)
    grades, reuses = Counter[str](), Counter[tuple[str, str]]()
    for use in uses(Path(session.context.root)):
        grades[use.grade] += use.mode != "prompt"
        reuses.update(use.notes)
    counted = [Reuse(note.id, note.title, reuses[note.key]) for note in current]
    reused = sorted((each for each in counted if each.count), key=lambda each: -each.count)
    return NoteStats(
        notes=len(notes),
        personal=sum(bool(note.profile) for note in notes),
        stale=sum(session.record(note).stale for note in current),
        superseded=len(notes) - len(current),
        skipped=len(session.collection.problems()),
        recalls=grades.total(),
        grades={grade: grades[grade] for grade in get_args(Grade)},
        hit_rate=round(1 - grades["MISS"] / grades.total(), 3) if grades.total() else None,
        most_reused=reused[:_MOST_REUSED],
        never_reused=[each for each in counted if not each.count],
    )
