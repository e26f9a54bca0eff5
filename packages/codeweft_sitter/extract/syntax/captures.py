"""Run a language's queries, and sort the matches into tables by capture name.

Where two patterns of a group capture one node, the earlier pattern wins.
"""

import re
from bisect import bisect_right
from functools import cached_property

from msgspec import Struct
from tree_sitter import Node, QueryCursor

from codeweft_sitter.extract.syntax.parsing import MAX_DEPTH, parse_part
from codeweft_sitter.extract.syntax.queries import Rule, query_for, rules_of
from codeweft_sitter.extract.syntax.sibling_groups import SiblingGroups
from codeweft_sitter.language import Language
from codeweft_sitter.spellings import spelled

_USES = ("form", "site", "note.embedded", "note.write")
_MAX_EMBEDDING = 8
# In these tables and parts, capturing one node of a sibling group captures the whole group.
_GROUPED_TABLES = {"scope", "base", *(f"note.{n}" for n in ("return", "write", "case", "export"))}
_GROUPED_PARTS = ("value", "default", "type", "returns", "object", "base", "statement", "within")


class Match(Struct, gc=False):
    rule: Rule
    node: Node
    parts: dict[str, list[Node]]

    def part(self, name: str) -> Node | None:
        return self.parts[name][0] if name in self.parts else None

    def __getitem__(self, name: str) -> Node:
        return self.parts[name][0]


