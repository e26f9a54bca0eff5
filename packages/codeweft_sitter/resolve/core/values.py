"""The values that expressions evaluate to."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct

from codeweft_model.expressions import Ref
from codeweft_model.facts import Symbol
from codeweft_model.graph import CALLABLE_KINDS
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.source_file import SourceFile

MAX_OPTIONS = 8
_MAX_OVERLOADS = 100


class Value(Struct, frozen=True):
    pass


class Unknown(Value, frozen=True):
    """An unknown value. It may be anything, including a symbol of the repository."""


class Nothing(Value, frozen=True):
    """A null. It adds nothing to a union."""


UNKNOWN, NOTHING = Unknown(), Nothing()

# Type variables by name, with the values that they stand for.
Generics = tuple[tuple[str, Value], ...]


class External(Value, frozen=True):
    """A value from outside the repository. If `opaque`, it may contain repository values."""

    name: str
    is_instance: bool = False
    opaque: bool = False


class Module(Value, frozen=True):
    """A file, or a folder that is a package. `package` is the name that its files declare."""

    path: str
    language: Language
    is_folder: bool = False
    package: str = ""


class SharedNamespace(Value, frozen=True):
    """A namespace to which any file can add."""

    name: str


class Object(Value, frozen=True):
    """A type, or an instance of it."""

    file: SourceFile
    namespace: int
    arguments: tuple[Value, ...] = ()
    is_instance: bool = False


class Function(Value, frozen=True):
    file: SourceFile
    signatures: tuple[Ref, ...]
    namespace: int | None = None
    generics: Generics = ()


class Declaration(Value, frozen=True):
    """A symbol. Its value is evaluated lazily."""

    file: SourceFile
    key: int
    ref: Ref
    generics: Generics = ()

    @property
    def symbol(self) -> Symbol:
        return self.file.symbols[self.key]


class Variable(Value, frozen=True):
    """A type variable, or an instance of it."""

    name: str
    bound: Value
    is_instance: bool = False


class Template(Value, frozen=True):
    file: SourceFile
    generics: tuple[str, ...]
    body: Ref


class TypeOf(Value, frozen=True):
    instance: Value


class Super(Value, frozen=True):
    file: SourceFile
    namespace: int
    is_instance: bool = True


class Tuple(Value, frozen=True):
    items: tuple[Value, ...]


class Union(Value, frozen=True):
    options: tuple[Value, ...]


def options(value: Value) -> tuple[Value, ...]:
    return value.options if type(value) is Union else (value,)


def union(values: Iterable[Value]) -> Value:
    distinct = {option: None for value in values for option in options(value)}
    distinct.pop(NOTHING, None)
    if len(distinct) < 2:
        return next(iter(distinct), NOTHING)
    is_few = len(distinct) <= MAX_OPTIONS or (
        len(distinct) <= _MAX_OVERLOADS
        and all(type(each) in (Declaration, External) for each in distinct)
    )
    return Union(tuple(distinct)) if is_few else UNKNOWN


def declarations(value: Value | None) -> list[Declaration]:
    return [each for each in options(value) if type(each) is Declaration] if value else []


def is_function(value: Value) -> bool:
    return type(value) is Declaration and value.symbol.kind in CALLABLE_KINDS


def is_standard(value: Value) -> bool:
    """Whether it is a type that a prelude declares, or an instance of one."""
    return isinstance(value, Object) and not value.file.path


def instance_of(value: Value) -> Value:
    match value:
        case Object(file, namespace, arguments):
            return Object(file, namespace, arguments, True)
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
        case Function(file, _, int(namespace)):
            return Object(file, namespace, (), True)
        case Function() | Nothing():
            return value
        case Module(_, language) if language.first_class_types:
            return value
    return UNKNOWN


def type_of(value: Value) -> Value:
    match value:
        case Object(file, namespace, arguments, True):
            return Object(file, namespace, arguments)
        case Variable(name, bound, True):
            return Variable(name, bound)
        case Unknown():
            return value
    return TypeOf(value)


def head(value: Value) -> object:
    """The identity of a type, without its type arguments."""
    if not isinstance(value, Object):
        return value
    held = value.file.facts.namespaces[value.namespace]
    if not value.file.path and held.name:  # the languages of a family share their standard types
        language = value.file.language
        return language.family, held.name, language.reified_generics and len(held.generics)
    return (value.file, value.namespace) if held.space is None else held.space


def parts(value: Value) -> tuple[Value, ...]:
    """The values that a value is made of."""
    match value:
        case Object(arguments=inner) | Tuple(inner) | Union(inner):
            return inner
        case TypeOf(instance):
            return (instance,)
    return ()


def is_outside(value: Value) -> bool:
    """Whether a value is known to contain nothing from the repository."""
    match value:
        case External(opaque=opaque):
            return not opaque
        case Object(file=file) if file.path:
            return False
        case Object() | Tuple() | Union() | TypeOf() | Nothing():
            return all(map(is_outside, parts(value)))
    return False
