"""The state of one request: its view of the graph, and what its audit will report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, TypeVar

from msgspec.structs import replace

from codeweft.index.index import OMISSIONS, ORIGIN, SERVER_PROBLEMS, Origin
from codeweft.query.records import Audit, Cut, Next, Relation, Reply, Result, Site, cite
from codeweft.store.graph.reader import Graph
from codeweft.store.graph.records import Link, Node, OpenSite
from codeweft.workspace.discovery.scan import Omissions
from codeweft_model.errors import CodeweftError
from codeweft_model.graph import Basis, EdgeKind

R = TypeVar("R", bound=Result)

_BASES_BY_CONFIDENCE: tuple[Basis, ...] = ("lsp", "static", "guess")
_INHERITS: tuple[EdgeKind, ...] = ("extends", "implements")
_KIND_PENALTY: dict[EdgeKind, int] = {"references": 1, "imports": 2}
_EXAMPLES = 2


class QueryContext:
    def __init__(
        self,
        graph: Graph,
        root: str,
        refreshed: bool,
        notes: Iterable[str] = (),
        code: bool = True,
        is_partial: bool = False,
    ) -> None:
        self.is_partial = is_partial  # a first build has yet to reach some files
        self.graph = graph
        self.root = root
        self.unresolved = 0
        self.notes = list(notes)
        self.snapshot = graph.get(ORIGIN, Origin)  # a snapshot has no files and no git history
        self.shows_code = code and not self.snapshot
        self._index: Literal["current", "unchecked"] = "current" if refreshed else "unchecked"
        self._nodes: dict[int, Node] = {}
        self._edges: set[Link] = set()
        self._cut: list[Cut] = []
        self._skipped: set[str] = set()

    def about(self, graph: Graph) -> "QueryContext":
        """A context for the same request on another revision's graph."""
        return QueryContext(graph, self.root, self._index == "current", self.notes, self.shows_code)

    def require_sources(self, request: str) -> None:
        if self.snapshot:
            raise CodeweftError(
                f"{request} needs the sources, and this is a snapshot of {self.snapshot}, which "
                "holds no bodies. Ask in a checkout; lookup, details and trace work here."
            )

    def nodes(self, numbers: Iterable[int]) -> list[Node]:
        numbers = list(numbers)
        if missing := [number for number in numbers if number not in self._nodes]:
            self._nodes |= self.graph.nodes(missing)
        return [self._nodes[number] for number in numbers]

    def node(self, number: int) -> Node:
        return self._nodes.get(number) or self.nodes([number])[0]

    def ancestors(self, types: Iterable[int]) -> Iterator[list[Node]]:
        """The bases and interfaces of some types, then theirs, and so on."""
        level = set(types)
        seen = level.copy()
        while level := {link.target for link in self.graph.links_from(level, _INHERITS)} - seen:
            seen |= level
            yield self.nodes(level)

    def by_end(self, links: Iterable[Link], forward: bool) -> dict[Node, list[Link]]:
        """Group links by their target or, if not `forward`, by their source."""
        groups: dict[int, list[Link]] = defaultdict(list)
        for link in links:
            groups[link.target if forward else link.source].append(link)
        return dict(zip(self.nodes(groups), groups.values(), strict=True))

    def relation(self, node: Node, links: list[Link]) -> Relation:
        """Turn links into a relation for the reply, and count them in the audit."""
        strongest = min(
            links, key=lambda e: (_BASES_BY_CONFIDENCE.index(e.basis), _KIND_PENALTY.get(e.kind, 0))
        )
        shown = [link for link in links if link.basis != "guess" or strongest.basis == "guess"]
        self._edges.update(shown)
        writing = {(link.path, link.line) for link in shown if link.manner == "write"}
        lines = dict.fromkeys((link.path, link.line) for link in shown)
        sites = [Site(*line, writes=line in writing) for line in lines]
        return Relation(cite(node), strongest.kind, strongest.basis, sites)

    def audit_open_calls(self, nodes: Iterable[Node]) -> list[OpenSite]:
        """The unresolved calls that some symbols make. They are counted in the audit."""
        sites = self.graph.open_sites_from({node.number for node in nodes})
        calls = [site for site in sites if site.kind == "calls"]
        self.unresolved += len(calls)
        return calls

    def cut(self, what: str, count: int | None, remedy: str) -> None:
        if count is None or count > 0:
            self._cut.append(Cut(what, count, remedy))

    def reply(self, result: R, step: Next, reads_graph: bool = True) -> Reply[R]:
        """Build the reply. Without `reads_graph`, the audit omits the graph's blind spots."""
        if reads_graph and self.graph.is_empty():
            step = Next("outside", self.why_empty())
        sites = {link.site: link for link in self._edges}.values()
        edges = dict(Counter(link.basis for link in sites).most_common())
        servers = sorted({link.server for link in sites if link.server and link.basis == "lsp"})
        notes = self.notes + (self._blind_spots(result, step) if reads_graph else [])
        notes += self._unconfirmed([link.path for link in sites if link.basis == "lsp"])
        audit = Audit(self._index, edges, servers, self.unresolved, self._cut, notes)
        if self.snapshot:
            audit = replace(audit, index="snapshot", notes=[f"taken of {self.snapshot}", *notes])
        return Reply(audit, step, result)

    def note_skipped(self, paths: Iterable[str]) -> None:
        """Name these skipped files in the audit, since they bear on the answer."""
        self._skipped.update(paths)

    def _unconfirmed(self, paths: list[str]) -> list[str]:
        """`paths` has the file of each edge that came from a language server."""
        files = self.graph.answers.unconfirmed(set(paths)) if paths else set()
        count = sum(path in files for path in paths)
        return [f"{count} from servers unconfirmed since an edit (`build --lsp`)"] * bool(count)

    def _blind_spots(self, result: Result, step: Next) -> list[str]:
        notes = []
        cited = {node.path for node in self._nodes.values()}
        # A symbol that was not found could be in any skipped file.
        unknown = (not each.ambiguous for each in getattr(result, "unmatched", ()))
        is_miss = any(unknown) or (step.action == "outside" and not self._nodes)
        every = skipped_files(self.graph)
        if skipped := [p for p in every if is_miss or p in self._skipped or p in cited]:
            notes.append(f"{len(skipped)} skipped ({abbreviated(skipped)})")
        if broken := [path for path in self.graph.with_errors() if path in cited]:
            notes.append(f"syntax errors may hide code in {abbreviated(broken)}")
        return notes + (self.graph.get(SERVER_PROBLEMS, list[str]) or [])

    def why_empty(self) -> str:
        from codeweft_sitter.language import languages

        known = " ".join(sorted(ending for each in languages() for ending in each.extensions))
        return f"no file in {self.root} could be indexed; codeweft reads {known}"


def omissions(graph: Graph) -> Omissions:
    return graph.get(OMISSIONS, Omissions) or Omissions()


def skipped_files(graph: Graph) -> dict[str, str]:
    return graph.skipped() | omissions(graph).skipped


def abbreviated(paths: list[str]) -> str:
    """The first few file names, without their folders, for use in a message."""
    names = list(dict.fromkeys(path.rstrip("/").rpartition("/")[2] for path in paths))
    return ", ".join(names[:_EXAMPLES]) + (", …" if len(paths) > len(names[:_EXAMPLES]) else "")
