"""The values that flow, and the context in which a term is evaluated."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct

from codeweft_model import terms as tm
from codeweft_model.graph import Address
from codeweft_model.terms import Id
from codeweft_sitter.resolve.core.values import Object
from codeweft_sitter.resolve.flow.file_terms import FileTerms

# Past these, a set of values is unknown.
MAX_VALUES, _MAX_STRINGS = 160, 24
_MAX_CONTEXT = 3  # the calls that a frame remembers


class Item(Struct, frozen=True, cache_hash=True):
    pass


class Frame(Item, frozen=True):
    """One run of a function. What it does not say may come from any caller."""

    file: FileTerms
    function: int
    call: Place | None
    receiver: Value | None
    outer: Frame | None  # where the function was made
    depth: int


class Place(Item, frozen=True):
    """A term in a context."""

    file: FileTerms
    index: Id
    frame: Frame | None = None

    @property
    def term(self) -> tm.Term:
        return self.file.table[self.index]

    @property
    def call(self) -> tm.Call:
        return self.file.calls[self.index]

    def at(self, index: Id) -> Place:
        return Place(self.file, index, self.frame)


class Value(Item, frozen=True):
    pass


class Unknown(Value, frozen=True):
    """Anything that is not tracked."""


class String(Value, frozen=True):
    text: str
    is_prefix: bool = False


class Function(Value, frozen=True):
    file: FileTerms
    index: int
    outer: Frame | None = None
    receiver: Value | None = None
    origin: Address | None = None  # the symbol that used it as a value
    is_decorated: bool = False  # it is being passed to its decorator
    is_override: bool = False  # a `dispatches` edge leads to it from another of the values


class Class(Value, frozen=True):
    type: Object
    is_exact: bool = True


class Instance(Value, frozen=True):
    """With no call that `made` it, it may be any instance of the type or of a subtype."""

    type: Object
    made: Place | None = None

    @property
    def is_exact(self) -> bool:
        return self.made is not None


class Literal(Value, frozen=True):
    """The items of a literal, or the arguments of a call from position `start` on."""

    place: Place
    start: int = 0


class Added(Value, frozen=True):
    """The part of a collection that one write adds: the value at `place`, under nested keys."""

    keys: tuple[Id | None, ...]
    place: Place


class Pairs(Value, frozen=True):
    """A dict seen as its pairs of key and item, as one such pair, or as its items alone."""

    of: Value
    has_keys: bool = True
    is_one: bool = False


Values = tuple[Value, ...]
UNKNOWN: Values = (Unknown(),)


def union(sets: Iterable[Values]) -> Values:
    """Values keep their order, so that no result depends on a hash."""
    found = tuple({value: None for values in sets for value in values})
    if len(found) <= _MAX_STRINGS:
        return found
    others = tuple(value for value in found if type(value) is not String)
    if len(found) - len(others) > _MAX_STRINGS:
        found = tuple(dict.fromkeys(others + UNKNOWN))
    return found if len(found) <= MAX_VALUES else UNKNOWN


def frame_of(function: Function, call: Place | None) -> Frame:
    """The frame of a call. A context that grows too deep is forgotten."""
    receiver, outer = function.receiver, function.outer
    if call and _depth(call.frame) >= _MAX_CONTEXT:
        call = Place(call.file, call.index)
    made = receiver.made if type(receiver) is Instance else None
    if type(receiver) is Instance and made and _depth(made.frame) >= _MAX_CONTEXT:
        made = Place(made.file, made.index)
        receiver = Instance(receiver.type, made)
    outer = outer if _depth(outer) < _MAX_CONTEXT else None
    depth = 1 + max(map(_depth, (outer, *(each.frame for each in (call, made) if each))))
    return Frame(function.file, function.index, call, receiver, outer, depth)


def _depth(frame: Frame | None) -> int:
    return frame.depth if frame else 0
