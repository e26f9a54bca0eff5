"""List the files to index, with the stamps that show when the list is out of date."""

import os
import posixpath
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from codeweft.workspace.discovery.finder import Finder, storable
from codeweft.workspace.discovery.plain_text import is_doc, may_be_text, text_files
from codeweft.workspace.discovery.scan import Listing, Omissions
from codeweft.workspace.files.reading import first_line, stamp
from codeweft.workspace.layout import Layout, followed, marks_a_project

_MAX_OPENED = 2_000  # files with no extension, shallowest first; more than this are data


class Listed(NamedTuple):
    listing: Listing
    omissions: Omissions
    layout: Layout


class Kinds(NamedTuple):
    """File classifiers that return a truthy value or None. Manifests ignore `include`."""

    source: Callable[[str, str], object]  # takes a path and, if it has no extension, the first line
    manifest: Callable[[str], object]


def every_file(root: Path, across: bool) -> list[str]:
    files = Finder(root, lambda _: False).files(followed(root), across)
    return sorted(path for path in files if storable(path) == path)


def list_files(root: Path, kinds: Kinds, across: bool) -> Listed:
    """With `across`, include every nested repository, each with its own settings."""
    started = time.time_ns()
    finder = Finder(root, lambda path: bool(kinds.manifest(path) and not kinds.source(path, "")))
    files = finder.files(followed(root), across)
    first_lines = {path: first_line(root, path) for path in _possible_scripts(files)}
    finder.watched += first_lines  # an edit can add or remove a shebang
    paths, unsupported, projects = set(), Counter[str](), set()
    others = []
    for path in files:
        folder, _, name = path.rpartition("/")
        if marks_a_project(name):
            projects.add(storable(folder))
        if not (kinds.source(path, first_lines.get(path, "")) or kinds.manifest(path)):
            unsupported[storable(posixpath.splitext(path)[1])] += 1
            may_be_script = not posixpath.splitext(path)[1] and path not in first_lines
            others += [path] * (storable(path) == path and not may_be_script)
        elif storable(path) != path:
            finder.skip(path, "its name is not valid UTF-8")
        else:
            paths.add(path)
    # A link to an indexed file needs no warning, unless it is a manifest, whose location matters.
    links = (path for path in paths.intersection(finder.links) if not kinds.manifest(path))
    paths -= {link for link in links if _target(root, link) in paths}
    texts = {*others}.difference(finder.links)
    paths.update(text_files(texts))
    has_bulk_text = any(may_be_text(path) and not is_doc(path) for path in texts - paths)
    _skip_linked_folders(finder, files)

    excluded = [
        path
        for path in sorted(finder.excluded)
        if storable(path) == path and (path.endswith("/") or may_be_text(path))
    ]

    def stamps(watched: list[str]) -> dict[bytes, int]:
        return {os.fsencode(path): stamp(os.path.join(root, path), started) for path in watched}

    return Listed(
        Listing(sorted(paths), stamps(finder.watched), stamps(finder.outside)),
        Omissions(finder.skipped, dict(unsupported), excluded, has_bulk_text),
        Layout(sorted(projects | finder.entered), sorted(finder.repositories)),
    )


def _skip_linked_folders(finder: Finder, files: list[str]) -> None:
    """Report the folder links that leave the root, unless their files are already reported."""
    for link in sorted({*files}.intersection(finder.links)):
        leads_out = os.path.isdir(finder.root / link) and _target(finder.root, link) is None
        if leads_out and not any(path.startswith(f"{link}/") for path in finder.skipped):
            finder.skip(f"{link}/", "a symbolic link")


def _possible_scripts(files: list[str]) -> list[str]:
    bare = [path for path in files if not posixpath.splitext(path)[1]]
    return sorted(bare, key=lambda path: (path.count("/"), path))[:_MAX_OPENED]


def _target(root: Path, link: str) -> str | None:
    """The file within the root at which a link ends."""
    target = Path(os.path.realpath(root / link))
    is_within = target.is_relative_to(root) and not os.path.islink(target)
    return target.relative_to(root).as_posix() if is_within else None
