"""What a module exports under a name, and what a wildcard import of it brings into scope."""

import re

from codeweft_model import expressions as ex
from codeweft_model.expressions import ExpectedKind
from codeweft_model.facts import EXPORTS, TOP_LEVEL, WHOLE_MODULE, folder_space
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.candidates import wanted
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.project import OUTLINE
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import (
    UNKNOWN,
    External,
    Module,
    SharedNamespace,
    Value,
    declarations,
    is_function,
    options,
    union,
)
from codeweft_sitter.resolve.interface import ResolverComponent, ResolverInterface
from codeweft_sitter.resolve.modules import strategy_of
from codeweft_sitter.resolve.names.wildcards import Wildcards


class Imports(ResolverComponent):
    def __init__(self, resolver: ResolverInterface) -> None:
        super().__init__(resolver)
        self._wildcards = Wildcards(resolver)

    def module(self, file: SourceFile, specifier: str) -> Value:
        if specifier == ex.OWN_FILE:
            return Module(file.path, file.language)
        strategy = strategy_of(file.language)
        found = self._locate(file.language, strategy.origin(file.path), specifier)
        self.project.read(file.path, OUTLINE)
        if file.facts.import_paths:
            return strategy.on_own_path(self.project, file, specifier, found)
        return found

    @memoized_query(UNKNOWN)
    def _locate(self, language: Language, origin: str, specifier: str) -> Value:
        return strategy_of(language).locate(self.project, language, origin, specifier)

    @memoized_query(None)
    def exported(self, module: Module, name: str, wants: ExpectedKind = "") -> Value | None:
        if module.package:
            space = folder_space(module.path, module.package)
            found = self.resolver.spaces.declared(module.language, space, name)
            return union(found) if found else None
        own = None if module.is_folder else self._in_file(module, name, wants)
        return own or strategy_of(module.language).submodule(self.project, module, name)

    def _in_file(self, module: Module, name: str, wants: ExpectedKind) -> Value | None:
        file = self.project.file(module.path)
        namespace = EXPORTS if file.language.explicit_exports else TOP_LEVEL
        if self._imports_from_itself(file, namespace, name):
            return None
        found = self.resolver.names.entry(file, namespace, name, wants) or self.in_wildcards(
            file, namespace, name, wants
        )
        if found or namespace != EXPORTS or name == WHOLE_MODULE:
            return found
        whole = self.resolver.names.entry(file, EXPORTS, WHOLE_MODULE)
        if name == strategy_of(file.language).default_export:
            return whole or module
        return self.resolver.members.member(whole, name, file) if whole else None

    def _imports_from_itself(self, file: SourceFile, namespace: int, name: str) -> bool:
        """`from . import x` in a package's own file means its submodule."""
        ref, expressions = self.project.entry(file, namespace, name), file.facts.expressions
        entry = None if ref is None else expressions[ref]
        if not isinstance(entry, ex.Member) or entry.name != name:
            return False
        source = expressions[entry.of]
        module = self.module(file, source.specifier) if isinstance(source, ex.Module) else None
        return isinstance(module, Module) and module.path == file.path

    def in_wildcards(
        self, file: SourceFile, namespace: int, name: str, wants: ExpectedKind
    ) -> Value | None:
        if file.language.headers and namespace == TOP_LEVEL:
            return self._in_opened_spaces(file, name, wants)
        if name in (WHOLE_MODULE, strategy_of(file.language).default_export):
            return None
        types, overloads = self.resolver.types, []
        for ref in reversed(self._wildcards.candidates(file, namespace, name)):
            written = file.facts.expressions[ref]
            if isinstance(written, ex.Module) and name in written.hidden:
                continue
            for imported in options(types.dereference(types.evaluate_cached(file, ref))):
                if isinstance(written, ex.Module) and written.is_host:
                    found = self._in_host(imported, name, wants)
                else:
                    found = self.imported_from(file, imported, name, wants)
                if not found or found is UNKNOWN:
                    continue
                if type(found) is SharedNamespace and not file.language.imports_inner_namespaces:
                    continue
                if not (file.language.overloads and all(map(is_function, options(found)))):
                    return found
                overloads.append(found)
        return union(overloads) if overloads else None

    def _in_host(self, host: Value, name: str, wants: ExpectedKind) -> Value | None:
        return (
            self.resolver.names.lookup(self.project.file(host.path), name, wants)
            if isinstance(host, Module)
            else None
        )

    def _in_opened_spaces(self, file: SourceFile, name: str, wants: ExpectedKind) -> Value | None:
        """Look in the namespaces that an included file opens. The file itself adds no names."""
        spaces = self.resolver.spaces
        found = (spaces.member(file, each, name, wants) for each in spaces.opened(file))
        return next(filter(None, found), None)

    def imported_from(
        self, file: SourceFile, imported: Value, name: str, wants: ExpectedKind
    ) -> Value | None:
        if isinstance(imported, SharedNamespace):
            return self.resolver.spaces.member(file, imported.name, name, wants)
        if isinstance(imported, Module):
            found = self.exported(imported, name, wants) if self._takes(imported, name) else None
            return (
                None if any(map(self.resolver.prototypes.is_hidden, declarations(found))) else found
            )
        if isinstance(imported, External) and imported.name in file.language.prelude_modules:
            return wanted(self.resolver.names.library(file.language, name), wants)
        if isinstance(imported, External) and imported.name in file.language.generated_names:
            is_added = re.search(file.language.generated_names[imported.name], name)
            return External(f"{imported.name}.{name}") if is_added else None
        return self.resolver.members.known(imported, name, file, wants)

    def _takes(self, module: Module, name: str) -> bool:
        """Whether a wildcard import of a module brings a name."""
        self.project.read(module.path, OUTLINE)
        listed = None if module.is_folder else self.project.file(module.path).facts.listed
        if listed is not None:
            return name in listed
        return module.language.explicit_exports or not re.match(module.language.private, name)

    def unnamed(self, file: SourceFile, name: str) -> Value | None:
        for ref in self.project.namespace(file, TOP_LEVEL).unnamed:
            module = self.resolver.types.evaluate_cached(file, ref)
            if isinstance(module, Module) and module.package == name:
                return module
            if isinstance(module, External) and strategy_of(file.language).names(module.name, name):
                return module
        return None
