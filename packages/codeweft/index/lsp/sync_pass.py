"""One pass of a server over the files with pending requests, at one generation of the index."""

import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing
from typing import NamedTuple

from codeweft.index.build.jobs import Catalog, Linked, Linking
from codeweft.index.build.lsp_anchors import Anchors, outline_digest
from codeweft.index.index import Index, generation_of
from codeweft.index.lsp.gains import ServerGain, count
from codeweft.index.lsp.requests import FileRequests, LocationMapper, indexed_text, unasked_methods
from codeweft.index.progress import Progress
from codeweft.store.graph.lsp_results import FileResults, Terms
from codeweft.store.graph.reader import Graph
from codeweft.store.graph.rows import FileRow
from codeweft.store.graph.schema import KEY_BITS, node_number
from codeweft.store.graph.writer import Writer
from codeweft_lsp.client.blocking_client import Document, LspClient, StoppedError
from codeweft_model.errors import DamagedCacheError, ServerError
from codeweft_model.positions import Position
from codeweft_sitter.resolve.link.uncertain_references import (
    all_references,
    resolved_references,
    uncertain_references,
)

_SECONDS_BETWEEN_WRITES = 2.0
_PROBED_FILES = 8
_PROBES_PER_FILE = 3
_SILENT_FILES = 20  # after which a server that has named nothing is probed


class SilentServerError(ServerError):
    """The server runs, but answers nothing. A restart would not help."""


class SyncOptions(NamedTuple):
    """The options of a `SyncPass`."""

    languages: Collection[str]
    terms: Terms
    is_users: bool  # the user chose this server, so results from others do not count
    wanted: Callable[[], Collection[str]]  # the files to ask about first
    suspects: set[str]  # the files that a server failed on, which are asked about last
    is_stopped: Callable[[], bool]
    gain: ServerGain
    failed: set[str]  # the files with a failed request, which wait for the next run


