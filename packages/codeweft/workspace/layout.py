"""How a tree is divided into projects and repositories, and which of those are followed."""

import os
import re
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from codeweft.workspace.files.atomic_write import explaining, write_whole
from codeweft.workspace.files.reading import decode, read_bytes
from codeweft.workspace.root import OUR_FOLDER, checkout_around
from codeweft.workspace.state import state_elsewhere, state_file, state_folder
from codeweft_model.errors import CodeweftError, UnindexableError

_FOLLOW = "follow-1.json"
FOLLOWED = f"{OUR_FOLDER}/state/{_FOLLOW}"

_PROJECT_FILE = re.compile(
    r"""pyproject\.toml | setup\.py | package\.json | go\.mod | Cargo\.toml | pom\.xml
    | build\.(gradle|gradle\.kts|sbt|zig) | composer\.json | pubspec\.yaml | Package\.swift
    | mix\.exs | dune-project | deps\.edn | project\.clj | foundry\.toml | DESCRIPTION
    | .+\.(csproj|gemspec|rockspec)""",
    re.VERBOSE,
)


class Layout(Struct, frozen=True):
    """The folders of projects and repositories, without a trailing slash."""

    projects: list[str] = []
    repositories: list[str] = []  # within the root, whether they are followed or not


class Follow(Struct, frozen=True, rename="camel"):
    submodules: bool = False
    nested_repos: bool = False


def marks_a_project(name: str) -> bool:
    return _PROJECT_FILE.fullmatch(name) is not None


def followed(root: Path) -> Follow:
    if not (path := state_file(root, _FOLLOW)):
        return Follow()
    try:
        return msgspec.json.decode(decode(read_bytes(Path(path).parent, _FOLLOW)), type=Follow)
    except (UnindexableError, msgspec.DecodeError, RecursionError) as error:
        raise CodeweftError(
            f"{path} cannot be read ({error}). Delete it, and give `codeweft build` "
            "its --follow options again."
        ) from None


def followed_elsewhere(root: Path) -> str:
    """Where the choice is kept if the repository came with state of its own."""
    return os.path.join(state_elsewhere(root), _FOLLOW)


def remember(root: Path, **choices: bool | None) -> None:
    """Save the `--follow` choices. A choice that is None keeps its saved value."""
    if given := {name: choice for name, choice in choices.items() if choice is not None}:
        chosen = msgspec.structs.replace(followed(root), **given)
        with explaining(f"write {root / FOLLOWED}"):
            folder = state_folder(root, create=True)
        write_whole(Path(folder, _FOLLOW), msgspec.json.encode(chosen))


def is_multi_repo(root: Path) -> bool:
    """Whether the root is a folder of repositories that each have their own index."""
    return holds_repositories(root) and not followed(root).nested_repos


def holds_repositories(root: Path) -> bool:
    """Whether the root is outside any checkout, and has one within two levels below it."""
    if os.path.exists(root / ".git") or checkout_around(root):
        return False
    near = _folders_in(root)
    further = (each for folder in near for each in _folders_in(folder))
    return any(os.path.exists(f"{f}/.git") for level in (near, further) for f in level)


def _folders_in(folder: str | Path) -> list[str]:
    with suppress(OSError), os.scandir(folder) as entries:
        visible = (entry for entry in entries if not entry.name.startswith("."))
        return [entry.path for entry in visible if entry.is_dir(follow_symlinks=False)]
    return []
