"""Where a type is itself an object: its own methods, apart from those of its instances."""

from collections.abc import Iterator
from typing import NamedTuple

from codeweft_model.expressions import Wants
from codeweft_sitter.resolve.core.memo import question
from codeweft_sitter.resolve.core.source_file import Unit
from codeweft_sitter.resolve.core.values import (
    Declaration,
    Object,
    Value,
    declarations,
    head,
    is_function,
    union,
)
from codeweft_sitter.resolve.interface import Part

# The `side` of a base: ahead of the type's own methods, serving the type itself, or its heirs.
AHEAD, TYPE, HEIRS = "ahead", "type", "heirs"


class _Stop(NamedTuple):
    owner: Object
    is_static: bool  # which of its methods count


class Sides(Part):
    @question(())
    def find(
        self, holder: Object, name: str, inherited: bool, wants: Wants
    ) -> tuple[tuple[Value, Value], ...]:
        """The nearest type that gives a value a member, and that member."""
        is_either = wants == "value" or name == holder.unit.language.protocols.construct
        line = self._line(holder.unit, holder.namespace, not (holder.is_instance or is_either))
        if inherited:
            owners = [head(stop.owner) for stop in line]
            line = line[owners.index(head(holder)) + 1 :] if head(holder) in owners else ()
        for owner, is_static in line:
            every = declarations(
                self.resolver.members.own(owner.unit, owner.namespace, name, wants)
            )
            if found := [d for d in every if not is_function(d) or d.symbol.static == is_static]:
                return ((owner, union(_in_force(found, holder.unit))),)
        return ()

    @question(())
    def _line(self, unit: Unit, namespace: int, on_type: bool) -> tuple[_Stop, ...]:
        stops: list[_Stop] = []
        for ancestor in self._ancestors(Object(unit, namespace)):
            if not on_type:
                stops += (*self._mixed(ancestor, AHEAD), _Stop(ancestor, False))
            elif self._is_module(ancestor) and stops:  # its own methods are not handed down
                stops += self._mixed(ancestor, HEIRS)
            else:
                stops += (_Stop(ancestor, True), *self._mixed(ancestor, TYPE))
        return tuple(stops)

    def _mixed(self, owner: Object, side: str) -> Iterator[_Stop]:
        for base in self.resolver.ancestry.bases(owner.unit, owner.namespace, side):
            if mixin := self.resolver.members.holder(base):
                yield from (_Stop(each, False) for each in self._ancestors(mixin))

    def _ancestors(self, owner: Object) -> list[Object]:
        every = self.resolver.ancestry.ancestors(owner.unit, owner.namespace)
        return [each for each in every if isinstance(each, Object)]

    def _is_module(self, owner: Object) -> bool:
        symbol = self.project.namespace(owner.unit, owner.namespace).symbol
        return symbol is not None and owner.unit.symbols[symbol].kind == "module"


def _in_force(namesakes: list[Declaration], home: Unit) -> list[Declaration]:
    """What a test or another script redefines does not hold for the rest."""
    own = [each for each in namesakes if each.unit is home]
    return own or [each for each in namesakes if each.unit.facts.role == "source"] or namesakes
