"""Code embedded in a template, such as a Vue component. Positions are those of the file."""

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node, Query, QueryCursor, Range

from codeweft_sitter.extract.syntax.captures import Captures, Match
from codeweft_sitter.extract.syntax.parsing import (
    grammar,
    parse,
    parse_within_limits,
    parse_wrapped,
)
from codeweft_sitter.extract.syntax.queries import Rule
from codeweft_sitter.language import FOLDER, Language

_BLANK = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_RENDER = Rule(0, "site", "render", "site.render", {})
_BLOCK = Rule(0, "scope", "block", "scope.block", {})
_FUNCTION = Rule(0, "scope", "function", "scope.function", {"transparent": None})
# The default wrappers for parsing an expression and a binding pattern. `host.scm` can override
# them.
_WRAPS = {"expression": "[{}]|{}", "pattern": "let {}", "component": "{}", "statement": "{};"}

_Settings = dict[str, str | None]


def page_captures(source: bytes, language: Language) -> Captures:
    """The captures of a page's scripts and of the code in its template."""
    query, page = _host_query(language), parse_within_limits(source, language.host)
    matches = QueryCursor(query).matches(page.root_node)
    spans = [list(_spans(source, parts, query.pattern_settings(n))) for n, parts in matches]
    scripts = _only(source, [span for each in spans for role, span in each if role == "script"])
    captures = Captures(source, parse(scripts, language)[1].root_node, language)
    template = _Template(captures)
    for (pattern, parts), own in zip(matches, spans, strict=True):
        settings = query.pattern_settings(pattern)
        for role, span in (each for each in own if each[0] != "script"):
            wraps = (settings.get(role) or _WRAPS[role]).split("|")
            template.add(role, span, wraps, parts.get("within", []))
        for tag in parts.get("kebab", ()):
            template.add_kebab(tag)
    captures.add_embedded()
    return captures


class _Template:
    def __init__(self, captures: Captures) -> None:
        self._captures = captures
        self._scopes = captures.table("scope")
        self._lenders = [match.node for match in captures.in_order("note.lent")]

    def add(self, role: str, span: Range, wraps: list[str], within: list[Node]) -> None:
        captures = self._captures
        root = parse_wrapped(captures.source, span, captures.language.grammar, wraps)
        captures.add_part(root)
        if role in ("pattern", "statement"):
            self._scopes |= {node.id: Match(_BLOCK, node, {}) for node in within}
            return
        self._enclose(root)
        if role == "component":
            name = root.named_descendant_for_byte_range(span.start_byte, span.end_byte) or root
            captures.table("site")[name.id] = Match(_RENDER, name, {})

    def add_kebab(self, tag: Node) -> None:
        """Add a kebab-case tag such as `price-tag` as a reference to `PriceTag`."""
        words = self._captures.text(tag).split("-")
        name = "".join(word[:1].upper() + word[1:] for word in words)
        path = Rule(0, "form", "path", "form.path", {"spelled": name})
        self._enclose(tag)
        self._captures.forms[tag.id] = Match(path, tag, {})
        self._captures.table("site")[tag.id] = Match(_RENDER, tag, {})

    def _enclose(self, code: Node) -> None:
        """Give template code its own scope, so its assignments do not replace the scripts'."""
        self._scopes[code.id] = Match(_FUNCTION, code, {"body": [code], "lenders": self._lenders})


def _only(source: bytes, scripts: list[Range]) -> bytes:
    """Blank all other text, except a separator between two scripts on one line."""
    kept = bytearray(source.translate(_BLANK))
    for start, end in ((span.start_byte, span.end_byte) for span in scripts):
        kept[start:end] = source[start:end]
        kept[end : end + 1] = kept[end : end + 1].replace(b" ", b";")
    return bytes(kept)


def _spans(
    source: bytes, parts: dict[str, list[Node]], settings: _Settings
) -> Iterator[tuple[str, Range]]:
    """The code spans. Unparsed `text` is divided by the regex groups of the `split` setting."""
    yield from ((role, node.range) for role in ("script", *_WRAPS) for node in parts.get(role, ()))
    for node in parts.get("text", ()):
        split = re.compile((settings["split"] or "").encode(), re.DOTALL)
        byte, point = node.start_byte, tuple(node.start_point)
        for found in split.finditer(source, *node.byte_range):
            for role in filter(found.group, split.groupindex):
                start, end = found.span(role)
                first = _after(source[byte:start], *point)
                byte, point = end, _after(source[start:end], *first)
                yield role.partition("_")[0], Range(first, point, start, end)


def _after(text: bytes, row: int, column: int) -> tuple[int, int]:
    _, newline, last = text.rpartition(b"\n")
    return row + text.count(b"\n"), len(last) + (0 if newline else column)


@cache
def _host_query(language: Language) -> Query:
    source = (FOLDER / language.name / "host.scm").read_text(encoding="utf-8")
    return Query(grammar(language.host), source)
