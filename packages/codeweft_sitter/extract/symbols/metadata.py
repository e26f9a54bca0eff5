"""Turn drafts into symbols: their lines, signature, doc line and flags."""

import re
from bisect import bisect_left
from collections import Counter

from tree_sitter import Node

from codeweft_model.facts import FileRole, Symbol
from codeweft_model.graph import CALLABLE_KINDS, FILE_KEY
from codeweft_model.positions import column_from_bytes
from codeweft_sitter.extract.scopes.scope_tree import NestedRanges, SymbolDraft
from codeweft_sitter.extract.symbols.doc_comments import (
    MAX_SIGNATURE,
    comment_line,
    doc_line,
    signature_line,
)
from codeweft_sitter.extract.symbols.ids import is_prototype
from codeweft_sitter.extract.syntax.captures import Captures, Match

_LICENCE = re.compile(r"copyright|licen[sc]e", re.IGNORECASE)


class SymbolBuilder:
    def __init__(self, captures: Captures, drafts: list[SymbolDraft], role: FileRole) -> None:
        self._captures = captures
        self._language = captures.language
        self._private = re.compile(captures.language.private)
        self._implicit = re.compile(captures.language.implicitly_called)
        self._test_names = re.compile(captures.language.test_names)
        self._drafts = drafts
        self._in_tests = role == "test"
        docs = captures.in_order("note.doc")
        self._docs = {(match.part("name") or captures.root).id: match.node for match in docs}
        self._comments = [match.node for match in captures.in_order("note.comment")]
        self._comments_above = {
            _row_after(node): node for node in self._comments if self._begins_its_line(node)
        }
        self._starts = self._first_nodes()
        self._public: dict[SymbolDraft, bool] = {}
        # A mark is on the name or, where a query cannot capture that, on the declaration.
        marks, none = captures.marks, frozenset[str]()
        self._marks = {
            draft: marks.get(draft.name_node.id, none) | marks.get(draft.extent.id, none)
            for draft in self._starts
        }

    def position(self, node: Node) -> tuple[int, int]:
        row, offset = node.start_point
        if self._captures.ascii:
            return row + 1, offset + 1
        return row + 1, column_from_bytes(self._captures.source, node.start_byte, offset)

    def end_position(self, node: Node) -> tuple[int, int]:
        row, offset = node.end_point
        if self._captures.ascii:
            return row + 1, offset + 1
        return row + 1, column_from_bytes(self._captures.source, node.end_byte, offset)

    def owners(self) -> NestedRanges[int]:
        """Finds the symbol that a byte belongs to.

        `self.x = f()` belongs to its method, and `a, b = f()` to neither variable.
        """
        variables = Counter(each.extent for each in self._drafts if each.kind == "variable")
        ranges = [
            (self._starts[part].start_byte, part.extent.end_byte, draft.key)
            for draft in self._drafts
            for part in (draft, *draft.merged)
            if not (part.is_assigned and part.kind == "field") and variables[part.extent] < 2
        ]
        return NestedRanges(FILE_KEY, sorted(ranges, key=lambda each: (each[0], -each[1])))

    def file(self, name: str) -> Symbol:
        source, root = self._captures.source, self._captures.root
        lines = max(1, source.count(b"\n") + (not source.endswith(b"\n")))
        package = next(iter(self._captures.table("note.package").values()), None)
        doc = self._doc(root, package.node if package else root)
        doc = "" if _LICENCE.search(doc) else doc
        entry = bool(self._captures.table("note.script"))
        whole = name, "", 1, 1, 1, lines, "", doc
        return Symbol(
            FILE_KEY, FILE_KEY, "file", *whole, entry=entry, comments=self._comment_spans()
        )

    def _comment_spans(self) -> tuple[int, ...]:
        spans: list[int] = []
        for node in sorted([*self._comments, *self._docs.values()], key=_start):
            spans += (*self.position(node), *self.end_position(node))
        return tuple(spans)

    def symbol(self, draft: SymbolDraft) -> Symbol:
        parts, owner = [draft, *draft.merged], draft.home.owner()
        marked, node = self._captures.marked, draft.name_node
        # A comment above a line documents the first declaration on that line.
        is_first = not owner or owner.name_node.start_point.row != node.start_point.row
        starts = [self._starts[part] for part in parts]
        docs = map(self._doc, [part.name_node for part in parts], starts) if is_first else ()
        is_function = draft.kind in CALLABLE_KINDS
        return Symbol(
            draft.key,
            owner.key if owner and owner is not draft else FILE_KEY,
            draft.kind,
            draft.name,
            draft.qualified,
            *self.position(node),
            first_line=min([start.start_point.row for start in (node, *starts)]) + 1,
            end_line=max([part.extent.end_point.row for part in parts]) + 1,
            signature=self._signature(draft),
            doc=next(filter(None, docs), ""),
            public=self._is_public(draft),
            static=draft.is_static or "static" in self._marks[draft],
            test=self._is_test(draft),
            entry="entry" in self._marks[draft],
            implicit=is_function and bool(self._implicit.match(draft.name)),
            other_lines=tuple([part.name_node.start_point.row + 1 for part in draft.merged]),
            bodiless=is_function and self._is_bodiless(draft),
            abstract=(is_function and self._is_bodiless(draft))
            or any(mark in self._marks[draft] for mark in ("abstract", "placeholder")),
            prototype=is_prototype(self._captures, draft),
            local=self._is_local(draft),
            stand_in=draft.name in self._language.builtins
            and "conditional" in self._marks[draft]
            and not owner,
            final=is_function and self._is_final(draft),
            structural=draft.kind == "method" and not self._language.declarations_coexist,
            fixture=marked(node, "fixture"),
            readonly=draft.kind == "property" and marked(node, "readonly"),
        )

    def _is_test(self, draft: SymbolDraft) -> bool:
        if draft.kind not in CALLABLE_KINDS or "fixture" in self._marks[draft]:
            return False
        if "test" in self._marks[draft] or (draft.body and draft.body.has("tests")):
            return self._in_tests or self._language.inline_tests
        return self._in_tests and self._test_names.match(draft.name) is not None

    def _is_bodiless(self, draft: SymbolDraft) -> bool:
        is_bare = draft.body is not None and not draft.body.part("body")
        return is_bare or "abstract" in self._marks[draft]

    def _is_local(self, draft: SymbolDraft) -> bool:
        if draft.kind in CALLABLE_KINDS and draft.home.kind == "class" and draft.home.space is None:
            return "private" in self._marks[draft]
        if draft.home.kind not in ("file", "namespace", "extension"):
            return False
        ahead = [b for b in draft.home.names.get(draft.name, ())[:1] if b.role == "variable"]
        is_hidden = draft.home.has("local") or "local" in self._marks[draft]
        return is_hidden or any(self._captures.marked(b.node, "local") for b in ahead)

    def _is_final(self, draft: SymbolDraft) -> bool:
        if self._language.final_by_default and draft.home.kind != "interface":
            return "virtual" not in self._marks[draft]
        return "final" in self._marks[draft]

    def _is_public(self, draft: SymbolDraft) -> bool:
        if draft not in self._public:
            self._public[draft] = self._infer_public(draft)
        return self._public[draft]

    def _infer_public(self, draft: SymbolDraft) -> bool:
        if "private" in self._marks[draft] or self._private.match(draft.name):
            return False
        home, owner = draft.home, draft.home.owner()
        if home.sections and self._is_in_private_section(draft):
            return False
        is_implied = home.kind in ("interface", "enum") or home.has("yields")
        is_unmarked = not (
            is_implied or draft.kind == "namespace" or "public" in self._marks[draft]
        )
        is_local = self._is_local(draft) and not draft.exported
        if is_local or (self._language.private_by_default and is_unmarked):
            return False
        if not owner:
            is_exported = draft.exported or "public" in self._marks[draft]
            is_shared = draft.home.space is not None
            return is_exported or is_shared or not self._language.explicit_exports
        is_member = draft.kind != "function" or owner.kind in ("namespace", "module")
        comes_first = owner.extent.start_byte < draft.extent.start_byte
        return is_member and comes_first and self._is_public(owner)

    def _is_in_private_section(self, draft: SymbolDraft) -> bool:
        def holds(section: Match) -> bool:
            if "named" in section.rule.settings:
                return self._captures.name(section.node) == draft.name
            within, start = section.part("within") or draft.extent, draft.extent.start_byte
            return section.node.start_byte < start < within.end_byte

        last = next(filter(holds, reversed(draft.home.sections)), None)
        return bool(last and "private" in last.rule.settings) and "public" not in self._marks[draft]

    def _first_nodes(self) -> dict[SymbolDraft, Node]:
        """Where each declaration starts: a decorator belongs to the next name that is declared."""
        parts = [part for draft in self._drafts for part in (draft, *draft.merged)]
        parts.sort(key=lambda part: part.name_node.start_byte)
        starts = {part: part.extent for part in parts}
        names = [part.name_node.start_byte for part in parts]
        for match in self._captures.table("note.decorator").values():
            following = bisect_left(names, match.node.end_byte)
            if following < len(parts):
                part = parts[following]
                starts[part] = min(starts[part], match.node, key=_start)
        return starts

    def _signature(self, draft: SymbolDraft) -> str:
        """The signature line. A type written before the name is shown after it, for consistency."""
        body, start = draft.body, draft.name_node.end_byte
        if body and body.has("unbound"):
            return ""
        if body and body.kind != "object":
            end, declared = body.body_start, body.part("returns")
            if draft.name_node.start_byte < body.node.start_byte:
                start = (body.part("parameters") or body.node).start_byte  # named by its binding
        else:
            end, declared = draft.type.end_byte if draft.type else start, draft.type
            if draft.type and b"," in self._captures.source[start : draft.type.start_byte]:
                start = draft.type.start_byte - 1  # it shares its type with the names after it
        text = (
            signature_line(self._code(start, min(end, start + 8 * MAX_SIGNATURE)))
            if end > start
            else ""
        )
        if declared and declared.end_byte <= draft.name_node.start_byte:
            between = self._code(declared.end_byte, draft.name_node.start_byte).rpartition(",")[2]
            marks = "".join(character for character in between if character in "*&")
            return signature_line(f"{text}: {self._captures.text(declared)}{marks}")
        return text

    def _code(self, start: int, end: int) -> str:
        """The text between two bytes, without comments."""
        source, segments = self._captures.source, []
        first, last = (bisect_left(self._comments, byte, key=_start) for byte in (start, end))
        for comment in self._comments[first:last]:
            segments.append(source[start : comment.start_byte])
            start = comment.end_byte
        return b"".join([*segments, source[start:end]]).decode("utf-8", "replace")

    def _doc(self, name: Node, first: Node) -> str:
        if docstring := self._docs.get(name.id):
            return doc_line(self._captures.text(docstring).split("\n"))
        lines: list[str] = []
        row = first.start_point.row
        while comment := self._comments_above.get(row):
            lines[:0] = self._captures.text(comment).rstrip("\n").split("\n")
            row = comment.start_point.row
        return comment_line(lines) if lines else ""

    def _begins_its_line(self, node: Node) -> bool:
        start = node.start_byte
        return not self._captures.source[start - node.start_point.column : start].strip()


def _row_after(comment: Node) -> int:
    """Some grammars count the end of the line as part of a comment."""
    return comment.end_point.row + (comment.end_point.column > 0)


def _start(node: Node) -> int:
    return node.start_byte
