"""The records that requests on notes return."""

from typing import Literal

from codeweft.notes.note import Grade
from codeweft.query.records import Data, Result, Symbol

Mode = Literal["match", "search", "explore"]
# `unchecked`: the note was written by hand and never confirmed, or is about a folder.
State = Literal["current", "stale", "gone", "unchecked"]


class Tie(Data, frozen=True):
    """The current state of a symbol that a note is about."""

    handle: str  # as stored in the note
    state: State
    symbol: Symbol | None = None  # as it is now, perhaps under another name


class Note(Data, frozen=True):
    id: str
    title: str
    body: str = ""
    keywords: list[str] = []
    about: list[Tie] = []
    stale: bool = False  # a symbol that it is about has changed or gone
    supersedes: list[str] = []
    superseded_by: list[str] = []
    profile: str = ""  # empty for a repository's note
    source: str = ""  # the document section that the note was imported from
    created: str = ""
    via: str = ""  # how recall reached the note, if not by a text match


class Recall(Result, frozen=True, tag="recall"):
    mode: Mode
    grade: Grade  # of the first note
    notes: list[Note]


class NoteTitle(Data, frozen=True):
    """A note about a symbol that a reply shows."""

    id: str
    title: str
    about: str  # the symbol's label
    stale: bool = False


class Listed(Data, frozen=True, omit_defaults=False):
    notes: list[Note]
    skipped: dict[str, str]  # the reason, by file


class Saved(Data, frozen=True, omit_defaults=False):
    note: Note
    duplicates: list[Note]  # near-duplicates of the note
    warnings: list[str]


class Classified(Data, frozen=True, omit_defaults=False):
    keywords: list[str]
    duplicates: list[Note]


class Reuse(Data, frozen=True, omit_defaults=False):
    id: str
    title: str
    count: int


class NoteStats(Data, frozen=True, omit_defaults=False):
    notes: int  # the total, which includes the next three counts but not `skipped`
    personal: int
    stale: int
    superseded: int
    skipped: int
    recalls: int
    grades: dict[Grade, int]
    hit_rate: float | None  # the share of recalls not graded MISS
    most_reused: list[Reuse]
    never_reused: list[Reuse]


class Lesson(Data, frozen=True, omit_defaults=False):
    """The planned action for one section of a document."""

    action: Literal["add", "supersede", "keep"]
    source: str
    title: str
    about: list[str]
    id: str  # the note's id, once it is written


class Learnt(Data, frozen=True, omit_defaults=False):
    applied: bool
    lessons: list[Lesson]
    skipped: dict[str, str]  # the reason, by document or section
