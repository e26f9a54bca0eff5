"""Imports by path relative to the importing file, as in Zig and Nix. There is no search path."""

from collections.abc import Iterator

from codeweft_model.facts import Facts
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.project import Project
from codeweft_sitter.resolve.core.values import UNKNOWN, External, Module, Value
from codeweft_sitter.resolve.modules.strategy import Strategy, join


class RelativeStrategy(Strategy):
    def locate(self, project: Project, language: Language, folder: str, specifier: str) -> Value:
        if specifier in language.standard_modules or specifier.startswith("<"):
            return External(specifier.strip("<>"))
        paths = (join(folder, each.replace("{}", specifier)) for each in language.locations)
        found = (path for path in paths if path.endswith(language.extensions))
        # The build defines any other name, so it may be in the repository.
        return next((Module(path, language) for path in found if project.has_file(path)), UNKNOWN)

    def lookup_keys(self, path: str, facts: Facts) -> Iterator[str]:
        yield from ()
