"""A rule at the place that it matches, and the values that its selectors pick there."""

import posixpath
import re
from collections.abc import Iterator
from copy import copy
from functools import cache, cached_property
from itertools import product

from msgspec.structs import replace

from codeweft_model import terms as tm
from codeweft_model.endpoints import Span, parameter_id
from codeweft_model.expressions import KEY
from codeweft_model.graph import FILE_KEY, Address
from codeweft_sitter.frameworks import Names, Rule, each_of
from codeweft_sitter.resolve.core.inline_handlers import holds
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import declarations
from codeweft_sitter.resolve.rules import steps
from codeweft_sitter.resolve.rules.evaluate import Evaluator, joined, made_at
from codeweft_sitter.resolve.rules.rulebook import Entry, type_name
from codeweft_sitter.resolve.rules.values import (
    UNKNOWN,
    UNTYPED,
    Block,
    Code,
    Expression,
    Literal,
    Thing,
    Value,
    span_of,
)

_MAX_NESTING = 3
_MAX_CHAIN = 60  # terms
_TOKEN = re.compile(r"'[^']*'|[^.|']+|\|")

_HOLDERS = "$receiver", "$callee", "$scope", "$result"  # they have only the fields that rules set


@cache
def _parsed(selector: str) -> list[list[str]]:
    """The alternatives of a selector, each as its start and its steps."""
    found: list[list[str]] = [[]]
    for token in _TOKEN.findall(selector):
        if token == "|":
            found.append([])
        else:
            found[-1].append(token)
    return [each for each in found if each]


def _extended_by(method: str) -> str:
    return parameter_id(method, 0, 0, 0)


def _rounds(item: Expression, literal: Expression) -> Iterator[list[tuple[int, Expression]]]:
    """What the item of a loop over a literal, and its key, stand for in each round."""
    term, table = literal.term, item.file.terms.table
    key = tm.Attribute(tm.Id(item.id), KEY)
    keyed = [-table.index(key)] if key in table else []
    for at, value in enumerate(term.values if type(term) is tm.Collection else ()):
        keys = map(literal.at, getattr(term, "keys", ())[at : at + 1])
        yield [(-item.id, literal.at(value)), *zip(keyed, keys, strict=False)]


