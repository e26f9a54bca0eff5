"""Filters the declarations of one name down to those that a reference can mean."""

from codeweft_model import expressions as ex
from codeweft_model.expressions import ExpectedKind
from codeweft_model.graph import CALLABLE_KINDS, TYPE_KINDS
from codeweft_sitter.resolve.core.values import (
    Declaration,
    Module,
    SharedNamespace,
    Value,
    declarations,
    is_function,
    options,
    union,
)


def is_module(value: Value) -> bool:
    return type(value) is Declaration and value.symbol.kind == "module"


def wanted(value: Value | None, wants: ExpectedKind) -> Value | None:
    """The candidates that are of the expected kind."""
    if not wants or value is None:
        return value
    kept = [each for each in options(value) if _is_wanted(each, wants)]
    if len(kept) > 1 and wants in ("type", "result") and any(map(is_module, kept)):
        # A type and an object may share a name.
        types: list[Value] = [d for d in declarations(value) if d.symbol.kind in TYPE_KINDS]
        kept = (types or kept) if wants == "type" else [each for each in kept if each not in types]
    return union(kept) if kept else None


def generic_count(declaration: Declaration) -> int:
    """How many type parameters it has."""
    facts = declaration.file.facts
    value = facts.expressions[declaration.ref]
    if isinstance(value, ex.Function) and is_function(declaration):
        value = facts.expressions[value.signatures[0]]
    if isinstance(value, ex.Type):
        return len(facts.namespaces[value.namespace].generics)
    return len(value.generics) if isinstance(value, ex.Template | ex.Signature) else 0


def taking(value: Value, count: int) -> Value | None:
    """The candidates that take this many type arguments. A function may infer its own."""
    kept = [
        each
        for each in options(value)
        if type(each) is not Declaration
        or generic_count(each) == count
        or (is_function(each) and not count)
    ]
    return union(kept) if kept else None


def kinds_to_try(wants: ExpectedKind) -> tuple[ExpectedKind, ...]:
    """A callee that is neither a function nor a type may be a variable that holds one."""
    if wants == "operand":
        return "value", ""
    return (wants, "") if wants == "callee" else (wants,)


def _is_wanted(value: Value, wants: ExpectedKind) -> bool:
    if wants == "result":
        return True
    if not isinstance(value, Declaration):
        return wants in ("type", "value") or not isinstance(value, Module | SharedNamespace)
    kind = value.symbol.kind
    is_type = kind in TYPE_KINDS or kind in ("namespace", "module")
    if wants in ("type", "term"):
        return is_type == (wants == "type")
    return (kind in CALLABLE_KINDS) == (wants != "value") or (wants == "callee" and is_type)
