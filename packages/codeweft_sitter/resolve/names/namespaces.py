"""Namespaces that many files add to, and which of their names a file can see."""

import posixpath
from collections import defaultdict

from codeweft_model import expressions as ex
from codeweft_model.expressions import Wants
from codeweft_model.facts import EXPORTS, TOP_LEVEL
from codeweft_model.graph import TYPE_KINDS
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.candidates import generic_count, wanted
from codeweft_sitter.resolve.core.lookup_keys import name_offer, space_offer, wildcard_offer
from codeweft_sitter.resolve.core.memo import question
from codeweft_sitter.resolve.core.project import OUTLINE
from codeweft_sitter.resolve.core.source_file import Unit
from codeweft_sitter.resolve.core.values import (
    UNKNOWN,
    Declaration,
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
from codeweft_sitter.resolve.modules.strategy import nearness


class Spaces(Part):
    def around(self, unit: Unit) -> list[str]:
        """Those whose names a file's top level sees, innermost first."""
        space = unit.facts.namespaces[TOP_LEVEL].space
        if space is None or not unit.path:
            return []
        found = [space]
        while found[-1] and unit.language.sees_outer_namespaces:
            found.append(found[-1].rpartition(".")[0])
        return found

    @question(None)
    def member(self, unit: Unit, space: str, name: str, wants: Wants) -> Value | None:
        """As a file sees it."""
        every = [d for d in self.declared(unit.language, space, name) if wanted(d, wants)]
        if seen := self._seen(unit, space, every):
            return wanted(_nearest(unit, seen), wants)
        inner = f"{space}.{name}" if space else name
        is_space = wants not in ("function", "callee") and self._exists(unit.language, inner)
        return Space(inner) if is_space else None

    @question(False)
    def _exists(self, language: Language, space: str) -> bool:
        return language.shared_namespaces == "declared" and self.project.is_offered(
            space_offer(language, space)
        )

    @question(())
    def parts(self, language: Language, space: str, name: str) -> tuple[tuple[Unit, int], ...]:
        """The namespaces that give a space something of this name."""
        paths = self.project.offering(name_offer(language, space, name))
        for path in paths:
            self.project.read(path, OUTLINE)
        units = map(self.project.unit, paths)
        return tuple((unit, key) for unit in units for key in unit.spaces[space])

    @question(())
    def declared(self, language: Language, space: str, name: str) -> tuple[Declaration, ...]:
        """In any file. One part of a type stands for all of them."""
        found = [
            each
            for unit, key in self.parts(language, space, name)
            for each in declarations(self.resolver.names.entry(unit, key, name))
            if each.unit is unit and each.symbol.kind != "namespace"
        ]
        partial = sorted((d for d in found if d.key in d.unit.partial), key=_most_like_a_home)
        homes = {d.unit.partial[d.key]: d for d in reversed(partial)}
        return (*homes.values(), *(d for d in found if d.key not in d.unit.partial))

    def reaches(self, unit: Unit, home: Unit) -> bool:
        return unit is home or strategy_of(unit.language).reaches(self.project, unit, home)

    def _seen(self, unit: Unit, space: str, every: list[Declaration]) -> list[Declaration]:
        shared = [each for each in every if each.unit is unit or not each.symbol.local]
        if not unit.language.headers:
            # Where nothing keeps them apart, the product still never uses what its tests declare.
            is_apart = not space and unit.facts.role == "source"
            shared = [each for each in shared if self.reaches(unit, each.unit)]
            return [
                d for d in shared if not is_apart or d.unit.facts.role not in ("test", "example")
            ]
        included = self.included(unit) if every else frozenset()
        if seen := [each for each in every if each.unit.path in included]:
            return seen
        # A type may have been declared ahead, and a header may lean on those included before it.
        is_header = unit.path.endswith(unit.language.headers)
        beyond = [
            each
            for each in shared
            if each.symbol.name not in unit.language.builtins
            if each.symbol.kind in TYPE_KINDS
            or (is_header and each.unit.path.endswith(unit.language.headers))
        ]
        beyond = [d for d in beyond if d.unit.path.endswith(unit.language.headers)] or beyond
        return beyond if len({each.unit for each in beyond}) == 1 else []

    @question(frozenset())
    def included(self, unit: Unit) -> frozenset[str]:
        """A file, those that it includes, those that they do, and so on."""
        found, pending = {unit.path}, [unit]
        while pending:
            for each in self._wildcards(pending.pop(), True):
                if isinstance(each, Module) and each.path not in found:
                    found.add(each.path)
                    pending.append(self.project.unit(each.path))
        return frozenset(found)

    @question(())
    def opened(self, unit: Unit) -> tuple[str, ...]:
        """The spaces that a file opens at its top level, itself or by what it includes."""
        units = map(self.project.unit, sorted(self.included(unit)) if unit.path else ())
        every = (value for each in units for value in self._wildcards(each, False))
        return tuple({each.name: None for each in every if isinstance(each, Space)})

    @question(())
    def _wildcards(self, unit: Unit, modules: bool) -> tuple[Value, ...]:
        refs = self.project.namespace(unit, TOP_LEVEL).wildcards
        chosen = (r for r in refs if isinstance(unit.facts.expressions[r], ex.Module) == modules)
        return tuple(self.resolver.types.meaning(unit, ref) for ref in chosen)

    @question(())
    def serving(self, unit: Unit) -> tuple[Unit, ...]:
        """The files that import on behalf of every other in a file's project."""
        paths = self.project.offering(wildcard_offer(unit.language))
        root = self._project_of(unit.language, posixpath.dirname(unit.path))
        return tuple(
            self.project.unit(path)
            for path in paths
            if self._project_of(unit.language, posixpath.dirname(path)) == root
        )

    @question("")
    def _project_of(self, language: Language, folder: str) -> str:
        return strategy_of(language).project_of(self.project, folder)

    @question(())
    def opened_for_all(self, unit: Unit) -> tuple[Value, ...]:
        """What is opened for a file by others, and by its project."""
        types, language = self.resolver.types, unit.language
        found = [
            types.force(types.meaning(home, ref))
            for home in self.serving(unit)
            for ref in self.project.namespace(home, EXPORTS).wildcards
        ]
        root = self._project_of(language, posixpath.dirname(unit.path))
        found += map(Space, strategy_of(language).opened(self.project, language, root))
        return tuple({each: None for value in found for each in options(value)})


def _most_like_a_home(part: Declaration) -> tuple[bool, bool, int]:
    stem = posixpath.splitext(posixpath.basename(part.unit.path))[0]
    is_named_after = stem.replace("_", "").lower() == part.symbol.name.lower()
    return part.unit.facts.role != "source", not is_named_after, len(part.unit.path)


def _nearest(unit: Unit, seen: list[Declaration]) -> Value:
    """Of namesakes that no argument tells apart, a file means those of its own project."""
    if len(seen) == 1:
        return seen[0]
    rivals: dict[object, list[Declaration]] = defaultdict(list)
    for each in seen:
        is_overload = unit.language.overloads and is_function(each)
        sort = (
            each.symbol.kind in TYPE_KINDS,
            unit.language.reified_generics and generic_count(each),
        )
        rivals[each.symbol.signature if is_overload else sort].append(each)
    kept: list[Value] = []
    for group in rivals.values():
        if unit.language.headers and any(each.symbol.prototype for each in group):
            kept += group  # they lead to one definition
            continue
        best = max(nearness(unit.path, each.unit.path) for each in group)
        nearest = [each for each in group if nearness(unit.path, each.unit.path) == best]
        # In one folder they are variants, such as one for each platform.
        is_clear = len({posixpath.dirname(each.unit.path) for each in nearest}) == 1
        kept += nearest if is_clear else [UNKNOWN]
    return union(kept)
