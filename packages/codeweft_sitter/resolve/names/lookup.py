"""What a name means where it stands."""

import posixpath
from itertools import chain

from codeweft_model import expressions as ex
from codeweft_model.expressions import Wants
from codeweft_model.facts import EXPORTS, TOP_LEVEL
from codeweft_model.graph import FILE_KEY
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.candidates import tries, wanted
from codeweft_sitter.resolve.core.lookup_keys import symbol_offer
from codeweft_sitter.resolve.core.memo import question
from codeweft_sitter.resolve.core.project import OUTLINE, prelude
from codeweft_sitter.resolve.core.source_file import Unit
from codeweft_sitter.resolve.core.values import (
    NOTHING,
    UNKNOWN,
    External,
    Module,
    Object,
    Value,
    declarations,
    is_function,
    options,
    union,
)
from codeweft_sitter.resolve.interface import Part
from codeweft_sitter.resolve.modules import strategy_of
from codeweft_sitter.resolve.modules.strategy import join, upward


class Names(Part):
    def resolve(self, unit: Unit, name: ex.Name) -> Value:
        """A name of the file at hand, which the types and namespaces around it may lend."""
        around = unit.facts.expressions[name.within]
        lenders = around.items if isinstance(around, ex.Tuple) else ()
        for wants in tries(name.wants):
            for ref in lenders:
                if found := self.resolver.imports.lent(
                    unit, self.resolver.types.value(unit, ref), name.name, wants
                ):
                    return found
            if name.otherwise:
                return self._unshadowed(unit, name, lenders)
            if found := self.lookup(unit, name.name, wants):
                return _without_extensions(found)
        if name.name in unit.language.builtins:
            return External(name.name)
        return self.undeclared(unit.language, "", name.name, name.wants)

    def _unshadowed(self, unit: Unit, name: ex.Name, lenders: tuple[ex.Ref, ...]) -> Value:
        """Its binding, unless a module that we cannot see into may well have the name."""
        types = self.resolver.types
        are_seen = all(isinstance(types.value(unit, ref), Module | Object) for ref in lenders)
        is_in_doubt = name.name in unit.language.common_methods and not are_seen
        return UNKNOWN if is_in_doubt else types.evaluate(unit, name.otherwise)

    def undeclared(self, language: Language, space: str, name: str, wants: Wants) -> Value:
        """A name that is not in scope is from outside, unless we may have lost the way to it."""
        if not language.declarations_coexist or self.is_declared(language, name):
            return UNKNOWN
        is_variable = wants in ("", "value", "operand", "result") and not name[:1].isupper()
        return External(f"{space}.{name}" if space else name, opaque=is_variable)

    @question(True)
    def is_declared(self, language: Language, name: str) -> bool:
        return self.project.is_offered(symbol_offer(language, name))

    @question(UNKNOWN)
    def lookup(self, unit: Unit, name: str, wants: Wants) -> Value | None:
        """At a file's top level."""
        language, spaces = unit.language, self.resolver.spaces
        self.project.read(unit.path, OUTLINE)
        if language.sequential_scoping:  # all that the file binds or opens has been tried
            return self._everywhere(unit, name, wants)
        own = self.entry(unit, TOP_LEVEL, name, wants)
        functions = [each for each in declarations(own) if is_function(each)]
        are_variants = language.headers and sum(not f.symbol.prototype for f in functions) > 1
        if own and not (functions and (language.overloads or are_variants)):
            return own
        around = (spaces.member(unit, each, name, wants) for each in spaces.around(unit))
        shared = next(filter(None, around), None)
        if own and not language.overloads:  # the prototype, if there is one, leads to each
            prototypes = [each for each in declarations(shared) if each.symbol.prototype]
            return prototypes[0] if prototypes else own
        if own:
            return union([own, *filter(is_function, declarations(shared))])
        return (
            shared
            or self.resolver.imports.in_wildcards(unit, TOP_LEVEL, name, wants)
            or self.resolver.imports.unnamed(unit, name)
            or self._everywhere(unit, name, wants)
            or wanted(self.library(language, name), wants)
        )

    def _everywhere(self, unit: Unit, name: str, wants: Wants) -> Value | None:
        """What needs no import of the file's own."""
        if not unit.path:
            return None
        if unit.language.shared_namespaces != "declared":
            found = strategy_of(unit.language).unimported(self.project, unit, name, wants)
            return wanted(found, wants)
        spaces = self.resolver.spaces
        aliases = (self.entry(each, EXPORTS, name, wants) for each in spaces.serving(unit))
        opened = (
            self.resolver.imports.lent(unit, each, name, wants)
            for each in spaces.opened_for_all(unit)
        )
        return next(filter(None, chain(aliases, opened)), None) or spaces.member(
            unit, "", name, wants
        )

    def entry(self, unit: Unit, namespace: int, name: str, wants: Wants = "") -> Value | None:
        ref = self.project.entry(unit, namespace, name)
        if ref is None:
            return None
        entry = unit.facts.expressions[ref]
        if wants == "type" and isinstance(entry, ex.Either):
            # The others may be imported from it, as in `mod a; use a::a;`.
            modules = (r for r in entry.options if isinstance(unit.facts.expressions[r], ex.Module))
            ref = next(modules, ref)
        return wanted(self.resolver.types.meaning(unit, ref), wants)

    def library(self, language: Language, name: str) -> Value | None:
        unit = prelude(language)
        ref = unit.facts.namespaces[TOP_LEVEL].entries.get(name) if unit else None
        return self.resolver.types.meaning(unit, ref) if unit and ref is not None else None

    def fixture(self, unit: Unit, fixture: ex.Fixture) -> Value:
        """The nearest. One that is not ours is no site at all: a test may get a value otherwise."""
        folders, files = upward(posixpath.dirname(unit.path)), unit.language.fixture_files
        shared = (join(folder, file) for folder in folders for file in files)
        for path in filter(self.project.has_file, (unit.path, *shared)):
            if not (fixture.is_outer and path == unit.path):
                found = self.lookup(self.project.unit(path), fixture.name, "")
                if any(each.symbol.fixture for each in declarations(found)):
                    return found or NOTHING
        return NOTHING


def _without_extensions(found: Value) -> Value:
    """One at the top level is there to be imported. It serves only a receiver that fits it."""
    added = [
        each
        for each in declarations(found)
        if each.key in each.unit.added and each.symbol.parent == FILE_KEY
    ]
    others = [each for each in options(found) if each not in added] if added else [found]
    return union(others) if others else UNKNOWN
