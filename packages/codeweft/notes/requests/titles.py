"""The titles of the notes about the symbols in a reply."""

from collections.abc import Sequence

from codeweft.notes.records import NoteTitle
from codeweft.query.context import QueryContext
from codeweft.query.paths import Folder
from codeweft.store.graph.records import Node
from codeweft_model.errors import CodeweftError, DamagedCacheError

_MAX_TITLES = 8


def titles_about(
    context: QueryContext, places: Sequence[Node | Folder], with_members: bool = False
) -> list[NoteTitle]:
    """Note titles, in the order of `places`. An error in notes never fails a reply about code."""
    from codeweft.notes.requests.session import NotesSession, notebooks_of, notes_session

    def titles(session: NotesSession) -> list[NoteTitle]:
        labels = session.on(places, with_members)
        notes = session.collection.current(labels)
        context.cut("notes", len(notes) - _MAX_TITLES, "`codeweft notes list --about` gives all")
        return [
            NoteTitle(note.id, note.title, labels[note], session.record(note).stale)
            for note in notes[:_MAX_TITLES]
        ]

    try:
        if context.snapshot or not any(book.exists() for book in notebooks_of(context.root)):
            return []
        return notes_session(context, titles)
    except DamagedCacheError:
        raise
    except CodeweftError as error:
        context.notes.append(f"notes were not read: {error}")
        return []
