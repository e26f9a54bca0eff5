"""A `.weft` file: a signature, the format, the body's size and SHA-256, and then the body.

The body is gzip, with a JSON record on each line. It is checked before any of it is unpacked.
"""

import gzip
import hashlib
import os
import stat
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import msgspec

from codeweft.index.snapshots.records import AnyRecord, Header
from codeweft.workspace.files.atomic_write import output_file
from codeweft_model.errors import CodeweftError

FORMAT = 1

_SIGNATURE = b"\x89WEFT\r\n\x1a"
_PREAMBLE = struct.Struct(">8sIQ32s")
_MIB = 2**20
_MAX_RECORD = 128 * _MIB
# Real snapshots unpack to about six times their size.
_MAX_GROWTH, _FREE_GROWTH = 100, 256 * _MIB
_ANOTHER = "Create or download it again."


class InconsistentError(Exception):
    """The checksum is valid, but the records are not what codeweft writes."""


class Contents:
    """A snapshot that has passed its checks."""

    def __init__(self, body: BinaryIO, size: int, checksum: bytes) -> None:
        self.checksum = checksum.hex()
        self._room = _FREE_GROWTH + _MAX_GROWTH * size
        self.records = self._records(body)
        header = next(self.records, None)
        if not isinstance(header, Header):
            raise InconsistentError("it has no header")
        self.header = header

    def _records(self, body: BinaryIO) -> Iterator[AnyRecord]:
        decode = msgspec.json.Decoder(AnyRecord).decode
        with gzip.GzipFile(fileobj=body) as lines:
            try:
                while line := lines.readline(_MAX_RECORD + 1):
                    self._room -= len(line)
                    if len(line) > _MAX_RECORD or self._room < 0:
                        raise InconsistentError("it unpacks to more than is allowed")
                    yield decode(line)
            except (OSError, EOFError, zlib.error, ValueError, RecursionError) as error:
                raise InconsistentError(f"{error!s:.200}") from None


@contextmanager
def reading(path: Path) -> Iterator[Contents]:
    with _opened(path) as file:
        try:
            yield Contents(file, *_checked(path, file))
        except InconsistentError as error:
            raise CodeweftError(
                f"{path} is not a snapshot that this codeweft can read: {error}. "
                "If a newer codeweft wrote it, upgrade. Otherwise create it again."
            ) from None


def _opened(path: Path) -> BinaryIO:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise CodeweftError(f"{path} is not a file. Give one that `codeweft snapshot` wrote.")
        return open(path, "rb")
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise CodeweftError(f"cannot read the snapshot {path}: {reason}") from None


def _checked(path: Path, file: BinaryIO) -> tuple[int, bytes]:
    preamble = file.read(_PREAMBLE.size)
    if not _SIGNATURE.startswith(preamble[: len(_SIGNATURE)]):
        raise CodeweftError(f"{path} is not a snapshot. Give one that `codeweft snapshot` wrote.")
    if len(preamble) < _PREAMBLE.size:
        raise CodeweftError(f"{path} is cut short, at {len(preamble)} bytes. {_ANOTHER}")
    _, format_, size, checksum = _PREAMBLE.unpack(preamble)
    if format_ > FORMAT:
        raise CodeweftError(
            f"{path} is of format {format_}, and this codeweft reads up to {FORMAT}. "
            "Upgrade codeweft."
        )
    whole, present = _PREAMBLE.size + size, os.fstat(file.fileno()).st_size
    if present < whole:
        raise CodeweftError(f"{path} is cut short, at {present:,} of {whole:,} bytes. {_ANOTHER}")
    if not format_ or present > whole or _checksum(file) != checksum:
        raise CodeweftError(f"{path} is damaged or was altered: its checksum fails. {_ANOTHER}")
    file.seek(_PREAMBLE.size)
    return size, checksum


def _checksum(file: BinaryIO) -> bytes:
    file.seek(_PREAMBLE.size)
    sha = hashlib.sha256()
    while block := file.read(_MIB):
        sha.update(block)
    return sha.digest()


def write(path: Path, records: Iterable[AnyRecord]) -> None:
    encode = msgspec.json.Encoder().encode
    with output_file(path) as file:
        file.seek(_PREAMBLE.size)
        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as body:
            for record in records:
                body.write(encode(record) + b"\n")
        size, checksum = file.tell() - _PREAMBLE.size, _checksum(file)
        file.seek(0)
        file.write(_PREAMBLE.pack(_SIGNATURE, FORMAT, size, checksum))
