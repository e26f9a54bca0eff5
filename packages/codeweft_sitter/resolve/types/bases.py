"""A type's bases and ancestors, and what its type variables stand for in each."""

from codeweft_model import expressions as ex
from codeweft_sitter.resolve.core.lookup_keys import BASES
from codeweft_sitter.resolve.core.memo import question
from codeweft_sitter.resolve.core.source_file import Unit
from codeweft_sitter.resolve.core.substitution import bounded, substitute, variables
from codeweft_sitter.resolve.core.values import (
    NOTHING,
    UNKNOWN,
    Generics,
    Object,
    Value,
    Variable,
    head,
    options,
)
from codeweft_sitter.resolve.interface import Part

MAX_ANCESTORS = 64


class Ancestry(Part):
    @question(())
    def bases(self, unit: Unit, namespace: int, side: str = "") -> tuple[Value, ...]:
        """As its body names them, its other parts, and its extensions."""
        space = self.project.namespace(unit, namespace).space
        parts = (
            self.resolver.spaces.parts(unit.language, space, BASES) if space and unit.path else ()
        )
        found: list[Value] = []
        for home, key in parts or [(unit, namespace)]:
            written = self.named_bases(home, key, side)
            found += written[::-1] if unit.language.inheritance == "mixins" else written
        if unit.language.extension_style == "members":
            for home, key in self.resolver.extensions.bodies(unit, namespace):
                # One from outside would make every member that we fail to find look external.
                found += (each for each in self.named_bases(home, key) if isinstance(each, Object))
        return tuple(found)

    def named_bases(self, unit: Unit, namespace: int, side: str = "") -> list[Value]:
        types = self.resolver.types
        every = self.project.namespace(unit, namespace).bases
        refs = (ref for ref in every if _side(unit.facts.expressions[ref]) == side)
        parts = (part for ref in refs for part in _parts(unit, ref))
        found = (types.instance(types.force(types.meaning(unit, ref))) for ref in parts)
        return [base for each in found for base in options(each) if base != NOTHING]

    @question(())
    def ancestors(self, unit: Unit, namespace: int) -> tuple[Value, ...]:
        """A type and all that it inherits from, in the order in which members are looked for."""
        lines = [self._line_of(base) for base in self.bases(unit, namespace)]
        if unit.language.inheritance == "embedding":  # the shallowest wins
            ranked = sorted(
                (step for line in lines for step in enumerate(line)), key=lambda s: s[0]
            )
            inherited = list(_distinct([ancestor for _, ancestor in ranked]))
        else:  # a shared ancestor comes after all who inherit from it
            inherited = _distinct([a for line in lines for a in line][::-1])[::-1]
        return (self.generic_instance(unit, namespace), *inherited[:MAX_ANCESTORS])

    def _line_of(self, base: Value) -> list[Value]:
        if not isinstance(base, Object):
            return [base]
        generics = self.generics(base)
        ancestors = self.ancestors(base.unit, base.namespace)
        return [bounded(substitute(each, generics)) for each in ancestors]

    def generics(self, value: Value) -> Generics:
        if not isinstance(value, Object) or not value.arguments:
            return ()
        names = self.parameters(value.unit, value.namespace)
        return tuple(zip(names, value.arguments, strict=False))

    @question(())
    def parameters(self, unit: Unit, namespace: int) -> tuple[str, ...]:
        """A type's own type variables: as declared, or else as its bases mention them."""
        declared = self.project.namespace(unit, namespace)
        if declared.generics:
            return declared.generics
        applied = [unit.facts.expressions[base] for base in reversed(declared.bases)]
        arguments = [
            ref for each in applied if isinstance(each, ex.Index) for ref in each.arguments
        ]
        value = self.resolver.types.value
        return tuple({name: None for ref in arguments for name in variables(value(unit, ref))})

    def seen_as(self, value: Value, ancestor: Object) -> tuple[int, tuple[Value, ...]] | None:
        """How far up a value's line an ancestor is, and the type arguments that it has there."""
        holder = self.resolver.members.holder(value)
        line = self.ancestors(holder.unit, holder.namespace) if holder else ()
        for distance, each in enumerate(line):
            if isinstance(each, Object) and head(each) == head(ancestor):
                generics = self.generics(holder or value)
                return distance, tuple(
                    substitute(argument, generics) for argument in each.arguments
                )
        return None

    def generic_instance(self, unit: Unit, namespace: int) -> Object:
        names = self.parameters(unit, namespace)
        return Object(unit, namespace, tuple(Variable(n, UNKNOWN, True) for n in names), True)


def _parts(unit: Unit, base: ex.Ref) -> list[ex.Ref]:
    """`A & B & …` may name more types than a union can hold."""
    written = unit.facts.expressions[base]
    if not isinstance(written, ex.Either):
        return [base]
    return [part for option in written.options for part in _parts(unit, option)]


def _side(base: ex.Expression) -> str:
    return base.label if isinstance(base, ex.Labelled) else ""


def _distinct(ancestors: list[Value]) -> list[Value]:
    first: dict[object, Value] = {}
    for each in ancestors:
        first.setdefault(head(each), each)
    return list(first.values())
