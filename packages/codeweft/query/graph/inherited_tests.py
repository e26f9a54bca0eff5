"""Inherited tests, which run under the subclass's name and not the declaring class's."""

import re
from collections.abc import Iterable

from codeweft.query.context import QueryContext
from codeweft.store.graph.records import Link, Node
from codeweft_model.graph import TYPE_KINDS
from codeweft_sitter.language import source_language


def owners(context: QueryContext, node: Node) -> list[Node]:
    """The symbols that enclose a node, innermost first, without its file."""
    found = []
    while node.parent and (node := context.node(node.parent)).kind != "file":
        found.append(node)
    return found


def test_subclasses(context: QueryContext, types: Iterable[Node]) -> dict[Node, list[Link]]:
    """The direct and indirect subtypes in test files, each with the edges to its bases."""
    found: dict[Node, list[Link]] = {}
    level = {node.number for node in types if node.kind in TYPE_KINDS}
    while level:
        links = context.graph.links_to(level, ["extends", "implements"])
        new = {n: own for n, own in context.by_end(links, forward=False).items() if n not in found}
        found |= new
        level = {node.number for node in new}
    return {node: links for node, links in found.items() if node.role == "test"}


def classes_running(context: QueryContext, node: Node) -> list[Node]:
    """The classes that run a test or a helper that is declared outside them."""
    around = owners(context, node)
    containers = context.nodes(
        e.source for e in context.graph.links_to([node.number], ["contains"])
    )
    containers = [each for each in containers if each.kind in TYPE_KINDS]
    if not (around or containers or node.is_test):
        around = context.graph.in_file(context.node(node.file))
    return [*containers, *test_subclasses(context, [node, *around, *containers])]


def runnable_in(context: QueryContext, file: Node) -> list[Node]:
    """A file's tests, and its classes that inherit some. An abstract class runs none."""
    found = []
    for node in context.graph.in_file(file):
        if node.is_test and not any(map(_has_no_instances, owners(context, node))):
            found.append(node)
        elif node.kind in TYPE_KINDS and not _has_no_instances(node):
            bases = (base for level in context.ancestors([node.number]) for base in level)
            found += [node] * any(_has_tests(context, base) for base in bases if base.path)
    return found


def is_named_as_test(node: Node) -> bool:
    """A library may ship tests in its sources, for the tests of others to inherit."""
    language = source_language(node.path or "") if node.kind == "method" else None
    return bool(language and re.match(language.test_names, node.name))


def _has_no_instances(node: Node) -> bool:
    return node.kind == "interface" or node.is_abstract


def _has_tests(context: QueryContext, base: Node) -> bool:
    return any(
        node.qualified.startswith(f"{base.qualified}.") and (node.is_test or is_named_as_test(node))
        for node in context.graph.in_file(context.node(base.file))
    )
