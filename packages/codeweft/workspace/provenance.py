"""Whether a folder of state was written on this machine, or came with a clone or an archive.

A clone brings only what git tracks. Unpacking an archive gives each file its old time of
modification, but no program can set the time of a file's last change (on Windows, its creation).
"""

import os
import sys
from functools import lru_cache
from pathlib import Path

from codeweft.workspace.git import Git

_SECOND = 10**9
# How far apart the two times can be in a file that is written in place, and in one that is
# flushed to the disk and then renamed.
_IN_PLACE, _RENAMED = _SECOND // 20, 60 * _SECOND


def came_with(root: Path, folder: Path, marker: str) -> bool:
    """`marker` names a file of the folder that we write once, in place."""
    checkout = next((each for each in (root, *root.parents) if (each / ".git").exists()), None)
    if checkout and _is_tracked(checkout, folder, folder.stat().st_ctime_ns):
        return True
    if checkout == root and _was_made_here(root / ".git"):
        return False
    files = [file for file in folder.iterdir() if not file.name.startswith(".")]
    witnesses = [folder / marker] if (folder / marker).exists() else files
    is_copy = any(_was_copied(file, _IN_PLACE) for file in witnesses)
    return is_copy or any(_was_copied(file, _RENAMED) for file in files)


@lru_cache(maxsize=64)
def _is_tracked(checkout: Path, folder: Path, _changed: int) -> bool:
    """Also by another case of its name, or as a part of a submodule."""
    parent = folder.parent.relative_to(checkout).as_posix()
    listed = Git(checkout).text("ls-files", "-z", "--", f":(icase,literal){parent}") or ""
    own = f"{parent}/{folder.name}/".casefold()
    paths = (f"{path}/".casefold() for path in listed.split("\0")[:-1])
    return any(path.startswith(own) or own.startswith(path) for path in paths)


def _was_made_here(git: Path) -> bool:
    """An archive can hold a `.git` too. Git writes these files once, as it makes a checkout."""
    witness = git / "description" if git.is_dir() else git
    return witness.exists() and not _was_copied(witness, _IN_PLACE)


def _was_copied(file: Path, slack: int) -> bool:
    try:
        info = os.lstat(file)
    except FileNotFoundError:
        return False
    lag = info.st_ctime_ns - info.st_mtime_ns
    return (lag if sys.platform == "win32" else abs(lag)) > slack
