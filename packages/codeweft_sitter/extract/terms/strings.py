"""Split string literals and format strings into their text and their holes."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from codeweft_sitter.extract.syntax.captures import Captures, children

MAX_LENGTH = 2000  # long enough for an SQL statement

_OPENING = re.compile(r"""[A-Za-z@$]{0,3}(#*)("{3}|'{3}|["'`])|:""")
_HOLE = re.compile(rb"[{$]|\\\(")  # a quick test, since most strings have none
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[-+#0-9.]*[a-z]|\{\w*(?:[:!][^{}]*)?\}")


def string_parts(captures: Captures, node: Node) -> Iterator[str | Node]:
    """The text of a literal without its quotes, and the expression in each of its holes."""
    start, end = node.byte_range
    source, holes = captures.source, captures.language.values.holes
    if opening := _OPENING.match(source[start : start + 10].decode("latin-1")):
        start, end = start + opening.end(), end - len(opening[1] or "") - len(opening[2] or "")
    for child in node.named_children if holes and _HOLE.search(source, start, end) else ():
        if child.type in holes:
            before = source[start : child.start_byte].decode("utf-8", "replace")
            is_braced = before.endswith("{") and source.startswith(b"}", child.end_byte)
            yield before[: len(before) - is_braced].removesuffix("$")
            is_whole = child.type in captures.language.names or child.id in captures.forms
            inner = (each for each in children(child) if "brace" not in each.type)
            yield child if is_whole else next(inner, child)
            start = child.end_byte + is_braced
    yield source[start:end].decode("utf-8", "replace")


def around_placeholders(text: str) -> list[str]:
    """The text before, between and after the `%s` or `{}` of a format string."""
    return _PLACEHOLDER.split(text)


def placeholder_names(text: str) -> list[str]:
    """The name in each placeholder of a format string, or "" if it has none."""
    return [re.sub(r"^%.*|^\{|[:!}].*", "", each) for each in _PLACEHOLDER.findall(text)]
