"""Opening a database, and translating SQLite's errors."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

import msgspec

from codeweft_model.errors import CodeweftError, DamagedCacheError

_BUSY_SECONDS = 60
_WAL_BYTES = 8 * 1024 * 1024
_OLDEST = "3.28"
_LACKS = ("no such module", "no such table: json_", "no such function", "in tokenizer")
_NO_LOCKS = "its file system lacks locks or shared memory, as a network folder may"
# The errors that are not corruption, by extended or primary result code.
_NOT_DAMAGE = {
    sqlite3.SQLITE_IOERR_LOCK: _NO_LOCKS,
    sqlite3.SQLITE_IOERR_SHMMAP: _NO_LOCKS,
    sqlite3.SQLITE_IOERR_SHMLOCK: _NO_LOCKS,
    sqlite3.SQLITE_PROTOCOL: _NO_LOCKS,
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full, or failing",
    sqlite3.SQLITE_READONLY: "it is read-only",
    sqlite3.SQLITE_BUSY: "another process holds it",
    sqlite3.SQLITE_TOOBIG: "a value is too large",
}


def connect(path: Path, create: bool = False) -> sqlite3.Connection:
    # Not Path.as_uri(), whose form for a network share SQLite refuses.
    address = f"file:{quote(bytes(path), safe='')}?mode={'rwc' if create else 'rw'}"
    connection = sqlite3.connect(address, timeout=_BUSY_SECONDS, uri=True, isolation_level=None)
    try:
        if create:
            connection.execute("PRAGMA page_size = 16384")
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = NORMAL")
            connection.execute(f"PRAGMA journal_size_limit = {_WAL_BYTES}")
            connection.execute("PRAGMA cache_size = -32768")  # KiB
    except sqlite3.Error:
        connection.close()
        raise
    return connection


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into ours."""
    try:
        yield
    except msgspec.DecodeError as error:
        raise DamagedCacheError(f"the cache in {path.parent} is damaged: {error}") from error
    except sqlite3.DatabaseError as error:
        if any(words in str(error) for words in _LACKS):
            raise CodeweftError(
                f"this Python's SQLite, {sqlite3.sqlite_version}, is not supported ({error}). "
                f"Use one that has {_OLDEST} or later, with FTS5 and JSON."
            ) from error
        code = getattr(error, "sqlite_errorcode", 0)
        cause = _NOT_DAMAGE.get(code) or _NOT_DAMAGE.get(code & 0xFF)
        if cause and path.exists():  # else it was removed under us
            raise CodeweftError(
                f"cannot use the index in {path.parent}: {cause}. The last good one is kept."
            ) from error
        raise DamagedCacheError(f"the cache in {path.parent} is damaged: {error}") from error


@contextmanager
def transaction(path: Path, write: bool, commit: bool = True) -> Iterator[sqlite3.Connection]:
    """Closing without the commit rolls back."""
    with explained(path), closing(connect(path, create=write)) as connection:
        connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        yield connection
        connection.execute("COMMIT" if commit else "ROLLBACK")
