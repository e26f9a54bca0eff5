"""How the disk differs from the index, found without changing either."""

from msgspec import Struct

from codeweft.index.index import Index
from codeweft.store.rows import FileRow
from codeweft.workspace.reading import digest, read_bytes
from codeweft_model.errors import DamagedCacheError, UnindexableError


class Drift(Struct, frozen=True):
    indexed: bool
    added: list[str] = []
    changed: list[str] = []
    removed: list[str] = []

    @property
    def is_current(self) -> bool:
        return self.indexed and not (self.added or self.changed or self.removed)


def drift(index: Index) -> Drift:
    try:
        with index.reading() as graph:
            if not graph:
                return Drift(indexed=False)
            found, files = index.survey(graph), graph.files()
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
