"""The public API of the repository's sources."""

import re

from codeweft.query.context import QueryContext
from codeweft.store.graph.records import Node
from codeweft_model.graph import DATA_KINDS

_PUBLISHED = re.compile(r"(^|/)include/")  # if there are such headers, only they are installed
_INTERNAL = re.compile(r"(^|/)(internal/|_[a-z])")


def public_api(context: QueryContext) -> list[Node]:
    """Public symbols: those that a package re-exports first, and then the most used."""
    graph = context.graph
    nodes = {node.number: node for node in graph.public_top_level() if node.is_top_level}
    users = graph.users(nodes)
    exports = graph.links_to(nodes, ["exports"], without_role="test")
    reexported = {link.target for link in exports if link.path != nodes[link.target].path}
    published = {link.target for link in exports if _PUBLISHED.search(link.path)}
    published |= {number for number, node in nodes.items() if _PUBLISHED.search(node.path or "")}
    reexported = published or reexported
    scripts = {node.path for node in graph.entries() if node.kind == "file"}

    def is_exposed(node: Node) -> bool:
        if node.kind == "namespace" or node.path in scripts:
            return node.number in users
        return not _INTERNAL.search(node.path or "")

    return sorted(
        (node for node in nodes.values() if node.number in reexported or is_exposed(node)),
        key=lambda n: (n.number not in reexported, n.kind in DATA_KINDS, -users.get(n.number, 0)),
    )
