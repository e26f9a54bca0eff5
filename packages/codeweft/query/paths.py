"""From a path as someone would type it, to indexed files and folders."""

import os
import posixpath
from pathlib import Path
from typing import NamedTuple

from codeweft.query.context import Inquiry
from codeweft.query.projects import Projects
from codeweft.store.graph.records import Node
from codeweft.workspace.layout import is_federation


class Folder(NamedTuple):
    path: str
    files: list[Node]


def relative_path(inquiry: Inquiry, text: str) -> str:
    if os.path.isabs(text):
        text = os.path.realpath(text).removeprefix(inquiry.root + os.sep)
    path = posixpath.normpath("." if text == inquiry.root else text.replace("\\", "/"))
    return "" if path == "." else path


def is_outside(path: str) -> bool:
    """Of a path that `relative_path` gave."""
    return os.path.isabs(path) or f"{path}/".startswith("../") or bool(os.path.splitdrive(path)[0])


def matching(inquiry: Inquiry, text: str) -> list[str]:
    """The paths of the folder or the files that a path, its end, or a project's name means."""
    path = relative_path(inquiry, text)
    if not path or folder_at(inquiry, path):
        return [path]
    if projects := Projects(inquiry.graph).folders_named(text):
        return projects
    return [file.id for file in files_at(inquiry, text)] or folders_ending(inquiry, f"/{path}")


def files_of_any_kind(inquiry: Inquiry) -> list[str]:
    """All that are not ignored, whether they are indexed or not."""
    from codeweft.workspace.files.listing import every_file

    root = Path(inquiry.root)
    return every_file(root, is_federation(root))


def folder_at(inquiry: Inquiry, path: str) -> Folder | None:
    files = inquiry.graph.files_under(path)
    return Folder(path, files) if files else None


def files_at(inquiry: Inquiry, text: str) -> list[Node]:
    """The file at a path, or else those whose paths end so."""
    path = relative_path(inquiry, text)
    files = inquiry.graph.files_ending(path)
    return [file for file in files if file.path == path] or files


def folders_ending(inquiry: Inquiry, tail: str) -> list[str]:
    paths = (f"/{file.id}".rpartition(f"{tail}/") for file in inquiry.graph.files_under(""))
    return sorted({(above + tail)[1:] for above, found, _ in paths if found})