class Matcher(Evaluator):
    """An evaluator that knows what the rules say that library calls return."""

    @cached_property
    def _blocks(self) -> dict[SourceFile, list[tuple[Span, Expression]]]:
        return {}

    def matches(
        self, form: str, at: Expression, named: Thing, symbol: Code | None = None
    ) -> Iterator["Match"]:
        for entry in self.rules.entries(form, named.name):
            if not entry.is_implicit or entry.framework.name in at.file.facts.frameworks:
                match = Match(self, entry, at, named, symbol)
                if match.holds():
                    yield match

    def library_result(self, call: Expression, callee: Thing) -> list[Value]:
        for match in self.matches("call", call, callee):
            if match.rule.returns:
                return match.result()
        if callee.name.startswith(UNTYPED):
            return [UNKNOWN]
        return [Thing(callee.name, made_at(call))]

    def _evaluate(self, at: Expression) -> list[Value]:
        return (self.rules.spelled_results and self._spelled(at)) or super()._evaluate(at)

    def _spelled(self, at: Expression) -> list[Value]:
        """What a rule gives for `x.member(…)` or `x.member.key`, whatever `x` is."""
        term = at.term
        member = at.at(tm.parts_of(term)[0]).term if type(term) in (tm.Call, tm.Attribute) else None
        if type(member) is not tm.Attribute or member.name not in self.rules.spelled_results:
            return []
        if any(each.file.path for each in declarations(self.resolved(at.file, member.ref))):
            return []
        name = f"{member.name}.{term.name}" if type(term) is tm.Attribute else member.name
        return [v for match in self.matches("spelled", at, Thing(name)) for v in match.result()]

    def iterations(self, call: Expression) -> list[Expression]:
        """A call in a loop over a literal, with the loop's variable bound to each item in turn."""
        level = list(getattr(call.term, "arguments", ()))
        for _ in range(_MAX_NESTING):
            for index in level:
                looped = self._looped_over(call.at(index))
                literals = (v.expression for v in self.all(looped) if isinstance(v, Literal))
                if rounds := [each for at in literals for each in _rounds(call.at(index), at)]:
                    return [replace(call, calls=(*call.calls, *bound)) for bound in rounds]
            level = [part for index in level for part in tm.parts_of(call.at(index).term)]
        return [call]

    def _looped_over(self, variable: Expression) -> list[Value]:
        term, table = variable.term, variable.file.terms.table
        if type(term) is tm.Element and term.key is None:
            return [variable.at(term.of)]
        if type(term) is tm.Parameter and not term.position:  # as in `items.forEach(item => …)`
            visits = variable.file.language.values.methods
            for call in (each for each in table if type(each) is tm.Call and each.arguments):
                callee = table[call.callee]
                is_visit = type(callee) is tm.Attribute and visits.get(callee.name) == "visit"
                if is_visit and table[call.arguments[0]] == tm.Closure(term.function):
                    return [variable.at(getattr(callee, "of", tm.UNTRACKED))]
        return []

    def scope_of(self, at: Expression, line: int, column: int) -> list[Value]:
        """The result of the innermost call around a position whose rule has a `block`."""
        for span, call in self._blocks_of(at.file):
            if holds(span, line, column):
                for match in self._call_matches(call):
                    if match.rule.block and match.select(match.rule.block):
                        return match.result()
        return [Thing("file", at.file.path)]

    def _call_matches(self, call: Expression) -> Iterator["Match"]:
        if isinstance(term := call.term, tm.Call):
            for callee in self.values(call.at(term.callee)):
                yield from self.matches("call", call, callee) if isinstance(callee, Thing) else ()

    def _blocks_of(self, file: SourceFile) -> list[tuple[Span, Expression]]:
        """The blocks and functions that are written in calls, inner ones first."""
        if file not in self._blocks:
            terms, found = self.project.terms(file), dict(file.terms.blocks)
            for index, term in enumerate(terms.table):
                for each in term.arguments if type(term) is tm.Call else ():
                    if type(closure := terms.table[each]) is tm.Closure:
                        found[tm.Id(index)] = span_of(terms.functions[closure.function])
            spans = sorted(((span, index) for index, span in found.items()), reverse=True)
            self._blocks[file] = [(span, Expression(file, index)) for span, index in spans]
        return self._blocks[file]


