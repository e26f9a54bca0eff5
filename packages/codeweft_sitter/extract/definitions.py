"""The expressions for what a file defines: its names, functions, types and namespaces."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from tree_sitter import Node

from codeweft_model import expressions as ex
from codeweft_model.expressions import NOTHING, OPAQUE, SELF, Ref
from codeweft_model.facts import Namespace
from codeweft_sitter.extract.bindings import LOST
from codeweft_sitter.extract.captures import Match, children
from codeweft_sitter.extract.flow import Flow
from codeweft_sitter.extract.scopes import TYPE_SCOPES, Binding, Scope

if TYPE_CHECKING:
    from codeweft_sitter.extract.lowering import Lowering


class Definitions:
    def __init__(self, lowering: Lowering) -> None:
        self._lowering = lowering
        self._captures = lowering.captures
        self._language = lowering.captures.language
        self._scopes = lowering.scopes
        self._table = lowering.table
        self._add = lowering.table.add
        self._flow = Flow(lowering.captures)
        self._bindings: dict[Binding, Ref] = {}
        self._bodies: dict[Scope, Ref] = {}
        self._needed: list[Scope] = []  # objects whose members something may look up

    # Names

    def find(self, name: str, byte: int) -> tuple[list[Binding], list[Binding]]:
        """The bindings of a name that reach a byte, and all that its scope has.

        Both are empty for a name that is left to the resolver.
        """
        scope: Scope | None = self._scopes.at(byte)
        nested = False
        while scope:
            bindings = scope.names.get(name)
            if bindings and scope.kind == "file" and (nested or len(bindings) == 1):
                break
            if bindings:
                reaching = (self._flow.captured if nested else self._flow.reaching)(bindings, byte)
                if found := reaching or [b for b in bindings if b.role == "declaration"]:
                    return found, bindings
            elif not nested and name in scope.members and self._sees_members(scope):
                declared = [b for b in scope.members[name] if b.role != "attribute"]
                if found := self._flow.reaching(declared, byte):
                    return found, declared
            nested = nested or (scope.kind == "function" and byte >= scope.body_start)
            scope = scope.parent
        return [], []

    def _sees_members(self, scope: Scope) -> bool:
        return self._language.class_body_sees_members and scope.kind in TYPE_SCOPES

    def name(self, node: Node) -> Ref:
        name = self._captures.text(node)
        reaching, every = self.find(name, node.start_byte)
        if not reaching:
            return self._add(ex.Name(name))
        return self._any_of(reaching, every)

    def is_local(self, node: Node) -> bool:
        """Whether a name is a parameter or local variable, rather than a symbol or an import."""
        reaching, _ = self.find(self._captures.text(node), node.start_byte)
        return bool(reaching) and not any(
            b.symbol or b.role in ("import", "loaded") for b in reaching
        )

    def _any_of(self, reaching: list[Binding], every: list[Binding]) -> Ref:
        if len(every) == 1:
            return self._binding(every[0])
        typed = next((b for b in every if b.role != "narrowing" and "type" in b.match.parts), None)
        options = []
        for binding in reaching:
            ref = self._binding(binding)
            if typed and binding.role != "declaration" and "type" not in binding.match.parts:
                declared = self._binding(typed)
                if self._language.assignment_changes_type and not binding.symbol:
                    ref = self._add(ex.First((ref, declared)))
                else:
                    ref = declared
            options.append(ref)
        return self._table.either(options)

    def _binding(self, binding: Binding) -> Ref:
        if binding not in self._bindings:
            symbol = binding.symbol
            # What a definition that refers to itself finds.
            self._bindings[binding] = (
                self._add(ex.Declared(symbol.key, OPAQUE)) if symbol else OPAQUE
            )
            value = self._bound_value(binding)
            self._bindings[binding] = self._add(ex.Declared(symbol.key, value)) if symbol else value
        return self._bindings[binding]

    def _bound_value(self, binding: Binding) -> Ref:
        match, lowering = binding.match, self._lowering
        if binding.role == "import":
            return self.imported(match)
        if binding.role == "receiver":
            return self._receiver(binding)
        if binding.role == "generic":
            bound = lowering.annotation(match["type"]) if "type" in match.parts else OPAQUE
            return self._add(ex.TypeVariable(binding.name, bound))
        if binding.body and (binding.role == "declaration" or "type" not in match.parts):
            ref = self._body(binding.body, binding.overloads)
            is_getter = binding.symbol and binding.symbol.kind == "property"
            return self._add(ex.Call(ref, ())) if is_getter else ref
        if binding.role == "parameter":
            ref = self._parameter(match)
        elif "type" in match.parts:
            ref = lowering.annotation(match["type"])
        elif "value" in match.parts:
            value = lowering.type(match["value"], "alias" in match.rule.settings)
            ref = self._table.through(value, match.rule.settings.get("via"))
        else:
            return NOTHING if "empty" in match.rule.settings else OPAQUE
        for step in binding.steps:
            if step == LOST:
                return OPAQUE
            ref = self._add(ex.Member(ref, step) if isinstance(step, str) else ex.Item(ref, step))
        return ref

    def imported(self, match: Match) -> Ref:
        module = self._lowering.module(match.part("specifier") or match.node)
        name = match.rule.settings.get("name")
        if not name and match.rule.role == "name":
            name = self._captures.text(match.node)
        return self._add(ex.Member(module, name)) if name else module

    def _receiver(self, binding: Binding) -> Ref:
        match = binding.match
        if "type" in match.parts:
            return self._lowering.annotation(match["type"])
        return self.self_of(self._scopes.at(binding.node.start_byte).holder, match)

    def self_of(self, holder: Scope | None, match: Match) -> Ref:
        """The receiver of a holder's methods or, where the pattern sets `type`, its type."""
        if not holder or holder.key is None:
            return OPAQUE
        instance = self._add(ex.Instance(self._add(ex.Type(holder.key))))
        variable = self._add(ex.TypeVariable(SELF, instance))
        return variable if "type" in match.rule.settings else self._add(ex.Instance(variable))

    # Functions

    def _parameter(self, match: Match) -> Ref:
        """What a parameter holds: by its annotation, or by where its function is used."""
        if "type" in match.parts:
            ref = self._lowering.annotation(match["type"])
        else:
            function = self._scopes.at(match.node.start_byte)
            expected = self._expected(function)
            position = function.parameters.index(match)
            ref = self._add(ex.Parameter(expected, position)) if expected else OPAQUE
        container = match.rule.settings.get("container")
        return self._table.library_value(container, [ref]) if container else ref

    def _expected(self, function: Scope) -> Ref | None:
        """The type that the code around an anonymous function expects it to have."""
        node = function.node
        if annotation := self._annotations.get(node.id):
            return self._lowering.annotation(annotation)
        call = node.parent.parent if node.parent else None
        form = self._captures.table("form").get(call.id) if call else None
        arguments = children(form.part("arguments")) if form and "callee" in form.parts else []
        if not form or node not in arguments:
            return None
        known = tuple(
            OPAQUE if self._is_function(each) else self._lowering.type(each, False)
            for each in arguments
        )
        return self._add(ex.Parameter(self._lowering.callee(form), arguments.index(node), known))

    def _is_function(self, node: Node) -> bool:
        return node.id in self._scopes.of_node and self._scopes.of_node[node.id].kind == "function"

    @cached_property
    def _annotations(self) -> dict[int, Node]:
        """The declared type of each value that is bound or returned."""
        binds = self._captures.table("bind").values()
        found = {
            m["value"].id: m["type"] for m in binds if "value" in m.parts and "type" in m.parts
        }
        for scope in self._scopes.all:
            if returns := scope.part("returns"):
                found |= {node.id: returns for node in scope.returns}
        return found

    def _signature(self, function: Scope) -> Ref:
        lowering, parameters = self._lowering, function.parameters
        types = [
            lowering.annotation(p["type"]) if "type" in p.parts else OPAQUE for p in parameters
        ]
        variadic = any("variadic" in p.rule.settings for p in parameters)
        required = sum(
            not ("default" in p.parts or p.rule.settings.keys() & {"optional", "variadic"})
            for p in parameters
        )
        name = function.part("name")
        if declared := function.part("returns"):
            returns = lowering.annotation(declared)
        elif function.returns and not function.has("signature"):
            returns = self._table.either(lowering.type(node, False) for node in function.returns)
        else:
            returns = OPAQUE
        if name and (mark := self._captures.table("mark.wrapped").get(name.id)):
            contents = self._table.through(returns, mark.rule.settings.get("via"))
            returns = self._table.library_value(mark.rule.settings["name"] or "", [contents])
        generics = tuple(function.generics)
        return self._add(ex.Signature(generics, tuple(types), required, variadic, returns))

    # Scopes as values

    def scope(self, scope: Scope) -> Ref:
        """A function, class or object that stands in an expression."""
        ref = self._body(scope, [])
        named = scope.symbol and scope.symbol.body is scope and scope.kind != "object"
        return self._add(ex.Declared(scope.symbol.key, ref)) if named and scope.symbol else ref

    def _body(self, scope: Scope, overloads: list[Scope]) -> Ref:
        if scope not in self._bodies:
            self._bodies[scope] = OPAQUE
            self._bodies[scope] = self._define(scope, overloads)
        return self._bodies[scope]

    def _define(self, scope: Scope, overloads: list[Scope]) -> Ref:
        if scope.kind == "function":
            signatures = tuple(self._signature(each) for each in overloads or [scope])
            return self._add(ex.Function(signatures, scope.key))
        if scope.kind == "alias" and (value := scope.part("value")):
            body = self._lowering.type(value)
            return self._add(ex.Template(tuple(scope.generics), body)) if scope.generics else body
        if scope.key is None:
            return OPAQUE
        ref = self._add(ex.Type(scope.key))
        if scope.kind != "object":
            return ref
        self._needed.append(scope)
        return ref if scope.has("type") else self._add(ex.Instance(ref))

    def namespaces(self) -> dict[int, Namespace]:
        """Every namespace that can be reached. Call this last, since lowering finds more."""
        self._needed += (
            scope
            for scope in self._scopes.all
            if scope.key is not None and scope.kind != "alias" and not _is_plain_data(scope)
        )
        found: dict[int, Namespace] = {}
        while self._needed:
            scope = self._needed.pop()
            if scope.key is not None and scope.key not in found:
                found[scope.key] = self._namespace(scope)
        return dict(sorted(found.items()))

    def _namespace(self, scope: Scope) -> Namespace:
        lowering = self._lowering
        table = scope.names if scope.kind in ("file", "namespace") else scope.members
        wildcards = [(m.rule.role, lowering.module(m.node)) for m in scope.wildcards]
        is_extension = scope.kind == "extension"
        name = self._captures.text(scope.node) if is_extension else ""
        return Namespace(
            scope.symbol.name if scope.symbol else name,
            scope.symbol.key if scope.symbol else None,
            {name: self._entry(scope, name, bindings) for name, bindings in table.items()},
            wildcards=tuple(ref for role, ref in wildcards if role == "all"),
            unnamed=tuple(ref for role, ref in wildcards if role == "unnamed"),
            bases=tuple(lowering.type(base, False) for base in scope.bases),
            generics=tuple(scope.generics),
            extends=lowering.type(scope.node) if is_extension else None,
        )

    def _entry(self, scope: Scope, name: str, bindings: list[Binding]) -> Ref:
        declared = [b for b in bindings if b.role != "attribute"]
        assigned = [b for b in bindings if b.role == "attribute"]
        if any(b.role == "declaration" for b in declared):
            assigned = []
        ref = self._any_of((self._flow.lasting(declared) if declared else []) + assigned, bindings)
        entry = self._table.expressions[ref]
        if declared or not scope.bases or scope.key is None or not isinstance(entry, ex.Declared):
            return ref
        # `self.x = unknown` does not hide what a base class says about `x`.
        inherited = self._add(ex.Member(self._add(ex.Super(scope.key)), name))
        return self._add(ex.Declared(entry.symbol, self._add(ex.First((entry.value, inherited)))))


def _is_plain_data(scope: Scope) -> bool:
    return scope.kind == "object" and not any(b[0].symbol for b in scope.members.values())
