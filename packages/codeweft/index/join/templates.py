"""Link each template's name to its file, and each of its filters and tags to the function."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping

from codeweft.index.join.resources import Resources, shared_folders
from codeweft.store.graph.endpoints import EndpointRow
from codeweft_model.endpoints import FILTER, TAG, TEMPLATE
from codeweft_sitter.resources import templates

_ROOT = re.compile(r"(?:^|/)(?:templates?|views|jinja2)/")
_MAX_TARGETS = 3


def join_templates(found: Resources, by_kind: Mapping[str, list[EndpointRow]]) -> None:
    paths = _Paths([path for path in found.files if templates.PATHS.search(path)])
    for row in by_kind.get(TEMPLATE, ()):
        for path in paths.named(row.key, row.path):
            found.link(row, "renders", found.file(path))
    for kind in (FILTER, TAG):
        functions: dict[str, set[int]] = defaultdict(set)
        for row in by_kind.get(kind, ()):
            functions[row.key] |= {row.symbol} if row.role == "provides" else set()
        for row in by_kind.get(kind, ()):
            for function in functions[row.key] if row.role == "uses" else ():
                found.link(row, "calls", function)


class _Paths:
    def __init__(self, paths: list[str]) -> None:
        self._below_root: dict[str, list[str]] = defaultdict(list)
        self._by_file_name: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            self._by_file_name[posixpath.basename(path)].append(path)
            for root in _ROOT.finditer(path):
                name = path[root.end() :]
                for each in {name, posixpath.splitext(name)[0]}:
                    self._below_root[each].append(path)

    def named(self, name: str, user: str) -> list[str]:
        """The nearest template of this name in a folder of templates, or else anywhere."""
        if name.startswith("."):
            name = posixpath.normpath(posixpath.join(posixpath.dirname(user), name))
        namesakes = self._by_file_name.get(posixpath.basename(name), ())
        found = self._below_root.get(name) or [p for p in namesakes if f"/{p}".endswith(f"/{name}")]
        found = [path for path in found if path != user]
        nearest = max((shared_folders(user, path) for path in found), default=0)
        found = [path for path in found if shared_folders(user, path) == nearest]
        return found if len(found) <= _MAX_TARGETS else []
