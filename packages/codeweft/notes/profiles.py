"""Personal collections of notes, outside any repository."""

import os
import re
from pathlib import Path

import msgspec

from codeweft.notes.note import MalformedError, NotFoundError, new_id
from codeweft.notes.settings import change_settings, data_folder, settings
from codeweft.notes.storage.collection import with_collection
from codeweft.notes.storage.notebook import Notebook
from codeweft.private_folders import make_private
from codeweft.workspace.files.atomic_write import explaining
from codeweft.workspace.files.reading import decode
from codeweft_model.errors import CodeweftError, UnindexableError, UsageError

_FORMAT = 1
_MAX_NAME = 64
# Names that are valid file names on every operating system.
_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9_-]*")


class Profile(msgspec.Struct, frozen=True):
    name: str
    notes: int
    current: bool


class Copied(msgspec.Struct, frozen=True):
    """What an import or a merge did."""

    added: list[str]  # ids
    present: int  # how many were there already
    skipped: dict[str, str]  # the reason, by id or file


class Archive(msgspec.Struct, frozen=True):
    """A profile as JSON data."""

    format: int
    notes: dict[str, str]  # the text of each file, by id
    skipped: dict[str, str] = {}  # the reason, by file


class Profiles:
    """The user's profiles. The one in use is read along with any repository's notes."""

    def list(self) -> list[Profile]:
        current = self.current()
        names = sorted(os.listdir(_folder())) if _folder().is_dir() else []
        books = (_notebook(name) for name in names if _is_name(name) and _home(name).is_dir())
        return [
            Profile(
                book.profile, with_collection([book], lambda s: s.size[0]), book.profile == current
            )
            for book in books
        ]

    def current(self) -> str | None:
        name = settings().profile
        return name if _is_name(name) and _home(name).is_dir() else None

    def add(self, name: str) -> None:
        if os.path.lexists(_home(name)):
            raise UsageError(f"there is a profile {name} already.")
        with explaining(f"make {_home(name)}"):
            make_private(data_folder())
            _notebook(name).folder.mkdir(parents=True, exist_ok=True)

    def use(self, name: str | None) -> None:
        """With None, no profile is in use."""
        change_settings(profile="" if name is None else existing(name).profile)

    def remove(self, name: str, *, force: bool = False) -> None:
        """Remove a profile. One that is not empty needs `force`."""
        import shutil

        notebook = existing(name)
        if not force and notebook.exists() and any(notebook.folder.iterdir()):
            raise UsageError(f"the profile {name} holds notes. Export them, or use --force.")
        if self.current() == name:
            self.use(None)
        with explaining(f"remove {notebook.home}"):
            shutil.rmtree(notebook.home)

    def export(self, name: str) -> Archive:
        notebook = existing(name)
        notes, skipped = with_collection(
            [notebook], lambda collection: (collection.all(), collection.problems())
        )
        try:
            return Archive(_FORMAT, {note.id: notebook.text(note.id) for note in notes}, skipped)
        except UnindexableError as error:
            raise CodeweftError(f"a note of {name} has just changed ({error}). Retry.") from None

    def import_(self, name: str, archive: Archive | bytes | str) -> Copied:
        """Import an archive, or its JSON, into a profile, creating the profile if needed.

        No note is overwritten: if an id is taken by a different note, both are kept.
        """
        from codeweft.notes.storage.markdown import parse

        notebook, archive = _notebook(name), _checked(archive)
        added, present, skipped = [], 0, dict(archive.skipped)
        with explaining(f"make {notebook.home}"):
            make_private(data_folder())
            notebook.folder.mkdir(parents=True, exist_ok=True)
        texts = set(self.export(name).notes.values())
        with notebook.locked():
            for id_, text in archive.notes.items():
                try:
                    title = parse(id_, text).title
                except (MalformedError, UnicodeError) as error:
                    skipped[id_] = str(error)
                    continue
                if text in texts:
                    present += 1
                    continue
                free = id_
                while not _is_name(free) or os.path.lexists(notebook.path_of(free)):
                    free = new_id(title)
                notebook.put(free, text)
                added.append(free)
        return Copied(added, present, skipped)

    def merge(self, source: str, target: str) -> Copied:
        """Copy the notes of one profile into another. The source stays as it is."""
        return self.import_(existing(target).profile, self.export(source))


def in_use() -> Notebook | None:
    name = Profiles().current()
    return _notebook(name) if name else None


def existing(name: str) -> Notebook:
    if not _home(name).is_dir():
        raise NotFoundError(
            f"there is no profile {name}. `codeweft notes profile list` lists them."
        )
    return _notebook(name)


def _checked(archive: Archive | bytes | str) -> Archive:
    if not isinstance(archive, Archive):
        try:
            text = archive if isinstance(archive, str) else decode(archive)
            archive = msgspec.json.decode(text, type=Archive)
        except (UnindexableError, msgspec.MsgspecError, UnicodeError, RecursionError) as error:
            raise UsageError(f"this is not the export of a profile: {error}.") from None
    if archive.format != _FORMAT:
        raise UsageError("this was exported by a newer codeweft. Upgrade this one.")
    return archive


def _notebook(name: str) -> Notebook:
    return Notebook(_home(name), name)


def _home(name: str) -> Path:
    if not _is_name(name):
        raise UsageError(
            f"{name[:80]!r} cannot name a profile: use up to {_MAX_NAME} lowercase letters, "
            "digits, - and _."
        )
    return _folder() / name


def _is_name(name: str) -> bool:
    return len(name) <= _MAX_NAME and bool(_NAME.fullmatch(name))


def _folder() -> Path:
    return data_folder() / "profiles"
