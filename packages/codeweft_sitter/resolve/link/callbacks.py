"""The named callbacks that are written in a call, as in `useQuery({queryFn() {…}})`."""

from collections.abc import Iterator

from codeweft_model import terms as tm
from codeweft_model.graph import FILE_KEY, Address, Edge
from codeweft_sitter.resolve.core.source_file import SourceFile


def passed_callbacks(file: SourceFile, linked: list[Edge]) -> list[Edge]:
    """Such a function has a name, but no site spells it, so nothing else would lead to it."""
    found = list(_passed(file))
    spelled = {(edge.source, edge.target) for edge in linked} if found else ()
    return [edge for edge in found if (edge.source, edge.target) not in spelled]


def _passed(file: SourceFile) -> Iterator[Edge]:
    for call in (term for term in file.terms.table if type(term) is tm.Call):
        for closure in _closures(file.terms.table, call):
            key = file.terms.functions[closure.function].symbol
            symbol = None if key is None or key == call.owner else file.symbols[key]
            if symbol and symbol.line >= call.line and not symbol.test:
                source, target = Address(file.path, call.owner), Address(file.path, symbol.key)
                yield Edge("references", source, target, symbol.line, symbol.column, "static")


def _closures(table: list[tm.Term], call: tm.Call) -> Iterator[tm.Closure]:
    for argument in (table[each] for each in call.arguments):
        if type(argument) is tm.Closure:
            yield argument
        elif type(argument) is tm.Collection and argument.keys and call.owner != FILE_KEY:
            values = (table[each] for each in argument.values)
            yield from (each for each in values if type(each) is tm.Closure)
