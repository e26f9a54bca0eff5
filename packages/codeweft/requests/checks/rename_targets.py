"""The declarations that a rename has to change together."""

import re
from collections.abc import Iterator
from typing import get_args

from codeweft.query.context import QueryContext
from codeweft.query.graph.definitions import variant_key
from codeweft.query.source_text import Texts
from codeweft.store.graph.records import Link, Node
from codeweft_model.errors import CodeweftError
from codeweft_model.graph import EdgeKind
from codeweft_model.positions import Position
from codeweft_sitter.extract import extract
from codeweft_sitter.language import Language, source_language

_OVERRIDES: tuple[EdgeKind, ...] = ("overrides", "implements", "dispatches")
_USES: tuple[EdgeKind, ...] = ("calls", "accesses", "references")


def same_name(context: QueryContext, start: list[Node]) -> tuple[list[Node], list[Link]]:
    """The declarations that must keep one name, and the proven references to them."""
    graph, name = context.graph, start[0].name
    namesakes = [node for node in graph.named(name) if node.name == name]
    # The two targets of `{ total }`, a field and a variable, need not keep one name.
    named = {node.number for node in namesakes if bool(node.owner) == bool(start[0].owner)}
    nodes, links, level = dict.fromkeys(start), list[Link](), start
    while level:
        numbers = {node.number for node in level}
        new = [e for e in graph.links_to(numbers, get_args(EdgeKind)) if e.basis != "guess"]
        links += new
        sites = {link.site for link in new}
        related = {link.source for link in new if link.kind in _OVERRIDES}
        related |= {link.target for link in graph.links_from(numbers, _OVERRIDES)}
        if outside := [n for n in context.nodes(related) if n.is_external and n.name == name]:
            raise CodeweftError(
                f"{name} overrides {outside[0].qualified}, so it must keep its name"
            )
        # One reference to a member of a union leads to that member of each of its types.
        related |= {
            e.target for e in graph.links_to(named, _USES) if e.site in sites and e.basis != "guess"
        }
        variants = {variant_key(node) for node in level}
        level = [
            node
            for node in namesakes
            if node not in nodes
            and (
                node.number in related
                or (node.kind == "constructor" and node.parent in numbers)
                or (node.path, node.line, node.column) in sites  # as an embedded field is
                or variant_key(node) in variants
                or any(_inherits(context, node, o) or _inherits(context, o, node) for o in level)
            )
        ]
        nodes |= dict.fromkeys(level)
    return list(nodes), links


def _inherits(context: QueryContext, member: Node, other: Node) -> bool:
    """Whether a member's type derives from the other's. A field may implement a method."""
    bases = context.ancestors([member.parent] if member.parent and member.owner else [])
    return any(n.number == other.parent for level in bases for n in level)


def language_of(path: str) -> Language:
    if language := source_language(path):
        return language
    raise CodeweftError(f"{path} has no extension that names its language, so it is not patched")


def declarations(texts: Texts, node: Node) -> Iterator[Position]:
    """The name in each declaration that a node merges, such as overloads and accessors.

    A node keeps one position, so each is blanked out in turn to make the next one appear.
    """
    path, lines = node.path or "", texts.of(node).lines
    place = Position(node.line or 0, node.column or 0)
    seen: set[Position] = set()
    while place not in seen:
        yield place
        seen.add(place)
        lines = replaced(lines, node.name, {place: "Z" * len(node.name)})
        symbols = extract(path, "\n".join(lines), language_of(path)).symbols
        same = (Position(s.line, s.column) for s in symbols if s.qualified == node.qualified)
        place = next(same, place)


def replaced(lines: list[str], old: str, edits: dict[Position, str]) -> list[str]:
    lines = lines.copy()
    for (line, column), new in sorted(edits.items(), reverse=True):
        text = lines[line - 1]
        lines[line - 1] = text[: column - 1] + new + text[column - 1 + len(old) :]
    return lines


def uses_as_parameter(context: QueryContext, texts: Texts, field: Node) -> Iterator[Position]:
    """Where a constructor's parameter declares a field, its body may use the parameter."""
    code, line = texts.of(field).code, field.line or 0
    bare = re.compile(rf"""(?<![\w$."'`]){re.escape(field.name)}(?![\w$"'`:])""")
    if field.kind != "field" or code[line - 1][: (field.column or 1) - 1].endswith("."):
        return
    for each in context.graph.in_file(context.node(field.file)):
        if each.kind == "constructor" and each.parent == field.parent and line in each.span:
            for number in range(line + 1, each.span.stop):
                yield from (
                    Position(number, m.start() + 1) for m in bare.finditer(code[number - 1])
                )
