"""The user's settings and trusted repositories. Both are stored outside any repository."""

import os
import tomllib
from pathlib import Path

import msgspec

from codeweft.private_folders import user_folder
from codeweft.workspace.files.reading import decode, digest
from codeweft_model.errors import CodeweftError, UnindexableError


class _Settings(msgspec.Struct, forbid_unknown_fields=True):
    servers: dict[str, str | list[str]] = {}


def user_config() -> Path:
    return Path(user_folder("config"), "config.toml")


def server_commands(root: Path) -> dict[str, str | list[str]]:
    path = user_config()
    if _is_inside(root) or not os.path.exists(path):
        return {}
    try:
        text = decode(path.read_bytes()).replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a page
        return msgspec.convert(tomllib.loads(text), _Settings).servers
    except (OSError, UnindexableError, ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise CodeweftError(
            f"{path} is not valid: {error}. It takes a table [servers], "
            'with lines such as python = "pyright-langserver --stdio".'
        ) from None


def is_trusted(root: Path) -> bool:
    return not _is_inside(root) and os.path.isfile(_trust_record(root))


def set_trust(root: Path, trusted: bool) -> None:
    record = _trust_record(root)
    if trusted and _is_inside(root):
        raise CodeweftError(
            f"trust cannot be recorded in {record.parent}, which is inside the repository. "
            "Set XDG_CONFIG_HOME to a folder outside it."
        )
    try:
        if trusted:
            record.parent.mkdir(parents=True, exist_ok=True)
            record.write_bytes(os.fsencode(root) + b"\n")
        else:
            record.unlink(missing_ok=True)
    except OSError as error:
        raise CodeweftError(f"cannot record trust in {record.parent}: {error.strerror}") from None


def _trust_record(root: Path) -> Path:
    return user_config().with_name("trusted") / digest(os.fsencode(root))


def _is_inside(root: Path) -> bool:
    """Whether the user's config is inside the repository, which could then have written it."""
    return Path(os.path.realpath(user_config().parent)).is_relative_to(root)
