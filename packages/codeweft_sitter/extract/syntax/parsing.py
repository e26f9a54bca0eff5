"""Parse a file. Reject minified or deeply nested trees, which are too slow to query."""

from functools import cache
from typing import Any, cast

from tree_sitter import Language as Grammar
from tree_sitter import Node, Parser, Range, Tree
from tree_sitter_language_pack import get_language

from codeweft_model.errors import UnindexableError
from codeweft_sitter.extract.syntax.repair import repaired, with_semicolons, without_noise
from codeweft_sitter.language import Language

MAX_DEPTH = 2_000
MAX_NODES_PER_LINE = 200
_TOO_SMALL_TO_BE_MINIFIED = 5_000  # nodes


@cache
def grammar(name: str) -> Grammar:
    return get_language(cast(Any, name))


def parse(source: bytes, language: Language) -> tuple[bytes, Tree]:
    """Return the tree and the source as parsed, where unsupported syntax may be blanked."""
    source = without_noise(source, language)
    tree = parse_within_limits(source, language.grammar)
    if tree.root_node.has_error and language.implicit_semicolons:
        source, tree = with_semicolons(Parser(grammar(language.grammar)), source, tree, language)
    if tree.root_node.has_error and language.repairs:
        source, tree = repaired(Parser(grammar(language.grammar)), source, tree, language)
    return source, tree


def parse_within_limits(source: bytes, grammar_name: str) -> Tree:
    tree = Parser(grammar(grammar_name)).parse(source)
    root = tree.root_node
    if _deeper_than(MAX_DEPTH, root):
        raise UnindexableError(f"nested more than {MAX_DEPTH:,} levels deep")
    lines = source.count(b"\n") + 1
    if root.descendant_count > max(_TOO_SMALL_TO_BE_MINIFIED, MAX_NODES_PER_LINE * lines):
        raise UnindexableError(f"minified: over {MAX_NODES_PER_LINE} syntax nodes a line")
    return tree


def parse_part(
    source: bytes, part: Node, grammar_name: str, inside: bool, sigil: bool = False
) -> Tree:
    """Parse a node's contents as separate code. Positions stay those of the file."""
    span = part.range
    if sigil:
        row, column = part.start_point
        span = Range((row, column + 1), part.end_point, part.start_byte + 1, part.end_byte)
    elif inside and part.child_count > 1:
        first, last = part.children[0], part.children[-1]
        span = Range(first.end_point, last.start_point, first.end_byte, last.start_byte)
    elif inside and part.end_byte - part.start_byte > 1:  # a string that is one token
        (row, column), (end_row, end_column) = part.start_point, part.end_point
        points = (row, column + 1), (end_row, max(end_column - 1, 0))
        span = Range(*points, part.start_byte + 1, part.end_byte - 1)
    return Parser(grammar(grammar_name), included_ranges=[span]).parse(source)


def parse_wrapped(source: bytes, span: Range, grammar_name: str, wraps: list[str]) -> Node:
    """Parse a span inside the first wrapper, such as `[{}]`, that makes it valid code.

    Positions stay those of the file, so a wrapper that does not fit before the span is skipped.
    """
    roots = []
    for before, _, after in (wrap.encode().partition(b"{}") for wrap in wraps):
        if len(before) <= span.start_byte:
            roots.append(_parse_between(before, source, span, after, grammar_name))
            if not roots[-1].has_error:
                return roots[-1]
    return roots[0] if roots else _parse_between(b"", source, span, b"", grammar_name)


def _parse_between(before: bytes, source: bytes, span: Range, after: bytes, name: str) -> Node:
    text, start = before + source[span.start_byte : span.end_byte] + after, span.start_byte
    first, (row, column) = start - len(before), span.end_point
    lead = [Range((0, 0), span.start_point, first, start)] if before else []
    rest = Range(span.start_point, (row, column + len(after)), start, first + len(text))
    parser = Parser(grammar(name), included_ranges=[*lead, rest])
    return parser.parse(lambda byte, _: text[byte - first :]).root_node


def _deeper_than(limit: int, root: Node) -> bool:
    # A subtree with fewer nodes than the remaining depth cannot exceed the limit.
    level = [root]
    for left in range(limit, 0, -1):
        level = [
            child for node in level if node.descendant_count > left for child in node.named_children
        ]
        if not level:
            return False
    return True
