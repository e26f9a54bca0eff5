"""The endpoints that are joined by equal keys: events, tasks, settings and templates."""

from collections.abc import Iterator

from codeweft_model import expressions as ex
from codeweft_model import terms as tm
from codeweft_model.endpoints import SETTING, UNKNOWN_PART, Callback, Role
from codeweft_model.graph import Address
from codeweft_sitter.resolve.core.values import External, options
from codeweft_sitter.resolve.rules.handlers import handlers
from codeweft_sitter.resolve.rules.match import Match, Matcher
from codeweft_sitter.resolve.rules.output import Output
from codeweft_sitter.resolve.rules.rulebook import plain_name
from codeweft_sitter.resolve.rules.values import Block, Code, Expression, Thing, address_of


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
            for entry in matcher.rules.entries("member", name) if name else ():
                if entry.rule.uses and entry.rule.key == "$key" and not entry.rule.when:
                    reader, place = Address(file.path, site.owner), (site.line, site.column)
                    output.add(entry.rule.uses, member.name, "uses", reader, place)


def record_wrapped_settings(matcher: Matcher, output: Output) -> None:
    """Record the variables that are read through the project's functions, as in `flag("DEBUG")`."""
    file, table = matcher.file, matcher.file.terms.table
    for index, call in enumerate(table):
        if type(call) is tm.Call and call.arguments:
            first = table[call.arguments[0]]
            if type(first) is tm.Text and first.text.isupper() and first.text.isidentifier():
                for key in _read_through(matcher, Expression(file, index), call, first.text):
                    reader = Address(file.path, call.owner)
                    output.add(SETTING, key, "uses", reader, (call.line, call.column))


def _read_through(matcher: Matcher, at: Expression, call: tm.Call, name: str) -> Iterator[str]:
    for callee in matcher.values(at.at(call.callee)):
        is_reader = isinstance(callee, Code) and matcher.rules.reads_settings(callee.file)
        if is_reader and isinstance(callee, Code) and (body := matcher.entered(at, callee)):
            for match in _matches_of_parameter(matcher, body):
                if match.rule.uses == SETTING:
                    yield from (k for k in match.texts(match.rule.key) if name in k)


def _matches_of_parameter(matcher: Matcher, body: Expression) -> Iterator[Match]:
    """The calls and subscripts in a function that are given its first parameter."""
    table, parameter = body.file.terms.table, tm.Parameter(body.calls[-1][0], 0)
    for index, term in enumerate(table):
        if type(term) is tm.Call and term.arguments and table[term.arguments[0]] == parameter:
            form, owner = "call", term.callee
        elif type(term) is tm.Element and table[term.key or 0] == parameter:
            form, owner = "member", term.of
        else:
            continue
        for named in matcher.values(body.at(owner)):
            if isinstance(named, Thing):
                yield from matcher.matches(form, body.at(index), named)
