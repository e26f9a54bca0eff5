"""Each file is a module of its own name, as in OCaml, and `dune` files gather them in libraries."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from codeweft_model.expressions import ExpectedKind
from codeweft_model.facts import Facts
from codeweft_sitter.language import Language, language_named
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.project import Project
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import UNKNOWN, External, Module, Value
from codeweft_sitter.resolve.modules.strategy import Strategy, join, nearness, upward

_COMMENT = re.compile(r";.*")
_STANZA = re.compile(r"^(?=\()", re.MULTILINE)
_NAME = re.compile(r"\(\s*name\s+(\w+)")
_PUBLIC_NAME = re.compile(r"\(\s*public_name\s+(\w+)\s*\)")  # used if the library has no `name`
_UNWRAPPED = re.compile(r"\(\s*wrapped\s+false")
_OPENED = re.compile(r"-open\s+(\w+)")


class DuneStrategy(Strategy):
    def locate(self, project: Project, language: Language, folder: str, name: str) -> Value:
        return _module(project, language, folder, "", name) or External(name)

    def unimported(
        self, project: Project, file: SourceFile, name: str, wants: ExpectedKind
    ) -> Value | None:
        if not name[:1].isupper():
            return None
        own = file.path if _name_of(file.path) == name else ""
        return _module(project, file.language, posixpath.dirname(file.path), own, name)

    def submodule(self, project: Project, module: Module, name: str) -> Module | None:
        """A library with no file of its own name holds each of its files."""
        if not module.is_folder:
            return None
        paths = project.files_with_key(f"unit {name}")
        found = (p for p in paths if _home(project, module.language, p)[0] == module.path)
        return next((Module(path, module.language) for path in found), None)

    def read_manifest(self, path: str, text: str) -> dict[str, Any]:
        stanzas = _STANZA.split(_COMMENT.sub("", text))
        libraries = [each for each in stanzas if each.startswith("(library")]
        wrapped = (
            _NAME.search(each) or _PUBLIC_NAME.search(each)
            for each in libraries
            if not _UNWRAPPED.search(each)
        )
        return {
            "wrapped": [_name_of(found[1]) for found in wrapped if found],
            "is_open": any(map(_UNWRAPPED.search, libraries)),
            "opens": [_name_of(name) for each in stanzas for name in _OPENED.findall(each)],
            "builds": any(
                each.startswith(("(library", "(executable", "(test")) for each in stanzas
            ),
        }

    def lookup_keys(self, path: str, facts: Facts) -> Iterator[str]:
        if facts.manifest is not None:
            yield from (f"library {name}" for name in facts.manifest["wrapped"])
        elif path.endswith(tuple(language_named(facts.language).interfaces)):
            yield f"unit {_name_of(path)}"


def _name_of(path: str) -> str:
    stem = posixpath.basename(path).partition(".")[0]
    return stem[:1].upper() + stem[1:]


def _home(project: Project, language: Language, path: str) -> tuple[str, dict[str, Any]]:
    """The folder whose manifest builds a file, and that manifest; else its own folder."""
    folder = posixpath.dirname(path)
    for each in upward(folder):
        manifest = project.manifest(join(each, language.manifests[0]))
        if manifest and manifest["builds"]:
            return each, manifest
    return folder, {}


@memoized_query(None)
def _module(project: Project, language: Language, folder: str, own: str, name: str) -> Value | None:
    """Find a module by name. Skip `own`, the importing file, and its interface."""
    stem = posixpath.splitext(own)[0]
    paths = [p for p in project.files_with_key(f"unit {name}") if posixpath.splitext(p)[0] != stem]
    homes = {path: _home(project, language, path) for path in paths}
    home, manifest = _home(project, language, join(folder, name))
    if siblings := [path for path in paths if homes[path][0] == home]:
        return _nearest(siblings, folder, language)
    for library in (each for each in manifest.get("opens", ()) if each != name):
        folders = map(posixpath.dirname, project.files_with_key(f"library {library}"))
        if opened := [path for each in folders for path in paths if homes[path][0] == each]:
            return _nearest(opened, folder, language)
    if name in language.standard_modules:
        return External(name)
    folders = map(posixpath.dirname, project.files_with_key(f"library {name}"))
    if libraries := [each for each in folders if each != home]:
        library = max(libraries, key=lambda each: nearness(folder, each))
        main = [path for path in paths if homes[path][0] == library]
        return _nearest(main, folder, language) if main else Module(library, language, True)
    if visible := [path for path in paths if homes[path][1].get("is_open", True)]:
        return _nearest(visible, folder, language)
    return UNKNOWN if paths else None


def _nearest(paths: list[str], folder: str, language: Language) -> Value:
    ranks = sorted((-nearness(folder, path), path.count("/"), path) for path in paths)
    is_clear = len(ranks) == 1 or ranks[0][:2] != ranks[1][:2]
    return Module(ranks[0][2], language) if is_clear else UNKNOWN
