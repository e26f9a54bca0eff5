"""Import a snapshot's language server results into a checkout's index.

A result is imported if both its source and target files still match. Any other file counts as an
edit, and invalidates results as it would have where the snapshot was taken.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from codeweft.index.build.jobs import Catalog, Linking
from codeweft.index.build.lsp_anchors import Anchors, text_digest
from codeweft.index.build.lsp_invalidation import LspInvalidator
from codeweft.index.index import Index
from codeweft.index.multi_repo import MultiRepoIndex
from codeweft.index.progress import Progress
from codeweft.index.snapshots import container, records
from codeweft.store.facts import FactsReader
from codeweft.store.graph.lsp_results import DeclarationResults, FileResults, Terms
from codeweft.store.graph.writer import Writer
from codeweft.version import VERSION
from codeweft.workspace.files.reading import decode, digest, read_bytes
from codeweft.workspace.git.history import History
from codeweft_model.errors import CodeweftError, UnindexableError
from codeweft_model.facts import Facts
from codeweft_model.graph import Address
from codeweft_sitter.extract import extract
from codeweft_sitter.language import manifest_language, role_of, source_language
from codeweft_sitter.resolve.core.project import key
from codeweft_sitter.resolve.invalidation import Changes
from codeweft_sitter.resolve.modules.manifests import manifest_facts

_FILES_KEPT = 256


class Seeded(NamedTuple):
    files: int  # in the snapshot
    matching: int
    answers: int  # in the snapshot
    taken: int
    changed: int = 0  # files that the index had to catch up with

    def __str__(self) -> str:
        matching = f"{self.matching:,} of the snapshot's {self.files:,} files match"
        if not self.answers:
            return f"{matching}; it holds no answers of language servers, so none was taken"
        return f"{matching}; {self.taken:,} of its {self.answers:,} servers' answers were taken"


class _SnapshotResults:
    """The parts of a snapshot that seeding needs."""

    def __init__(self, file: Path) -> None:
        self.digests: dict[str, str] = {}
        self.names: dict[str, set[str]] = {}
        self.answers: dict[str, records.Answers] = {}
        self.used: dict[str, set[str]] = {}  # the files that each has edges into
        node_paths: list[str] = []
        with container.reading(file) as contents:
            self.header = contents.header
            for each in contents.records:
                if isinstance(each, records.File) and each.digest:
                    self.digests[each.path] = each.digest
                    self.names[each.path] = {symbol.name for symbol in each.symbols[1:]}
                    node_paths += [each.path] * len(each.symbols)
                elif isinstance(each, records.Links) and each.answers:
                    self.answers[each.path] = each.answers
                    targets = (edge.target for edge in each.edges)
                    self.used[each.path] = {node_paths[n] for n in targets if n < len(node_paths)}


def seed(index: Index, snapshot: Path, jobs: int | None = None, rebuild: bool = False) -> Seeded:
    source = _SnapshotResults(snapshot)
    if isinstance(index, MultiRepoIndex):
        raise CodeweftError(f"{index.root} is a folder of repositories; give the one to seed")
    refreshed = index.refresh(jobs, rebuild)

    def attempt() -> Seeded:
        with index.write_transaction() as writer:
            catalog = Catalog.of(index.cache.facts(index.cache.token() or ""), writer.files())
            with closing(FactsReader(catalog.facts, catalog.digests)) as facts:
                return _Seeding(index, writer, catalog, facts, source).run()

    return index.retry_if_corrupt(attempt)._replace(changed=len(refreshed.changed))


class _Seeding:
    def __init__(
        self,
        index: Index,
        writer: Writer,
        catalog: Catalog,
        facts: FactsReader,
        source: _SnapshotResults,
    ) -> None:
        self._index = index
        self._writer = writer
        self._catalog = catalog
        self._facts = facts
        self._source = source
        self._files = writer.files()
        self._keys = lru_cache(_FILES_KEPT)(
            lambda path: {symbol.qualified: symbol.key for symbol in facts.facts(path).symbols}
        )
        self._matching = {
            path
            for path, known in source.digests.items()
            if (text := self._text(path)) is not None and records.digest_of(text) == known
        }

    def run(self) -> Seeded:
        source, answers, files = self._source, self._writer.answers, self._files
        own = answers.whole()
        imported = sorted(
            path
            for path in source.answers.keys() & self._matching
            if files[path].family and files[path].id not in own
        )
        if imported:
            self._import(imported, own)
        offered = (declared for each in source.answers.values() for declared in each.declarations)
        kept = answers.of(files[path].id for path in imported).values()
        return Seeded(
            len(source.digests),
            len(self._matching),
            sum(targets is not None for declared in offered for *_, targets in declared.sites),
            sum(
                t is not None
                for s in kept
                for declared in s.declarations.values()
                for t in declared.sites.values()
            ),
        )

    def _import(self, paths: list[str], own: Collection[int]) -> None:
        answers, files = self._writer.answers, self._files
        changes, unknown = self._changes()
        for path in paths:
            given = self._source.answers[path]
            is_sure = unknown.isdisjoint(self._source.used[path])
            declared = dict(self._declaration_results(path, given.declarations)) if is_sure else {}
            is_whole = given.is_whole and len(declared) == len(given.declarations)
            # Another version of codeweft may send other requests.
            is_whole &= self._source.header.version == VERSION
            results = FileResults(Terms(given.server, given.every_site, given.is_trusted), declared)
            results.is_confirmed = given.is_whole
            answers.put(files[path].id, results, is_whole)
        self._link(paths)
        if changes.names:
            # The checkout's own results describe the current files, so they stay valid.
            earlier, stale = answers.of(own), self._writer.readers(changes.keys)
            invalidator = LspInvalidator(self._index.root, self._writer, files, self._facts)
            invalidated = invalidator.drop(changes, stale)
            for file, results in earlier.items():
                answers.put(file, results, is_whole=True)
            self._link(sorted(invalidated))

    def _link(self, paths: list[str]) -> None:
        with closing(Linking(self._catalog)) as linking:
            for done, file in enumerate((self._files[path] for path in paths), 1):
                linked = linking.run(file, self._writer.answers.of([file.id])[file.id])
                self._writer.put_relations(linked.rows, linked.server, linked.problem)
                self._index.report(Progress("taking the snapshot's answers", done, len(paths)))

    def _declaration_results(
        self, path: str, given: Iterable[records.DeclarationResults]
    ) -> Iterator[tuple[int, DeclarationResults]]:
        """Skip the results that another version of codeweft anchored to a different declaration."""
        facts, lines = self._facts.facts(path), (self._text(path) or "").split("\n")
        anchors = Anchors(facts)
        places = {(site.line, site.column): anchors.place(site) for site in facts.sites}
        for each in given:
            with suppress(KeyError):
                anchor = anchors.symbols[self._keys(path)[each.holder]]
                placed = [(places[line, column], found) for line, column, found in each.sites]
                if all(around == anchor for (around, _), _ in placed):
                    sites = {offset: self._addresses(found) for (_, offset), found in placed}
                    rest = self._addresses(each.implementations), set(each.names)
                    yield anchor.key, DeclarationResults(text_digest(anchor, lines), sites, *rest)

    def _addresses(self, found: list[records.Declaration] | None) -> list[Address] | None:
        if not self._matching.issuperset(path for path, _ in found or ()):
            raise KeyError
        return None if found is None else [Address(p, self._keys(p)[name]) for p, name in found]

    def _changes(self) -> tuple[Changes, set[str]]:
        """How the checkout differs from the snapshot, and the files whose old text is unknown."""
        source, changes, unknown = self._source, Changes(), set()
        differing = (source.digests.keys() | self._catalog.digests.keys()) - self._matching
        earlier = dict(self._earlier(differing & source.digests.keys()))
        for path in differing:
            now = self._facts.facts(path) if path in self._catalog.digests else None
            changes.file(path, earlier.get(path), now)
            if path in source.digests and path not in earlier:
                unknown.add(path)
                changes.names[path] |= source.names[path]
                changes.keys.update(key(path, name) for name in source.names[path])
        return changes, unknown

    def _earlier(self, paths: Collection[str]) -> Iterator[tuple[str, Facts]]:
        """The facts of the files whose snapshot versions are in git."""
        history, commit = History(self._index.root), self._source.header.commit
        for path in paths if commit else ():
            with suppress(CodeweftError):
                [data] = history.contents([f"{commit}:./{path}"])
                if records.digest_of(text := decode(data)) != self._source.digests[path]:
                    continue
                if language := source_language(path, text):
                    yield path, extract(path, text, language, role_of(path, text, language))
                elif language := manifest_language(path, text):
                    yield path, manifest_facts(path, text, language)

    def _text(self, path: str) -> str | None:
        """The file's text, or None if it has changed since it was indexed."""
        with suppress(UnindexableError):
            if path in self._catalog.digests:
                data = read_bytes(self._index.root, path)
                return decode(data) if digest(data) == self._catalog.digests[path] else None
        return None
