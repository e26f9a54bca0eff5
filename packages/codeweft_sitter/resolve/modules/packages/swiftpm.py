"""Build targets, as in Swift: files share their names unless a package puts them in two targets.

A package's manifest is source code, in which the queries take each target for an import.
"""

import posixpath
import re
from collections.abc import Iterator

from codeweft_model import expressions as ex
from codeweft_model.facts import EXPORTS, TOP_LEVEL, Facts
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.project import OUTLINE, Project
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import UNKNOWN, External, Module, Value
from codeweft_sitter.resolve.modules.strategy import Strategy, join, nearness

_MANIFEST = "Package.swift"
_HOMES = ("Sources", "Source", "Tests", "Plugins")
_IN_A_TARGET = re.compile(rf"(.*/)?(?:{'|'.join(_HOMES)})/([^/]+)/")


class SwiftpmStrategy(Strategy):
    def locate(self, project: Project, language: Language, folder: str, specifier: str) -> Value:
        manifests = project.files_with_key(f"target {specifier}")
        if not manifests:
            return External(specifier)
        root = posixpath.dirname(max(manifests, key=lambda path: nearness(folder, path)))
        namespace_of = filter(project.has_folder, (join(root, home, specifier) for home in _HOMES))
        return next((Module(home, language, is_folder=True) for home in namespace_of), UNKNOWN)

    def reaches(self, project: Project, file: SourceFile, home: SourceFile) -> bool:
        found = _IN_A_TARGET.match(home.path)
        if not found or file.path.startswith(found[0]):
            return True
        root, target = found[1] or "", found[2]
        if root + _MANIFEST not in project.files_with_key(f"target {target}"):
            return True
        project.read(file.path, OUTLINE)
        return target in _imports(file.facts, TOP_LEVEL) or project.has_key(f"passed {target}")

    def lookup_keys(self, path: str, facts: Facts) -> Iterator[str]:
        yield from (f"passed {name}" for name in _imports(facts, EXPORTS))
        if posixpath.basename(path) == _MANIFEST:
            unnamed = facts.namespaces[TOP_LEVEL].unnamed
            yield from (f"target {name}" for name in _specifiers(facts, unnamed))


def _imports(facts: Facts, namespace: int) -> list[str]:
    return _specifiers(facts, facts.namespaces[namespace].wildcards)


def _specifiers(facts: Facts, refs: tuple[ex.Ref, ...]) -> list[str]:
    written = (facts.expressions[ref] for ref in refs)
    return sorted({each.specifier for each in written if isinstance(each, ex.Module)})
