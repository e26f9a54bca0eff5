"""Resolves a name in its scope."""

import posixpath
from itertools import chain

from codeweft_model import expressions as ex
from codeweft_model.expressions import ExpectedKind
from codeweft_model.facts import EXPORTS, TOP_LEVEL
from codeweft_model.graph import FILE_KEY
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.candidates import kinds_to_try, wanted
from codeweft_sitter.resolve.core.lookup_keys import symbol_key
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.project import OUTLINE
from codeweft_sitter.resolve.core.source_file import SourceFile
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
from codeweft_sitter.resolve.interface import ResolverComponent
from codeweft_sitter.resolve.modules import strategy_of
from codeweft_sitter.resolve.modules.strategy import join, upward


class Names(ResolverComponent):
    def resolve(self, file: SourceFile, name: ex.Name) -> Value:
        """Resolve a name in the current file, or in the enclosing types and namespaces."""
        around = file.facts.expressions[name.within]
        lenders = around.items if isinstance(around, ex.Tuple) else ()
        for wants in kinds_to_try(name.wants):
            for ref in lenders:
                if found := self.resolver.imports.imported_from(
                    file, self.resolver.types.value(file, ref), name.name, wants
                ):
                    return found
            if name.otherwise:
                return self._unshadowed(file, name, lenders)
            if found := self.lookup(file, name.name, wants):
                return _without_extensions(found)
        if name.name in file.language.builtins:
            return External(name.name)
        return self.undeclared(file.language, "", name.name, name.wants)

    def _unshadowed(self, file: SourceFile, name: ex.Name, lenders: tuple[ex.Ref, ...]) -> Value:
        """The name's binding, unless an opaque wildcard import is likely to shadow it."""
        types = self.resolver.types
        are_seen = all(isinstance(types.value(file, ref), Module | Object) for ref in lenders)
        is_in_doubt = name.name in file.language.common_methods and not are_seen
        return UNKNOWN if is_in_doubt else types.evaluate(file, name.otherwise)

    def undeclared(self, language: Language, space: str, name: str, wants: ExpectedKind) -> Value:
        """A name that is not in scope is external, unless an unresolved import may provide it."""
        if not language.declarations_coexist or self.is_declared(language, name):
            return UNKNOWN
        is_variable = wants in ("", "value", "operand", "result") and not name[:1].isupper()
        return External(f"{space}.{name}" if space else name, opaque=is_variable)

    @memoized_query(True)
    def is_declared(self, language: Language, name: str) -> bool:
        return self.project.has_key(symbol_key(language, name))

    @memoized_query(UNKNOWN)
    def lookup(self, file: SourceFile, name: str, wants: ExpectedKind) -> Value | None:
        """Look up a name at a file's top level."""
        language, spaces = file.language, self.resolver.spaces
        self.project.read(file.path, OUTLINE)
        if language.sequential_scoping:  # all that the file binds or opens has been tried
            return self._everywhere(file, name, wants)
        own = self.entry(file, TOP_LEVEL, name, wants)
        functions = [each for each in declarations(own) if is_function(each)]
        are_variants = language.headers and sum(not f.symbol.prototype for f in functions) > 1
        if own and not (functions and (language.overloads or are_variants)):
            return own
        around = (spaces.member(file, each, name, wants) for each in spaces.around(file))
        shared = next(filter(None, around), None)
        if own and not language.overloads:  # the prototype, if there is one, leads to each
            prototypes = [each for each in declarations(shared) if each.symbol.prototype]
            return prototypes[0] if prototypes else own
        if own:
            return union([own, *filter(is_function, declarations(shared))])
        return (
            shared
            or self.resolver.imports.in_wildcards(file, TOP_LEVEL, name, wants)
            or self.resolver.imports.unnamed(file, name)
            or self._everywhere(file, name, wants)
            or wanted(self.library(language, name), wants)
        )

    def _everywhere(self, file: SourceFile, name: str, wants: ExpectedKind) -> Value | None:
        """Look up a name that is visible without an import in this file."""
        if not file.path:
            return None
        if file.language.shared_namespaces != "declared":
            found = strategy_of(file.language).unimported(self.project, file, name, wants)
            return wanted(found, wants)
        spaces = self.resolver.spaces
        aliases = (self.entry(each, EXPORTS, name, wants) for each in spaces.serving(file))
        opened = (
            self.resolver.imports.imported_from(file, each, name, wants)
            for each in spaces.opened_for_all(file)
        )
        return next(filter(None, chain(aliases, opened)), None) or spaces.member(
            file, "", name, wants
        )

    def entry(
        self, file: SourceFile, namespace: int, name: str, wants: ExpectedKind = ""
    ) -> Value | None:
        ref = self.project.entry(file, namespace, name)
        if ref is None:
            return None
        entry = file.facts.expressions[ref]
        if wants == "type" and isinstance(entry, ex.Either):
            # The others may be imported from it, as in `mod a; use a::a;`.
            modules = (r for r in entry.options if isinstance(file.facts.expressions[r], ex.Module))
            ref = next(modules, ref)
        return wanted(self.resolver.types.evaluate_cached(file, ref), wants)

    def library(self, language: Language, name: str) -> Value | None:
        file = self.project.prelude(language)
        ref = file.facts.namespaces[TOP_LEVEL].entries.get(name) if file else None
        return self.resolver.types.evaluate_cached(file, ref) if file and ref is not None else None

    def fixture(self, file: SourceFile, fixture: ex.Fixture) -> Value:
        """The nearest fixture. If none is found there is no reference: the value may come
        elsewhere.
        """
        folders, files = upward(posixpath.dirname(file.path)), file.language.fixture_files
        shared = (join(folder, name) for folder in folders for name in files)
        for path in filter(self.project.has_file, (file.path, *shared)):
            if not (fixture.is_outer and path == file.path):
                found = self.lookup(self.project.file(path), fixture.name, "")
                if any(each.symbol.fixture for each in declarations(found)):
                    return found or NOTHING
        return NOTHING


def _without_extensions(found: Value) -> Value:
    """Drop top-level extensions: they can be imported, but apply only to a matching receiver."""
    added = [
        each
        for each in declarations(found)
        if each.key in each.file.added and each.symbol.parent == FILE_KEY
    ]
    others = [each for each in options(found) if each not in added] if added else [found]
    return union(others) if others else UNKNOWN
