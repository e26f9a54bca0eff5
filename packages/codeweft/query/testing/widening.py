"""The tests that may run some code although no known call leads from them to it."""

from collections.abc import Collection

from codeweft.query.context import QueryContext
from codeweft.query.graph.name_matches import Guesser, open_sites_for
from codeweft.query.graph.reachability import is_test_code, only_imports
from codeweft.query.graph.traversal import KINDS, MODULES, Walk
from codeweft.store.graph.records import Node
from codeweft_model.graph import CALLABLE_KINDS, TYPE_KINDS

_MAX_ROUNDS, _MAX_FOLLOWED = 4, 3_000


def possible_tests(context: QueryContext, used: Collection[Node]) -> dict[Node, Node]:
    """Each such test, helper or test file, with the symbol at which the known calls end.

    A method that nothing is known to call may run wherever its class is used. A function that
    top-level code uses may run wherever that file is imported.
    """
    walk = Walk(context, False, "all")
    seen = {node.number for node in used}
    level = {node: node for node in used}
    found: dict[Node, Node] = {}
    for _ in range(_MAX_ROUNDS):
        holders = {new: level[old] for new, old in _holders(context, level).items()}
        found |= {n: why for n, why in holders.items() if is_test_code(n) and n not in found}
        causes = {n: why for n, why in holders.items() if n.number not in seen and n.kind != "file"}
        seen.update(node.number for node in causes)
        level = dict(causes)
        for reached in walk.spread(list(causes), _MAX_FOLLOWED, set(seen)):
            if len(seen) > len(used) + _MAX_FOLLOWED:
                return found
            node = reached.node
            why = causes.get(reached.parent or context.node(reached.links[0].target))
            why = causes.setdefault(node, why or next(iter(causes.values())))
            if is_test_code(node):
                found.setdefault(node, why)
            if not (reached.is_repeat or only_imports(reached)):
                seen.add(node.number)
                level[node] = why
    return found


def _holders(context: QueryContext, nodes: Collection[Node]) -> dict[Node, Node]:
    """What to follow next, each with the node that it stands for."""
    functions = [
        n for n in nodes if n.kind in (*CALLABLE_KINDS, "property") and not is_test_code(n)
    ]
    links = context.graph.links_to([node.number for node in functions], KINDS["execution"])
    called = {link.target for link in links if link.source != link.target}
    holders: dict[Node, Node] = {}
    for node in functions:
        owner = context.node(node.parent) if node.parent else None
        if owner and owner.kind in TYPE_KINDS and (node.is_implicit or node.number not in called):
            holders.setdefault(owner, node)
    numbers = {node.number for node in functions}
    for link in Guesser(context.graph).links(open_sites_for(context, functions)):
        if link.target in numbers:
            holders.setdefault(context.node(link.source), context.node(link.target))
    for file in (node for node in nodes if node.kind == "file"):
        holders |= dict.fromkeys(_importers(context, file, holders), file)
    return holders


def _importers(context: QueryContext, file: Node, known: Collection[Node]) -> list[Node]:
    """The files that import a file, directly or not."""
    found: dict[Node, None] = {}
    level = [file]
    while level:
        links = context.graph.links_to([node.number for node in level], MODULES)
        files = context.nodes({node.file for node in context.nodes(e.source for e in links)})
        level = [node for node in files if node not in found and node not in known]
        found |= dict.fromkeys(level)
    return sorted(found, key=lambda node: node.id)
