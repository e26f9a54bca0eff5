"""Overload resolution, by the number, labels and types of a call's arguments."""

from typing import NamedTuple

from codeweft_model import expressions as ex
from codeweft_model.expressions import Ref
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.argument_matching import parameters_for
from codeweft_sitter.resolve.core.cost import Cost
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import (
    UNKNOWN,
    Declaration,
    External,
    Function,
    Value,
    Variable,
    declarations,
    is_function,
    options,
    union,
)
from codeweft_sitter.resolve.interface import ResolverComponent
from codeweft_sitter.resolve.types.assignability import is_vague, may_be_equal

_SPREAD = 200  # the extra cost of an argument that a variadic parameter takes


class _Candidate(NamedTuple):
    declaration: Declaration
    types: list[Value]  # of the parameter that takes each argument
    costs: list[Cost]
    slack: tuple[bool, bool, int]  # tie-breakers: is generic, is variadic, parameter count


class Overloads(ResolverComponent):
    def choose(
        self, callee: Value, caller: SourceFile, arguments: tuple[Ref, ...], is_strict: bool = False
    ) -> Value:
        """Select the overloads that a call can mean. Several remain if argument types are unknown.

        `caller` is the current file. A candidate that is not a function loses only to a certain
        match. Unless `is_strict`, the only candidate in a scope is accepted without a check.
        """
        if caller.language.protocols.call and (
            applied := self.resolver.objects.applied(callee, caller, arguments)
        ):
            return applied
        choices = options(callee)
        if len(choices) == 1 and caller.language.overloads != "inherited" and not is_strict:
            return callee
        functions = self._distinct([each for each in declarations(callee) if is_function(each)])
        if not functions:
            return callee
        others = [each for each in choices if not is_function(each)]
        fitting = [each for each in functions if self._takes(each, caller, arguments)]
        fitting = [d for d in fitting if d.file is caller or not d.symbol.local] or fitting
        if len(fitting) > 1 or others or is_strict:
            actual = [self.resolver.types.value(caller, each) for each in arguments]
            weighed = (self._candidate(each, caller, arguments, actual) for each in fitting)
            has_rival = any(_is_rival(each, caller.language) for each in others)
            able = [c for c in weighed if c and not (has_rival and _is_unsure(c))]
            fitting = [c.declaration for c in able if not any(_beats(rival, c) for rival in able)]
        # A prelude lists only some of a standard function's overloads.
        left = fitting or others or [each for each in functions if not each.file.path][:1]
        return union(left) if left else UNKNOWN

    def taking_nothing(self, callee: Value) -> Value | None:
        """The overload that can be called with no arguments."""
        able = [d for d in declarations(callee) if is_function(d) and self.arity(d) == 0]
        return union(able) if able else None

    def _distinct(self, functions: list[Declaration]) -> list[Declaration]:
        """Prefer a prototype to its definition, because the prototype has the default arguments."""
        found: dict[object, Declaration] = {}
        for each in sorted(functions, key=lambda function: not function.symbol.prototype):
            bodies = (
                self.resolver.prototypes.definitions(each.file, each.key)
                if each.symbol.prototype and each.file.path
                else ()
            )
            keys = [(body.file, body.key) for body in bodies or [each]]
            if not any(key in found for key in keys):
                found |= dict.fromkeys(keys, each)
        return list(dict.fromkeys(found.values()))

    def _takes(
        self, declaration: Declaration, caller: SourceFile, arguments: tuple[Ref, ...]
    ) -> bool:
        found = self._signature(declaration)
        return not found or parameters_for(*found, caller, arguments) is not None

    def _candidate(
        self,
        declaration: Declaration,
        caller: SourceFile,
        arguments: tuple[Ref, ...],
        actual: list[Value],
    ) -> _Candidate | None:
        if not (found := self._signature(declaration)):
            return None
        function, signature = found
        refs = parameters_for(function, signature, caller, arguments) or []
        types = [self.resolver.callables.typed(function, ref) for ref in refs]
        costs, is_reified = [], caller.language.reified_generics
        for position, (declared, value) in enumerate(zip(types, actual, strict=True)):
            is_pointer = _is_pointer(function, refs[position])
            if is_pointer and not self.resolver.assignability.may_point(value, declared):
                return None
            is_spread = signature.variadic and position >= len(signature.parameters) - 1
            cost = self.resolver.assignability.cost(declared, value, caller.language)
            # The argument may be the whole variadic array.
            if is_spread and not (cost and is_vague(value)):
                array = self.resolver.types.library_instance(
                    caller.language, caller.language.protocols.array_type, declared
                )
                whole = self.resolver.assignability.cost(array, value)
                if whole and whole.is_sure and len(actual) == len(signature.parameters):
                    types[position], cost, is_spread = array, whole, False
                cost = cost or whole
            if not cost:
                return None
            is_spread = is_spread and not (is_reified and cost.most == 0)
            costs.append(Cost(cost.least + _SPREAD, cost.most + _SPREAD) if is_spread else cost)
        is_generic = is_reified and bool(signature.generics)
        slack = is_generic, signature.variadic, len(signature.parameters)
        return _Candidate(declaration, types, costs, slack)

    def _signature(self, declaration: Value) -> tuple[Function, ex.Signature] | None:
        function = self.resolver.types.dereference(declaration)
        if not isinstance(function, Function):
            return None
        return function, self.resolver.callables.signatures_of(function)[0]

    def arity(self, declaration: Value) -> int | None:
        found = self._signature(declaration)
        return len(found[1].parameters) if found else None

    def generic_parameters(self, declaration: Value) -> list[bool]:
        """Whether each parameter's type is a type variable."""
        if not (found := self._signature(declaration)):
            return []
        typed = self.resolver.callables.typed
        return [isinstance(typed(found[0], ref), Variable) for ref in found[1].parameters]

    def have_same_parameters(self, one: Value, other: Value) -> bool:
        mine, theirs = self._signature(one), self._signature(other)
        if not mine or not theirs:
            return not mine and not theirs
        if len(mine[1].parameters) != len(theirs[1].parameters):
            return False
        if (
            mine[0].file.language.argument_labels == "required"
            and mine[1].labels != theirs[1].labels
        ):
            return False
        if mine[0].file.language.reified_generics and len(mine[1].generics) != len(
            theirs[1].generics
        ):
            return False
        typed = self.resolver.callables.typed
        pairs = zip(mine[1].parameters, theirs[1].parameters, strict=True)
        return all(may_be_equal(typed(mine[0], a), typed(theirs[0], b)) for a, b in pairs)

    def is_hidden(self, farther: Value, nearer: Value) -> bool:
        return any(self.have_same_parameters(farther, each) for each in options(nearer))

    def merged(self, nearer: Value, farther: Value) -> Value:
        return union(
            [nearer, *(each for each in options(farther) if not self.is_hidden(each, nearer))]
        )


