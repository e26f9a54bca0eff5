"""Finding the root of a repository."""

from pathlib import Path

from codeweft_model.errors import CodeweftError

OUR_FOLDER = ".codeweft"


def existing_folder(path: Path) -> Path:
    try:
        folder = path.expanduser().resolve()
        if folder.is_dir():
            return folder
        problem = "is a file, not a folder" if folder.exists() else "does not exist"
    except (OSError, RuntimeError, ValueError) as error:
        problem = f"cannot be opened ({getattr(error, 'strerror', None) or error})"
    raise CodeweftError(f"{path} {problem}. Give the folder of a repository.")


def nearest_root(start: Path) -> Path | None:
    """The closest checkout, worktree or indexed folder at or above `start`."""
    marks = (".git", OUR_FOLDER)
    return next((f for f in (start, *start.parents) if any((f / m).exists() for m in marks)), None)


def default_root() -> Path:
    here = existing_folder(Path())
    root = nearest_root(here) or here
    if root in (root.parent, Path.home()):
        raise CodeweftError(f"{here} is not in a repository. Give the folder to answer from.")
    return root


def checkout_at(path: str, default: Path | None) -> Path:
    """The root that a tool call names. Not any folder will do, since we write an index there."""
    folder = existing_folder((default or Path()) / Path(path).expanduser())
    if folder == default:
        return folder
    root = nearest_root(folder)
    if default and folder.is_relative_to(default) and not (root and root.is_relative_to(default)):
        return default
    if root is None or root in (root.parent, Path.home()):
        raise CodeweftError(
            f"`root` must be a git checkout, or a folder that `codeweft build` has indexed; "
            f"{folder} is neither."
        )
    return root
