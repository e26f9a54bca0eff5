"""The callbacks that are written in a call's options, as in `useQuery({queryFn() {…}})`."""

from collections.abc import Iterator

from codeweft_model import terms as tm
from codeweft_model.graph import FILE_KEY, Address, Edge
from codeweft_sitter.resolve.core.source_file import SourceFile


def passed_callbacks(file: SourceFile) -> Iterator[Edge]:
    """Such a function has a name, but no site spells it, so nothing else would lead to it."""
    table = file.terms.table
    calls = (term for term in table if type(term) is tm.Call and term.owner != FILE_KEY)
    for call in calls:
        for options in (table[each] for each in call.arguments):
            for value in options.values if type(options) is tm.Collection and options.keys else ():
                if type(closure := table[value]) is not tm.Closure:
                    continue
                key = file.terms.functions[closure.function].symbol
                if key is not None and (symbol := file.symbols[key]).line >= call.line:
                    source, target = Address(file.path, call.owner), Address(file.path, key)
                    yield Edge("references", source, target, symbol.line, symbol.column, "static")
