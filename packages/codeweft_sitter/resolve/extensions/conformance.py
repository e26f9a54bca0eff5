"""Retroactive conformance: an extension may add overloads, constructors and interfaces to any type,
and default methods to an interface.
"""

from itertools import groupby
from operator import itemgetter

from codeweft_model.expressions import SELF, ExpectedKind, Ref
from codeweft_sitter.resolve.core.project import OUTLINE
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.substitution import substitute
from codeweft_sitter.resolve.core.values import (
    External,
    Object,
    Value,
    declarations,
    instance_of,
    is_function,
    is_standard,
    options,
    union,
)
from codeweft_sitter.resolve.interface import ResolverComponent
from codeweft_sitter.resolve.types.assignability import is_vague


class Conformance(ResolverComponent):
    def known(
        self, owner: Value, name: str, from_file: SourceFile, wants: ExpectedKind
    ) -> Value | None:
        """Look up a member, including extensions of standard or external types."""
        found = self.resolver.members.declared(owner, name, wants)
        holder = self.resolver.members.holder(owner)
        found = self._requirement_or_default(found, holder) if found and holder else None
        if found and any(d.file.path or not is_function(d) for d in declarations(found)):
            return self._seen(found, from_file) or found
        added = self._added(owner, name, from_file, wants)
        return self.resolver.overloads.merged(added, found) if found and added else found or added

    def constructor(
        self, callee: Value, from_file: SourceFile, arguments: tuple[Ref, ...]
    ) -> Value | None:
        """A constructor that the repository adds to an external type."""
        if not from_file.language.retroactive_conformance:
            return None
        made = self.resolver.types.dereference(callee)
        is_foreign = isinstance(made, External) or is_standard(made)
        added = is_foreign and self._added(
            made, from_file.language.protocols.construct, from_file, ""
        )
        if not added:
            return None
        chosen = self.resolver.overloads.choose(added, from_file, arguments, is_strict=True)
        return chosen if declarations(chosen) else None

    def may_have(self, owner: Value, name: str, from_file: SourceFile) -> bool:
        """Whether an extension might give a value a member through unknown base types."""
        if not from_file.language.retroactive_conformance:
            return False
        receiver = instance_of(owner)
        return any(
            is_vague(receiver)
            or self._is_interface(extended)
            or self.resolver.assignability.cost(extended, receiver)
            for extended, _ in self._visible_additions(name, from_file, "")
        )

    def _added(
        self, owner: Value, name: str, from_file: SourceFile, wants: ExpectedKind
    ) -> Value | None:
        """Extension members of a nearer type hide those of the same name further up."""
        receiver, ranked = instance_of(owner), []
        if wants == "type" or is_vague(receiver):
            return None
        for extended, value in self._visible_additions(name, from_file, wants):
            if (fit := self.resolver.assignability.cost(extended, receiver)) and fit.is_sure:
                given = (
                    *self.resolver.inference.unified(extended, receiver).items(),
                    (SELF, receiver),
                )
                ranked.append((fit.least, substitute(value, given)))
        found: Value | None = None
        for _, alike in groupby(sorted(ranked, key=itemgetter(0)), key=itemgetter(0)):
            value = union(value for _, value in alike)
            found = self.resolver.overloads.merged(found, value) if found else value
        return found

    def _visible_additions(
        self, name: str, from_file: SourceFile, wants: ExpectedKind
    ) -> list[tuple[Value, Value]]:
        """Each type that gains a member visible to the file, with that member."""
        extensions, entry = self.resolver.extensions, self.resolver.names.entry
        return [
            (extensions.extended(home, key), seen)
            for home, key in extensions.having(from_file.language, name)
            if (value := entry(home, key, name, wants)) and (seen := self._seen(value, from_file))
        ]

    def _seen(self, members: Value, from_file: SourceFile) -> Value | None:
        hidden = []
        for each in declarations(members):
            if each.file.path and each.file is not from_file:
                self.project.read(each.file.path, OUTLINE)
                is_apart = from_file.facts.role == "source" and each.file.facts.role == "test"
                is_seen = not is_apart and self.resolver.spaces.reaches(from_file, each.file)
                hidden += [each] * (each.symbol.local or not is_seen)
        kept = [each for each in options(members) if each not in hidden]
        return union(kept) if kept else None

    def _requirement_or_default(self, members: Value, holder: Object) -> Value:
        """Choose between an interface's requirement and its default. A value of the interface type
        gets the requirement, and a value of any other type gets the default.
        """
        every, same = declarations(members), self.resolver.overloads.have_same_parameters
        required = [d for d in every if d.file.symbols[d.symbol.parent].kind == "interface"]
        others = [each for each in every if each not in required]
        lesser, greater = (others, required) if self._is_interface(holder) else (required, others)
        dropped = [each for each in lesser if any(same(each, rival) for rival in greater)]
        return union(each for each in options(members) if each not in dropped)

    def _is_interface(self, value: Value) -> bool:
        if not isinstance(value, Object):
            return False
        symbol = self.project.namespace(value.file, value.namespace).symbol
        return symbol is not None and value.file.symbols[symbol].kind == "interface"
