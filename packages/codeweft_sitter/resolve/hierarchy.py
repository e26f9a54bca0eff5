"""The edges that no site spells out: overrides, dispatch, and structural implementation."""

import posixpath
import re
from collections.abc import Iterator

from codeweft_model.facts import Symbol
from codeweft_model.graph import TYPE_KINDS, Address, Basis, Edge, EdgeKind
from codeweft_sitter.modules.strategy import interface_offer
from codeweft_sitter.resolve.part import Part
from codeweft_sitter.resolve.values import (
    UNKNOWN,
    Declaration,
    External,
    Function,
    Object,
    Unit,
    Value,
    Variable,
    head,
    options,
    parts,
)

_OVERRIDING = ("method", "property")


class Hierarchy(Part):
    def edges(self, unit: Unit) -> Iterator[Edge]:
        for key, namespace in unit.facts.namespaces.items():
            symbol = None if namespace.symbol is None else unit.symbols[namespace.symbol]
            if namespace.extends is not None:
                yield from self._extension(unit, key)
            elif unit.language.inheritance == "subclassing":
                if namespace.bases:
                    yield from self._overrides(unit, key)
                if namespace.bases and symbol and symbol.kind in TYPE_KINDS:
                    yield from self._mixed_in(unit, key, symbol)
            elif symbol and symbol.kind in TYPE_KINDS - {"interface"}:
                yield from self._implemented(unit, key, symbol)

    def _extension(self, unit: Unit, key: int) -> Iterator[Edge]:
        namespace = unit.facts.namespaces[key]
        assert namespace.extends is not None
        for owner in _declarations(self.resolver.types.meaning(unit, namespace.extends)):
            for name in namespace.entries:
                for member in _declarations(self.resolver.names.entry(unit, key, name)):
                    yield _edge("contains", owner, member, member.symbol)

    def _overrides(self, unit: Unit, key: int) -> Iterator[Edge]:
        members = self.resolver.members
        for name in unit.facts.namespaces[key].entries:
            if name == unit.language.protocols.construct:
                continue
            for own in _declarations(members.own(unit, key, name)):
                if own.unit is unit and own.symbol.kind in _OVERRIDING:
                    yield from self._override(own, Object(unit, key), name)

    def _override(self, own: Declaration, owner: Object, name: str) -> Iterator[Edge]:
        """It overrides the nearest of each line of ancestors, and is dispatched to from all."""
        members = self.resolver.members
        hidden: set[object] = set()
        for ancestor in self._ancestors(owner)[1:]:
            for base in _declarations(members.own(ancestor.unit, ancestor.namespace, name)):
                if base.symbol.static != own.symbol.static:
                    continue
                yield _edge("dispatches", base, own, own.symbol)
                if head(ancestor) not in hidden:
                    kind: EdgeKind = "implements" if self._is_interface(ancestor) else "overrides"
                    yield _edge(kind, own, base, own.symbol)
                hidden.update(map(head, self._ancestors(ancestor)))

    def _mixed_in(self, unit: Unit, key: int, symbol: Symbol) -> Iterator[Edge]:
        """In a class with several bases, one's method can take the calls made to another's."""
        if len(self.resolver.members.bases(unit, key)) < 2:
            return
        winners: dict[str, tuple[Object, list[Declaration]]] = {}
        for ancestor in self._ancestors(Object(unit, key)):
            for name, methods in self._methods(ancestor).items():
                owner, chosen = winners.setdefault(name, (ancestor, methods))
                related = map(head, self._ancestors(owner))
                if head(ancestor) not in related and not self._is_interface(owner):
                    yield from (_edge("dispatches", a, b, symbol) for a in methods for b in chosen)

    def _implemented(self, unit: Unit, key: int, symbol: Symbol) -> Iterator[Edge]:
        """The interfaces whose methods a type has, though it names none of them."""
        methods = self._method_set(Object(unit, key))
        for name in ["", *methods] if methods else ():
            for home in map(self.project.unit, self.project.offering(interface_offer(name))):
                for interface in self._interfaces(home, name):
                    yield from self._implements(
                        Address(unit.path, symbol.key), symbol, methods, interface
                    )

    def _interfaces(self, unit: Unit, first_method: str) -> Iterator[Object]:
        for key, namespace in unit.facts.namespaces.items():
            if namespace.name and min(self.project.names(unit, key), default="") == first_method:
                interface = Object(unit, key)
                if self._is_interface(interface):
                    yield interface

    def _implements(
        self,
        address: Address,
        symbol: Symbol,
        methods: dict[str, list[Declaration]],
        interface: Object,
    ) -> Iterator[Edge]:
        required = self._method_set(interface)
        pairs = [
            (wanted, own)
            for name, [wanted, *_] in required.items()
            for own in methods.get(name, ())
            if self._satisfies(own, wanted)
        ]
        if not required or len({wanted for wanted, _ in pairs}) < len(required):
            return
        # We cannot see what an embedded interface from outside requires.
        everything = self.resolver.members.ancestors(interface.unit, interface.namespace)
        basis: Basis = "static" if all(isinstance(a, Object) for a in everything) else "guess"
        declared = interface.unit.facts.namespaces[interface.namespace].symbol
        assert declared is not None
        target = Address(interface.unit.path, declared)
        yield Edge("implements", address, target, symbol.line, symbol.column, basis)
        for wanted, own in pairs:
            if own.key != wanted.key or own.unit is not wanted.unit:
                yield _edge("dispatches", wanted, own, symbol, basis)
                yield _edge("implements", own, wanted, symbol, basis)

    def _satisfies(self, own: Declaration, wanted: Declaration) -> bool:
        folders = {posixpath.dirname(each.unit.path) for each in (own, wanted)}
        if len(folders) > 1 and re.match(own.unit.language.private, own.symbol.name):
            return False
        mine, theirs = self._types(own), self._types(wanted)
        return len(mine) == len(theirs) and all(map(_may_be_equal, mine, theirs))

    def _types(self, method: Declaration) -> list[Value]:
        types = self.resolver.types
        function = types.force(method)
        if not isinstance(function, Function):
            return []
        [signature, *_] = self.resolver.calls.signatures_of(function)
        refs = (*signature.parameters, signature.returns)
        return [types.force(types.meaning(function.unit, ref)) for ref in refs]

    def _method_set(self, owner: Object) -> dict[str, list[Declaration]]:
        found: dict[str, list[Declaration]] = {}
        for ancestor in self._ancestors(owner):
            found = self._methods(ancestor) | found
        return dict(sorted(found.items()))

    def _methods(self, owner: Object) -> dict[str, list[Declaration]]:
        members = self.resolver.members
        bodies = members.bodies(owner.unit, owner.namespace)
        names = sorted({name for body in bodies for name in self.project.names(*body)})
        found = {
            name: [
                d
                for d in _declarations(members.own(owner.unit, owner.namespace, name))
                if d.symbol.kind in _OVERRIDING
            ]
            for name in names
        }
        return {name: methods for name, methods in found.items() if methods}

    def _ancestors(self, owner: Object) -> list[Object]:
        every = self.resolver.members.ancestors(owner.unit, owner.namespace)
        return [each for each in every if isinstance(each, Object) and each.unit.path]

    def _is_interface(self, owner: Object) -> bool:
        symbol = self.project.namespace(owner.unit, owner.namespace).symbol
        return symbol is not None and owner.unit.symbols[symbol].kind == "interface"


def _declarations(value: Value | None) -> list[Declaration]:
    found = options(value) if value else ()
    return [each for each in found if isinstance(each, Declaration) and each.unit.path]


def _edge(
    kind: EdgeKind, source: Declaration, target: Declaration, at: Symbol, basis: Basis = "static"
) -> Edge:
    ends = (Address(each.unit.path, each.key) for each in (source, target))
    return Edge(kind, next(ends), next(ends), at.line, at.column, basis)


def _may_be_equal(one: Value, other: Value) -> bool:
    if any(each == UNKNOWN or isinstance(each, Variable) for each in (one, other)):
        return True
    if isinstance(one, Object) and isinstance(other, Object):
        same = head(one) == head(other)
    else:
        same = one == other if isinstance(one, External) else type(one) is type(other)
    mine, theirs = parts(one), parts(other)
    return same and len(mine) == len(theirs) and all(map(_may_be_equal, mine, theirs))
