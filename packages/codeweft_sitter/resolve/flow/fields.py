"""What a member or a variable holds: its declared value, and all that is written to it."""

from collections.abc import Iterator

from msgspec.structs import replace

from codeweft_model import terms as tm
from codeweft_model.graph import DATA_KINDS, Address
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import Declaration
from codeweft_sitter.resolve.flow.budget import step
from codeweft_sitter.resolve.flow.callers import MAX_CALLERS, Callers
from codeweft_sitter.resolve.flow.collections import Collections
from codeweft_sitter.resolve.flow.file_terms import FileTerms, Write
from codeweft_sitter.resolve.flow.program import Evaluate, Program
from codeweft_sitter.resolve.flow.summary import CALLS, MEMBER_WRITES, WRITES, about, named_in
from codeweft_sitter.resolve.flow.values import (
    MAX_VALUES,
    UNKNOWN,
    Added,
    Class,
    Frame,
    Function,
    Instance,
    Literal,
    Place,
    String,
    Values,
    frame_of,
    union,
)

_MAX_OUTSIDE_WRITES = 16
_MAX_OWN_CALLS = 2  # as from a constructor, through its base's, to a setter


class Fields:
    def __init__(
        self, program: Program, evaluate: Evaluate, collections: Collections, callers: Callers
    ) -> None:
        self.budget = program.budget
        self._program = program
        self._evaluate = evaluate
        self._collections = collections
        self._callers = callers

    @step
    def variable(self, source: SourceFile, symbol: int) -> Values:
        file = self._program.terms(source, symbol)
        declared = file.variables.get(symbol)
        found = [self._evaluate(Place(file, declared))] if declared is not None else []
        address = about(Address(file.source.path, symbol))
        for writer, write in self._program.writes(WRITES, address, MAX_VALUES):
            found += self._written(writer, write, None)
        return union(found)

    def declarations(self, owner: Instance | Class, name: str) -> list[tuple[Declaration, bool]]:
        """The members of a name that a value may have, and whether each overrides another."""
        found = [(each, False) for each in self._program.members(owner.type, name)]
        redeclared = () if owner.is_exact else self._program.redeclared(owner.type, name)
        found += [(each, bool(found)) for each in redeclared]
        return [pair for pair in found if _applies(pair[0], owner)]

    def names(self, owner: Instance | Class, prefix: str) -> list[str]:
        subtypes = () if owner.is_exact else self._program.descendants(owner.type)
        types = (*self._program.ancestors(owner.type), *subtypes)
        names = (
            n for each in types for n in self._program.project.names(each.file, each.namespace)
        )
        return [name for name in dict.fromkeys(names) if name.startswith(prefix)]

    @step
    def member(self, owner: Instance | Class, name: str) -> Values:
        found: list[Values] = []
        declarations = self.declarations(owner, name)
        for declaration, is_override in declarations:
            if function := self._program.function(declaration):
                found.append((replace(function, receiver=owner, is_override=is_override),))
            else:
                found.append(self._declared(declaration, owner))
        is_data = not declarations or any(d.symbol.kind in DATA_KINDS for d, _ in declarations)
        if is_data:
            for file, write in self._program.own_writes(owner.type, name, not owner.is_exact):
                found += self._written(file, write, owner)
            found += self._outside_writes(owner, name)
            if isinstance(owner, Instance) and not self._program.constructors(owner.type):
                found += self._given_by_name(owner, name)
        return union(found)

    def _declared(self, member: Declaration, owner: Instance | Class) -> Values:
        file = self._program.terms(member.file, member.key)
        if member.key in file.function_of:  # a property
            getter = Function(file, file.function_of[member.key], receiver=owner)
            returns = file.functions[getter.index].returns
            return self._evaluate(Place(file, returns, frame_of(getter, None)))
        if member.symbol.kind not in DATA_KINDS:
            inner = self._program.type_of(self._program.resolver.types.dereference(member))
            return (Class(inner),) if inner else UNKNOWN
        if member.key not in file.variables or member.key in file.source.terms.assigned:
            return ()
        value = Place(file, file.variables[member.key])
        if type(term := value.term) is tm.Parameter:  # a constructor's parameter that is a field
            frames = self._frames(file, term.function, owner)
            return union(self._evaluate(replace(value, frame=frame)) for frame in frames)
        return self._evaluate(value)

    def _outside_writes(self, owner: Instance | Class, name: str) -> Iterator[Values]:
        listed = named_in(owner.type.file, name)
        for file, write in self._program.writes(MEMBER_WRITES, listed, _MAX_OUTSIDE_WRITES):
            root = file.table[write.root]
            if type(root) is tm.Attribute and self._may_be(
                self._evaluate(Place(file, root.of)), owner
            ):
                yield from self._written(file, write, None)

    def _given_by_name(self, owner: Instance, name: str) -> Iterator[Values]:
        """A struct literal, or a call of a class with no constructor, names its fields."""
        calls = [owner.made] if owner.made else None
        if not calls and (address := self._program.address(owner.type)):
            calls = self._program.calls(CALLS, about(address), MAX_CALLERS)
        for call in calls or ():
            if name in call.call.labels:
                yield self._collections.items((Literal(call),), (String(name),))

    def _written(
        self, file: FileTerms, write: Write, owner: Instance | Class | None
    ) -> Iterator[Values]:
        """Each call is kept apart, so that a key stays with the value that came with it."""
        function = file.function_of.get(write.owner)
        frames: list[Frame | None] = [None]
        if function is not None and (owner or write.keys):
            frames = [frame_of(Function(file, function, receiver=owner), None)]
            if file.functions[function].formals and file.uses_parameter(write.value):
                frames = [*self._frames(file, function, owner)]
        for frame in frames:
            place = Place(file, write.value, frame)
            yield (Added(write.keys, place),) if write.keys else self._evaluate(place)

    def _frames(
        self, file: FileTerms, index: int, owner: Instance | Class | None, levels: int = 0
    ) -> list[Frame]:
        """The runs of a function that may have `owner` as their receiver."""
        function = Function(file, index, receiver=owner)
        made = owner.made if isinstance(owner, Instance) else None
        if owner and made:
            constructors = self._callers.invoked(Class(owner.type), made)
            if any(each.file is file and each.index == index for each in constructors):
                return [frame_of(function, made)]
        calls = self._callers.of(file, index)
        if not calls:
            return [frame_of(function, None)]
        if not owner:  # a nested function also needs the run that made it
            runs = ((f, call) for call in calls for f in self._callers.runs(call, file, index))
            return [frame_of(*run) for run in runs]
        if not made:
            return [frame_of(function, call) for call in calls]
        return [frame_of(function, at) for call in calls for at in self._on(call, owner, levels)]

    def _on(self, call: Place, owner: Instance | Class, levels: int) -> list[Place]:
        """A call, in each context where `owner` may be its receiver."""
        file, callee = call.file, call.file.table[call.call.callee]
        if type(callee) is not tm.Attribute:
            return []
        receivers = self._evaluate(call.at(callee.of))
        if not (file.is_own(callee.of) or any(type(each) is Class for each in receivers)):
            return [call] if self._may_be(receivers, owner) else []
        caller = file.function_of.get(call.call.owner)
        holder = self._program.holder(file.source, call.call.owner)
        if holder not in self._program.ancestors(owner.type):
            return []
        if caller is None or levels == _MAX_OWN_CALLS:
            return [call]
        frames = self._frames(file, caller, owner, levels + 1)
        return [replace(call, frame=frame) for frame in frames]

    def _may_be(self, values: Values, owner: Instance | Class) -> bool:
        for value in values:
            if isinstance(value, Class) and value.type in self._program.ancestors(owner.type):
                return True
            if isinstance(value, Instance) and isinstance(owner, Instance):
                if value.made and owner.made:
                    if _are_one_call(value.made, owner.made):
                        return True
                elif self._program.are_related(value.type, owner.type):
                    return True
        return False


def _are_one_call(one: Place | None, other: Place | None) -> bool:
    """Whether two calls agree as far as both contexts are known."""
    if not (one and other):
        return True
    if one.file is not other.file or one.index != other.index:
        return False
    return not (one.frame and other.frame) or _are_one_call(one.frame.call, other.frame.call)


def _applies(member: Declaration, owner: Instance | Class) -> bool:
    """In some languages, a class and its instances have separate methods."""
    is_separate = member.file.language.open_classes and member.symbol.kind == "method"
    return not is_separate or member.symbol.static == isinstance(owner, Class)
