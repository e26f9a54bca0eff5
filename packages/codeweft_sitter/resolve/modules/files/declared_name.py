"""Files by the name that each declares for itself, as in Clojure."""

import posixpath
from collections.abc import Iterator

from codeweft_model.expressions import ExpectedKind
from codeweft_model.facts import Facts
from codeweft_sitter.language import Language, language_named
from codeweft_sitter.resolve.core.project import Project
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import UNKNOWN, External, Module, Value
from codeweft_sitter.resolve.modules.strategy import Strategy, nearness


class DeclaredNameStrategy(Strategy):
    def origin(self, path: str) -> str:
        return path

    def locate(self, project: Project, language: Language, path: str, specifier: str) -> Value:
        """Among several files, prefer the nearest, and then the one in the same dialect."""
        ending = posixpath.splitext(path)[1]
        ranks = sorted(
            (-nearness(posixpath.dirname(path), each), not each.endswith(ending), each)
            for each in project.files_with_key(_key(language.family, specifier))
        )
        if not ranks:
            return External(specifier)
        is_clear = len(ranks) == 1 or ranks[0][:2] != ranks[1][:2]
        return Module(ranks[0][2], language) if is_clear else UNKNOWN

    def unimported(
        self, project: Project, file: SourceFile, name: str, wants: ExpectedKind
    ) -> Value | None:
        if "." in name.strip(".") or project.has_key(_key(file.language.family, name)):
            return self.locate(project, file.language, file.path, name)
        return None

    def lookup_keys(self, path: str, facts: Facts) -> Iterator[str]:
        if facts.package:
            yield _key(language_named(facts.language).family, facts.package)


def _key(family: str, name: str) -> str:
    return f"module {family} {name}"
