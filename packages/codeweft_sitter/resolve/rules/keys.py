"""The endpoints that are joined by equal keys: events, tasks, settings and templates."""

from collections.abc import Iterator
from copy import copy

from codeweft_model import expressions as ex
from codeweft_model import terms as tm
from codeweft_model.endpoints import UNKNOWN_PART, Callback, Role
from codeweft_model.graph import Address
from codeweft_sitter.resolve.core.values import External, declarations, is_function, options
from codeweft_sitter.resolve.rules.handlers import handlers
from codeweft_sitter.resolve.rules.match import Match, Matcher
from codeweft_sitter.resolve.rules.output import Output
from codeweft_sitter.resolve.rules.rulebook import PASSED_ON, plain_name
from codeweft_sitter.resolve.rules.values import UNTYPED, Block, Code, Expression, Thing, address_of


def record(match: Match, output: Output) -> None:
    rule, matcher = match.rule, match.matcher
    kind = rule.provides or rule.uses
    role: Role = "provides" if rule.provides else "uses"
    for _ in match.each():
        for handler in handlers(matcher, match.select(rule.symbol or "$symbol")):
            match.handler = handler
            for key in (key for key in match.texts(rule.key) if key and UNKNOWN_PART not in key):
                if isinstance(handler, Code) and handler.symbol:
                    output.add(kind, key, role, address_of(handler.symbol), match.position)
                elif isinstance(handler, Block) and handler.file is matcher.file:
                    name = next(iter(match.texts(rule.title)), "") if rule.title else key
                    anchor = Address(handler.file.path, output.anchor(handler.span, name))
                    detail = Callback(name, *handler.span[:3])
                    output.add(kind, key, role, anchor, match.position, detail)


def record_members(matcher: Matcher, output: Output) -> None:
    """Record each `X.key` by its reference, since a member in a mere condition has no term."""
    file, owners = matcher.file, matcher.rules.last_names["member"]
    expressions = file.facts.expressions
    for site in file.facts.sites if matcher.rules.reads_members(file) else ():
        member = expressions[site.ref]
        if type(member) is not ex.Member or site.kind == "calls":
            continue
        owner = expressions[member.of]
        if type(owner) is not ex.Name and getattr(owner, "name", "") not in owners:
            continue
        for held in options(matcher.resolver.types.value(file, member.of)):
            name = plain_name(held.name) if isinstance(held, External) else ""
            if type(owner) is ex.Member and type(expressions[owner.of]) is ex.Opaque:
                name = f"{UNTYPED}.{owner.name}"
            for entry in matcher.rules.entries("member", name) if name else ():
                if entry.rule.uses and entry.framework.name in file.facts.frameworks:
                    reader, place = Address(file.path, site.owner), (site.line, site.column)
                    output.add(entry.rule.uses, member.name, "uses", reader, place)


def record_wrapped(matcher: Matcher, output: Output) -> None:
    """Record the keys that the project's own functions pass on, as `flag("DEBUG")` does."""
    file, table = matcher.file, matcher.file.terms.table
    for index, call in enumerate(table):
        if type(call) is tm.Call and call.arguments and type(table[call.arguments[0]]) is tm.Text:
            for match in _matches_within(matcher, Expression(file, index), call):
                keys = match.texts(match.rule.key) if match.rule.uses in PASSED_ON else []
                for key in (key for key in keys if UNKNOWN_PART not in key):
                    user = Address(file.path, call.owner)
                    output.add(match.rule.uses, key, "uses", user, (call.line, call.column))


def _matches_within(matcher: Matcher, at: Expression, call: tm.Call) -> Iterator[Match]:
    """The matches in the function that a call names, among those given its first parameter."""
    ref = getattr(at.at(call.callee).term, "ref", ex.OPAQUE)
    for callee in filter(is_function, declarations(matcher.resolved(at.file, ref))):
        if not matcher.rules.may_pass_on(callee.file):
            continue
        if body := matcher.entered(at, Code(callee.file, callee)):
            for form, index, owner in _uses_of_parameter(body):
                things = (v for v in matcher.values(body.at(owner)) if isinstance(v, Thing))
                matches = (m for t in things for m in matcher.matches(form, body.at(index), t))
                # A key that is constant anyway belongs to the function itself.
                yield from (m for m in matches if _depends_on_call(m))


def _depends_on_call(match: Match) -> bool:
    unbound = copy(match)
    unbound.at = Expression(match.at.file, match.at.id)
    return match.texts(match.rule.key) != unbound.texts(match.rule.key)


def _uses_of_parameter(body: Expression) -> Iterator[tuple[str, int, int]]:
    """The form, term and owner of each call or subscript that is given the first parameter."""
    table, parameter = body.file.terms.table, tm.Parameter(body.calls[-1][0], 0)
    held: set[int] = set()
    for index in body.file.made_of_parameters.get(parameter.function, ()):
        term = table[index]
        if term == parameter or (type(term) is tm.Joined and not held.isdisjoint(term.parts)):
            held.add(index)
        elif type(term) is tm.Call and not held.isdisjoint(term.arguments):
            yield "call", index, term.callee
        elif type(term) is tm.Element and term.key in held:
            yield "member", index, term.of
