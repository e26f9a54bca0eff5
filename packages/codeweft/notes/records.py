"""What the requests on notes give."""

from typing import Literal

from codeweft.notes.note import Grade
from codeweft.query.records import Data, Result, Symbol

Mode = Literal["match", "search", "explore"]
# `unchecked`: the note was written by hand and never confirmed, or is about a folder.
State = Literal["current", "stale", "gone", "unchecked"]


class Tie(Data, frozen=True):
    """What has become of a symbol that a note is about."""

    handle: str  # as the note has it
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
    profile: str = ""  # none, for the repository's
    source: str = ""  # the section of a document that it was learnt from
    created: str = ""
    via: str = ""  # how a recall came to it, if not by its own words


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
    duplicates: list[Note]  # notes that say much the same
    warnings: list[str]


class Classified(Data, frozen=True, omit_defaults=False):
    keywords: list[str]
    duplicates: list[Note]


class Reuse(Data, frozen=True, omit_defaults=False):
    id: str
    title: str
    count: int


class NoteStats(Data, frozen=True, omit_defaults=False):
    notes: int  # all that follow are among these, but for the skipped
    personal: int
    stale: int
    superseded: int
    skipped: int
    recalls: int
    grades: dict[Grade, int]
    hit_rate: float | None  # the share of recalls that were no MISS
    most_reused: list[Reuse]
    never_reused: list[Reuse]


class Lesson(Data, frozen=True, omit_defaults=False):
    """What becomes of one section of a document."""

    action: Literal["add", "supersede", "keep"]
    source: str
    title: str
    about: list[str]
    id: str  # of its note, once there is one


class Learnt(Data, frozen=True, omit_defaults=False):
    applied: bool
    lessons: list[Lesson]
    skipped: dict[str, str]  # the reason, by document or section
