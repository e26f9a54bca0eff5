"""Files that a shell script sources, by a path whose prefix is often computed at run time."""

import re

from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.project import Project
from codeweft_sitter.resolve.core.values import UNKNOWN, External, Module, Value
from codeweft_sitter.resolve.modules.files.search_path import SearchPathStrategy
from codeweft_sitter.resolve.modules.strategy import join, upward

# What follows the last expansion, such as `$DIR`, `${0%/*}` or `$(dirname "$0")`.
_WRITTEN_OUT = re.compile(r"(?:.*(?:[)}`]|\$\w+))?([^$*?]*)", re.DOTALL)
_ELSEWHERE = re.compile(r"[/~]|\$\{?HOME\b")


class ShellSourceStrategy(SearchPathStrategy):
    def locate(self, project: Project, language: Language, folder: str, specifier: str) -> Value:
        path = re.sub("[\"']", "", specifier)
        written = _WRITTEN_OUT.fullmatch(path)
        if _ELSEWHERE.match(path):
            return External(path)
        if not written or (written[1] != path and not written[1].startswith("/")):
            return UNKNOWN
        tail = written[1].lstrip("/")
        # The start is the script's own folder or one above it, if the rest is found there.
        for root in upward(folder):
            if project.has_file(found := join(root, tail)):
                return Module(found, language)
        others = self.ending_with(project, language, tail)
        return Module(others[0], language) if len(others) == 1 else UNKNOWN
