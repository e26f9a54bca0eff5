"""The other worktrees of a checkout's repository."""

import os
from pathlib import Path

from codeweft.workspace.git.command import Git


def sibling_worktrees(root: Path) -> list[Path]:
    """The main checkout comes first."""
    if not (root / ".git").is_file() and not (root / ".git/worktrees").is_dir():
        return []
    lines = (Git(root).text("worktree", "list", "--porcelain") or "").splitlines()
    paths = (line.removeprefix("worktree ") for line in lines if line.startswith("worktree "))
    folders = (Path(os.path.realpath(path)) for path in paths)
    return [folder for folder in folders if folder != root and (folder / ".git").exists()]
