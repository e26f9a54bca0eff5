"""How well a value matches a type, as far as overload resolution needs to know."""

from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.cost import NEVER, Cost
from codeweft_sitter.resolve.core.values import (
    NOTHING,
    UNKNOWN,
    External,
    Function,
    Object,
    Tuple,
    Union,
    Value,
    Variable,
    head,
    is_standard,
    parts,
)
from codeweft_sitter.resolve.interface import ResolverComponent

# An exact match costs nothing, and a subtype costs its inheritance distance.
_GENERIC, _ROOT, _CONVERTED = 70, 80, 90


_UNDECIDED, _INEXACT, _BY_CONVERSION = Cost(0, NEVER), Cost(1, NEVER), Cost(_CONVERTED, NEVER)


class Assignability(ResolverComponent):
    def cost(self, declared: Value, actual: Value, language: Language | None = None) -> Cost | None:
        """The cost of passing a value, or None if impossible. Conversions need `language`."""
        while (
            language
            and language.pointer_arithmetic
            and self._is(actual, "array_type")
            and parts(actual)
        ):
            actual = parts(actual)[0]
        if isinstance(declared, Union):
            costs = (self.cost(each, actual, language) for each in declared.options)
            return min(filter(None, costs), default=None)
        if isinstance(declared, Variable):
            return self._to_variable(declared, actual, language)
        if self._is(declared, "root_type"):
            return (
                Cost(0, 0)
                if head(actual) == head(declared)
                else Cost(0 if is_vague(actual) else _ROOT, _ROOT)
            )
        while isinstance(actual, Variable):
            actual = actual.bound if actual.is_instance else UNKNOWN
        if declared in (UNKNOWN, NOTHING) or is_vague(actual):
            return _UNDECIDED
        found = self._between(declared, actual, language)
        return found or (_BY_CONVERSION if language and language.implicit_conversions else None)

    def may_point(self, actual: Value, declared: Value) -> bool:
        """A constructor may make an object of a string literal, but never a pointer to one."""
        while self._is(actual, "array_type") and parts(actual):
            actual = parts(actual)[0]
        is_plain = self._inherits(actual, "primitive_type") and not self._is(actual, "null_type")
        is_class = isinstance(declared, Object) and not self._inherits(declared, "primitive_type")
        return not (is_plain and is_class)

    def _to_variable(
        self, declared: Variable, actual: Value, language: Language | None
    ) -> Cost | None:
        if declared.bound is UNKNOWN and language and language.reified_generics:
            return _INEXACT if actual == NOTHING else Cost(0, 0)
        if declared.bound is UNKNOWN:
            return Cost(0 if is_vague(actual) else _GENERIC, _GENERIC)
        found = self.cost(declared.bound, actual, language)
        return found and Cost(found.least + 1, min(found.most + 1, NEVER))

    def _between(self, declared: Value, actual: Value, language: Language | None) -> Cost | None:
        is_primitive = self._inherits(declared, "primitive_type")
        if actual == NOTHING:
            return None if is_primitive else _INEXACT
        if isinstance(actual, Function):
            return self._for_function(declared, actual)
        if isinstance(actual, Tuple):
            return _UNDECIDED if isinstance(declared, Tuple | External) else None
        if isinstance(actual, External):
            if isinstance(declared, External):
                return Cost(0, 0) if _bare(declared) == _bare(actual) else _INEXACT
            return _INEXACT if is_standard(declared) and not self._is_sealed(declared) else None
        if not isinstance(actual, Object):
            return _UNDECIDED
        ancestry = self.resolver.ancestry
        if isinstance(declared, Object) and (seen := ancestry.seen_as(actual, declared)):
            if self._is(declared, "array_type") and declared.arguments and seen[1]:
                return self._for_items(declared.arguments[0], seen[1][0])
            return Cost(seen[0], seen[0])
        if is_primitive and self._inherits(actual, "primitive_type"):
            return _BY_CONVERSION if language else None
        line = ancestry.ancestors(actual.file, actual.namespace)
        if isinstance(declared, External):
            names = [_bare(each) if isinstance(each, External) else "" for each in line]
            if _bare(declared) in names:
                return Cost(names.index(_bare(declared)), names.index(_bare(declared)))
            # The declared type can only be at or above the first external ancestor.
            theirs = (n for n, a in enumerate(line) if is_standard(a) or not isinstance(a, Object))
            first = next(theirs, None)
            return None if first is None or self._is_sealed(actual) else Cost(max(first, 1), NEVER)
        outside = [each for each in line if not isinstance(each, Object)]
        is_foreign = is_standard(declared) and not self._is_sealed(declared)
        return _INEXACT if UNKNOWN in outside or (outside and is_foreign) else None

    def _for_items(self, declared: Value, actual: Value) -> Cost | None:
        """Compare element types: an array of numbers is not an array of wider numbers."""
        found = self.cost(declared, actual)
        return None if found and found.least and self._inherits(actual, "primitive_type") else found

    def _for_function(self, declared: Value, actual: Function) -> Cost | None:
        callables = self.resolver.callables
        expected = list(callables.functions(declared))
        if not expected:
            return _INEXACT if isinstance(declared, External) else None
        counts = [
            {
                n
                for s in callables.signatures_of(f)
                for n in range(s.required, len(s.parameters) + 1)
            }
            for f in (expected[0], actual)
        ]
        return Cost(0, 0) if counts[0] & counts[1] else _INEXACT

    def _is_sealed(self, declared: Value) -> bool:
        return any(
            self._inherits(declared, each) for each in ("primitive_type", "text_type", "array_type")
        )

    def _is(self, value: Value, protocol: str) -> bool:
        if not isinstance(value, Object) or value.file.path:
            return False
        name = value.file.facts.namespaces[value.namespace].name
        return bool(name == getattr(value.file.language.protocols, protocol))

    def _inherits(self, value: Value, protocol: str) -> bool:
        if not isinstance(value, Object) or value.file.path:
            return False
        line = self.resolver.ancestry.ancestors(value.file, value.namespace)
        return any(self._is(each, protocol) for each in line)

    def wider(self, operands: list[Value]) -> Value:
        """The result type of arithmetic."""
        for each in operands:
            if self._is(each, "text_type"):
                return each
        if all(self._inherits(each, "primitive_type") for each in operands):
            for each in operands:
                if all(
                    isinstance(each, Object) and self.resolver.ancestry.seen_as(o, each)
                    for o in operands
                ):
                    return each
        return UNKNOWN


def may_be_equal(one: Value, other: Value) -> bool:
    if any(each == UNKNOWN or isinstance(each, Variable) for each in (one, other)):
        return True
    if isinstance(one, Object) and isinstance(other, Object):
        same = head(one) == head(other)
        if not (one.arguments and other.arguments):
            return same
    else:
        same = one == other if isinstance(one, External) else type(one) is type(other)
    mine, theirs = parts(one), parts(other)
    return same and len(mine) == len(theirs) and all(map(may_be_equal, mine, theirs))


def is_vague(value: Value) -> bool:
    """Whether a value's type is unknown, as after a call into external code."""
    if isinstance(value, External):
        return value.opaque or not value.is_instance or "(" in value.name
    if isinstance(value, Variable):
        return is_vague(value.bound)
    return (
        value is UNKNOWN
        or isinstance(value, Union)
        or (isinstance(value, Object) and not value.is_instance)
    )


def _bare(value: External) -> str:
    return value.name.rpartition(".")[2]
