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
from codeweft_sitter.resolve.core.source_file import SourceFile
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
_PACKAGE_DIR = re.compile(r"^package_dir\s*=(.*(?:\n[ \t]+.*)*)", re.MULTILINE)
_FOLDER_OF_PACKAGE = re.compile(r"(?:(?<![\w.])([\w.]+)[ \t]*)?=[ \t]*([^\s,]+)")
_ENTRY_POINT = re.compile(r"([\w.]+)\s*:\s*([\w.]+)")
_DECLARED_ROOTS = (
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
                found = self._below(project, language, root, parts)
                return found if found != UNKNOWN else _installed(project, language, parts) or found
        if is_standard:
            return External(name)
        if installed := _installed(project, language, parts):
            return installed
        return self._elsewhere(project, language, roots, parts)

    def on_own_path(
        self, project: Project, file: SourceFile, specifier: str, usual: Value
    ) -> Value:
        is_found = isinstance(usual, Module) or specifier.split(".")[0] in sys.stdlib_module_names
        paths = file.facts.import_paths
        roots = [each.path for each in reversed(paths) if not (each.is_last or each.alias)]
        roots += [each.path for each in paths if each.is_last and not is_found]
        found = (self._below(project, file.language, root, specifier.split(".")) for root in roots)
        modules = (e for e in found if isinstance(e, Module) and not (is_found and e.is_folder))
        return usual if specifier.startswith(".") else next(modules, usual)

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

    def may_have_submodules(self, project: Project, module: Module) -> bool:
        return posixpath.basename(module.path).startswith(f"{_INIT}.")

    def submodule(self, project: Project, module: Module, name: str) -> Module | None:
        folder, file = (module.path, "") if module.is_folder else posixpath.split(module.path)
        if file and not self.may_have_submodules(project, module):
            return None
        path = join(folder, name)
        language = module.language
        if found := _module(project, language, path) or _namespace(project, language, path):
            return found
        roots = _project_roots(project, language, folder) if module.is_folder else []
        root = next((each for each in roots if path.startswith(f"{each}/")), None)
        return _installed(project, language, path[len(root) + 1 :].split("/")) if root else None

    def read_manifest(self, path: str, text: str) -> dict[str, Any]:
        if not path.endswith(".toml"):
            return _layout(_package_dirs(text), [])
        try:
            tools = tomllib.loads(text).get("tool")
        except tomllib.TOMLDecodeError as error:
            raise UnindexableError(f"not valid TOML: {error}") from None
        roots = [root for keys in _DECLARED_ROOTS for root in strings(dig(tools, *keys))]
        built = strings(dig(tools, "hatch", "build", "targets", "wheel", "packages"))
        poetry = dig(tools, "poetry", "packages")
        roots += map(posixpath.dirname, built)
        roots += strings([dig(each, "from") for each in poetry] if isinstance(poetry, list) else [])
        folders = dig(tools, "setuptools", "package-dir")
        return _layout(folders if isinstance(folders, dict) else {}, roots)

    def commands(self, path: str, text: str) -> Iterator[Command]:
        if path.endswith(".toml"):
            data = tomllib.loads(text)
            yield from _plugins(data)
            tables = (dig(data, *keys) for keys in _SCRIPTS)
            scripts = [
                each for table in tables if isinstance(table, dict) for each in table.items()
            ]
        else:
            listed = _CONSOLE_SCRIPTS.search(text)
            scripts = re.findall(r"(?<![\w.-])([\w.-]+)\s*=\s*(\S+)", listed[1] if listed else "")
        for name, target in scripts:
            if isinstance(target, str) and (found := _ENTRY_POINT.match(target)):
                yield Command(name, target, [found[1]], found[2].split("."))

    def lookup_keys(self, path: str, facts: Facts) -> Iterator[str]:
        stem, extension = posixpath.splitext(path)
        for name in _declared(path, facts).get("packages", ()):
            yield f"package-dir {name.partition('.')[0]}"
        if facts.manifest is None and extension:  # a script without one cannot be imported
            yield f"module {posixpath.basename(stem.removesuffix(f'/{_INIT}'))}"


def _plugins(data: dict[str, Any]) -> Iterator[Command]:
    for groups in (dig(data, "project", "entry-points"), dig(data, "tool", "poetry", "plugins")):
        for group in groups.values() if isinstance(groups, dict) else ():
            for name, target in group.items() if isinstance(group, dict) else ():
                if isinstance(target, str) and (found := _ENTRY_POINT.match(target)):
                    yield Command(name, target, [found[1]], found[2].split("."), is_program=False)


def _layout(package_dirs: dict[str, Any], roots: list[str]) -> dict[str, Any]:
    folders = {name: path for name, each in package_dirs.items() for path in written_paths(each)}
    roots = written_paths([folders.pop("", None), *roots])
    return {"roots": list(dict.fromkeys(roots)), "packages": folders}


def _package_dirs(text: str) -> dict[str, str]:
    """The `package_dir` of a setup.cfg."""
    listed = _PACKAGE_DIR.search(text)
    return dict(_FOLDER_OF_PACKAGE.findall(listed[1] if listed else ""))


def _declared(path: str, facts: Facts) -> dict[str, Any]:
    """What a manifest says. setup.py is code, so its `package_dir` is in its import paths."""
    if facts.manifest is not None or posixpath.basename(path) != "setup.py":
        return facts.manifest or {}
    home = f"/{posixpath.dirname(path)}"
    return _layout({e.alias: posixpath.relpath(f"/{e.path}", home) for e in facts.import_paths}, [])


def _manifest(project: Project, path: str) -> dict[str, Any] | None:
    return _declared(path, project.file(path).facts) if project.has_file(path) else None


def _installed(project: Project, language: Language, parts: list[str]) -> Module | None:
    """A module that a manifest maps to a folder, or that a project adds to a namespace package."""
    found: set[Module | None] = set()
    for path in project.files_with_key(f"package-dir {parts[0]}"):
        for name, folder in (_manifest(project, path) or {})["packages"].items():
            if parts[: len(package := name.split("."))] == package:
                place = join(posixpath.dirname(path), folder, *parts[len(package) :])
                found.add(_module(project, language, place) or _namespace(project, language, place))
    ending = "/" + "/".join(parts)
    for path in project.files_with_key(f"module {parts[-1]}") if parts[1:] else ():
        place = join(_parent_of_module(path), parts[-1])
        root = place.removesuffix(ending)
        is_portion = root != place and not _is_package(project, language, join(root, parts[0]))
        if is_portion and root in _project_roots(project, language, root):
            found.add(_module(project, language, place))
    found.discard(None)
    return found.pop() if len(found) == 1 else None


@memoized_query(())
def _roots(project: Project, language: Language, folder: str) -> list[str]:
    """Where an import looks: above the file's own package, in its project, then further up."""
    folders = list(upward(folder))
    packages = [each for each in folders if _is_package(project, language, each)]
    home = next((each for each in folders if _manifests(project, language, each)), "")
    own = [each for each in packages if len(each) >= len(home)]
    further = (join(f, inner) for f in folders if f not in packages for inner in ("", "src"))
    first = posixpath.dirname(own[-1]) if own else folder
    added = _added_by(project, folders, language.fixture_files)
    return list(
        dict.fromkeys([first, *added, *_project_roots(project, language, folder), *further])
    )


def _added_by(project: Project, folders: list[str], names: tuple[str, ...]) -> list[str]:
    """What the files of these names, which run before the others, add to the import path."""
    paths = filter(project.has_file, (join(each, name) for each in folders for name in names))
    return [each.path for path in paths for each in project.file(path).facts.import_paths]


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
    return [_manifest(project, path) or {} for path in paths if project.has_file(path)]


def _is_package(project: Project, language: Language, folder: str) -> bool:
    return any(project.has_file(join(folder, _INIT + ending)) for ending in language.extensions)


def _namespace(project: Project, language: Language, path: str) -> Module | None:
    return Module(path, language, is_folder=True) if project.has_folder(path) else None
