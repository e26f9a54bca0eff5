"""The folder for what cannot be rebuilt, and the count of tool calls that is kept in it.

State that came with the repository is neither read nor written: the user's own is then kept in
their data folder. The status line imports this, so it imports little.
"""

import os
import zlib

from codeweft.private_folders import make_private, user_data
from codeweft_model.errors import CodeweftError

STATE = os.path.join(".codeweft", "state")
# A byte for each call, so that any number of servers can add to it without a lock.
CALLS = "calls-1"
MARKER = ".gitignore"


def require_plain(*folders: str | os.PathLike[str]) -> None:
    for folder in folders:
        if os.path.islink(folder) or (os.path.exists(folder) and not os.path.isdir(folder)):
            raise CodeweftError(f"{folder} must be a plain folder, not a link or a file.")


def state_folder(root: str | os.PathLike[str], create: bool = False) -> str:
    """The state folder, private and git-ignored. Neither it nor its parent may be a link."""
    folder, elsewhere = os.path.join(root, STATE), state_elsewhere(root)
    require_plain(os.path.dirname(folder), folder)
    if _is_foreign(root) or (os.path.isdir(elsewhere) and not _holds_state(folder)):
        folder = elsewhere
    if create or os.path.isdir(folder):
        make_private(folder)
    if create and not os.path.lexists(marker := os.path.join(folder, MARKER)):
        with open(marker, "wb") as file:
            file.write(b"*\n")
    return folder


def state_file(root: str | os.PathLike[str], name: str) -> str | None:
    """The path of the user's state file `name`, or None. Git runs only if the file exists."""
    places = (os.path.join(root, STATE), state_elsewhere(root))
    if not any(os.path.lexists(os.path.join(place, name)) for place in places):
        return None
    path = os.path.join(state_folder(root), name)
    return path if os.path.lexists(path) else None


def state_elsewhere(root: str | os.PathLike[str]) -> str:
    path = os.path.realpath(root)
    name = f"{os.path.basename(path)[:60]}-{zlib.crc32(os.fsencode(path)):08x}"
    return os.path.join(user_data(), "state", name)


def state_displaced(root: str | os.PathLike[str]) -> str | None:
    """Why the state is not in the repository, once that has been found out."""
    if os.path.isdir(elsewhere := state_elsewhere(root)) and _is_foreign(root):
        return f"{STATE} came with the repository, so yours is kept in {elsewhere}"
    return None


def tighten_state(root: str | os.PathLike[str]) -> None:
    """Close existing state to other users, and find out whether it came with the repository."""
    try:
        state_folder(root)
    except (OSError, CodeweftError):
        return  # the code that needs the state reports the error


def _holds_state(folder: str) -> bool:
    try:
        return any(name != MARKER for name in os.listdir(folder))
    except OSError:
        return False


def _is_foreign(root: str | os.PathLike[str]) -> bool:
    folder = os.path.join(root, STATE)
    if not os.path.isdir(folder):
        return False
    from pathlib import Path

    from codeweft.workspace.git.provenance import came_with_clone

    real = Path(os.path.realpath(root))
    if os.access(folder, os.R_OK | os.X_OK) and not came_with_clone(real, real / STATE):
        return False
    try:
        make_private(state_elsewhere(root))  # tells the status line, which cannot run git
    except OSError:
        return True
    return True


def is_plain_file(path: str | os.PathLike[str]) -> bool:
    return os.path.isfile(path) and not os.path.islink(path)


def append_to_log(root: str | os.PathLike[str], name: str, data: bytes) -> None:
    """One write to the end of the file, which needs no lock."""
    try:
        path = os.path.join(state_folder(root, create=os.path.isdir(root)), name)
        if not os.path.lexists(path) or is_plain_file(path):
            with open(path, "ab", buffering=0) as file:
                file.write(data)
    except (OSError, CodeweftError):
        return  # a checkout may be read-only


def count_call(root: str | os.PathLike[str]) -> None:
    append_to_log(root, CALLS, b".")


def calls_made(root: str | os.PathLike[str]) -> int:
    try:
        is_in_doubt = os.path.isdir(state_elsewhere(root))
        folder = state_folder(root) if is_in_doubt else os.path.join(root, STATE)
        return os.lstat(os.path.join(folder, CALLS)).st_size
    except (OSError, CodeweftError):
        return 0
