"""Compare the disk with what was indexed. Git is asked only when a folder has changed."""

import os
import time
from collections.abc import Mapping
from itertools import accumulate
from pathlib import Path

from msgspec import Struct

from codeweft.workspace.files.reading import MISSING, UNSURE, differing, stamp


class Listing(Struct, frozen=True):
    """The files to index. The list is valid while the watched paths keep their stamps."""

    paths: list[str]
    watched: dict[bytes, int]  # folders and ignore files, whose names need not be UTF-8
    watched_outside: dict[bytes, int]  # git's own files, by absolute path


class Omissions(Struct, frozen=True):
    skipped: dict[str, str] = {}  # what cannot even be listed, with the reason
    unsupported: dict[str, int] = {}  # how many other files have each extension
    excluded: list[str] = []  # what the repository's config leaves out; a folder ends in `/`
    has_bulk_text: bool = False  # outside the docs, there were too many text files to index


class Scan(Struct, frozen=True):
    suspects: dict[str, int]  # new, or with another stamp
    removed: list[str]

    @property
    def is_clean(self) -> bool:
        return not (self.suspects or self.removed)


def scan(root: Path, listing: Listing, stamps: Mapping[str, int]) -> Scan:
    prefix, now = os.path.join(root, ""), time.time_ns()
    known = {path: stamps.get(path, UNSURE) for path in listing.paths}
    found = {path: stamp(prefix + path, now) for path in differing(prefix, known)}
    suspects = {
        path: value
        for path, value in found.items()
        if value == UNSURE or value not in (MISSING, known[path])
    }
    gone = {path for path, value in found.items() if value == MISSING}
    return Scan(suspects, sorted(stamps.keys() - (known.keys() - gone)))


def is_listing_current(root: Path, listing: Listing) -> bool:
    prefix, now = os.fsencode(os.path.join(root, "")), time.time_ns()
    return all(
        watched[path] != UNSURE and stamp(start + path, now) == watched[path]
        for start, watched in ((b"", listing.watched_outside), (prefix, listing.watched))
        for path in differing(start, watched)
    )


def why_skipped(skipped: Mapping[str, str], path: str) -> str | None:
    """Why a path or a folder above it was skipped, such as a submodule or a sparse checkout."""
    folders = accumulate(f"{step}/" for step in path.split("/"))
    return next((skipped[each] for each in (path, *folders) if each in skipped), None)
