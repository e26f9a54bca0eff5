"""Fill the graph's tables from a snapshot's records, validating each one."""

import zlib
from collections.abc import Sequence

from codeweft.index.index import LAYOUT, OMISSIONS, SERVER_PROBLEMS
from codeweft.index.progress import Progress, Report
from codeweft.index.snapshots import records
from codeweft.index.snapshots.container import Contents, InconsistentError
from codeweft.store.graph.lsp_results import FileResults, Terms
from codeweft.store.graph.rows import FileRow, declarations, relations
from codeweft.store.graph.schema import KEY_BITS
from codeweft.store.graph.writer import Writer
from codeweft.workspace.discovery.scan import Omissions
from codeweft.workspace.files.reading import UNSURE
from codeweft.workspace.layout import Layout
from codeweft_model.facts import Links, Symbol
from codeweft_model.graph import FILE_KEY, Address, Edge, SyntheticNode, Target, Unresolved

# Assigning lines to symbols takes time in proportion to the sum of their lengths.
_MAX_OVERLAP = 200_000_000


def load(contents: Contents, writer: Writer, report: Report) -> None:
    header, loading = contents.header, _Loading(writer)
    writer.put(OMISSIONS, Omissions(header.skipped, header.unsupported))
    writer.put(LAYOUT, Layout(header.projects))
    writer.put(SERVER_PROBLEMS, header.server_problems)
    report(Progress("unpacking the snapshot"))
    for record in contents.records:
        match record:
            case records.File():
                loading.file(record)
            case records.Outside():
                loading.nodes += (SyntheticNode(*each) for each in record.nodes)
            case records.Links():
                loading.links(record)
            case records.Header():
                raise InconsistentError("it has two headers")


class _Loading:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._numbers: dict[str, int] = {}
        self._unlinked: dict[str, FileRow] = {}
        self.nodes: list[Target] = []

    def file(self, file: records.File) -> None:
        path = file.path
        if path in self._numbers or "\0" in path or {"", ".", ".."} & set(path.split("/")):
            raise InconsistentError(f"the path {path!r:.100} is repeated, or not within its root")
        if bool(file.symbols) != bool(file.family) or (
            file.family and not (file.language and file.role)
        ):
            raise InconsistentError(f"{path:.100} has symbols or a language, but not both")
        number = self._numbers[path] = len(self._numbers) + 1
        row = FileRow(
            *(number, path, UNSURE, file.digest or None, file.language, file.family, file.role),
            *(file.has_errors, file.skipped, file.server, file.package),
        )
        if not file.symbols:
            self._writer.add_file(row, {})
            return
        symbols = _symbols(file)
        self._writer.add_file(row, declarations(number, path, symbols, file.words))
        self._unlinked[path] = row
        self.nodes += (Address(path, symbol.key) for symbol in symbols)

    def links(self, links: records.Links) -> None:
        if not (file := self._unlinked.pop(links.path, None)):
            raise InconsistentError(f"the links of {links.path:.100} are out of place")
        node = self._node
        edges = [
            Edge(e.kind, node(e.source), node(e.target), e.line, e.column, e.basis, e.manner)
            for e in links.edges
        ]
        unresolved = []
        for s in links.open_sites:
            owner = node(s.source)
            if not (isinstance(owner, Address) and owner.path == file.path):
                raise InconsistentError(f"a site of {file.path:.100} is in another file")
            unresolved.append(Unresolved(s.kind, owner.key, s.name, s.spelling, s.line, s.column))
        guessable = {site.name for site in links.open_sites if site.may_guess}
        common = {site.name for site in links.open_sites} - guessable
        rows = relations(file.id, Links(edges, unresolved, set()), self._numbers, common)
        self._writer.put_relations(rows, file.server, file.skipped)
        if answers := links.answers:  # only for `stats`, since the edges already hold them
            terms = Terms(answers.server, answers.every_site, answers.is_trusted)
            results = FileResults(terms, is_confirmed=answers.is_whole)
            self._writer.answers.put(file.id, results, answers.is_whole)

    def _node(self, number: int) -> Target:
        if number >= len(self.nodes):
            raise InconsistentError(f"it has no node {number}")
        return self.nodes[number]


def _symbols(file: records.File) -> list[Symbol]:
    given = file.symbols
    overlap = sum(max(each.end_line - each.first_line, 0) for each in given)
    if overlap > _MAX_OVERLAP:
        raise InconsistentError(f"too many symbols of {file.path:.100} overlap")
    is_file = [each.kind == "file" for each in given]
    has_places = all(each.line and each.first_line and each.end_line for each in given[1:])
    starts_with_file = is_file[0] and not given[0].qualified
    if not (starts_with_file and sum(is_file) == 1 and has_places and _is_tree(given)):
        raise InconsistentError(f"the symbols of {file.path:.100} are out of order")
    keys = _keys(given)
    return [
        Symbol(
            *(key, keys[s.parent], s.kind, s.name, s.qualified, s.line, s.column, s.first_line),
            end_line=max(s.end_line, s.line, s.first_line),  # no length is negative
            signature=s.signature,
            doc=s.doc,
            public="public" in s.traits,
            test="test" in s.traits,
            entry="entry" in s.traits,
            implicit="implicit" in s.traits,
            prototype="prototype" in s.traits,
            structural="structural" in s.traits,
        )
        for key, s in zip(keys, given, strict=True)
    ]


def _is_tree(symbols: Sequence[records.Symbol]) -> bool:
    """Whether every symbol's chain of parents ends at the file, which is its own parent."""
    children: dict[int, list[int]] = {}
    for at, symbol in enumerate(symbols[1:], 1):
        children.setdefault(symbol.parent, []).append(at)
    reached = [0]
    for at in reached:
        reached += children.get(at, ())
    return len(reached) == len(symbols) and symbols[0].parent == 0


def _keys(symbols: Sequence[records.Symbol]) -> list[int]:
    """Compute keys as extraction does, so that equal ranks sort as they did in the index."""
    keys = {FILE_KEY: None}
    for at, symbol in enumerate(symbols[1:]):
        key = zlib.crc32(symbol.qualified.encode())
        while key in keys:
            key = hash((key, at)) % 2**KEY_BITS
        keys[key] = None
    return list(keys)
