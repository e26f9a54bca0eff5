"""Substitutes type variables, and limits the size of the result."""

from msgspec.structs import replace

from codeweft_sitter.resolve.core.values import (
    UNKNOWN,
    Declaration,
    External,
    Function,
    Generics,
    Module,
    Nothing,
    Object,
    SharedNamespace,
    Tuple,
    TypeOf,
    Union,
    Unknown,
    Value,
    Variable,
    parts,
    type_of,
    union,
)

_MAX_SIZE = 256  # the most values that may be nested in one value
_SIMPLE = frozenset({Unknown, Nothing, External, Module, SharedNamespace})


def bounded(value: Value) -> Value:
    """A value, without its type arguments if they are too many: each `x = (x, x)` doubles them."""
    if type(value) in _SIMPLE or not (pending := _contents(value)):
        return value
    for _ in range(_MAX_SIZE):
        pending += _contents(pending.pop())
        if not pending:
            return value
    return _bare(value)


def _contents(value: Value) -> list[Value]:
    """Every value that is held directly. This runs often, and `match` is slow."""
    if type(value) is Object:
        return [*value.arguments]
    if type(value) is Declaration or type(value) is Function:
        return [each for _, each in value.generics]
    if type(value) is Variable:
        return [value.bound]
    return [*parts(value)] if type(value) in (Tuple, Union, TypeOf) else []


def _bare(value: Value) -> Value:
    match value:
        case Object(file, namespace, arguments, is_instance):
            return Object(file, namespace, (UNKNOWN,) * len(arguments), is_instance)
        case Declaration() | Function():
            return replace(value, generics=tuple((name, UNKNOWN) for name, _ in value.generics))
        case Union(choices):
            return union(map(_bare, choices))
    return UNKNOWN


def variables(value: Value) -> list[str]:
    if isinstance(value, Variable):
        return [value.name]
    return [name for part in parts(value) for name in variables(part)]


def substitute(value: Value, generics: Generics) -> Value:
    if not generics:
        return value
    match value:
        case Variable(name, _, is_instance):
            for each, replacement in generics:
                if each == name:
                    return replacement if is_instance else type_of(replacement)
        case Object(file, namespace, arguments, is_instance) if arguments:
            arguments = tuple(substitute(each, generics) for each in arguments)
            return Object(file, namespace, arguments, is_instance)
        case Declaration(file, key, ref, earlier):
            return Declaration(file, key, ref, _composed(earlier, generics))
        case Function(file, signatures, namespace, earlier):
            return Function(file, signatures, namespace, _composed(earlier, generics))
        case Tuple(items):
            return Tuple(tuple(substitute(item, generics) for item in items))
        case Union(choices):
            return union(substitute(choice, generics) for choice in choices)
        case TypeOf(instance):
            return TypeOf(substitute(instance, generics))
    return value


def _composed(earlier: Generics, later: Generics) -> Generics:
    if not earlier:
        return later
    bound = {name: substitute(value, later) for name, value in earlier}
    return (*bound.items(), *(pair for pair in later if pair[0] not in bound))
