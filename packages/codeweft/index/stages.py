"""A server's first build, in stages: the symbols of the sources, their edges, then the rest."""

import threading
from collections.abc import Callable
from typing import TypeVar

from codeweft.index.index import Index
from codeweft.store.graph.reader import Graph

T = TypeVar("T")

_WORTH_A_STAGE = 500  # files that can wait; fewer take less time than a second pass does


class StagedBuild:
    """Until `run` ends, the files that it has not reached are `pending`."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._pending: frozenset[str] = frozenset()
        self._has_symbols, self._has_edges = threading.Event(), threading.Event()

    def run(self, jobs: int | None) -> None:
        try:
            self._pending = self._index.build_first_stage(jobs, _can_wait)
            self._has_symbols.set()
            if self._pending:
                self._index.link(jobs)
            self._has_edges.set()
            self._index.refresh(jobs)
        finally:
            self._pending = frozenset()
            self._has_symbols.set()
            self._has_edges.set()

    def read(self, ask: Callable[[Graph, str], T], needs_edges: bool) -> T | None:
        """Ask the sources alone, with a note on what is pending. None once the build is whole."""
        (self._has_edges if needs_edges else self._has_symbols).wait()
        if not (pending := self._pending):
            return None
        with self._index.reading() as graph:
            found = graph and self._index.scan(graph)
            if not (graph and found) or found.is_clean:
                return None
            if found.removed or not pending.issuperset(found.suspects):  # a source was edited
                return None
            note = f"{len(found.suspects):,} tests, docs and other files are not indexed yet"
            return ask(graph, f"{note}, nor are callers" if graph.unlinked() else note)


def _can_wait(paths: list[str]) -> frozenset[str]:
    from codeweft_sitter.language import manifest_language, role_of, source_language

    def is_needed(path: str) -> bool:
        language = source_language(path)
        if not language:
            return bool(manifest_language(path))
        return role_of(path, "", language) in ("source", "generated")

    later = frozenset(path for path in paths if not is_needed(path))
    return later if _WORTH_A_STAGE <= len(later) < len(paths) else frozenset()
