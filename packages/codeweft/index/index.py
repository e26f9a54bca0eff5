"""One repository's index: refreshed on demand, shared between processes, rebuilt if damaged."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

from codeweft.index.progress import Progress, Report
from codeweft.store.cache import Cache
from codeweft.store.connection import transaction
from codeweft.store.graph import Graph
from codeweft.store.writer import Ledger, writing
from codeweft.workspace.root import OUR_FOLDER, existing_folder
from codeweft.workspace.survey import Listing, Omissions, Survey, still_holds, survey
from codeweft_model.errors import CodeweftError, DamagedCacheError

T = TypeVar("T")

# Names in the ledger. The generation counts the refreshes that found a file changed.
LISTING, OMISSIONS = "listing", "omissions"
GENERATION, SERVER_PROBLEMS = "generation", "server problems"


class Refreshed(NamedTuple):
    changed: tuple[str, ...] = ()
    resolved: tuple[str, ...] = ()


class Index:
    def __init__(self, root: Path, report: Report = lambda _: None) -> None:
        self.root = root
        self.report = report
        self.cache = Cache(root, root / OUR_FOLDER / "cache")
        self._threads = threading.Lock()

    def refresh(self, jobs: int | None = None, rebuild: bool = False) -> Refreshed:
        existing_folder(self.root)

        def attempt() -> Refreshed:
            if not rebuild and self._is_current():
                return Refreshed()
            with self.exclusively() as token:
                return self.update(token, jobs, rebuild)

        return self.mending(attempt)

    def read(self, ask: Callable[[Graph], T], refresh: bool = True) -> T:
        """Ask about the graph as it is at one moment. `ask` may be called twice."""

        def attempt() -> T:
            if refresh:
                self.refresh()
            with self.reading() as graph:
                if graph:
                    return ask(graph)
            if refresh:
                raise DamagedCacheError(f"the cache in {self.cache.folder} keeps being removed")
            raise CodeweftError(f"{self.root} has no index yet. Run `codeweft build`.")

        return self.mending(attempt)

    def mending(self, attempt: Callable[[], T]) -> T:
        """If the cache turns out to be damaged, discard it and try once more."""
        token = self.cache.token()
        try:
            return attempt()
        except DamagedCacheError:
            with self.exclusively(discard=token):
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
            yield graph if graph.exists() else None

    @contextmanager
    def exclusively(self, discard: str | None = None) -> Iterator[str]:
        """Hold the write lock. Gives the token under which the databases are."""

        def keep_waiting() -> bool:
            self.report(Progress("waiting for another process that is indexing"))
            return True

        try:
            with self._threads, self.cache.lock("write", keep_waiting):
                yield self.cache.prepare(discard)
        except OSError as error:
            raise CodeweftError(
                f"cannot write the index in {self.cache.folder}: {error.strerror or error}."
            ) from error

    def update(self, token: str, jobs: int | None = None, rebuild: bool = False) -> Refreshed:
        """Call this within `exclusively`. Another process may have done the work meanwhile."""
        with writing(self.cache.graph(token), afresh=rebuild) as writer:
            listing = self._kept_listing(writer)
            if not listing:
                listing, omissions = self._list()
                writer.put(OMISSIONS, omissions)
                writer.put(LISTING, listing)
            found = survey(self.root, listing, writer.stamps())
            if found.is_clean:
                return Refreshed()
            from codeweft.index.update import Update

            update = Update(self.root, writer, self.cache.facts(token), jobs, self.report)
            update.apply(found)
            if update.changed:
                writer.put(GENERATION, (writer.get(GENERATION, int) or 0) + 1)
        update.forget_old_facts()
        return Refreshed(tuple(update.changed), tuple(update.resolved))

    def survey(self, ledger: Ledger | None) -> Survey:
        listing = self._kept_listing(ledger) or self._list()[0]
        return survey(self.root, listing, ledger.stamps() if ledger else {})

    def _kept_listing(self, ledger: Ledger | None) -> Listing | None:
        listing = ledger.get(LISTING, Listing) if ledger else None
        return listing if listing and still_holds(self.root, listing) else None

    def _list(self) -> tuple[Listing, Omissions]:
        from codeweft.workspace.listing import list_files
        from codeweft_sitter.language import is_indexable

        self.report(Progress("listing files"))
        return list_files(self.root, is_indexable)

    def _is_current(self) -> bool:
        with self.reading() as graph:
            listing = self._kept_listing(graph)
            return bool(graph and listing and survey(self.root, listing, graph.stamps()).is_clean)
