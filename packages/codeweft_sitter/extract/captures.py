"""Run a language's queries, and sort the matches by what they say.

Each pattern has one capture named `GROUP.ROLE`; its other captures are the match's parts.
Where two patterns of a group capture one node, the earlier pattern wins.
"""

import re
from functools import cache, lru_cache

from msgspec import Struct
from tree_sitter import Node, Query, QueryCursor

from codeweft_sitter.extract.parsing import MAX_DEPTH, grammar
from codeweft_sitter.language import FOLDER, Language

_ROLE = re.compile(rb"@(\w+)\.(\w+)")
_GROUPS_KEYED_BY_ROLE = {"mark", "note"}  # one node may be given several of these


class Rule(Struct, frozen=True):
    order: int
    table: str
    role: str
    capture: str
    settings: dict[str, str | None]


class Match(Struct, gc=False):
    rule: Rule
    node: Node
    parts: dict[str, list[Node]]

    def part(self, name: str) -> Node | None:
        nodes = self.parts.get(name)
        return nodes[0] if nodes else None

    def __getitem__(self, name: str) -> Node:
        return self.parts[name][0]


@cache
def _compile(language: Language) -> tuple[Query, list[Rule]]:
    source = b"\n".join((FOLDER / name).read_bytes() for name in language.queries)
    query = Query(grammar(language.grammar), source.decode("utf-8"))
    rules = []
    for order in range(query.pattern_count):
        start, end = query.start_byte_for_pattern(order), query.end_byte_for_pattern(order)
        [(group, role)] = {(g.decode(), r.decode()) for g, r in _ROLE.findall(source[start:end])}
        capture = f"{group}.{role}"
        table = capture if group in _GROUPS_KEYED_BY_ROLE else group
        rules.append(Rule(order, table, role, capture, query.pattern_settings(order)))
    return query, rules


@lru_cache(maxsize=256)
def _without(language: Language, words: frozenset[str]) -> Query:
    """The query less the patterns that need these words, each of which costs time to try."""
    query, rules = _compile(language)
    query = query.copy()
    for rule in rules:
        if rule.settings.get("needs") in words:
            query.disable_pattern(rule.order)
    return query


@cache
def _needed_words(language: Language) -> set[str]:
    return {word for rule in _compile(language)[1] if (word := rule.settings.get("needs"))}


class Captures:
    """The matches in one file, in tables keyed by the id of the captured node."""

    def __init__(self, source: bytes, root: Node, language: Language) -> None:
        self.source = source
        self.root = root
        self.ascii = source.decode() if source.isascii() else None  # then a byte is a character
        self.language = language
        absent = (word for word in _needed_words(language) if word.encode() not in source)
        self._query = _without(language, frozenset(absent))
        self._rules = _compile(language)[1]
        self._tables: dict[str, dict[int, Match]] = {rule.table: {} for rule in self._rules}
        self.forms = self.table("form")
        self.add(root)

    def add(self, root: Node, only: tuple[str, ...] = ()) -> None:
        """Match a tree, and keep what it gives for every table, or `only` for some."""
        cursor = QueryCursor(self._query)
        cursor.set_max_start_depth(MAX_DEPTH)
        homes = [
            (rule, rule.capture, self._tables[rule.table] if not only or rule.table in only else {})
            for rule in self._rules
        ]
        for order, parts in cursor.matches(root):
            rule, capture, table = homes[order]
            match = Match(rule, parts[capture][0], parts)
            if (rival := table.setdefault(match.node.id, match)).rule.order > order:
                table[rival.node.id] = match

    def release(self) -> None:
        """Free the matches now, while they are in the processor's cache."""
        for table in self._tables.values():
            table.clear()

    def table(self, name: str) -> dict[int, Match]:
        return self._tables.setdefault(name, {})

    def in_order(self, name: str) -> list[Match]:
        """A table's matches, outer before inner and earlier before later."""
        return sorted(self.table(name).values(), key=_outer_first)

    def marked(self, node: Node, mark: str) -> bool:
        return node.id in self._tables.get("mark." + mark, ())

    def form_of(self, node: Node) -> str:
        form = self.forms.get(node.id)
        return form.rule.role if form else ""

    def plain(self, node: Node) -> Node:
        """A value without the parentheses and the like around it."""
        while (form := self.forms.get(node.id)) and form.rule.role == "same":
            if "via" in form.rule.settings:
                break
            node = form["value"]
        return node

    def text(self, node: Node) -> str:
        if self.ascii:
            return self.ascii[node.start_byte : node.end_byte]
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")


def children(node: Node | None) -> list[Node]:
    """A node's named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def _outer_first(match: Match) -> tuple[int, int]:
    return match.node.start_byte, -match.node.end_byte
