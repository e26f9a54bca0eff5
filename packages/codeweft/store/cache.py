"""The cache's location, and which databases in it are valid.

A database's name holds a token: a checksum of our code, the grammars, and the inode and change time
of a marker file that we created. So a database that came with the repository, or from another
version, is never opened. Replacing the marker discards a damaged database without a race between
processes.
"""

import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from codeweft.private_folders import belongs_to_another, make_private, user_folder
from codeweft_model.errors import CodeweftError

_MARKER = ".gitignore"
_MARKER_TEXT = "*\n"
_MAX_PATH = 480  # bytes; SQLite opens no path of over 512, with the name of a journal
_LOCK_POLL = 0.02  # seconds
# The code that fills the cache. A change to any of it invalidates the cache.
_PACKAGES = ("codeweft_model", "codeweft_sitter")
_OWN_FOLDERS = ("index", "notes", "store", "workspace")
_LIBRARIES = ("tree_sitter", "chardet")  # how their names start; the grammars are among them


class Cache:
    def __init__(self, root: Path, folder_in_root: Path, kind: str = "") -> None:
        """Databases that were made as another `kind` are not opened."""
        self._kind = kind
        self._in_root = folder_in_root
        self._elsewhere = cache_elsewhere(root)

    @property
    def folder(self) -> Path:
        """Chosen each time, since a change of branch can put a link in its place."""
        return self._elsewhere if _unusable(self._in_root) else self._in_root

    @property
    def displaced(self) -> str | None:
        """Why the cache is outside the repository, or None if it is inside."""
        problem = _unusable(self._in_root)
        return problem and f"{problem}, so the index is kept in {self._elsewhere}"

    def token(self) -> str | None:
        try:
            info = os.lstat(self.folder / _MARKER)
        except OSError:
            return None
        identity = f"{info.st_ino} {info.st_ctime_ns} {info.st_mtime_ns} {_program()}{self._kind}"
        return f"{zlib.crc32(identity.encode()):08x}"

    def graph(self, token: str) -> Path:
        return self.folder / f"graph-{token}.db"

    def facts(self, token: str) -> Path:
        return self.folder / f"facts-{token}.db"

    @contextmanager
    def lock(self, name: str, keep_waiting: Callable[[], bool]) -> Iterator[bool]:
        """Yield whether the lock was acquired. The system releases it if we are killed."""
        from filelock import FileLock, Timeout

        with self._explaining_errors():
            self._make_folder()  # first, since a new one may turn out to belong to another user
        path = self.folder / f"{name}.lock"
        lock, patience = FileLock(path), 0.0
        while not lock.is_locked and (not patience or keep_waiting()):
            with self._explaining_errors():
                self._make_folder()  # again, if it was removed meanwhile
                if path.is_symlink():
                    path.unlink()
                with suppress(Timeout, FileNotFoundError):
                    lock.acquire(timeout=patience, poll_interval=_LOCK_POLL)
            patience = 0.25
        try:
            yield lock.is_locked
        finally:
            lock.release()

    def prepare(self, discard: str | None = None) -> str:
        """Return the token to write under, renewed if necessary. The write lock must be held."""
        token = self.token()
        if token and token != discard and self.graph(token).exists():
            return token
        fresh = self.folder / f"{_MARKER}.new"
        with self._explaining_errors():
            fresh.unlink(missing_ok=True)
            fresh.write_text(_MARKER_TEXT, encoding="utf-8")
            fresh.replace(self.folder / _MARKER)
        for path in self.folder.glob("*.db*"):
            with suppress(OSError):  # Windows keeps a file that another process has open
                path.unlink()
        return self.token() or ""

    def _make_folder(self) -> None:
        """The folder is private, since the index holds text that other users may not read."""
        folder, shared = self.folder, _user_cache()
        if folder.is_relative_to(shared):
            make_private(shared)
        make_private(folder)

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            problem = _unusable(self._in_root)
            fix = f" {problem}, so set XDG_CACHE_HOME to a folder for it." if problem else ""
            raise CodeweftError(
                f"cannot write the index in {self.folder}: {error.strerror or error}.{fix}"
            ) from error


def cache_elsewhere(path: Path, group: str = "") -> Path:
    """The folder for `path` in the user's cache."""
    return _user_cache() / group / f"{path.name[:60]}-{zlib.crc32(os.fsencode(path)):08x}"


def _unusable(folder: Path) -> str | None:
    if len(bytes(folder)) > _MAX_PATH:
        return "the repository's path is too long for SQLite"
    for each in (folder.parent, folder):
        if os.path.islink(each) or (os.path.exists(each) and not os.path.isdir(each)):
            return f"{each} is not a plain folder"
    if belongs_to_another(folder):
        return f"{folder} belongs to another user"
    existing = next(filter(os.path.exists, (folder, *folder.parents)), folder)
    return None if os.access(existing, os.W_OK | os.X_OK) else f"{existing} is read-only"


def _user_cache() -> Path:
    return Path(os.path.abspath(user_folder("cache")))


@cache
def _program() -> int:
    specs = (find_spec(name) for name in _PACKAGES)
    tops = [os.path.dirname(spec.origin) for spec in specs if spec and spec.origin]
    tops += (os.path.join(Path(__file__).parents[1], name) for name in _OWN_FOLDERS)
    checksum = sys.version_info.minor  # it decides which modules are standard
    for top in tops:
        for folder, folders, names in os.walk(top):
            folders[:] = sorted(name for name in folders if name != "__pycache__")
            for name in sorted(names):
                with open(os.path.join(folder, name), "rb") as file:
                    checksum = zlib.crc32(file.read(), checksum)
    return zlib.crc32(" ".join(_library_releases()).encode(), checksum)


def _library_releases() -> list[str]:
    """Read versions from `*-info` folder names, since `importlib.metadata` is slow to load."""
    names: set[str] = set()
    for folder in filter(os.path.isabs, sys.path):
        with suppress(OSError):
            names.update(os.listdir(folder))
    return sorted(n for n in names if n.startswith(_LIBRARIES) and n.endswith("-info"))
