"""A language-independent tokenizer that ignores what a code formatter changes.

Notes keep digests of these, so a change here would make every note stale.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'(?!\w)|\w+|[=!<>]=+|[=-]>|\\$|\S""",
)
_QUOTE = re.compile(r"""\\?["']""")
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_END_OF_BLOCK = "\n"
# Parentheses between a `_BEFORE_WHOLE` token and an `_AFTER_WHOLE` token are redundant.
_BEFORE_WHOLE = {*_OPENERS, "=", "=>", ",", ":", "return", "yield", "assert", "in"}
_BEFORE_WHOLE |= {"", "->", "if", "elif", "while"}
_AFTER_WHOLE = {*_CLOSERS, ",", ";", ":", "=", "=>"}
# Any other word starts a new expression.
_OPERATORS = {"and", "or", "not", "in", "is", "if", "as", "instanceof"}
_AROUND_LIST = {("for", "in"), ("import", ";"), ("", "="), ("=", ";"), ("return", ";")}


class _Statement(NamedTuple):
    indent: int
    tokens: list[str]


def tokens_of(lines: Iterable[str]) -> list[str]:
    """Indentation counts only where a colon opens a block of several statements."""
    tokens: list[str] = []
    blocks: list[tuple[int, int]] = []  # the indent and position of each block's header
    for position, statement in enumerate([*_statements(lines), _Statement(-1, [])]):
        while blocks and statement.indent <= blocks[-1][0]:
            tokens += [_END_OF_BLOCK] * (position - blocks.pop()[1] > 2)
        if statement.tokens[-1:] == [":"]:
            blocks.append((statement.indent, position))
        tokens += _without_optional(statement.tokens)
    return tokens


def _statements(lines: Iterable[str]) -> Iterator[_Statement]:
    """Split lines into statements.

    An open bracket, or a final backslash or comma, continues one.
    """
    statement, depth = _Statement(0, []), 0
    for line in lines:
        if not (found := _TOKEN.findall(line)):
            continue
        if not statement.tokens:
            statement = _Statement(len(line) - len(line.lstrip()), [])
        depth += sum((token in _OPENERS) - (token in _CLOSERS) for token in found)
        statement.tokens.extend(_QUOTE.sub('"', token) for token in found if token != "\\")
        if depth <= 0 and found[-1] not in ("\\", ","):
            yield statement
            statement, depth = _Statement(0, []), 0
    if statement.tokens:
        yield statement


def _without_optional(tokens: list[str]) -> list[str]:
    """Drop semicolons, trailing commas, leading bars, and parentheses around a whole expression."""
    padded = ["", *tokens, ";"]
    dropped, opened, lists = set[int](), list[int](), set[int]()
    for at, token in enumerate(tokens, 1):
        if token in _OPENERS:
            opened.append(at)
        elif token in _CLOSERS and opened:
            start = opened.pop()
            before, after = padded[start - 1], padded[at + 1]
            is_end = after in _AFTER_WHOLE or (after.isidentifier() and after not in _OPERATORS)
            is_whole = before in _BEFORE_WHOLE and is_end and start not in lists
            if token == ")" and (is_whole or (before, after) in _AROUND_LIST):
                dropped |= {start, at}
        elif token == "," and opened:
            lists.add(opened[-1])
        is_trailing = token == "," and padded[at + 1] in (*_CLOSERS, ">", ";")
        is_leading = token == "|" and padded[at - 1] in (":", "=", "<")
        if token == ";" or is_trailing or is_leading:
            dropped.add(at)
    return [token for at, token in enumerate(tokens, 1) if at not in dropped]
