"""What a row of the table may know when it works out a server's settings."""

import json
import os
import re
import sys
import venv
from pathlib import Path
from typing import NamedTuple

_QUOTED_OR_BARE_RELATIVE_PATH = re.compile(
    r"""(["`])(\.\.?(?:[/\\].*?)?)\1 | (?<![^\s(])(\.\.?(?:[/\\][^\s)]*)?)(?![^\s)])""", re.VERBOSE
)


class Scope(NamedTuple):
    root: Path
    projects: tuple[Path, ...]
    """The root, and every folder under it that holds a manifest."""
    folder: Path
    """The project that the settings are for."""
    scratch: Path
    """A private folder outside the tree, which lasts as long as the server."""
    companion: Path | None


def python_import_roots(scope: Scope) -> list[str]:
    """Where absolute imports start: in the project itself, then those around it, then the rest."""
    enclosing = [folder for folder in scope.folder.parents if folder in scope.projects]
    projects = dict.fromkeys([scope.folder, *enclosing, *scope.projects])
    roots = [folder for project in projects for folder in (project / "src", project)]
    return [
        str(folder)
        for folder in roots
        if os.path.isdir(folder)
        and (folder in projects or not os.path.isfile(folder / "__init__.py"))
    ]


def empty_python(scope: Scope) -> str:
    """Our own interpreter, in an environment with nothing installed."""
    windows = sys.platform == "win32"
    home = scope.scratch / "python"
    if not home.exists():
        venv.create(home, symlinks=not windows)
    return str(home / ("Scripts/python.exe" if windows else "bin/python"))


def go_workspace(scope: Scope) -> str:
    """GOWORK for a project: a copy of its go.work, since go writes go.work.sum beside that file."""
    for folder in (scope.folder, *scope.folder.parents):
        if folder.is_relative_to(scope.root) and os.path.isfile(folder / "go.work"):
            copy = scope.scratch / "go" / folder.relative_to(scope.root) / "go.work"
            try:
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_text(_with_absolute_paths(folder / "go.work"), encoding="utf-8")
            except OSError:
                break
            return str(copy)
    return "off"


def _with_absolute_paths(go_work: Path) -> str:
    def absolute(found: re.Match[str]) -> str:
        path = os.path.normpath(go_work.parent / (found[2] or found[3]))
        return json.dumps(path, ensure_ascii=False)

    text = go_work.read_text(encoding="utf-8", errors="replace")
    return _QUOTED_OR_BARE_RELATIVE_PATH.sub(absolute, text)
