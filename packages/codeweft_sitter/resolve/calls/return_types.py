"""The return type of a call, and the expected type of each argument."""

from codeweft_model import expressions as ex
from codeweft_model.expressions import Ref
from codeweft_sitter.resolve.core.argument_matching import parameter_at
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.substitution import substitute, variables
from codeweft_sitter.resolve.core.values import (
    NOTHING,
    UNKNOWN,
    External,
    Function,
    Object,
    TypeOf,
    Value,
    Variable,
    head,
    instance_of,
    is_function,
    is_outside,
    options,
    union,
)
from codeweft_sitter.resolve.interface import ResolverComponent


class Calls(ResolverComponent):
    """`caller` is the current file. `arguments` are indexes into its expression table."""

    def result(
        self, callee: Value, caller: SourceFile | None = None, arguments: tuple[Ref, ...] = ()
    ) -> Value:
        return union([self._result(each, caller, arguments) for each in options(callee)])

    def made(self, caller: SourceFile, call: ex.Call) -> Value:
        """The result of a call in the current file."""
        callee = self.callee(caller, call.callee, call.arguments)
        if not caller.language.overloads:
            return self.result(callee, caller, call.arguments)
        results = [self._result(each, caller, call.arguments) for each in options(callee)]
        return results[0] if len(set(map(head, results))) == 1 else UNKNOWN

    def callee(self, caller: SourceFile, ref: Ref, arguments: tuple[Ref, ...]) -> Value:
        types, callables = self.resolver.types, self.resolver.callables
        if not caller.language.overloads:
            return types.value(caller, ref)
        applied = caller.facts.expressions[ref]
        given: tuple[Ref, ...] = ()
        if isinstance(applied, ex.Index) and any(
            map(is_function, options(types.evaluate(caller, applied.of)))
        ):
            ref, given = applied.of, applied.arguments
        chosen = types.dereference(
            self.resolver.overloads.choose(types.evaluate(caller, ref), caller, arguments)
        )
        generics = tuple(types.instance(types.value(caller, each)) for each in given)
        return union(
            callables.specialised(f, generics) if given and isinstance(f, Function) else f
            for f in options(chosen)
        )

    def _result(
        self, callee: Value, caller: SourceFile | None, arguments: tuple[Ref, ...]
    ) -> Value:
        match callee:
            case Object(is_instance=False):
                return self._constructed(callee, caller, arguments)
            case Variable(is_instance=False) | TypeOf():
                return instance_of(callee)
            case External():
                return self._external_result(callee, caller, arguments)
            case Function(file, _, int(namespace)) if self._is_constructor(callee):
                return Object(file, namespace, (), True)
        able = self.resolver.callables.signatures(callee, len(arguments) if caller else None)
        results = [self._returned(*each, caller, arguments) for each in able]
        # Overloads are not selected by type here, so their return types must agree.
        if len({head(result) for result in results}) == 1:
            return results[0]
        return NOTHING if callee == NOTHING else UNKNOWN

    def _is_constructor(self, function: Function) -> bool:
        [signature, *_] = self.resolver.callables.signatures_of(function)
        returns = self.resolver.types.evaluate_cached(function.file, signature.returns)
        return not function.file.language.constructs_without_new and returns == UNKNOWN

    def _external_result(
        self, callee: External, caller: SourceFile | None, arguments: tuple[Ref, ...]
    ) -> Value:
        stub = self.resolver.stubs.named(caller.language, callee.name) if caller else None
        if isinstance(stub, Function):
            return self._result(stub, caller, arguments)
        if not caller or callee.opaque:
            return UNKNOWN
        if caller.language.closed_types:  # only a generic could return a repository value
            values = (self.resolver.types.value(caller, each) for each in arguments)
            return External(f"{callee.name}()", True) if all(map(is_outside, values)) else UNKNOWN
        is_class = callee.name.rpartition(".")[2][:1].isupper() and not callee.is_instance
        return External(callee.name, True) if is_class else UNKNOWN

    def _constructed(
        self, made: Object, caller: SourceFile | None, arguments: tuple[Ref, ...]
    ) -> Value:
        names = self.resolver.ancestry.parameters(made.file, made.namespace)
        if made.arguments or not names:
            return instance_of(made)
        callables, inference = self.resolver.callables, self.resolver.inference
        inferred: dict[str, Value] = {}
        for function, signature in callables.signatures(made, len(arguments)):
            inferred = inference.of_call(function, signature, caller, arguments) | inferred
        return Object(
            made.file, made.namespace, tuple(inferred.get(n, UNKNOWN) for n in names), True
        )

    def expected(
        self, callee: Value, position: int, caller: SourceFile, arguments: tuple[Ref, ...]
    ) -> Value:
        """The type of a parameter. Among several, the first function type is chosen, because a
        lambda's parameter types are inferred from it.
        """
        callables, inference = self.resolver.callables, self.resolver.inference
        found = []
        for option in options(callee):
            for function, signature in callables.signatures(option, len(arguments) or None):
                if ref := parameter_at(function, signature, position, caller, arguments):
                    inferred = inference.of_call(function, signature, caller, arguments)
                    found.append(
                        substitute(callables.typed(function, ref), tuple(inferred.items()))
                    )
        functions = [v for v in found if any(callables.is_callback(o) for o in options(v))]
        if functions and not caller.language.overloads:
            return functions[0]
        found = functions or found
        return found[0] if len(set(found)) == 1 else UNKNOWN

    def _returned(
        self,
        function: Function,
        signature: ex.Signature,
        caller: SourceFile | None,
        arguments: tuple[Ref, ...],
    ) -> Value:
        types, inference = self.resolver.types, self.resolver.inference
        declared = types.dereference(types.evaluate_cached(function.file, signature.returns))
        is_generic = (
            isinstance(declared, Function)
            or set(variables(declared)) - dict(function.generics).keys()
        )
        inferred = inference.of_call(function, signature, caller, arguments) if is_generic else {}
        return substitute(declared, function.generics + tuple(inferred.items()))
