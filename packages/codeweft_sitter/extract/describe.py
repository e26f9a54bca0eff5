"""Turn drafts into symbols: their lines, signature, doc line and flags."""

import re
from bisect import bisect_left

from tree_sitter import Node

from codeweft_model.facts import FileRole, Symbol
from codeweft_model.graph import CALLABLE_KINDS, FILE_KEY
from codeweft_model.positions import Position, column_from_bytes
from codeweft_sitter.extract.captures import Captures
from codeweft_sitter.extract.scopes import Draft, Nesting
from codeweft_sitter.extract.symbols import owner_of

MAX_SIGNATURE = 200
MAX_DOC = 160
_COMMENT_MARKS = re.compile(r"^\s*(/\*+|\*+(?!/)|//+|#+:?)|\*+/\s*$")
_NOT_PROSE = re.compile(r"@|go:|eslint|prettier|type:|noqa|!|-\*-|[-=#*/]{3}")
_LICENCE = re.compile(r"copyright|licen[sc]e", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)\.(?=\s+[^a-z]|$)")


class Describer:
    def __init__(self, captures: Captures, drafts: list[Draft], role: FileRole) -> None:
        self._captures = captures
        self._language = captures.language
        self._drafts = drafts
        self._in_tests = role == "test"
        self._ascii = captures.source.isascii()
        self._docs = {
            (m.part("name") or captures.root).id: m.node for m in captures.in_order("note.doc")
        }
        self._comments = {
            m.node.end_point.row: m.node
            for m in captures.table("note.comment").values()
            if self._begins_its_line(m.node)
        }
        self._starts = self._first_nodes()

    def position(self, node: Node) -> Position:
        row, offset = node.start_point
        if self._ascii:
            return Position(row + 1, offset + 1)
        return Position(row + 1, column_from_bytes(self._captures.source, node.start_byte, offset))

    def owners(self) -> Nesting[int]:
        """Finds the symbol that a byte belongs to. `self.x = f()` belongs to its method."""
        ranges = [
            (self._starts[part].start_byte, part.extent.end_byte, draft.key)
            for draft in self._drafts
            for part in (draft, *draft.merged)
            if part.kind != "field" or part.body or not self._is_assigned_in_code(part)
        ]
        return Nesting(FILE_KEY, sorted(ranges, key=lambda each: (each[0], -each[1])))

    def _is_assigned_in_code(self, draft: Draft) -> bool:
        match = self._captures.table("bind").get(draft.name_node.id)
        return match is not None and "object" in match.parts

    def file(self, name: str) -> Symbol:
        source = self._captures.source
        lines = max(1, source.count(b"\n") + (not source.endswith(b"\n")))
        root = self._captures.root
        package = next(iter(self._captures.table("note.package").values()), None)
        doc = self._doc(root, package.node if package else root)
        entry = bool(self._captures.table("note.script"))
        doc = "" if _LICENCE.search(doc) else doc
        return Symbol(FILE_KEY, FILE_KEY, "file", name, "", 1, 1, 1, lines, "", doc, entry=entry)

    def symbol(self, draft: Draft) -> Symbol:
        parts = [draft, *draft.merged]
        owner = owner_of(draft.home)
        marked, node = self._captures.marked, draft.name_node
        runs = draft.kind in CALLABLE_KINDS and bool(
            re.match(self._language.test_names, draft.name)
        )
        return Symbol(
            draft.key,
            owner.key if owner and owner is not draft else FILE_KEY,
            draft.kind,
            draft.name,
            draft.qualified,
            *self.position(node),
            first_line=min(self._starts[part].start_point.row for part in parts) + 1,
            end_line=max(part.extent.end_point.row for part in parts) + 1,
            signature=self._signature(draft),
            doc=next(filter(None, (self._doc(p.name_node, self._starts[p]) for p in parts)), ""),
            public=self._is_public(draft),
            static=marked(node, "static"),
            test=self._in_tests and (runs or marked(node, "test")),
            entry=marked(node, "entry"),
            other_lines=tuple(part.name_node.start_point.row + 1 for part in draft.merged),
        )

    def _is_public(self, draft: Draft) -> bool:
        if re.match(self._language.private, draft.name):
            return False
        if self._captures.marked(draft.name_node, "private"):
            return False
        if owner := owner_of(draft.home):
            visible = draft.kind != "function" or owner.kind == "namespace"
            inside = owner.extent.start_byte < draft.name_node.start_byte
            return visible and inside and owner is not draft and self._is_public(owner)
        return draft.exported or not self._language.explicit_exports

    def _first_nodes(self) -> dict[Draft, Node]:
        """Where each declaration starts: a decorator belongs to the next name that is declared."""
        parts = [part for draft in self._drafts for part in (draft, *draft.merged)]
        parts.sort(key=lambda part: part.name_node.start_byte)
        names = [part.name_node.start_byte for part in parts]
        starts = {part: part.extent for part in parts}
        for match in self._captures.table("note.decorator").values():
            following = bisect_left(names, match.node.end_byte)
            if following < len(parts):
                part = parts[following]
                starts[part] = min(starts[part], match.node, key=lambda node: node.start_byte)
        return starts

    def _signature(self, draft: Draft) -> str:
        body, start = draft.body, draft.name_node.end_byte
        if body and body.kind != "object":
            end = body.body_start
            if body.part("name") != draft.name_node:  # named by what it is bound to
                start = (body.part("parameters") or body.node).start_byte
        else:
            end = draft.type.end_byte if draft.type else start
        raw = self._captures.source[start : min(end, start + 8 * MAX_SIGNATURE)]
        lines = raw.decode("utf-8", "replace").split("\n")
        if len(lines) > 1:
            lines = self._without_comments(lines, draft.name_node.start_point.row, start)
        text = re.sub(r"\s+", " ", " ".join(lines)).replace("( ", "(")
        text = re.sub(r",? \)", ")", text).rstrip(" :{;").removesuffix("=>").rstrip()
        return _shortened(text, MAX_SIGNATURE)

    def _without_comments(self, lines: list[str], row: int, start: int) -> list[str]:
        kept = []
        for line in lines:
            size = len(line.encode())
            last = self._captures.root.descendant_for_byte_range(start + size - 1, start + size)
            if size and last and last.is_extra:
                kept.append(
                    line.encode()[: max(0, last.start_byte - start)].decode("utf-8", "replace")
                )
            else:
                kept.append(line)
            start += size + 1
        return kept

    def _doc(self, name: Node, first: Node) -> str:
        if docstring := self._docs.get(name.id):
            return _first_sentence(self._captures.text(docstring).split("\n"))
        lines: list[str] = []
        row = first.start_point.row
        while comment := self._comments.get(row - 1):
            lines[:0] = self._captures.text(comment).split("\n")
            row = comment.start_point.row
        return _first_sentence([_COMMENT_MARKS.sub("", line) for line in lines]) if lines else ""

    def _begins_its_line(self, node: Node) -> bool:
        start = node.start_byte
        return not self._captures.source[start - node.start_point.column : start].strip()


def _first_sentence(lines: list[str]) -> str:
    paragraph: list[str] = []
    for line in map(str.strip, lines):
        if line and not _NOT_PROSE.match(line):
            paragraph.append(line)
        elif paragraph:
            break
    text = " ".join(" ".join(paragraph).split())
    end = _SENTENCE_END.search(text)
    return _shortened(text[: end.end()] if end else text, MAX_DOC)


def _shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
