"""What only a name suggests. Guesses are worked out when asked for, so no edit outdates one."""

from collections.abc import Iterable

from codeweft.query.inquiry import Inquiry
from codeweft.query.records import Possible, cite
from codeweft.store.graph import Link, Node, OpenSite
from codeweft_model.graph import CALLABLE_KINDS


class Guesser:
    """A call is guessed to mean the one declaration of its name, not counting overrides."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._graph = inquiry.graph
        self._roots: dict[str, list[Node]] = {}

    def links(self, sites: Iterable[OpenSite]) -> list[Link]:
        guessed = ((site, self._target(site)) for site in sites if site.may_guess)
        return [
            Link("calls", site.source, node.number, site.path, site.line, site.column, "guess")
            for site, node in guessed
            if node
        ]

    def _target(self, site: OpenSite) -> Node | None:
        fitting = [
            node
            for node in self._declarations(site.name)
            if node.family == site.family
            and (node.role != "test" or site.role == "test")
            and (node.kind == "method" if site.spelling == "member" else node.is_top_level)
        ]
        return fitting[0] if len(fitting) == 1 else None

    def _declarations(self, name: str) -> list[Node]:
        if name not in self._roots:
            nodes = [
                n for n in self._graph.named(name) if n.name == name and n.kind in CALLABLE_KINDS
            ]
            overriding = self._graph.links_from(
                (n.number for n in nodes), ["overrides", "implements"]
            )
            hidden = {link.source for link in overriding}
            self._roots[name] = [node for node in nodes if node.number not in hidden]
        return self._roots[name]


def open_sites_for(inquiry: Inquiry, nodes: Iterable[Node]) -> list[OpenSite]:
    """The unresolved sites that spell one of these symbols' names, in a way that could reach it."""
    reachable: set[tuple[str, str | None, str]] = set()
    for node in nodes:
        named = inquiry.node(node.parent) if node.kind == "constructor" and node.parent else node
        reachable.add((node.name, node.family, "member"))
        reachable.add((named.name, named.family, "member"))
        if named.is_top_level:
            reachable.add((named.name, named.family, "name"))
    sites = inquiry.graph.open_sites_named(name for name, _, _ in reachable)
    return [site for site in sites if (site.name, site.family, site.spelling) in reachable]


def possible_users(inquiry: Inquiry, node: Node) -> list[Possible]:
    """Those outside the tests come first."""
    sites = open_sites_for(inquiry, [node])
    inquiry.unresolved += len(sites)
    found = [
        (
            site.source,
            site.path,
            site.line,
            "receiver unknown" if site.spelling == "member" else "name not resolved",
        )
        for site in sites
    ]
    found += [
        (e.source, e.path, e.line, "through an interface") for e in _structural_calls(inquiry, node)
    ]
    owners = inquiry.nodes(source for source, *_ in found)
    ranked = sorted(zip(owners, found, strict=True), key=lambda pair: pair[0].role != "source")
    return list(dict.fromkeys(Possible(f[1], f[2], cite(owner).label, f[3]) for owner, f in ranked))


def _structural_calls(inquiry: Inquiry, node: Node) -> list[Link]:
    """An object can fit an interface that it never names, so calls to its namesake may arrive."""
    graph = inquiry.graph
    if node.kind != "method" or node.parent == node.file:
        return []
    known = {link.source for link in graph.links_to([node.number], ["dispatches"])} | {node.number}
    namesakes = [
        each.number
        for each in graph.named(node.name)
        if (each.name, each.family) == (node.name, node.family) and each.number not in known
        if each.parent and inquiry.node(each.parent).kind in ("interface", "type")
    ]
    is_in_interface = node.parent and inquiry.node(node.parent).kind == "interface"
    return [] if is_in_interface else graph.links_to(namesakes, ["calls"])
