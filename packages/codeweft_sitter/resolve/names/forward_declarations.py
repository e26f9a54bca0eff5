"""Joins a prototype to its definition, which becomes the node for both."""

import posixpath
from collections.abc import Iterator

from msgspec.structs import replace

from codeweft_model.expressions import OPAQUE
from codeweft_model.facts import TOP_LEVEL, Symbol
from codeweft_model.graph import FILE_KEY, TYPE_KINDS, Address, Edge
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.project import OUTLINE
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import (
    UNKNOWN,
    Declaration,
    Object,
    SharedNamespace,
    Value,
    declarations,
    head,
    is_function,
)
from codeweft_sitter.resolve.interface import ResolverComponent
from codeweft_sitter.resolve.names.namesakes import Namesakes, folder_of, is_in_header

_DEFINED = ("function", "method", "constructor", "variable")


class ForwardDeclarations(ResolverComponent):
    def node(self, declaration: Declaration) -> Declaration:
        if not declaration.symbol.prototype or not declaration.file.path:
            return declaration
        found = self.definitions(declaration.file, declaration.key)
        return found[0] if len(found) == 1 else declaration

    @memoized_query(())
    def definitions(self, file: SourceFile, key: int) -> tuple[Declaration, ...]:
        own = Declaration(file, key, file.values[key]) if key in file.namespace_of else None
        if not own:
            return ()
        if file.language.interfaces:
            return tuple(self._counterparts(own) or ())
        seen = self._namesakes(own).seen_by(own)
        namesakes = [each for each in seen if is_function(each) == is_function(own)]
        found = [each for each in namesakes if not each.symbol.prototype]
        if file.language.overloads and is_function(own):
            found = self._overload(own, [d for d in found if not _share_a_type(own, d)], namesakes)
        beside = [each for each in found if each.file is file]
        return tuple(beside or _in_same_program(own, found, namesakes))

    def is_hidden(self, own: Declaration) -> bool:
        """Whether the file's interface file omits a function or variable."""
        is_listable = own.file.language.interfaces and own.symbol.kind in _DEFINED
        return bool(is_listable) and self._counterparts(own) == []

    def _counterparts(self, own: Declaration) -> list[Declaration] | None:
        """The matching declarations in the interface file, or in the implementation file.

        None if there is no such file, or if it does not list everything.
        """
        stem, ending = posixpath.splitext(own.file.path)
        pairs = own.file.language.interfaces.items()
        other = next((b if ending == a else a for a, b in pairs if ending in (a, b)), "")
        if not other or not self.project.has_file(stem + other):
            return None
        file, key = self.project.file(stem + other), TOP_LEVEL
        *owners, _ = (part.partition("~")[0] for part in own.symbol.qualified.split("."))
        for owner in owners:
            inner = self.resolver.types.dereference(
                self.resolver.names.entry(file, key, owner, "type") or UNKNOWN
            )
            if not isinstance(inner, Object) or inner.file is not file:
                return None
            key = inner.namespace
        found = declarations(self.resolver.names.entry(file, key, own.symbol.name, "term"))
        return None if not found and self.project.namespace(file, key).wildcards else found

    def _overload(
        self, own: Declaration, defined: list[Declaration], namesakes: list[Declaration]
    ) -> list[Declaration]:
        """Overloads that differ only in unrecorded details, such as `const`, pair up in order."""
        is_same = self.resolver.overloads.have_same_parameters
        alike = [each for each in namesakes if is_same(own, each)]
        is_variadic = "..." in own.symbol.signature
        alike = [each for each in alike if ("..." in each.symbol.signature) == is_variadic]
        # A type variable matches any type, but a template and a plain function differ.
        variables = self.resolver.overloads.generic_parameters
        mine = variables(own)
        exact = [each for each in alike if variables(each) == mine]
        found = [d for d in exact if d in defined] or [d for d in alike if d in defined]
        twins = [d.key for d in exact if d.file is own.file and d.symbol.prototype]
        if not found and sum(each.symbol.prototype for each in namesakes) == len(defined) == 1:
            return [
                each
                for each in defined
                if self.resolver.overloads.arity(each) == self.resolver.overloads.arity(own)
            ]
        if (
            own.key in twins
            and len(twins) == len(found)
            and len({each.file for each in found}) == 1
        ):
            return [found[twins.index(own.key)]]
        return found

    def _namesakes(self, own: Declaration) -> Namesakes:
        """All declarations and definitions of the same name in the same type or namespace."""
        file, home = own.file, own.file.namespace_of[own.key]
        held, extensions = self.project.namespace(file, home), self.resolver.extensions
        self.project.read(file.path, OUTLINE)
        name = (
            file.language.protocols.construct
            if own.symbol.kind == "constructor"
            else own.symbol.name
        )
        owner: Value = Object(file, home) if held.space is None else SharedNamespace(held.space)
        if held.extends is not None:
            owner = extensions.extended(file, home)
        return self._declared_in(file.language, owner, name)

    @memoized_query(Namesakes(()))
    def _declared_in(self, language: Language, owner: Value, name: str) -> Namesakes:
        found: list[Declaration] = []
        if isinstance(owner, SharedNamespace):
            found += self.resolver.spaces.declared(language, owner.name, name)
        elif isinstance(owner, Object):
            found += declarations(self.resolver.names.entry(owner.file, owner.namespace, name))
        added = self._added_by_type(language, name) if language.extension_style else {}
        for other, key in added.get(head(owner), ()):
            found += declarations(self.resolver.names.entry(other, key, name))
        return Namesakes(found)

    @memoized_query({})
    def _added_by_type(
        self, language: Language, name: str
    ) -> dict[object, list[tuple[SourceFile, int]]]:
        """The namespaces that define a member of this name outside the body of its type."""
        extensions = self.resolver.extensions
        found: dict[object, list[tuple[SourceFile, int]]] = {}
        for file, key in extensions.having(language, name):
            found.setdefault(head(extensions.extended(file, key)), []).append((file, key))
        return found

    def owner(self, member: Declaration) -> Declaration | None:
        """The type that a member belongs to, wherever it is defined."""
        file, home = member.file, member.file.namespace_of.get(member.key)
        if home is None:
            return None
        is_outside = self.project.namespace(file, home).extends is not None
        owner = self.resolver.extensions.extended(file, home) if is_outside else Object(file, home)
        if not isinstance(owner, Object) or not owner.file.path:
            return None
        key = self.project.namespace(owner.file, owner.namespace).symbol
        return None if key is None else Declaration(owner.file, key, OPAQUE)

    def edges(self, file: SourceFile) -> Iterator[Edge]:
        """From a header to what it declares, and from a prototype to each of several bodies."""
        for symbol in (each for each in file.facts.symbols if each.prototype):
            found, at = self.definitions(file, symbol.key), (symbol.line, symbol.column)
            for each in found:
                target = Address(each.file.path, each.key)
                if len(found) > 1:
                    yield Edge("dispatches", Address(file.path, symbol.key), target, *at, "static")
                elif each.file is not file and symbol.kind in ("function", "variable"):
                    yield Edge("exports", Address(file.path, FILE_KEY), target, *at, "static")

    def nodes_of(self, file: SourceFile) -> Iterator[Symbol]:
        """The prototypes that remain nodes, and definitions merged with their prototypes."""
        for symbol in file.facts.symbols[1:]:
            if symbol.key not in file.namespace_of:
                yield from [symbol] * symbol.prototype
                continue
            own = Declaration(file, symbol.key, file.values[symbol.key])
            if symbol.prototype:
                yield from [symbol] * (self.node(own) is own)
            elif file.language.headers and symbol.kind in _DEFINED:
                yield self._with_prototypes(own)
            elif file.language.interfaces and symbol.kind in _DEFINED:
                docs = (each.symbol.doc for each in self._counterparts(own) or ())
                public = symbol.public and not self.is_hidden(own)
                yield replace(symbol, doc=next(filter(None, docs), symbol.doc), public=public)

    def _with_prototypes(self, own: Declaration) -> Symbol:
        symbol, namesakes = own.symbol, self._namesakes(own)
        for each in namesakes.seen_by(own) if namesakes.has_prototype else ():
            if each.symbol.prototype and any(
                d.file is own.file and d.key == own.key
                for d in self.definitions(each.file, each.key)
            ):
                self.project.read(each.file.path, each.symbol.name)
                doc = symbol.doc or each.symbol.doc
                symbol = replace(symbol, doc=doc, public=symbol.public and each.symbol.public)
        return symbol


def _share_a_type(one: Declaration, other: Declaration) -> bool:
    """A type's body names each member once, so these two differ, if only in `const`."""
    file, parent = one.file, one.symbol.parent
    is_beside = (
        other.file is file and file.namespace_of.get(other.key) == file.namespace_of[one.key]
    )
    return is_beside and file.symbols[parent].kind in TYPE_KINDS


def _in_same_program(
    prototype: Declaration, bodies: list[Declaration], namesakes: list[Declaration]
) -> list[Declaration]:
    """A tree may hold two programs, each with a header and a body of its own in one folder."""
    if folder_of(prototype) not in map(folder_of, bodies):
        return bodies
    taken = {folder_of(each) for each in namesakes if is_in_header(each)} - {folder_of(prototype)}
    return [each for each in bodies if folder_of(each) not in taken]
