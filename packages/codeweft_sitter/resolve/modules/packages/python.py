"""Dotted packages, as in Python: `a.b.c` is a path below one of the source roots."""

import posixpath
import re
import sys
import tomllib
from collections.abc import Iterator
from typing import Any

from codeweft_model.errors import UnindexableError
from codeweft_model.facts import Facts
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.project import Project
from codeweft_sitter.resolve.core.values import UNKNOWN, External, Module, Value
from codeweft_sitter.resolve.modules.strategy import (
    Command,
    Strategy,
    dig,
    join,
    strings,
    upward,
    written_paths,
)

_INIT = "__init__"
_USUAL_ROOTS = ("src", "", "lib", "python")
_SCRIPTS = (("project", "scripts"), ("project", "gui-scripts"), ("tool", "poetry", "scripts"))
_CONSOLE_SCRIPTS = re.compile(r"^console_scripts\s*=(.*(?:\n[ \t]+.*)*)", re.MULTILINE)
_ENTRY_POINT = re.compile(r"([\w.]+)\s*:\s*([\w.]+)")
_DECLARED_ROOTS = (
    ("setuptools", "package-dir", ""),
    ("setuptools", "packages", "find", "where"),
    ("pytest", "ini_options", "pythonpath"),
    ("maturin", "python-source"),
    ("pdm", "build", "package-dir"),
    ("uv", "build-backend", "module-root"),
)


class PythonStrategy(Strategy):
    def locate(self, project: Project, language: Language, folder: str, specifier: str) -> Value:
        name = specifier.lstrip(".")
        parts = [part.strip() for part in name.split(".")] if name else []
        if dots := len(specifier) - len(name):
            base = join(folder, *[".."] * (dots - 1), *parts)
            return (
                _module(project, language, base) or _namespace(project, language, base) or UNKNOWN
            )
        if not parts:
            return UNKNOWN
        is_standard = parts[0] in sys.stdlib_module_names
        roots = _roots(project, language, folder)
        for root in roots[:1] if is_standard else roots:
            if _module(project, language, join(root, parts[0])):
                return self._below(project, language, root, parts)
        if is_standard:
            return External(name)
        return self._elsewhere(project, language, roots, parts)

    def _below(self, project: Project, language: Language, root: str, parts: list[str]) -> Value:
        path = join(root, *parts)
        return _module(project, language, path) or _namespace(project, language, path) or UNKNOWN

    def _elsewhere(
        self, project: Project, language: Language, roots: list[str], parts: list[str]
    ) -> Value:
        """A package without `__init__`, or one of another project in the tree."""
        namespace_of = {
            home
            for path in project.files_with_key(f"module {parts[0]}")
            if not _is_package(project, language, home := _parent_of_module(path))
        }
        installable = [h for h in sorted(namespace_of) if h in _project_roots(project, language, h)]
        if len(installable) == 1:
            return self._below(project, language, installable[0], parts)
        for root in roots:
            if project.has_folder(join(root, parts[0])):
                found = self._below(project, language, root, parts)
                if found != UNKNOWN:
                    return found
        # A script may put any of the others on its path.
        return UNKNOWN if namespace_of else External(".".join(parts))

    def submodule(self, project: Project, module: Module, name: str) -> Module | None:
        folder, file = (module.path, "") if module.is_folder else posixpath.split(module.path)
        if file and not file.startswith(f"{_INIT}."):
            return None
        path = join(folder, name)
        return _module(project, module.language, path) or _namespace(project, module.language, path)

    def read_manifest(self, path: str, text: str) -> dict[str, Any]:
        if not path.endswith(".toml"):
            return {}
        try:
            tools = tomllib.loads(text).get("tool")
        except tomllib.TOMLDecodeError as error:
            raise UnindexableError(f"not valid TOML: {error}") from None
        roots = [root for keys in _DECLARED_ROOTS for root in strings(dig(tools, *keys))]
        built = strings(dig(tools, "hatch", "build", "targets", "wheel", "packages"))
        poetry = dig(tools, "poetry", "packages")
        roots += map(posixpath.dirname, built)
        roots += strings([dig(each, "from") for each in poetry] if isinstance(poetry, list) else [])
        return {"roots": list(dict.fromkeys(written_paths(roots)))}

    def commands(self, path: str, text: str) -> Iterator[Command]:
        if path.endswith(".toml"):
            tables = (dig(tomllib.loads(text), *keys) for keys in _SCRIPTS)
            scripts = [
                each for table in tables if isinstance(table, dict) for each in table.items()
            ]
        else:
            listed = _CONSOLE_SCRIPTS.search(text)
            scripts = re.findall(r"([\w.-]+)\s*=\s*(\S+)", listed[1] if listed else "")
        for name, target in scripts:
            if isinstance(target, str) and (found := _ENTRY_POINT.match(target)):
                yield Command(name, target, [found[1]], found[2].split("."))

    def lookup_keys(self, path: str, facts: Facts) -> Iterator[str]:
        stem, extension = posixpath.splitext(path)
        if facts.manifest is None and extension:  # a script without one cannot be imported
            yield f"module {posixpath.basename(stem.removesuffix(f'/{_INIT}'))}"


@memoized_query(())
def _roots(project: Project, language: Language, folder: str) -> list[str]:
    """Where an import looks: above the file's own package, in its project, then further up."""
    folders = list(upward(folder))
    packages = [each for each in folders if _is_package(project, language, each)]
    home = next((each for each in folders if _manifests(project, language, each)), "")
    own = [each for each in packages if len(each) >= len(home)]
    further = (join(f, inner) for f in folders if f not in packages for inner in ("", "src"))
    first = posixpath.dirname(own[-1]) if own else folder
    return list(dict.fromkeys([first, *_project_roots(project, language, folder), *further]))


def _project_roots(project: Project, language: Language, folder: str) -> list[str]:
    for each in upward(folder):
        if manifests := _manifests(project, language, each):
            declared = [root for manifest in manifests for root in manifest.get("roots", ())]
            return [join(each, root) for root in (*declared, *_USUAL_ROOTS)]
    return []


@memoized_query(None)
def _module(project: Project, language: Language, path: str) -> Module | None:
    for stem in (join(path, _INIT), path):
        for ending in language.extensions:
            if project.has_file(stem + ending):
                return Module(stem + ending, language)
    return None


def _parent_of_module(path: str) -> str:
    return posixpath.dirname(posixpath.splitext(path)[0].removesuffix(f"/{_INIT}"))


def _manifests(project: Project, language: Language, folder: str) -> list[dict[str, Any]]:
    paths = (join(folder, name) for name in language.manifests)
    return [project.manifest(path) or {} for path in paths if project.has_file(path)]


def _is_package(project: Project, language: Language, folder: str) -> bool:
    return any(project.has_file(join(folder, _INIT + ending)) for ending in language.extensions)


def _namespace(project: Project, language: Language, path: str) -> Module | None:
    return Module(path, language, is_folder=True) if project.has_folder(path) else None
