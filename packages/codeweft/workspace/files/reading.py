"""Reading and decoding files, and detecting whether they have changed."""

import hashlib
import os
import re
import stat
import time
from collections.abc import Mapping
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from typing import AnyStr

from codeweft.workspace.files.secret_files import without_secrets
from codeweft_model.errors import UnindexableError

MAX_BYTES = 16 * 1024 * 1024

# Stamps that no file has.
UNSURE, MISSING = 0, -1

_SECOND = 10**9
_FIRST_LINE = 256  # bytes
_STAMPED = attrgetter("st_size", "st_mtime_ns", "st_ctime_ns", "st_ino")
_MINIFIED_NAME = re.compile(r"[.-]min\.(?:[cm]?js|css)$")


def stamp(path: str | bytes, since: int) -> int:
    """A number that changes when the file does.

    It is `UNSURE` if the file changed after `since`, or so shortly before it that another change
    could get the same timestamp.
    """
    try:
        info = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return MISSING
    except OSError:
        return UNSURE
    modified, changed = info.st_mtime_ns, info.st_ctime_ns
    tick = _SECOND // 20 if modified % _SECOND or changed % _SECOND else 2 * _SECOND
    for moment in (modified, changed):
        if moment > since - tick and moment < time.time_ns() + tick:
            return UNSURE
    return hash(_STAMPED(info)) or 1


def differing(prefix: AnyStr, stamps: Mapping[AnyStr, int]) -> list[AnyStr]:
    """The paths that may not have these stamps. Every query runs this, so it is one tight loop."""
    found, lstat, fields = [], os.lstat, _STAMPED
    for path, known in stamps.items():
        try:
            if hash(fields(lstat(prefix + path))) != known:
                found.append(path)
        except OSError:
            found.append(path)
    return found


def read_bytes(root: Path, path: str, most: int = -1) -> bytes:
    """Read a file of the repository, with private keys and `.env` values removed."""
    full = os.path.normpath(os.path.join(root, path))
    try:
        if os.path.normcase(os.path.realpath(full)) != os.path.normcase(full):
            raise UnindexableError("a symbolic link")
        info = os.stat(full)
        if not stat.S_ISREG(info.st_mode):
            raise UnindexableError("not a regular file")
        if info.st_size > MAX_BYTES:
            raise UnindexableError(f"larger than {MAX_BYTES >> 20} MiB")
        if _MINIFIED_NAME.search(path):
            raise UnindexableError("minified, by its name")
        with open(full, "rb") as file:
            return without_secrets(path, file.read(most), decode)
    except OSError as error:
        raise UnindexableError(f"cannot be read: {error.strerror}") from None


def first_line(root: Path, path: str) -> str:
    """The start of the first line, as far as the system reads it to find an interpreter."""
    with suppress(UnindexableError):
        return first_line_of(read_bytes(root, path, _FIRST_LINE))
    return ""


def first_line_of(data: bytes) -> str:
    return data[:_FIRST_LINE].partition(b"\n")[0].decode("utf-8-sig", "replace")


def digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=12).hexdigest()


def decode(data: bytes) -> str:
    """The text, without a byte order mark and with bare line feeds."""
    return _decoded(data).replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ")


def _decoded(data: bytes) -> str:
    # A stray NUL can stand in a string literal. More of them mean UTF-16, UTF-32 or no text.
    if data.count(0) <= max(1, len(data) / 1000):
        with suppress(UnicodeError):
            return data.decode("utf-8-sig")
    lines = [] if 0 in data else data.split(b"\n")
    # Other encodings are seldom valid UTF-8: if half of the lines are, the rest have stray bytes.
    valid = ["\ufffd" not in line.decode(errors="replace") for line in lines if not line.isascii()]
    if 0 < len(valid) <= 2 * sum(valid):
        return data.decode("utf-8-sig", "replace")
    import chardet  # slow to load, and most repositories never need it

    # Sample the non-ASCII lines, and the first two, which may declare the encoding.
    sample = b"\n".join(line for n, line in enumerate(lines) if n < 2 or not line.isascii())
    if encoding := chardet.detect(sample or data, prefer_superset=True)["encoding"]:
        return data.decode(encoding, "replace")
    raise UnindexableError("binary")
