"""Where the cache is, and whether to believe it.

The databases are named after the inode and change time of a marker file that we made, and
after our own code. So one that came with the repository, or from another version, is never
opened; and replacing the marker discards a damaged one, without a race between processes.
"""

import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_MARKER = ".gitignore"
_MARKER_TEXT = "*\n"
_LOCK_POLL = 0.02  # seconds
# All that decides what the cache holds.
_PACKAGES = ("codeweft_model", "codeweft_sitter")
_OWN_FOLDERS = ("index", "store", "workspace")


class Cache:
    def __init__(self, root: Path, folder_in_root: Path) -> None:
        self.folder = folder_in_root
        self.displaced: str | None = None  # why it is not in the repository
        if problem := _unusable(folder_in_root):
            digest = zlib.crc32(os.fsencode(root))
            self.folder = _user_cache() / "codeweft" / f"{root.name}-{digest:08x}"
            self.displaced = f"{problem}, so the index is kept in {self.folder}"

    def token(self) -> str | None:
        try:
            info = os.lstat(self.folder / _MARKER)
        except OSError:
            return None
        identity = f"{info.st_ino} {info.st_ctime_ns} {info.st_mtime_ns} {_program()}"
        return f"{zlib.crc32(identity.encode()):08x}"

    def graph(self, token: str) -> Path:
        return self.folder / f"graph-{token}.db"

    def facts(self, token: str) -> Path:
        return self.folder / f"facts-{token}.db"

    @contextmanager
    def lock(self, name: str, keep_waiting: Callable[[], bool]) -> Iterator[bool]:
        """Whether the lock was had. The system frees it if we are killed."""
        from filelock import FileLock, Timeout

        self.folder.mkdir(parents=True, exist_ok=True)
        path = self.folder / f"{name}.lock"
        if path.is_symlink():
            path.unlink()
        lock, patience = FileLock(path), 0.0
        while True:
            try:
                lock.acquire(timeout=patience, poll_interval=_LOCK_POLL)
                break
            except Timeout:
                patience = 0.25
                if not keep_waiting():
                    yield False
                    return
        try:
            yield True
        finally:
            lock.release()

    def prepare(self, discard: str | None = None) -> str:
        """The token to write under: a new one if need be. Call this with the write lock held."""
        token = self.token()
        if token and token != discard and self.graph(token).exists():
            return token
        fresh = self.folder / f"{_MARKER}.{os.getpid()}"
        fresh.unlink(missing_ok=True)
        fresh.write_text(_MARKER_TEXT, encoding="utf-8")
        fresh.replace(self.folder / _MARKER)
        for path in self.folder.glob("*.db*"):
            with suppress(OSError):  # Windows keeps a file that another process has open
                path.unlink()
        return self.token() or ""


def _unusable(folder: Path) -> str | None:
    for each in (folder.parent, folder):
        if each.is_symlink() or (each.exists() and not each.is_dir()):
            return f"{each} is not a plain folder"
    existing = next(each for each in (folder, *folder.parents) if each.exists())
    return None if os.access(existing, os.W_OK) else f"{existing} is read-only"


def _user_cache() -> Path:
    if chosen := os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA"):
        return Path(chosen)
    return Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache")


@cache
def _program() -> int:
    specs = (find_spec(name) for name in _PACKAGES)
    tops = [os.path.dirname(spec.origin) for spec in specs if spec and spec.origin]
    tops += (os.path.join(Path(__file__).parents[1], name) for name in _OWN_FOLDERS)
    checksum = 0
    for top in tops:
        for folder, folders, names in os.walk(top):
            folders[:] = sorted(name for name in folders if name != "__pycache__")
            for name in sorted(names):
                with open(os.path.join(folder, name), "rb") as file:
                    checksum = zlib.crc32(file.read(), checksum)
    return checksum
