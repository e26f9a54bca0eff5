"""The values that rules see. A string is a `str`, with `UNKNOWN_PART` where it is not constant."""

from __future__ import annotations

from msgspec import Struct

from codeweft_model import terms as tm
from codeweft_model.endpoints import RouterKind, Span
from codeweft_model.graph import TYPE_KINDS, Address
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import Declaration, Module

UNTYPED = "?"  # the name of a parameter's value, if no call is known


class Expression(Struct, frozen=True, cache_hash=True):
    """A term that is not evaluated yet. `calls` has the call of each function around it.

    Under the negative id of a loop's variable, `calls` has the item that it stands for.
    """

    file: SourceFile
    id: int
    calls: tuple[tuple[int, Expression], ...] = ()
    depth: int = 0  # of the nesting in `calls`

    @property
    def term(self) -> tm.Term:
        return self.file.terms.table[self.id]

    def at(self, other: int) -> Expression:
        return Expression(self.file, other, self.calls, self.depth)


class Literal(Struct, frozen=True):
    """A list, a dict, an object or a struct that is written in place."""

    expression: Expression


class Code(Struct, frozen=True):
    """A function or a class of the repository. An anonymous function has no `symbol`."""

    file: SourceFile
    symbol: Declaration | None
    function: int | None = None  # its index in `Terms.functions`, if it is written in place
    calls: tuple[tuple[int, Expression], ...] = ()

    @property
    def is_class(self) -> bool:
        return self.symbol is not None and self.symbol.symbol.kind in TYPE_KINDS


class Block(Struct, frozen=True):
    """Code that is written in place, and has no symbol."""

    file: SourceFile
    span: Span


class Thing(Struct, frozen=True):
    """A library's function or object, or any value that is known only by where it comes from.

    A call of `a.B` gives a thing that is also named `a.B`, unless a rule says what it returns.
    """

    name: str
    id: str = ""  # the call that made it, or the variable or parameter that holds it
    receiver: Thing | None = None  # of a member
    fields: tuple[tuple[str, tuple[Value, ...]], ...] = ()
    router_kind: RouterKind | None = None  # that of the router which it was made from
    of_class: Code | None = None
    made: Expression | None = None  # the call of its constructor, if it has a class
    position: tuple[int, int] | None = None  # of a literal's entry in the current file


UNKNOWN = Thing("")

Value = str | Expression | Literal | Code | Block | Thing | Module


def address_of(declaration: Declaration) -> Address:
    return Address(declaration.file.path, declaration.key)


def id_of(declaration: Declaration) -> str:
    return f"{declaration.file.path}#{declaration.symbol.qualified}"


def span_of(function: tm.Function) -> Span:
    return function.line, function.column, *function.end
