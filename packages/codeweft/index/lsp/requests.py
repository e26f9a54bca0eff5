"""One file's requests to a server, and how the responses map to the graph."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from codeweft.index.build.jobs import Linking
from codeweft.index.build.lsp_anchors import Anchors, text_digest
from codeweft.index.lsp.installed_copies import INSTALLED, InstalledCopies
from codeweft.store.graph.lsp_results import DeclarationResults, FileResults
from codeweft.store.graph.rows import FileRow
from codeweft.workspace.files.reading import decode, digest, read_bytes
from codeweft_lsp.client.blocking_client import Document, Found, Location
from codeweft_model.errors import UnindexableError
from codeweft_model.facts import Reference, Symbol
from codeweft_model.graph import Address
from codeweft_model.positions import Position, utf16_offset

_TEXTS_KEPT = 64


def indexed_text(root: Path, file: FileRow) -> str | None:
    """The file's text, or None if it has changed since it was indexed."""
    try:
        data = read_bytes(root, file.path)
    except UnindexableError:
        return None
    return decode(data) if digest(data) == file.digest else None


class LocationMapper:
    """Maps a server's locations to symbols. Only declarations that we extracted count."""

    def __init__(self, root: Path, files: Mapping[str, FileRow], linking: Linking) -> None:
        self.facts = linking.facts
        self._files = files
        self._copies = InstalledCopies(root, files, linking.facts)
        self._lines = lru_cache(_TEXTS_KEPT)(
            lambda path: (indexed_text(root, files[path]) or "").split("\n")
        )

    def symbols(self, locations: Sequence[Location], name: str) -> dict[Address, Symbol]:
        found = {}
        for each in locations:
            if symbol := self._symbol_at(each, name):
                found[Address(each.path or "", symbol.key)] = symbol
            found |= self._copies.source_of(each, name)
        return found

    def is_outside(self, location: Location) -> bool:
        """Whether it is in a dependency. Other unindexed files may be built from our own code."""
        path = location.path
        is_foreign = path is None or (path not in self._files and INSTALLED.fullmatch(path))
        return bool(is_foreign) and not self._copies.is_copy(location)

    def _symbol_at(self, location: Location, name: str) -> Symbol | None:
        file = self._files.get(location.path or "")
        if not file or not file.family:
            return None
        on_line = [
            symbol
            for symbol in self.facts(file.path).symbols[1:]
            if location.line == symbol.line or location.line in symbol.other_lines
            # A class stands for its constructor, which may be another class's.
            if symbol.kind != "constructor" or symbol.name == name
        ]
        named = [symbol for symbol in on_line if symbol.name == name]
        if len(on_line) == len(named) < 2:
            return next(iter(named), None)
        line = "".join(self._lines(file.path)[location.line - 1 : location.line])
        exact = (s for s in on_line if utf16_offset(line, s.column) + 1 == location.column)
        return next(exact, None) or next(iter(named), None)


class FileRequests:
    """The requests that `results` does not answer yet: definitions and implementations."""

    def __init__(
        self,
        anchors: Anchors,
        results: FileResults,
        sites: Sequence[Reference],
        types: Collection[int],
    ) -> None:
        self.results = results
        self._anchors = anchors
        self._wanted = sites
        self._sites = {Position(s.line, s.column): s for s in sites if not self._was_asked(s)}
        self.replied: list[Position] = []
        self.failed = 0  # requests
        self._methods = unasked_methods(anchors.symbols.values(), results, types)

    def __bool__(self) -> bool:
        return bool(self._sites or self._methods)

    def drop_unwanted(self) -> bool:
        """Drop the results for sites that are no longer uncertain. Return whether any were."""
        wanted = {(anchor.key, offset) for anchor, offset in map(self._anchors.place, self._wanted)}
        declared = self.results.declarations
        unwanted = {(key, at) for key, each in declared.items() for at in each.sites} - wanted
        for key, offset in unwanted:
            del declared[key].sites[offset]
        return bool(unwanted)

    def document(self, file: FileRow, text: str) -> Document:
        methods = [Position(method.line, method.column) for method in self._methods]
        return Document(file.path, file.language or "", text, list(self._sites), methods)

    def record(self, text: str, replies: Found, mapper: LocationMapper) -> bool:
        """Add the responses to `results`. Return whether the file must be linked again."""
        lines, needs_linking = text.split("\n"), False
        self.failed = replies.count(None)

        def results_in(anchor: Symbol) -> DeclarationResults:
            if anchor.key not in self.results.declarations:
                self.results.declarations[anchor.key] = DeclarationResults(
                    text_digest(anchor, lines)
                )
            return self.results.declarations[anchor.key]

        for site, locations in zip(self._sites.values(), replies, strict=False):
            if locations is None:
                continue
            self.replied.append(Position(site.line, site.column))
            found, (anchor, offset) = (
                mapper.symbols(locations, site.name),
                self._anchors.place(site),
            )
            is_answered = bool(found or (locations and all(map(mapper.is_outside, locations))))
            results_in(anchor).sites[offset] = list(found) if is_answered else None
            results_in(anchor).names.update(symbol.name for symbol in found.values())
            needs_linking |= is_answered
        for method, locations in zip(self._methods, replies[len(self._sites) :], strict=True):
            if locations is None:
                continue
            found = mapper.symbols(locations, method.name)
            results_in(method).implementations = own = []
            # A type stops implementing this when it loses a base, or one of the other methods.
            symbols = self._anchors.symbols.values()
            results_in(method).names.update(s.name for s in symbols if s.parent == method.parent)
            for at, symbol in found.items():
                lineage = Anchors(mapper.facts(at.path)).lineage(at.key)
                # Some servers add the method itself, and those of interfaces above or below.
                if symbol.kind == "method" and symbol != method and lineage[1].kind != "interface":
                    own.append(at)
                    results_in(method).names.update(each.name for each in lineage[:-1])
        return needs_linking or bool(self._methods)

    def _was_asked(self, site: Reference) -> bool:
        anchor, offset = self._anchors.place(site)
        return (
            anchor.key in self.results.declarations
            and offset in self.results.declarations[anchor.key].sites
        )


def unasked_methods(
    symbols: Collection[Symbol], results: FileResults, types: Collection[int]
) -> list[Symbol]:
    asked = {key for key, each in results.declarations.items() if each.implementations is not None}
    return [
        symbol
        for symbol in symbols
        if symbol.parent in types and symbol.kind == "method" and not symbol.static
        if symbol.key not in asked
    ]
