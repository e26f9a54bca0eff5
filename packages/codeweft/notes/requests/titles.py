"""The titles of the notes about the symbols in a reply."""

from collections.abc import Sequence

from codeweft.notes.requests.records import NoteTitle
from codeweft.query.context import Inquiry
from codeweft.query.paths import Folder
from codeweft.store.graph.records import Node
from codeweft_model.errors import CodeweftError, DamagedCacheError

_MAX_TITLES = 8


def titles_about(
    inquiry: Inquiry, places: Sequence[Node | Folder], with_members: bool = False
) -> list[NoteTitle]:
    """In the order of the places. Trouble with notes never costs a reply about code."""
    from codeweft.notes.requests.session import Desk, at_desk, notebooks_of

    def titles(desk: Desk) -> list[NoteTitle]:
        labels = desk.on(places, with_members)
        notes = desk.shelf.current(labels)
        inquiry.cut("notes", len(notes) - _MAX_TITLES, "`codeweft notes list --about` gives all")
        return [
            NoteTitle(note.id, note.title, labels[note], desk.record(note).stale)
            for note in notes[:_MAX_TITLES]
        ]

    try:
        if inquiry.snapshot or not any(book.exists() for book in notebooks_of(inquiry.root)):
            return []
        return at_desk(inquiry, titles)
    except DamagedCacheError:
        raise
    except CodeweftError as error:
        inquiry.notes.append(f"notes were not read: {error}")
        return []
