"""The index that a path stands for."""

import os
from pathlib import Path

from codeweft.index.index import Index
from codeweft.index.progress import Report
from codeweft.workspace.layout import is_federation
from codeweft.workspace.root import SNAPSHOT_SUFFIX, existing_folder


def place_of(path: Path) -> Path:
    """A snapshot, if it is named like one, or else a folder that exists."""
    is_snapshot = path.suffix == SNAPSHOT_SUFFIX and not os.path.isdir(path)
    return path if is_snapshot else existing_folder(path)


def open_index(path: Path, report: Report = lambda _: None) -> Index:
    """Of a folder's files, of the repositories in a folder, or of a snapshot."""
    if not os.path.isdir(path):
        from codeweft.index.snapshots.snapshot import Snapshot

        return Snapshot(path, report)
    if is_federation(path):
        from codeweft.index.multi_repo import Federation

        return Federation(path, report)
    return Index(path, report)
