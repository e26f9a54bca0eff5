"""The user's settings for notes, and the user's data folder. Neither is in a repository."""

import os
from pathlib import Path
from typing import Any

import msgspec

from codeweft.private_folders import make_private, user_data
from codeweft.workspace.files.atomic_write import explaining, write_whole
from codeweft.workspace.files.reading import decode
from codeweft_model.errors import CodeweftError, UnindexableError

_FORMAT = 1


class Settings(msgspec.Struct, frozen=True):
    format: int = _FORMAT
    profile: str = ""  # the active profile
    embedder: str = ""  # the model's folder
    propose: bool = False  # whether the hook at the end of a turn proposes a note


def data_folder() -> Path:
    return Path(user_data())


def settings() -> Settings:
    path = _path()
    try:
        text = decode(path.read_bytes()) if os.path.exists(path) else "{}"
        found = msgspec.json.decode(text, type=Settings)
    except (OSError, UnindexableError, msgspec.MsgspecError) as error:
        raise CodeweftError(f"{path} is not valid: {error}. Fix it or delete it.") from None
    if found.format != _FORMAT:
        raise CodeweftError(f"{path} was written by a newer codeweft. Upgrade this one.")
    return found


def change_settings(**changes: Any) -> None:
    from filelock import FileLock

    with explaining(f"write {_path()}"):
        make_private(data_folder())
        with FileLock(_path().with_suffix(".lock")):
            changed = msgspec.structs.replace(settings(), **changes)
            write_whole(_path(), msgspec.json.format(msgspec.json.encode(changed)) + b"\n")


def _path() -> Path:
    return data_folder() / "notes.json"
