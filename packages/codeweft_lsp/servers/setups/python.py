import os
import sys
import venv
from pathlib import Path
from typing import Any

from codeweft_lsp.servers.setup_context import Scope
from codeweft_lsp.servers.setups.python_environments import (
    environment_of,
    interpreter_in,
    site_packages,
)
from codeweft_lsp.servers.spec import Json, Setup

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_SETTINGS = ("ty.toml", "pyrightconfig.json", "pyrefly.toml")
_SAFE_PATH = {"PYTHONSAFEPATH": "1"}  # the servers start Python in the project folder


def inputs(scope: Scope) -> list[Path]:
    projects = scope.projects(*_MANIFESTS)
    installed = (each for p in projects for each in site_packages(environment_of(scope, p)))
    return [*installed, *(project / name for project in projects for name in _SETTINGS)]


def ty(scope: Scope) -> Setup:
    projects = scope.projects(*_MANIFESTS)
    mode = "openFilesOnly" if scope.checks else "off"

    def settings(folder: Path) -> Json:
        environment: dict[str, object] = {"root": _import_roots(folder, projects)}
        if site_packages(home := environment_of(scope, folder)):
            environment["python"] = str(home)
        return {"ty": {"diagnosticMode": mode, "configuration": {"environment": environment}}}

    # In a trusted workspace ty may run uv. It can read an environment without running it.
    options = {"untrustedWorkspace": True, "diagnosticMode": mode}
    return _setup(projects, options=options, settings=settings)


def pyright(scope: Scope) -> Setup:
    projects = scope.projects(*_MANIFESTS)

    def settings(folder: Path) -> Json:
        analysis = {"extraPaths": _search_path(scope, folder, projects)}
        python = {"pythonPath": _interpreter(scope, folder), "analysis": analysis}
        return {"python": python, "basedpyright": {"analysis": analysis}}

    return _setup(projects, environment=_SAFE_PATH, settings=settings)


def pyrefly(scope: Scope) -> Setup:
    projects = scope.projects(*_MANIFESTS)

    def settings(folder: Path) -> Json:
        own = {"extraPaths": _search_path(scope, folder, projects)}
        return {"python": {"pythonPath": _interpreter(scope, folder), "pyrefly": own}}

    # Pass these as options too, so that the server has them before its first reply.
    options = settings(scope.root)["python"]
    assert isinstance(options, dict)
    return _setup(projects, environment=_SAFE_PATH, options=options, settings=settings)


def _setup(projects: list[Path], **rest: Any) -> Setup:
    # With several projects, each keeps seeing another's files as it first read them.
    return Setup(folders=projects, follows_edits=len(projects) == 1, **rest)


def _import_roots(project: Path, projects: list[Path]) -> list[str]:
    """Where absolute imports start: in the project itself, then those around it, then the rest."""
    enclosing = [folder for folder in project.parents if folder in projects]
    ordered = dict.fromkeys([project, *enclosing, *projects])
    return [
        str(folder)
        for each in ordered
        for folder in (each / "src", each)
        if os.path.isdir(folder)
        and (folder in ordered or not os.path.isfile(folder / "__init__.py"))
    ]


def _search_path(scope: Scope, project: Path, projects: list[Path]) -> list[str]:
    """Installed packages are read, not run. They go last, as the project may be among them."""
    installed = site_packages(environment_of(scope, project))
    return [*_import_roots(project, projects), *map(str, installed)]


def _interpreter(scope: Scope, project: Path) -> str:
    """The interpreter that the server runs. Without trust it is ours, in an empty environment."""
    if scope.is_trusted and (home := environment_of(scope, project)):
        return str(interpreter_in(home))
    home = scope.scratch / "python"
    if not home.exists():
        venv.create(home, symlinks=sys.platform != "win32")
    return str(interpreter_in(home))
