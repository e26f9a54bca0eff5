"""Infers type arguments from the values that are passed."""

from codeweft_model import expressions as ex
from codeweft_model.expressions import Ref
from codeweft_sitter.resolve.core.argument_matching import parameters_for
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.substitution import variables
from codeweft_sitter.resolve.core.values import (
    NOTHING,
    UNKNOWN,
    Function,
    Object,
    Tuple,
    Union,
    Value,
    Variable,
    instance_of,
)
from codeweft_sitter.resolve.interface import ResolverComponent

_MAX_DEPTH = 4


class Inference(ResolverComponent):
    def of_call(
        self,
        function: Function,
        signature: ex.Signature,
        caller: SourceFile | None,
        arguments: tuple[Ref, ...],
    ) -> dict[str, Value]:
        """Infer the type variables in a signature's parameters from a call's arguments."""
        types = self.resolver.types
        inferred: dict[str, Value] = {}
        taking = parameters_for(function, signature, caller, arguments) if caller else None
        for parameter, argument in zip(taking or signature.parameters, arguments, strict=False):
            declared = types.dereference(types.evaluate_cached(function.file, parameter))
            if caller and (variables(declared) or isinstance(declared, Function)):
                self._unify(declared, types.value(caller, argument), inferred, _MAX_DEPTH)
        given = dict(function.generics)
        return {name: value for name, value in inferred.items() if name not in given}

    def unified(self, declared: Value, actual: Value) -> dict[str, Value]:
        """Infer the type variables in a type from a value of that type."""
        inferred: dict[str, Value] = {}
        self._unify(declared, actual, inferred, _MAX_DEPTH)
        return inferred

    def _unify(
        self, declared: Value, actual: Value, inferred: dict[str, Value], depth: int
    ) -> None:
        if depth == 0 or actual in (UNKNOWN, NOTHING):
            return
        result = self.resolver.calls.result
        pairs: list[tuple[Value, Value]] = []
        match declared, actual:
            case Variable(name, _, is_instance), _:
                inferred.setdefault(name, actual if is_instance else instance_of(actual))
            case Union(choices), _:
                # In `T | list[T]`, a list is not the `T`.
                ordered = sorted(choices, key=lambda choice: isinstance(choice, Variable))
                pairs = [(choice, actual) for choice in ordered]
            case _, Union(choices):
                pairs = [(declared, choice) for choice in choices]
            case Object(), Function() if self.resolver.callables.only_method(declared):
                pairs = [(result(declared), result(actual))]
            case Object(), _ if seen := self.resolver.ancestry.seen_as(actual, declared):
                pairs = list(zip(declared.arguments, seen[1], strict=False))
            case Tuple(items), Tuple(others):
                pairs = list(zip(items, others, strict=False))
            case Function(), _:
                pairs = [(result(declared), result(actual))]
        for pair in pairs:
            self._unify(*pair, inferred, depth - 1)
