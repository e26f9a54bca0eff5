"""Joining a prototype to its definition, which is then the node for both."""

import posixpath
from collections.abc import Iterator

from msgspec.structs import replace

from codeweft_model.expressions import OPAQUE
from codeweft_model.facts import TOP_LEVEL, Symbol
from codeweft_model.graph import FILE_KEY, TYPE_KINDS, Address, Edge
from codeweft_sitter.resolve.core.memo import question
from codeweft_sitter.resolve.core.project import OUTLINE
from codeweft_sitter.resolve.core.source_file import Unit
from codeweft_sitter.resolve.core.values import (
    UNKNOWN,
    Declaration,
    Object,
    Space,
    Value,
    declarations,
    head,
    is_function,
)
from codeweft_sitter.resolve.interface import Part

_DEFINED = ("function", "method", "constructor", "variable")


class Prototypes(Part):
    def node(self, declaration: Declaration) -> Declaration:
        if not declaration.symbol.prototype or not declaration.unit.path:
            return declaration
        found = self.definitions(declaration.unit, declaration.key)
        return found[0] if len(found) == 1 else declaration

    @question(())
    def definitions(self, unit: Unit, key: int) -> tuple[Declaration, ...]:
        own = Declaration(unit, key, unit.values[key]) if key in unit.homes else None
        if not own:
            return ()
        if unit.language.interfaces:
            return tuple(self._counterparts(own) or ())
        namesakes = [each for each in self._namesakes(own) if is_function(each) == is_function(own)]
        found = [each for each in namesakes if not each.symbol.prototype]
        if unit.language.overloads and is_function(own):
            found = self._overload(own, [d for d in found if not _share_a_type(own, d)], namesakes)
        beside = [each for each in found if each.unit is unit]
        return tuple(beside or _in_same_program(own, found, namesakes))

    def is_hidden(self, own: Declaration) -> bool:
        """Whether the interface beside its file leaves out a function or a variable."""
        is_listable = own.unit.language.interfaces and own.symbol.kind in _DEFINED
        return bool(is_listable) and self._counterparts(own) == []

    def _counterparts(self, own: Declaration) -> list[Declaration] | None:
        """What stands for it in its file's interface, or the other way round. None if there is no
        such file, or it does not list all that is there."""
        stem, ending = posixpath.splitext(own.unit.path)
        pairs = own.unit.language.interfaces.items()
        other = next((b if ending == a else a for a, b in pairs if ending in (a, b)), "")
        if not other or not self.project.has_file(stem + other):
            return None
        unit, key = self.project.unit(stem + other), TOP_LEVEL
        *owners, _ = (part.partition("~")[0] for part in own.symbol.qualified.split("."))
        for owner in owners:
            inner = self.resolver.types.force(
                self.resolver.names.entry(unit, key, owner, "type") or UNKNOWN
            )
            if not isinstance(inner, Object) or inner.unit is not unit:
                return None
            key = inner.namespace
        found = declarations(self.resolver.names.entry(unit, key, own.symbol.name, "term"))
        return None if not found and self.project.namespace(unit, key).wildcards else found

    def _overload(
        self, own: Declaration, defined: list[Declaration], namesakes: list[Declaration]
    ) -> list[Declaration]:
        """Those that differ only in what we do not keep, such as `const`, pair up in order."""
        is_same = self.resolver.overloads.have_same_parameters
        alike = [each for each in namesakes if is_same(own, each)]
        # A type variable passes for any type, but a template is not the function beside it.
        variables = self.resolver.overloads.generic_parameters
        mine = variables(own)
        exact = [each for each in alike if variables(each) == mine]
        found = [d for d in exact if d in defined] or [d for d in alike if d in defined]
        twins = [d.key for d in exact if d.unit is own.unit and d.symbol.prototype]
        if not found and sum(each.symbol.prototype for each in namesakes) == len(defined) == 1:
            return [
                each
                for each in defined
                if self.resolver.overloads.arity(each) == self.resolver.overloads.arity(own)
            ]
        if (
            own.key in twins
            and len(twins) == len(found)
            and len({each.unit for each in found}) == 1
        ):
            return [found[twins.index(own.key)]]
        return found

    def _namesakes(self, own: Declaration) -> list[Declaration]:
        """All that declare or define the same name in the same type or namespace."""
        unit, home = own.unit, own.unit.homes[own.key]
        held, extensions = self.project.namespace(unit, home), self.resolver.extensions
        self.project.read(unit.path, OUTLINE)
        name = (
            unit.language.protocols.construct
            if own.symbol.kind == "constructor"
            else own.symbol.name
        )
        owner: Value = Object(unit, home) if held.space is None else Space(held.space)
        if held.extends is not None:
            owner = extensions.extended(unit, home)
        found: list[Declaration] = []
        if isinstance(owner, Space):
            found += self.resolver.spaces.declared(unit.language, owner.name, name)
        elif isinstance(owner, Object):
            found += declarations(self.resolver.names.entry(owner.unit, owner.namespace, name))
        for other, key in (
            extensions.having(unit.language, name) if unit.language.extension_style else ()
        ):
            if head(extensions.extended(other, key)) == head(owner):
                found += declarations(self.resolver.names.entry(other, key, name))
        return [d for d in found if d.unit is unit or not (d.symbol.local or own.symbol.local)]

    def owner(self, member: Declaration) -> Declaration | None:
        """The type that a member belongs to, wherever it is defined."""
        unit, home = member.unit, member.unit.homes.get(member.key)
        if home is None:
            return None
        is_outside = self.project.namespace(unit, home).extends is not None
        owner = self.resolver.extensions.extended(unit, home) if is_outside else Object(unit, home)
        if not isinstance(owner, Object) or not owner.unit.path:
            return None
        key = self.project.namespace(owner.unit, owner.namespace).symbol
        return None if key is None else Declaration(owner.unit, key, OPAQUE)

    def edges(self, unit: Unit) -> Iterator[Edge]:
        """From a header to what it declares, and from a prototype to each of several bodies."""
        for symbol in (each for each in unit.facts.symbols if each.prototype):
            found, at = self.definitions(unit, symbol.key), (symbol.line, symbol.column)
            for each in found:
                target = Address(each.unit.path, each.key)
                if len(found) > 1:
                    yield Edge("dispatches", Address(unit.path, symbol.key), target, *at, "static")
                elif each.unit is not unit and symbol.kind in ("function", "variable"):
                    yield Edge("exports", Address(unit.path, FILE_KEY), target, *at, "static")

    def nodes_of(self, unit: Unit) -> Iterator[Symbol]:
        """The prototypes that stay nodes, and the definitions with what theirs say of them."""
        for symbol in unit.facts.symbols[1:]:
            if symbol.key not in unit.homes:
                yield from [symbol] * symbol.prototype
                continue
            own = Declaration(unit, symbol.key, unit.values[symbol.key])
            if symbol.prototype:
                yield from [symbol] * (self.node(own) is own)
            elif unit.language.headers and symbol.kind in _DEFINED:
                yield self._informed(own)
            elif unit.language.interfaces and symbol.kind in _DEFINED:
                docs = (each.symbol.doc for each in self._counterparts(own) or ())
                public = symbol.public and not self.is_hidden(own)
                yield replace(symbol, doc=next(filter(None, docs), symbol.doc), public=public)

    def _informed(self, own: Declaration) -> Symbol:
        symbol = own.symbol
        for each in self._namesakes(own):
            if each.symbol.prototype and any(
                d.unit is own.unit and d.key == own.key
                for d in self.definitions(each.unit, each.key)
            ):
                self.project.read(each.unit.path, each.symbol.name)
                doc = symbol.doc or each.symbol.doc
                symbol = replace(symbol, doc=doc, public=symbol.public and each.symbol.public)
        return symbol


def _share_a_type(one: Declaration, other: Declaration) -> bool:
    """A type's body names each member once, so these two differ, if only in `const`."""
    unit, parent = one.unit, one.symbol.parent
    is_beside = other.unit is unit and unit.homes.get(other.key) == unit.homes[one.key]
    return is_beside and unit.symbols[parent].kind in TYPE_KINDS


def _in_same_program(
    prototype: Declaration, bodies: list[Declaration], namesakes: list[Declaration]
) -> list[Declaration]:
    """A tree may hold two programs, each with a header and a body of its own in one folder."""

    def folder(declaration: Declaration) -> str:
        return posixpath.dirname(declaration.unit.path)

    if folder(prototype) not in map(folder, bodies):
        return bodies
    headers = prototype.unit.language.headers
    taken = {folder(d) for d in namesakes if d.symbol.prototype and d.unit.path.endswith(headers)}
    taken.discard(folder(prototype))
    return [each for each in bodies if folder(each) not in taken]
