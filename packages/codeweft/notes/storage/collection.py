"""Several notebooks, opened for one request and read as one collection."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from codeweft.notes.note import Note, NotFoundError, tag_of
from codeweft.notes.storage.notebook import Notebook, decoded, file_name
from codeweft.store.notes import Catalog, LinkKind
from codeweft_model.errors import CodeweftError, DamagedCacheError, UsageError

if TYPE_CHECKING:
    from codeweft.notes.indexing.embedder import Embedder, Vectors

T = TypeVar("T")


class NoteCollection:
    def __init__(self, catalogs: dict[str, Catalog], embedder: "Embedder | None") -> None:
        self._catalogs = catalogs  # by profile
        self.embedder = embedder

    def all(self) -> list[Note]:
        return self._each(lambda catalog: catalog.records())

    def at(self, keys: Collection[tuple[str, str]]) -> list[Note]:
        return [
            decoded(record, profile)
            for profile, catalog in self._catalogs.items()
            for record in catalog.records(id_ for home, id_ in keys if home == profile)
        ]

    def linked(self, kind: LinkKind, values: Collection[str], limit: int = -1) -> list[Note]:
        return self._each(lambda catalog: catalog.linked(kind, values, limit))

    def with_id(self, text: str) -> list[Note]:
        """Find notes by id, tag or file name. The text is only looked up, never used as a path."""
        ids = [text, text.removesuffix(".md")]
        return self._each(lambda catalog: catalog.records(ids)) or self.linked("tag", ids)

    def named(self, text: str) -> Note:
        found = self.with_id(text)
        if len({note.id for note in found}) > 1:
            raise UsageError(f"{text} may mean {' or '.join(note.id for note in found)}.")
        if found:
            return found[0]
        for catalog in self._catalogs.values():
            for id_, problem in catalog.problems().items():
                if id_ == text.removesuffix(".md") or (text and tag_of(id_) == text):
                    raise CodeweftError(f"{file_name(id_)} is left as it is: {problem}.")
        raise NotFoundError(f"no note has the id {text[:200]!r}. `codeweft notes list` shows them.")

    def successors(self, note: Note) -> list[Note]:
        names = [name for name in (note.id, tag_of(note.id)) if name]
        found = self.linked("supersedes", names)
        return [each for each in found if each.profile == note.profile and each != note]

    def predecessors(self, note: Note) -> list[Note]:
        found = self.at([(note.profile, id_) for id_ in note.supersedes])
        found += self.linked("tag", note.supersedes)
        return [each for each in found if each.profile == note.profile and each != note]

    def latest(self, note: Note) -> list[Note]:
        """The notes that finally supersede a note: itself, if none does or they form a cycle."""
        seen, pending, last = {note}, [note], []
        while pending:
            later = self.successors(current := pending.pop())
            last += [] if later else [current]
            pending += (each for each in later if each not in seen)
            seen.update(later)
        return last or [note]

    def current(self, notes: Iterable[Note]) -> list[Note]:
        return [note for note in notes if self.latest(note) == [note]]

    def problems(self) -> dict[str, str]:
        """The reason that each malformed file was skipped."""
        return {
            f"{profile}:" * bool(profile) + file_name(id_): problem
            for profile, catalog in self._catalogs.items()
            for id_, problem in catalog.problems().items()
        }

    def link_counts(self, kind: LinkKind) -> Counter[str]:
        return sum((Counter(c.link_counts(kind)) for c in self._catalogs.values()), Counter())

    def frequencies(self, terms: Collection[str]) -> Counter[str]:
        return sum((Counter(c.frequencies(terms)) for c in self._catalogs.values()), Counter())

    @cached_property
    def size(self) -> tuple[int, int]:
        """How many notes there are, and how many terms they have in all."""
        sizes = [catalog.size() for catalog in self._catalogs.values()]
        return sum(notes for notes, _ in sizes), sum(terms for _, terms in sizes)

    def matching(self, terms: Collection[str], limit: int) -> list[tuple[str, str]]:
        catalogs = self._catalogs.items()
        return [(profile, id_) for profile, c in catalogs for id_ in c.matching(terms, limit)]

    def terms(self, note: Note) -> tuple[list[str], list[str]]:
        return self._catalogs[note.profile].terms(note.id)

    @cached_property
    def vectors(self) -> "Vectors | None":
        if not (self.embedder and self.size[0]):
            return None
        catalogs = self._catalogs.items()
        packed = {(p, id_): data for p, c in catalogs for id_, data in c.vectors().items()}
        return self.embedder.unpacked(packed)

    def _each(self, records: Callable[[Catalog], list[bytes]]) -> list[Note]:
        return [decoded(r, profile) for profile, c in self._catalogs.items() for r in records(c)]


def with_collection(
    notebooks: Sequence[Notebook],
    ask: Callable[[NoteCollection], T],
    embedder: "Embedder | None" = None,
) -> T:
    """Call `ask` with the open notebooks. It is retried if an index turns out to be damaged."""
    present = [notebook for notebook in notebooks if notebook.exists()]

    def attempt() -> T:
        with ExitStack() as stack:
            catalogs = {n.profile: stack.enter_context(n.catalog(embedder)) for n in present}
            return ask(NoteCollection(catalogs, embedder))

    try:
        return attempt()
    except DamagedCacheError:
        for notebook in present:
            notebook.discard_index()
    return attempt()
