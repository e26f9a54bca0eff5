"""One repository's index: refreshed on demand, shared between processes, rebuilt if damaged."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from codeweft.index.progress import Progress, Report
from codeweft.store.cache import Cache
from codeweft.store.connection import transaction
from codeweft.store.graph.reader import Graph
from codeweft.store.graph.writer import REVISION, IndexMetadata, Writer, writing
from codeweft.store.status_file import summarize, write_summary
from codeweft.workspace.discovery.scan import Listing, Scan, is_listing_current, scan
from codeweft.workspace.files.reading import UNSURE
from codeweft.workspace.root import OUR_FOLDER, checkout_around, existing_folder
from codeweft.workspace.state import state_displaced, tighten_state
from codeweft_model.errors import CodeweftError, DamagedCacheError

if TYPE_CHECKING:
    from codeweft.workspace.discovery.listing import Listed

T = TypeVar("T")
Postpone = Callable[[list[str]], frozenset[str]]  # which of these paths a later refresh will index

# Metadata keys. The generation changes whenever a file is found to have been
# written, even with the same content: a language server may have read it in between.
LISTING, OMISSIONS, LAYOUT = "listing", "omissions", "layout"
GENERATION, SERVER_PROBLEMS, SERVER_FAILURES = "generation", "server problems", "server failures"
ORIGIN = "origin"


class Origin(NamedTuple):
    """The repository and commit of a snapshot. Only a snapshot's graph has an origin."""

    name: str
    commit: str
    is_edited: bool

    def __str__(self) -> str:
        at = f" at {self.commit[:10]}{', with edits' * self.is_edited}" if self.commit else ""
        return self.name + at


class Refreshed(NamedTuple):
    changed: tuple[str, ...] = ()
    resolved: tuple[str, ...] = ()
    postponed: frozenset[str] = frozenset()


class _UnlockedScan(NamedTuple):
    """A scan made without the write lock."""

    found: Scan
    revision: int
    started: int


