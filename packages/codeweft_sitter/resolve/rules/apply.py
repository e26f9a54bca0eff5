"""Find the places in a file that rules match, and record their endpoints."""

import re
from collections.abc import Iterator
from itertools import product

from msgspec.structs import replace

from codeweft_model import terms as tm
from codeweft_model.endpoints import (
    BASE,
    COLUMN,
    HTTP,
    MODEL,
    MOUNT,
    ROUTE,
    TABLE,
    Mount,
    MountMode,
    Request,
)
from codeweft_model.facts import Links
from codeweft_model.graph import FILE_KEY, TYPE_KINDS, Address, Target
from codeweft_sitter.frameworks import Framework, framework_key, frameworks_of
from codeweft_sitter.resolve.core.inline_handlers import owner_at
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.project import Project
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import External, Module, declarations
from codeweft_sitter.resolve.interface import ResolverInterface
from codeweft_sitter.resolve.rules import keys, routes, tables
from codeweft_sitter.resolve.rules.match import Match, Matcher
from codeweft_sitter.resolve.rules.output import Output
from codeweft_sitter.resolve.rules.requests import Sent, Wrappers, may_pass_url, sent_by
from codeweft_sitter.resolve.rules.rulebook import Entry, rulebook
from codeweft_sitter.resolve.rules.steps import ancestors
from codeweft_sitter.resolve.rules.values import (
    Code,
    Expression,
    Thing,
    Value,
    id_of,
)

_NO_ROUTER = tm.Untracked, tm.Scalar, tm.Text, tm.Joined, tm.Closure, tm.Collection


@memoized_query(())
def _frameworks_in_use(project: Project, family: str) -> tuple[Framework, ...]:
    return tuple(f for f in frameworks_of(family) if project.has_key(framework_key(family, f.name)))


def with_endpoints(resolver: ResolverInterface, file: SourceFile, links: Links) -> Links:
    """Add a file's endpoints, and give the references in each inline handler to its route."""
    used = _frameworks_in_use(resolver.project, file.language.family)
    if not used or not file.facts.terms:
        return links
    output = _Finder(Matcher(resolver, file, rulebook(used))).run()
    links = replace(links, endpoints=[*links.endpoints, *output.endpoints])
    if not (anchors := output.anchors):
        return links

    def owner(source: Target | None, line: int, column: int) -> Target | None:
        if not isinstance(source, Address) or source.path != file.path:
            return source
        return Address(file.path, owner_at(file, anchors, source.key, line, column))

    return replace(
        links,
        flow=links.flow and replace(links.flow, anchors=anchors),
        edges=[replace(e, source=owner(e.source, e.line, e.column)) for e in links.edges],
        unresolved=[
            replace(u, owner=owner_at(file, anchors, u.owner, u.line, u.column))
            for u in links.unresolved
        ],
        endpoints=[
            replace(e, symbol=owner(e.symbol, e.line, e.column)) if e.role == "uses" else e
            for e in links.endpoints
        ],
    )


