"""Contextual typing: the type that the surrounding code expects of a lambda or object."""

from functools import cached_property

from tree_sitter import Node

from codeweft_model import expressions as ex
from codeweft_model.expressions import OPAQUE, Ref
from codeweft_sitter.extract.lower.interface import LoweringInterface
from codeweft_sitter.extract.scopes.scope_tree import Scope
from codeweft_sitter.extract.syntax.captures import Match, argument_nodes

_MAX_LEVELS = 8
_MAX_ARGUMENTS = 32


class ExpectedTypes:
    def __init__(self, lowering: LoweringInterface) -> None:
        self._lowering = lowering
        self._captures = lowering.captures
        self._scopes = lowering.scopes
        self._add = lowering.table.add

    def parameter(self, match: Match) -> Ref:
        """The value of a parameter that has no annotation."""
        function = self._scopes.at(match.node.start_byte)
        if "injected" in match.rule.settings:
            made = self._add(ex.Call(self.fixture(match), ()))
            return self._lowering.table.through(made, match.rule.settings["injected"])
        expected = self.expected(function)
        position = function.parameters.index(match)
        return self._add(ex.Parameter(expected, position)) if expected else OPAQUE

    def fixture(self, parameter: Match) -> Ref:
        function, name = (
            self._scopes.at(parameter.node.start_byte),
            self._captures.text(parameter.node),
        )
        is_outer = function.symbol is not None and function.symbol.name == name
        if function.holder and name in function.holder.members and not is_outer:
            return self._add(ex.Member(self._lowering.definitions.self_of(function.holder), name))
        return self._add(ex.Fixture(name, is_outer))

    def expected(self, scope: Scope, levels: int = _MAX_LEVELS) -> Ref | None:
        holder = scope.holder
        if holder and holder is scope.parent and holder.kind == "object":
            outer = self.expected(holder, levels - 1) if levels else None
            return self._add(ex.Member(outer, scope.held_as)) if outer else None
        if not scope.match or (scope.part("name") and not scope.has("inner")):
            return None
        return self.expected_at(scope.node)

    def expected_at(self, node: Node) -> Ref | None:
        for _ in range(_MAX_LEVELS):
            if annotation := self._annotations.get(node.id):
                return self._lowering.annotation(annotation)
            if note := self._captures.table("note.expected").get(node.id):
                return self._lowering.value(note["value"])
            if call := self._calls.get(node.id):
                return self._as_argument(node, call)
            parent = node.parent
            form = self._captures.forms.get(parent.id) if parent else None
            if form and (via := form.rule.settings.get("items")):
                whole = self.expected_at(form.node)
                return whole and self._lowering.table.through(whole, via)
            if not form or not self._propagates_to(form, node):
                break
            node = form.node
        return None

    def _propagates_to(self, form: Match, child: Node) -> bool:
        """Whether the expected type of an expression also applies to `child`."""
        if form.rule.role in ("same", "either", "labelled"):
            return True
        return child == (
            form.part("callee") or form.part("object")
        ) and self._starts_with_implicit_member(child)

    def _starts_with_implicit_member(self, node: Node, levels: int = _MAX_ARGUMENTS) -> bool:
        """Whether `node` starts with a member of the expected type, as in `.make().copy()`."""
        form = self._captures.forms.get(node.id)
        if not form or not levels:
            return False
        if form.rule.role == "member" and "object" not in form.parts:
            return True
        inner = form.parts.get("callee") or form.parts.get("object") or form.parts.get("value", [])
        inner = self._captures.items(node) if "items" in form.rule.settings else inner
        return any(self._starts_with_implicit_member(each, levels - 1) for each in inner)

    def _as_argument(self, node: Node, call: Match) -> Ref:
        nodes = argument_nodes(call)
        others = [self._argument_hint(each, each == node) for each in nodes[:_MAX_ARGUMENTS]]
        if blocks := len(call.parts.get("trailing", ())):
            others[-blocks:] = [self._add(ex.Labelled(ex.TRAILING, OPAQUE))] * blocks
        callee = self._lowering.callee(call)
        return self._add(ex.Parameter(callee, nodes.index(node), tuple(others)))

    def _argument_hint(self, node: Node, is_target: bool) -> Ref:
        """Lower an argument, or return OPAQUE if it may itself depend on the expected type."""
        node = self._captures.plain(node)
        form = self._captures.forms.get(node.id)
        if form and form.rule.role == "labelled":
            value = self._argument_hint(form["value"], is_target)
            return self._add(ex.Labelled(self._captures.text(form["name"]), value))
        scope = self._scopes.of_node.get(node.id)
        if is_target and scope and scope.kind == "function" and self._captures.language.overloads:
            return self._lowering.definitions.shape(scope)
        if (
            is_target
            or self._starts_with_implicit_member(node)
            or node.id in self._scopes.of_node
            or node.id in self._needs_expected_type
        ):
            return OPAQUE
        return self._lowering.value(node)

    @cached_property
    def _needs_expected_type(self) -> set[int]:
        forms = self._captures.forms.values()
        return {form["value"].id for form in forms if form.rule.role == "expected"}

    @cached_property
    def _calls(self) -> dict[int, Match]:
        """The call that each argument belongs to."""
        calls = (form for form in self._captures.forms.values() if "callee" in form.parts)
        return {node.id: call for call in calls for node in argument_nodes(call)}

    @cached_property
    def _annotations(self) -> dict[int, Node]:
        """The declared type of each value that is bound or returned."""
        typed = (m for m in self._captures.table("bind").values() if "type" in m.parts)
        found = {match["value"].id: match["type"] for match in typed if "value" in match.parts}
        for scope in self._scopes.all:
            if returns := scope.part("returns"):
                found |= {node.id: returns for node in scope.returns}
        return found
