"""One file's questions for a server, and what its replies mean in the graph."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from pathlib import Path, PurePosixPath

from codeweft.index.build.jobs import Linking
from codeweft.index.lsp.anchors import Holders, text_digest
from codeweft.store.graph.rows import FileRow
from codeweft.store.lsp_results import DeclarationResults, FileResults
from codeweft.workspace.files.reading import decode, digest, read_bytes
from codeweft_lsp.client.blocking_client import Document, Location
from codeweft_model.errors import UnindexableError
from codeweft_model.facts import Reference, Symbol
from codeweft_model.graph import Address
from codeweft_model.positions import Position, utf16_offset

_DEPENDENCY_FOLDERS = {"node_modules", "site-packages", "vendor"}
_TEXTS_KEPT = 64


def indexed_text(root: Path, file: FileRow) -> str | None:
    """None if the file is no longer as it was indexed."""
    try:
        data = read_bytes(root, file.path)
    except UnindexableError:
        return None
    return decode(data) if digest(data) == file.digest else None


class LocationMapper:
    """Where a server's locations land. Only a declaration that we extracted counts."""

    def __init__(self, root: Path, files: Mapping[str, FileRow], linking: Linking) -> None:
        self.facts = linking.facts
        self._files = files
        self._lines = lru_cache(_TEXTS_KEPT)(
            lambda path: (indexed_text(root, files[path]) or "").split("\n")
        )

    def symbols(self, locations: Sequence[Location], name: str) -> dict[Address, Symbol]:
        found = ((each.path or "", self._symbol_at(each, name)) for each in locations)
        return {Address(path, symbol.key): symbol for path, symbol in found if symbol}

    def is_outside(self, location: Location) -> bool:
        """Other files that we do not index, such as build output, may stand for our own code."""
        if location.path is None:
            return True
        parts = PurePosixPath(location.path).parts
        return location.path not in self._files and not _DEPENDENCY_FOLDERS.isdisjoint(parts)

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


class Questions:
    """Those that `settled` does not yet answer: about some sites, and some types' methods."""

    def __init__(
        self,
        holders: Holders,
        settled: FileResults,
        sites: Sequence[Reference],
        types: Collection[int],
    ) -> None:
        self.settled = settled
        self._holders = holders
        self._sites = {Position(s.line, s.column): s for s in sites if not self._was_asked(s)}
        self._methods = unasked_methods(holders.symbols.values(), settled, types)

    def __bool__(self) -> bool:
        return bool(self._sites or self._methods)

    def document(self, file: FileRow, text: str) -> Document:
        methods = [Position(method.line, method.column) for method in self._methods]
        return Document(file.path, file.language or "", text, list(self._sites), methods)

    def record(self, text: str, replies: list[list[Location]], mapper: LocationMapper) -> bool:
        """Add the replies to `settled`. Gives whether any of them said something."""
        lines, has_news = text.split("\n"), False

        def told(holder: Symbol) -> DeclarationResults:
            if holder.key not in self.settled.told:
                self.settled.told[holder.key] = DeclarationResults(text_digest(holder, lines))
            return self.settled.told[holder.key]

        for site, locations in zip(self._sites.values(), replies, strict=False):
            found, (holder, offset) = (
                mapper.symbols(locations, site.name),
                self._holders.place(site),
            )
            is_answered = bool(found or (locations and all(map(mapper.is_outside, locations))))
            told(holder).sites[offset] = list(found) if is_answered else None
            told(holder).names.update(symbol.name for symbol in found.values())
            has_news |= is_answered
        for method, locations in zip(self._methods, replies[len(self._sites) :], strict=True):
            found = mapper.symbols(locations, method.name)
            told(method).implementations = own = []
            # A type stops implementing this when it loses a base, or one of the other methods.
            symbols = self._holders.symbols.values()
            told(method).names.update(s.name for s in symbols if s.parent == method.parent)
            for at, symbol in found.items():
                lineage = Holders(mapper.facts(at.path)).lineage(at.key)
                # Some servers add the method itself, and those of interfaces above or below.
                if symbol.kind == "method" and symbol != method and lineage[1].kind != "interface":
                    own.append(at)
                    told(method).names.update(each.name for each in lineage[:-1])
        return has_news or bool(self._methods)

    def _was_asked(self, site: Reference) -> bool:
        holder, offset = self._holders.place(site)
        return holder.key in self.settled.told and offset in self.settled.told[holder.key].sites


def unasked_methods(
    symbols: Collection[Symbol], settled: FileResults, types: Collection[int]
) -> list[Symbol]:
    asked = {key for key, told in settled.told.items() if told.implementations is not None}
    return [
        symbol
        for symbol in symbols
        if symbol.parent in types and symbol.kind == "method" and not symbol.static
        if symbol.key not in asked
    ]
