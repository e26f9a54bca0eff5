"""Supervises the server for some languages: restarts it on failure, then tries the next one."""

import threading
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from functools import partial

from codeweft.index.index import Index
from codeweft.index.lsp.gains import ServerGain
from codeweft.index.lsp.requests import indexed_text
from codeweft.index.lsp.servers import FIX, sources_for
from codeweft.index.lsp.sync_pass import SilentServerError, SyncOptions, SyncPass
from codeweft.index.progress import Progress
from codeweft.store.graph.lsp_results import Terms
from codeweft.store.graph.rows import FileRow
from codeweft_lsp.client.blocking_client import Document, LspClient
from codeweft_lsp.servers.discovery import Finder, Installed
from codeweft_lsp.servers.selection import Choice
from codeweft_model.errors import ServerError
from codeweft_sitter.language import language_named, manifest_language

_MAX_FAILURES = 3  # in a row, after which a server is no longer tried
_MAX_IDLE_PASSES = 4  # an edit made while a server is working wastes a pass
_MAX_HELD = 32  # edited files that a server keeps open, before a fresh one is cheaper


class ServerSupervisor:
    def __init__(
        self,
        index: Index,
        every_site: bool,
        wanted: Callable[[], Collection[str]],
        stop: threading.Event,
    ) -> None:
        self._index = index
        self._every_site = every_site
        self._wanted = wanted
        self._stop = stop
        self._running: _Running | None = None
        self._failure_counts: Counter[Installed] = Counter()
        self._suspects: set[str] = set()
        self.failures: dict[str, str] = {}  # by server
        self.gains: list[ServerGain] = []  # of the last sync
        self._fingerprints: Mapping[Installed, str] = {}

    def sync(
        self,
        languages: Collection[str],
        choice: Choice,
        finder: Finder,
        fingerprints: Mapping[Installed, str],
    ) -> None:
        for program in fingerprints.keys() & self._fingerprints.keys():
            if program in choice.programs and fingerprints[program] != self._fingerprints[program]:
                self.rest()
                del self._failure_counts[program]
        self._fingerprints, self.gains = fingerprints, []
        exhausted = {
            p.server.name for p in choice.programs if self._failure_counts[p] >= _MAX_FAILURES
        }
        self.failures = {name: self.failures[name] for name in exhausted & self.failures.keys()}
        # A server that has failed is tried last, since it may take long to fail again.
        for program in sorted(choice.programs, key=lambda each: self._failure_counts[each] > 0):
            name = program.server.name
            terms = Terms(name, self._every_site, finder.is_trusted, fingerprints.get(program, ""))
            gain = ServerGain(name)
            hints = self._wanted, self._suspects, self._stop.is_set, gain, set[str]()
            options = SyncOptions(languages, terms, choice.is_users, *hints)
            is_done = self._serve(program, finder, options)
            if is_done or gain != ServerGain(name, error=gain.error):
                self.gains.append(gain)
            if is_done:
                return

    def rest(self) -> None:
        running, self._running = self._running, None
        if running:
            running.client.close()

    def _serve(self, program: Installed, finder: Finder, options: SyncOptions) -> bool:
        name = program.server.name
        if self._failure_counts[program] >= _MAX_FAILURES:
            return False
        while self._failure_counts[program] < _MAX_FAILURES:
            try:
                if not self._run_passes(options, partial(self._client, program, finder, options)):
                    self.failures[name] = f"files kept changing, so {name} did not finish them all"
                elif name in self.failures:
                    self.failures[name] += "; it was restarted, and finished"
                del self._failure_counts[program]
                return True
            except ServerError as error:
                self.failures[name] = str(error)
                self._failure_counts[program] += 1
                had_started = self._running and self._running.client.has_started
                self.rest()
                if not had_started or isinstance(error, SilentServerError):
                    break  # a retry would do the same
        self.failures[name] += f"{FIX}{program.server.repair}"
        return False

    def _run_passes(
        self, options: SyncOptions, server: Callable[[Mapping[str, FileRow]], LspClient]
    ) -> bool:
        idle = 0
        while idle < _MAX_IDLE_PASSES:
            this = SyncPass(self._index, options)
            if not this.run(server):
                return True
            idle = 0 if this.written else idle + 1
        return False

    def _client(
        self, program: Installed, finder: Finder, options: SyncOptions, files: Mapping[str, FileRow]
    ) -> LspClient:
        families = {language_named(language).family for language in options.languages}
        seen = {
            path: file
            for path, file in files.items()
            if file.family in families
            or ((language := manifest_language(path)) and language.family in families)
        }
        if not (self._running and self._running.catch_up(program, finder, seen)):
            self.rest()
            self._index.report(Progress(f"starting {program.server.name}"))
            self._running = _Running(program, finder, seen, self._stop)
        return self._running.client


class _Running:
    """A running server, and the file versions that it has seen."""

    def __init__(
        self, program: Installed, finder: Finder, files: dict[str, FileRow], stop: threading.Event
    ) -> None:
        self._program, self._finder, self._files = program, finder, files
        self._held: set[str] = set()
        self.client = LspClient(program, finder, sources_for(program, files), stop)

    def catch_up(self, program: Installed, finder: Finder, files: dict[str, FileRow]) -> bool:
        """Send edited files to the running server. Return False if it must be restarted instead."""
        old = self._files
        if (program, finder, files.keys()) != (self._program, self._finder, old.keys()):
            return False
        # Compare stamps too: the server may have read an edit that has since been undone.
        edited = [
            f for p, f in files.items() if (f.stamp, f.digest) != (old[p].stamp, old[p].digest)
        ]
        if edited and not self.client.follows_edits:
            return False
        self._held.update(file.path for file in edited)
        documents = []
        for file in edited:
            text = indexed_text(finder.root, file)
            is_source = file.family and file.language in program.server.languages
            if text is None or not is_source or file.package != old[file.path].package:
                return False
            documents.append(Document(file.path, file.language or "", text))
        if len(self._held) > _MAX_HELD:
            return False
        self.client.hold(documents)
        self._files = files
        return True
