"""The values that a term may have."""

from collections.abc import Iterator

from msgspec.structs import replace

from codeweft_model import terms as tm
from codeweft_model.expressions import Ref
from codeweft_model.graph import DATA_KINDS
from codeweft_sitter.resolve.core import values as types
from codeweft_sitter.resolve.flow.budget import step
from codeweft_sitter.resolve.flow.callers import Callers
from codeweft_sitter.resolve.flow.collections import Collections
from codeweft_sitter.resolve.flow.fields import Fields
from codeweft_sitter.resolve.flow.file_terms import FileTerms
from codeweft_sitter.resolve.flow.program import Program
from codeweft_sitter.resolve.flow.values import (
    UNKNOWN,
    Added,
    Class,
    Function,
    Instance,
    Literal,
    Pairs,
    Place,
    String,
    Value,
    Values,
    frame_of,
    union,
)

_MAX_CALLEES = 12  # a call of more functions than this has an unknown result
_MAX_OWNERS = 8  # more instances than this of one type are not told apart
_MIN_PREFIX = 2
_COLLECTIONS = (Literal, Added, Pairs)


class Evaluator:
    def __init__(self, program: Program) -> None:
        self.budget = program.budget
        self._program = program
        self._types = program.resolver.types
        self._collections = Collections(self.values)
        self.callers = Callers(program, self.values, self._collections)
        self.fields = Fields(program, self.values, self._collections, self.callers)

    def values(self, place: Place) -> Values:
        term = place.file.table[place.index]
        match term:
            case tm.Untracked() | tm.Entered():
                return UNKNOWN
            case tm.Scalar():
                return ()
            case tm.Text():
                return (String(term.text),)
            case tm.Closure():
                is_added = place.file.is_added(place.index)
                return (Function(place.file, term.function, place.frame, is_decorated=is_added),)
            case tm.Receiver():
                return self._receiver(place, term)
        if place.frame and not place.file.needs_context(place.index):
            place = Place(place.file, place.index)
        return self._computed(place)

    @step
    def _computed(self, place: Place) -> Values:
        found = self._without_writes(place, place.term)
        if not isinstance(place.term, tm.Collection | tm.Call):
            return found
        writes = place.file.writes_to.get(place.index, ())  # those to a local collection
        added = (
            (Added(each.keys, place.at(each.value)),)
            if each.keys
            else self.values(place.at(each.value))
            for each in writes
        )
        return union((found, *added)) if writes else found

    def _without_writes(self, place: Place, term: tm.Term) -> Values:
        match term:
            case tm.Named():
                return self._named(place, term)
            case tm.Attribute():
                return self._attribute(place, term)
            case tm.Parameter(function, position):
                return self.callers.parameter(place.file, function, position, place.frame)
            case tm.Call():
                return self._result(place, term)
            case tm.Collection():
                return (Literal(place),)
            case tm.OneOf(options):
                return union(self.values(place.at(each)) for each in options)
            case tm.Element(of, None):
                return self._collections.looped(self.values(place.at(of)))
            case tm.Element(of, key) if key is not None:
                return self._element(place, self.values(place.at(of)), key)
            case tm.Part(of, position):
                return self._collections.part(self.values(place.at(of)), position)
            case tm.Joined(parts):
                return self._joined(place, parts)
        return UNKNOWN

    def _receiver(self, place: Place, term: tm.Receiver) -> Values:
        declared = self._program.typed(place.file, term.ref)
        frame = place.frame
        while frame and not frame.receiver:
            frame = frame.outer
        given = frame.receiver if frame else None
        own = declared[0]
        if not (isinstance(given, Instance | Class) and isinstance(own, Instance | Class)):
            return declared
        if own.type not in self._program.ancestors(given.type):
            return declared
        if type(own) is type(given):
            return (given,)
        return (Class(given.type, False) if type(own) is Class else Instance(given.type),)

    def _named(self, place: Place, term: tm.Named | tm.Attribute) -> Values:
        named = self._types.evaluate_cached(place.file.source, term.ref)
        if type(named) is types.Object and not named.is_instance and named.file.path:
            return (Class(types.Object(named.file, named.namespace)),)
        if isinstance(named, types.Super):
            return UNKNOWN
        found = [self._symbol(place, term, each) for each in types.declarations(named)]
        return union(found) if found else self._program.typed(place.file, term.ref)

    def _symbol(
        self, place: Place, term: tm.Named | tm.Attribute, declaration: types.Declaration
    ) -> Values:
        if not declaration.file.path:
            return UNKNOWN
        if function := self._program.function(declaration):
            is_nested = function.file is place.file and declaration.symbol.kind == "function"
            outer = place.frame if is_nested and declaration.symbol.parent else None
            return (replace(function, outer=outer, origin=place.file.owner_of(term)),)
        if declaration.symbol.kind in DATA_KINDS:
            held = self.fields.variable(declaration.file, declaration.key)
            return self._or_typed(held, place.file, term.ref)
        type_ = self._program.type_of(self._types.dereference(declaration))
        return (Class(type_),) if type_ and declaration.symbol.kind != "interface" else UNKNOWN

    def _or_typed(self, found: Values, file: FileTerms, ref: Ref) -> Values:
        return self._program.typed(file, ref) if found in ((), UNKNOWN) else found

    def _attribute(self, place: Place, term: tm.Attribute) -> Values:
        if term.ref and self._program.is_outside(place.file, term.ref):
            return UNKNOWN
        owners = self.values(place.at(term.of))
        if not any(isinstance(each, (Instance, Class, *_COLLECTIONS)) for each in owners):
            found = self._named(place, term) if term.ref else UNKNOWN
            if not (place.frame and place.file.is_own(term.of)):
                return found
            receiver = place.frame.receiver  # of a call through `super`
            return tuple(replace(f, receiver=receiver) if type(f) is Function else f for f in found)
        found = union(self._member(place, each, term.name) for each in _merged(owners))
        origin = place.file.owner_of(term)
        found = tuple(
            replace(each, origin=origin) if type(each) is Function and not each.origin else each
            for each in found
        )
        return self._or_typed(found, place.file, term.ref)

    def _member(self, place: Place, owner: Value, name: str) -> Values:
        if isinstance(owner, Instance | Class):
            return self.fields.member(owner, name)
        if isinstance(owner, _COLLECTIONS) and place.file.syntax.items_are_members:
            return self._collections.items((owner,), (String(name),))
        return UNKNOWN

    def _members(self, owners: Values, names: Values) -> Iterator[Values]:
        """A member by a computed name, such as `getattr(self, "visit_" + kind)`."""
        for owner in _merged(owners):
            for name in names:
                if not (isinstance(owner, Instance | Class) and isinstance(name, String)):
                    yield UNKNOWN
                elif not name.is_prefix:
                    yield self.fields.member(owner, name.text)
                elif len(name.text.strip("_")) >= _MIN_PREFIX:
                    for each in self.fields.names(owner, name.text):
                        yield self.fields.member(owner, each)

    def _element(self, place: Place, owners: Values, key: tm.Id) -> Values:
        if not any(isinstance(each, (Instance, *_COLLECTIONS)) for each in owners):
            return UNKNOWN
        keys = self.values(place.at(key))
        members = self._members(owners, keys) if place.file.syntax.items_are_members else ()
        return union((self._collections.items(owners, keys), *members))

    def _joined(self, place: Place, parts: tuple[tm.Id, ...]) -> Values:
        """A string as far as it is constant. The sum of two lists has the items of both."""
        text = ""
        for at, part in enumerate(parts):
            match found := self.values(place.at(part)):
                case (String(more, False),):
                    text += more
                    continue
            if text:
                return (String(text, True),)
            if at == 0 and any(isinstance(each, _COLLECTIONS) for each in found):
                return union(self.values(place.at(each)) for each in parts)
            return UNKNOWN
        return (String(text),)

    def _result(self, place: Place, call: tm.Call) -> Values:
        if standard := self._standard(place, call):
            return standard
        callees = self.values(place.at(call.callee))
        if len(callees) > _MAX_CALLEES and not all(type(each) is Class for each in callees):
            return UNKNOWN
        return union(self._returned(place, each) for each in callees)

    def _returned(self, call: Place, callee: Value) -> Values:
        if type(callee) is Class:
            return (Instance(callee.type, call if callee.is_exact else None),)
        found = []
        for function in self.callers.invoked(callee, call):
            declared = function.file.functions[function.index]
            returned = self.values(Place(function.file, declared.returns, frame_of(function, call)))
            found.append(self._or_typed(returned, function.file, declared.result))
        return union(found) if found else UNKNOWN

    def _standard(self, place: Place, call: tm.Call) -> Values:
        """The result of a standard function or of a collection's method, if the call is one."""
        file, arguments = place.file, call.arguments
        operation, receiver = file.operation(call)
        held = self.values(place.at(receiver)) if operation in _READS else ()
        if collections := tuple(each for each in held if isinstance(each, _COLLECTIONS)):
            return self._read(place, call, operation, collections) or UNKNOWN
        if operation == "same":
            return tuple(each for each in self.values(place.at(receiver)) if type(each) is Function)
        name = file.source.facts.sites[call.site].name if call.site != tm.NO_SITE else ""
        operation = file.syntax.functions.get(name, "")
        if not (operation and arguments) or self.callers.callees(place):
            return ()
        if operation == "member" and len(arguments) > 1:
            owner, member, *default = (self.values(place.at(each)) for each in arguments)
            return union((*self._members(owner, member), *default))
        if operation == "append":
            added = (Added((None,), place.at(each)) for each in arguments[1:])
            return union((self.values(place.at(arguments[0])), tuple(added)))
        first = self.values(place.at(arguments[-1 if operation == "last" else 0]))
        if operation in ("values", "pairs"):
            return self._read(place, call, operation, first)
        return first

    def _read(self, place: Place, call: tm.Call, operation: str, collections: Values) -> Values:
        if operation == "copy":
            return collections
        if operation in ("values", "pairs"):
            plain = (each for each in collections if isinstance(each, Literal | Added))
            return tuple(Pairs(each, has_keys=operation == "pairs") for each in plain)
        keys, *default = [self.values(place.at(each)) for each in call.arguments] or [UNKNOWN]
        return union((self._collections.items(collections, keys), *default))


_READS = ("get", "get_or_set", "copy", "values", "pairs")


def _merged(owners: Values) -> Values:
    if len(owners) <= _MAX_OWNERS:
        return owners
    return tuple({Instance(o.type) if type(o) is Instance else o: None for o in owners})
