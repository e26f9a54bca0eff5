"""What an expression can turn out to be."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from codeweft_model.expressions import Declared, Ref
from codeweft_model.facts import Facts, Symbol
from codeweft_sitter.language import Language

MAX_OPTIONS = 8
_MAX_SIZE = 256  # values in one value


class Unit:
    """A file's facts, as the resolver holds them. A prelude is a unit with no path."""

    def __init__(self, path: str, facts: Facts, language: Language) -> None:
        self.path = path
        self.facts = facts
        self.language = language

    @cached_property
    def symbols(self) -> dict[int, Symbol]:
        return {symbol.key: symbol for symbol in self.facts.symbols}

    @cached_property
    def values(self) -> dict[int, Ref]:
        """Each symbol's value, by its key. The last is the most complete."""
        return {e.symbol: e.value for e in self.facts.expressions if isinstance(e, Declared)}


class Value(Struct, frozen=True):
    pass


class Unknown(Value, frozen=True):
    """It may be anything, including something of the repository's."""


class Nothing(Value, frozen=True):
    """A null. It adds nothing to a union."""


UNKNOWN, NOTHING = Unknown(), Nothing()

# Type variables by name, with the values that they stand for.
Generics = tuple[tuple[str, Value], ...]


class External(Value, frozen=True):
    """Something from outside the repository. `opaque` means that what it holds may be ours."""

    name: str
    is_instance: bool = False
    opaque: bool = False


class Module(Value, frozen=True):
    """A file, or a folder that is a package. `package` is the name that its files declare."""

    path: str
    language: Language
    is_folder: bool = False
    package: str = ""


class Object(Value, frozen=True):
    """A type, or an instance of it."""

    unit: Unit
    namespace: int
    arguments: tuple[Value, ...] = ()
    is_instance: bool = False


class Function(Value, frozen=True):
    unit: Unit
    signatures: tuple[Ref, ...]
    namespace: int | None = None
    generics: Generics = ()


class Declaration(Value, frozen=True):
    """A symbol. Its value is worked out only if someone asks."""

    unit: Unit
    key: int
    ref: Ref
    generics: Generics = ()

    @property
    def symbol(self) -> Symbol:
        return self.unit.symbols[self.key]


class Variable(Value, frozen=True):
    """A type variable, or an instance of it."""

    name: str
    bound: Value
    is_instance: bool = False


class Template(Value, frozen=True):
    unit: Unit
    generics: tuple[str, ...]
    body: Ref


class TypeOf(Value, frozen=True):
    instance: Value


class Super(Value, frozen=True):
    unit: Unit
    namespace: int


class Tuple(Value, frozen=True):
    items: tuple[Value, ...]


class Union(Value, frozen=True):
    options: tuple[Value, ...]


_SIMPLE = frozenset({Unknown, Nothing, External, Module})


def options(value: Value) -> tuple[Value, ...]:
    return value.options if type(value) is Union else (value,)


def union(values: Iterable[Value]) -> Value:
    distinct = {option: None for value in values for option in options(value)}
    distinct.pop(NOTHING, None)
    if len(distinct) < 2:
        return next(iter(distinct), NOTHING)
    return Union(tuple(distinct)) if len(distinct) <= MAX_OPTIONS else UNKNOWN


def instance_of(value: Value) -> Value:
    match value:
        case Object(unit, namespace, arguments):
            return Object(unit, namespace, arguments, True)
        case Variable(name, bound):
            return Variable(name, bound, True)
        case External(name, _, opaque):
            return UNKNOWN if opaque else External(name, True)
        case TypeOf(instance):
            return instance
        case Tuple(items):
            return Tuple(tuple(map(instance_of, items)))
        case Union(choices):
            # Of a type and a value that share a name, the type is meant.
            types = [c for c in choices if not (isinstance(c, Object) and c.is_instance)]
            return union(map(instance_of, types or choices))
        case Function(unit, _, int(namespace)):
            return Object(unit, namespace, (), True)
        case Function() | Nothing():
            return value
    return UNKNOWN


def type_of(value: Value) -> Value:
    match value:
        case Object(unit, namespace, arguments, True):
            return Object(unit, namespace, arguments)
        case Variable(name, bound, True):
            return Variable(name, bound)
        case Unknown():
            return value
    return TypeOf(value)


def head(value: Value) -> object:
    """What identifies a type, whatever its arguments."""
    return (value.unit, value.namespace) if isinstance(value, Object) else value


def parts(value: Value) -> tuple[Value, ...]:
    """The values that a value is made of."""
    match value:
        case Object(arguments=inner) | Tuple(inner) | Union(inner):
            return inner
        case TypeOf(instance):
            return (instance,)
    return ()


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
        case Object(unit, namespace, arguments, is_instance):
            return Object(unit, namespace, (UNKNOWN,) * len(arguments), is_instance)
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
        case Object(unit, namespace, arguments, is_instance) if arguments:
            arguments = tuple(substitute(each, generics) for each in arguments)
            return Object(unit, namespace, arguments, is_instance)
        case Declaration(unit, key, ref, earlier):
            return Declaration(unit, key, ref, _then(earlier, generics))
        case Function(unit, signatures, namespace, earlier):
            return Function(unit, signatures, namespace, _then(earlier, generics))
        case Tuple(items):
            return Tuple(tuple(substitute(item, generics) for item in items))
        case Union(choices):
            return union(substitute(choice, generics) for choice in choices)
        case TypeOf(instance):
            return TypeOf(substitute(instance, generics))
    return value


def _then(earlier: Generics, later: Generics) -> Generics:
    if not earlier:
        return later
    bound = {name: substitute(value, later) for name, value in earlier}
    return (*bound.items(), *(pair for pair in later if pair[0] not in bound))


def is_outside(value: Value) -> bool:
    """Whether a value is known to have nothing of the repository's in it."""
    match value:
        case External(opaque=opaque):
            return not opaque
        case Object(unit=unit) if unit.path:
            return False
        case Object() | Tuple() | Union() | TypeOf() | Nothing():
            return all(map(is_outside, parts(value)))
    return False
