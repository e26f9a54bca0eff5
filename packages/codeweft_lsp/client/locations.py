"""Turn the URIs and ranges in a server's replies into places in the tree."""

import os
import re
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any, NamedTuple, TypeVar
from urllib.parse import unquote

_AnyPath = TypeVar("_AnyPath", bound=PurePath)

_URI = re.compile(r"(?P<scheme>[a-z][a-z0-9+.-]+):(?://(?P<host>[^/]*))?(?P<path>[^\0]*)", re.I)
_MAX_POSITION = 2**31 - 1


class Location(NamedTuple):
    path: str | None
    """Relative to the root, with forward slashes. None for a file outside it."""
    line: int
    """1-based."""
    column: int
    """1-based, in UTF-16 units."""
    outside: str = ""
    """The absolute path of a file outside the root, with forward slashes."""


def locations_in(reply: object, locate: Callable[[str], str | None]) -> list[Location] | None:
    """The distinct locations in a reply, or None if the reply is entirely malformed."""
    items: list[Any] = reply if isinstance(reply, list) else [] if reply is None else [reply]
    # Clangd returns symbol details instead, with no location for a macro or a builtin.
    if items and all(isinstance(item, dict) and "containerName" in item for item in items):
        # For a macro, clangd also lists its expansion, or even the enclosing call.
        if any("@macro@" in str(item.get("usr")) for item in items):
            return []
        places = (item.get("definitionRange") or item.get("declarationRange") for item in items)
        items = list(filter(None, places))
    found = list(dict.fromkeys(filter(None, (_location(item, locate) for item in items))))
    return found if found or not items else None


def path_of(uri: str, flavour: type[_AnyPath]) -> _AnyPath | None:
    """The file that `uri` names, or None if it is of some other scheme."""
    parts = _URI.fullmatch(uri)
    if not parts or parts["scheme"].lower() != "file":
        return None
    path = unquote(parts["path"], errors="surrogateescape")
    if parts["host"] not in (None, "", "localhost"):
        return flavour(f"//{unquote(parts['host'])}{path}")
    has_drive = re.match("/[A-Za-z]:", path) and flavour(path[1:]).drive
    return flavour(path[1:] if has_drive else path)


def _location(item: object, locate: Callable[[str], str | None]) -> Location | None:
    match item:
        case {"uri": str(uri), "range": {"start": start}}:
            pass
        case {"targetUri": str(uri), "targetSelectionRange": {"start": start}}:
            pass
        case _:
            return None
    match start:
        case {"line": line, "character": character} if (
            _is_position(line) and _is_position(character) and _URI.fullmatch(uri)
        ):
            path = locate(uri)
            outside = path_of(uri, Path) if path is None else None
            return Location(path, line + 1, character + 1, outside.as_posix() if outside else "")
    return None


def _is_position(value: object) -> bool:
    return type(value) is int and 0 <= value <= _MAX_POSITION


def relative_path(root: Path, uri: str) -> str | None:
    """Where `uri` lies under `root`, which has no symlinks in it. None if it is elsewhere."""
    path = path_of(uri, Path)
    if path is None or not path.is_absolute() or "\0" in str(path):
        return None
    # Symlinks are followed: a package of the tree may be reached through node_modules.
    try:
        return Path(os.path.realpath(path)).relative_to(root).as_posix()
    except ValueError:
        return None
