"""The output of the `notes` commands: add, list, learn, merge and stats."""

from collections import Counter
from collections.abc import Iterator

from codeweft.notes.note import tag_of
from codeweft.notes.records import Classified, Learnt, Listed, Note, NoteStats, Saved
from codeweft.render.budget import quote
from codeweft.render.lines import counted, joined
from codeweft.render.results.notes import facts, heading

_MAX_UNUSED = 10


def warnings(done: object) -> Iterator[str]:
    if isinstance(done, Saved):
        yield from done.warnings
    if isinstance(done, Saved | Classified):
        yield from (f"a near-duplicate: {heading(note)}" for note in done.duplicates)
    if isinstance(done, Listed | Learnt):
        yield from (f"{name} was skipped: {reason}" for name, reason in done.skipped.items())


def saved(done: Saved) -> list[str]:
    return [heading(done.note), *facts(done.note)]


def listed(done: Listed) -> Iterator[str]:
    return map(heading, done.notes)


def lessons(done: Learnt) -> Iterator[str]:
    for each in done.lessons:
        if each.action != "keep":
            about = f"about {', '.join(each.about)}" * bool(each.about)
            yield joined(each.action, each.id, quote(each.title), f"from {each.source}", about)


def learnt(done: Learnt) -> Iterator[str]:
    yield from lessons(done)
    count = Counter(each.action for each in done.lessons)
    total = f"{count['add']} new, {count['supersede']} changed, {count['keep']} as before"
    is_pending = not done.applied and count["keep"] < count.total()
    yield total + "; nothing is written until you add --yes" * is_pending


def proposals(groups: list[list[Note]]) -> Iterator[str]:
    for group in groups:
        yield from map(heading, group)
        tags = [tag_of(note.id) or "ID" for note in group]  # a hand-made id could need quoting
        yield f"  codeweft notes merge --id {' --id '.join(tags)}"
    yield f"{counted(len(groups), 'merge')} proposed; nothing was changed"


def stats(done: NoteStats) -> Iterator[str]:
    kinds = f"{done.personal} personal, {done.stale} stale, {done.superseded} superseded"
    yield f"{counted(done.notes, 'note')}: {kinds}; {counted(done.skipped, 'file')} skipped"
    grades = ", ".join(f"{count} {grade}" for grade, count in done.grades.items())
    rate = "" if done.hit_rate is None else f": {grades}; hit rate {done.hit_rate:.0%}"
    yield counted(done.recalls, "recall") + rate
    if done.most_reused:
        yield "most reused:"
        yield from (f"  {each.count}  {each.id}  {quote(each.title)}" for each in done.most_reused)
    if unused := done.never_reused:
        yield "never reused:"
        yield from (f"  {each.id}  {quote(each.title)}" for each in unused[:_MAX_UNUSED])
        if len(unused) > _MAX_UNUSED:
            yield f"  … {len(unused) - _MAX_UNUSED} more: --json gives all"
