"""The type produced by indexing, destructuring, iterating over or unwrapping a value."""

from codeweft_model import expressions as ex
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.substitution import substitute
from codeweft_sitter.resolve.core.values import (
    NOTHING,
    UNKNOWN,
    External,
    Function,
    Nothing,
    Object,
    Template,
    Tuple,
    Value,
    declarations,
    instance_of,
    is_outside,
    options,
    type_of,
    union,
)
from codeweft_sitter.resolve.interface import TypesInterface


def indexed(types: TypesInterface, file: SourceFile, index: ex.Index) -> Value:
    def arguments() -> tuple[Value, ...]:
        return tuple(instance_of(types.value(file, each)) for each in index.arguments)

    def one(value: Value) -> Value:
        if isinstance(value, External) and not value.is_instance:
            stub = types.resolver.stubs.named(file.language, value.name)
            if isinstance(stub, Object):
                return types.resolver.stubs.specialised(stub, arguments())
        match value:
            case Object(is_instance=False):
                return _specialised(value, arguments())
            case Template(home, names, body):
                given = arguments() + (NOTHING,) * len(names)
                generics = tuple(zip(names, given, strict=False))
                return substitute(types.dereference(types.evaluate_cached(home, body)), generics)
            case Function():
                return types.resolver.callables.specialised(value, arguments())
            case External(is_instance=False, opaque=False) if not file.language.closed_types:
                # It may be a container of anything, or a type that wraps a repository type.
                is_type = value.name.rpartition(".")[2][:1].isupper()
                return value if is_type and all(map(is_outside, arguments())) else UNKNOWN
            case External() if file.language.closed_types:
                return value if all(map(is_outside, arguments())) else UNKNOWN
            case Nothing():
                return value
        if isinstance(value, Tuple) and len(set(value.items)) > 1:
            return UNKNOWN  # numeric literals are not recorded
        language = file.language
        sequence = as_sequence(types, language, value)
        return protocol(
            types, sequence, language.protocols.index, optional=language.pointer_arithmetic
        )

    written = file.facts.expressions[index.of]
    if isinstance(written, ex.Name | ex.Member) and written.wants == "result":
        called = types.resolver.overloads.taking_nothing(types.named(file, index.of))
        if called:  # by its mere name and type arguments, as in `empty[A]`
            return types.resolver.calls.result(one(types.dereference(called)))
    return union(map(one, options(types.value(file, index.of))))


def unpacked(types: TypesInterface, file: SourceFile, item: ex.Item) -> Value:
    def part(value: Value) -> Value:
        if isinstance(value, Tuple):
            return value.items[item.position] if item.position < len(value.items) else UNKNOWN
        if isinstance(value, Object) and file.language.pointer_arithmetic:
            return _field_at(types, value, item.position)
        if not file.language.protocols.iterate:  # as in `value, ok := m[key]`
            return value if item.position == 0 else UNKNOWN
        for method in file.language.protocols.iterate:
            value = protocol(types, value, method)
        return value

    return union(map(part, options(types.value(file, item.of))))


def passed_through(types: TypesInterface, file: SourceFile, through: ex.Through) -> Value:
    value = union(
        as_sequence(types, file.language, option) if not through.optional else option
        for option in options(types.value(file, through.of))
    )
    return protocol(types, value, through.method, through.optional)


def protocol(types: TypesInterface, value: Value, method: str, optional: bool = False) -> Value:
    results = []
    for option in options(value):
        found = types.resolver.members.declared(option, method)
        if found and not (isinstance(option, Object) and not option.is_instance):
            results.append(types.resolver.calls.result(types.dereference(found)))
        else:
            results.append(option if optional or option == NOTHING else UNKNOWN)
    return union(results)


def as_sequence(types: TypesInterface, language: Language, value: Value) -> Value:
    if isinstance(value, Tuple):
        items = union(value.items)
        return types.library_instance(language, language.protocols.tuple_type, items)
    return value


def _field_at(types: TypesInterface, record: Object, position: int) -> Value:
    names = types.project.names(record.file, record.namespace)
    every = (types.resolver.members.declared(record, name) for name in names)
    fields = [d for each in every for d in declarations(each) if d.symbol.kind == "field"]
    return fields[position] if position < len(fields) else UNKNOWN


def _specialised(generic: Object, arguments: tuple[Value, ...]) -> Value:
    file = generic.file
    name = file.facts.namespaces[generic.namespace].name
    is_tuple = not file.path and name == file.language.protocols.tuple_type
    if is_tuple and len(arguments) > 1 and arguments[-1] != NOTHING:
        return type_of(Tuple(arguments))
    return Object(file, generic.namespace, arguments)
