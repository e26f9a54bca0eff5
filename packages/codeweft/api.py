"""The public library. The commands and the MCP server are thin wrappers around it."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, get_args

from msgspec import Struct

from codeweft.index.index import Index
from codeweft.index.lsp.gains import ServerGain
from codeweft.index.opening import open_index, resolve_root
from codeweft.index.stages import StagedBuild
from codeweft.notes.records import Mode, Recall
from codeweft.query.context import QueryContext, skipped_files
from codeweft.query.excerpts import MIN_BUDGET, Source
from codeweft.query.input import clean_handle, clean_text, clean_texts
from codeweft.query.records import Aspect, Direction, Focus, Reply, Result
from codeweft.requests.changes.records import Changes
from codeweft.requests.checks.records import Rename
from codeweft.requests.details import Details, DetailsOptions, details
from codeweft.requests.entrypoints import Entrypoints, entrypoints
from codeweft.requests.escape import Escape, escape
from codeweft.requests.grep import Grep, grep
from codeweft.requests.lookup.hits import LookupOptions
from codeweft.requests.lookup.records import Lookup
from codeweft.requests.overview import Overview, overview
from codeweft.requests.reports.graph_data import FileGraph, SymbolGraph, file_graph, symbol_graph
from codeweft.requests.source import source
from codeweft.requests.tour.tour import Tour, tour
from codeweft.requests.trace import Trace, TraceOptions, trace
from codeweft.store.graph.reader import Graph
from codeweft_model.errors import UsageError

if TYPE_CHECKING:
    from codeweft.index.lsp.type_errors import TypeChecker
    from codeweft.notes.api import Notes

T = TypeVar("T")
R = TypeVar("R", bound=Result)


class Built(Struct, frozen=True):
    """What a build did."""

    files: int  # indexed in all
    changed: int  # added, edited or removed since the last one
    skipped: dict[str, str]  # the reason, by path
    warnings: list[str]
    servers: list[ServerGain] = []  # what each language server added


class Repository:
    """A repository's graph. Get one from `codeweft.open`.

    Each request first brings the index up to date. It holds nothing open between requests, and
    may be used from several threads.
    """

    def __init__(
        self,
        index: Index,
        refresh: bool = True,
        code: bool = True,
        stages: StagedBuild | None = None,
        checker: "Callable[[], TypeChecker] | None" = None,
    ) -> None:
        self._stages = stages
        self._checker = checker
        self._index = index
        self._refresh = refresh
        self._code = code

    @property
    def root(self) -> Path:
        return self._index.root

    @property
    def notes(self) -> "Notes":
        """Adding, editing and listing notes."""
        from codeweft.notes.api import Notes

        return Notes(self._ask)

    def build(
        self,
        *,
        lsp: bool = False,
        lsp_all: bool = False,
        servers: Mapping[str, str | Sequence[str]] | None = None,
        rebuild: bool = False,
        jobs: int | None = None,
    ) -> Built:
        """Index with tree-sitter and, if `lsp`, wait for the language servers on PATH.

        `lsp_all` asks them about every site. `servers` gives a command for some languages.
        """
        _require_positive(jobs=jobs)
        refreshed = self._index.refresh(jobs, rebuild)
        warnings = self._index.notes()
        gains: list[ServerGain] = []
        if lsp or lsp_all or servers:
            from codeweft.index.lsp.sync import LspSync

            for part in self._index.parts():
                sync = LspSync(part, lsp_all, servers or {}, jobs)
                warnings += [each for each in sync.sync(wait=True) if each not in warnings]
                gains += sync.gains
        files, skipped = self._index.read(lambda g: (len(g.files_under("")), skipped_files(g)))
        if not files:
            warnings.append(self._ask(QueryContext.why_empty))
        return Built(files, len(refreshed.changed), skipped, warnings, gains)

    def tour(
        self,
        question: str,
        *,
        reinterpretations: Sequence[str] = (),
        limit: int | None = None,
        include_tests: bool = True,
    ) -> Reply[Tour]:
        """The runtime flow behind a question. `reinterpretations` are names expected to matter.

        `limit` is about how many steps to give. By default there are fewer if those names exist.
        """
        _require_positive(limit=limit)
        question, names = clean_text(question), clean_texts(reinterpretations)
        return self._ask_early(lambda context: tour(context, question, names, limit, include_tests))

    def entrypoints(
        self, query: str = "", *, limit: int = 12, neighbors: bool = False
    ) -> Reply[Entrypoints]:
        """Mains, scripts, handlers and public API; with `neighbors`, what each calls first."""
        _require_positive(limit=limit)
        return self._ask_early(
            lambda context: entrypoints(context, clean_text(query), limit, neighbors)
        )

    def lookup(
        self,
        query: str,
        *,
        reinterpretations: Sequence[str] = (),
        limit: int = 10,
        in_: str = "",
        include_external: bool = False,
        include_tests: bool = False,
    ) -> Reply[Lookup]:
        """Ranked symbols and their best lines for a name, a sentence or a bug report.

        `reinterpretations` are other words and names for the same thing. `in_` is a folder or file.
        `include_tests` ranks tests, generated and vendored code like the sources.
        """
        from codeweft.requests.lookup.lookup import lookup

        _require_positive(limit=limit)
        names = clean_texts(reinterpretations)
        options = LookupOptions(names, limit, clean_text(in_), include_external, include_tests)
        return self._ask_early(
            lambda context: lookup(context, clean_text(query), options), needs_edges=False
        )

    def trace(
        self,
        from_: str,
        to: str | None = None,
        *,
        direction: Direction = "forward",
        focus: Focus | None = None,
        max_depth: int | None = None,
        max_nodes: int | None = None,
        include_external: bool = False,
    ) -> Reply[Trace]:
        """Callees, callers, all that is affected or, with `to`, a path between two symbols."""
        _require_positive(max_depth=max_depth, max_nodes=max_nodes)
        _require_choice("direction", direction, Direction)
        _require_choice("focus", focus or "all", Focus)
        start, goal = clean_handle(from_), clean_handle(to) if to else None
        options = TraceOptions(direction, focus, max_depth, max_nodes, include_external)
        return self._ask(lambda context: trace(context, start, goal, options))

    def details(
        self,
        handles: str | Sequence[str],
        *,
        neighbors: bool = True,
        neighbor_limit: int | None = 8,
        member_limit: int | None = None,
        dependency_limit: int | None = 12,
        include_external: bool = False,
    ) -> Reply[Details]:
        """Signature, members and relations; for a file or folder, its outline and imports."""
        limits = neighbor_limit, member_limit, dependency_limit
        if any(limit is not None and limit < 0 for limit in limits):
            raise UsageError("a limit cannot be negative")
        asked = [clean_handle(each) for each in clean_texts(handles)]
        options = DetailsOptions(neighbors, *limits, include_external)
        return self._ask(lambda context: details(context, asked, options))

    def overview(self, aspect: Aspect = "all") -> Reply[Overview]:
        """Programs, routes, layers, hubs and the public API; or else unused code, or cycles."""
        _require_choice("aspect", aspect, Aspect)
        return self._ask(lambda context: overview(context, aspect))

    def rename(self, symbol: str, new: str) -> Reply[Rename]:
        """A patch for `git apply` that renames a symbol. Nothing is written."""
        from codeweft.requests.checks.rename import rename

        handle, name = clean_handle(symbol), clean_text(new)
        return self._ask(lambda context: rename(context, handle, name))

    def grep(
        self, pattern: str, *, fixed: bool = False, ignore_case: bool = False, in_: str = ""
    ) -> Reply[Grep]:
        """Every line that matches a regular expression, `in_` a folder, a file or a glob."""
        if not pattern:
            raise UsageError("a pattern cannot be empty")
        return self._ask(
            lambda context: grep(
                context, clean_text(pattern), fixed, ignore_case, clean_text(in_).strip()
            )
        )

    def source(
        self,
        handles: str | Sequence[str] = (),
        *,
        query: str = "",
        question: str = "",
        budget: int | None = None,
    ) -> Reply[Source]:
        """The source of symbols and ranges, or the best code for a `query`, in `budget` tokens.

        A long function is folded around the lines that fit `question`.
        """
        from codeweft.requests.lookup.pack import pack

        if bool(handles) == bool(query.strip()):
            raise UsageError("give either handles or a query")
        if budget is not None and budget < MIN_BUDGET:
            raise UsageError(f"budget must be at least {MIN_BUDGET} tokens")
        if not handles:
            return self._ask_early(lambda context: pack(context, clean_text(query), budget))
        asked = [clean_handle(each) for each in clean_texts(handles)]
        return self._ask_early(lambda context: source(context, asked, clean_text(question), budget))

    def changes(
        self,
        *,
        base: str | None = None,
        head: str | None = None,
        max_depth: int = 2,
        owners: bool = False,
        diagnostics: bool = False,
        servers: Mapping[str, str | Sequence[str]] | None = None,
    ) -> Reply[Changes]:
        """What differs from HEAD, or from the merge base with `base`, and what that affects.

        `head` replaces the working tree. At depth 0, what depends on a change is only counted.
        With `diagnostics`, language servers add the type errors that the change causes; `servers`
        chooses them, as in `build`.
        """
        from codeweft.requests.changes.changes import ChangesOptions, changes

        if max_depth < 0:
            raise UsageError("max_depth cannot be negative")
        options = ChangesOptions(
            base and clean_text(base), head and clean_text(head), max_depth, owners
        )
        if not diagnostics:
            return self._ask(lambda context: changes(context, self._index, options))
        if head:
            raise UsageError("language servers check the working tree, so leave out `head`")
        from codeweft.index.lsp.type_errors import TypeChecker
        from codeweft.requests.changes.diagnostics import with_diagnostics

        checker = self._checker() if self._checker else TypeChecker(self.root, servers or {})
        return self._ask(
            lambda context: with_diagnostics(
                context, changes(context, self._index, options), checker
            )
        )

    def file_graph(self, *, everything: bool = False) -> Reply[FileGraph]:
        """Every file, and the edges between the sources or, with `everything`, between all."""
        return self._ask(lambda context: file_graph(context, everything))

    def symbol_graph(self, files: str | Sequence[str]) -> Reply[SymbolGraph]:
        """The symbols of the files at some paths, and the edges that leave or reach them."""
        return self._ask(lambda context: symbol_graph(context, clean_texts(files)))

    def recall(self, query: str, *, mode: Mode = "search", limit: int = 8) -> Reply[Recall]:
        """The notes that fit a query, or the one whose id it is.

        `match` gives at most one, and `explore` also those that the best ones lead to.
        """
        from codeweft.notes.requests.recall import recall
        from codeweft.notes.requests.session import notes_session

        _require_positive(limit=limit)
        _require_choice("mode", mode, Mode)
        if not (query := clean_text(query).strip()):
            raise UsageError("a query cannot be empty")
        return self._ask(
            lambda context: notes_session(
                context, lambda session: recall(session, query, mode, limit), True
            )
        )

    def escape(self, reason: str, *, next_step: str | None = None) -> Reply[Escape]:
        """Say that the answer is not in the graph. It touches no index."""
        return escape(clean_text(reason), next_step and clean_text(next_step))

    def _ask_early(
        self, query: Callable[[QueryContext], Reply[R]], needs_edges: bool = True
    ) -> Reply[R]:
        """During a server's first build, answer from the sources alone, unless that misses."""

        def ask(graph: Graph, pending: str) -> Reply[R]:
            notes = [*self._index.notes(), pending]
            return query(
                QueryContext(graph, str(self.root), True, notes, self._code, is_partial=True)
            )

        early = self._stages and self._stages.read(ask, needs_edges)
        return early if early and not _is_miss(early) else self._ask(query)

    def _ask(self, query: Callable[[QueryContext], T]) -> T:
        index, root, refresh = self._index, str(self.root), self._refresh
        return index.read(
            lambda g: query(QueryContext(g, root, refresh, index.notes(), self._code)), refresh
        )


def open(
    path: str | os.PathLike[str] = ".", *, refresh: bool = True, code: bool = True
) -> Repository:
    """Open a folder, or a `.weft` snapshot. With `refresh=False`, take the index as it is.

    With `code=False`, replies hold names, signatures and spans, but no lines of code.
    """
    return Repository(open_index(resolve_root(Path(path))), refresh, code)


def _is_miss(reply: Reply[Result]) -> bool:
    found = getattr(reply.result, "hits", True) and not getattr(reply.result, "unmatched", False)
    return (
        reply.next.action == "outside"
        or not found
        or bool(getattr(reply.result, "suggestions", ()))
    )


def _require_positive(**numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < 1:
            raise UsageError(f"{name} must be at least 1")


def _require_choice(name: str, value: str, choices: object) -> None:
    if value not in get_args(choices):
        raise UsageError(f"{name} must be one of {', '.join(get_args(choices))}")
