"""One folder of notes. The files are the source of truth, and the index is updated on demand."""

import os
import time
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from codeweft.notes.indexing.terms import terms_of_notes
from codeweft.notes.note import Draft, MalformedError, Note, Pin, new_id, tag_of
from codeweft.store.cache import Cache
from codeweft.store.notes import Catalog, Content, LinkKind, opened_catalog
from codeweft.workspace.files.atomic_write import explaining, write_whole
from codeweft.workspace.files.reading import MISSING, UNSURE, decode, digest, read_bytes, stamp
from codeweft.workspace.state import require_plain
from codeweft_model.errors import CodeweftError, UnindexableError, UsageError

if TYPE_CHECKING:
    from codeweft.notes.indexing.embedder import Embedder

_ENDING = ".md"
_BATCH = 200  # notes embedded per transaction, and so the most work that a kill can lose
# Keys in the index's settings: a hash of the file listing, the model of the stored vectors, and
# that model again once every note is embedded.
_LISTING, _MODEL, _EMBEDDED = "listing", "model", "embedded"


class Notebook:
    def __init__(self, home: Path, profile: str = "") -> None:
        """`home` holds the folders `notes`, `cache` and `state`."""
        self.home = home
        self.profile = profile
        self.folder = home / "notes"
        self._cache = Cache(self.folder, home / "cache" / "notes")

    def exists(self) -> bool:
        if not os.path.lexists(self.folder):
            return False
        require_plain(self.home, self.folder)
        return True

    def path_of(self, id_: str) -> Path:
        return self.folder / f"{id_}{_ENDING}"

    def text(self, id_: str) -> str:
        return decode(read_bytes(self.folder, f"{id_}{_ENDING}"))

    def add(self, draft: Draft) -> Note:
        from codeweft.notes.storage.markdown import parse, text_of

        id_ = new_id(draft.title)
        while os.path.lexists(self.path_of(id_)):
            id_ = new_id(draft.title)
        text = text_of(msgspec.structs.replace(draft, created=time.strftime("%Y-%m-%d")))
        try:
            note = parse(id_, text)
        except MalformedError as error:
            raise UsageError(f"the note cannot be saved: {error}.") from None
        self.put(id_, text)
        return msgspec.structs.replace(note, profile=self.profile)

    def put(self, id_: str, text: str) -> None:
        require_plain(self.home, self.folder)
        write_whole(self.path_of(id_), text.encode())

    def reanchor(self, note: Note, about: Sequence[str], seen: Mapping[str, Pin]) -> Note:
        """Rewrite a note's symbols and their pins."""
        from codeweft.notes.storage.markdown import parse, reanchored

        path = self.path_of(note.id)
        with self.locked():
            try:
                data = read_bytes(self.folder, path.name)
                before, text = parse(note.id, decode(data)), reanchored(decode(data), about, seen)
                after = parse(note.id, text)
            except (UnindexableError, MalformedError) as error:
                raise CodeweftError(f"{path} was left as it is: {error}.") from None
            if before.about != note.about:
                raise CodeweftError(f"{path} has just been changed by another process. Try again.")
            write_whole(path, text.replace("\n", "\r\n" if b"\r" in data else "\n").encode())
        return msgspec.structs.replace(after, profile=self.profile)

    def delete(self, note: Note) -> None:
        with self.locked(), explaining(f"delete {self.path_of(note.id)}"):
            self.path_of(note.id).unlink(missing_ok=True)

    @contextmanager
    def locked(self) -> Iterator[None]:
        with self._cache.lock("write", lambda: True):
            yield

    @contextmanager
    def catalog(self, embedder: "Embedder | None") -> Iterator[Catalog]:
        """Open the index, updated from the files. With an embedder, every note has vectors."""
        stamps, token = self._stamps(), self._cache.token()
        if token and self._cache.graph(token).exists():
            with opened_catalog(self._cache.graph(token)) as catalog:
                if _is_current(catalog, stamps, embedder):
                    yield catalog
                    return
        with self.locked():
            path = self._cache.graph(self._cache.prepare())
            with opened_catalog(path, write=True) as catalog:
                self._update(catalog, self._stamps())
            is_unfinished = True
            while embedder and is_unfinished:
                with opened_catalog(path, write=True) as catalog:
                    is_unfinished = _embed_some(catalog, embedder)
        with opened_catalog(path) as catalog:
            yield catalog

    def discard_index(self) -> None:
        with self.locked():
            self._cache.prepare(discard=self._cache.token())

    def _stamps(self) -> dict[str, int]:
        """Stamps by file name.

        Each file is checked, since an edit leaves the folder's mtime alone.
        """
        prefix, now = os.path.join(self.folder, ""), time.time_ns()
        with explaining(f"read {self.folder}"), os.scandir(self.folder) as entries:
            names = [e.name for e in entries if e.name.endswith(_ENDING) or e.is_dir()]
        return {name: stamp(prefix + name, now) for name in names if name[0] != "."}

    def _update(self, catalog: Catalog, stamps: dict[str, int]) -> None:
        known, fresh = catalog.files(), list[tuple[Note, int, str]]()
        for name, now in stamps.items():
            id_ = _id_of(name)
            was, old_digest = known.pop(id_, (MISSING, ""))
            if now == was != UNSURE:
                continue
            try:
                text = self._text_of_file(name)
                if (new_digest := digest(text.encode())) == old_digest:
                    catalog.restamp(id_, now)
                    continue
                fresh.append((_parser()(id_, text), now, new_digest))
                catalog.remove(id_)
            except (UnindexableError, MalformedError) as error:
                catalog.remove(id_)
                catalog.add_problem(id_, now, str(error))
        for id_ in known:
            catalog.remove(id_)
        terms = terms_of_notes([note for note, *_ in fresh])
        for (note, now, new_digest), (head, body) in zip(fresh, terms, strict=True):
            content = Content(msgspec.msgpack.encode(note), head, body, _links(note))
            catalog.add(note.id, now, new_digest, content)
        catalog.set(_LISTING, _listing(stamps))
        if fresh:
            catalog.set(_EMBEDDED, None)

    def _text_of_file(self, name: str) -> str:
        if (self.folder / name).is_dir():
            raise MalformedError("notes are not read from subfolders")
        if f"{_id_of(name)}{_ENDING}" != name:
            raise MalformedError("its name is not valid UTF-8")
        return self.text(_id_of(name))


