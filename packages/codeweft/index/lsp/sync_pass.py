"""One pass of a server over the files with pending requests, at one generation of the index."""

import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing
from typing import NamedTuple

from codeweft.index.build.jobs import Catalog, Linking
from codeweft.index.build.lsp_anchors import Anchors
from codeweft.index.index import Index, generation_of
from codeweft.index.lsp.requests import FileRequests, LocationMapper, indexed_text, unasked_methods
from codeweft.index.progress import Progress
from codeweft.store.graph.lsp_results import FileResults, Terms
from codeweft.store.graph.reader import Graph
from codeweft.store.graph.rows import FileRow
from codeweft.store.graph.schema import KEY_BITS, node_number
from codeweft_lsp.client.blocking_client import Document, LspClient, StoppedError
from codeweft_model.errors import DamagedCacheError, ServerError
from codeweft_sitter.resolve.link.uncertain_references import all_references, uncertain_references

_SECONDS_BETWEEN_WRITES = 2.0


class SyncOptions(NamedTuple):
    """The options of a `SyncPass`."""

    languages: Collection[str]
    terms: Terms
    is_users: bool  # the user chose this server, so results from others do not count
    wanted: Callable[[], Collection[str]]  # the files to ask about first
    suspects: set[str]  # the files that a server failed on, which are asked about last
    is_stopped: Callable[[], bool]


class SyncPass:
    def __init__(self, index: Index, options: SyncOptions) -> None:
        self._index = index
        self._options = options
        self._asked: dict[str, FileRequests] = {}
        self._unwritten: dict[str, FileResults] = {}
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
        return (
            (terms.server == wanted.server or not self._options.is_users)
            and terms.every_site >= wanted.every_site
            and terms.is_trusted >= wanted.is_trusted
        )

    def _pending(self) -> dict[str, FileRow]:
        """The files with pending requests, in reverse order of priority."""

        def has_requests(file: FileRow) -> bool:
            if file.id not in self._done:
                return True
            types = self._open_types.get(file.id)
            symbols = self._linking.facts(file.path).symbols if types else ()
            return bool(types and unasked_methods(symbols, self._results[file.id], types))

        pending = list(filter(has_requests, self._ours))
        suspects = self._options.suspects
        pending.sort(key=lambda f: (f.path in suspects, f.role != "source", f.path), reverse=True)
        return {file.path: file for file in pending}

    def _send(self, server: Callable[[Mapping[str, FileRow]], LspClient]) -> None:
        documents = self._documents()
        mapper = LocationMapper(self._index.root, self._files, self._linking)
        try:
            if first := next(documents, None):  # else no server need start
                for document, found in server(self._files).ask(itertools.chain([first], documents)):
                    requests = self._asked.pop(document.path)
                    if requests.record(document.text, found, mapper):
                        self._to_link.add(document.path)
                    self._finish(document.path, requests.results)
                    is_due = time.monotonic() - self._written_at >= _SECONDS_BETWEEN_WRITES
                    if (is_due or document.path in self._options.wanted()) and not self._write():
                        return
        except (ServerError, StoppedError):
            self._options.suspects.update(itertools.islice(self._asked, 1))
            self._write()  # keep the results so far
            raise
        self._write()

    def _documents(self) -> Iterator[Document]:
        while self._queue:
            if self._options.is_stopped():
                raise StoppedError
            wanted = (p for p in self._options.wanted() if p not in self._options.suspects)
            path = next((p for p in wanted if p in self._queue), None)
            file = self._queue.pop(path) if path else self._queue.popitem()[1]
            if not (requests := self._requests(file)):
                self._finish(file.path, requests.results)
            elif (text := indexed_text(self._index.root, file)) is not None:
                self._asked[file.path] = requests
                yield requests.document(file, text)

    def _requests(self, file: FileRow) -> FileRequests:
        terms, earlier = self._options.terms, self._results.get(file.id)
        results = FileResults(terms)
        if earlier and (earlier.terms.server, earlier.terms.is_trusted) == (
            terms.server,
            terms.is_trusted,
        ):
            results.declarations = earlier.declarations
        elif earlier:
            self._to_link.add(file.path)
        resolver, declared = self._linking.resolver(), self._declared[file.family or ""]
        unit = resolver.project.file(file.path)
        sites = (all_references if terms.every_site else uncertain_references)(
            resolver, unit, declared
        )
        return FileRequests(Anchors(unit.facts), results, sites, self._open_types.get(file.id, ()))

    def _finish(self, path: str, results: FileResults) -> None:
        self._unwritten[path] = results
        done = self.written + len(self._unwritten)
        self._index.report(Progress(f"asking {self._options.terms.server}", done, self._total))

    def _write(self) -> bool:
        """Store the answers so far, unless the files are no longer those that the server saw."""
        answers, self._unwritten = self._unwritten, {}
        with self._index.reading() as graph:
            if graph:
                self._drop_known_implementations(graph, answers)
        relinked = self._to_link & answers.keys()
        linked = [self._linking.run(self._files[path], answers[path]) for path in sorted(relinked)]
        with self._index.write_transaction() as writer:
            if generation_of(writer) != self._generation:
                return False
            for path, results in answers.items():
                writer.answers.put(self._files[path].id, results, is_whole=True)
            for each in linked:
                writer.put_relations(each.rows, each.server, each.problem)
        self.written += len(answers)
        self._written_at = time.monotonic()
        return True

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
