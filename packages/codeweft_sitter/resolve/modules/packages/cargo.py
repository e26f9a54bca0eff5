"""A tree of modules, as in Rust: each file declares its children, and Cargo.toml names the root."""

import posixpath
import tomllib
from collections.abc import Callable, Iterator
from typing import Any

from codeweft_model import expressions as ex
from codeweft_model.errors import UnindexableError
from codeweft_model.expressions import ExpectedKind
from codeweft_model.facts import Facts, Symbol
from codeweft_model.graph import FILE_KEY
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.project import Project
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import UNKNOWN, Declaration, External, Module, Value
from codeweft_sitter.resolve.modules.strategy import Strategy, dig, join, nearness, strings, upward

_FOLDER_FILE = "mod"
_ROOT_FILES = ("lib", "main", "build")
_ROOT_FOLDERS = ("bin", "benches", "examples", "tests")  # each file in these is a crate
_DEPENDENCIES = ("dependencies", "dev-dependencies", "build-dependencies")
_MACRO_USE = "!"
_MAX_DEPTH = 32


class CargoStrategy(Strategy):
    """A specifier is `crate`, `..` for each level up, the name of a child, or its file.

    A child's name ends with `!` if its macros serve its parent, as `#[macro_use]` has it.
    """

    def origin(self, path: str) -> str:
        return path

    def locate(self, project: Project, language: Language, path: str, specifier: str) -> Value:
        found: str | None = path
        if specifier == "crate":
            found = _root(project, language, path)
        elif not specifier.strip("./"):
            for _ in specifier.split("/"):
                found = found and _parent(project, language, found)
        else:
            found = _child(project, path, specifier)
        return Module(found, language) if found else UNKNOWN

    def unit_of(self, project: Project, file: SourceFile) -> str | None:
        return _root(project, file.language, file.path)

    def may_have_submodules(self, project: Project, module: Module) -> bool:
        return _root(project, module.language, module.path) == module.path

    def submodule(self, project: Project, module: Module, name: str) -> Value | None:
        """`#[macro_export]` puts a macro in the root of its crate, wherever it is defined."""
        language = module.language
        return _macro(project, name, lambda path: _root(project, language, path) == module.path)

    def unimported(
        self, project: Project, file: SourceFile, name: str, wants: ExpectedKind
    ) -> Value | None:
        if wants == "function":  # only a macro's name is called so, with no receiver
            return _macro(project, name, lambda path: _serves(project, path, file))
        return _crate(project, file.language, posixpath.dirname(file.path), name)

    def read_manifest(self, path: str, text: str) -> dict[str, Any]:
        try:
            data = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise UnindexableError(f"not valid TOML: {error}") from None
        targets = dig(data, "target")
        holders = [data, *(targets.values() if isinstance(targets, dict) else ())]
        tables = [dig(holder, each) for holder in holders for each in _DEPENDENCIES]
        names = strings([dig(data, "package", "name"), dig(data, "lib", "name")])
        return {
            "name": _crate_name(names[-1]) if names else "",
            "package": _crate_name(names[0]) if names else "",
            "lib": next(iter(strings(dig(data, "lib", "path"))), "src/lib.rs"),
            "dependencies": _dependencies(tables),
            "workspace": _dependencies([dig(data, "workspace", "dependencies")]),
        }

    def lookup_keys(self, path: str, facts: Facts) -> Iterator[str]:
        if facts.manifest is not None:
            yield f"crate {facts.manifest['package']}"
            yield f"library {facts.manifest['name']}"
        for specifier in _children(facts):
            yield f"parent {_name_of(specifier)}"
        for macro in _macros(facts):
            yield f"macro {macro.name}"


def _crate_name(package: str) -> str:
    return package.replace("-", "_")


def _dependencies(tables: list[Any]) -> dict[str, str]:
    """The package behind each name. It is empty if the workspace's manifest says which."""
    return {
        _crate_name(alias): ""
        if dig(about, "workspace")
        else _crate_name(next(iter(strings(dig(about, "package"))), alias))
        for table in tables
        if isinstance(table, dict)
        for alias, about in table.items()
    }


def _name_of(path: str) -> str:
    stem = posixpath.splitext(path)[0].removesuffix(f"/{_FOLDER_FILE}")
    return posixpath.basename(stem).removesuffix(_MACRO_USE)


def _children(facts: Facts) -> list[str]:
    specifiers = (each.specifier for each in facts.expressions if isinstance(each, ex.Module))
    return [each for each in specifiers if each.strip("./") not in ("", "crate", ex.OWN_FILE)]


