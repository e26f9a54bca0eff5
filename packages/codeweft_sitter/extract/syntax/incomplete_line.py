"""Blank a half-typed line, which could turn the rest of the file into one error node."""

import re
from collections.abc import Iterator
from itertools import islice

from tree_sitter import Node, Parser, Tree

from codeweft_sitter.extract.syntax.parsing import grammar
from codeweft_sitter.extract.syntax.repair import errors_in
from codeweft_sitter.language import Language

_MAX_TRIALS = 4
_MAX_BYTES = 500_000  # each trial parses the file again
# A line whose next line is not indented further, and so is not a continuation.
_LAST_LINE = re.compile(
    rb"^([ \t]*+)(\S[^\n]{0,400}+)(?=\n(?:[ \t\r]*+\n){0,8}+(?!\1[ \t]))", re.MULTILINE
)
_TOKEN = re.compile(rb"[][(){}]|(?:[.=]|->|::)(?=\s*$)")


def without_unfinished_line(source: bytes, tree: Tree, language: Language) -> tuple[bytes, Tree]:
    """Blank one line, if that leaves no error. An error that stays within its line does no harm."""
    if len(source) > _MAX_BYTES or not any(map(_spreads, errors_in(tree.root_node))):
        return source, tree
    for start, end in islice(_unfinished(source, tree.root_node), _MAX_TRIALS):
        text = source[:start] + b" " * (end - start) + source[end:]
        candidate = Parser(grammar(language.grammar)).parse(text)
        if not candidate.root_node.has_error:
            return text, candidate
    return source, tree


def _spreads(error: Node) -> bool:
    return error.start_point.row != error.end_point.row or error.is_missing


def _unfinished(source: bytes, root: Node) -> Iterator[tuple[int, int]]:
    """The lines that leave a bracket open, or end with an operator."""
    for line in _LAST_LINE.finditer(source):
        pending: list[int] = []
        for token in _TOKEN.finditer(source, *line.span(2)):
            if token[0] in b")]}":
                del pending[-1:]
            else:
                pending.append(token.start())
        nodes = (root.descendant_for_byte_range(byte, byte + 1) for byte in pending)
        if any(node and not node.is_named for node in nodes):  # else it is a comment or a string
            yield line.span(2)
