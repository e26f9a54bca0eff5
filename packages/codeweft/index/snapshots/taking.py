"""Write an index out as a snapshot."""

import re
from collections.abc import Iterator
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import cast

from msgspec.structs import replace

from codeweft.index.build.jobs import Catalog
from codeweft.index.index import LAYOUT, OMISSIONS, SERVER_PROBLEMS, Index
from codeweft.index.multi_repo import MultiRepoIndex
from codeweft.index.progress import Progress
from codeweft.index.snapshots import container, records
from codeweft.store.facts import FactsReader
from codeweft.store.graph.lsp_results import DeclarationResults
from codeweft.store.graph.reader import Graph
from codeweft.store.graph.records import Node
from codeweft.store.graph.rows import FileRow
from codeweft.store.graph.schema import ENTRY, IMPLICIT, PROTOTYPE, PUBLIC, STRUCTURAL, TEST
from codeweft.version import VERSION
from codeweft.workspace.discovery.scan import Omissions
from codeweft.workspace.files.reading import decode, digest, read_bytes
from codeweft.workspace.git.history import History
from codeweft.workspace.layout import Layout
from codeweft.workspace.secrets import masked
from codeweft_model.errors import CodeweftError, UnindexableError
from codeweft_model.facts import FileRole, Symbol
from codeweft_model.graph import Address, Spelling

_ATTEMPTS = 3
_FILES_KEPT = 256
_TRAITS: dict[int, records.Trait] = {
    PUBLIC: "public",
    TEST: "test",
    ENTRY: "entry",
    IMPLICIT: "implicit",
    PROTOTYPE: "prototype",
    STRUCTURAL: "structural",
}
_PUNCTUATION = bytes(code for code in range(128) if not re.match(r"[\w\n]", chr(code)))
_BLANKS = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_COMMENT_MARK = re.compile(r"\s*(--|[/*#;%]|)")


class _EditedError(Exception):
    """A file is no longer as it was indexed."""


def take(index: Index, out: Path, name: str | None = None, recipe: str = "") -> int:
    """Write a snapshot and return its file count. The same graph and commit give the same bytes."""
    if isinstance(index, MultiRepoIndex):
        raise CodeweftError(
            f"{index.root} is a folder of repositories. `codeweft batch` takes a snapshot of "
            "each, and after `codeweft build --follow-nested-repos` they count as one."
        )

    def attempt() -> int:
        index.refresh()
        # The lock keeps a refresh from deleting this graph's facts.
        with index.lock("write"), index.reading() as graph:
            if not graph:
                raise _EditedError
            header = _header(graph, index.root, name or index.root.name, recipe)
            container.write(out, _SnapshotWriter(index, graph).after(header))
            return len(graph.files_under(""))

    for _ in range(_ATTEMPTS):
        try:
            return index.retry_if_corrupt(attempt)
        except _EditedError:
            continue
    raise CodeweftError(f"files in {index.root} kept changing, so no snapshot was taken")


def words_of(text: str) -> str:
    """Code without its punctuation, but for the mark that starts a comment's line."""
    blanked = text.encode("utf-8", "replace").translate(_BLANKS).decode("utf-8")
    marks = (found[1] if (found := _COMMENT_MARK.match(line)) else "" for line in text.split("\n"))
    lines = zip(marks, blanked.split("\n"), strict=True)
    return "\n".join(mark + " ".join(line.split()) for mark, line in lines)


def _files_of(graph: Graph) -> dict[str, FileRow]:
    """Plain text holds values that are not for sharing, so only its nodes and edges are kept."""
    with_nodes = {node.path for node in graph.file_nodes(text=True)}
    return {
        path: replace(file, family="manifest", role="manifest") if file.is_text else file
        for path, file in sorted(graph.files().items())
        if not file.is_text or path in with_nodes
    }


def _header(graph: Graph, root: Path, name: str, recipe: str) -> records.Header:
    omissions = graph.get(OMISSIONS, Omissions) or Omissions()
    history = History(root)
    try:
        commit = history.commit_range(None, None)[0]
        is_edited = not history.differences(commit).keys().isdisjoint(_files_of(graph))
    except CodeweftError:
        commit, is_edited = "", False
    return records.Header(
        name.encode("utf-8", "replace").decode("utf-8"),
        VERSION,
        commit,
        is_edited,
        recipe,
        dict(sorted(omissions.skipped.items())),
        dict(sorted(omissions.unsupported.items())),
        (graph.get(LAYOUT, Layout) or Layout()).projects,
        graph.get(SERVER_PROBLEMS, list[str]) or [],
    )