class Match:
    def __init__(
        self, matcher: Matcher, entry: Entry, at: Expression, named: Thing, symbol: Code | None
    ) -> None:
        """`at` is the call, member or value. `symbol` is the declaration that was matched."""
        self.matcher = matcher
        self.framework, self.rule, _, self._captures = entry
        self.at = at
        self.named = named
        self.symbol = symbol
        self._first = 0  # the position of the argument that `0` picks
        self.handler: Value = UNKNOWN  # while a key is made for each value of `Rule.symbol`
        self.item: Value | None = None  # while endpoints are made for each value of `Rule.each`

    @cached_property
    def place(self) -> tuple[int, int, int]:
        """The key of the symbol that holds the match, and its line and column."""
        term, sites = self.at.term, self.at.file.facts.sites
        declared = self.symbol.symbol.symbol if self.symbol and self.symbol.symbol else None
        if isinstance(term, tm.Call) and (self.rule.decorator or not declared):
            return term.owner, term.line, term.column
        if declared:
            return declared.key, declared.line, declared.column
        if isinstance(term, tm.Element):
            term = self.at.at(term.of).term
        if isinstance(term, tm.Attribute | tm.Named) and term.site != tm.NO_SITE:
            return sites[term.site].owner, sites[term.site].line, sites[term.site].column
        return FILE_KEY, 1, 1

    def repeated(self) -> Iterator["Match"]:
        """The match once for each item of a loop that it is in, and for each repeated argument."""
        count = len(self.matcher.arguments(self.at)) if self.rule.repeats else 1
        for at, first in product(self.matcher.iterations(self.at), range(count or 1)):
            each = copy(self)
            each.at, each._first = at, first
            yield each

    @property
    def owner(self) -> Address:
        return Address(self.at.file.path, self.place[0])

    @property
    def position(self) -> tuple[int, int]:
        """That of the current item, if this file declares it, or else that of the match."""
        item = self.item
        if isinstance(item, Code) and item.symbol and item.file is self.at.file:
            return item.symbol.symbol.line, item.symbol.symbol.column
        return (item.position if isinstance(item, Thing) else None) or self.place[1:]

    def each(self) -> Iterator[None]:
        """Go through the items for which the rule holds. A rule without `each` has one round."""
        if not self.rule.each:
            yield None
        for item in self.select(self.rule.each):
            self.item = item
            yield from [None] * self.holds()

    def holds(self, rule: Rule | None = None) -> bool:
        """A condition on `$each` waits until there is an item."""

        def conditions(given: dict[str, str]) -> Iterator[bool]:
            return (has(s, p) for s, p in given.items() if self.item or "$each" not in s)

        def has(selector: str, pattern: str) -> bool:
            if not pattern:
                return bool(self.select(selector))
            values = self.matcher.flattened(self.select(selector))
            texts = (each.name if isinstance(each, Thing) else each for each in values)
            return any(re.search(pattern, t if isinstance(t, str) else "") for t in texts)

        rule = rule or self.rule
        return all(conditions(rule.when)) and not any(conditions(rule.unless))

    def select(self, selector: str) -> list[Value]:
        """The values of the first alternative that has any."""
        for alternative in _parsed(selector):
            start, *following = alternative
            found = self._start(start)
            if start in _HOLDERS and following and following[0].isidentifier():
                name, *following = following
                found = [v for t in found for v in dict(getattr(t, "fields", ())).get(name, ())]
            for step in following:
                found = [v for each in found for v in steps.take(self.matcher, each, step)]
            if self.matcher.all(found):
                return found
        return []

    def texts(self, selectors: Names) -> list[str]:
        """Join the text of each selector. A list gives a result for each of its items."""
        matcher = self.matcher
        return joined(matcher.texts(matcher.flattened(self.select(s))) for s in each_of(selectors))

    def given_name(self, action: str = "") -> str:
        names = self.rule.name
        if isinstance(names, dict):
            names = next((each for key, each in names.items() if re.fullmatch(key, action)), "")
        return "".join(self.texts(names)[:1])

    def result(self) -> list[Value]:
        rule = self.rule
        if not isinstance(rule.returns, str):
            return list(self.texts(rule.returns))
        if rule.returns not in ("", "$result", *self.framework.types):
            return [self._with_fields(v, v) for v in self.matcher.all(self.select(rule.returns))]
        name = (
            type_name(self.framework, rule.returns)
            if rule.returns in self.framework.types
            else self.named.name
        )
        made = Thing(name, made_at(self.at) + "+" * self._first)
        parents = self.matcher.all(self.select(rule.router.replace("$result", "")))
        parent = next((p for p in parents if isinstance(p, Thing)), self.named.receiver or UNKNOWN)
        kind = parent.router_kind or self.matcher.rules.router_kinds.get(parent.name)
        return [self._with_fields(replace(made, router_kind=kind), parent)]

    def _with_fields(self, value: Value, parent: Value) -> Value:
        """A result keeps the fields of what it was made from, unless the rule sets them."""
        if not (isinstance(value, Thing) and isinstance(parent, Thing)):
            return value
        fields = dict(parent.fields)
        for name, selector in self.rule.fields.items():
            given = self.select(selector) if isinstance(selector, str) else self.texts(selector)
            fields |= {name: tuple(given)} if given else {}
        return replace(value, fields=tuple(fields.items()))

    def _start(self, start: str) -> list[Value]:
        matcher, at, term = self.matcher, self.at, self.at.term
        if start.startswith("'"):
            return [start[1:-1]]
        if start.lstrip("-").isdigit():
            return matcher.argument(at, int(start) or self._first)
        if start.startswith(">"):
            return self._chained(start[1:])
        if start.startswith("<"):
            return [Literal(call) for call, name in self._earlier() if name == start[1:]]
        if not start.startswith("$"):
            return matcher.labelled(at, start)
        if start[1:].lstrip("-").isdigit():
            position = int(start[1:])
            return [self._captures[position - (position > 0)]]
        match start[1:]:
            case "name":
                return [self.named.name.rpartition(".")[2]]
            case "receiver":
                return self._receiver()
            case "extension":
                return [Thing(UNTYPED, _extended_by(self.named.name.rpartition(".")[2]))]
            case "result":
                return self.result()
            case "value":
                return [at]
            case "key":
                is_keyed = isinstance(term, tm.Element) and term.key is not None
                return [at.at(getattr(term, "key", 0))] if is_keyed else self._start("$name")
            case "each":
                return [self.item] if self.item else []
            case "of" | "head":
                return self._object(is_head=start == "$head")
            case "mentioned":
                return [at.file.path] * (self.framework.name in at.file.facts.frameworks)
            case "labels":
                return [label for label in getattr(term, "labels", ()) if label.isidentifier()]
            case "assigned":
                return [at.at(s.value) for s in at.file.terms.stores if s.target == at.id]
            case "call":
                return [Literal(at)]
            case "callee":
                return [self.named]
            case "arguments":
                return matcher.arguments(at)
            case "path":
                return [at.file.path]
            case "label":
                return [label for label in getattr(term, "labels", ()) if label][:1]
            case "labelled":
                pairs = zip(
                    getattr(term, "labels", ()), getattr(term, "arguments", ()), strict=False
                )
                return next(([at.at(value)] for label, value in pairs if label), [])
            case "symbol":
                return [self.symbol] if self.symbol else self._start("$owner")
            case "handler":
                return [self.handler]
            case "owner":
                return [Code(at.file, matcher.declaration(at.file, self.place[0]))]
            case "block":
                span = at.file.terms.blocks.get(tm.Id(at.id))
                return [Block(at.file, span)] if span else self._last_function()
            case "scope":
                return matcher.scope_of(at, *self.place[1:])
            case "file":
                return [Thing("file", at.file.path)]
            case "project":
                return [Thing("project", f"{self.framework.name} in {self._project_folder()}")]
        raise ValueError(f"{self.framework.name}.toml has the unknown selector {start}")

    def _receiver(self) -> list[Value]:
        """`this` is a library's object only in an extension method, which so identifies it."""
        receiver, term = self.named.receiver, self.at.term
        callee = self.at.at(term.callee).term if isinstance(term, tm.Call) else None
        is_own = (
            isinstance(callee, tm.Attribute) and type(self.at.at(callee.of).term) is tm.Receiver
        )
        if receiver and is_own and not (receiver.id or receiver.of_class):
            return [replace(receiver, id=_extended_by(self.at.file.symbols[self.place[0]].name))]
        return [receiver] if receiver else []

    def _object(self, is_head: bool) -> list[Value]:
        """The expression before the called member, or before the first call of its chain."""
        at = self.at
        found: list[Value] = []
        while isinstance(call := at.term, tm.Call) and (is_head or not found):
            if not isinstance(callee := at.at(call.callee).term, tm.Attribute):
                break
            found = [at := at.at(callee.of)]
        return found

    def _chained(self, name: str) -> list[Value]:
        """The arguments of the call of a method that follows this call in a chain."""
        table, chain = self.at.file.terms.table, {self.at.id}
        for index, term in enumerate(table[self.at.id : self.at.id + _MAX_CHAIN], self.at.id):
            if type(term) is tm.Call and getattr(callee := table[term.callee], "of", None) in chain:
                if getattr(callee, "name", "") == name:
                    return self.matcher.arguments(self.at.at(index))
                chain.add(index)
        return []

    def _earlier(self) -> Iterator[tuple[Expression, str]]:
        """The calls of methods before this call in its chain, each with its name."""
        table, pending = self.at.file.terms.table, [self.at.id]
        for index in pending:
            term = table[index]
            before: tuple[int, ...] = term.options if type(term) is tm.OneOf else ()
            if type(term) is tm.Call and type(callee := table[term.callee]) is tm.Attribute:
                before = (callee.of,)
                if index != self.at.id:
                    yield self.at.at(index), callee.name
            pending += [each for each in before if each not in pending]

    def _last_function(self) -> list[Value]:
        last = self.matcher.argument(self.at, -1)
        return [v for v in last if isinstance(v, Expression) and type(v.term) is tm.Closure]

    def _project_folder(self) -> str:
        folder = self.at.file.path
        while folder := posixpath.dirname(folder):
            if self.matcher.project.has_file(f"{folder}/{self.framework.manifest}"):
                break
        return folder
