"""A file's terms, with the indexes that the flow of values needs."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from codeweft_model import expressions as ex
from codeweft_model import terms as tm
from codeweft_model.graph import Address
from codeweft_model.terms import Id
from codeweft_sitter.resolve.core.source_file import SourceFile

# What a term's value depends on, as bits.
_PARAMETER, _RUN = 1, 2
ORDINAL_BITS = 20


class Write(NamedTuple):
    """`root[keys…] = value`. Appending to a list has the key None."""

    root: Id
    keys: tuple[Id | None, ...]
    value: Id
    owner: int


class FileTerms:
    def __init__(self, source: SourceFile) -> None:
        self.source = source
        self.syntax = source.language.values
        self.functions = source.terms.functions
        self.variables = source.terms.variables
        self.function_of = {f.symbol: at for at, f in enumerate(self.functions) if f.symbol}
        self.table = list(source.terms.table)
        self._known_inputs: dict[Id, int] = {}
        for decoration in source.terms.decorations:
            self._apply(decoration)

    def _apply(self, decoration: tm.Decoration) -> None:
        """Add the call that passes a symbol to its decorator. An annotation is not called."""
        value, source = self.table[decoration.value], self.source
        if type(value) is tm.Call and value.kind == "decorator":
            return
        if decoration.symbol in self.function_of:
            self.table.append(tm.Closure(self.function_of[decoration.symbol]))
        elif decoration.symbol in source.values:
            self.table.append(tm.Named(source.values[decoration.symbol]))
        else:
            return
        site, argument = source.facts.sites[decoration.site], Id(len(self.table) - 1)
        index = tm.NO_SITE if type(value) is tm.Call else decoration.site
        place = index, source.symbols[decoration.symbol].parent, site.line, site.column
        self.table.append(tm.Call(decoration.value, (argument,), *place, (), "decorator"))

    @cached_property
    def calls(self) -> dict[Id, tm.Call]:
        return {Id(at): term for at, term in enumerate(self.table) if type(term) is tm.Call}

    @cached_property
    def listed_calls(self) -> dict[int, Id]:
        """The calls, by their entries in a summary."""
        owners = (call.owner for call in self.calls.values())
        return dict(zip(entries(owners), self.calls, strict=True))

    @cached_property
    def listed_writes(self) -> dict[int, Write]:
        owners = (write.owner for write in self.writes)
        return dict(zip(entries(owners), self.writes, strict=True))

    def is_added(self, index: int) -> bool:
        """Whether a term is part of the call of a decorator."""
        return index >= len(self.source.terms.table)

    def names_function(self, term: tm.Named | tm.Attribute) -> bool:
        named = self.source.facts.expressions[term.ref]
        return type(named) is ex.Declared and named.symbol in self.function_of

    def operation(self, call: tm.Call) -> tuple[str, Id]:
        """What a call does if it is a method of a standard collection, and its receiver."""
        callee = self.table[call.callee]
        if type(callee) is tm.Attribute:
            return self.syntax.methods.get(callee.name, ""), callee.of
        return "", tm.UNTRACKED

    @cached_property
    def writes(self) -> list[Write]:
        """Assignments to members and elements, and the calls that add to a collection."""
        found = [self._write(s.target, (), s.value, s.owner) for s in self.source.terms.stores]
        for call in self.calls.values():
            operation, receiver = self.operation(call)
            if not (operation and call.arguments):
                continue
            first, last = call.arguments[0], call.arguments[-1]
            if operation == "add":
                found.append(self._write(receiver, (None,), last, call.owner))
            elif operation == "merge" and not call.labels:
                found.append(self._write(receiver, (), first, call.owner))
            elif operation in ("set", "get_or_set") and len(call.arguments) == 2:
                found.append(self._write(receiver, (first,), last, call.owner))
        return [each for each in found if each.value != tm.SCALAR]

    def _write(self, target: Id, keys: tuple[Id | None, ...], value: Id, owner: int) -> Write:
        term = self.table[target]
        if type(term) is tm.Element:
            return self._write(term.of, (term.key, *keys), value, owner)
        if type(term) is tm.Call and term.arguments:
            operation, receiver = self.operation(term)
            if operation in ("get", "get_or_set"):
                return self._write(receiver, (term.arguments[0], *keys), value, owner)
        if type(term) is tm.OneOf:  # as in `(table[key] || []).push(value)`
            return self._write(term.options[0], keys, value, owner)
        return Write(target, keys, value, owner)

    @cached_property
    def writes_to(self) -> dict[Id, list[Write]]:
        found: dict[Id, list[Write]] = {}
        for write in self.writes:
            found.setdefault(write.root, []).append(write)
        return found

    def own_field(self, index: Id) -> str:
        term = self.table[index]
        is_own = type(term) is tm.Attribute and type(self.table[term.of]) is tm.Receiver
        return term.name if is_own and type(term) is tm.Attribute else ""

    def owner_of(self, term: tm.Named | tm.Attribute) -> Address | None:
        """The symbol that holds a reference."""
        if term.site == tm.NO_SITE:
            return None
        return Address(self.source.path, self.source.facts.sites[term.site].owner)

    def is_own(self, index: Id) -> bool:
        """Whether a term is `self` or `super`."""
        term = self.table[index]
        if type(term) is tm.Named:
            return type(self.source.facts.expressions[term.ref]) is ex.Super
        return type(term) is tm.Receiver

    def needs_context(self, index: Id) -> bool:
        """Whether a term's value may differ between the runs of its function."""
        return bool(self._inputs(index))

    def uses_parameter(self, index: Id) -> bool:
        return bool(self._inputs(index) & _PARAMETER)

    def _inputs(self, index: Id) -> int:
        found = self._known_inputs.get(index)
        if found is None:
            term = self.table[index]
            found = self._known_inputs[index] = self._own_inputs(index, term)
            written = self.writes_to.get(index, ()) if type(term) is tm.Collection else ()
            for part in (*tm.parts_of(term), *(write.value for write in written)):
                found |= self._inputs(part)
            self._known_inputs[index] = found
        return found

    def _own_inputs(self, index: Id, term: tm.Term) -> int:
        if isinstance(term, tm.Parameter | tm.Closure):
            return _PARAMETER
        if type(term) is tm.Named and self.names_function(term):
            return _PARAMETER  # a nested function sees the parameters around it
        # A call may make an instance, which is another one in each run.
        return _RUN if type(term) is tm.Call or self.is_own(index) else 0

    @cached_property
    def uses_of_closures(self) -> dict[int, list[Id]]:
        """For each function that is written in place: the calls that call it or are given it."""
        found: dict[int, list[Id]] = {}
        for index, call in self.calls.items():
            for each in (call.callee, *call.arguments):
                if type(term := self.table[each]) is tm.Closure:
                    found.setdefault(term.function, []).append(index)
        return found


def entries(owners: Iterable[int]) -> list[int]:
    """Number items by their owner and their order in it, which an edit to other symbols keeps."""
    last: dict[int, int] = {}
    found = []
    for owner in owners:
        last[owner] = last.get(owner, (owner << ORDINAL_BITS) - 1) + 1
        found.append(last[owner])
    return found
