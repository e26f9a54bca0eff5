"""Guesses based on a name alone. They are computed per request, so they are never stale."""

import posixpath
from collections.abc import Iterable
from functools import cache

from codeweft.query.context import QueryContext
from codeweft.query.records import Possible, cite
from codeweft.store.graph.reader import Graph
from codeweft.store.graph.records import Link, Node, OpenSite
from codeweft_model.graph import CALLABLE_KINDS, RESOURCE_KINDS, EdgeKind
from codeweft_sitter.language import source_language

_WHY_OPEN = {"member": "receiver unknown", "name": "name not resolved", "bare": "name not resolved"}
# The edges that a site may have while it is still unresolved, since other values may reach it.
_FOUND_BY_VALUE: list[EdgeKind] = ["calls", "triggers", "accesses"]


class Guesser:
    """Guesses a call's target if only one declaration has its name, not counting overrides."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._roots: dict[str, list[Node]] = graph.remembered(Guesser, dict)
        self._target = cache(self._only_fit)

    def links(self, sites: Iterable[OpenSite]) -> list[Link]:
        sites = [site for site in sites if site.may_guess]
        if new := {site.name for site in sites if site.name not in self._roots}:
            found: dict[str, list[Node]] = {name: [] for name in new}
            for root in self._graph.overriding_nothing(new, CALLABLE_KINDS):
                found[root.name].append(root)
            self._roots |= found  # at once, since other requests read them
        return [
            Link("calls", site.source, node.number, site.path, site.line, site.column, "guess")
            for site in sites
            if (node := self._target(site.name, site.family, site.role, site.spelling))
        ]

    def _only_fit(self, name: str, family: str, role: str, spelling: str) -> Node | None:
        fitting = [
            node
            for node in self._roots[name]
            if node.family == family
            and node.role in ("source", role)
            and (
                (node.kind == "method" and spelling != "name")
                or (node.is_top_level and spelling != "member")
            )
        ]
        return fitting[0] if len(fitting) == 1 else None


def open_sites_for(
    context: QueryContext, nodes: Iterable[Node], elsewhere: Graph | None = None
) -> list[OpenSite]:
    """The unresolved sites that have one of these symbols' names, in a form that could refer to it.

    `elsewhere` is the graph of another revision to search instead.
    """
    reachable: set[tuple[str, str | None, str]] = set()
    for node in nodes:
        named = context.node(node.parent) if node.kind == "constructor" and node.parent else node
        if named.kind != "function" or named.is_top_level or named.is_public:  # else it is local
            reachable |= {(node.name, node.family, "member"), (named.name, node.family, "member")}
            reachable.add((named.name, node.family, "bare"))
        if named.is_top_level:
            reachable |= {(named.name, node.family, spelling) for spelling in ("name", "bare")}
    sites = (elsewhere or context.graph).open_sites_named(name for name, _, _ in reachable)
    return [site for site in sites if (site.name, site.family, site.spelling) in reachable]


def open_tags_for(graph: Graph, files: Iterable[Node]) -> list[OpenSite]:
    """Unresolved tags named after these files. A framework may import components implicitly."""
    named = graph.open_sites_named(posixpath.splitext(file.name)[0] for file in files)
    return [site for site in named if site.kind == "renders"]


def possible_users(context: QueryContext, node: Node) -> list[Possible]:
    if node.kind == "file":
        return as_possible(context, open_tags_for(context.graph, [node]))
    links = context.graph.links_to([node.number], _FOUND_BY_VALUE)
    proven = {link.site for link in links if link.basis != "guess"}
    sites = [s for s in open_sites_for(context, [node]) if (s.path, s.line, s.column) not in proven]
    keyed = _linked_by_key(context.graph, node) if sites else ()
    sites = [site for site in sites if (site.path, site.line) not in keyed]
    reasons = dict.fromkeys(_structural_calls(context, node), "through an interface")
    reasons |= dict.fromkeys(_calls_through_outside(context, node), "through an outside type")
    return as_possible(context, sites, reasons)


def _linked_by_key(graph: Graph, node: Node) -> set[tuple[str, int]]:
    """The lines whose call a rule links to a table, or to a remote procedure of this name."""
    named = (each.number for each in graph.named(node.name) if each.name == node.name)
    links = graph.links_to(named, ["requests"])
    links += graph.links_to([node.number] * (node.kind in RESOURCE_KINDS), ["accesses"])
    return {(link.path, link.line) for link in links}


def as_possible(
    context: QueryContext, sites: list[OpenSite], calls: dict[Link, str] | None = None
) -> list[Possible]:
    """Turn sites into possible uses, sources first. `calls` maps further links to their reasons."""
    context.unresolved += len(sites)
    reasons: dict[OpenSite | Link, str] = {site: _WHY_OPEN[site.spelling] for site in sites}
    reasons.update((calls or {}).items())
    owners = dict(zip(reasons, context.nodes(site.source for site in reasons), strict=True))
    ranked = sorted(reasons, key=lambda site: owners[site].role != "source")
    found = (
        Possible(s.path, s.line, cite(owners[s]).label, reasons[s], test=owners[s].role == "test")
        for s in ranked
    )
    return list(dict.fromkeys(found))


def _structural_calls(context: QueryContext, node: Node) -> list[Link]:
    """Calls to an interface's method of the same name, which structural typing may send here."""
    # Skip a method declared outside its type: in such languages the resolver matches interfaces.
    if not node.is_structural or _owner_kind(context, node) in ("file", "interface"):
        return []
    graph = context.graph
    known = {node.number, *(link.source for link in graph.links_to([node.number], ["dispatches"]))}
    namesakes = [
        each.number
        for each in graph.named(node.name)
        if (each.name, each.family) == (node.name, node.family)
        and each.number not in known
        and _owner_kind(context, each) in ("interface", "type")
    ]
    return graph.links_to(namesakes, ["calls"])


def _calls_through_outside(context: QueryContext, node: Node) -> list[Link]:
    """Calls to an external method of the same name, which this method may override."""
    if not _may_override_outside(context, node):
        return []
    graph = context.graph
    named = graph.named(node.name, external=True)
    calls = graph.links_to(
        (n.number for n in named if n.is_external and n.name == node.name), ["calls"]
    )
    callers = context.nodes(call.source for call in calls)
    pairs = zip(calls, callers, strict=True)
    return [call for call, caller in pairs if caller.family == node.family and not call.is_direct]


def _may_override_outside(context: QueryContext, node: Node) -> bool:
    if node.kind != "method" or not node.parent:
        return False
    # Its type satisfies interfaces implicitly.
    if node.is_structural and _owner_kind(context, node) == "file":
        return node.is_public
    language = None if node.is_public else source_language(node.path or "")
    if language and language.overrides_are_public:
        return False
    owners = [node.parent, *(e.source for e in context.graph.links_to([node.number], ["contains"]))]
    return any(each.is_external for level in context.ancestors(owners) for each in level)


def _owner_kind(context: QueryContext, member: Node) -> str:
    return context.node(member.parent).kind if member.parent else ""
