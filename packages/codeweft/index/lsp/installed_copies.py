"""A declaration in an installed copy of one of the project's packages stands for its source."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from pathlib import Path

from codeweft.store.graph.rows import FileRow
from codeweft_lsp.client.blocking_client import Location
from codeweft_lsp.servers.setup_context import read_manifest
from codeweft_model.errors import UnindexableError
from codeweft_model.facts import Facts, Symbol
from codeweft_model.graph import Address
from codeweft_sitter.extract import extract
from codeweft_sitter.language import source_language

# Captures the path within the innermost folder of dependencies.
INSTALLED = re.compile(r"(?:.*/)?(?:node_modules|(site|dist)-packages|vendor)/(?P<within>.+)")


class InstalledCopies:
    def __init__(
        self, root: Path, files: Mapping[str, FileRow], facts: Callable[[str], Facts]
    ) -> None:
        self._root, self._files, self._facts = root, files, facts
        self._originals = cache(self._find_originals)
        self._symbols_in = cache(self._extract)

    def is_copy(self, location: Location) -> bool:
        return bool(self._originals(location.path or location.outside))

    def source_of(self, location: Location, name: str) -> dict[Address, Symbol]:
        """The one symbol with the same qualified name. The copy may be older, or compiled."""
        copy = location.path or location.outside
        if not (originals := self._originals(copy)):
            return {}
        names = {
            symbol.qualified
            for symbol in self._symbols_in(copy)
            if symbol.name == name and location.line in (symbol.line, *symbol.other_lines)
        }
        found = {
            Address(path, symbol.key): symbol
            for path in (originals if names else ())
            for symbol in self._facts(path).symbols
            if symbol.qualified in names
        }
        return found if len(found) == 1 else {}

    def _find_originals(self, copy: str) -> list[str]:
        """The source files that an unindexed file may have been made from."""
        if copy in self._files or not (match := INSTALLED.fullmatch(copy)):
            return []
        within, sources = match["within"], self._sources
        if match[1]:  # installed under its import path, whatever the project's name
            return [
                path
                for path in sources[posixpath.basename(within)]
                if f"/{path}".endswith(f"/{within}")
                if f"{path.removesuffix(within)}__init__.py" not in self._files
            ]
        homes = tuple(home for home, name in self._packages if within.startswith(f"{name}/"))
        return [path for paths in sources.values() for path in paths if path.startswith(homes)]

    @cached_property
    def _sources(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path, file in self._files.items():
            if file.family and file.role == "source":
                found[posixpath.basename(path)].append(path)
        return found

    @cached_property
    def _packages(self) -> list[tuple[str, str]]:
        return [
            (posixpath.join(posixpath.dirname(path), ""), file.package)
            for path, file in self._files.items()
            if file.package and file.role in (None, "manifest")
        ]

    def _extract(self, copy: str) -> list[Symbol]:
        language = source_language(copy)
        try:
            text = read_manifest(self._root / copy)
            return extract(posixpath.basename(copy), text, language).symbols if language else []
        except UnindexableError:
            return []
