"""Weighs a language server's answer against what static resolution knows.

An answer describes one platform and one set of packages, and for code that does not compile it may
be a guess.
"""

import posixpath
from collections.abc import Sequence

from codeweft_model import expressions as ex
from codeweft_model.facts import Reference
from codeweft_model.graph import FILE_KEY, TYPE_KINDS, Address
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import (
    UNKNOWN,
    Declaration,
    External,
    Function,
    Object,
    Value,
    is_function,
    options,
)
from codeweft_sitter.resolve.interface import ResolverComponent
from codeweft_sitter.resolve.link.targets import EdgeTarget


class AnswerCheck(ResolverComponent):
    def credible(
        self, file: SourceFile, site: Reference, answer: Sequence[Address]
    ) -> list[Declaration]:
        """The answer's declarations that agree with the site's name, arguments and module."""
        visible = (self._visible(file, self.project.declaration(each)) for each in answer)
        found = [d for d in visible if d and _has_name(site, d) and self._takes(file, site, d)]
        functions = {self.resolver.prototypes.node(each) for each in found if is_function(each)}
        # In a template, a server lists every overload, although the call means only one.
        return [] if file.language.overloads and len(functions) > 1 else found

    def variants(self, ours: Sequence[EdgeTarget], named: Sequence[EdgeTarget]) -> list[EdgeTarget]:
        """Those of our targets that another platform or build has in place of a `named` one."""
        is_among_ours = not set(ours).isdisjoint(named)
        return [
            (kind, end)
            for kind, end in ours
            if isinstance(end, Address) and (kind, end) not in named
            if any(
                self._are_variants(end, other)
                and (is_among_ours or posixpath.dirname(end.path) == posixpath.dirname(other.path))
                for _, other in named
                if isinstance(other, Address)
            )
        ]

    def _are_variants(self, one: Address, other: Address) -> bool:
        mine, theirs = self.project.declaration(one), self.project.declaration(other)
        if (mine.symbol.name, _owner(mine)) != (theirs.symbol.name, _owner(theirs)):
            return False
        language = mine.file.language
        # A variant often marks an unused parameter with an underscore.
        signatures = {each.symbol.signature.replace("_", "") for each in (mine, theirs)}
        if len(signatures) == 1 or not (language.overloads and is_function(mine)):
            return True
        is_free = not (language.headers or _owner(mine))
        return is_free and self.resolver.overloads.have_same_parameters(mine, theirs)

    def _visible(self, file: SourceFile, found: Declaration) -> Declaration | None:
        """The declaration, or else its only namesake in a module that the file depends on."""
        spaces, home, outermost = self.resolver.spaces, found.file, found.symbol
        if spaces.reaches(file, home):
            return found
        while outermost.parent != FILE_KEY:
            outermost = home.symbols[outermost.parent]
        twins = {
            Address(each.path, found.key)
            for each, _ in spaces.parts(home.language, home.facts.package, outermost.name)
            if found.key in each.symbols and spaces.reaches(file, each)
        }
        self.project.read(home.path, outermost.name)
        return self.project.declaration(twins.pop()) if len(twins) == 1 else None

    def _takes(self, file: SourceFile, site: Reference, found: Declaration) -> bool:
        # Elsewhere a call means the declaration that its name finds, even with wrong arguments.
        if site.arguments is None or file.language.overloads != "inherited":
            return True
        function = self.resolver.types.dereference(found)
        if not isinstance(function, Function):
            return True
        if self.resolver.callables.signatures_of(function)[0].receiver:
            return True  # the receiver may or may not be among the arguments
        chosen = self.resolver.overloads.choose(found, file, site.arguments, is_strict=True)
        return chosen is not UNKNOWN and not self._is_blind_choice(file, site, self._rivals(found))

    def _is_blind_choice(
        self, file: SourceFile, site: Reference, overloads: Sequence[Declaration]
    ) -> bool:
        """Whether choosing among overloads takes a library's types, or a generated member's.

        A server may lack those, and then names the first overload as if it were sure.
        """
        if len(overloads) < 2 or site.arguments is None or file.language.overloads != "inherited":
            return False
        choose, arguments = self.resolver.overloads.choose, site.arguments
        able = [d for d in overloads if choose(d, file, arguments, is_strict=True) is not UNKNOWN]
        if len(able) < 2:
            return False
        given = [self.resolver.types.value(file, each) for each in arguments]
        expected = (each for overload in able for each in self._parameters(overload))
        return any(_is_from_library(each, file.language) for each in (*given, *expected)) or any(
            self._is_undeclared_call(file, each) for each in arguments
        )

    def _rivals(self, found: Declaration) -> list[Declaration]:
        home, own = found.file, found.symbol
        return [
            self.project.declaration(Address(home.path, each.key))
            for each in home.facts.symbols
            if (each.name, each.parent) == (own.name, own.parent)
        ]

    def _parameters(self, declaration: Declaration) -> list[Value]:
        function, callables = self.resolver.types.dereference(declaration), self.resolver.callables
        if not isinstance(function, Function):
            return []
        return [
            callables.typed(function, p) for p in callables.signatures_of(function)[0].parameters
        ]

    def _is_undeclared_call(self, file: SourceFile, ref: ex.Ref) -> bool:
        """Whether it calls a member that is not in the source of one of our types."""
        expressions, types = file.facts.expressions, self.resolver.types
        call = expressions[ref]
        if not (
            isinstance(call, ex.Call) and isinstance(of := expressions[call.callee], ex.Member)
        ):
            return False
        receiver = types.value(file, of.of)
        is_ours = isinstance(receiver, Object) and bool(receiver.file.path)
        return is_ours and not any(map(is_function, options(types.named(file, call.callee))))


def _is_from_library(value: Value, language: Language) -> bool:
    """Whether a type comes from a package that is not standard, or has such a type argument."""
    if isinstance(value, Object):
        return any(_is_from_library(each, language) for each in value.arguments)
    if not isinstance(value, External):
        return False
    root, dot, _ = value.name.partition(".")
    is_standard = any(each.startswith(f"{root}.") for each in language.prelude_modules)
    return bool(dot) and root.islower() and not is_standard


def _has_name(site: Reference, found: Declaration) -> bool:
    """An import can rename a function or a type, but not a method."""
    symbol = found.symbol
    is_renamable = symbol.kind != "method" or site.spelling == "name"
    return is_renamable or symbol.implicit or symbol.name.casefold() == site.name.casefold()


def _owner(found: Declaration) -> str:
    """The name of the type that a declaration is a member of, if any."""
    parent = found.file.symbols[found.symbol.parent]
    if parent.kind in TYPE_KINDS:
        return parent.name
    # A method may be declared outside its type, and then only its qualified name has the type.
    is_member = found.symbol.kind in ("method", "constructor")
    return found.symbol.qualified.rpartition(found.symbol.name)[0] if is_member else ""
