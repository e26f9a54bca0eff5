"""Have language servers settle the call sites of the files that none has yet.

A file's answers are merged by resolving it again with them, so they last exactly until an edit
makes that file be resolved again.
"""

import posixpath
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import PurePosixPath

from codeweft.index.index import GENERATION, SERVER_PROBLEMS, Index
from codeweft.index.progress import Progress
from codeweft.index.work import Catalog, Linking
from codeweft.store.rows import FileRow
from codeweft.store.writer import writing
from codeweft.workspace.reading import decode, digest, read_bytes
from codeweft_lsp.discovery import Installed, installed
from codeweft_lsp.harvest import Document, Location, harvest
from codeweft_lsp.table import SERVERS
from codeweft_model.errors import DamagedCacheError, ServerError, UnindexableError
from codeweft_model.facts import Site
from codeweft_model.graph import Address
from codeweft_model.positions import Position
from codeweft_sitter.language import language_named, manifest_language
from codeweft_sitter.resolve.linker import INVOKING

_SECONDS_BETWEEN_WRITES = 2.0
_MAX_ROUNDS = 3  # each edit made while a server is at work costs a round
_DEPENDENCY_FOLDERS = {"node_modules", "site-packages", "vendor"}


class Settler:
    def __init__(self, index: Index, stop: threading.Event | None = None) -> None:
        self._index = index
        self._stop = stop or threading.Event()
        self._failures: dict[str, str] = {}  # by server: one that failed is not tried again

    def settle(self, wait: bool) -> list[str]:
        """Give what the user should be told. Unless `wait`, leave the work to whoever is at it."""
        with self._index.cache.lock("servers", lambda: wait) as is_ours:
            if not is_ours:
                return []
            families = self._index.read(lambda graph: {f.family for f in graph.files().values()})
            problems = {f: self._settle_family(f) for f in sorted(filter(None, families))}
            failures = {
                f: [p for p in found if p in self._failures.values()]
                for f, found in problems.items()
            }
            with (
                self._index.exclusively() as token,
                writing(self._index.cache.graph(token)) as writer,
            ):
                writer.put(SERVER_PROBLEMS, [each for found in failures.values() for each in found])
        return [each for found in problems.values() for each in found]

    def _settle_family(self, family: str) -> list[str]:
        problems: list[str] = []
        programs = None
        rounds = 0
        while not self._stop.is_set():
            session = self._index.mending(lambda: _Session(self._index, family))
            if not session.pending:
                break
            language = session.pending[0].language or ""
            programs = installed(language, self._index.root) if programs is None else programs
            if not programs:
                return [*problems, _static_only(language, has_failed=bool(problems))]
            name = programs[0].server.name
            try:
                if name not in self._failures:
                    session.run(programs[0], self._stop)
            except ServerError as error:
                self._failures[name] = str(error)
            except DamagedCacheError:
                pass  # another refresh dropped facts that this session stood on
            if name in self._failures:
                problems.append(self._failures[name])
                programs = programs[1:]
            elif (rounds := rounds + 1) > _MAX_ROUNDS:
                return [*problems, f"files kept changing, so {name} has not settled them all"]
        return problems


def _static_only(language: str, has_failed: bool) -> str:
    if has_failed:
        return f"no other language server for {language} is on PATH; its static edges stand"
    hints = [f"; to get one: {s.install}" for s in SERVERS if language in s.languages]
    return (
        f"no language server for {language} is on PATH, so its edges are static{''.join(hints[:1])}"
    )


