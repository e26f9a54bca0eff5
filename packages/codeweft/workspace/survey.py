"""Compare the disk with what was indexed. Git is asked only when a folder has changed."""

import os
import time
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from codeweft.workspace.reading import MISSING, UNSURE, stamp


class Listing(Struct, frozen=True):
    """The files that count. It holds for as long as the watched paths keep their stamps."""

    paths: list[str]
    watched: dict[bytes, int]  # folders and ignore files, whose names need not be UTF-8
    watched_outside: dict[bytes, int]  # git's own files, by absolute path


class Omissions(Struct, frozen=True):
    skipped: dict[str, str] = {}  # what cannot even be listed, with the reason
    unsupported: dict[str, int] = {}  # how many other files have each extension


class Survey(Struct, frozen=True):
    suspects: dict[str, int]  # new, or with another stamp
    removed: list[str]

    @property
    def is_clean(self) -> bool:
        return not (self.suspects or self.removed)


def survey(root: Path, listing: Listing, stamps: Mapping[str, int]) -> Survey:
    prefix, now = os.path.join(root, ""), time.time_ns()
    found = {
        path: value for path in listing.paths if (value := stamp(prefix + path, now)) != MISSING
    }
    suspects = {p: value for p, value in found.items() if value == UNSURE or value != stamps.get(p)}
    return Survey(suspects, [path for path in stamps if path not in found])


def still_holds(root: Path, listing: Listing) -> bool:
    prefix, now = os.fsencode(os.path.join(root, "")), time.time_ns()
    return all(
        value != UNSURE and stamp(start + path, now) == value
        for start, watched in ((b"", listing.watched_outside), (prefix, listing.watched))
        for path, value in watched.items()
    )
