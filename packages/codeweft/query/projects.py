"""The projects of a monorepo, or the repositories of a folder."""

import posixpath

from codeweft.index.index import LAYOUT
from codeweft.query.records import Data
from codeweft.store.graph import aggregates
from codeweft.store.graph.reader import Graph
from codeweft.workspace.layout import Layout


class Project(Data, frozen=True):
    name: str
    path: str  # its folder; empty for the root


class Projects:
    """The projects that have sources. A repository with a single project has none."""

    def __init__(self, graph: Graph) -> None:
        folders = (graph.get(LAYOUT, Layout) or Layout()).projects
        folders = aggregates.with_sources(graph, folders) if len(folders) > 1 else []
        names = aggregates.manifest_names(graph) if len(folders) > 1 else None
        self.by_folder = {
            folder: Project(_name(graph, folder, names.get(folder)), folder)
            for folder in folders
            if names is not None
        }

    def of(self, path: str | None) -> Project | None:
        """The innermost project that contains a path."""
        while path:
            if (path := posixpath.dirname(path)) in self.by_folder:
                return self.by_folder[path]
        return None

    def folders_named(self, name: str) -> list[str]:
        return [folder for folder, project in self.by_folder.items() if project.name == name]


def _name(graph: Graph, folder: str, declared: str | None) -> str:
    """A project's name, or its path if the name is also a folder, since `in` accepts both."""
    name = _short(declared or folder or ".")
    is_taken = name not in (folder, ".") and graph.files_under(name)
    return (folder or ".") if is_taken else name


def _short(name: str) -> str:
    """The last segment of a module path, ignoring a version. A scoped name is kept whole."""
    parts = [part for part in name.split("/") if not (part[:1] == "v" and part[1:].isdigit())]
    return name if name.startswith("@") or not parts else parts[-1]
