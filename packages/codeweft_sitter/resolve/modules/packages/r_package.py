"""Packages as in R: the files of an `R` folder share their names, and scripts `source` others."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from codeweft_model.expressions import Declared, ExpectedKind
from codeweft_model.facts import TOP_LEVEL, Facts
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.project import Project
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import UNKNOWN, Declaration, External, Module, Value, union
from codeweft_sitter.resolve.modules.strategy import Strategy, join, upward

_CODE, _TESTS = "R", "tests"
_HELPERS = ("helper", "setup")  # the test runner loads these for the rest of their folder


class RPackageStrategy(Strategy):
    def locate(self, project: Project, language: Language, folder: str, specifier: str) -> Value:
        if specifier.startswith("."):  # from the working folder, which is this one or above
            paths = (join(root, specifier[2:]) for root in upward(folder))
            return next((Module(p, language) for p in paths if project.has_file(p)), UNKNOWN)
        namespace_of = project.files_with_key(f"bundle {specifier}")
        if len(namespace_of) == 1:
            return Module(join(posixpath.dirname(namespace_of[0]), _CODE), language, is_folder=True)
        return UNKNOWN if namespace_of else External(specifier)

    def read_manifest(self, path: str, text: str) -> dict[str, Any]:
        found = re.search(r"^Package:\s*(\S+)", text, re.MULTILINE)
        return {"name": found[1]} if found else {}

    def lookup_keys(self, path: str, facts: Facts) -> Iterator[str]:
        if facts.manifest is not None:
            yield f"bundle {facts.manifest.get('name')}"
            return
        folder, file = posixpath.split(path)
        is_shared = posixpath.basename(folder) == _CODE or (
            facts.role == "test" and file.startswith(_HELPERS)
        )
        yield from {f"bundled {symbol.name}": None for symbol in facts.symbols[1:]}
        for name in facts.namespaces[TOP_LEVEL].entries if is_shared else ():
            yield f"bundled {folder}/ {name}"

    def submodule(self, project: Project, module: Module, name: str) -> Value | None:
        return _shared(project, module.path, name) if module.is_folder else None

    def unimported(
        self, project: Project, file: SourceFile, name: str, wants: ExpectedKind
    ) -> Value | None:
        folder = posixpath.dirname(file.path)
        steps = folder.split("/")
        roots = ["/".join(steps[:end]) for end, step in enumerate(steps) if step == _TESTS]
        for home in (folder, *(join(root, _CODE) for root in reversed(roots))):
            if found := _shared(project, home, name):
                return found
        return None if project.has_key(f"bundled {name}") else External(name, opaque=True)


def _shared(project: Project, folder: str, name: str) -> Value | None:
    found: list[Value] = []
    for file in map(project.file, project.files_with_key(f"bundled {folder}/ {name}")):
        ref = project.entry(file, TOP_LEVEL, name)
        entry = None if ref is None else file.facts.expressions[ref]
        if not isinstance(entry, Declared):
            return UNKNOWN
        found.append(Declaration(file, entry.symbol, entry.value))
    return union(found) if found else None
