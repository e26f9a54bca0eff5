"""Atomic file writes."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from codeweft_model.errors import CodeweftError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A kill leaves the old content or the new, and at most a hidden file beside it.

    A link is replaced, not followed. A file keeps its mode and, if it can, its owner.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    fresh = path.with_name(f".{os.urandom(6).hex()}.partial")
    old = path.stat() if path.is_file() and not path.is_symlink() else None
    mode = stat.S_IMODE(old.st_mode) if old else 0o666
    try:
        with open(fresh, "x+b", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if old:
            with suppress(OSError):  # not every file system has modes and owners
                fresh.chmod(mode)
                if chown := getattr(os, "chown", None):
                    chown(fresh, old.st_uid, old.st_gid)
        fresh.replace(path)
    finally:
        with suppress(OSError):
            fresh.unlink()


def write_whole(path: Path, data: bytes) -> None:
    with explaining(f"write {path}"), replacing(path) as file:
        file.write(data)


@contextmanager
def output_file(path: Path) -> Iterator[BinaryIO]:
    """For a path that the user gave, which may be a link, or a device such as /dev/null."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise CodeweftError(f"cannot write {path}: it is not a plain file")
    with explaining(f"write {path}"), replacing(Path(os.path.realpath(path))) as file:
        yield file


@contextmanager
def explaining(action: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CodeweftError(f"cannot {action}: {error.strerror or error}.") from None
