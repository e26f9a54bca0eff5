"""Turn the values that reach a file's open calls into edges."""

from collections.abc import Iterator, Mapping

from codeweft_model import terms as tm
from codeweft_model.facts import Flows, FlowSummary
from codeweft_model.graph import Address, Edge, EdgeKind
from codeweft_model.terms import Id
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.flow.evaluator import Evaluator
from codeweft_sitter.resolve.flow.file_terms import FileTerms
from codeweft_sitter.resolve.flow.program import Program
from codeweft_sitter.resolve.flow.summary import MEMBERS, PROPERTIES
from codeweft_sitter.resolve.flow.values import Class, Function, Instance, Place, frame_of
from codeweft_sitter.resolve.resolver import Resolver

_Target = tuple[EdgeKind, Address]


class FlowSolver:
    def __init__(self, resolver: Resolver, summaries: Mapping[str, FlowSummary]) -> None:
        self.resolver = resolver
        self.memo = resolver.memo
        self._summaries = summaries
        self._program = Program(resolver, summaries)
        self._evaluator = Evaluator(self._program)

    def solve(self, path: str) -> Flows:
        self.memo.begin_file()
        flows = self._solve(self._program.terms(self.resolver.project.file(path)))
        flows.reads.update(self.memo.keys_read())
        return flows

    @memoized_query(None)
    def _solve(self, file: FileTerms) -> Flows:
        """One query, so that the file's sites share the results that a cycle cut short."""
        flows, path = Flows([], [], [], set()), file.source.path
        triggering: dict[int, list[Id]] = {}
        for index in map(Id, self._summaries[path].open):
            place, term = Place(file, index), file.table[index]
            if type(term) is tm.Call:
                at, targets = (term.owner, term.line, term.column), self._called(place, flows)
            else:
                assert type(term) is tm.Attribute
                site = file.source.facts.sites[term.site]
                at, targets = (site.owner, site.line, site.column), self._read(place, term)
            owner, line, column = at
            for kind, target in dict.fromkeys(targets):
                flows.edges.append(Edge(kind, Address(path, owner), target, line, column, "static"))
                if kind == "triggers" and index not in triggering.setdefault(owner, []):
                    triggering[owner].append(index)
        for owner, calls in triggering.items():
            flows.callers.extend(self._by_caller(file, owner, calls))
        return flows

    def _read(self, place: Place, term: tm.Attribute) -> Iterator[_Target]:
        if self._program.index.has(PROPERTIES, term.name):
            yield from (("accesses", each) for each in self._members(place, term, "property"))

    def _members(self, place: Place, term: tm.Attribute, kind: str) -> Iterator[Address]:
        for owner in self._evaluator.values(place.at(term.of)):
            if isinstance(owner, Instance | Class):
                for member, is_override in self._evaluator.fields.declarations(owner, term.name):
                    if member.symbol.kind == kind and not is_override:
                        node = self.resolver.prototypes.node(member)
                        yield Address(node.file.path, node.key)

    def _called(self, place: Place, flows: Flows | None = None) -> Iterator[_Target]:
        """A member of a receiver is called by its name. Any other function is triggered."""
        callee, methods = place.file.table[place.call.callee], []
        if type(callee) is tm.Attribute and callee.site != tm.NO_SITE:
            if not self._program.index.has(MEMBERS, callee.name):
                return
            methods = list(self._members(place, callee, "method"))
            yield from (("calls", each) for each in methods)
        for value in self._evaluator.values(place.at(place.call.callee)):
            if type(value) is Class and (made := self._program.address(value.type)):
                yield "instantiates", made
            for function in self._evaluator.callers.invoked(value, place):
                symbol = function.file.functions[function.index].symbol
                if not symbol or function.is_override:
                    continue
                if (target := Address(function.file.source.path, symbol)) not in methods:
                    yield "triggers", target
                    if flows and function.origin and function.origin[1] != tm.NO_SITE:
                        source = function.origin[0].source
                        site = source.facts.sites[function.origin[1]]
                        flows.followed.append((source.path, site.line, site.column, target))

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
            runs = [f for f in callers.callees(call) if f.file is file and f.index == index]
            for function in runs or [Function(file, index)]:
                for site in sites:
                    called = self._called(Place(file, site, frame_of(function, call)))
                    targets.update((target, None) for kind, target in called if kind == "triggers")
        if len({frozenset(targets) for targets in found.values()}) > 1:
            yield from ((owner, t, caller) for caller, targets in found.items() for t in targets)
