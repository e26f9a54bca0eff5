"""Classes whose constructor is generated from their fields, such as dataclasses."""

from typing import NamedTuple

from codeweft_model import expressions as ex
from codeweft_model import terms as tm
from codeweft_sitter.resolve.checks.base import Check, decorators, symbol_of
from codeweft_sitter.resolve.core.values import Declaration, External, Object


class Record(NamedTuple):
    fields: list[Declaration]  # in the order of the constructor's parameters
    is_lenient: bool  # it ignores unknown keywords


class Records(Check):
    def of(self, made: Object) -> Record | None:
        markers, construct = (
            made.file.language.checks.records,
            made.file.language.protocols.construct,
        )
        if not markers or self.resolver.members.declared(made, construct):
            return None
        known, _ = self.ancestors(made)
        every = self.resolver.ancestry.ancestors(made.file, made.namespace)
        outside = [each for each in every if each not in known]
        bases = [each.name.rpartition(".")[2] for each in outside if isinstance(each, External)]
        if len(bases) < len(outside) or not markers.keys() >= set(bases):
            return None
        marked = known if bases else [each for each in known if self._is_marked(each)]
        if not marked:
            return None
        fields = {
            name: field
            for each in reversed(marked)
            for name in self.project.names(each.file, each.namespace)
            for field in self.members(each, name)
            if _is_parameter(field)
        }
        return Record(list(fields.values()), any(markers[name] for name in bases))

    def formals(self, record: Record) -> list[ex.Formal] | None:
        """None if a field's options change its place or name among the parameters."""
        for file in {field.file for field in record.fields}:
            calls = (term for term in self.project.terms(file).table if type(term) is tm.Call)
            if any({"init", "kw_only", "alias_generator"} & {*call.labels} for call in calls):
                return None
        found = [
            ex.Formal(field.symbol.name, "either", field.key in field.file.terms.variables)
            for field in record.fields
        ]
        return found + [ex.Formal("", "keywords", True)] * record.is_lenient

    def _is_marked(self, holder: Object) -> bool:
        symbol, markers = symbol_of(holder), holder.file.language.checks.records
        if not symbol:
            return False
        self.project.outer_terms(holder.file)
        return any(each.name in markers for each in decorators(holder.file, symbol.key))


def _is_parameter(field: Declaration) -> bool:
    signature = field.symbol.signature
    is_annotated = field.symbol.kind == "field" and signature.startswith(":")
    return is_annotated and "ClassVar" not in signature and not field.symbol.name.startswith("_")
