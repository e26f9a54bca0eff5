"""Blank the text that defeats a grammar, such as a macro that stands for an attribute.

Every position stays as it was. Where a pattern has groups, only they are blanked.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node, Parser, Tree

from codeweft_sitter.language import Language

# A trial may parse most of the file again, so the work is bounded by this many bytes in all.
_MAX_TRIED_BYTES = 6_000_000
_MAX_TRIALS = 300
_MAX_LINES_FROM_ERROR = 2  # how far from an error its cause may be
_BLANK = bytes(byte if byte == ord("\n") or byte > 127 else ord(" ") for byte in range(256))


def without_noise(source: bytes, language: Language) -> bytes:
    for pattern in language.noise:
        source = _compiled(pattern).sub(_blanked, source)
    if language.trailing_commas:
        source = _compiled(language.trailing_commas).sub(rb"\g<0>,", source)
    return source


def with_semicolons(
    parser: Parser, source: bytes, tree: Tree, language: Language
) -> tuple[bytes, Tree]:
    """Insert the implicit semicolons that the grammar misses.

    All are tried at once, since any missing one can break the whole parse.
    """
    text, count = _compiled(language.implicit_semicolons).subn(
        lambda found: found[0][:-1] + b";", source
    )
    if not count:
        return source, tree
    candidate = parser.parse(text)
    before, after = (_error_cost(list(errors_in(each.root_node))) for each in (tree, candidate))
    return (text, candidate) if after < before else (source, tree)


def repaired(parser: Parser, source: bytes, tree: Tree, language: Language) -> tuple[bytes, Tree]:
    """Try each repair near an error, and keep those that lower the error cost."""
    errors = list(errors_in(tree.root_node))
    trials = min(_MAX_TRIALS, _MAX_TRIED_BYTES // len(source))
    line_ends = [found.start() for found in re.finditer(b"\n", source)]

    def point(byte: int) -> tuple[int, int]:
        row = bisect_left(line_ends, byte)
        return row, byte - (line_ends[row - 1] + 1 if row else 0)

    for pattern in language.repairs:
        for found in _compiled(pattern).finditer(source):
            start, end = found.span()
            if not errors or not trials:
                return source, tree
            if not _is_near(errors, point(start)[0], point(end)[0]):
                continue
            trials -= 1
            edited, text = tree.copy(), source[:start] + _blanked(found) + source[end:]
            edited.edit(start, end, end, point(start), point(end), point(end))
            candidate = parser.parse(text, edited)
            left = list(errors_in(candidate.root_node))
            if _error_cost(left) < _error_cost(errors):
                source, tree, errors = text, candidate, left
    return source, tree


@cache
def _compiled(pattern: str) -> re.Pattern[bytes]:
    return re.compile(pattern.encode(), re.MULTILINE)


def _blanked(found: re.Match[bytes]) -> bytes:
    text, offset = bytearray(found[0]), found.start()
    for start, end in found.regs[1:] or found.regs:
        part = slice(max(start - offset, 0), max(end - offset, 0))
        text[part] = text[part].translate(_BLANK)
    return bytes(text)


def errors_in(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        broken = [child for child in node.children if child.has_error]
        if node.is_missing and node.type == "}" and node.parent:
            yield node.parent  # the error may have absorbed the code after it
        elif node.is_error or (node.has_error and not broken):
            yield node
        pending += broken


def _is_near(errors: list[Node], first: int, last: int) -> bool:
    return any(
        each.start_point.row - _MAX_LINES_FROM_ERROR <= last
        and first <= each.end_point.row + _MAX_LINES_FROM_ERROR
        for each in errors
    )


def _error_cost(errors: list[Node]) -> int:
    """An error that swallows many lines is worse than a few small ones."""
    return sum(1 + (each.end_point.row - each.start_point.row) // 4 for each in errors)