def _is_root(path: str) -> bool:
    folder = posixpath.basename(posixpath.dirname(path))
    return _name_of(path) in _ROOT_FILES or folder in _ROOT_FOLDERS


def _child(project: Project, path: str, specifier: str) -> str | None:
    folder, (stem, ending) = posixpath.dirname(path), posixpath.splitext(path)
    if specifier.endswith(ending):
        candidates = [join(folder, specifier)]
    else:
        places = [join(each, specifier.removesuffix(_MACRO_USE)) for each in (stem, folder)]
        candidates = [p + tail + ending for p in places for tail in ("", f"/{_FOLDER_FILE}")]
    return next((each for each in candidates if each != path and project.has_file(each)), None)


@memoized_query(None)
def _parent(project: Project, language: Language, path: str) -> str | None:
    """The file that declares this module. A library is preferred to a binary."""
    name = _name_of(path)
    for each in sorted(
        project.files_with_key(f"parent {name}"), key=lambda p: _name_of(p) != "lib"
    ):
        project.read(each, name)
        specifiers = (s for s in _children(project.file(each).facts) if _name_of(s) == name)
        if any(_child(project, each, specifier) == path for specifier in specifiers):
            return each
    return None


def _lineage(project: Project, language: Language, path: str) -> list[str]:
    """A file, followed by its chain of parent modules."""
    found = [path]
    while len(found) <= _MAX_DEPTH and (parent := _parent(project, language, found[-1])):
        found.append(parent)
    return found


@memoized_query(None)
def _root(project: Project, language: Language, path: str) -> str | None:
    path = _lineage(project, language, path)[-1]
    if _is_root(path):
        return path
    # No indexed file declares this module, so it most likely belongs to the library.
    home, manifest = _package(project, language, posixpath.dirname(path))
    return library if project.has_file(library := join(home, manifest.get("lib", ""))) else path


def _macros(facts: Facts) -> Iterator[Symbol]:
    """A macro is a function with no list of parameters."""
    outermost = (each for each in facts.symbols if each.parent == FILE_KEY)
    return (each for each in outermost if each.kind == "function" and not each.signature)


def _macro(project: Project, name: str, serves: Callable[[str], bool]) -> Value | None:
    """Find a macro that needs no import. Among several, only textual order would decide."""
    found = []
    for path in project.files_with_key(f"macro {name}"):
        if serves(path):
            project.read(path, name)
            home = project.file(path)
            keys = (each.key for each in _macros(home.facts) if each.name == name)
            found += [Declaration(home, key, home.values.get(key, ex.OPAQUE)) for key in keys]
    return UNKNOWN if len(found) > 1 else next(iter(found), None)


def _serves(project: Project, path: str, file: SourceFile) -> bool:
    """Whether a file's macros need no import in another."""
    return _reach(project, file.language, path) in _lineage(project, file.language, file.path)


def _reach(project: Project, language: Language, path: str) -> str:
    """The outermost module in which a file's macros are visible."""
    for parent in _lineage(project, language, path)[1:]:
        if _name_of(path) + _MACRO_USE not in _children(project.file(parent).facts):
            break
        path = parent
    return path


def _package(project: Project, language: Language, folder: str) -> tuple[str, dict[str, Any]]:
    found = ((each, project.manifest(join(each, language.manifests[0]))) for each in upward(folder))
    return next(((home, manifest) for home, manifest in found if manifest), ("", {}))


@memoized_query(None)
def _crate(project: Project, language: Language, folder: str, name: str) -> Value | None:
    home, own = _package(project, language, folder)
    if name in own.get("dependencies", {}):
        package = _package_named(project, language, home, own, name)
        manifests = project.files_with_key(f"crate {package}")
    else:  # a library's name may differ from its package's
        usable = {own.get("package"), *own.get("dependencies", ())}
        named = project.files_with_key(f"library {name}")
        manifests = [p for p in named if (project.manifest(p) or {})["package"] in usable]
        if not manifests:
            return None
    for path in sorted(manifests, key=lambda each: -nearness(folder, each))[:1]:
        library = join(posixpath.dirname(path), (project.manifest(path) or {})["lib"])
        return Module(library, language) if project.has_file(library) else UNKNOWN
    return External(name)


def _package_named(
    project: Project, language: Language, home: str, manifest: dict[str, Any], alias: str
) -> str:
    above = (project.manifest(join(each, language.manifests[0])) for each in upward(home))
    inherited = (each["workspace"][alias] for each in above if each and alias in each["workspace"])
    return str(manifest["dependencies"][alias] or next(inherited, alias))
