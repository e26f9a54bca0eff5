"""Extensions that apply only where they are in scope."""

from typing import NamedTuple

from codeweft_model.expressions import BOUND, SELF, ExpectedKind
from codeweft_model.facts import TOP_LEVEL
from codeweft_model.graph import FILE_KEY
from codeweft_sitter.resolve.core.cost import Cost
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.project import ALL_NAMES, OUTLINE
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.substitution import substitute
from codeweft_sitter.resolve.core.values import (
    NOTHING,
    UNKNOWN,
    Declaration,
    Object,
    SharedNamespace,
    Value,
    declarations,
    instance_of,
    options,
    union,
)
from codeweft_sitter.resolve.interface import ResolverComponent
from codeweft_sitter.resolve.modules.strategy import nearness


class _Candidate(NamedTuple):
    value: Value
    extended: Value
    is_standard: bool
    cost: int
    nearness: tuple[bool, int]


class ScopedExtensions(ResolverComponent):
    def member(
        self, owner: Value, name: str, from_file: SourceFile, wants: ExpectedKind
    ) -> Value | None:
        """The extensions that surely apply to a value. Unknown if all matches are uncertain."""
        extensions, receiver = self.resolver.extensions, instance_of(owner)
        if receiver in (UNKNOWN, NOTHING):
            return None
        if receiver != owner and (companion := self.resolver.members.companion(owner)):
            owner = receiver = companion
        able, is_doubtful = [], False
        standard = self.project.prelude(from_file.language)
        bodies = extensions.having(from_file.language, name)
        for home, key in (*bodies, *(self._standard(standard, name) if standard else ())):
            value = self.resolver.names.entry(home, key, name, wants)
            members = declarations(value)
            if not (value and members and (serves := self._serves(from_file, members[0], name))):
                continue
            extended = extensions.extended(home, key)
            if not (fit := self._fit(extended, receiver)):
                continue
            if not fit.is_sure or serves is UNKNOWN:
                is_doubtful = is_doubtful or bool(home.path)
                continue
            given = (*self.resolver.inference.unified(extended, receiver).items(), (SELF, receiver))
            given += ((BOUND, NOTHING),) * (receiver == owner)
            near = home is from_file, nearness(from_file.path, home.path)
            able.append(
                _Candidate(substitute(value, given), extended, not home.path, fit.least, near)
            )
        kept = [each.value for each in able if not any(self._hides(rival, each) for rival in able)]
        return union(kept) if kept else UNKNOWN if is_doubtful else None

    @memoized_query(())
    def _standard(self, file: SourceFile, name: str) -> tuple[tuple[SourceFile, int], ...]:
        bodies = file.facts.namespaces.items()
        return tuple((file, key) for key, each in bodies if each.extends and name in each.entries)

    def _fit(self, extended: Value, receiver: Value) -> Cost | None:
        """The cost of the receiver: `List<A>`'s extension rejects `List<B>`."""
        assignability = self.resolver.assignability
        seen = isinstance(extended, Object) and self.resolver.ancestry.seen_as(receiver, extended)
        if seen and isinstance(extended, Object):
            pairs = zip(extended.arguments, seen[1], strict=False)
            if not all(assignability.cost(wanted, actual) for wanted, actual in pairs):
                return None
        return assignability.cost(extended, receiver)

    def _hides(self, one: _Candidate, other: _Candidate) -> bool:
        is_better = (one.is_standard, one.cost) < (other.is_standard, other.cost) or (
            one.extended == other.extended and one.nearness > other.nearness
        )
        hidden = self.resolver.overloads.is_hidden
        return is_better and all(hidden(each, one.value) for each in options(other.value))

    def _serves(self, from_file: SourceFile, member: Declaration, name: str) -> bool | Value:
        """Whether an extension is imported by name, or its namespace or type is in scope."""
        home = member.file
        if home is from_file or not home.path:
            return True
        self.project.read(home.path, OUTLINE)
        if not from_file.language.shared_namespaces:  # an import under a prefix may bring it too
            return self._sees_holder(from_file, member) or UNKNOWN
        if member.symbol.local:
            return False
        imported = declarations(self.resolver.names.entry(from_file, TOP_LEVEL, name))
        if any(each.file is home for each in imported):
            return True
        holders, symbol = [], member.symbol
        while symbol.parent != FILE_KEY and not member.symbol.static:
            symbol = home.symbols[symbol.parent]
            holders += [(home, symbol.key)] * (symbol.kind != "namespace")
        if not holders:
            return _space_of(member) in self._in_scope(from_file)
        if not self._in_scope(from_file).isdisjoint(holders):
            return True
        # An implicit receiver of that type may be in scope in a way that is not tracked.
        return not member.symbol.final and UNKNOWN

    def _sees_holder(self, from_file: SourceFile, member: Declaration) -> bool:
        holder = member.file.symbols[member.symbol.parent]
        named = declarations(self.resolver.names.lookup(from_file, holder.name, ""))
        return any(each.file is member.file and each.key == holder.key for each in named)

    @memoized_query(frozenset())
    def _in_scope(self, file: SourceFile) -> frozenset[object]:
        """The names of the shared namespaces, and the types, that a file opens or inherits from."""
        types, spaces = self.resolver.types, self.resolver.spaces
        self.project.read(file.path, OUTLINE)
        self.project.read(file.path, ALL_NAMES)
        held = [self.project.namespace(file, key) for key in file.facts.namespaces]
        refs = (ref for each in held for ref in (*each.wildcards, *each.bases))
        opened = [
            *(
                each
                for ref in refs
                for each in options(types.dereference(types.evaluate_cached(file, ref)))
            ),
            *spaces.opened_for_all(file),
        ]
        found: set[object] = {each.name for each in opened if isinstance(each, SharedNamespace)}
        found.update(spaces.around(file))
        for space in file.spaces:
            parts = space.split(".")
            is_nested = file.language.sees_outer_namespaces
            found |= {".".join(parts[:end]) for end in range(len(parts)) if is_nested} | {space}
        for each in (each for each in opened if isinstance(each, Object)):
            for base in self.resolver.ancestry.ancestors(each.file, each.namespace):
                if isinstance(base, Object):
                    found.add((base.file, self.project.namespace(base.file, base.namespace).symbol))
        return frozenset(found)


def _space_of(member: Declaration) -> str:
    """The shared namespace that holds a member. A file may declare several."""
    home, symbol = member.file, member.symbol
    while symbol.parent != FILE_KEY:
        symbol = home.symbols[symbol.parent]
        if symbol.kind == "namespace" and symbol.key in home.partial:
            return home.partial[symbol.key]
    return home.facts.package