class _SnapshotWriter:
    def __init__(self, index: Index, graph: Graph) -> None:
        self._index = index
        self._graph = graph
        self._files = _files_of(graph)
        self._whole = graph.answers.whole()
        self._numbers: dict[int, int] = {}
        self._declared = lru_cache(_FILES_KEPT)(self._declarations)

    def after(self, header: records.Header) -> Iterator[records.AnyRecord]:
        graph = self._graph
        nodes = {node.id: node for node in graph.file_nodes(text=True)}
        yield header
        for done, (path, file) in enumerate(self._files.items(), 1):
            own = (
                [nodes[path], *graph.in_file(nodes[path], resources=True)] if path in nodes else []
            )
            yield self._file(file, own)
            self._index.report(Progress("packing", done, len(self._files)))
        unowned = graph.unowned()
        self._number(unowned)
        yield records.Outside(
            [("external_symbol" if n.is_external else "package", n.qualified) for n in unowned]
        )
        facts = self._index.cache.facts(self._index.cache.token() or "")
        with closing(FactsReader(facts, Catalog.of(facts, self._files).digests)) as self._facts:
            for path, node in nodes.items():
                yield records.Links(path, *self._sites(node), self._answers(self._files[path]))

    def _number(self, nodes: list[Node]) -> None:
        self._numbers.update({n.number: at for at, n in enumerate(nodes, len(self._numbers))})

    def _file(self, file: FileRow, nodes: list[Node]) -> records.File:
        nodes[1:] = sorted(nodes[1:], key=lambda n: (n.line, n.column, n.qualified))
        self._number(nodes)
        text = self._text(file) if file.has_facts else ""
        places: dict[int | None, int] = {node.number: at for at, node in enumerate(nodes)}
        symbols = [
            records.Symbol(
                *(n.kind, n.name, n.qualified, places.get(n.parent, 0)),
                *(n.line or 0, n.column or 0, n.first_line or 0, n.end_line or 0),
                tuple(trait for flag, trait in _TRAITS.items() if n.flags & flag),
                *(masked(n.signature), masked(n.doc)),
            )
            for n in nodes
        ]
        searched = "" if file.family in (None, "manifest") else masked(text)
        return records.File(
            file.path,
            records.digest_of(text) if file.has_facts else "",
            file.language or file.family,
            file.family,
            cast(FileRole | None, file.role),
            file.package,
            bool(file.has_errors),
            file.skipped,
            file.server,
            symbols,
            searched if file.family == "prose" else words_of(searched),
        )

    def _text(self, file: FileRow) -> str:
        try:
            data = read_bytes(self._index.root, file.path)
        except UnindexableError:
            raise _EditedError from None
        if digest(data) != file.digest:
            raise _EditedError
        return decode(data)

    def _sites(self, file: Node) -> tuple[list[records.Edge], list[records.OpenSite]]:
        number = self._numbers
        edges = [
            records.Edge(
                e.line, e.column, e.kind, number[e.source], number[e.target], e.basis, e.manner
            )
            for e in self._graph.links_in(file)
            if e.source in number and e.target in number
        ]
        edges.sort(key=lambda e: (e.line, e.column, e.kind, e.source, e.target))
        sites = [
            records.OpenSite(
                *(s.line, s.column, s.kind, number[s.source], s.name),
                cast(Spelling, s.spelling),
                bool(s.may_guess),
            )
            for s in self._graph.open_sites_in(file)
            if s.source in number
        ]
        return edges, sites

    def _answers(self, file: FileRow) -> records.Answers | None:
        if not (results := self._graph.answers.of([file.id]).get(file.id)):
            return None
        declared = [
            self._declaration_results(file.path, key, each)
            for key, each in sorted(results.declarations.items())
        ]
        terms, is_whole = results.terms, file.id in self._whole and None not in declared
        return records.Answers(
            terms.server, terms.every_site, terms.is_trusted, is_whole, list(filter(None, declared))
        )

    def _declaration_results(
        self, path: str, key: int, declared: DeclarationResults
    ) -> records.DeclarationResults | None:
        def named(addresses: list[Address] | None) -> list[records.Declaration] | None:
            found = [(a.path, self._declared(a.path)[a.key].qualified) for a in addresses or ()]
            return None if addresses is None else found

        try:
            anchor = self._declared(path)[key]
            sites = [
                (anchor.first_line + below, column, named(declared.sites[below, column]))
                for below, column in sorted(declared.sites)
            ]
            implementations = named(declared.implementations)
        except KeyError:  # the declaration no longer exists
            return None
        return records.DeclarationResults(
            anchor.qualified, sites, sorted(declared.names), implementations
        )

    def _declarations(self, path: str) -> dict[int, Symbol]:
        return {symbol.key: symbol for symbol in self._facts.facts(path).symbols}
