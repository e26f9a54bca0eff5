"""Values that are used as an interface which their type does not implement, as Go checks it."""

from collections.abc import Iterator

from codeweft_model import terms as tm
from codeweft_sitter.resolve.checks.base import (
    Check,
    Problem,
    address_of,
    listed,
    named_calls,
    symbol_of,
)
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import UNKNOWN, Object, Tuple, Value, declarations

# A value, the type that it is used as, and the owner, line and column of that use.
_Use = tuple[tm.Id, Value, tuple[int, int, int]]


class Conversions(Check):
    def problems(self, file: SourceFile) -> Iterator[Problem]:
        if file.language.checks.conformance != "conversion":
            return
        for value, expected, place in self._uses(file):
            for term, interface in self._pairs(file, file.terms.table[value], expected):
                given = self.resolver.members.holder(self._type_of(file, term))
                symbol = given and given.is_instance and given.file.path and symbol_of(given)
                if given and symbol and (names := self._missing(given, interface)):
                    why, is_sure = f"{symbol.name} lacks {listed(names)}", self._is_closed(given)
                    yield Problem("implements", *place, address_of(interface), why, is_sure)

    def _uses(self, file: SourceFile) -> Iterator[_Use]:
        types, terms, sites = self.resolver.types, file.terms, file.facts.sites
        for each in terms.conversions:
            yield each.value, types.value(file, each.expected), (each.owner, each.line, each.column)
        for store in terms.stores:
            target = terms.table[store.target]
            if type(target) is tm.Attribute and target.site != tm.NO_SITE:
                site = sites[target.site]
                yield (
                    store.value,
                    types.value(file, target.ref),
                    (site.owner, site.line, site.column),
                )
        for call, site in named_calls(file):
            callee = types.value(file, site.ref)
            signatures = (
                self.resolver.callables.signatures(callee, None) if call.kind == "call" else []
            )
            for position, value in enumerate(call.arguments):
                label, place = (
                    call.labels[position] if call.labels else "",
                    (call.line, call.column),
                )
                if call.kind == "fields" and label:
                    field = self.resolver.members.member(types.instance(callee), label, file)
                    line, column = call.places[2 * position : 2 * position + 2]
                    yield value, types.dereference(field), (call.owner, line, column)
                elif len(signatures) == 1 and not label:
                    [(function, signature)] = signatures
                    given = terms.table[value]
                    if type(given) is tm.Call:
                        place = max(place, (given.line, given.column))
                    elif isinstance(given, tm.Named | tm.Attribute) and given.site != tm.NO_SITE:
                        place = max(place, (sites[given.site].line, sites[given.site].column))
                    if signature.variadic or len(call.arguments) == len(signature.parameters):
                        ref = signature.parameters[min(position, len(signature.parameters) - 1)]
                        yield (
                            value,
                            self.resolver.callables.typed(function, ref),
                            (call.owner, *place),
                        )

    def _pairs(
        self, file: SourceFile, term: tm.Term, expected: Value
    ) -> Iterator[tuple[tm.Term, Object]]:
        """Each value with the interface that it is used as. Several results are taken apart."""
        if isinstance(expected, Tuple):
            values = term.values if type(term) is tm.Collection else ()
            for value, item in zip(values, expected.items, strict=False):
                yield from self._pairs(file, file.terms.table[value], item)
        elif isinstance(expected, Object) and expected.file.path:
            symbol = symbol_of(expected)
            if symbol and symbol.kind == "interface":
                yield term, expected

    def _type_of(self, file: SourceFile, term: tm.Term) -> Value:
        types = self.resolver.types
        if isinstance(term, tm.Named | tm.Attribute | tm.Receiver):
            return types.value(file, term.ref)
        if type(term) is tm.Call and term.site != tm.NO_SITE:
            return self.resolver.calls.result(types.value(file, file.facts.sites[term.site].ref))
        return UNKNOWN

    def _missing(self, given: Object, interface: Object) -> list[str]:
        arity, missing = self.resolver.overloads.arity, []
        for each in self.ancestors(interface)[0]:
            for name in self.project.names(each.file, each.namespace):
                for wanted in (d for d in self.members(each, name) if d.symbol.kind == "method"):
                    found = declarations(self.resolver.members.declared(given, name))
                    if not any(arity(own) == arity(wanted) for own in found):
                        missing.append(name + wanted.symbol.signature * bool(found))
        return missing

    def _is_closed(self, given: Object) -> bool:
        """A standard slice or map has no methods, but an embedded external type has."""
        every = self.resolver.ancestry.ancestors(given.file, given.namespace)
        symbol = symbol_of(given)
        return self.ancestors(given)[1] or bool(symbol and symbol.kind == "type" and len(every) < 3)
