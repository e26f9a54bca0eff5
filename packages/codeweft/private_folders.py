"""Folders that only their user can read. The status line imports this, so it imports little."""

import os
import sys


def make_private(folder: str | os.PathLike[str]) -> None:
    """Make the folder, or close an existing one to other users."""
    os.makedirs(folder, 0o700, exist_ok=True)
    if os.stat(folder).st_mode & 0o077:
        try:
            os.chmod(folder, 0o700)
        except OSError:
            return  # not every file system has modes


def belongs_to_another(path: str | os.PathLike[str]) -> bool:
    return sys.platform != "win32" and os.path.exists(path) and os.stat(path).st_uid != os.geteuid()


def user_data() -> str:
    variables = ("XDG_DATA_HOME", "APPDATA") if sys.platform == "win32" else ("XDG_DATA_HOME",)
    chosen = next(filter(os.path.isabs, (os.environ.get(name, "") for name in variables)), None)
    usual = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
    return os.path.realpath(os.path.join(chosen or os.path.expanduser(usual), "codeweft"))
