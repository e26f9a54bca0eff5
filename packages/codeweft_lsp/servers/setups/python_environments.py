"""Finds a Python project's environment without running any tool."""

import base64
import hashlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from codeweft_lsp.servers.setup_context import Scope


def environment_of(scope: Scope, project: Path) -> Path | None:
    marks = ("pyvenv.cfg", "conda-meta")
    homes = _candidates(scope, project)
    return next((home for home in homes if any(os.path.exists(home / m) for m in marks)), None)


def site_packages(home: Path | None) -> list[Path]:
    patterns = ("lib/*/site-packages", "Lib/site-packages")
    return sorted(each for pattern in patterns for each in home.glob(pattern)) if home else []


def interpreter_in(home: Path) -> Path:
    if sys.platform != "win32":
        return home / "bin/python"
    return home / ("python.exe" if os.path.isdir(home / "conda-meta") else "Scripts/python.exe")


def _candidates(scope: Scope, project: Path) -> Iterator[Path]:
    variables = scope.environment
    around = [each for each in (project, *project.parents) if each.is_relative_to(scope.root)]
    names = [*filter(None, [variables.get("UV_PROJECT_ENVIRONMENT")]), ".venv", "venv"]
    yield from (folder / name for folder in around for name in names)
    if active := variables.get("VIRTUAL_ENV"):
        yield Path(active)
    for folder in around:
        yield from sorted(_poetry_folder(scope).glob(f"*-{_poetry_hash(folder)}-py*"), reverse=True)
    # Last, since many shells activate conda's base environment whatever the project.
    if conda := variables.get("CONDA_PREFIX"):
        yield Path(conda)


def _poetry_hash(project: Path) -> str:
    """As in Poetry's `EnvManager.generate_env_name`."""
    digest = hashlib.sha256(os.fsencode(os.path.normcase(project))).digest()
    return base64.urlsafe_b64encode(digest).decode()[:8]


def _poetry_folder(scope: Scope) -> Path:
    variables, home = scope.environment, Path(os.path.expanduser("~"))
    if sys.platform == "win32":
        cache = Path(variables.get("LOCALAPPDATA") or home / "AppData/Local", "pypoetry/Cache")
    elif sys.platform == "darwin":
        cache = home / "Library/Caches/pypoetry"
    else:
        cache = Path(variables.get("XDG_CACHE_HOME") or home / ".cache", "pypoetry")
    cache = Path(variables.get("POETRY_CACHE_DIR") or cache)
    return Path(variables.get("POETRY_VIRTUALENVS_PATH") or cache / "virtualenvs")
