"""The sends and receives of a file, each with the variable, field or parameter of its channel."""

from collections.abc import Iterator

from msgspec import msgpack

from codeweft_model import terms as tm
from codeweft_model.endpoints import CHANNEL, PASSED_CHANNEL, Endpoint, Passed
from codeweft_model.graph import Address
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import Object, declarations, is_function, is_standard
from codeweft_sitter.resolve.interface import ResolverComponent
from codeweft_sitter.resolve.rules.values import id_of
from codeweft_sitter.resolve.types.term_types import term_type


class Channels(ResolverComponent):
    def endpoints(self, file: SourceFile) -> Iterator[Endpoint]:
        if not file.language.values.channel_type:
            return
        for each in file.terms.transfers:
            for key in self._keys(file, each.channel):
                owner, place = Address(file.path, each.owner), (each.line, each.column)
                yield Endpoint(CHANNEL, key, "uses" if each.is_send else "provides", owner, *place)
        for call in (term for term in file.terms.table if type(term) is tm.Call):
            for position, argument in enumerate(call.arguments):
                for key in self._keys(file, argument):
                    for holder in self._holders(file, call, position):
                        place, detail = (call.line, call.column), msgpack.encode(Passed(holder))
                        yield Endpoint(PASSED_CHANNEL, key, "uses", None, *place, detail)

    def _keys(self, file: SourceFile, index: int) -> list[str]:
        term = file.terms.table[index]
        if isinstance(term, tm.OneOf):
            return [key for each in term.options for key in self._keys(file, each)]
        if isinstance(term, tm.Collection) and not term.values:  # as a local channel is made
            return [f"{file.path}:{term.line}:{term.column}"]
        if not isinstance(term, tm.Named | tm.Attribute | tm.Parameter):
            return []
        held = term_type(self.resolver, file, index)
        if not (isinstance(held, Object) and is_standard(held)):
            return []
        if held.file.facts.namespaces[held.namespace].name != file.language.values.channel_type:
            return []
        if not isinstance(term, tm.Parameter):
            return [*map(id_of, declarations(self.resolver.types.named(file, term.ref)))]
        symbol = file.symbols[file.terms.functions[term.function].owner]
        return [f"{file.path}#{symbol.qualified}({term.position})"]

    def _holders(self, file: SourceFile, call: tm.Call, position: int) -> list[str]:
        """The parameter or the field that an argument is given to."""
        callee, types = file.terms.table[call.callee], self.resolver.types
        if not isinstance(callee, tm.Named | tm.Attribute):
            return []
        named = types.named(file, callee.ref)
        if call.kind == "fields" and call.labels:
            made = types.instance(types.dereference(named))
            field = self.resolver.members.declared(made, call.labels[position])
            return [*map(id_of, declarations(field))]
        return [f"{id_of(each)}({position})" for each in declarations(named) if is_function(each)]
