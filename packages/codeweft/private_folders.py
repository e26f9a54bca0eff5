"""The user's folders, and keeping them private. The status line imports this: keep it light."""

import os
import sys

# For each kind: the variable on any system, the one on Windows, the default on macOS and elsewhere.
# `platformdirs` ignores XDG variables on Windows, has another config folder on macOS, and imports
# too much for the status line.
_USER_FOLDERS = {
    "cache": ("XDG_CACHE_HOME", "LOCALAPPDATA", "~/Library/Caches", "~/.cache"),
    "config": ("XDG_CONFIG_HOME", "APPDATA", "~/.config", "~/.config"),
    "data": ("XDG_DATA_HOME", "APPDATA", "~/Library/Application Support", "~/.local/share"),
}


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


def user_folder(kind: str) -> str:
    """Our folder for the user's `cache`, `config` or `data`. Relative variables are ignored."""
    xdg, windows, macos, other = _USER_FOLDERS[kind]
    variables = (xdg, windows) if sys.platform == "win32" else (xdg,)
    chosen = next(filter(os.path.isabs, (os.environ.get(name, "") for name in variables)), None)
    default = macos if sys.platform == "darwin" else other
    return os.path.join(chosen or os.path.expanduser(default), "codeweft")


def user_data() -> str:
    return os.path.realpath(user_folder("data"))