class _Session:
    """One server's run over the repository as it is at one generation."""

    def __init__(self, index: Index, family: str) -> None:
        self._index = index
        self._files, self._generation, self._names = index.read(
            lambda graph: (graph.files(), graph.get(GENERATION, int), graph.declared_names())
        )
        self._token = index.cache.token() or ""
        self._family = family
        self.pending = [f for f in self._files.values() if f.family == family and not f.server]
        self.pending.sort(key=lambda file: (file.role != "source", file.path))
        self._asked: dict[str, list[int]] = {}
        self._answers: dict[str, dict[int, list[Address]]] = {}
        self._written = time.monotonic()
        self._done = 0

    def run(self, program: Installed, stop: threading.Event) -> None:
        self._server = program.server.name
        catalog = Catalog.of(self._index.cache.facts(self._token), self._files)
        self._index.report(Progress(f"starting {self._server}"))
        with closing(Linking(catalog)) as self._linking:
            try:
                root, documents = self._index.root, self._documents()
                harvest(
                    program, root, documents, self._deliver, projects=self._projects(), stop=stop
                )
            finally:
                self._write()  # what a server answered before it failed is kept

    def _projects(self) -> list[str]:
        languages = ((path, manifest_language(path)) for path in self._files)
        folders = {
            posixpath.dirname(p) for p, each in languages if each and each.family == self._family
        }
        return sorted(folders)

    def _documents(self) -> Iterator[Document]:
        for file in self.pending:
            sites = self._linking.facts(file.path).sites
            asked = [i for i, site in enumerate(sites) if self._is_worth_asking(file, site)]
            if not asked:
                self._answers[file.path] = {}
                self._done += 1
            elif (text := self._text(file)) is not None:
                self._asked[file.path] = asked
                positions = [Position(sites[i].line, sites[i].column) for i in asked]
                yield Document(file.path, file.language or "", text, positions)

    def _is_worth_asking(self, file: FileRow, site: Site) -> bool:
        """A member that nothing here declares cannot be ours; a bare name may be an alias."""
        if site.kind not in INVOKING or site.spelling == "local":
            return False
        builtins = language_named(file.language or "").builtins
        return site.name in self._names or (site.spelling == "name" and site.name not in builtins)

    def _text(self, file: FileRow) -> str | None:
        try:
            data = read_bytes(self._index.root, file.path)
            return decode(data) if digest(data) == file.digest else None
        except UnindexableError:
            return None

    def _deliver(self, document: Document, replies: list[list[Location]]) -> bool:
        sites = self._linking.facts(document.path).sites
        answers = self._answers[document.path] = {}
        for index, locations in zip(self._asked.pop(document.path), replies, strict=True):
            addresses = [a for each in locations for a in self._symbols_at(each, sites[index])]
            if addresses or (locations and all(map(self._is_outside, locations))):
                answers[index] = addresses
        self._done += 1
        self._index.report(Progress(f"asking {self._server}", self._done, len(self.pending)))
        return time.monotonic() - self._written < _SECONDS_BETWEEN_WRITES or self._write()

    def _symbols_at(self, location: Location, site: Site) -> list[Address]:
        """An answer counts only where it lands on a declaration that we extracted."""
        file = self._files.get(location.path or "")
        if not file or not file.family:
            return []
        on_line = [
            symbol
            for symbol in self._linking.facts(file.path).symbols[1:]
            if location.line == symbol.line or location.line in symbol.other_lines
            # A class stands for its constructor, which may be another class's.
            if symbol.kind != "constructor" or symbol.name == site.name
        ]
        exact = [symbol for symbol in on_line if symbol.column == location.column]
        named = [symbol for symbol in on_line if symbol.name == site.name]
        return [Address(file.path, symbol.key) for symbol in (exact or named)[:1]]

    def _is_outside(self, location: Location) -> bool:
        """Other files that we do not index, such as build output, may stand for our own code."""
        if location.path is None:
            return True
        parts = PurePosixPath(location.path).parts
        return location.path not in self._files and not _DEPENDENCY_FOLDERS.isdisjoint(parts)

    def _write(self) -> bool:
        """Store the answers so far, unless the files are no longer those that the server saw."""
        answers, self._answers = self._answers, {}
        linked = [self._linking.run(self._files[path], each) for path, each in answers.items()]
        with self._index.exclusively() as token:
            self._index.update(token)
            with writing(self._index.cache.graph(token)) as writer:
                if (token, writer.get(GENERATION, int)) != (self._token, self._generation):
                    return False
                for each in linked:
                    writer.put_relations(each.rows, self._server, each.problem)
        self._written = time.monotonic()
        return True
