"""What a module offers under a name, and what opening it brings into scope."""

import re
from itertools import takewhile

from codeweft_model import expressions as ex
from codeweft_model.expressions import Wants
from codeweft_model.facts import EXPORTS, TOP_LEVEL, WHOLE_MODULE
from codeweft_sitter.extract.scopes.namespaces import folder_space
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.candidates import wanted
from codeweft_sitter.resolve.core.memo import question
from codeweft_sitter.resolve.core.project import OUTLINE
from codeweft_sitter.resolve.core.source_file import Unit
from codeweft_sitter.resolve.core.values import (
    UNKNOWN,
    External,
    Module,
    Space,
    Value,
    declarations,
    is_function,
    options,
    union,
)
from codeweft_sitter.resolve.interface import Part
from codeweft_sitter.resolve.modules import strategy_of


class Imports(Part):
    def module(self, unit: Unit, specifier: str) -> Value:
        if specifier == ex.OWN_FILE:
            return Module(unit.path, unit.language)
        return self._locate(unit.language, strategy_of(unit.language).origin(unit.path), specifier)

    @question(UNKNOWN)
    def _locate(self, language: Language, origin: str, specifier: str) -> Value:
        return strategy_of(language).locate(self.project, language, origin, specifier)

    @question(None)
    def exported(self, module: Module, name: str, wants: Wants = "") -> Value | None:
        if module.package:
            space = folder_space(module.path, module.package)
            found = self.resolver.spaces.declared(module.language, space, name)
            return union(found) if found else None
        own = None if module.is_folder else self._in_file(module, name, wants)
        return own or strategy_of(module.language).submodule(self.project, module, name)

    def _in_file(self, module: Module, name: str, wants: Wants) -> Value | None:
        unit = self.project.unit(module.path)
        namespace = EXPORTS if unit.language.explicit_exports else TOP_LEVEL
        if self._imports_from_itself(unit, namespace, name):
            return None
        found = self.resolver.names.entry(unit, namespace, name, wants) or self.in_wildcards(
            unit, namespace, name, wants
        )
        if found or namespace != EXPORTS or name == WHOLE_MODULE:
            return found
        whole = self.resolver.names.entry(unit, EXPORTS, WHOLE_MODULE)
        if name == strategy_of(unit.language).default_export:
            return whole or module
        return self.resolver.members.member(whole, name, unit) if whole else None

    def _imports_from_itself(self, unit: Unit, namespace: int, name: str) -> bool:
        """`from . import x` in a package's own file means its submodule."""
        ref, expressions = self.project.entry(unit, namespace, name), unit.facts.expressions
        entry = None if ref is None else expressions[ref]
        if not isinstance(entry, ex.Member) or entry.name != name:
            return False
        source = expressions[entry.of]
        module = self.module(unit, source.specifier) if isinstance(source, ex.Module) else None
        return isinstance(module, Module) and module.path == unit.path

    def in_wildcards(self, unit: Unit, namespace: int, name: str, wants: Wants) -> Value | None:
        if unit.language.headers and namespace == TOP_LEVEL:
            return self._in_opened_spaces(unit, name, wants)
        if name in (WHOLE_MODULE, strategy_of(unit.language).default_export):
            return None
        types, overloads = self.resolver.types, []
        every = self.project.namespace(unit, namespace).wildcards
        # A path cannot start with a name that it brings itself, or that a later one does.
        for ref in reversed(list(takewhile(lambda each: _first_name(unit, each) != name, every))):
            written = unit.facts.expressions[ref]
            if isinstance(written, ex.Module) and name in written.hidden:
                continue
            for lender in options(types.force(types.meaning(unit, ref))):
                if isinstance(written, ex.Module) and written.is_host:
                    found = self._in_host(lender, name, wants)
                else:
                    found = self.lent(unit, lender, name, wants)
                if not found or found is UNKNOWN:
                    continue
                if not (unit.language.overloads and all(map(is_function, options(found)))):
                    return found
                overloads.append(found)
        return union(overloads) if overloads else None

    def _in_host(self, host: Value, name: str, wants: Wants) -> Value | None:
        return (
            self.resolver.names.lookup(self.project.unit(host.path), name, wants)
            if isinstance(host, Module)
            else None
        )

    def _in_opened_spaces(self, unit: Unit, name: str, wants: Wants) -> Value | None:
        """An included file lends no names itself, but the namespaces that it opens do."""
        spaces = self.resolver.spaces
        found = (spaces.member(unit, each, name, wants) for each in spaces.opened(unit))
        return next(filter(None, found), None)

    def lent(self, unit: Unit, lender: Value, name: str, wants: Wants) -> Value | None:
        if isinstance(lender, Space):
            return self.resolver.spaces.member(unit, lender.name, name, wants)
        if isinstance(lender, Module):
            found = self.exported(lender, name, wants) if self._takes(lender, name) else None
            return (
                None if any(map(self.resolver.prototypes.is_hidden, declarations(found))) else found
            )
        if isinstance(lender, External) and lender.name in unit.language.prelude_modules:
            return wanted(self.resolver.names.library(unit.language, name), wants)
        return self.resolver.members.known(lender, name, unit, wants)

    def _takes(self, module: Module, name: str) -> bool:
        """Whether a wildcard import of a module brings a name."""
        self.project.read(module.path, OUTLINE)
        listed = None if module.is_folder else self.project.unit(module.path).facts.listed
        if listed is not None:
            return name in listed
        return module.language.explicit_exports or not re.match(module.language.private, name)

    def unnamed(self, unit: Unit, name: str) -> Value | None:
        for ref in self.project.namespace(unit, TOP_LEVEL).unnamed:
            module = self.resolver.types.meaning(unit, ref)
            if isinstance(module, Module) and module.package == name:
                return module
            if isinstance(module, External) and strategy_of(unit.language).names(module.name, name):
                return module
        return None


def _first_name(unit: Unit, ref: ex.Ref) -> str:
    path = unit.facts.expressions[ref]
    while isinstance(path, ex.Member):
        path = unit.facts.expressions[path.of]
    return path.name if isinstance(path, ex.Name) else ""
