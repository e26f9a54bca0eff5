"""A route owns the code of a handler that is written in place, though facts give it to a symbol."""

from codeweft_model.endpoints import Anchors, Span
from codeweft_sitter.resolve.core.source_file import SourceFile


def holds(span: Span, line: int, column: int) -> bool:
    return span[:2] <= (line, column) < span[2:]


def owner_at(file: SourceFile, anchors: Anchors, key: int, line: int, column: int) -> int:
    """The innermost anchor around a position, unless the symbol `key` lies within that anchor."""
    around = [each for each in anchors if holds(each[0], line, column)]
    if not around or key not in file.symbols:
        return key
    (span, anchor), symbol = max(around), file.symbols[key]
    return key if key and holds(span, symbol.line, symbol.column) else anchor
