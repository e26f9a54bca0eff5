"""How the disk differs from the index, found without changing either."""

from msgspec import Struct, field
from msgspec.structs import replace

from codeweft.index.index import Index
from codeweft.store.graph.rows import FileRow
from codeweft.workspace.concept_pages import stale_pages
from codeweft.workspace.files.reading import digest, read_bytes
from codeweft_model.errors import DamagedCacheError, UnindexableError


class Drift(Struct, frozen=True):
    indexed: bool
    added: list[str] = []
    changed: list[str] = []
    removed: list[str] = []
    # Concept pages, each with its sources that have changed. They are no part of the index.
    stale_pages: dict[str, list[str]] = field(default={}, name="stalePages")

    @property
    def is_current(self) -> bool:
        return self.indexed and not (self.added or self.changed or self.removed)


def drift(index: Index) -> Drift:
    return replace(_of_index(index), stale_pages=stale_pages(index.root))


def _of_index(index: Index) -> Drift:
    try:
        with index.reading() as graph:
            if not graph:
                return Drift(indexed=False)
            found, files = index.scan(graph), graph.files()
    except DamagedCacheError:
        return Drift(indexed=False)
    added = [path for path in found.suspects if path not in files]
    changed = [p for p in found.suspects if p in files and _differs(index, files[p])]
    return Drift(True, added, changed, sorted(found.removed))


def _differs(index: Index, file: FileRow) -> bool:
    try:
        return digest(read_bytes(index.root, file.path)) != file.digest
    except UnindexableError:
        return file.digest is not None
