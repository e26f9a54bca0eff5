"""The fields that a literal of a type must and may have.

Annotations are read as they are written. Evaluating them would lose `Partial<T>` and its like.
"""

from typing import NamedTuple

from codeweft_model import expressions as ex
from codeweft_model.graph import Address
from codeweft_sitter.resolve.checks.base import Check, address_of, symbol_of
from codeweft_sitter.resolve.core.argument_matching import parameter_at
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import Declaration, Object

_MAX_DEPTH = 24
_MAX_SHAPES = 32

Annotation = tuple[SourceFile, ex.Ref]


class Shape(NamedTuple):
    subject: Address | None
    fields: dict[str, Annotation]
    required: dict[str, Address]  # each with the type that requires it
    is_closed: bool  # it has no other fields


_ANYTHING = Shape(None, {}, {}, False)


class Shapes(Check):
    def of(self, file: SourceFile, ref: ex.Ref, depth: int = 0) -> list[Shape]:
        """A literal must fit one of these."""
        written, depth = file.facts.expressions[ref], depth + 1
        match written:
            case _ if depth > _MAX_DEPTH:
                pass
            case (
                ex.Instance(inner)
                | ex.Through(inner, _, True)
                | ex.Template(_, inner)
                | ex.Declared(_, inner)
            ):
                return self.of(file, inner, depth)
            case ex.Index(generic, arguments):
                is_transparent = _name(file, generic) in file.language.checks.transparent_types
                return self.of(
                    file, arguments[0] if is_transparent and arguments else generic, depth
                )
            case ex.Nothing() | ex.Library("String" | "Primitive"):
                return []
            case ex.Either(parts, is_all):
                every = [self.of(file, part, depth) for part in parts]
                is_merged = all(isinstance(file.facts.expressions[p], ex.Declared) for p in parts)
                return (
                    _all_of(every) if is_all or is_merged else [s for each in every for s in each]
                )
            case ex.Type(namespace):
                return self.of_type(Object(file, namespace), depth)
            case ex.Name() | ex.Member():
                found = self.ours(self.resolver.types.evaluate_cached(file, ref))
                types = [each for each in found if each.symbol.kind in ("interface", "type")]
                if types and not any(each.symbol.kind == "class" for each in found):
                    return _all_of([self.of(each.file, each.ref, depth) for each in types])
            case ex.Parameter(function, position, arguments):
                callee = self.resolver.types.value(file, function)
                signatures = self.resolver.callables.signatures(callee, None)
                if len(signatures) == 1 and signatures[0][0].file.path:
                    declared = parameter_at(*signatures[0], position, file, arguments)
                    return self.of(signatures[0][0].file, declared or ex.OPAQUE, depth)
        return [_ANYTHING]

    def of_type(self, holder: Object, depth: int = 0) -> list[Shape]:
        file, namespace = holder.file, holder.file.facts.namespaces[holder.namespace]
        checks, address = file.language.checks, address_of(holder)
        fields = {name: (file, ref) for name, ref in namespace.entries.items()}
        required = [name for name in fields if name not in namespace.optional]
        if checks.literals == "required":
            required = list(namespace.required)
        is_closed = bool(fields or namespace.bases) and not any(
            name.startswith("__") for name in fields
        )
        own = Shape(
            address, fields, {n: address for n in required if not n.startswith("__")}, is_closed
        )
        symbol = symbol_of(holder)
        if symbol and symbol.kind == "class":
            return [own]
        return _all_of([*(self.of(file, base, depth) for base in namespace.bases), [own]])

    def of_items(self, file: SourceFile, ref: ex.Ref) -> Annotation | None:
        """The annotation of an array's items."""
        match file.facts.expressions[ref]:
            case ex.Instance(inner) | ex.Declared(_, inner):
                return self.of_items(file, inner)
            case ex.Index(generic, (item,)) if _name(file, generic) == "Array":
                return file, item
        return None


def props_of(check: Check, component: Declaration) -> Annotation | None:
    """The annotation of a function component's props."""
    file, expressions = component.file, component.file.facts.expressions
    declared = expressions[component.ref]
    if isinstance(declared, ex.Instance) and isinstance(
        applied := expressions[declared.of], ex.Index
    ):
        is_component = _name(file, applied.of) in file.language.checks.component_types
        return (file, applied.arguments[0]) if is_component and applied.arguments else None
    function = check.resolver.types.dereference(component)
    signatures = check.resolver.callables.signatures(function, None)
    if component.symbol.kind != "function" or len(signatures) != 1:
        return None
    [(function, signature)] = signatures
    return (function.file, signature.parameters[0]) if signature.parameters else None


def _all_of(parts: list[list[Shape]]) -> list[Shape]:
    """The intersection of some unions."""
    found = [Shape(None, {}, {}, True)]
    for part in parts:
        found = [
            Shape(
                b.subject or a.subject,
                a.fields | b.fields,
                a.required | b.required,
                a.is_closed and b.is_closed,
            )
            for a in found
            for b in part
        ]
        if len(found) > _MAX_SHAPES:
            return [_ANYTHING]
    return found


def _name(file: SourceFile, ref: ex.Ref) -> str:
    written = file.facts.expressions[ref]
    return written.name if isinstance(written, ex.Name | ex.Member | ex.Library) else ""
