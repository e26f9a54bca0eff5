"""Extensions that serve only where they are in scope."""

from typing import NamedTuple

from codeweft_model.expressions import BOUND, SELF, Wants
from codeweft_model.facts import TOP_LEVEL
from codeweft_model.graph import FILE_KEY
from codeweft_sitter.resolve.core.memo import question
from codeweft_sitter.resolve.core.project import ALL_NAMES, OUTLINE, prelude
from codeweft_sitter.resolve.core.source_file import Unit
from codeweft_sitter.resolve.core.substitution import substitute
from codeweft_sitter.resolve.core.values import (
    NOTHING,
    UNKNOWN,
    Declaration,
    Object,
    Space,
    Value,
    declarations,
    instance_of,
    options,
    union,
)
from codeweft_sitter.resolve.interface import Part
from codeweft_sitter.resolve.modules.strategy import nearness
from codeweft_sitter.resolve.types.assignability import Cost


class _Candidate(NamedTuple):
    value: Value
    extended: Value
    is_standard: bool
    cost: int
    nearness: tuple[bool, int]


class Scoped(Part):
    def member(self, owner: Value, name: str, asker: Unit, wants: Wants) -> Value | None:
        """Those that surely apply to a value. It is unknown if only doubtful ones do."""
        extensions, receiver = self.resolver.extensions, instance_of(owner)
        if receiver in (UNKNOWN, NOTHING):
            return None
        if receiver != owner and (companion := self.resolver.members.companion(owner)):
            owner = receiver = companion
        able, is_doubtful = [], False
        standard = prelude(asker.language)
        bodies = extensions.having(asker.language, name)
        for home, key in (*bodies, *(self._standard(standard, name) if standard else ())):
            value = self.resolver.names.entry(home, key, name, wants)
            members = declarations(value)
            if not (value and members and (serves := self._serves(asker, members[0], name))):
                continue
            extended = extensions.extended(home, key)
            if not (fit := self._fit(extended, receiver)):
                continue
            if not fit.is_sure or serves is UNKNOWN:
                is_doubtful = is_doubtful or bool(home.path)
                continue
            given = (*self.resolver.inference.unified(extended, receiver).items(), (SELF, receiver))
            given += ((BOUND, NOTHING),) * (receiver == owner)
            near = home is asker, nearness(asker.path, home.path)
            able.append(
                _Candidate(substitute(value, given), extended, not home.path, fit.least, near)
            )
        kept = [each.value for each in able if not any(self._hides(rival, each) for rival in able)]
        return union(kept) if kept else UNKNOWN if is_doubtful else None

    @question(())
    def _standard(self, unit: Unit, name: str) -> tuple[tuple[Unit, int], ...]:
        bodies = unit.facts.namespaces.items()
        return tuple((unit, key) for key, each in bodies if each.extends and name in each.entries)

    def _fit(self, extended: Value, receiver: Value) -> Cost | None:
        """An extension of a list of one thing is not for a list of another."""
        fits = self.resolver.fits
        seen = isinstance(extended, Object) and self.resolver.ancestry.seen_as(receiver, extended)
        if seen and isinstance(extended, Object):
            pairs = zip(extended.arguments, seen[1], strict=False)
            if not all(fits.cost(wanted, actual) for wanted, actual in pairs):
                return None
        return fits.cost(extended, receiver)

    def _hides(self, one: _Candidate, other: _Candidate) -> bool:
        is_better = (one.is_standard, one.cost) < (other.is_standard, other.cost) or (
            one.extended == other.extended and one.nearness > other.nearness
        )
        hidden = self.resolver.overloads.is_hidden
        return is_better and all(hidden(each, one.value) for each in options(other.value))

    def _serves(self, asker: Unit, member: Declaration, name: str) -> bool | Value:
        """Whether it is imported by name, or its namespace or its type is in scope."""
        home = member.unit
        if home is asker or not home.path:
            return True
        self.project.read(home.path, OUTLINE)
        if not asker.language.shared_namespaces:  # an import under a prefix may bring it too
            return self._sees_holder(asker, member) or UNKNOWN
        if member.symbol.local:
            return False
        imported = declarations(self.resolver.names.entry(asker, TOP_LEVEL, name))
        if any(each.unit is home for each in imported):
            return True
        holders, symbol = [], member.symbol
        while symbol.parent != FILE_KEY and not member.symbol.static:
            symbol = home.symbols[symbol.parent]
            holders += [(home, symbol.key)] * (symbol.kind != "namespace")
        if not holders:
            return _space_of(member) in self._in_scope(asker)
        if not self._in_scope(asker).isdisjoint(holders):
            return True
        # A receiver of that type may be at hand in a way that we do not follow.
        return not member.symbol.final and UNKNOWN

    def _sees_holder(self, asker: Unit, member: Declaration) -> bool:
        holder = member.unit.symbols[member.symbol.parent]
        named = declarations(self.resolver.names.lookup(asker, holder.name, ""))
        return any(each.unit is member.unit and each.key == holder.key for each in named)

    @question(frozenset())
    def _in_scope(self, unit: Unit) -> frozenset[object]:
        """The names of spaces, and the types that a file opens or inherits from."""
        types, spaces = self.resolver.types, self.resolver.spaces
        self.project.read(unit.path, OUTLINE)
        self.project.read(unit.path, ALL_NAMES)
        held = [self.project.namespace(unit, key) for key in unit.facts.namespaces]
        refs = (ref for each in held for ref in (*each.wildcards, *each.bases))
        opened = [
            *(each for ref in refs for each in options(types.force(types.meaning(unit, ref)))),
            *spaces.opened_for_all(unit),
        ]
        found: set[object] = {each.name for each in opened if isinstance(each, Space)}
        found.update(spaces.around(unit))
        for space in unit.spaces:
            parts = space.split(".")
            is_nested = unit.language.sees_outer_namespaces
            found |= {".".join(parts[:end]) for end in range(len(parts)) if is_nested} | {space}
        for each in (each for each in opened if isinstance(each, Object)):
            for base in self.resolver.ancestry.ancestors(each.unit, each.namespace):
                if isinstance(base, Object):
                    found.add((base.unit, self.project.namespace(base.unit, base.namespace).symbol))
        return frozenset(found)


def _space_of(member: Declaration) -> str:
    """A file may declare several."""
    home, symbol = member.unit, member.symbol
    while symbol.parent != FILE_KEY:
        symbol = home.symbols[symbol.parent]
        if symbol.kind == "namespace" and symbol.key in home.partial:
            return home.partial[symbol.key]
    return home.facts.package
