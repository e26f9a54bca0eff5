"""A type's bases and ancestors, and what its type variables stand for in each."""

from codeweft_model import expressions as ex
from codeweft_sitter.resolve.core.lookup_keys import BASES
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.substitution import bounded, substitute, variables
from codeweft_sitter.resolve.core.values import (
    NOTHING,
    UNKNOWN,
    Generics,
    Module,
    Object,
    Value,
    Variable,
    head,
    options,
)
from codeweft_sitter.resolve.interface import ResolverComponent

MAX_ANCESTORS = 64
_MAX_LEVELS = 48  # of recursion, which must stay far below the limit on the depth of queries


class Ancestry(ResolverComponent):
    @memoized_query(())
    def bases(self, file: SourceFile, namespace: int, side: str = "") -> tuple[Value, ...]:
        """The bases named by a type's body, its partial declarations and its extensions."""
        space = self.project.namespace(file, namespace).space
        parts = (
            self.resolver.spaces.parts(file.language, space, BASES) if space and file.path else ()
        )
        found: list[Value] = []
        for home, key in parts or [(file, namespace)]:
            written = self.named_bases(home, key, side)
            found += written[::-1] if file.language.inheritance == "mixins" else written
        if file.language.extension_style == "members":
            for home, key in self.resolver.extensions.bodies(file, namespace):
                # An external base would make every member that is not found look external.
                found += (each for each in self.named_bases(home, key) if isinstance(each, Object))
        return tuple(found)

    def named_bases(self, file: SourceFile, namespace: int, side: str = "") -> list[Value]:
        types = self.resolver.types
        every = self.project.namespace(file, namespace).bases
        refs = (ref for ref in every if _side(file.facts.expressions[ref]) == side)
        parts = (part for ref in refs for part in _parts(file, ref))
        values = (types.dereference(types.evaluate_cached(file, ref)) for ref in parts)
        found = map(self._as_base, values)
        return [base for each in found for base in options(each) if base != NOTHING]

    def _as_base(self, value: Value) -> Value:
        """A module that is spread into an object gives it its exports."""
        base = self.resolver.types.instance(value)
        is_spread = isinstance(value, Module) and value.language.explicit_exports
        return value if is_spread and base == UNKNOWN else base

    @memoized_query(())
    def ancestors(self, file: SourceFile, namespace: int) -> tuple[Value, ...]:
        """A type and its ancestors, in member lookup order."""
        bases = self.bases(file, namespace)
        if nearest := self._of_deep_hierarchy(bases):
            return (self.generic_instance(file, namespace), *nearest[:MAX_ANCESTORS])
        lines = [self._line_of(base) for base in bases]
        if file.language.inheritance == "embedding":  # the shallowest wins
            ranked = sorted(
                (step for line in lines for step in enumerate(line)), key=lambda s: s[0]
            )
            inherited = list(_distinct([ancestor for _, ancestor in ranked]))
        else:  # a shared ancestor comes after all who inherit from it
            inherited = _distinct([a for line in lines for a in line][::-1])[::-1]
        return (self.generic_instance(file, namespace), *inherited[:MAX_ANCESTORS])

    def _of_deep_hierarchy(self, bases: tuple[Value, ...]) -> list[Value]:
        """The nearest ancestors, level by level, if there are too many levels to recurse."""
        found: dict[object, Value] = {}
        level = list(bases)
        for depth in range(MAX_ANCESTORS):
            if not level:
                return [*found.values()] if depth > _MAX_LEVELS else []
            above: list[Value] = []
            for each in level:
                if head(each) not in found:
                    found[head(each)] = each
                    above += self._bases_of(each)
            level = above
        return [*found.values()]

    def _bases_of(self, value: Value) -> list[Value]:
        if not isinstance(value, Object):
            return []
        return _applied(self.bases(value.file, value.namespace), self.generics(value))

    def _line_of(self, base: Value) -> list[Value]:
        if not isinstance(base, Object):
            return [base]
        return _applied(self.ancestors(base.file, base.namespace), self.generics(base))

    def generics(self, value: Value) -> Generics:
        if not isinstance(value, Object) or not value.arguments:
            return ()
        names = self.parameters(value.file, value.namespace)
        return tuple(zip(names, value.arguments, strict=False))

    @memoized_query(())
    def parameters(self, file: SourceFile, namespace: int) -> tuple[str, ...]:
        """A type's own type variables: as declared, or else as its bases mention them."""
        declared = self.project.namespace(file, namespace)
        if declared.generics:
            return declared.generics
        applied = [file.facts.expressions[base] for base in reversed(declared.bases)]
        arguments = [
            ref for each in applied if isinstance(each, ex.Index) for ref in each.arguments
        ]
        value = self.resolver.types.value
        return tuple({name: None for ref in arguments for name in variables(value(file, ref))})

    def seen_as(self, value: Value, ancestor: Object) -> tuple[int, tuple[Value, ...]] | None:
        """The inheritance distance to an ancestor, and the type arguments passed up to it."""
        holder = self.resolver.members.holder(value)
        line = self.ancestors(holder.file, holder.namespace) if holder else ()
        for distance, each in enumerate(line):
            if isinstance(each, Object) and head(each) == head(ancestor):
                generics = self.generics(holder or value)
                return distance, tuple(
                    substitute(argument, generics) for argument in each.arguments
                )
        return None

    def generic_instance(self, file: SourceFile, namespace: int) -> Object:
        names = self.parameters(file, namespace)
        return Object(file, namespace, tuple(Variable(n, UNKNOWN, True) for n in names), True)


def _applied(types: tuple[Value, ...], generics: Generics) -> list[Value]:
    return [bounded(substitute(each, generics)) for each in types] if generics else list(types)


def _parts(file: SourceFile, base: ex.Ref) -> list[ex.Ref]:
    """`A & B & …` may name more types than a union can hold."""
    written = file.facts.expressions[base]
    if not isinstance(written, ex.Either):
        return [base]
    return [part for option in written.options for part in _parts(file, option)]


def _side(base: ex.Expression) -> str:
    return base.label if isinstance(base, ex.Labelled) else ""


def _distinct(ancestors: list[Value]) -> list[Value]:
    first: dict[object, Value] = {}
    for each in ancestors:
        first.setdefault(head(each), each)
    return list(first.values())
