"""Keep the position of each string that holds SQL or a dotted name, which terms leave out."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from codeweft_model.endpoints import UNKNOWN_PART
from codeweft_sitter.extract.syntax.captures import Captures, children

_OPENING = rb"""[A-Za-z@$]{0,3}#*["'`]{1,3}"""
_VERBS = b"select|insert|update|delete|with|create|alter|drop|truncate|merge|replace"
# A sentence starts with one capital, and SQL does not.
STARTS = re.compile(
    rb"""%s(?:(?:[\s(\\]|--.*\n)*(?P<sql>%s|%s)[\s\\"]|(?P<name>[A-Za-z_]\w*(?:[.:]\w+)+)["'])"""
    % (_OPENING, _VERBS, _VERBS.upper())
)
_QUOTES = re.compile(r"""[A-Za-z@$]{0,3}(#*)("{3}|'{3}|["'`])""")
_ESCAPE = re.compile(r"\\[nrt]|\\")
_NOT_NEWLINE = re.compile(r"[^\n]")


def concatenation(captures: Captures, string: Node) -> Node:
    """The outermost concatenation that a string is part of, or else the string."""
    while string.parent and string.parent.type in captures.language.values.joins:
        string = string.parent
    return string


def query_text(captures: Captures, string: Node, whole: Node) -> str:
    """The text from a string to the end of its concatenation, on the same lines as in the file."""
    text, end = "", string.start_byte
    for part in _operands(captures, whole):
        if part.start_byte >= end:
            text += _blank(_between(captures, end, part.start_byte)) + _content(captures, part)
            end = part.end_byte
    return _ESCAPE.sub(lambda found: _blank(found[0]), text)


def _operands(captures: Captures, whole: Node) -> Iterator[Node]:
    pending = [whole]
    while pending:
        if (node := pending.pop()).type in captures.language.values.joins:
            pending += reversed([each for each in children(node) if not each.is_extra])
        else:
            yield node


def _content(captures: Captures, node: Node) -> str:
    syntax = captures.language.values
    if node.type not in syntax.strings:
        return UNKNOWN_PART + _blank(_between(captures, *node.byte_range))[1:]
    text, end = "", node.start_byte
    for hole in (each for each in node.named_children if each.type in syntax.holes):
        text += _between(captures, end, hole.start_byte) + _content(captures, hole)
        end = hole.end_byte
    text += _between(captures, end, node.end_byte)
    if not (opening := _QUOTES.match(text)):
        return text
    closing = len(opening[1] + opening[2])
    return _blank(opening[0]) + text[opening.end() : -closing] + " " * closing


def _between(captures: Captures, start: int, end: int) -> str:
    return captures.source[start:end].decode("utf-8", "replace")


def _blank(text: str) -> str:
    return _NOT_NEWLINE.sub(" ", text)
