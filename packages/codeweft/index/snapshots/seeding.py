"""Give a checkout the language servers' answers that a snapshot holds.

An answer is taken if the files at both its ends still match. Whatever differs then counts as an
edit, and fells the answers that it may have changed, as it would have where they were harvested.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from codeweft.index.build.jobs import Catalog, Linking
from codeweft.index.index import Index
from codeweft.index.lsp.anchors import Holders, text_digest
from codeweft.index.lsp.invalidation import LspInvalidator
from codeweft.index.multi_repo import Federation
from codeweft.index.progress import Progress
from codeweft.index.snapshots import container, records
from codeweft.store.facts import FactsReader
from codeweft.store.graph.writer import Writer
from codeweft.store.lsp_results import DeclarationResults, FileResults, Terms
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


class _Harvest:
    """What is needed of a snapshot."""

    def __init__(self, file: Path) -> None:
        self.digests: dict[str, str] = {}
        self.names: dict[str, set[str]] = {}
        self.answers: dict[str, records.Answers] = {}
        self.used: dict[str, set[str]] = {}  # the files that each has edges into
        homes: list[str] = []
        with container.reading(file) as contents:
            self.header = contents.header
            for each in contents.records:
                if isinstance(each, records.File) and each.digest:
                    self.digests[each.path] = each.digest
                    self.names[each.path] = {symbol.name for symbol in each.symbols[1:]}
                    homes += [each.path] * len(each.symbols)
                elif isinstance(each, records.Links) and each.answers:
                    self.answers[each.path] = each.answers
                    targets = (edge.target for edge in each.edges)
                    self.used[each.path] = {homes[n] for n in targets if n < len(homes)}


def seed(index: Index, snapshot: Path, jobs: int | None = None, rebuild: bool = False) -> Seeded:
    harvest = _Harvest(snapshot)
    if isinstance(index, Federation):
        raise CodeweftError(f"{index.root} is a folder of repositories; give the one to seed")
    refreshed = index.refresh(jobs, rebuild)

    def attempt() -> Seeded:
        with index.write_transaction() as writer:
            catalog = Catalog.of(index.cache.facts(index.cache.token() or ""), writer.files())
            with closing(FactsReader(catalog.facts, catalog.digests)) as facts:
                return _Seeding(index, writer, catalog, facts, harvest).run()

    return index.retry_if_corrupt(attempt)._replace(changed=len(refreshed.changed))


class _Seeding:
    def __init__(
        self, index: Index, writer: Writer, catalog: Catalog, facts: FactsReader, harvest: _Harvest
    ) -> None:
        self._index = index
        self._writer = writer
        self._catalog = catalog
        self._facts = facts
        self._harvest = harvest
        self._files = writer.files()
        self._keys = lru_cache(_FILES_KEPT)(
            lambda path: {symbol.qualified: symbol.key for symbol in facts.facts(path).symbols}
        )
        self._matching = {
            path
            for path, known in harvest.digests.items()
            if (text := self._text(path)) is not None and records.digest_of(text) == known
        }

    def run(self) -> Seeded:
        harvest, answers, files = self._harvest, self._writer.answers, self._files
        own = answers.whole()
        sown = sorted(
            path
            for path in harvest.answers.keys() & self._matching
            if files[path].family and files[path].id not in own
        )
        if sown:
            self._sow(sown, own)
        offered = (told for each in harvest.answers.values() for told in each.told)
        kept = answers.of(files[path].id for path in sown).values()
        return Seeded(
            len(harvest.digests),
            len(self._matching),
            sum(targets is not None for told in offered for *_, targets in told.sites),
            sum(
                t is not None for s in kept for told in s.told.values() for t in told.sites.values()
            ),
        )

    def _sow(self, paths: list[str], own: Collection[int]) -> None:
        answers, files = self._writer.answers, self._files
        changes, unknown = self._changes()
        for path in paths:
            given = self._harvest.answers[path]
            is_sure = unknown.isdisjoint(self._harvest.used[path])
            told = dict(self._told(path, given.told)) if is_sure else {}
            is_whole = given.is_whole and len(told) == len(given.told)
            # Another version may have other questions.
            is_whole &= self._harvest.header.version == VERSION
            settled = FileResults(Terms(given.server, given.every_site, given.is_trusted), told)
            answers.put(files[path].id, settled, is_whole)
        self._link(paths)
        if changes.names:
            # The checkout's own answers are of the files as they are, so nothing fells them.
            earlier, stale = answers.of(own), self._writer.readers(changes.keys)
            invalidator = LspInvalidator(self._index.root, self._writer, files, self._facts)
            losers = invalidator.drop(changes, stale)
            for file, settled in earlier.items():
                answers.put(file, settled, is_whole=True)
            self._link(sorted(losers))

    def _link(self, paths: list[str]) -> None:
        with closing(Linking(self._catalog)) as linking:
            for done, file in enumerate((self._files[path] for path in paths), 1):
                linked = linking.run(file, self._writer.answers.of([file.id])[file.id])
                self._writer.put_relations(linked.rows, linked.server, linked.problem)
                self._index.report(Progress("taking the snapshot's answers", done, len(paths)))

    def _told(
        self, path: str, given: Iterable[records.DeclarationResults]
    ) -> Iterator[tuple[int, DeclarationResults]]:
        """Another version may hold a site in another declaration. Such answers are left out."""
        facts, lines = self._facts.facts(path), (self._text(path) or "").split("\n")
        holders = Holders(facts)
        places = {(site.line, site.column): holders.place(site) for site in facts.sites}
        for each in given:
            with suppress(KeyError):
                holder = holders.symbols[self._keys(path)[each.holder]]
                placed = [(places[line, column], found) for line, column, found in each.sites]
                if all(around == holder for (around, _), _ in placed):
                    sites = {offset: self._addresses(found) for (_, offset), found in placed}
                    rest = self._addresses(each.implementations), set(each.names)
                    yield holder.key, DeclarationResults(text_digest(holder, lines), sites, *rest)

    def _addresses(self, found: list[records.Declaration] | None) -> list[Address] | None:
        if not self._matching.issuperset(path for path, _ in found or ()):
            raise KeyError
        return None if found is None else [Address(p, self._keys(p)[name]) for p, name in found]

    def _changes(self) -> tuple[Changes, set[str]]:
        """How the checkout differs, and the files of which we cannot tell what they were."""
        harvest, changes, unknown = self._harvest, Changes(), set()
        differing = (harvest.digests.keys() | self._catalog.digests.keys()) - self._matching
        earlier = dict(self._earlier(differing & harvest.digests.keys()))
        for path in differing:
            now = self._facts.facts(path) if path in self._catalog.digests else None
            changes.file(path, earlier.get(path), now)
            if path in harvest.digests and path not in earlier:
                unknown.add(path)
                changes.names[path] |= harvest.names[path]
                changes.keys.update(key(path, name) for name in harvest.names[path])
        return changes, unknown

    def _earlier(self, paths: Collection[str]) -> Iterator[tuple[str, Facts]]:
        """Git may have them as the snapshot did."""
        history, commit = History(self._index.root), self._harvest.header.commit
        for path in paths if commit else ():
            with suppress(CodeweftError):
                [data] = history.contents([f"{commit}:./{path}"])
                if records.digest_of(text := decode(data)) != self._harvest.digests[path]:
                    continue
                if language := source_language(path, text):
                    yield path, extract(path, text, language, role_of(path, text, language))
                elif language := manifest_language(path):
                    yield path, manifest_facts(path, text, language)

    def _text(self, path: str) -> str | None:
        """None unless it is as it was indexed."""
        with suppress(UnindexableError):
            if path in self._catalog.digests:
                data = read_bytes(self._index.root, path)
                return decode(data) if digest(data) == self._catalog.digests[path] else None
        return None