class Captures:
    """The matches in one file, in tables keyed by the id of the captured node."""

    def __init__(self, source: bytes, root: Node, language: Language) -> None:
        self.source = source
        self.root = root
        self.ascii = source.decode() if source.isascii() else None  # then a byte is a character
        self.language = language
        self._compiled, self._rules = query_for(source, language), rules_of(language)
        self._tables: dict[str, dict[int, Match]] = {rule.table: {} for rule in self._rules}
        self.forms = self.table("form")
        self.embedded: dict[int, Node] = {}  # the code that each node of tokens was parsed as
        self._roots: list[Node] = []  # kept, so that no node's id is used again
        self.add(root)
        self.add_embedded()
        self._drop_ignored()
        self._groups: SiblingGroups | None = None
        if "note.continues" in self._tables:
            self._groups = SiblingGroups(match.node for match in self.in_order("note.continues"))
            self._join(self._groups)

    def _join(self, groups: SiblingGroups) -> None:
        for name, table in self._tables.items():
            for key, match in list(table.items()):
                for part in match.parts.keys() & _GROUPED_PARTS:
                    match.parts[part] = [groups.whole(node) for node in match.parts[part]]
                if follows := match.rule.settings.get("follows"):
                    if earlier := groups.before(match.node):
                        match.parts[follows] = [earlier]
                    else:
                        del table[key]
            if name in _GROUPED_TABLES:
                matches = sorted(table.values(), key=lambda match: match.rule.order)
                table.clear()
                for match in matches:
                    if name == "scope" and (last := groups.last(match.node)):
                        match.parts.setdefault("body", [last])
                    match.node = groups.whole(match.node)
                    table.setdefault(match.node.id, match)

    def items(self, node: Node | None) -> list[Node]:
        """A node's children, with each sibling group as one item."""
        return self._groups.among(children(node)) if self._groups else children(node)

    def parse(self, part: Node, inside: bool = False, sigil: bool = False) -> Node:
        """Parse a node's contents as separate code: `inside` its brackets or after its `sigil`."""
        return parse_part(self.source, part, self.language.grammar, inside, sigil).root_node

    def add_embedded(self) -> None:
        """Parse and match code that the grammar leaves as tokens, such as macro arguments."""
        table = self.table("note.embedded")
        for _ in range(_MAX_EMBEDDING):
            parts = list(table.values())
            table.clear()
            for match in parts:
                settings = match.rule.settings
                root = self.parse(match.node, "inside" in settings, "sigil" in settings)
                self.add_part(root, declares="uses" not in settings)
                self.embedded[match.node.id] = root

    def add_part(self, root: Node, declares: bool = True) -> None:
        """Match an embedded fragment. If it has syntax errors, keep only its uses."""
        is_valid = not any(child.is_error for child in root.children) and not root.is_error
        self.add(root, () if is_valid and declares else _USES)

    def _drop_ignored(self) -> None:
        """Drop the matches in text that only looks like code, such as a quoted form."""
        edges: list[int] = []  # alternating start and end bytes
        for match in self.in_order("note.ignored"):
            if not edges or match.node.start_byte >= edges[-1]:
                edges += match.node.byte_range
        for name, table in self._tables.items() if edges else ():
            if name not in ("note.comment", "note.doc"):
                for key in [
                    k for k, m in table.items() if bisect_right(edges, m.node.start_byte) % 2
                ]:
                    del table[key]

    def add(self, root: Node, only: tuple[str, ...] = ()) -> None:
        """Run the queries on a tree. Keep the matches of all tables, or of those in `only`."""
        self._roots.append(root)
        cursor = QueryCursor(self._compiled.query)
        cursor.set_max_start_depth(MAX_DEPTH)
        homes = [
            (rule, rule.capture, self._tables[rule.table] if not only or rule.table in only else {})
            for rule in self._compiled.rules
        ]
        for pattern, parts in cursor.matches(root):
            rule, capture, table = homes[pattern]
            node = parts.pop(capture)[0]  # most matches have nothing else to keep
            if (key := node.id) not in table or table[key].rule.order > rule.order:
                table[key] = Match(rule, node, parts or {})

    def release(self) -> None:
        """Free the matches now, which is faster than leaving them to the cycle collector."""
        for table in self._tables.values():
            table.clear()

    def table(self, name: str) -> dict[int, Match]:
        return self._tables.setdefault(name, {})

    def in_order(self, name: str) -> list[Match]:
        """A table's matches, outer before inner and earlier before later."""
        return sorted(self.table(name).values(), key=_outer_first)

    def with_setting(self, setting: str) -> list[Match]:
        names = {rule.table: None for rule in self._rules if setting in rule.settings}
        every = (match for name in names for match in self._tables[name].values())
        return [match for match in every if setting in match.rule.settings]

    def marked(self, node: Node, mark: str) -> bool:
        return mark in self.marks.get(node.id, ())

    @cached_property
    def marks(self) -> dict[int, frozenset[str]]:
        """The marks, keyed by node id."""
        found: dict[int, frozenset[str]] = {}
        for name, table in self._tables.items():
            for key, match in table.items() if name.startswith("mark.") else ():
                found[key] = found.get(key, frozenset()) | {match.rule.role}
        return found

    def may_have(self, role: str) -> bool:
        return any(rule.role == role for rule in self._rules)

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

    def head(self, node: Node, is_type: bool = False) -> Node | None:
        """The name, member or `super` that a callee or a type expression refers to."""
        while form := self.forms.get(node.id):
            if form.rule.role in ("member", "path", "super", "constructor"):
                return node
            if form.rule.role in ("self", "expected") and "type" in form.rule.settings:
                return node
            if form.rule.role == "index" and (is_type or "generic" in form.rule.settings):
                node = form["object"]
            elif form.rule.role in ("same", "array") and "via" not in form.rule.settings:
                node = form["value"]
            else:
                return None
        return node if node.type in self.language.names else None

    def last_name(self, node: Node) -> Node:
        """The `c` of `a.b.c<T>`."""
        head = self.head(node, is_type=True) or node
        form = self.forms.get(head.id)
        return (form and form.part("name")) or head

    def parts_of(self, node: Node) -> list[str]:
        """The segments of a qualified name. The first is empty after a leading separator."""
        parts = re.split(self.language.separators, "".join(self.text(node).split()))
        return parts[:-1] if len(parts) > 1 and not parts[-1] else parts

    def name(self, node: Node) -> str:
        text = self.ascii[node.start_byte : node.end_byte] if self.ascii else self.text(node)
        return text.strip(self.language.quotes)

    def derived_names(self, match: Match, node: Node) -> list[str]:
        """The names that a pattern's `spelled` setting derives from a node's text."""
        name, template = self.name(node), match.rule.settings.get("spelled")
        return (template and spelled(template, name).split()) or [name]

    def text(self, node: Node) -> str:
        if self.ascii:
            return self.ascii[node.start_byte : node.end_byte]
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")


def children(node: Node | None) -> list[Node]:
    """A node's named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def argument_nodes(call: Match) -> list[Node]:
    """A call's arguments: those in its list, those captured singly, and trailing blocks."""
    listed, parts = children(call.part("arguments")), call.parts
    return listed + parts.get("argument", []) + parts.get("trailing", [])


def _outer_first(match: Match) -> tuple[int, int]:
    return match.node.start_byte, -match.node.end_byte
