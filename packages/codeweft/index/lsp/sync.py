"""Run language servers in parallel on the references that static resolution left uncertain."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed

from codeweft.index.build.pool import usable_cores
from codeweft.index.index import SERVER_FAILURES, SERVER_PROBLEMS, Index, generation_of
from codeweft.index.lsp.gains import ServerGain
from codeweft.index.lsp.servers import Servers, sources_for
from codeweft.index.lsp.supervisor import ServerSupervisor
from codeweft.index.progress import Progress
from codeweft.store.graph.reader import Graph
from codeweft_lsp.process.limits import limits
from codeweft_lsp.servers.discovery import Finder, Installed
from codeweft_lsp.servers.fingerprint import fingerprint
from codeweft_lsp.servers.selection import Choice, Commands

_Languages = tuple[str, ...]

_NOTABLE_SHARE = 0.1  # of the files; a missing server for fewer is left out of audits


class LspSync:
    def __init__(
        self,
        index: Index,
        every_site: bool = False,
        commands: Commands | None = None,
        jobs: int | None = None,
    ) -> None:
        self._index = index
        self._every_site = every_site
        self._commands = commands or {}
        self._jobs = jobs or usable_cores()
        self._supervisors: dict[_Languages, ServerSupervisor] = {}
        self._stop = threading.Event()
        self._tried: object = None  # the generation, and with which servers and dependencies
        self._fingerprints: dict[Installed, str] = {}
        self.gains: list[ServerGain] = []  # of the last sync
        self.wanted: Callable[[], Collection[str]] = tuple  # the files to ask about first
        self.was_preempted = False

    def sync(self, wait: bool) -> list[str]:
        """Return warnings for the user. The index stores the main ones until the next sync.

        With `wait`, wait for any other process that is syncing, and stop the servers afterwards.
        Without it, leave the work to that process, or keep the servers running until `rest`.
        """
        index = self._index
        limits()  # report an invalid limit even if no server starts
        servers = Servers.of(index.root, self._commands)
        generation, files = index.read(lambda graph: (generation_of(graph), graph.files()))
        languages = {file.language or "" for file in files.values() if file.family}
        self._fingerprints = {
            program: fingerprint(program, servers.finder, sources_for(program, files))
            for program in {p for each in languages for p in servers.choice(each).programs}
        }
        attempt = generation, servers, self._fingerprints
        self.was_preempted = False
        if attempt == self._tried:
            return []
        with index.lock("servers", wait) as is_ours:
            self.was_preempted = not is_ours
            if not is_ours:
                return []
            self._tried = attempt
            return index.retry_if_corrupt(lambda: self._sync_all(servers, keep=not wait))

    def rest(self) -> None:
        for supervisor in self._supervisors.values():
            supervisor.rest()

    def _sync_all(self, servers: Servers, keep: bool) -> list[str]:
        files = self._index.read(Graph.files)
        sizes = Counter(file.language or "" for file in files.values() if file.family)
        wanted = [files[path].language or "" for path in self.wanted() if path in files]
        choices = {each: servers.choice(each) for each in dict.fromkeys([*wanted, *sorted(sizes)])}
        shared: dict[Choice, list[str]] = defaultdict(list)
        for language, choice in choices.items():
            shared[choice].append(language)
        groups = {tuple(sorted(each)): choice for choice, each in shared.items() if choice.programs}
        self._run(groups, servers.finder, keep)
        self.gains = [gain for each in sorted(groups) for gain in self._supervisors[each].gains]
        failures = {
            name: failure
            for languages in sorted(groups)
            for name, failure in self._supervisors[languages].failures.items()
        }
        weights = {c: sum(sizes[each] for each in shared[c]) for c in shared if c.server}
        least = _NOTABLE_SHARE * sum(weights.values())
        notable = {choice: shared[choice] for choice in weights if weights[choice] >= least}
        with self._index.write_transaction() as writer:
            writer.put(SERVER_PROBLEMS, [*failures.values(), *_missing_server_warnings(notable)])
            writer.put(SERVER_FAILURES, failures)
        return [*failures.values(), *_missing_server_warnings(shared)]

    def _run(self, groups: Mapping[_Languages, Choice], finder: Finder, keep: bool) -> None:
        def serve(languages: _Languages) -> None:
            try:
                self._supervisors[languages].sync(
                    languages, groups[languages], finder, self._fingerprints
                )
            finally:
                if not keep:
                    self._supervisors[languages].rest()

        for languages in groups.keys() - self._supervisors.keys():
            self._supervisors[languages] = ServerSupervisor(
                self._index, self._every_site, self.wanted, self._stop
            )
        self._index.report(Progress("finding references for language servers"))
        self._stop.clear()
        with ThreadPoolExecutor(self._jobs) as threads:
            try:
                for done in as_completed([threads.submit(serve, each) for each in groups]):
                    done.result()
            except BaseException:
                self._stop.set()
                raise


def _missing_server_warnings(choices: Mapping[Choice, list[str]]) -> list[str]:
    """Warnings about missing servers. Every audit includes them, so they are few and short."""
    warnings = sorted(choice.problem for choice in choices if choice.problem)
    missing = {
        " and ".join(sorted(languages)): choice.server.install
        for choice, languages in choices.items()
        if choice.state == "missing" and choice.server and not choice.problem
    }
    if missing:
        fix = "see `codeweft doctor`" if len(missing) > 1 else "".join(missing.values())
        warnings.append(f"no language server for {', '.join(sorted(missing))} was on PATH ({fix})")
    return warnings
