"""The edges that no reference produces: overrides, dispatch and structural implementation."""

import posixpath
import re
from collections.abc import Iterator

from codeweft_model.expressions import OPAQUE
from codeweft_model.facts import Symbol
from codeweft_model.graph import TYPE_KINDS, Address, Basis, Edge, EdgeKind
from codeweft_sitter.resolve.core.lookup_keys import interface_key
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.substitution import substitute
from codeweft_sitter.resolve.core.values import (
    Declaration,
    Function,
    Object,
    Value,
    declarations,
    head,
    is_function,
    options,
)
from codeweft_sitter.resolve.interface import ResolverComponent, ResolverInterface
from codeweft_sitter.resolve.types.assignability import may_be_equal

_OVERRIDING = ("method", "property")

_Methods = dict[str, list[Declaration]]


class Hierarchy(ResolverComponent):
    def edges(self, file: SourceFile) -> Iterator[Edge]:
        is_structural = file.language.inheritance == "embedding"
        for key, namespace in file.facts.namespaces.items():
            symbol = None if namespace.symbol is None else file.symbols[namespace.symbol]
            if namespace.extends is not None:
                yield from self._extension(file, key)
            elif not is_structural:
                if namespace.bases or (
                    symbol and (namespace.space or file.language.extension_style == "members")
                ):
                    yield from self._overrides(file, key, self._ancestors(Object(file, key))[1:])
                if namespace.bases and symbol and symbol.kind in TYPE_KINDS:
                    yield from self._mixed_in(file, key, symbol)
            elif symbol and symbol.kind in TYPE_KINDS - {"interface"}:
                yield from self._implemented(file, key, symbol)

    def _extension(self, file: SourceFile, key: int) -> Iterator[Edge]:
        namespace, language = file.facts.namespaces[key], file.language
        if language.extension_style == "scoped":
            return
        owners = options(self.resolver.extensions.extended(file, key))
        for owner in (each for each in owners if isinstance(each, Object) and each.file.path):
            symbol = self.project.namespace(owner.file, owner.namespace).symbol
            for name in namespace.entries if symbol is not None else ():
                for member in _declarations(self.resolver.names.entry(file, key, name)):
                    yield self._edge(
                        "contains",
                        Declaration(owner.file, symbol or 0, OPAQUE),
                        member,
                        member.symbol,
                    )
        if language.extension_style == "members" and language.inheritance != "embedding":
            bases = self.resolver.ancestry.named_bases(file, key) + list(owners) * (
                not namespace.yields
            )
            lines = (self._ancestors(each) for each in bases if isinstance(each, Object))
            ancestors = [
                each for line in lines for each in line if head(each) not in map(head, owners)
            ]
            # An extension member of an interface is the default for its requirement.
            ancestors += (o for o in owners if isinstance(o, Object) and self._is_interface(o))
            yield from self._overrides(file, key, ancestors)

    def _overrides(self, file: SourceFile, key: int, ancestors: list[Object]) -> Iterator[Edge]:
        for name in file.facts.namespaces[key].entries if ancestors else ():
            if name == file.language.protocols.construct:
                continue
            for own in _declarations(self.resolver.names.entry(file, key, name)):
                if own.file is file and own.symbol.kind in _OVERRIDING:
                    yield from self._override(own, ancestors, name)

    def _override(self, own: Declaration, ancestors: list[Object], name: str) -> Iterator[Edge]:
        """A method overrides the nearest one in each line of ancestors, and all dispatch to it."""
        hidden: set[object] = set()
        for ancestor in ancestors:
            found = self.resolver.members.own(ancestor.file, ancestor.namespace, name)
            for base in _declarations(found):
                if not self._replaces(own, base, ancestor):
                    continue
                yield self._edge("dispatches", base, own, own.symbol)
                if head(ancestor) not in hidden:
                    kind: EdgeKind = "implements" if self._is_interface(ancestor) else "overrides"
                    yield self._edge(kind, own, base, own.symbol)
                hidden.update(map(head, self._ancestors(ancestor)))

    def _replaces(self, own: Declaration, base: Declaration, ancestor: Object) -> bool:
        if base.symbol.static != own.symbol.static or base.symbol.final:
            return False
        if base.file is own.file and base.key == own.key:
            return False
        if not own.file.language.overloads:
            return not own.file.language.declarations_coexist or base.symbol.kind in _OVERRIDING
        if own.symbol.static and not base.symbol.bodiless:
            return False
        if (
            is_function(own)
            and own.file.language.overloads == "own"
            and base.symbol.bodiless
            and self._is_interface(ancestor)
        ):
            return True
        seen = substitute(base, self.resolver.ancestry.generics(ancestor))
        return self.resolver.overloads.have_same_parameters(own, seen)

    def _mixed_in(self, file: SourceFile, key: int, symbol: Symbol) -> Iterator[Edge]:
        """With multiple inheritance, one base's method can receive calls made to another base's."""
        if len(self.resolver.ancestry.bases(file, key)) < 2:
            return
        winners: dict[str, tuple[Object, list[Declaration]]] = {}
        for ancestor in self._ancestors(Object(file, key)):
            for name, methods in self._methods(ancestor).items():
                owner, chosen = winners.setdefault(name, (ancestor, methods))
                related = map(head, self._ancestors(owner))
                if head(ancestor) not in related and not self._is_interface(owner):
                    pairs = (
                        (a, b) for a in methods for b in chosen if self._replaces(b, a, ancestor)
                    )
                    yield from (self._edge("dispatches", a, b, symbol) for a, b in pairs)

    def _implemented(self, file: SourceFile, key: int, symbol: Symbol) -> Iterator[Edge]:
        """The interfaces that a type implements structurally, without naming them."""
        methods = self._method_set(Object(file, key))
        for name in ["", *methods] if methods else ():
            for interface, required in _interfaces_by_first_method(self.resolver, name):
                if required and required.keys() <= methods.keys():
                    address = Address(file.path, symbol.key)
                    yield from self._implements(address, symbol, methods, interface, required)

    def interfaces(self, first_method: str) -> Iterator[tuple[Object, _Methods]]:
        """The interfaces that start with a method, each with all the methods that it requires."""
        for path in self.project.files_with_key(interface_key(first_method)):
            for interface in self._interfaces_in(self.project.file(path), first_method):
                yield interface, self._method_set(interface)

    def _interfaces_in(self, file: SourceFile, first_method: str) -> Iterator[Object]:
        for key, namespace in file.facts.namespaces.items():
            if namespace.name and min(self.project.names(file, key), default="") == first_method:
                interface = Object(file, key)
                if self._is_interface(interface):
                    yield interface

    def _implements(
        self,
        address: Address,
        symbol: Symbol,
        methods: _Methods,
        interface: Object,
        required: _Methods,
    ) -> Iterator[Edge]:
        pairs = [
            (wanted, own)
            for name, [wanted, *_] in required.items()
            for own in methods[name]
            if self._satisfies(own, wanted)
        ]
        if len({wanted for wanted, _ in pairs}) < len(required):
            return
        # The methods of an embedded external interface are unknown.
        everything = self.resolver.ancestry.ancestors(interface.file, interface.namespace)
        basis: Basis = "static" if all(isinstance(a, Object) for a in everything) else "guess"
        declared = interface.file.facts.namespaces[interface.namespace].symbol
        assert declared is not None
        target = Address(interface.file.path, declared)
        yield Edge("implements", address, target, symbol.line, symbol.column, basis)
        for wanted, own in pairs:
            if own.key != wanted.key or own.file is not wanted.file:
                yield self._edge("dispatches", wanted, own, symbol, basis)
                yield self._edge("implements", own, wanted, symbol, basis)

    def _satisfies(self, own: Declaration, wanted: Declaration) -> bool:
        folders = {posixpath.dirname(each.file.path) for each in (own, wanted)}
        if len(folders) > 1 and re.match(own.file.language.private, own.symbol.name):
            return False
        mine, theirs = self._types(own), self._types(wanted)
        return len(mine) == len(theirs) and all(map(may_be_equal, mine, theirs))

    def _types(self, method: Declaration) -> list[Value]:
        types = self.resolver.types
        function = types.dereference(method)
        if not isinstance(function, Function):
            return []
        [signature, *_] = self.resolver.callables.signatures_of(function)
        refs = (*signature.parameters, signature.returns)
        return [types.dereference(types.evaluate_cached(function.file, ref)) for ref in refs]

    def _method_set(self, owner: Object) -> _Methods:
        found: _Methods = {}
        for ancestor in self._ancestors(owner):
            found = self._methods(ancestor) | found
        return dict(sorted(found.items()))

    def _methods(self, owner: Object) -> _Methods:
        members = self.resolver.members
        bodies = [(owner.file, owner.namespace)]
        if owner.file.language.extension_style == "members":
            bodies += self.resolver.extensions.bodies(owner.file, owner.namespace)
        names = sorted({name for body in bodies for name in self.project.names(*body)})
        found = {
            name: [
                d
                for d in _declarations(members.own(owner.file, owner.namespace, name))
                if d.symbol.kind in _OVERRIDING
            ]
            for name in names
        }
        return {name: methods for name, methods in found.items() if methods}

    def _ancestors(self, owner: Object) -> list[Object]:
        every = self.resolver.ancestry.ancestors(owner.file, owner.namespace)
        return [each for each in every if isinstance(each, Object) and each.file.path]

    def _edge(
        self,
        kind: EdgeKind,
        source: Declaration,
        target: Declaration,
        at: Symbol,
        basis: Basis = "static",
    ) -> Edge:
        nodes = map(self.resolver.prototypes.node, (source, target))
        targets = (Address(each.file.path, each.key) for each in nodes)
        return Edge(kind, next(targets), next(targets), at.line, at.column, basis)

    def _is_interface(self, owner: Object) -> bool:
        symbol = self.project.namespace(owner.file, owner.namespace).symbol
        return symbol is not None and owner.file.symbols[symbol].kind == "interface"


@memoized_query(())
def _interfaces_by_first_method(
    resolver: ResolverInterface, name: str
) -> tuple[tuple[Object, _Methods], ...]:
    return tuple(Hierarchy(resolver).interfaces(name))


def _declarations(value: Value | None) -> list[Declaration]:
    return [each for each in declarations(value) if each.file.path]
