"""What a walk reaches: a tree of limited depth, and the tests and routes at any depth."""

import posixpath
from collections.abc import Callable, Collection
from itertools import islice
from typing import NamedTuple

from codeweft.query.context import QueryContext
from codeweft.query.graph.inherited_tests import is_named_as_test, owners, test_subclasses
from codeweft.query.graph.name_matches import Guesser, open_sites_for
from codeweft.query.graph.traversal import KINDS, MODULES, Reached, Walk
from codeweft.query.records import Relation, Step
from codeweft.store.graph.records import Node
from codeweft_model.graph import CALLABLE_KINDS

_MAX_FOLLOWED, _MAX_GUESSED = 3_000, 300
# Added to the depth of a test that probably runs a different override.
_OTHER_OVERRIDE_PENALTY = 100


class Tree(NamedTuple):
    steps: list[Step]
    tests: list[Reached]  # kept out of `steps`
    shown: list[Node]
    direct: int  # the symbols outside tests that are one use away, shown or not


class TestsAndRoutes(NamedTuple):
    """The tests and routes that depend on some symbols, nearest first."""

    tests: list[Reached]  # with their helpers and files
    routes: list[Reached]
    is_complete: bool
    used: tuple[Node, ...] = ()  # the symbols themselves, and all that does more than import them


class TreeBuilder:
    """Builds trees of steps. A symbol is expanded only in the first tree that shows it."""

    def __init__(
        self,
        context: QueryContext,
        walk: Walk,
        depth: int,
        max_nodes: int | None = None,
    ) -> None:
        self._context = context
        self._walk = walk
        self._depth = depth
        self._max_nodes = max_nodes
        self._deepest: list[Node] = []
        self._left_out = 0
        self.known: set[int] = set()

    def grow(self, start: Collection[Node], repeats: int, imports: bool = True) -> Tree:
        """Build one tree. Down to the depth `repeats`, a symbol shown before is listed again."""
        is_in_tests = all(map(is_test_code, start))
        steps: list[Step] = []
        tests: list[Reached] = []
        shown: dict[Node, int] = {}
        direct: set[Node] = set()
        for reached in self._walk.spread(start, self._depth, self.known):
            node, parent, is_new = reached.node, reached.parent, not reached.is_repeat
            is_wanted = is_new or reached.depth <= repeats
            if is_test_code(node) and not is_in_tests:
                tests += [reached] * is_new
                continue
            is_dispatch = all(link.kind == "dispatches" for link in reached.links)
            if reached.depth == 1 and not is_dispatch:
                direct.add(node)
            if is_dispatch and reached.depth == self._depth and not self._walk.is_forward:
                continue  # a base says nothing without its callers
            if not is_wanted or (node.kind == "file" and only_imports(reached) and not imports):
                continue
            if parent and parent not in shown:
                self._left_out += is_new and not is_test_code(parent)
            elif self._max_nodes and len(steps) >= self._max_nodes:
                self._left_out += is_new
            else:
                relation = self._context.relation(node, reached.links)
                steps.append(Step(relation, shown[parent] if parent else None, not is_new))
                if is_new:
                    shown[node] = len(steps) - 1
                    self._deepest += [node] * (reached.depth == self._depth and node.kind != "file")
        self.known.update(node.number for node in (*start, *shown))
        tests.sort(key=lambda each: not each.node.is_test)
        return Tree(steps, tests, list(shown), len(direct))

    def report_cuts(self) -> None:
        self._context.cut("symbols", self._left_out, "raise maxNodes")
        beyond = self._walk.spread(self._deepest, 1)
        if any(reached.node.number not in self.known for reached in beyond):
            is_direct = self._depth == 1 and not self._walk.is_forward
            what = "indirect users" if is_direct else "deeper symbols"
            self._context.cut(what, None, "raise maxDepth")


