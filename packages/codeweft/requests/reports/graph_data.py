"""The graph in bulk, for drawing: file by file, or symbol by symbol."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import asdict

from codeweft.query.context import QueryContext
from codeweft.query.graph.name_matches import Guesser, open_sites_for
from codeweft.query.graph.traversal import KINDS
from codeweft.query.records import Data, Next, Reply, Result, Symbol, cite
from codeweft.store.graph import aggregates
from codeweft.store.graph.file_edges import file_edge_counts
from codeweft.store.graph.records import Link, Node
from codeweft_model.graph import TYPE_KINDS, Basis, EdgeKind

_MAX_NAMES = 3


class File(Data, frozen=True):
    path: str
    role: str
    lines: int
    doc: str = ""
    entry: bool = False  # execution can start in it
    names: dict[str, int] = {}  # its key symbols, weighted by use and size


class Dependency(Struct, frozen=True, array_like=True):
    """The edges of one kind and basis between two files, given as indexes into `files`."""

    source: int
    target: int
    kind: EdgeKind
    basis: Basis
    sites: int


class FileGraph(Result, frozen=True, tag="fileGraph"):
    files: list[File]
    ties: list[Dependency]


class Member(Symbol, frozen=True, kw_only=True):
    parent: str | None = None  # None for a file
    open_calls: int = 0  # its own calls that were not resolved
    open_uses: int = 0  # the unresolved sites that have its name
    first_line: int | None = None  # of its decorators, if they stand above its name


class Use(Struct, frozen=True, array_like=True):
    """The edges of one kind and basis in one file between two symbols, which are given as ids."""

    source: str
    target: str
    kind: EdgeKind
    basis: Basis
    file: str
    lines: list[int]


class SymbolGraph(Result, frozen=True, tag="symbolGraph"):
    symbols: list[Member]
    uses: list[Use]


def file_graph(context: QueryContext, everything: bool) -> Reply[FileGraph]:
    """The graph of files. If no file is a source, all files count as sources."""
    graph = context.graph
    files = graph.file_nodes(text=True)
    sources = [file for file in files if file.role == "source"]
    included = {file.number for file in (files if everything else sources or files)}
    # A generated client stands between a front end and its back end.
    generated = (file for file in files if file.role == "generated" and not everything)
    included |= {file.number for file in generated if graph.links_in(file, ["requests"])}
    position = {file.number: at for at, file in enumerate(files)}
    found = [
        Dependency(position[source], position[target], kind, basis, sites)
        for source, target, kind, basis, sites in file_edge_counts(graph, included)
        if target in included
    ]
    names, entries = _key_names(context), {node.path for node in graph.entries()}
    described = [
        File(f.id, f.role or "", f.end_line or 0, f.doc, f.id in entries, names[f.id])
        for f in files
    ]
    result = FileGraph(
        described, sorted(found, key=lambda t: (t.source, t.target, t.kind, t.basis))
    )
    return context.reply(result, Next("answer", "calls that were not resolved are left out"))


def _key_names(context: QueryContext) -> dict[str, dict[str, int]]:
    """Use alone would choose exceptions and small helpers, so size counts too."""
    users = {number: count for number, _, count in aggregates.most_used(context.graph)}
    nodes = dict.fromkeys([*context.nodes(users), *context.graph.public_top_level()])
    weights = {
        node: round((1 + 4 * users.get(node.number, 0)) * max(node.lines, 1) ** 0.5)
        for node in nodes
        if (node.is_top_level or node.kind in TYPE_KINDS) and not node.name.startswith("_")
    }
    names: dict[str, dict[str, int]] = defaultdict(dict)
    for node in sorted(weights, key=lambda node: -weights[node]):
        if len(own := names[node.path or ""]) < _MAX_NAMES:
            own.setdefault(node.name, weights[node])
    return names


def symbol_graph(context: QueryContext, paths: Sequence[str]) -> Reply[SymbolGraph]:
    graph = context.graph
    files = graph.files_at(paths, text=True)
    nodes = {
        n.number: n for file in files.values() for n in (file, *graph.in_file(file, resources=True))
    }
    made = [site for file in files.values() for site in graph.open_sites_in(file)]
    named = open_sites_for(context, nodes.values())
    links = graph.links_from(nodes, KINDS["all"]) + graph.links_to(nodes, KINDS["all"])
    guesses = Guesser(graph).links(dict.fromkeys(made + named))
    links += (guess for guess in guesses if guess.source in nodes or guess.target in nodes)
    open_calls = Counter(site.source for site in made if site.kind == "calls")
    open_uses = Counter((site.name, site.family) for site in named)
    context.unresolved += open_calls.total()

    def member(node: Node) -> Member:
        return Member(
            **asdict(cite(node)),
            parent=None
            if node.kind == "file"
            else nodes.get(node.parent or 0, nodes[node.file]).id,
            first_line=node.first_line if node.first_line != node.line else None,
            open_calls=open_calls[node.number],
            open_uses=open_uses[node.name, node.family or ""],
        )

    if missing := [path for path in paths if path not in files]:
        step = Next("clarify", f"{missing[0]} is not an indexed file")
    else:
        step = Next("answer", "edges to symbols outside the repository are left out")
    return context.reply(
        SymbolGraph(list(map(member, nodes.values())), _uses(context, links)), step
    )


def _uses(context: QueryContext, links: list[Link]) -> list[Use]:
    numbers = {end for link in links for end in (link.source, link.target)}
    ids = {node.number: node.id for node in context.nodes(numbers) if not node.is_external}
    lines: dict[tuple[str, str, EdgeKind, Basis, str], set[int]] = defaultdict(set)
    for link in links:
        if link.source in ids and link.target in ids:
            key = ids[link.source], ids[link.target], link.kind, link.basis, link.path
            lines[key].add(link.line)
    return [Use(*key, sorted(each)) for key, each in lines.items()]
