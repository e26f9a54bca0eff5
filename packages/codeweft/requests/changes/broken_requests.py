"""Routes whose paths a change alters from afar, and requests that no route serves any more."""

from msgspec.structs import replace

from codeweft.store.graph.endpoints import requests
from codeweft.store.graph.reader import Graph
from codeweft.store.graph.records import Link


def rerouted_files(before: Graph, after: Graph) -> set[str]:
    """A file's routes change without an edit to it when another file changes their prefix."""
    old, new = (
        {(node.path or "", node.name) for node in side.boundaries(["route"])}
        for side in (before, after)
    )
    return {path for path, _ in old ^ new}


def unserved(before: Graph, after: Graph) -> list[Link]:
    """Each link has its site and source in the new graph, and its old route as the target."""
    served = {(link.path, sent): link for sent, link in requests(before) if link.basis == "static"}
    now = requests(after)
    # A URL that only builds another request has no edge of its own.
    lost = served.keys() - {(link.path, sent) for sent, link in now if link.target}
    found = {
        link.site: replace(link, target=served[link.path, sent].target, basis="static")
        for sent, link in now
        if (link.path, sent) in lost
    }
    return list(found.values())
