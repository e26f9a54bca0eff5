"""Evaluates expressions to values."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from codeweft_model import expressions as ex
from codeweft_model.expressions import Ref
from codeweft_model.facts import WHOLE_MODULE
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.candidates import taking, wanted
from codeweft_sitter.resolve.core.memo import MAX_DEPTH, memoized_query
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.substitution import bounded, substitute
from codeweft_sitter.resolve.core.values import (
    NOTHING,
    UNKNOWN,
    Declaration,
    External,
    Function,
    Module,
    Object,
    SharedNamespace,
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
from codeweft_sitter.resolve.interface import ResolverComponent
from codeweft_sitter.resolve.types import element_types


class Types(ResolverComponent):
    @memoized_query(UNKNOWN)
    def evaluate_cached(self, file: SourceFile, ref: Ref) -> Value:
        """A memoized `evaluate`, for an expression of any file."""
        return self.evaluate(file, ref)

    def evaluate(self, file: SourceFile, ref: Ref) -> Value:
        """Evaluate an expression of the current file. A symbol stays a `Declaration`."""
        memo = self.memo
        value: Value | None = memo.scratch.get(ref)
        if value is None:
            if memo.depth >= MAX_DEPTH:
                memo.cut()
                return UNKNOWN
            memo.depth += 1
            if memo.depth > memo.deepest:
                memo.deepest = memo.depth
            expression = file.facts.expressions[ref]
            value = bounded(_EVALUATORS[type(expression)](self, file, expression))
            memo.scratch[ref] = value
            memo.depth -= 1
        return value

    def value(self, file: SourceFile, ref: Ref) -> Value:
        return self.dereference(self.evaluate(file, ref))

    def dereference(self, value: Value) -> Value:
        """Replace symbols by their values."""
        if type(value) is Declaration:
            return substitute(
                self._declared_value(value.file, value.key, value.ref), value.generics
            )
        if type(value) is Union:
            return union(map(self.dereference, value.options))
        return value

    @memoized_query(UNKNOWN)
    def _declared_value(self, file: SourceFile, key: int, ref: Ref) -> Value:
        value = self.value(file, ref)
        descriptor = file.language.protocols.descriptor
        if descriptor and file.symbols[key].kind == "field":
            value = self.resolver.stubs.field(file, key, value) if file.path else value
            return element_types.protocol(self, value, descriptor, optional=True)
        return value

    def library_instance(self, language: Language, name: str, *arguments: Value) -> Value:
        found = self.dereference(
            wanted(self.resolver.names.library(language, name), "type") or UNKNOWN
        )
        if isinstance(found, Object):
            return Object(found.file, found.namespace, arguments, True)
        return UNKNOWN

    def _member(self, file: SourceFile, member: ex.Member) -> Value:
        owner = self.evaluate(file, member.of)
        if member.name.isdigit() and isinstance(items := self.dereference(owner), Tuple):
            return (*items.items, UNKNOWN)[min(int(member.name), len(items.items))]
        owner = element_types.as_sequence(self, file.language, owner)
        found = self.resolver.members.member(owner, member.name, file, member.wants)
        return self._by_generic_count(file, member, found)

    def _by_generic_count(self, file: SourceFile, name: ex.Name | ex.Member, found: Value) -> Value:
        if not file.language.reified_generics:
            return found
        if kept := taking(found, name.generics):
            return kept
        # A repository type may shadow a standard type. The prelude is treated loosely.
        standard = self.resolver.names.library(file.language, name.name)
        if standard and (isinstance(name, ex.Name) or standard == found):
            return taking(standard, name.generics) or standard
        return UNKNOWN if any(each.file.path for each in declarations(found)) else found

    def named(self, file: SourceFile, ref: Ref) -> Value:
        """Like `evaluate`, but a function that is called without parentheses stays a function."""
        expression = file.facts.expressions[ref]
        if type(expression) is ex.Name and expression.wants == "result":
            return self.resolver.names.resolve(file, expression)
        if type(expression) is ex.Member and expression.wants == "result":
            return self._member(file, expression)
        return self.evaluate(file, ref)

    def _read(self, found: Value, wants: ex.ExpectedKind) -> Value:
        called = self.resolver.overloads.taking_nothing(found) if wants == "result" else None
        return self.resolver.calls.result(self.dereference(called)) if called else found

    def _first(self, file: SourceFile, first: ex.First) -> Value:
        for ref in first.options:
            value = self.value(file, ref)
            if not set(options(value)) <= {UNKNOWN, NOTHING}:
                return value
        return UNKNOWN

    def _instance(self, file: SourceFile, instance: ex.Instance) -> Value:
        value = self.value(file, instance.of)
        if isinstance(value, External) and value.name.endswith("()"):  # made by `new`
            return External(value.name.removesuffix("()"), True)
        return self.instance(value)

    def instance(self, value: Value) -> Value:
        """An instance of a type, even one written as a bare generic alias or as a module."""
        if isinstance(value, Template):
            value = self.dereference(self.evaluate_cached(value.file, value.body))
        elif isinstance(value, Module) and not value.language.first_class_types:
            value = self.dereference(self.resolver.imports.exported(value, WHOLE_MODULE) or UNKNOWN)
        return instance_of(value)

    def _parameter(self, file: SourceFile, parameter: ex.Parameter) -> Value:
        calls, arguments = self.resolver.calls, parameter.arguments
        if arguments:
            function = calls.callee(file, parameter.function, arguments)
        else:
            function = self.value(file, parameter.function)
        return calls.expected(function, parameter.position, file, arguments)


_EVALUATORS: dict[type, Callable[[Types, SourceFile, Any], Value]] = {
    ex.Opaque: lambda *_: UNKNOWN,
    ex.Nothing: lambda *_: NOTHING,
    ex.Name: lambda t, file, e: t._read(
        t._by_generic_count(file, e, t.resolver.names.resolve(file, e)), e.wants
    ),
    ex.Library: lambda t, file, e: t.resolver.names.library(file.language, e.name) or UNKNOWN,
    ex.Module: lambda t, file, e: t.resolver.imports.module(file, e.specifier),
    ex.Member: lambda t, file, e: t._read(t._member(file, e), e.wants),
    ex.Call: lambda t, file, e: t.resolver.calls.made(file, e),
    ex.Index: element_types.indexed,
    ex.Through: element_types.passed_through,
    ex.Item: element_types.unpacked,
    ex.Tuple: lambda t, file, e: Tuple(tuple(t.value(file, item) for item in e.items)),
    ex.Either: lambda t, file, e: union([t.evaluate(file, option) for option in e.options]),
    ex.First: Types._first,
    ex.Instance: Types._instance,
    ex.TypeOf: lambda t, file, e: type_of(t.value(file, e.value)),
    ex.Type: lambda _, file, e: Object(file, e.namespace),
    ex.Super: lambda _, file, e: Super(file, e.namespace, e.is_instance),
    ex.TypeVariable: lambda t, file, e: Variable(e.name, t.value(file, e.bound)),
    ex.Template: lambda _, file, e: Template(file, e.generics, e.body),
    ex.Function: lambda _, file, e: Function(file, e.signatures, e.namespace),
    ex.Parameter: Types._parameter,
    ex.Declared: lambda _, file, e: Declaration(file, e.symbol, e.value),
    ex.SharedNamespace: lambda _, file, e: SharedNamespace(e.name),
    ex.Labelled: lambda t, file, e: t.evaluate(file, e.value),
    ex.Wider: lambda t, file, e: t.resolver.assignability.wider(
        [t.value(file, r) for r in e.operands]
    ),
    ex.Fixture: lambda t, file, e: t.resolver.names.fixture(file, e),
}
