"""A file's table of interned expressions."""

from collections.abc import Iterable

from codeweft_model.expressions import (
    NOTHING,
    Declared,
    Either,
    Expression,
    Index,
    Instance,
    Library,
    Nothing,
    Opaque,
    Ref,
    Through,
    Type,
    TypeOf,
)


class ExpressionTable:
    def __init__(self) -> None:
        self.expressions: list[Expression] = []
        self._refs: dict[Expression, Ref] = {}
        self.add(Opaque())
        self.add(Nothing())

    def add(self, expression: Expression) -> Ref:
        ref = self._refs.get(expression)
        if ref is None:
            ref = self._refs[expression] = Ref(len(self.expressions))
            self.expressions.append(expression)
        return ref

    def either(self, refs: Iterable[Ref]) -> Ref:
        """The union of some values.

        Values of the same symbol merge into one `Declared` of their union.
        """
        options = tuple(dict.fromkeys(refs))
        if len(options) < 2:
            return options[0] if options else NOTHING
        declared = [e for e in (self.expressions[r] for r in options) if isinstance(e, Declared)]
        if len(declared) == len(options) and len({each.symbol for each in declared}) == 1:
            values = tuple(each.value for each in declared)
            return self.add(Declared(declared[0].symbol, self.add(Either(values))))
        return self.add(Either(options))

    def instance(self, namespace: int) -> Ref:
        return self.add(Instance(self.add(Type(namespace))))

    def library_type(self, name: str, arguments: Iterable[Ref] = ()) -> Ref:
        types, generic = tuple(arguments), self.add(Library(name))
        return self.add(Index(generic, types)) if types else generic

    def library_value(self, name: str, contents: Iterable[Ref] = ()) -> Ref:
        """A standard container that holds these values."""
        return self.add(Instance(self.library_type(name, (self.add(TypeOf(r)) for r in contents))))

    def through(self, ref: Ref, methods: str | None) -> Ref:
        """Apply a pattern's `via` setting: protocol methods, each optional if it ends with `?`."""
        for method in (methods or "").split():
            ref = self.add(Through(ref, method.rstrip("?"), method.endswith("?")))
        return ref
