"""Copying a database that others may be reading."""

from contextlib import closing
from pathlib import Path

from codeweft.store.connection import connect, explained


def copy_database(original: Path, copy: Path) -> None:
    """The copy appears whole or not at all."""
    partial = copy.with_name(f"{copy.name}.part")
    with (
        explained(original),
        closing(connect(original)) as source,
        closing(connect(partial, create=True)) as target,
    ):
        target.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        source.backup(target)
    partial.replace(copy)
