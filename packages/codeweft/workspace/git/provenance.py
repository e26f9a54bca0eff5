"""Whether a folder came with a clone, which brings only what git tracks."""

from functools import lru_cache
from pathlib import Path

from codeweft.workspace.git.command import Git


def came_with_clone(root: Path, folder: Path) -> bool:
    checkout = next((each for each in (root, *root.parents) if (each / ".git").exists()), None)
    return checkout is not None and _is_tracked(checkout, folder, folder.stat().st_ctime_ns)


@lru_cache(maxsize=64)
def _is_tracked(checkout: Path, folder: Path, _changed: int) -> bool:
    """Whether git tracks the folder, in any letter case or as part of a submodule."""
    parent = folder.parent.relative_to(checkout).as_posix()
    listed = Git(checkout).text("ls-files", "-z", "--", f":(icase,literal){parent}") or ""
    own = f"{parent}/{folder.name}/".casefold()
    paths = (f"{path}/".casefold() for path in listed.split("\0")[:-1])
    return any(path.startswith(own) or own.startswith(path) for path in paths)
