"""Parse a file, refusing trees that no person wrote and that would take long to match."""

from functools import cache
from typing import Any, cast

from tree_sitter import Language as Grammar
from tree_sitter import Node, Parser, Tree
from tree_sitter_language_pack import get_language

from codeweft_model.errors import UnindexableError

MAX_DEPTH = 2_000
MAX_NODES_PER_LINE = 200
_TOO_SMALL_TO_BE_MINIFIED = 5_000  # nodes


@cache
def grammar(name: str) -> Grammar:
    return get_language(cast(Any, name))


def parse(source: bytes, grammar_name: str) -> Tree:
    tree = Parser(grammar(grammar_name)).parse(source)
    root = tree.root_node
    if _deeper_than(MAX_DEPTH, root):
        raise UnindexableError(f"nested more than {MAX_DEPTH:,} levels deep")
    lines = source.count(b"\n") + 1
    if root.descendant_count > max(_TOO_SMALL_TO_BE_MINIFIED, MAX_NODES_PER_LINE * lines):
        raise UnindexableError(f"minified: over {MAX_NODES_PER_LINE} syntax nodes a line")
    return tree


def parse_part(source: bytes, part: Node, grammar_name: str) -> Tree:
    """Parse what one node holds as code of its own. Positions stay those of the file."""
    return Parser(grammar(grammar_name), included_ranges=[part.range]).parse(source)


def _deeper_than(limit: int, root: Node) -> bool:
    # A subtree with fewer nodes than the levels that are left cannot use them up.
    level = [root]
    for left in range(limit, 0, -1):
        level = [
            child for node in level if node.descendant_count > left for child in node.named_children
        ]
        if not level:
            return False
    return True
