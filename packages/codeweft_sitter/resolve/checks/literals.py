"""Literals and elements that lack a required field, or set one that their type does not have."""

from collections.abc import Iterator, Sequence

from codeweft_model import terms as tm
from codeweft_model.graph import FILE_KEY, Address
from codeweft_sitter.resolve.checks.base import (
    Check,
    Problem,
    address_of,
    listed,
    named_calls,
    symbol_of,
)
from codeweft_sitter.resolve.checks.shapes import Annotation, Shape, Shapes, props_of
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import Object, declarations

_Literal = tm.Call | tm.Collection


class Literals(Check):
    def problems(self, file: SourceFile) -> Iterator[Problem]:
        checks = file.language.checks
        if not checks.literals:
            return
        for term in file.terms.table:
            if type(term) is tm.Collection and term.expected:
                yield from self._typed(file, term, (file, term.expected))
        for key, value in file.terms.variables.items():
            term = file.terms.table[value]
            if type(term) is tm.Collection and file.symbols[key].signature and not term.expected:
                yield from self._typed(file, term, (file, file.values[key]))
        for call, site in named_calls(file):
            if call.kind not in ("element", "fields", "new"):
                continue
            callee = self.resolver.types.named(file, site.ref)
            named = self.ours(callee)
            own = None if named or call.kind != "fields" else self.resolver.members.holder(callee)
            if own and own.file.path and (symbol := symbol_of(own)) and symbol.kind == "class":
                yield from self._struct(file, call, own)  # as in `Self { … }`
            if len(named) != 1:
                continue
            if call.kind == "element" and (props := props_of(self, named[0])):
                shapes = Shapes(self.resolver).of(*props)
                yield from self._fit(file, call, call.labels, shapes, self.address(named[0]))
            elif call.kind != "element" and named[0].symbol.kind == "class":
                made = self.resolver.types.dereference(named[0])
                yield from self._struct(file, call, made) if isinstance(made, Object) else ()

    def _typed(self, file: SourceFile, literal: tm.Term, expected: Annotation) -> Iterator[Problem]:
        if type(literal) is not tm.Collection:
            return
        shapes = Shapes(self.resolver)
        if items := shapes.of_items(*expected):
            for item in (file.terms.table[each] for each in literal.values):
                yield from self._typed(file, item, items) if is_inside(item, literal) else ()
        elif literal.keys or not literal.values:
            yield from self._fit(file, literal, keys_of(file, literal), shapes.of(*expected))

    def _struct(self, file: SourceFile, call: tm.Call, made: Object) -> Iterator[Problem]:
        [shape], rule = Shapes(self.resolver).of_type(made), file.language.checks.literals
        if call.kind != "fields" and not (rule == "required" and not call.arguments):
            return
        if rule != "positional":
            keys = [key if key.isidentifier() else "" for key in call.labels]
            if keys or not call.arguments:
                yield from self._fit(file, call, keys, [shape._replace(fields={}, is_closed=False)])
        elif call.arguments and not call.labels and "_" not in shape.fields:
            found = (self.resolver.names.entry(made.file, made.namespace, n) for n in shape.fields)
            count = sum(not any(d.symbol.kind == "method" for d in declarations(v)) for v in found)
            if count != len(call.arguments):
                why = f"has {count} field{'s' * (count != 1)}, not {len(call.arguments)}"
                yield Problem(
                    "instantiates", call.owner, call.line, call.column, address_of(made), why
                )

    def _fit(
        self,
        file: SourceFile,
        literal: _Literal,
        keys: Sequence[str],
        shapes: list[Shape],
        component: Address | None = None,
    ) -> Iterator[Problem]:
        if not shapes:
            return
        free = file.language.checks.implicit_props if component else frozenset()
        place = literal.owner, literal.line, literal.column
        subject = component or shapes[0].subject or Address(file.path, FILE_KEY)
        noun = "prop" if component else "field"
        is_whole = not {"", tm.SPREAD, tm.SPREAD_FIELDS} & {*keys}
        is_closed = is_whole and all(each.is_closed for each in shapes)
        known = free.union(*(each.fields for each in shapes))
        unknown = {key for key in keys if is_closed and key.isidentifier() and key not in known}
        if is_whole and not unknown:  # an unknown key is likely the missing one, misnamed
            lacks = [
                [n for n in each.required if n not in keys and n not in free] for each in shapes
            ]
            if all(lacks):
                names, shape = min(zip(lacks, shapes, strict=True), key=lambda pair: len(pair[0]))
                why = f"needs the {noun}{'s' * (len(names) > 1)} {listed(names)}"
                yield Problem("instantiates", *place, component or shape.required[names[0]], why)
        values = literal.values if isinstance(literal, tm.Collection) else literal.arguments
        for key, value, line, column in zip(
            keys, values, literal.places[::2], literal.places[1::2], strict=False
        ):
            declared = [each.fields[key] for each in shapes if key in each.fields]
            if key in unknown:
                why = f"has no {noun} {key}"
                yield Problem("accesses", literal.owner, line, column, subject, why)
            elif len(shapes) == len(declared) == 1 and is_inside(file.terms.table[value], literal):
                yield from self._typed(file, file.terms.table[value], declared[0])


def keys_of(file: SourceFile, literal: tm.Collection) -> list[str]:
    """A computed key is empty."""
    keys = (file.terms.table[key] for key in literal.keys)
    return [key.text if type(key) is tm.Text else "" for key in keys]


def is_inside(inner: tm.Term, outer: _Literal) -> bool:
    """A local variable's literal stands earlier, and may have been declared with another type."""
    return type(inner) is tm.Collection and (inner.line, inner.column) > (outer.line, outer.column)