class _Finder:
    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._file = matcher.file
        self._rules = matcher.rules
        self._output = Output(matcher.file)
        self._wrappers = Wrappers(matcher)
        self._has_routers = False

    def run(self) -> Output:
        for match in self._matches():
            self._record(match)
        keys.record_members(self._matcher, self._output)
        keys.record_wrapped(self._matcher, self._output)
        if self._rules.has_attributes:
            tables.record_attributes(self._matcher, self._output)
        if self._has_routers or self._rules.serves(self._file.facts.frameworks):
            self._passed_routers()
        self._matcher.read_ids_in(self._output.endpoints)
        return self._output

    # The forms that rules match

    def _matches(self) -> Iterator[Match]:
        yield from self._calls_and_members()
        yield from self._spelled()
        yield from self._decorators()
        yield from self._declarations()
        yield from self._assignments()
        yield from self._exports()

    def _may_match(self, form: str, term: tm.Term) -> bool:
        """A name without an owner may be an alias, so only a member is ruled out by its name."""
        if type(term) is tm.Attribute:
            return self._rules.may_match(form, term.name)
        return self._rules.has(form) and type(term) in (tm.Named, tm.Call)

    def _named(self, index: int) -> list[Value]:
        return self._matcher.values(Expression(self._file, index))

    def _calls_and_members(self) -> Iterator[Match]:
        file, matcher, table = self._file, self._matcher, self._file.terms.table
        owners = self._rules.reads_members(file)
        for index, term in enumerate(table):
            if type(term) is tm.Call and term.kind != "decorator":
                callee = table[term.callee]
                name = file.facts.sites[term.site].name if term.site != tm.NO_SITE else ""
                may_wrap = self._rules.sends_requests and may_pass_url(file, term, name)
                if not may_wrap and not self._may_call(callee, name):
                    continue
                call, callees = Expression(file, index), self._named(term.callee)
                things = (thing for each in callees for thing in self._libraries(each, term))
                found = [match for t in things for match in matcher.matches("call", call, t)]
                yield from found
                if may_wrap and not any(match.rule.uses or match.rule.provides for match in found):
                    sent = self._wrappers.sent_through(call, callees, name)
                    self._record_requests(sent, (term.owner, term.line, term.column))
            elif owners and type(term) is tm.Element:
                yield from self._subscripts(index, term)

    def _libraries(self, callee: Value, call: tm.Call) -> list[Thing]:
        """A router's subclass is made with the options of its base."""
        if isinstance(callee, Code) and callee.is_class and call.labels:
            bases = (each for each in ancestors(self._matcher, callee) if isinstance(each, Thing))
            return [each for each in bases if each.name in self._rules.router_kinds]
        return [callee] if isinstance(callee, Thing) else []

    def _may_call(self, callee: tm.Term, name: str) -> bool:
        if type(callee) is tm.Named and not self._file.facts.frameworks:
            return self._rules.may_match("call", name)
        return self._may_match("call", callee)

    def _spelled(self) -> Iterator[Match]:
        """The calls of a member that the repository does not declare, by its name alone."""
        file, rules = self._file, self._rules
        for index, term in enumerate(file.terms.table) if rules.has("spelled") else ():
            callee = file.terms.table[term.callee] if type(term) is tm.Call else None
            if type(callee) is tm.Attribute and rules.may_match("spelled", callee.name):
                named = declarations(self._matcher.resolved(file, callee.ref))
                if not any(each.file.path for each in named):
                    at = Expression(file, index)
                    yield from self._matcher.matches("spelled", at, Thing(callee.name))

    def _subscripts(self, index: int, term: tm.Element) -> Iterator[Match]:
        """`X["key"]`. `keys.record_members` finds `X.key`."""
        of = self._file.terms.table[term.of]
        if type(of) is tm.Named:
            may_match = isinstance(self._matcher.resolved(self._file, of.ref), External)
        else:
            may_match = type(of) is tm.Attribute and self._may_match("member", of)
        for owner in self._named(term.of) if may_match and term.key is not None else ():
            if isinstance(owner, Thing):
                yield from self._matcher.matches("member", Expression(self._file, index), owner)

    def _code(self, key: int) -> Code:
        return Code(self._file, self._matcher.declaration(self._file, key))

    def _decorators(self) -> Iterator[Match]:
        table = self._file.terms.table
        for each in self._file.terms.decorations:
            term = table[each.value]
            head = term.callee if isinstance(term, tm.Call) else each.value
            if self._may_match("decorator", table[head]):
                at = Expression(self._file, each.value)
                for named in self._named(head):
                    if isinstance(named, Thing):
                        symbol = self._code(each.symbol)
                        yield from self._matcher.matches("decorator", at, named, symbol)

    def _declarations(self) -> Iterator[Match]:
        file, rules = self._file, self._rules
        has_bases = rules.has("base")
        for symbol in file.facts.symbols:
            if symbol.kind in rules.last_names["declared"]:
                at, code = Expression(file, tm.UNTRACKED), self._code(symbol.key)
                yield from self._matcher.matches("declared", at, Thing(symbol.kind), code)
            if symbol.name in rules.last_names["variable"] and symbol.key in file.terms.variables:
                at = Expression(file, file.terms.variables[symbol.key])
                code = self._code(symbol.key)
                yield from self._matcher.matches("variable", at, Thing(symbol.name), code)
            elif has_bases and symbol.kind in TYPE_KINDS:
                at, code = Expression(file, tm.UNTRACKED), self._code(symbol.key)
                for base in ancestors(self._matcher, code):
                    if isinstance(base, Thing):
                        yield from self._matcher.matches("base", at, base, code)

    def _assignments(self) -> Iterator[Match]:
        for store in self._file.terms.stores if self._rules.has("assigned") else ():
            if self._may_match("assigned", self._file.terms.table[store.target]):
                for named in self._named(store.target):
                    if isinstance(named, Thing):
                        at = Expression(self._file, store.value)
                        yield from self._matcher.matches("assigned", at, named)

    def _exports(self) -> Iterator[Match]:
        """A rule for a path matches each export, whose name is the `$name`, or the whole file."""
        file, matcher = self._file, self._matcher
        for framework in self._rules.frameworks if file.facts.frameworks else ():
            for rule in framework.rules:
                if rule.file and (found := re.search(rule.file, file.path)):
                    entry = Entry(framework, rule, False, found.groups(""))
                    whole = [("", self._code(FILE_KEY))] if rule.symbol == "$owner" else []
                    for name, code in whole or matcher.exports(file):
                        match = Match(matcher, entry, Expression(file, 0), Thing(name), code)
                        yield from [match] * match.holds()

    # What a match records

    def _record(self, match: Match) -> None:
        rule = match.rule
        if rule.provides == ROUTE or rule.mounts:
            self._has_routers |= self._rules.serves((match.framework.name,))
            for each in match.repeated():
                routes.declare(each, self._output)
        elif rule.provides == BASE:
            for client, base in product(match.texts(rule.client), match.texts(rule.key)):
                self._output.add(BASE, base, "provides", None, match.place[1:], Request("", client))
        elif rule.uses == HTTP:
            self._record_requests([s for m in match.repeated() for s in sent_by(m)], match.place)
        elif rule.table or rule.provides == COLUMN:
            tables.record(match, self._output)
        elif rule.provides == TABLE:
            tables.declare(match, self._output)
        elif rule.provides == MODEL:
            tables.declare_model(match, self._output)
        elif rule.uses == MODEL:
            tables.use(match, self._output)
        elif rule.provides or rule.uses:
            keys.record(match, self._output)

    def _record_requests(self, sent: list[Sent], place: tuple[int, int, int]) -> None:
        owner = Address(self._file.path, place[0])
        for url, request in sent:
            self._output.add(HTTP, url, "uses", owner, place[1:], request)

    def _passed_routers(self) -> None:
        """A parameter or a field that is given a router is mounted on that router."""
        file, matcher = self._file, self._matcher
        for index, term in enumerate(file.terms.table):
            if type(term) is not tm.Call or not self._may_be_ours(file.terms.table[term.callee]):
                continue
            for position, argument in enumerate(term.arguments):
                for router in self._router_ids(argument):
                    label = term.labels[position] if term.labels else ""
                    for holder in self._holders(Expression(file, index), position, label):
                        self._mount(router, holder, (term.line, term.column))
        for store in file.terms.stores:
            if isinstance(target := file.terms.table[store.target], tm.Attribute):
                for router in self._router_ids(store.value):
                    named = matcher.resolved(file, target.ref)
                    for field in declarations(named):
                        self._mount(router, id_of(field), (1, 1), "default")

    def _may_be_ours(self, callee: tm.Term) -> bool:
        if not isinstance(callee, tm.Named | tm.Attribute):
            return not isinstance(callee, tm.Parameter)
        named = self._matcher.resolved(self._file, callee.ref)
        return isinstance(named, Module) or any(each.file.path for each in declarations(named))

    def _router_ids(self, index: int) -> list[str]:
        if type(self._file.terms.table[index]) in _NO_ROUTER:
            return []
        things = (each for each in self._named(index) if isinstance(each, Thing))
        return [each.id for each in things if each.id and each.name in self._rules.router_kinds]

    def _holders(self, call: Expression, position: int, label: str) -> Iterator[str]:
        matcher, term = self._matcher, call.term
        for callee in matcher.values(call.at(term.callee)) if isinstance(term, tm.Call) else ():
            if isinstance(callee, Code) and callee.is_class:
                yield from (v.id for v in matcher.field(callee, label) if isinstance(v, Thing))
            elif isinstance(callee, Code) and (function := matcher.function_of(callee)) is not None:
                names = [formal.name for formal in callee.file.terms.functions[function].formals]
                at = names.index(label) if label and label in names else position
                yield matcher.parameter(callee.file, function, at).id

    def _mount(
        self, parent: str, child: str, position: tuple[int, int], mode: MountMode = "adds"
    ) -> None:
        if child and child != parent:
            self._output.add(MOUNT, "", "provides", None, position, Mount(parent, child, mode, ""))
