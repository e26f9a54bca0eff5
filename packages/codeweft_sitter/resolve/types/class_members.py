"""Class methods and instance methods, in languages where a type is itself an object."""

from collections.abc import Iterator
from typing import NamedTuple

from codeweft_model.expressions import ExpectedKind
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import (
    Declaration,
    Object,
    Value,
    declarations,
    head,
    is_function,
    union,
)
from codeweft_sitter.resolve.interface import ResolverComponent

# A base's `side`: before the type's own methods, on the type itself, or on its subtypes.
AHEAD, TYPE, HEIRS = "ahead", "type", "heirs"


class _Stop(NamedTuple):
    owner: Object
    is_static: bool  # which of its methods count


class ClassMembers(ResolverComponent):
    @memoized_query(())
    def find(
        self, holder: Object, name: str, inherited: bool, wants: ExpectedKind
    ) -> tuple[tuple[Value, Value], ...]:
        """The nearest type that gives a value a member, and that member."""
        is_either = wants == "value" or name == holder.file.language.protocols.construct
        line = self._line(holder.file, holder.namespace, not (holder.is_instance or is_either))
        if inherited:
            owners = [head(stop.owner) for stop in line]
            line = line[owners.index(head(holder)) + 1 :] if head(holder) in owners else ()
        for owner, is_static in line:
            every = declarations(
                self.resolver.members.own(owner.file, owner.namespace, name, wants)
            )
            if found := [d for d in every if not is_function(d) or d.symbol.static == is_static]:
                return ((owner, union(_applies(found, holder.file))),)
        return ()

    @memoized_query(())
    def _line(self, file: SourceFile, namespace: int, on_type: bool) -> tuple[_Stop, ...]:
        stops: list[_Stop] = []
        for ancestor in self._ancestors(Object(file, namespace)):
            if not on_type:
                stops += (*self._mixed(ancestor, AHEAD), _Stop(ancestor, False))
            elif self._is_module(ancestor) and stops:  # its own methods are not inherited
                stops += self._mixed(ancestor, HEIRS)
            else:
                stops += (_Stop(ancestor, True), *self._mixed(ancestor, TYPE))
        return tuple(stops)

    def _mixed(self, owner: Object, side: str) -> Iterator[_Stop]:
        for base in self.resolver.ancestry.bases(owner.file, owner.namespace, side):
            if mixin := self.resolver.members.holder(base):
                yield from (_Stop(each, False) for each in self._ancestors(mixin))

    def _ancestors(self, owner: Object) -> list[Object]:
        every = self.resolver.ancestry.ancestors(owner.file, owner.namespace)
        return [each for each in every if isinstance(each, Object)]

    def _is_module(self, owner: Object) -> bool:
        symbol = self.project.namespace(owner.file, owner.namespace).symbol
        return symbol is not None and owner.file.symbols[symbol].kind == "module"


def _applies(namesakes: list[Declaration], home: SourceFile) -> list[Declaration]:
    """A redefinition in a test or another script does not apply to other files."""
    own = [each for each in namesakes if each.file is home]
    return own or [each for each in namesakes if each.file.facts.role == "source"] or namesakes