class SyncPass:
    def __init__(self, index: Index, options: SyncOptions) -> None:
        self._index = index
        self._options = options
        self._asked: dict[str, FileRequests] = {}
        self._unwritten: dict[str, FileRequests] = {}
        self._to_link: set[str] = set()
        self._written_at = time.monotonic()
        self.written = 0  # files
        index.read(self._load)

    def run(self, server: Callable[[Mapping[str, FileRow]], LspClient]) -> bool:
        """Return whether any file had pending requests. The pass ends early if a file changes."""
        facts = self._index.cache.facts(self._index.cache.token() or "")
        try:
            with closing(Linking(Catalog.of(facts, self._files))) as self._linking:
                self._queue = self._pending()
                self._total = len(self._queue)
                if self._queue:
                    self._send(server)
        except DamagedCacheError:
            if self._index.read(generation_of) == self._generation:
                raise
            return True  # a refresh deleted the facts that this pass was reading
        return self._total > 0

    def _load(self, graph: Graph) -> None:
        answers, self._generation, self._files = graph.answers, generation_of(graph), graph.files()
        self._ours = [
            file
            for file in self._files.values()
            if file.family and file.language in self._options.languages and not file.skipped
        ]
        self._done = {
            file for file, terms in answers.whole().items() if self._are_sufficient(terms)
        }
        self._open_types: dict[int, set[int]] = defaultdict(set)
        for node in answers.open_types():
            self._open_types[node >> KEY_BITS].add(node % (1 << KEY_BITS))
        self._results = answers.of(
            f.id for f in self._ours if f.id not in self._done or f.id in self._open_types
        )
        families = {file.family or "" for file in self._ours}
        self._declared = {family: graph.declared_names(family) for family in families}

    def _are_sufficient(self, terms: Terms) -> bool:
        wanted = self._options.terms
        is_same = terms.server == wanted.server
        return (
            (self._has_environment(terms) if is_same else not self._options.is_users)
            and terms.every_site >= wanted.every_site
            and terms.is_trusted >= wanted.is_trusted
        )

    def _has_environment(self, terms: Terms) -> bool:
        return terms.environment in ("", self._options.terms.environment)

    def _pending(self) -> dict[str, FileRow]:
        """The files with pending requests, in reverse order of priority."""

        def has_requests(file: FileRow) -> bool:
            if file.path in self._options.failed:
                return False
            if file.id not in self._done:
                return True
            types = self._open_types.get(file.id)
            symbols = self._linking.facts(file.path).symbols if types else ()
            return bool(types and unasked_methods(symbols, self._results[file.id], types))

        pending = list(filter(has_requests, self._ours))
        suspects = self._options.suspects
        pending.sort(key=lambda f: (f.path in suspects, *_priority(f)), reverse=True)
        return {file.path: file for file in pending}

    def _send(self, server: Callable[[Mapping[str, FileRow]], LspClient]) -> None:
        documents = self._documents()
        if first := next(documents, None):  # else no server need start
            client = server(self._files)
            try:
                if not self._ask(client, itertools.chain([first], documents)):
                    return
            except (ServerError, StoppedError):
                self._options.suspects.update(itertools.islice(self._asked, 1))
                if client.has_answered:
                    self._write()  # keep the results so far
                raise
        self._write()

    def _ask(self, client: LspClient, documents: Iterator[Document]) -> bool:
        """Return False if a file changed. Nothing is stored until the server has shown it works."""
        mapper = LocationMapper(self._index.root, self._files, self._linking)
        failures, is_probed = 0, False
        for number, (document, found) in enumerate(client.ask(documents), 1):
            requests = self._asked.pop(document.path)
            if requests.record(document.text, found, mapper):
                self._to_link.add(document.path)
            if requests.failed:
                failures += requests.failed
                self._options.gain.error = client.complaint
            self._finish(document.path, requests)
            if number == _SILENT_FILES:
                is_probed = self._probe(client, failures)
            is_due = time.monotonic() - self._written_at >= _SECONDS_BETWEEN_WRITES
            is_due = is_due or document.path in self._options.wanted()
            if is_due and (client.has_answered or is_probed) and not self._write():
                return False
        return is_probed or self._probe(client, failures)

    def _probe(self, client: LspClient, failures: int) -> bool:
        """Tell a broken server from hard sites, by asking about some that are already resolved."""
        if client.has_answered:
            return True
        probed = list(client.ask(itertools.islice(self._probes(), _PROBED_FILES)))
        if (probed or failures) and not any(any(found) for _, found in probed):
            raise SilentServerError(str(client.error("answered nothing")))
        return True

    def _probes(self) -> Iterator[Document]:
        for file in sorted(self._ours, key=_priority):
            resolver = self._linking.resolver()
            resolved = resolved_references(resolver, resolver.project.file(file.path))
            sites = [
                Position(s.line, s.column) for s in itertools.islice(resolved, _PROBES_PER_FILE)
            ]
            if sites and (text := indexed_text(self._index.root, file)) is not None:
                yield Document(file.path, file.language or "", text, sites)

    def _documents(self) -> Iterator[Document]:
        while self._queue:
            if self._options.is_stopped():
                raise StoppedError
            wanted = (p for p in self._options.wanted() if p not in self._options.suspects)
            path = next((p for p in wanted if p in self._queue), None)
            file = self._queue.pop(path) if path else self._queue.popitem()[1]
            if (text := indexed_text(self._index.root, file)) is None:
                continue
            if requests := self._requests(file, text):
                self._asked[file.path] = requests
                yield requests.document(file, text)
            else:
                self._finish(file.path, requests)

    def _requests(self, file: FileRow, text: str) -> FileRequests:
        terms, earlier = self._options.terms, self._results.get(file.id)
        resolver, declared = self._linking.resolver(), self._declared[file.family or ""]
        unit = resolver.project.file(file.path)
        results = FileResults(terms, outline=outline_digest(unit.facts, text.split("\n")))
        if earlier:
            results.retired = earlier.retired
            if self._are_reusable(earlier):
                results.declarations = earlier.declarations
            elif any(each.has_targets for each in earlier.declarations.values()):
                self._to_link.add(file.path)
        sites = (all_references if terms.every_site else uncertain_references)(
            resolver, unit, declared
        )
        types = self._open_types.get(file.id, ())
        requests = FileRequests(Anchors(unit.facts), results, sites, types)
        if earlier and earlier.terms.every_site <= terms.every_site and requests.drop_unwanted():
            self._to_link.add(file.path)
        return requests

    def _are_reusable(self, results: FileResults) -> bool:
        old, new = results.terms, self._options.terms
        is_same = (old.server, old.is_trusted) == (new.server, new.is_trusted)
        return is_same and results.is_confirmed and self._has_environment(old)

    def _finish(self, path: str, requests: FileRequests) -> None:
        self._unwritten[path] = requests
        done = self.written + len(self._unwritten)
        self._index.report(Progress(f"asking {self._options.terms.server}", done, self._total))

    def _write(self) -> bool:
        """Store the answers so far, unless the files are no longer those that the server saw."""
        finished, self._unwritten = self._unwritten, {}
        answers = {path: requests.results for path, requests in finished.items()}
        with self._index.reading() as graph:
            if graph:
                self._drop_known_implementations(graph, answers)
        relinked = sorted(self._to_link & answers.keys())
        linked = {path: self._linking.run(self._files[path], answers[path]) for path in relinked}
        with self._index.write_transaction() as writer:
            if generation_of(writer) != self._generation:
                return False
            for path, requests in finished.items():
                self._store(writer, self._files[path], requests, linked.get(path))
        self.written += len(answers)
        self._written_at = time.monotonic()
        return True

    def _store(
        self, writer: Writer, file: FileRow, requests: FileRequests, linked: Linked | None
    ) -> None:
        answers, gain = writer.answers, self._options.gain
        answers.put(file.id, requests.results, is_whole=not requests.failed)
        before = after = answers.targets_by_site(file.id) if linked else {}
        if linked:
            writer.put_relations(linked.rows, linked.server, linked.problem)
            after = answers.targets_by_site(file.id)
        count(gain, requests.replied, before, after)
        if requests.failed:
            gain.failed += requests.failed
            self._options.failed.add(file.path)

    def _drop_known_implementations(self, graph: Graph, answers: Mapping[str, FileResults]) -> None:
        """Drop the implementations that static resolution found, since they already have edges."""
        for path, results in answers.items():
            for key, declared in results.declarations.items():
                if declared.implementations:
                    method = node_number(self._files[path].id, key)
                    known = graph.answers.static_implementations(method)
                    declared.implementations = [
                        each
                        for each in declared.implementations
                        if node_number(self._files[each.path].id, each.key) not in known
                    ]


def _priority(file: FileRow) -> tuple[bool, bool, str]:
    """Replies show sources first, then tests, and generated or vendored code last."""
    return file.role != "source", file.role != "test", file.path
