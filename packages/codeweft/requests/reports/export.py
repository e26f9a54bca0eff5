"""The whole graph as records, in a deterministic order."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from codeweft.query.context import QueryContext
from codeweft.query.graph.name_matches import Guesser
from codeweft.store.graph.records import Link, Node
from codeweft.version import VERSION
from codeweft.workspace.secrets import masked

FORMAT = 1


def records(context: QueryContext) -> Iterator[dict[str, Any]]:
    graph = context.graph
    yield {"record": "header", "format": FORMAT, "tool": "codeweft", "version": VERSION}
    files = graph.file_nodes(text=True)
    for file in files:
        yield from map(_node, [file, *graph.in_file(file, resources=True)])
    yield from map(_node, graph.unowned())
    guesser = Guesser(graph)
    for file in files:
        links = graph.links_in(file) + guesser.links(graph.open_sites_in(file))
        links += [*_structure(graph.in_file(file, resources=True)), *_tests(context, links)]
        context.nodes(end for link in links for end in (link.source, link.target))
        edges = [_edge(context, link) for link in links]
        yield from sorted(
            edges, key=lambda e: (e["line"], e["column"], e["kind"], e["from"], e["to"])
        )


def _structure(symbols: list[Node]) -> Iterator[Link]:
    """The edges that the nodes already imply, and that are therefore not stored."""
    for node in symbols:
        place = node.path or "", node.line or 1, node.column or 1
        yield Link("contains", node.parent or node.file, node.number, *place, "static")
        if node.is_public and node.is_top_level:
            yield Link("exports", node.file, node.number, *place, "static")


def _tests(context: QueryContext, links: list[Link]) -> Iterator[Link]:
    for link in links:
        if (
            link.kind in ("calls", "instantiates", "renders", "triggers", "requests")
            and context.node(link.source).is_test
        ):
            target = context.node(link.target)
            if target.path and target.role != "test":
                yield replace(link, kind="tests")


def _node(node: Node) -> dict[str, Any]:
    record = {"record": "node", "id": node.id, "kind": node.kind, "name": node.name}
    folder = (node.qualified or ".") if node.kind == "package" else None
    place = {"file": node.path or folder, "line": node.line, "endLine": node.end_line}
    extras = {
        "column": node.column,
        "signature": masked(node.signature),
        "doc": masked(node.doc),
        "public": node.is_public,
        "test": node.is_test,
        "external": node.is_external,
    }
    return {**record, **place, **{name: value for name, value in extras.items() if value}}


def _edge(context: QueryContext, link: Link) -> dict[str, Any]:
    return {
        "record": "edge",
        "kind": link.kind,
        "from": context.node(link.source).id,
        "to": context.node(link.target).id,
        "file": link.path,
        "line": link.line,
        "column": link.column,
        "basis": link.basis,
    }
