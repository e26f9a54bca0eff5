"""Taking stock: which notes there are, and how they are used."""

from collections import Counter
from pathlib import Path
from typing import get_args

from codeweft.notes.note import Grade, keywords_of
from codeweft.notes.requests.records import Listed, NoteStats, Reuse
from codeweft.notes.requests.session import Desk
from codeweft.notes.usage import uses

_MOST_REUSED = 10


def listed(desk: Desk, keyword: str, about: str, stale: bool) -> Listed:
    """`about` stands for its members too."""
    notes = desk.shelf.linked("keyword", keywords_of([keyword])) if keyword else desk.shelf.all()
    if about:
        wanted = desk.on(desk.ties.places([about]), inside=True)
        notes = [note for note in notes if note in wanted]
    records = (desk.record(note) for note in notes)
    kept = [each for each in records if not stale or (each.stale and not each.superseded_by)]
    return Listed(kept, desk.shelf.problems())


def stats(desk: Desk) -> NoteStats:
    notes = desk.shelf.all()
    current = desk.shelf.current(notes)
    grades, reuses = Counter[str](), Counter[tuple[str, str]]()
    for use in uses(Path(desk.inquiry.root)):
        grades[use.grade] += use.mode != "prompt"
        reuses.update(use.notes)
    counted = [Reuse(note.id, note.title, reuses[note.key]) for note in current]
    reused = sorted((each for each in counted if each.count), key=lambda each: -each.count)
    return NoteStats(
        notes=len(notes),
        personal=sum(bool(note.profile) for note in notes),
        stale=sum(desk.record(note).stale for note in current),
        superseded=len(notes) - len(current),
        skipped=len(desk.shelf.problems()),
        recalls=grades.total(),
        grades={grade: grades[grade] for grade in get_args(Grade)},
        hit_rate=round(1 - grades["MISS"] / grades.total(), 3) if grades.total() else None,
        most_reused=reused[:_MOST_REUSED],
        never_reused=[each for each in counted if not each.count],
    )