def file_name(id_: str) -> str:
    return id_ if id_.endswith("/") else f"{id_}{_ENDING}"


def decoded(record: bytes, profile: str = "") -> Note:
    note = msgspec.msgpack.decode(record, type=Note)
    return msgspec.structs.replace(note, profile=profile) if profile else note


def _parser() -> Callable[[str, str], Note]:
    """Import the parser lazily: YAML is slow to import, and most requests parse nothing."""
    from codeweft.notes.storage.markdown import parse

    return parse


def _id_of(name: str) -> str:
    name = name.encode("utf-8", "backslashreplace").decode()
    return name.removesuffix(_ENDING) if name.endswith(_ENDING) else f"{name}/"


def _listing(stamps: dict[str, int]) -> str:
    names = zlib.crc32(os.fsencode("/".join(stamps)))
    return f"{names} {hash(tuple(stamps.values()))}"


def _is_current(catalog: Catalog, stamps: dict[str, int], embedder: "Embedder | None") -> bool:
    return (
        catalog.exists()
        and UNSURE not in stamps.values()
        and catalog.setting(_LISTING) == _listing(stamps)
        and (not embedder or catalog.setting(_EMBEDDED) == embedder.identity)
    )


def _embed_some(catalog: Catalog, embedder: "Embedder") -> bool:
    """Embed one batch of notes. Return whether more may be left."""
    if catalog.setting(_MODEL) != embedder.identity:
        catalog.forget_vectors()
        catalog.set(_MODEL, embedder.identity)
    notes = list(map(decoded, catalog.without_vectors(_BATCH)))
    for note in notes:
        catalog.add_vectors(note.id, embedder.packed(note))
    is_unfinished = len(notes) == _BATCH
    catalog.set(_EMBEDDED, None if is_unfinished else embedder.identity)
    return is_unfinished


def _links(note: Note) -> list[tuple[LinkKind, str]]:
    values: dict[LinkKind, tuple[str, ...]] = {
        "keyword": note.keywords,
        "about": note.about,
        "supersedes": note.supersedes,
        "tag": (tag_of(note.id),),
    }
    return [(kind, value) for kind, each in values.items() for value in each if value]
