"""Ruby's load path, and the gems that `Gemfile.lock` says come from elsewhere."""

import posixpath
import re
from typing import Any

from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.project import Project
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.modules.files.load_path import LoadPathStrategy
from codeweft_sitter.resolve.modules.strategy import join, upward

_FETCHED = ("GEM", "GIT")  # the gems under `PATH` are in the repository
_LOCKED = re.compile(r" {4}(\S+) \(")


class RubygemsStrategy(LoadPathStrategy):
    def read_manifest(self, path: str, text: str) -> dict[str, Any]:
        gems, section = set(), ""
        for line in text.splitlines():
            if line[:1].isalpha():
                section = line.strip()
            elif section in _FETCHED and (locked := _LOCKED.match(line)):
                gems.add(_normalized(locked[1]))
        return {"gems": sorted(gems)}

    def is_dependency(self, project: Project, file: SourceFile, space: str) -> bool:
        """A gem is named after its class or module, as `delayed_job` is after `Delayed::Job`."""
        gems = _gems(project, file.language.manifests[0], posixpath.dirname(file.path))
        return _normalized(space) in gems


@memoized_query(frozenset())
def _gems(project: Project, lock: str, folder: str) -> frozenset[str]:
    found = (project.manifest(join(each, lock)) for each in upward(folder))
    return frozenset(next((each["gems"] for each in found if each), ()))


def _normalized(name: str) -> str:
    return re.sub(r"[-_.]", "", name).lower()
