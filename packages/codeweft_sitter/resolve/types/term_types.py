"""The inferred type of a term of the current file."""

from codeweft_model import expressions as ex
from codeweft_model import terms as tm
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import UNKNOWN, Function, Value, union
from codeweft_sitter.resolve.interface import ResolverInterface


def term_type(resolver: ResolverInterface, file: SourceFile, index: int) -> Value:
    types = resolver.types
    match file.terms.table[index]:
        case tm.Named(ref) | tm.Receiver(ref) | tm.Attribute(ref=ref):
            return types.value(file, ref)
        case tm.OneOf(choices):
            return union(term_type(resolver, file, each) for each in choices)
        case tm.Parameter(function, position):
            symbol = file.terms.functions[function].symbol
            return UNKNOWN if symbol is None else parameter_type(resolver, file, symbol, position)
        case tm.Call(callee):
            if lowered := file.calls.get(getattr(file.terms.table[callee], "ref", ex.OPAQUE)):
                return types.value(file, lowered)
            return resolver.calls.result(term_type(resolver, file, callee))
    return UNKNOWN


def parameter_type(resolver: ResolverInterface, file: SourceFile, key: int, position: int) -> Value:
    function = resolver.types.value(file, file.values.get(key, ex.OPAQUE))
    if isinstance(function, Function):
        for signature in resolver.callables.signatures_of(function):
            for ref in signature.parameters[position : position + 1]:
                return resolver.callables.typed(function, ref)
    return UNKNOWN
