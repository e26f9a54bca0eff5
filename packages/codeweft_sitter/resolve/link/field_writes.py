"""The fields that a construction sets: by keyword, by a literal's key, or by an element's prop."""

from collections.abc import Iterator, Sequence

from codeweft_model import terms as tm
from codeweft_model.graph import Address, Edge
from codeweft_sitter.resolve.checks.base import Check, is_declared_in_header, named_calls
from codeweft_sitter.resolve.checks.literals import is_inside, keys_of
from codeweft_sitter.resolve.checks.records import Records
from codeweft_sitter.resolve.checks.shapes import props_of
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import Declaration, Object, Value, declarations, options
from codeweft_sitter.resolve.types import element_types


class FieldWrites(Check):
    def edges(self, file: SourceFile, constructions: set[tuple[int, int]]) -> Iterator[Edge]:
        """`constructions` has the line and column of each site that instantiates or renders."""
        types = self.resolver.types
        if file.language.values.typed_collections and not file.language.headers:
            for term in file.terms.table:
                if type(term) is tm.Collection and term.expected and term.keys:
                    yield from self._literal(file, term, types.value(file, term.expected))
            for key, value in file.terms.variables.items():
                term = file.terms.table[value]
                if (
                    type(term) is tm.Collection
                    and file.symbols[key].signature
                    and not term.expected
                ):
                    yield from self._literal(file, term, types.value(file, file.values[key]))
        for call, site in named_calls(file) if constructions else ():
            if not call.arguments or (call.line, call.column) not in constructions:
                continue
            named = types.named(file, site.ref)
            if call.kind == "element":
                for props in filter(None, (props_of(self, each) for each in self.ours(named))):
                    expected = types.dereference(types.evaluate_cached(*props))
                    yield from self._keys(file, call, call.labels, expected)
            elif isinstance(made := types.dereference(named), Object) and made.file.path:
                yield from self._construction(file, call, made)

    def _literal(self, file: SourceFile, literal: tm.Collection, expected: Value) -> Iterator[Edge]:
        if literal.places:
            yield from self._keys(file, literal, keys_of(file, literal), expected)
        elif not literal.keys:
            for item in (file.terms.table[each] for each in literal.values):
                if type(item) is tm.Collection and is_inside(item, literal):
                    held = element_types.protocol(self.resolver.types, expected, "__element")
                    yield from self._literal(file, item, held)

    def _keys(
        self, file: SourceFile, literal: tm.Call | tm.Collection, keys: Sequence[str], owner: Value
    ) -> Iterator[Edge]:
        holders = [each for each in options(owner) if isinstance(each, Object) and each.file.path]
        values = literal.values if isinstance(literal, tm.Collection) else literal.arguments
        for position, key in enumerate(keys if holders else ()):
            value = file.terms.table[values[position]]
            for found in filter(None, (self.resolver.members.declared(h, key) for h in holders)):
                yield from _writes(file, literal, position, declarations(found))
                if type(value) is tm.Collection and is_inside(value, literal):
                    yield from self._literal(file, value, self.resolver.types.dereference(found))

    def _construction(self, file: SourceFile, call: tm.Call, made: Object) -> Iterator[Edge]:
        members, language = self.resolver.members, made.file.language
        if call.kind == "fields":
            yield from self._keys(file, call, call.labels, self.resolver.types.instance(made))
            return
        constructors = declarations(members.declared(made, language.protocols.construct))
        for position, label in enumerate(call.labels):
            fields = declarations(members.declared(made, label)) if label.isidentifier() else []
            # Otherwise the keyword names a parameter, and the constructor is the writer.
            if not constructors or (language.overloads and all(map(is_declared_in_header, fields))):
                yield from _writes(file, call, position, fields)
        labels = call.labels or ("",) * len(call.arguments)
        if not (constructors or labels[0]) and (record := Records(self.resolver).of(made)):
            for label, field in zip(labels, record.fields, strict=False):
                if label:
                    break
                source, target = Address(file.path, call.owner), self.address(field)
                yield Edge("accesses", source, target, call.line, call.column, "static", "write")


def _writes(
    file: SourceFile, literal: tm.Call | tm.Collection, position: int, fields: list[Declaration]
) -> Iterator[Edge]:
    place = literal.places[2 * position : 2 * position + 2]
    for field in fields:
        if place and field.file.path and field.symbol.kind in ("field", "property"):
            source, target = Address(file.path, literal.owner), Address(field.file.path, field.key)
            yield Edge("accesses", source, target, place[0], place[1], "static", "write")
