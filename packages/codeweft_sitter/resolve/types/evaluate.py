"""What an expression is."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from codeweft_model import expressions as ex
from codeweft_model.expressions import Ref
from codeweft_model.facts import WHOLE_MODULE
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.candidates import taking, wanted
from codeweft_sitter.resolve.core.memo import MAX_DEPTH, question
from codeweft_sitter.resolve.core.source_file import Unit
from codeweft_sitter.resolve.core.substitution import bounded, substitute
from codeweft_sitter.resolve.core.values import (
    NOTHING,
    UNKNOWN,
    Declaration,
    External,
    Function,
    Module,
    Object,
    Space,
    Super,
    Template,
    Tuple,
    Union,
    Value,
    Variable,
    declarations,
    instance_of,
    options,
    type_of,
    union,
)
from codeweft_sitter.resolve.interface import Part
from codeweft_sitter.resolve.types import element_types as contents


class Types(Part):
    @question(UNKNOWN)
    def meaning(self, unit: Unit, ref: Ref) -> Value:
        """`evaluate`, for an expression of any file."""
        return self.evaluate(unit, ref)

    def evaluate(self, unit: Unit, ref: Ref) -> Value:
        """What an expression of the file at hand names. A symbol stays a `Declaration`."""
        memory = self.memory
        value: Value | None = memory.scratch.get(ref)
        if value is None:
            if memory.depth >= MAX_DEPTH:
                memory.cut()
                return UNKNOWN
            memory.depth += 1
            if memory.depth > memory.deepest:
                memory.deepest = memory.depth
            expression = unit.facts.expressions[ref]
            value = bounded(_EVALUATORS[type(expression)](self, unit, expression))
            memory.scratch[ref] = value
            memory.depth -= 1
        return value

    def value(self, unit: Unit, ref: Ref) -> Value:
        return self.force(self.evaluate(unit, ref))

    def force(self, value: Value) -> Value:
        """Replace symbols by their values."""
        if type(value) is Declaration:
            return substitute(
                self._declared_value(value.unit, value.key, value.ref), value.generics
            )
        if type(value) is Union:
            return union(map(self.force, value.options))
        return value

    @question(UNKNOWN)
    def _declared_value(self, unit: Unit, key: int, ref: Ref) -> Value:
        value = self.value(unit, ref)
        descriptor = unit.language.protocols.descriptor
        if descriptor and unit.symbols[key].kind == "field":
            return contents.protocol(self, value, descriptor, optional=True)
        return value

    def library_instance(self, language: Language, name: str, *arguments: Value) -> Value:
        found = self.force(wanted(self.resolver.names.library(language, name), "type") or UNKNOWN)
        if isinstance(found, Object):
            return Object(found.unit, found.namespace, arguments, True)
        return UNKNOWN

    def _member(self, unit: Unit, member: ex.Member) -> Value:
        owner = self.evaluate(unit, member.of)
        if member.name.isdigit() and isinstance(items := self.force(owner), Tuple):
            return (*items.items, UNKNOWN)[min(int(member.name), len(items.items))]
        owner = contents.as_sequence(self, unit.language, owner)
        found = self.resolver.members.member(owner, member.name, unit, member.wants)
        return self._counted(unit, member, found)

    def _counted(self, unit: Unit, name: ex.Name | ex.Member, found: Value) -> Value:
        if not unit.language.reified_generics:
            return found
        if kept := taking(found, name.generics):
            return kept
        # One of ours may have hidden a standard type. The prelude itself is taken loosely.
        standard = self.resolver.names.library(unit.language, name.name)
        if standard and (isinstance(name, ex.Name) or standard == found):
            return taking(standard, name.generics) or standard
        return UNKNOWN if any(each.unit.path for each in declarations(found)) else found

    def named(self, unit: Unit, ref: Ref) -> Value:
        """Like `evaluate`, but a function that is called by its mere name stays a function."""
        expression = unit.facts.expressions[ref]
        if type(expression) is ex.Name and expression.wants == "result":
            return self.resolver.names.resolve(unit, expression)
        if type(expression) is ex.Member and expression.wants == "result":
            return self._member(unit, expression)
        return self.evaluate(unit, ref)

    def _read(self, found: Value, wants: ex.Wants) -> Value:
        called = self.resolver.overloads.taking_nothing(found) if wants == "result" else None
        return self.resolver.calls.result(self.force(called)) if called else found

    def _first(self, unit: Unit, first: ex.First) -> Value:
        for ref in first.options:
            value = self.value(unit, ref)
            if not set(options(value)) <= {UNKNOWN, NOTHING}:
                return value
        return UNKNOWN

    def _instance(self, unit: Unit, instance: ex.Instance) -> Value:
        value = self.value(unit, instance.of)
        if isinstance(value, External) and value.name.endswith("()"):  # made by `new`
            return External(value.name.removesuffix("()"), True)
        return self.instance(value)

    def instance(self, value: Value) -> Value:
        """Of a type, however it is spelled: as an alias without arguments, or a whole module."""
        if isinstance(value, Template):
            value = self.force(self.meaning(value.unit, value.body))
        elif isinstance(value, Module) and not value.language.first_class_types:
            value = self.force(self.resolver.imports.exported(value, WHOLE_MODULE) or UNKNOWN)
        return instance_of(value)

    def _parameter(self, unit: Unit, parameter: ex.Parameter) -> Value:
        calls, arguments = self.resolver.calls, parameter.arguments
        if arguments:
            function = calls.callee(unit, parameter.function, arguments)
        else:
            function = self.value(unit, parameter.function)
        return calls.expected(function, parameter.position, unit, arguments)


_EVALUATORS: dict[type, Callable[[Types, Unit, Any], Value]] = {
    ex.Opaque: lambda *_: UNKNOWN,
    ex.Nothing: lambda *_: NOTHING,
    ex.Name: lambda t, unit, e: t._read(
        t._counted(unit, e, t.resolver.names.resolve(unit, e)), e.wants
    ),
    ex.Library: lambda t, unit, e: t.resolver.names.library(unit.language, e.name) or UNKNOWN,
    ex.Module: lambda t, unit, e: t.resolver.imports.module(unit, e.specifier),
    ex.Member: lambda t, unit, e: t._read(t._member(unit, e), e.wants),
    ex.Call: lambda t, unit, e: t.resolver.calls.made(unit, e),
    ex.Index: contents.indexed,
    ex.Through: contents.passed_through,
    ex.Item: contents.unpacked,
    ex.Tuple: lambda t, unit, e: Tuple(tuple(t.value(unit, item) for item in e.items)),
    ex.Either: lambda t, unit, e: union([t.evaluate(unit, option) for option in e.options]),
    ex.First: Types._first,
    ex.Instance: Types._instance,
    ex.TypeOf: lambda t, unit, e: type_of(t.value(unit, e.value)),
    ex.Type: lambda _, unit, e: Object(unit, e.namespace),
    ex.Super: lambda _, unit, e: Super(unit, e.namespace, e.is_instance),
    ex.TypeVariable: lambda t, unit, e: Variable(e.name, t.value(unit, e.bound)),
    ex.Template: lambda _, unit, e: Template(unit, e.generics, e.body),
    ex.Function: lambda _, unit, e: Function(unit, e.signatures, e.namespace),
    ex.Parameter: Types._parameter,
    ex.Declared: lambda _, unit, e: Declaration(unit, e.symbol, e.value),
    ex.Space: lambda _, unit, e: Space(e.name),
    ex.Labelled: lambda t, unit, e: t.evaluate(unit, e.value),
    ex.Wider: lambda t, unit, e: t.resolver.fits.wider([t.value(unit, r) for r in e.operands]),
    ex.Fixture: lambda t, unit, e: t.resolver.names.fixture(unit, e),
}
