import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from codeweft_lsp.servers.setup_context import Scope, read_manifest
from codeweft_lsp.servers.spec import Setup

_OFFLINE = {
    "GOPROXY": "off",
    "GONOPROXY": "none",  # private modules would be fetched despite GOPROXY
    "GOSUMDB": "off",
    "GOTOOLCHAIN": "local",
    "GO_TELEMETRY_CHILD": "2",  # no telemetry daemon, which leaves the process group
}
_RUNNING_NOTHING = {
    "GOFLAGS": "-buildvcs=false",  # also displaces -mod=mod, which rewrites go.mod
    "GOPACKAGESDRIVER": "off",
    "CGO_ENABLED": "0",  # cgo runs a C compiler with flags from the repository
}
_QUOTED_OR_BARE_RELATIVE_PATH = re.compile(
    r"""(["`])(\.\.?(?:[/\\].*?)?)\1 | (?<![^\s(])(\.\.?(?:[/\\][^\s)]*)?)(?![^\s)])""", re.VERBOSE
)
_REQUIREMENT = re.compile(r"([\w.~/-]+) (v\d[\w.+-]*)")


def inputs(scope: Scope) -> Iterator[Path]:
    """The toolchain, and the required modules' folders in the module cache."""
    variables = scope.environment
    if go := shutil.which("go", path=variables["PATH"]):
        yield Path(go).resolve()
    home = variables.get("GOPATH", "").split(os.pathsep)[0] or os.path.expanduser("~/go")
    cache = Path(variables.get("GOMODCACHE") or Path(home, "pkg/mod"))
    for module in scope.projects("go.mod"):
        yield from (module / "go.sum", module / "go.work", module / "vendor/modules.txt")
        for name, version in _REQUIREMENT.findall(read_manifest(module / "go.mod")):
            yield cache / re.sub("[A-Z]", lambda found: f"!{found[0].lower()}", f"{name}@{version}")


def gopls(scope: Scope) -> Setup:
    modules = scope.projects("go.mod")
    options = {"pullDiagnostics": True} if scope.checks else {}
    if scope.is_trusted:
        return Setup(environment=_OFFLINE, folders=modules, options=options)
    return Setup(
        environment=_OFFLINE | _RUNNING_NOTHING,
        folders=modules,
        options=options,
        settings=lambda folder: {"gopls": {"env": {"GOWORK": _workspace(scope, folder)}}},
    )


def _workspace(scope: Scope, module: Path) -> str:
    """GOWORK for a module: a copy of its go.work, since go writes go.work.sum beside that file."""
    for folder in (module, *module.parents):
        if folder.is_relative_to(scope.root) and (text := read_manifest(folder / "go.work")):
            name = f"go/{folder.relative_to(scope.root)}/go.work"
            return str(scope.write(name, _with_absolute_paths(text, folder)))
    return "off"


def _with_absolute_paths(text: str, folder: Path) -> str:
    def absolute(found: re.Match[str]) -> str:
        return json.dumps(os.path.normpath(folder / (found[2] or found[3])), ensure_ascii=False)

    return _QUOTED_OR_BARE_RELATIVE_PATH.sub(absolute, text)