def _is_pointer(function: Function, ref: Ref) -> bool:
    written = function.file.facts.expressions[ref]
    return type(written) is ex.Labelled and written.label == ex.POINTER


def _beats(one: _Candidate, other: _Candidate) -> bool:
    """Whether one overload surely matches every argument as well, and wins on one or on `slack`."""
    is_better = one.slack < other.slack
    pairs = zip(one.types, other.types, one.costs, other.costs, strict=True)
    for my_type, their_type, mine, theirs in pairs:
        if my_type is not UNKNOWN and my_type == their_type and mine.least <= theirs.least:
            is_better = is_better or mine.least < theirs.least
        elif mine.most <= theirs.least:
            is_better = is_better or mine.most < theirs.least
        else:
            return False
    return is_better


def _is_unsure(candidate: _Candidate) -> bool:
    return not all(cost.is_sure for cost in candidate.costs)


def _is_rival(namesake: Value, language: Language) -> bool:
    """Where types do not select overloads, a member that an external type might have wins only if
    the repository's cannot match. A macro that renames the function in some builds does not win.
    """
    if language.headers and isinstance(namesake, Declaration):
        return namesake.symbol.kind != "variable"
    is_by_name = language.extension_style == "members" and not language.retroactive_conformance
    return not (is_by_name and isinstance(namesake, External))
