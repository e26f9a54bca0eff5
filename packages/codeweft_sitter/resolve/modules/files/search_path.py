"""Imports by path, as in C: next to the importing file, or anywhere on a possible search path."""

import posixpath
import re
from collections.abc import Iterator

from codeweft_model.facts import Facts
from codeweft_sitter.language import Language, language_named
from codeweft_sitter.resolve.core.project import Project
from codeweft_sitter.resolve.core.values import UNKNOWN, External, Module, Value
from codeweft_sitter.resolve.modules.strategy import Strategy, join, nearness


class SearchPathStrategy(Strategy):
    """A specifier in angle brackets is not looked for beside the file."""

    def locate(self, project: Project, language: Language, folder: str, specifier: str) -> Value:
        name, is_searched = specifier.strip("<>"), specifier.startswith("<")
        paths = [
            location.replace("{}", self.path_of(language, name)) for location in language.locations
        ]
        for path in () if is_searched else paths:
            if project.has_file(beside := join(folder, path)):
                return Module(beside, language)
        if name in language.standard_modules:
            return External(name)
        for path in paths:
            if found := self.ending_with(project, language, path):
                return _nearest(found, folder, language)
        return UNKNOWN if name.startswith(".") else External(name)

    def path_of(self, language: Language, specifier: str) -> str:
        return specifier.replace("\\", "/")

    def ending_with(self, project: Project, language: Language, path: str) -> list[str]:
        tail = "/" + re.sub(r"^(\.\./)+", "", join(path))
        return [p for p in project.files_with_key(_key(language, path)) if f"/{p}".endswith(tail)]

    def lookup_keys(self, path: str, facts: Facts) -> Iterator[str]:
        language = language_named(facts.language)
        if language.locations:
            yield _key(language, path)


def _key(language: Language, path: str) -> str:
    return f"file {language.family} {posixpath.basename(path)}"


def _nearest(paths: list[str], folder: str, language: Language) -> Value:
    """The file with the longest common folder prefix and, among those, the shallowest."""
    ranks = sorted((-nearness(folder, path), path.count("/"), path) for path in paths)
    is_clear = len(ranks) == 1 or ranks[0][:2] != ranks[1][:2]
    return Module(ranks[0][2], language) if is_clear else UNKNOWN
