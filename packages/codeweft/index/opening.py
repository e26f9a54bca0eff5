"""Opening the right kind of index for a path."""

import os
from pathlib import Path

from codeweft.index.index import Index
from codeweft.index.progress import Report
from codeweft.workspace.layout import is_multi_repo
from codeweft.workspace.root import SNAPSHOT_SUFFIX, existing_folder


def resolve_root(path: Path) -> Path:
    """Return the path if it is named like a snapshot. Otherwise it must be an existing folder."""
    is_snapshot = path.suffix == SNAPSHOT_SUFFIX and not os.path.isdir(path)
    return path if is_snapshot else existing_folder(path)


def open_index(path: Path, report: Report = lambda _: None) -> Index:
    """Open the index of one repository, of a folder of repositories, or of a snapshot."""
    if not os.path.isdir(path):
        from codeweft.index.snapshots.snapshot import Snapshot

        return Snapshot(path, report)
    if is_multi_repo(path):
        from codeweft.index.multi_repo import MultiRepoIndex

        return MultiRepoIndex(path, report)
    return Index(path, report)
