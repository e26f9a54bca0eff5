"""What the code around an anonymous function or an object expects it to be."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from tree_sitter import Node

from codeweft_model import expressions as ex
from codeweft_model.expressions import OPAQUE, Ref
from codeweft_sitter.extract.captures import Match, children
from codeweft_sitter.extract.scopes import Scope

if TYPE_CHECKING:
    from codeweft_sitter.extract.lowering import Lowering

_MAX_LEVELS = 6


class Context:
    def __init__(self, lowering: Lowering) -> None:
        self._lowering = lowering
        self._captures = lowering.captures
        self._scopes = lowering.scopes
        self._add = lowering.table.add

    def parameter(self, match: Match) -> Ref:
        """What a parameter with no annotation holds."""
        function = self._scopes.at(match.node.start_byte)
        expected = self.expected(function)
        position = function.parameters.index(match)
        return self._add(ex.Parameter(expected, position)) if expected else OPAQUE

    def expected(self, scope: Scope, levels: int = _MAX_LEVELS) -> Ref | None:
        holder = scope.holder
        if holder and holder is scope.parent and holder.kind == "object":
            outer = self.expected(holder, levels - 1) if levels else None
            return self._add(ex.Member(outer, scope.held_as)) if outer else None
        if not scope.match or (scope.part("name") and not scope.has("inner")):
            return None
        node = scope.node
        for _ in range(levels):
            if annotation := self._annotations.get(node.id):
                return self._lowering.annotation(annotation)
            if not (parent := node.parent):
                break
            if self._captures.form_of(parent) not in ("same", "either"):
                return self._as_argument(node, parent)
            node = parent
        return None

    def _as_argument(self, node: Node, parent: Node) -> Ref | None:
        call = self._captures.forms.get(parent.parent.id) if parent.parent else None
        if not call or "callee" not in call.parts or call.part("arguments") != parent:
            return None
        arguments = children(parent)
        # Functions and objects may themselves depend on what is expected.
        others = tuple(
            OPAQUE
            if each == node or each.id in self._scopes.of_node
            else self._lowering.value(each)
            for each in arguments
        )
        return self._add(ex.Parameter(self._lowering.callee(call), arguments.index(node), others))

    @cached_property
    def _annotations(self) -> dict[int, Node]:
        """The declared type of each value that is bound or returned."""
        typed = (m for m in self._captures.table("bind").values() if "type" in m.parts)
        found = {match["value"].id: match["type"] for match in typed if "value" in match.parts}
        for scope in self._scopes.all:
            if returns := scope.part("returns"):
                found |= {node.id: returns for node in scope.returns}
        return found