def reached_tests_and_routes(
    context: QueryContext, walk: Walk, start: Collection[Node]
) -> TestsAndRoutes:
    found: dict[Node, Reached] = {}
    overrides: set[int] = set()
    by_dispatch: set[Node] = set()
    is_complete = True
    for reached in walk.spread(start, _MAX_FOLLOWED):
        if len(found) >= _MAX_FOLLOWED and reached.depth > 1:
            context.notes.append(f"tests and routes are from the nearest {len(found)} dependants")
            is_complete = False
            break
        climbed = {link.target for link in reached.links if link.kind == "dispatches"}
        overrides |= climbed
        if not climbed and reached.parent not in by_dispatch:
            by_dispatch.discard(reached.node)
        elif not reached.is_repeat:
            by_dispatch.add(reached.node)
        if not reached.is_repeat or (reached.node in found and only_imports(found[reached.node])):
            found[reached.node] = reached
    depths = dict.fromkeys(start, 0) | {node: each.depth for node, each in found.items()}
    code = {node: depth for node, depth in depths.items() if not is_test_code(node)}
    if unseen := [node.qualified for node in code if node.is_implicit or node.kind == "route"]:
        context.notes.append(f"more tests may reach it indirectly, such as through {unseen[0]}")
    penalty = _override_penalty(context, overrides)
    tests = [
        each._replace(depth=each.depth + penalty(each.node.path or ""))
        if each.node in by_dispatch
        else each
        for each in found.values()
        if is_test_code(each.node)
    ]
    tests.sort(key=lambda each: (not each.node.is_test, each.depth))
    tests += (each for each in _guessed_tests(context, code) if each.node not in found)
    tests += (each for each in _inherited_tests(context, code) if each.node not in found)
    # Drop a test file's import if a test in that file is already listed.
    used = {each.node.file for each in tests if not only_imports(each)}
    tests = [each for each in tests if not only_imports(each) or each.node.file not in used]
    routes = [each for each in found.values() if each.node.kind == "route"]
    routes = [each for each in routes if each.node.role != "test"]
    symbols = (node for node in start if node.kind != "file")
    users = (node for node, each in found.items() if not only_imports(each))
    return TestsAndRoutes(tests, routes, is_complete, (*symbols, *users))


def _override_penalty(context: QueryContext, overrides: set[int]) -> Callable[[str], int]:
    """A depth penalty by test file, for tests that reach an override only through its base.

    A test file usually refers to the type that it tests, and is often named after it.
    """
    types = {node.parent for node in context.graph.nodes(overrides).values() if node.parent}
    uses = context.graph.links_to(types, KINDS["all"])
    naming = {link.path for link in uses}
    own = {e.path for e in uses if context.node(e.target).name in posixpath.basename(e.path)}
    return lambda path: _OTHER_OVERRIDE_PENALTY * ((path not in naming) + (path not in own))


def _guessed_tests(context: QueryContext, code: dict[Node, int]) -> list[Reached]:
    """Tests with guessed calls to the code. Fixtures have no known type, so these are common."""
    functions = [node for node in islice(code, _MAX_GUESSED) if node.kind in CALLABLE_KINDS]
    sites = (site for site in open_sites_for(context, functions) if site.role == "test")
    depths = {node.number: code[node] for node in functions}
    links = (link for link in Guesser(context.graph).links(sites) if link.target in depths)
    guessed = context.by_end(links, forward=False).items()
    return [
        Reached(node, own, None, 1 + min(depths[e.target] for e in own)) for node, own in guessed
    ]


def _inherited_tests(context: QueryContext, code: dict[Node, int]) -> list[Reached]:
    """The test classes that inherit their tests from the sources."""
    found: dict[Node, Reached] = {}
    for method in filter(is_named_as_test, code):
        for subclass, links in test_subclasses(context, owners(context, method)).items():
            found.setdefault(subclass, Reached(subclass, links, None, code[method] + 1))
    return list(found.values())


def relations(
    context: QueryContext, reached: list[Reached], limit: int | None = None
) -> list[Relation]:
    kept = reached[:limit]
    context.cut("tests and routes", len(reached) - len(kept), "raise maxNodes")
    return [context.relation(each.node, each.links) for each in kept]


def is_test_code(node: Node) -> bool:
    """Whether a node is test code. Some languages keep tests in the source file."""
    return node.role == "test" or node.is_test


def only_imports(reached: Reached) -> bool:
    return all(link.kind in MODULES for link in reached.links)
