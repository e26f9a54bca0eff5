"""Finding the root of a repository."""

import os
from collections.abc import Sequence
from pathlib import Path

from codeweft_model.errors import CodeweftError, UsageError

OUR_FOLDER = ".codeweft"
SNAPSHOT_SUFFIX = ".weft"


def existing_folder(path: Path) -> Path:
    try:
        folder = Path(os.path.expanduser(path)).resolve()
        os.scandir(folder).close()
        return folder
    except FileNotFoundError:
        problem = "does not exist"
    except NotADirectoryError:
        problem = "is not a folder"
    except (OSError, RuntimeError, ValueError) as error:
        problem = f"cannot be opened ({getattr(error, 'strerror', None) or error})"
    raise CodeweftError(f"{path} {problem}. Give the folder of a repository.")


def snapshot_file(path: str | os.PathLike[str]) -> Path:
    file = Path(os.path.expanduser(path))
    if os.path.isdir(file):
        raise CodeweftError(f"{file} is a folder. Give a file that `codeweft snapshot` wrote.")
    return file


def default_root() -> Path:
    here = existing_folder(Path())
    if _holds_too_much(here):
        raise CodeweftError(f"{here} is not in a repository. Give the folder to answer from.")
    return _nearest_root(here) or here


def checkout_at(path: str | None, default: Path | None) -> Path:
    """The root for a tool call. It must be a checkout or indexed, since we write an index there."""
    if not path:
        if default is None:
            raise UsageError("codeweft was not started in a repository: set `root` to one")
        return default
    try:
        folder = existing_folder((default or Path()) / os.path.expanduser(path))
    except CodeweftError as error:
        raise CodeweftError(f"`root`: {error}") from None
    root = _nearest_root(folder)
    if default and folder.is_relative_to(default) and not (root and root.is_relative_to(default)):
        return default
    if root is None:
        raise CodeweftError(
            f"`root` must be a git checkout, or a folder that `codeweft build` has indexed; "
            f"{folder} is neither."
        )
    return root


def name_of(place: Path) -> str:
    """The name of a folder, or of a snapshot without its suffix."""
    return place.name.removesuffix(SNAPSHOT_SUFFIX)


def select_root(name: str | None, places: Sequence[Path]) -> Path:
    """The folder or snapshot that a tool call's `root` names.

    Only those in `places` are allowed.
    """
    fitting = (at for at in places if not name or name in (name_of(at), at.name, str(at)))
    if found := next(fitting, None):
        return found
    raise UsageError(f"leave `root` out, or set it to {' or '.join(map(name_of, places))}")


def checkout_around(root: Path) -> Path | None:
    """The enclosing checkout, if the root is a subfolder of one."""
    checkouts = (folder for folder in (root, *root.parents) if os.path.exists(folder / ".git"))
    nearest = next(checkouts, root)
    return None if nearest == root or _holds_too_much(nearest) else nearest


def _nearest_root(start: Path) -> Path | None:
    """The closest checkout, worktree or indexed folder at or above `start`."""
    for folder in (start, *start.parents):
        if any(os.path.exists(folder / mark) for mark in (".git", OUR_FOLDER)):
            return None if _holds_too_much(folder) else folder
    return None


def _holds_too_much(folder: Path) -> bool:
    return folder in (folder.parent, Path(os.path.realpath(os.path.expanduser("~"))))
