"""The calls of a function, and what they pass for each parameter."""

from collections.abc import Iterator

from msgspec.structs import replace

from codeweft_model import terms as tm
from codeweft_model.expressions import TRAILING
from codeweft_model.graph import Address
from codeweft_sitter.resolve.flow.budget import step
from codeweft_sitter.resolve.flow.collections import Collections
from codeweft_sitter.resolve.flow.file_terms import FileTerms
from codeweft_sitter.resolve.flow.program import Evaluate, Program
from codeweft_sitter.resolve.flow.summary import CALLS, OPEN_CALLS, RESULT_CALLS, about, named_in
from codeweft_sitter.resolve.flow.values import (
    UNKNOWN,
    Class,
    Frame,
    Function,
    Instance,
    Literal,
    Place,
    String,
    Value,
    Values,
    union,
)

MAX_CALLERS = 100
_MAX_CANDIDATES = 24  # calls that must be evaluated to tell whether they call a function


class Callers:
    def __init__(self, program: Program, evaluate: Evaluate, collections: Collections) -> None:
        self.budget = program.budget
        self._program = program
        self._evaluate = evaluate
        self._collections = collections

    @step
    def of(self, file: FileTerms, index: int) -> tuple[Place, ...]:
        """The known calls of a function. One with too many has none that are followed."""
        symbol = file.functions[index].symbol
        closure, uses = tm.Closure(index), file.uses_of_closures.get(index, ())
        found = [Place(file, at) for at in uses if file.table[file.calls[at].callee] == closure]
        if symbol:
            address = about(Address(file.source.path, symbol))
            if (static := self._program.calls(CALLS, address, MAX_CALLERS)) is None:
                return ()
            found += static
        candidates = dict.fromkeys(self._candidates(file, index))
        found += (call for call in candidates if self._calls(call, file, index))
        return tuple(dict.fromkeys(found))

    def _candidates(self, file: FileTerms, index: int) -> Iterator[Place]:
        """Calls by its name, calls of what it overrides, and calls of a result that it may be."""
        program, source, function = self._program, file.source, file.functions[index]
        symbol = source.symbols[function.symbol or function.owner]
        lists = [(RESULT_CALLS, about(Address(source.path, symbol.parent)))]
        if not function.symbol:
            lists = [(RESULT_CALLS, about(Address(source.path, symbol.key)))]
        elif symbol.kind == "constructor":
            lists = [(OPEN_CALLS, named_in(source, source.symbols[symbol.parent].name))]
        elif symbol.kind == "method" and (holder := program.holder(source, symbol.key)):
            bases = program.ancestors(holder)[1:]
            overridden = (each for base in bases for each in program.own_members(base, symbol.name))
            lists = [(CALLS, about(Address(each.file.path, each.key))) for each in overridden]
            lists.append((OPEN_CALLS, named_in(source, symbol.name)))
        elif symbol.parent:
            lists.append((OPEN_CALLS, named_in(source, symbol.name)))
        for kind, name in lists:
            limit = MAX_CALLERS if kind == RESULT_CALLS else _MAX_CANDIDATES
            yield from program.calls(kind, name, limit) or ()

    def _calls(self, call: Place, file: FileTerms, index: int) -> bool:
        return any(each.file is file and each.index == index for each in self.callees(call))

    def runs(self, call: Place, file: FileTerms, index: int) -> list[Function]:
        """A function as one of its calls sees it: with its receiver, and the run that made it."""
        found = [each for each in self.callees(call) if each.file is file and each.index == index]
        return found or [Function(file, index)]

    def callees(self, call: Place) -> list[Function]:
        values = self._evaluate(call.at(call.call.callee))
        return [function for value in values for function in self.invoked(value, call)]

    def invoked(self, callee: Value, call: Place) -> list[Function]:
        """The functions that run when a value is called."""
        program = self._program
        if type(callee) is Function:
            return [callee]
        if type(callee) is Class:
            found, receiver = program.constructors(callee.type), Instance(callee.type, call)
        elif type(callee) is Instance and (name := callee.type.file.language.protocols.call):
            found, receiver = program.members(callee.type, name), callee
        else:
            return []
        functions = filter(None, map(program.function, found))
        return [replace(each, receiver=receiver) for each in functions]

    def parameter(self, file: FileTerms, index: int, position: int, frame: Frame | None) -> Values:
        own = frame
        while own and not (own.file is file and own.function == index):
            own = own.outer
        if own and own.call:
            return self._argument(own.call, file, index, position)
        for at in file.uses_of_closures.get(index, ()) if position == 0 else ():
            operation, receiver = file.operation(file.calls[at])
            if operation == "visit":
                return self._collections.items(self._evaluate(Place(file, receiver, frame)))
        return self._from_any_caller(file, index, position)

    @step
    def _from_any_caller(self, file: FileTerms, index: int, position: int) -> Values:
        given = [self._argument(call, file, index, position) for call in self.of(file, index)]
        default = self._evaluate(Place(file, file.functions[index].defaults[position]))
        return union(given or (default, UNKNOWN))

    def _argument(self, call: Place, file: FileTerms, index: int, position: int) -> Values:
        function, term = file.functions[index], call.call
        formal, arguments = function.formals[position], (Literal(call),)
        if term.kind == "element":
            return UNKNOWN if position else arguments
        if formal.kind in ("rest", "keywords"):
            return (Literal(call, position if formal.kind == "rest" else len(term.arguments)),)
        is_last = position == len(function.formals) - 1
        for label in (formal.name, TRAILING * is_last):
            if label and label in term.labels:
                return self._evaluate(call.at(term.arguments[term.labels.index(label)]))
        found: Values = ()
        if formal.kind in ("positional", "either"):
            found = self._collections.part(
                arguments, position + self._passes_receiver(call, file, index)
            )
        if not found and formal.kind != "positional" and tm.SPREAD_FIELDS in term.labels:
            found = self._collections.items(arguments, (String(formal.name),))
        is_given = position < len(term.arguments) and not any(term.labels[: position + 1])
        default = () if is_given else self._evaluate(Place(file, function.defaults[position]))
        return union((found, default))

    def _passes_receiver(self, call: Place, file: FileTerms, index: int) -> bool:
        """Whether a method is called on its type, as in `Base.run(self, x)`."""
        callee = call.file.table[call.call.callee]
        if type(callee) is not tm.Attribute or not file.functions[index].declares_receiver:
            return False
        is_named = type(call.file.table[callee.of]) is tm.Named
        owners = self._evaluate(call.at(callee.of)) if is_named else ()
        return any(type(each) is Class for each in owners)
