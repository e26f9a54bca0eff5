"""What a name means at a file's top level, and what a module offers under a name."""

import posixpath
import re

from codeweft_model import expressions as ex
from codeweft_model.facts import EXPORTS, TOP_LEVEL, WHOLE_MODULE
from codeweft_sitter.language import Language
from codeweft_sitter.modules import strategy
from codeweft_sitter.modules.strategy import name_offer
from codeweft_sitter.resolve.memory import question
from codeweft_sitter.resolve.part import Part
from codeweft_sitter.resolve.project import OUTLINE, prelude
from codeweft_sitter.resolve.values import UNKNOWN, External, Module, Unit, Value, options, union


class Names(Part):
    @question(UNKNOWN)
    def lookup(self, unit: Unit, name: str) -> Value:
        language = unit.language
        self.project.read(unit.path, OUTLINE)
        package = strategy(language).package(unit.path, unit.facts) if unit.path else None
        return (
            self.entry(unit, TOP_LEVEL, name)
            or (self._in_package(package, name) if package else None)
            or self._in_wildcards(unit, TOP_LEVEL, name)
            or self._unnamed_import(unit, name)
            or self.library(language, name)
            or (External(name) if name in language.builtins else UNKNOWN)
        )

    def entry(self, unit: Unit, namespace: int, name: str) -> Value | None:
        ref = self.project.entry(unit, namespace, name)
        return None if ref is None else self.resolver.types.meaning(unit, ref)

    def library(self, language: Language, name: str) -> Value | None:
        unit = prelude(language)
        ref = unit.facts.namespaces[TOP_LEVEL].entries.get(name)
        return None if ref is None else self.resolver.types.meaning(unit, ref)

    def module(self, unit: Unit, specifier: str) -> Value:
        if specifier == ex.OWN_FILE:
            return Module(unit.path, unit.language)
        return self._locate(unit.language, posixpath.dirname(unit.path), specifier)

    @question(UNKNOWN)
    def _locate(self, language: Language, folder: str, specifier: str) -> Value:
        return strategy(language).locate(self.project, language, folder, specifier)

    @question(None)
    def exported(self, module: Module, name: str) -> Value | None:
        modules = strategy(module.language)
        if module.package:
            return self._in_package(modules.package_in(module.path, module.package), name)
        found = None if module.is_folder else self._in_file(module, name)
        return found or modules.submodule(self.project, module, name)

    def _in_file(self, module: Module, name: str) -> Value | None:
        unit = self.project.unit(module.path)
        namespace = EXPORTS if unit.language.explicit_exports else TOP_LEVEL
        if self._imports_from_itself(unit, namespace, name):
            return None
        found = self.entry(unit, namespace, name) or self._in_wildcards(unit, namespace, name)
        if found or namespace != EXPORTS or name == WHOLE_MODULE:
            return found
        whole = self.entry(unit, EXPORTS, WHOLE_MODULE)
        if name == strategy(unit.language).default_export:
            return whole or module
        return self.resolver.members.member(whole, name, unit.language) if whole else None

    def _imports_from_itself(self, unit: Unit, namespace: int, name: str) -> bool:
        """`from . import x` in a package's own file means its submodule."""
        ref, expressions = self.project.entry(unit, namespace, name), unit.facts.expressions
        entry = None if ref is None else expressions[ref]
        if not isinstance(entry, ex.Member) or entry.name != name:
            return False
        source = expressions[entry.of]
        module = self.module(unit, source.specifier) if isinstance(source, ex.Module) else None
        return isinstance(module, Module) and module.path == unit.path

    def _in_package(self, package: str, name: str) -> Value | None:
        units = map(self.project.unit, self.project.offering(name_offer(package, name)))
        found = [value for unit in units if (value := self.entry(unit, TOP_LEVEL, name))]
        return union(found) if found else None

    def _in_wildcards(self, unit: Unit, namespace: int, name: str) -> Value | None:
        if name in (WHOLE_MODULE, strategy(unit.language).default_export):
            return None
        for ref in reversed(self.project.namespace(unit, namespace).wildcards):
            for module in options(self.resolver.types.meaning(unit, ref)):
                if isinstance(module, Module) and self._takes(module, name):
                    found = self.exported(module, name)
                    if found and found != UNKNOWN:
                        return found
        return None

    def _takes(self, module: Module, name: str) -> bool:
        """Whether a wildcard import of a module brings a name."""
        self.project.read(module.path, OUTLINE)
        listed = None if module.is_folder else self.project.unit(module.path).facts.listed
        if listed is not None:
            return name in listed
        return module.language.explicit_exports or not re.match(module.language.private, name)

    def _unnamed_import(self, unit: Unit, name: str) -> Value | None:
        for ref in self.project.namespace(unit, TOP_LEVEL).unnamed:
            module = self.resolver.types.meaning(unit, ref)
            if isinstance(module, Module) and module.package == name:
                return module
            if isinstance(module, External) and strategy(unit.language).names(module.name, name):
                return module
        return None
