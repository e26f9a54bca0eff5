"""Files on a load path, as in Ruby and Lua: `locations` start at a project's root."""

import re

from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.project import Project
from codeweft_sitter.resolve.core.values import UNKNOWN, External, Module, Value
from codeweft_sitter.resolve.modules.files.search_path import SearchPathStrategy
from codeweft_sitter.resolve.modules.strategy import join, nearness, upward


class LoadPathStrategy(SearchPathStrategy):
    def locate(self, project: Project, language: Language, folder: str, specifier: str) -> Value:
        stem = self.path_of(language, specifier)
        if specifier.startswith("."):
            paths = (join(folder, stem + extension) for extension in (*language.extensions, ""))
            return next((Module(p, language) for p in paths if project.has_file(p)), UNKNOWN)
        if specifier in language.standard_modules:
            return External(specifier)
        paths_below = [location.replace("{}", stem) for location in language.locations]
        for root in _roots(language, folder):
            for path in paths_below:
                if project.has_file(found := join(root, path)):
                    return Module(found, language)
        # The file may be in a sibling project, if its location names a folder.
        rooted = (path for path in paths_below if not path.startswith(stem))
        others = [each for path in rooted for each in self.ending_with(project, language, path)]
        best = max((nearness(folder, path) for path in others), default=0)
        if nearest := [path for path in others if nearness(folder, path) == best]:
            return Module(nearest[0], language) if len(nearest) == 1 else UNKNOWN
        is_possible = any(self.ending_with(project, language, path) for path in paths_below)
        return UNKNOWN if is_possible else External(specifier)

    def path_of(self, language: Language, specifier: str) -> str:
        if specifier.startswith("."):
            return specifier
        for extension in language.extensions:
            if "/" in specifier or not re.fullmatch(language.separators, "."):
                specifier = specifier.removesuffix(extension)
        return re.sub(language.separators, "/", specifier)


def _roots(language: Language, folder: str) -> list[str]:
    """The folders above a file, without those that lie within a source folder such as `lib`."""
    sources = {location.partition("/")[0] for location in language.locations}
    every = list(upward(folder))
    tops = [n for n, each in enumerate(every) if each.rpartition("/")[2] in sources]
    return every[tops[0] :] if tops else every
