"""The functions that run when a value is called, and their signatures."""

from collections.abc import Iterator

from codeweft_model import expressions as ex
from codeweft_model.expressions import Ref
from codeweft_model.facts import WHOLE_MODULE
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.substitution import substitute
from codeweft_sitter.resolve.core.values import (
    UNKNOWN,
    Function,
    Module,
    Object,
    Value,
    Variable,
    declarations,
    options,
)
from codeweft_sitter.resolve.interface import ResolverComponent


class Callables(ResolverComponent):
    def functions(self, callee: Value) -> Iterator[Function]:
        members, dereference = self.resolver.members, self.resolver.types.dereference
        found: tuple[Value, ...] = (callee,)
        if isinstance(callee, Module):
            found = options(
                dereference(self.resolver.imports.exported(callee, WHOLE_MODULE) or UNKNOWN)
            )
        elif isinstance(callee, Variable) and isinstance(callee.bound, Function):
            found = (callee.bound,)
        elif only := self.only_method(callee):
            found = options(dereference(only))
        elif not isinstance(callee, Function) and (holder := members.holder(callee)):
            protocols = holder.file.language.protocols
            method = members.declared(
                callee, protocols.call if holder.is_instance else protocols.construct
            )
            inherited = self.resolver.ancestry.ancestors(holder.file, holder.namespace)
            generics = self.resolver.ancestry.generics(holder)
            found = (
                options(dereference(method))
                if method
                else tuple(substitute(a, generics) for a in inherited)
            )
        return (each for each in found if isinstance(each, Function))

    def signatures_of(self, function: Function) -> list[ex.Signature]:
        found = (function.file.facts.expressions[ref] for ref in function.signatures)
        return [each for each in found if isinstance(each, ex.Signature)]

    def signatures(self, callee: Value, arity: int | None) -> list[tuple[Function, ex.Signature]]:
        """The signatures that a call of this value can run with this number of arguments."""
        every = [(f, s) for f in self.functions(callee) for s in self.signatures_of(f)]
        if len(every) < 2:
            return every
        fitting = [
            (function, s)
            for function, s in every
            if arity is None or (s.required <= arity and (s.variadic or arity <= len(s.parameters)))
        ]
        return fitting or every

    def typed(self, function: Function, ref: Ref) -> Value:
        types = self.resolver.types
        value = types.dereference(types.evaluate_cached(function.file, ref))
        if isinstance(value, Variable) and isinstance(value.bound, Function):
            value = value.bound if function.file.language.overloads else value
        return substitute(value, function.generics)

    def specialised(self, function: Function, arguments: tuple[Value, ...]) -> Value:
        """A generic function with explicit type arguments: `f<A, B>`."""
        names = (
            s.generics for s in self.signatures_of(function) if len(s.generics) >= len(arguments)
        )
        given = tuple(zip(next(names, ()), arguments, strict=False))
        return Function(
            function.file, function.signatures, function.namespace, given + function.generics
        )

    def is_callback(self, value: Value) -> bool:
        return isinstance(value, Function) or self.only_method(value) is not None

    def only_method(self, value: Value) -> Value | None:
        """The single method of a functional interface."""
        if (
            isinstance(value, Object)
            and value.is_instance
            and value.file.language.functional_interfaces
        ):
            name = self._only_name(value.file, value.namespace)
            return self.resolver.members.declared(value, name, "function") if name else None
        return None

    @memoized_query("")
    def _only_name(self, file: SourceFile, namespace: int) -> str:
        symbol = self.project.namespace(file, namespace).symbol
        if symbol is None or file.symbols[symbol].kind != "interface":
            return ""
        names = {
            name
            for each in self.resolver.ancestry.ancestors(file, namespace)
            if isinstance(each, Object)
            for name in self.project.names(each.file, each.namespace)
            for method in declarations(self.resolver.members.own(each.file, each.namespace, name))
            if method.symbol.bodiless
        }
        return names.pop() if len(names) == 1 else ""
