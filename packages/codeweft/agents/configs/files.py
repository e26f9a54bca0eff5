"""Reading a config so that it can be written back byte for byte, and where it may be written."""

import codecs
import json
import os
import stat
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from codeweft.workspace.files.atomic_write import replacing

ERRORS = (OSError, ValueError, RecursionError)  # of reading, parsing or writing one file

_MAX_BYTES = 4 << 20
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class Document(NamedTuple):
    text: str = ""
    mark: bytes = b""
    exists: bool = False

    def encoded(self, text: str) -> bytes:
        """We add only ASCII, so bytes that are not UTF-8 can pass through."""
        return self.mark + text.encode(_MARKS.get(self.mark, "utf-8"), "surrogateescape")


def read(path: Path) -> Document:
    try:
        info = path.stat()
    except FileNotFoundError:
        return Document()
    if not stat.S_ISREG(info.st_mode):
        raise ValueError("it is not a regular file")
    if info.st_size > _MAX_BYTES:
        raise ValueError(f"it is larger than {_MAX_BYTES >> 20} MiB")
    data = path.read_bytes()
    mark = next(filter(data.startswith, _MARKS), b"")
    text = data[len(mark) :].decode(_MARKS.get(mark, "utf-8"), "surrogateescape")
    if "\0" in text:
        raise ValueError("it is not text")
    return Document(text, mark, exists=True)


def reason(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    if isinstance(error, json.JSONDecodeError | tomllib.TOMLDecodeError):
        return f"it cannot be parsed: {error}"
    return getattr(error, "strerror", None) or str(error)


def target_of(path: Path, root: Path | None) -> Path:
    """The file to write. A repository's links are untrusted, so where they may lead is limited."""
    target = Path(os.path.realpath(path))
    if root is None or (target == path and _is_own(target, root)):
        return target
    if not _is_own(target, root):
        raise ValueError("a symbolic link leads out of the repository's files")
    if path.is_symlink() and not (target.is_file() and target.suffix == path.suffix):
        raise ValueError("it is a symbolic link to another kind of file")
    return target


def _is_own(path: Path, root: Path) -> bool:
    parts = path.relative_to(root).parts if path.is_relative_to(root) else [".git"]
    return ".git" not in map(str.lower, parts)


def missing_folders(path: Path) -> list[Path]:
    return [folder for folder in path.parents if not os.path.lexists(folder)]


def write(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def remove_if_empty(folders: list[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()
