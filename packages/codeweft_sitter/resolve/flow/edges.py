"""Turn the values that reach a file's open calls into edges."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from codeweft_model import terms as tm
from codeweft_model.facts import Flows
from codeweft_model.graph import FILE_KEY, Address, Edge, EdgeKind, ReferenceRole
from codeweft_model.terms import Id
from codeweft_sitter.resolve.core.inline_handlers import owner_at
from codeweft_sitter.resolve.core.values import is_function, options
from codeweft_sitter.resolve.flow.budget import MOST_STEPS, OutOfStepsError
from codeweft_sitter.resolve.flow.evaluator import Evaluator
from codeweft_sitter.resolve.flow.file_terms import FileTerms
from codeweft_sitter.resolve.flow.program import Program
from codeweft_sitter.resolve.flow.summary import MEMBERS, PROPERTIES, Summaries, named_in
from codeweft_sitter.resolve.flow.values import Class, Instance, Place, frame_of
from codeweft_sitter.resolve.resolver import Resolver

_FIRST_ATTEMPT = 8  # a site's steps, as a multiple of its share, until the others have had theirs
_STEPS_OF_VALUE = 150
_MIN_SITES = 8  # a file with fewer open sites has the steps of this many


class _Target(NamedTuple):
    kind: EdgeKind
    address: Address
    origin: Address | None = None
    manner: ReferenceRole = ""


class FlowSolver:
    def __init__(self, resolver: Resolver, summaries: Summaries, steps: int) -> None:
        """`steps` is each open site's share of the steps."""
        self.resolver = resolver
        self._summaries = summaries
        self._steps = steps
        self._program = Program(resolver, summaries, steps)
        self._budget = self._program.budget
        self._evaluator = Evaluator(self._program)

    def solve(self, path: str) -> Flows:
        self.resolver.memo.begin_file()
        self._budget.results.clear()
        flows = Flows([], [], [], set())
        if self._summaries.of(path).open:
            file = self._program.terms(self.resolver.project.file(path), FILE_KEY)
            self._add_edges(file, self._targets(file), flows)
        flows.reads.update(self.resolver.memo.keys_read())
        return flows

    def _targets(self, file: FileTerms) -> dict[Id, list[_Target]]:
        """Calls of values come first, since no search by name would find what they call."""
        sites = [Id(at) for at in self._summaries.of(file.source.path).open]
        sites = [at for at in sites if self._may_have_target(file, file.table[at])]
        sites.sort(key=lambda at: _member_of(file, file.table[at]) is not None)
        left = self._steps * max(len(sites), _MIN_SITES)
        found: dict[Id, list[_Target]] = {}
        for is_first in (True, False):
            for at in (each for each in sites if each not in found):
                # A call of a value has steps of its own.
                is_value = _member_of(file, file.table[at]) is None and is_first
                most = min(left, self._steps * _FIRST_ATTEMPT) if is_first else left
                given = self._budget.steps = max(most, _STEPS_OF_VALUE) if is_value else most
                with suppress(OutOfStepsError):
                    found[at] = list(dict.fromkeys(self._reached(Place(file, at))))
                left -= 0 if is_value else given - self._budget.steps
        return found

    def _may_have_target(self, file: FileTerms, term: tm.Term) -> bool:
        member, kind = _member_of(file, term), MEMBERS if type(term) is tm.Call else PROPERTIES
        if member and not self._program.index.has(kind, named_in(file.source, member.name)):
            return False
        named = file.table[term.callee] if type(term) is tm.Call else term
        if not isinstance(named, tm.Named | tm.Attribute):
            return True
        # If the resolver found a function here, the linker had a reason to leave the site open.
        value = self.resolver.types.evaluate_cached(file.source, named.ref)
        return not any(map(is_function, options(value)))

    def _add_edges(self, file: FileTerms, found: dict[Id, list[_Target]], flows: Flows) -> None:
        triggering: dict[int, dict[Id, None]] = {}
        anchors = self._summaries.of(file.source.path).anchors
        for index, targets in found.items():
            term = file.table[index]
            assert isinstance(term, tm.Call | tm.Attribute)
            at = term if isinstance(term, tm.Call) else file.source.facts.sites[term.site]
            key = owner_at(file.source, anchors, at.owner, at.line, at.column)
            source = Address(file.source.path, key)
            for kind, target, origin, manner in targets:
                flows.edges.append(Edge(kind, source, target, at.line, at.column, "static", manner))
                if origin:
                    flows.followed.append((target, origin))
            owner = at.owner if any(each.kind == "triggers" for each in targets) else 0
            while owner in file.function_of:  # the callback may be given to a function around it
                triggering.setdefault(owner, {})[index] = None
                owner = file.source.symbols[owner].parent
        for owner, calls in triggering.items():
            self._budget.steps = MOST_STEPS + self._steps * _MIN_SITES
            with suppress(OutOfStepsError):
                flows.callers.extend(list(self._by_caller(file, owner, list(calls))))

    def _reached(self, place: Place) -> Iterator[_Target]:
        if type(term := place.term) is tm.Attribute:
            return (_Target("accesses", each) for each in self._members(place, term, "property"))
        return self._called(place)

    def _members(self, place: Place, term: tm.Attribute, kind: str) -> Iterator[Address]:
        for owner in self._evaluator.values(place.at(term.of)):
            if isinstance(owner, Instance | Class):
                for member, is_override in self._evaluator.fields.declarations(owner, term.name):
                    if member.symbol.kind == kind and not is_override:
                        node = self.resolver.prototypes.node(member)
                        yield Address(node.file.path, node.key)

    def _called(self, place: Place) -> Iterator[_Target]:
        """A method of a receiver is called by its name. Any other function is triggered."""
        member = _member_of(place.file, place.term)
        methods = list(self._members(place, member, "method")) if member else []
        is_parameter = type(place.file.table[place.call.callee]) is tm.Parameter
        yield from (_Target("calls", each) for each in methods)
        for value in self._evaluator.values(place.at(place.call.callee)):
            if type(value) is Class and (made := self._program.address(value.type)):
                yield _Target("renders" if place.call.kind == "element" else "instantiates", made)
            for function in self._evaluator.callers.invoked(value, place):
                symbol = function.file.functions[function.index].symbol
                target = Address(function.file.source.path, symbol or 0)
                if symbol and not function.is_override and target not in methods:
                    wraps = function.is_decorated and is_parameter
                    yield _Target("triggers", target, function.origin, "wrapped" if wraps else "")

    def _by_caller(
        self, file: FileTerms, owner: int, sites: list[Id]
    ) -> Iterator[tuple[int, Address, Address]]:
        """Which caller of a function makes it trigger which target, if the callers differ.

        Each caller is also listed with the function itself as its target.
        """
        index, callers = file.function_of.get(owner), self._evaluator.callers
        if index is None or not any(map(file.needs_context, sites)):
            return
        itself = Address(file.source.path, owner)
        found: dict[Address, dict[Address, None]] = {}
        for call in callers.of(file, index):
            targets = found.setdefault(
                Address(call.file.source.path, call.call.owner), {itself: None}
            )
            for function in callers.runs(call, file, index):
                for site in sites:
                    called = self._called(Place(file, site, frame_of(function, call)))
                    targets.update(
                        (each.address, None) for each in called if each.kind == "triggers"
                    )
        if len({frozenset(targets) for targets in found.values()}) > 1:
            yield from ((owner, t, caller) for caller, targets in found.items() for t in targets)


def _member_of(file: FileTerms, term: tm.Term) -> tm.Attribute | None:
    """The member that a site reads or calls by name."""
    named = file.table[term.callee] if type(term) is tm.Call else term
    return named if type(named) is tm.Attribute and named.site != tm.NO_SITE else None
