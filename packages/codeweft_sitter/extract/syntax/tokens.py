"""What a grammar says of single names."""

import re
from typing import NamedTuple

from tree_sitter import Node

from codeweft_model.positions import Position, column_from_bytes
from codeweft_sitter.extract.syntax.parsing import grammar, parse
from codeweft_sitter.language import Language


def is_keyword(word: str, language: Language) -> bool:
    """Keywords that are reserved only in some places count too."""
    return bool(language.grammar) and bool(grammar(language.grammar).id_for_node_kind(word, False))


class NameToken(NamedTuple):
    is_shorthand: bool  # it is both a key and its value, as in `{ total }`
    opened_at: Position | None  # in a closing tag: where the opening tag has the name


def name_tokens(text: str, language: Language, name: str) -> dict[Position, NameToken]:
    """Where the code has a name. Strings and comments do not count."""
    source, root = text.encode(), parse(text.encode(), language)[1].root_node
    starts = [found.start() for found in re.finditer(re.escape(name.encode()), source)]
    nodes = (root.named_descendant_for_byte_range(start, start + 1) for start in starts)
    names = [n for n in nodes if n and n.text == name.encode() and _is_name(n, language)]

    def position(node: Node) -> Position:
        row, offset = node.start_point
        return Position(row + 1, column_from_bytes(source, node.start_byte, offset))

    def opened_at(node: Node) -> Position | None:
        tag = next((each for each in _with_parents(node) if _is_closing_tag(each)), None)
        if not (element := tag and tag.parent):
            return None
        return position(next(each for each in names if each.start_byte > element.start_byte))

    return {
        position(node): NameToken(
            any("shorthand" in each.type for each in _with_parents(node)[:2]), opened_at(node)
        )
        for node in names
    }


def _is_name(node: Node, language: Language) -> bool:
    return node.type in language.names or node.type.endswith(("identifier", "identifier_pattern"))


def _is_closing_tag(node: Node) -> bool:
    return "closing" in node.type and "self_closing" not in node.type


def _with_parents(node: Node) -> list[Node]:
    """A name, and the two nodes above it."""
    parent = node.parent
    return [each for each in (node, parent, parent and parent.parent) if each]
