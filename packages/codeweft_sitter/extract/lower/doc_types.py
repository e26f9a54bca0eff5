"""Read types from doc comments, such as `@param Book[] $books`."""

import re

from tree_sitter import Node

from codeweft_model import expressions as ex
from codeweft_model.expressions import NOTHING, OPAQUE, Ref
from codeweft_sitter.extract.lower.interface import LoweringInterface
from codeweft_sitter.extract.scopes.scope_tree import TYPE_SCOPES, Binding, Scope

_MAX_TYPE = 300  # characters
_MAX_WRAPPERS = 3
_SPACE = re.compile(rb"\s*")
_WORD = re.compile(r"[\w$]+")
_APPLIED = re.compile(r"([^<>\[\]]+)<(.+)>")


class DocTypeReader:
    def __init__(self, lowering: LoweringInterface) -> None:
        self._lowering = lowering
        self._captures = lowering.captures
        self._syntax = lowering.captures.language.doc_types
        self._add = lowering.table.add
        self._generics: set[str] = set()
        # Type text, keyed by the start byte of the code after the comment, the tag, and the name if
        # any.
        self._tags: dict[tuple[int, str, str], str] = {}
        self._by_row: dict[tuple[int, str], str] = {}  # variable types, by row and name
        self._imports: dict[str, tuple[str, str]] = {}  # by local name: the specifier and name
        if self._syntax.tag:
            types = {s.node.start_byte: s for s in lowering.scopes.all if s.kind in TYPE_SCOPES}
            for match in self._captures.in_order("note.comment"):
                self._read(match.node, types)

    def binding(self, binding: Binding) -> Ref | None:
        if not self._tags or binding.role in ("narrowing", "attribute", "declaration"):
            return None
        name, byte = re.sub(r"^\W", "", binding.name), binding.node.start_byte
        function = self._lowering.scopes.at(byte)
        statement = binding.match.part("statement") or binding.node
        starts = self._starts(statement) if binding.role != "parameter" else [statement.start_byte]
        places = [(start, "var", each) for start in starts for each in (name, "")]
        if byte < function.body_start and "variadic" not in binding.match.rule.settings:
            places += ((start, "param", name) for start in self._starts(function.node))
        written = next(filter(None, map(self._tags.get, places)), None)
        if binding.role == "variable":
            written = written or self._by_row.get((binding.node.start_point.row, name))
        return self._value(written, byte)

    def returns(self, function: Scope) -> Ref | None:
        if not self._tags:
            return None
        tags = (self._tags.get((start, "return", "")) for start in self._starts(function.node))
        return self._value(next(filter(None, tags), None), function.node.start_byte)

    def _starts(self, node: Node) -> list[int]:
        """Where a declaration may start: a comment stands before `export const f =` too."""
        starts, row = [node.start_byte], node.start_point.row
        for _ in range(_MAX_WRAPPERS):
            parent = node.parent
            if not parent or parent.start_point.row != row or not parent.parent:
                break
            if (
                parent.id in self._lowering.scopes.of_node
                or self._captures.form_of(parent) == "call"
            ):
                break
            starts.append((node := parent).start_byte)
        return starts

    def _read(self, comment: Node, types: dict[int, Scope]) -> None:
        text, gap = (
            self._captures.text(comment),
            _SPACE.match(self._captures.source, comment.end_byte),
        )
        following = gap.end() if gap else comment.end_byte
        generics = re.findall(self._syntax.generic, text)
        self._generics.update(generics)
        if following in types:
            types[following].generics += generics
        for found in (each for tag in self._syntax.imports for each in re.finditer(tag, text)):
            for words in filter(None, map(_WORD.findall, found["names"].split(","))):
                self._imports[words[-1]] = found["specifier"], words[0]
        for found in re.finditer(self._syntax.tag, text):
            tag = "var" if found["tag"] == "type" else found["tag"]
            name = found["name"] if found["tag"] in ("param", "var") else ""
            self._tags[following, tag, name or ""] = found["type"]
            if tag == "var" and name:
                for row in (comment.start_point.row - 1, comment.end_point.row + 1):
                    self._by_row[row, name] = found["type"]

    def _value(self, written: str | None, byte: int) -> Ref | None:
        if not written or len(written) > _MAX_TYPE or written in self._syntax.vague:
            return None
        return self._add(ex.Instance(self._type(written, byte)))

    def _type(self, written: str, byte: int) -> Ref:
        table, protocols = self._lowering.table, self._captures.language.protocols
        array = protocols.array_type or protocols.tuple_type
        written = written.strip().removeprefix("?")
        if len(options := _split(written, "|&")) > 1:
            return table.either(self._type(each, byte) for each in options)
        if written.endswith("[]"):
            return table.library_type(array, [self._type(written[:-2], byte)])
        if written.startswith("(") and written.endswith(")"):
            return self._type(written[1:-1], byte)
        if not (applied := _APPLIED.fullmatch(written)):
            return self._named(written, byte)
        arguments = tuple(self._type(each, byte) for each in _split(applied[2], ","))
        if applied[1] in self._syntax.arrays:
            return table.library_type(array, arguments[-1:])
        return self._add(ex.Index(self._named(applied[1], byte), arguments))

    def _named(self, written: str, byte: int) -> Ref:
        lowering = self._lowering
        if written in self._syntax.own:
            return lowering.definitions.self_of(lowering.scopes.at(byte).receiver(), True)
        if written in self._generics:
            return self._add(ex.TypeVariable(written, OPAQUE))
        inline = re.fullmatch(self._syntax.imported, written)
        if (
            source := (inline["specifier"], inline["names"])
            if inline
            else self._imports.get(written)
        ):
            return self._add(ex.Member(self._add(ex.Module(source[0])), source[1], "type"))
        if written in self._syntax.vague:
            return OPAQUE
        first, *rest = re.split(self._captures.language.separators, written)
        last = [first, *rest][-1]
        # Any other lower-case word, such as `mixed`, names no class.
        if not (last.isidentifier() and last[0].isupper()):
            return NOTHING if written in self._syntax.empty else OPAQUE
        ref = (
            lowering.variables.by_text(first, "type", byte)
            if first
            else self._add(ex.SharedNamespace(""))
        )
        for name in rest:
            ref = self._add(ex.Member(ref, name, "type"))
        return ref


def _split(text: str, separators: str) -> list[str]:
    """Split `text` at the separators that are outside brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "<({") - (character in ">)}")
        if character in separators and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return parts
