"""The public API for notes: `Repository.notes`."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from codeweft.notes.note import MAX_BYTES, MAX_TITLE, Draft, keywords_of, one_line
from codeweft.notes.profiles import Profiles
from codeweft.notes.records import Classified, Learnt, Listed, Note, NoteStats, Saved
from codeweft.notes.requests import editing, listing
from codeweft.notes.requests.session import NotesSession, notes_session
from codeweft.notes.search.duplicates import clusters, duplicates_of, keywords_for
from codeweft.query.context import QueryContext
from codeweft.query.input import clean_handle, clean_text, clean_texts
from codeweft_model.errors import UsageError

T = TypeVar("T")
_Texts = str | Sequence[str]
_Groups = list[list[Note]]

_MAX_SYMBOLS = 50


class Notes:
    """The notes of a repository, and those of the profile in use. `Repository.recall` finds them.

    An `id` may be shortened to the six characters that end it.
    """

    def __init__(self, ask: Callable[[Callable[[QueryContext], Any]], Any]) -> None:
        self._ask = ask

    @property
    def profiles(self) -> Profiles:
        return Profiles()

    def add(
        self,
        title: str,
        body: str = "",
        *,
        about: _Texts = (),
        keywords: _Texts = (),
        supersedes: _Texts = (),
        personal: bool = False,
    ) -> Saved:
        """Write a note `about` some handles, in the repository or, if `personal`, the profile."""
        if not 0 < len(one_line(title)) <= MAX_TITLE:
            raise UsageError(f"a title must have from 1 to {MAX_TITLE} characters")
        draft = _draft(
            title,
            body,
            about=tuple(_handles(about)),
            keywords=keywords_of(clean_texts(keywords)),
            supersedes=tuple(clean_texts(supersedes)),
        )
        return self._do(lambda session: editing.add(session, draft, personal), with_meaning=True)

    def get(self, id: str) -> Note:
        return self._do(lambda session: session.record(session.collection.named(clean_text(id))))

    def list(self, *, keyword: str = "", about: str = "", stale: bool = False) -> Listed:
        """List all notes, or filter by keyword, by a symbol and its members, or by staleness."""
        return self._do(
            lambda session: listing.listed(session, clean_text(keyword), clean_text(about), stale)
        )

    def delete(self, id: str) -> Note:
        """Delete a note, and return it as it was."""

        def delete(session: NotesSession) -> Note:
            record = session.record(note := session.collection.named(clean_text(id)))
            session.notebook_of(note).delete(note)
            return record

        return self._do(delete)

    def confirm(self, id: str, *, about: _Texts = ()) -> Saved:
        """Mark a note as true of the current code. `about` replaces its symbols."""
        handles = _handles(about)
        return self._do(lambda session: editing.confirm(session, clean_text(id), handles))

    def classify(self, title: str, body: str = "") -> Classified:
        """Suggest keywords for a draft, and find its near-duplicates. Nothing is written."""
        if not (title.strip() or body.strip()):
            raise UsageError("give a title or a body")
        draft = _draft(title, body)

        def classify(session: NotesSession) -> Classified:
            alike = [session.record(note) for note in duplicates_of(session.collection, draft)]
            return Classified(keywords_for(session.collection, draft), alike)

        return self._do(classify, with_meaning=True)

    def learn(
        self, path: str | os.PathLike[str], *, apply: bool = False, personal: bool = False
    ) -> Learnt:
        """Plan one note for each section of some documents, and write the notes if `apply`."""
        place = Path(os.path.realpath(os.path.expanduser(path)))
        return self._do(lambda session: editing.learn(session, place, apply, personal))

    def consolidate(self) -> _Groups:
        """Find groups of near-duplicate notes. Nothing is written."""
        return self._do(
            lambda session: [
                [*map(session.record, group)] for group in clusters(session.collection)
            ],
            with_meaning=True,
        )

    def merge(self, ids: Sequence[str]) -> Saved:
        """Write one note that combines several others and supersedes them."""
        return self._do(lambda session: editing.merge(session, clean_texts(ids)))

    def stats(self) -> NoteStats:
        return self._do(listing.stats)

    def _do(self, work: Callable[[NotesSession], T], with_meaning: bool = False) -> T:
        done: T = self._ask(lambda context: notes_session(context, work, with_meaning))
        return done


def _draft(title: str, body: str, **more: Any) -> Draft:
    if len(title) + len(body) > MAX_BYTES:
        raise UsageError(f"a note can be at most {MAX_BYTES >> 10} KiB")
    body = clean_text(body).replace("\r\n", "\n").replace("\r", "\n").strip("\n").rstrip()
    return Draft(title=one_line(clean_text(title)), body=body, **more)


def _handles(about: _Texts) -> Sequence[str]:
    if len(handles := clean_texts(about)) > _MAX_SYMBOLS:
        raise UsageError(f"a note can be about at most {_MAX_SYMBOLS} symbols")
    return [clean_handle(each) for each in handles]
