"""Resolving a user-typed path to indexed files and folders."""

import os
import posixpath
from pathlib import Path
from typing import NamedTuple

from codeweft.query.context import QueryContext
from codeweft.query.projects import Projects
from codeweft.store.graph.records import Node
from codeweft.workspace.layout import is_multi_repo


class Folder(NamedTuple):
    path: str
    files: list[Node]


def relative_path(context: QueryContext, text: str) -> str:
    text = text.removeprefix("…/")  # as a reply shortens a path
    if os.path.isabs(text):
        text = os.path.realpath(text).removeprefix(context.root + os.sep)
    path = posixpath.normpath("." if text == context.root else text.replace("\\", "/"))
    return "" if path == "." else path


def is_outside(path: str) -> bool:
    """Whether a result of `relative_path` is outside the root."""
    return os.path.isabs(path) or f"{path}/".startswith("../") or bool(os.path.splitdrive(path)[0])


def matching(context: QueryContext, text: str) -> list[str]:
    """The folder or files that match a path, a path suffix or a project name."""
    path = relative_path(context, text)
    if not path or folder_at(context, path):
        return [path]
    if projects := Projects(context.graph).folders_named(text):
        return projects
    return [file.id for file in files_at(context, text)] or folders_ending(context, f"/{path}")


def files_of_any_kind(context: QueryContext) -> list[str]:
    """Every file that is not ignored, whether it is indexed or not."""
    from codeweft.workspace.discovery.listing import every_file

    root = Path(context.root)
    return every_file(root, is_multi_repo(root))


def folder_at(context: QueryContext, path: str) -> Folder | None:
    files = context.graph.files_under(path)
    return Folder(path, files) if files else None


def files_at(context: QueryContext, text: str) -> list[Node]:
    """The file at a path, or else the files whose paths end with it."""
    path = relative_path(context, text)
    files = context.graph.files_ending(path)
    return [file for file in files if file.path == path] or files


def folders_ending(context: QueryContext, tail: str) -> list[str]:
    paths = (f"/{file.id}".rpartition(f"{tail}/") for file in context.graph.files_under(""))
    return sorted({(above + tail)[1:] for above, found, _ in paths if found})
