"""Libraries by URI, as in Dart: beside the file, or in `lib/` of a package with a pubspec."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from codeweft_model.facts import Facts
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.project import Project
from codeweft_sitter.resolve.core.values import UNKNOWN, External, Module, Value
from codeweft_sitter.resolve.modules.strategy import Strategy, join, nearness, upward

_NAME = re.compile(r"""^name:[ \t]*['"]?(\w+)""", re.MULTILINE)


class DartPubStrategy(Strategy):
    def locate(self, project: Project, language: Language, folder: str, specifier: str) -> Value:
        scheme, _, rest = specifier.partition(":")
        if scheme == "package":
            return _in_package(project, language, folder, rest) or External(specifier)
        if rest:
            return External(specifier)
        if specifier.endswith(language.extensions):
            paths = [join(folder, specifier)]
        else:  # a part may know its library by name
            paths = [*project.files_with_key(f"library {specifier}")]
        return _nearest(project, language, folder, paths)

    def read_manifest(self, path: str, text: str) -> dict[str, Any]:
        name = _NAME.search(text)
        return {"name": name[1] if name else ""}

    def lookup_keys(self, path: str, facts: Facts) -> Iterator[str]:
        if facts.manifest and facts.manifest["name"]:
            yield f"pubspec {facts.manifest['name']}"
        if facts.package:
            yield f"library {facts.package}"


def _in_package(project: Project, language: Language, folder: str, uri: str) -> Value | None:
    package, _, path = uri.partition("/")
    if manifests := project.files_with_key(f"pubspec {package}"):
        paths = [join(posixpath.dirname(each), "lib", path) for each in manifests]
        return _nearest(project, language, folder, paths)
    # Without a manifest, assume that a matching path in the repository is the target.
    roots = list(upward(folder))
    if any(project.has_file(join(root, language.manifests[0])) for root in roots):
        return None
    return UNKNOWN if any(project.has_file(join(root, "lib", path)) for root in roots) else None


def _nearest(project: Project, language: Language, folder: str, paths: list[str]) -> Value:
    ranks = sorted((-nearness(folder, path), path) for path in filter(project.has_file, paths))
    is_clear = len(ranks) == 1 or (ranks and ranks[0][0] != ranks[1][0])
    return Module(ranks[0][1], language) if is_clear else UNKNOWN
