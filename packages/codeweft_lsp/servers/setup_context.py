"""The context that a registry entry receives when it sets up a server."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

_MAX_MANIFEST_BYTES = 1 << 23


class Source(NamedTuple):
    language: str
    package: str = ""
    """As the file declares it."""


class Scope(NamedTuple):
    root: Path
    sources: Mapping[str, Source]
    """The indexed files in the server's languages, by their paths from the root."""
    scratch: Path
    """A private folder outside the tree, which lasts as long as the server."""
    is_trusted: bool
    executable: Path
    companion: Path | None
    environment: Mapping[str, str]
    checks: bool = False
    """Whether its diagnostics are wanted. Otherwise they are turned off, to save time."""

    def folders(self) -> list[Path]:
        """The folders that contain a source file, at any depth."""
        found = {""}
        for path in self.sources:
            while (path := path.rpartition("/")[0]) not in found:
                found.add(path)
        return [self.root / folder for folder in sorted(found)]

    def projects(self, *manifests: str) -> list[Path]:
        """The root, and then each folder of sources that holds one of these files."""
        return [
            folder
            for folder in self.folders()
            if folder == self.root or any(os.path.isfile(folder / name) for name in manifests)
        ]

    def beside_sources(self, *names: str) -> list[Path]:
        """The files and folders of these names, in any folder that contains a source file."""
        places = (folder / name for folder in self.folders() for name in names)
        return list(filter(os.path.exists, places))

    def write(self, name: str, text: str) -> Path:
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", errors="replace")
        return path


def read_manifest(path: Path, largest: int = _MAX_MANIFEST_BYTES) -> str:
    """A manifest's text, or "" if it is not a regular file of reasonable size."""
    try:
        if path.is_symlink() or not path.is_file() or path.stat().st_size > largest:
            return ""
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except (OSError, ValueError):
        return ""