class Index:
    is_snapshot = False

    def __init__(
        self, root: Path, report: Report = lambda _: None, cache: Path | None = None
    ) -> None:
        self.root = root
        self.report = report
        self.cache = Cache(root, cache or root / OUR_FOLDER / "cache")
        self._query_caches: dict[object, dict[object, Any]] = {}
        self._threads = threading.Lock()  # so that no thread reports waiting for another process

    def parts(self) -> "list[Index]":
        """The indexes that language servers work on."""
        return [self]

    def notes(self) -> list[str]:
        """The warnings that every reply's audit includes."""
        notes = [self.cache.displaced, state_displaced(self.root)]
        if around := checkout_around(self.root):
            notes.append(f"only {self.root.relative_to(around).as_posix()}/ of {around} is indexed")
        return [note for note in notes if note]

    def refresh(self, jobs: int | None = None, rebuild: bool = False) -> Refreshed:
        def attempt() -> Refreshed:
            unlocked = None if rebuild else self._scan_unlocked()
            if unlocked and unlocked.found.is_clean:
                return Refreshed()
            tighten_state(self.root)
            with self._exclusively() as token:
                return self._update(token, jobs, rebuild, unlocked)

        return self.retry_if_corrupt(attempt)

    def build_first_stage(self, jobs: int | None, postpone: Postpone) -> frozenset[str]:
        """If there is no index yet, build one without some files, and return those.

        If there are any, the others get their symbols, but no edges until `link` or a refresh.
        """
        if self.parts() != [self] or self._has_graph():
            return frozenset()
        tighten_state(self.root)
        with self._exclusively() as token:
            return self._update(token, jobs, postpone=postpone).postponed

    def link(self, jobs: int | None) -> None:
        """Resolve the references of the files that are indexed, and look for no others."""
        from codeweft.index.build.refresh import Update

        with self._exclusively() as token, writing(self.cache.graph(token)) as writer:
            Update(self.root, writer, self.cache.facts(token), jobs, self.report).apply(
                Scan({}, [])
            )

    def read(self, ask: Callable[[Graph], T], refresh: bool = True) -> T:
        """Run `ask` in one read transaction. It runs again if the cache turns out to be corrupt."""

        def attempt() -> T:
            if refresh or self.is_snapshot:
                self.refresh()
            with self.reading() as graph:
                if graph:
                    return ask(graph)
            if refresh:
                raise DamagedCacheError(f"the cache in {self.cache.folder} keeps being removed")
            raise CodeweftError(f"{self.root} has no index yet. Run `codeweft build`.")

        return self.retry_if_corrupt(attempt)

    def retry_if_corrupt(self, attempt: Callable[[], T]) -> T:
        """If the cache turns out to be damaged, discard it and try once more."""
        token = self.cache.token()
        try:
            return attempt()
        except DamagedCacheError:
            with self._exclusively(discard=token):
                pass
        return attempt()

    @contextmanager
    def reading(self) -> Iterator[Graph | None]:
        token = self.cache.token()
        if not token or not self.cache.graph(token).exists():
            yield None
            return
        with transaction(self.cache.graph(token), write=False) as connection:
            graph = Graph(connection)
            if not graph.exists():
                yield None
                return
            revision = token, graph.get(REVISION, int)
            graph.memory = self._query_caches.get(revision, {})
            self._query_caches = {revision: graph.memory}
            yield graph

    @contextmanager
    def write_transaction(self) -> Iterator[Writer]:
        """Refresh the graph and yield a writer, holding the write lock throughout."""
        with self._exclusively() as token:
            started = time.time_ns()
            self._update(token)
            with writing(self.cache.graph(token)) as writer:
                yield writer
                summary = summarize(writer, started)
            write_summary(self.cache.folder, summary)

    @contextmanager
    def lock(self, name: str, wait: bool = True) -> Iterator[bool]:
        """Take a named lock across threads and processes. Yield whether it was acquired."""

        def keep_waiting() -> bool:
            if wait:
                self.report(Progress("waiting for another process that is indexing"))
            self._require_root()
            return wait

        self._require_root()  # or making the cache would bring a removed root back
        with self.cache.lock(name, keep_waiting) as is_ours:
            yield is_ours

    def scan(self, metadata: IndexMetadata) -> Scan:
        listing = self._kept_listing(metadata) or self._list().listing
        return scan(self.root, listing, metadata.stamps())

    def _require_root(self) -> None:
        existing_folder(self.root)

    @contextmanager
    def _exclusively(self, discard: str | None = None) -> Iterator[str]:
        """Hold the write lock, and yield the token in the databases' names."""
        with self._threads, self.lock("write"):
            yield self.cache.prepare(discard)

    def _update(
        self,
        token: str,
        jobs: int | None = None,
        rebuild: bool = False,
        unlocked: _UnlockedScan | None = None,
        postpone: Postpone | None = None,
    ) -> Refreshed:
        """Another process may have done the work while we waited for the lock."""
        started = time.time_ns()
        if not (rebuild or self.cache.graph(token).exists()):
            self._copy_from_sibling(token)
        with writing(self.cache.graph(token), afresh=rebuild) as writer:
            if writer.is_first:
                # Meanwhile the stamp of the root, where we just made a folder, becomes sure.
                import_module("codeweft.index.build.refresh")
            stamps = writer.stamps()
            if unlocked and unlocked.revision == writer.get(REVISION, int):
                started, found = unlocked.started, unlocked.found
            else:
                found = scan(self.root, self._kept_listing(writer) or self._relist(writer), stamps)
            if found.is_clean and not writer.unlinked():
                return Refreshed()
            from codeweft.index.build.refresh import Update

            later = postpone([*found.suspects]) if postpone and writer.is_first else frozenset()
            found = Scan({p: s for p, s in found.suspects.items() if p not in later}, found.removed)
            update = Update(self.root, writer, self.cache.facts(token), jobs, self.report)
            update.require_facts()
            update.apply(found, until="symbols" if later else "flows")
            written = update.code_among(found.suspects)
            if update.changed or any(stamps[path] != UNSURE for path in written):
                writer.put(GENERATION, time.time_ns())  # a counter would restart with a rebuild
            summary = summarize(writer, started)
        write_summary(self.cache.folder, summary)
        update.forget_old_facts()
        return Refreshed(tuple(update.changed), tuple(update.resolved), later)

    def _has_graph(self) -> bool:
        with self.reading() as graph:
            return graph is not None

    def _copy_from_sibling(self, token: str) -> None:
        """Start from another worktree's index. The refresh then compares each file's content."""
        from codeweft.store.backup import copy_database
        from codeweft.workspace.git.worktrees import sibling_worktrees

        for sibling in map(Index, sibling_worktrees(self.root)):
            # A sibling that is damaged or being written is no use, and not our problem.
            with suppress(CodeweftError, OSError), ExitStack() as stack:
                if sibling._has_graph() and stack.enter_context(sibling.lock("write", wait=False)):
                    theirs = sibling.cache.token() or ""
                    copy_database(sibling.cache.facts(theirs), self.cache.facts(token))
                    copy_database(sibling.cache.graph(theirs), self.cache.graph(token))
                    return

    def _kept_listing(self, metadata: IndexMetadata) -> Listing | None:
        listing = metadata.remembered(LISTING, lambda: metadata.get(LISTING, Listing))
        return listing if listing and is_listing_current(self.root, listing) else None

    def _list(self, across: bool = False) -> "Listed":
        from codeweft.index.listing import list_indexable

        self.report(Progress("listing files"))
        return list_indexable(self.root, across)

    def _relist(self, writer: Writer) -> Listing:
        listed = self._list()
        for name, value in zip((LISTING, OMISSIONS, LAYOUT), listed, strict=True):
            writer.put(name, value)
        return listed.listing

    def _scan_unlocked(self) -> _UnlockedScan | None:
        """Scan without the lock. Return None if the files have to be listed again."""
        started = time.time_ns()
        with self.reading() as graph:
            if not (graph and (listing := self._kept_listing(graph))):
                return None
            found = scan(self.root, listing, graph.stamps())
            return _UnlockedScan(found, graph.get(REVISION, int) or 0, started)


def generation_of(metadata: IndexMetadata) -> int:
    return metadata.get(GENERATION, int) or 0
