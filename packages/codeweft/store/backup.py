"""Copying a database that others may be reading."""

from contextlib import closing
from pathlib import Path

from codeweft.store.connection import connect, explained


def copy_database(original: Path, copy: Path) -> None:
    with (
        explained(copy),
        closing(connect(original)) as source,
        closing(connect(copy, create=True)) as target,
    ):
        # The copy is temporary, so it need not survive a crash.
        target.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        source.backup(target)
