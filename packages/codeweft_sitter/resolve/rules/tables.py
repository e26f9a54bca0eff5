"""The tables and columns that models declare, and the queries on models."""

import re
from collections.abc import Iterator
from functools import cache

from msgspec import msgpack

from codeweft_model import expressions as ex
from codeweft_model.endpoints import COLUMN, MODEL, TABLE, UNKNOWN_PART, Data, Role
from codeweft_model.facts import Reference
from codeweft_model.graph import FILE_KEY, Address
from codeweft_sitter.resolve.core import values as types
from codeweft_sitter.resolve.rules.match import Match, Matcher
from codeweft_sitter.resolve.rules.output import Output
from codeweft_sitter.resolve.rules.steps import ancestors
from codeweft_sitter.resolve.rules.values import Code, Thing, address_of, id_of
from codeweft_sitter.spellings import pascal

# The field in `-created` or `owner__name__gt`.
_FIELD = re.compile(r"[-+]?(\w+?)(?:__|$)")
_QUALIFIED = re.compile(r"(\w+)\.(\w+)")


def declare(match: Match, output: Output) -> None:
    for model in match.matcher.all(match.select(match.rule.symbol or "$symbol")):
        if isinstance(model, Code) and model.symbol:
            match.handler = model
            for table in _names(match.texts(match.rule.key)):
                alias, symbol = id_of(model.symbol), address_of(model.symbol)
                output.add(TABLE, table, "provides", symbol, match.position, Data(alias=alias))
                _declare_columns(match, output, (table,), alias)


def declare_model(match: Match, output: Output) -> None:
    """A class whose fields are columns if some rule, perhaps in another file, gives it a table."""
    if match.symbol and (model := match.symbol.symbol):
        match.handler = match.symbol
        data = Data(tuple(_names(match.texts(match.rule.key))))
        output.add(MODEL, id_of(model), "provides", address_of(model), match.position, data)
        _declare_columns(match, output, (), id_of(model))


def _declare_columns(match: Match, output: Output, tables: tuple[str, ...], alias: str) -> None:
    for field in match.select(match.rule.each or "$handler.$fields"):
        match.item = field
        rule = next((each for each in match.framework.columns if match.holds(each)), None)
        if rule and isinstance(field, Code) and field.symbol:
            data = Data(tables, f"{alias}.{field.symbol.symbol.name}", is_default=rule.is_default)
            for column in _names(match.texts(rule.key)):
                symbol = address_of(field.symbol)
                output.add(COLUMN, column, "provides", symbol, match.position, data)
    match.item = None


def use(match: Match, output: Output) -> None:
    rule, matcher = match.rule, match.matcher
    given = (text for each in rule.names for text in matcher.flattened(match.select(each)))
    texts = [text for text in given if isinstance(text, str)]
    fields = [found[1] for text in texts if (found := _FIELD.match(text))]
    for model in _names(match.texts(rule.key)):
        for alias in (model, *(f"{model}.{field}" for field in fields)):
            data = Data(is_write=rule.writes)
            output.add(MODEL, alias, "uses", match.owner, match.position, data)
    for found in filter(None, map(_QUALIFIED.fullmatch, texts)):
        data = Data((found[1],), is_write=rule.writes)
        output.add(COLUMN, found[2], "uses", match.owner, match.position, data)


def record(match: Match, output: Output) -> None:
    """A table that a rule names, or the columns of it that are its `key`.

    A column with no `table` is in that of the model which its `name` starts with.
    """
    rule = match.rule
    kind = rule.provides or rule.uses
    role: Role = "provides" if rule.provides else "uses"
    # Such a declaration is no use, as one in a schema file is none.
    symbol = Address(match.owner.path, FILE_KEY) if rule.provides else match.owner
    for _ in match.each():
        for table in _names(match.texts(rule.table)) if rule.table else [""]:
            data = Data(
                (table,) if table and kind == COLUMN else (),
                match.given_name(),
                is_write=rule.writes or rule.drops,
                is_drop=rule.drops,
                is_default=rule.is_default,
                needs_query=rule.needs_query,
            )
            for name in [table] if kind == TABLE else _names(match.texts(rule.key)):
                output.add(kind, name, role, symbol, match.position, data)


def record_attributes(matcher: Matcher, output: Output) -> None:
    """Record the uses of models whose columns are members that the resolver does not see."""
    file = matcher.file
    queries = (each for each in output.endpoints if each.kind == MODEL)
    written = {(e.key, e.line) for e in queries if msgpack.decode(e.detail, type=Data).is_write}
    for site, alias in _Attributes(matcher).uses():
        if (alias, site.line) not in written:
            user, data = Address(file.path, site.owner), Data(is_write=site.manner == "write")
            output.add(MODEL, alias, "uses", user, (site.line, site.column), data)


class _Attributes:
    """A model is a class with a library's base, or a variable that holds a library's table."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._resolver = matcher.resolver
        self._is_model = cache(self._has_attributes)

    def uses(self) -> Iterator[tuple[Reference, str]]:
        file = self._matcher.file
        for site in (each for each in file.facts.sites if each.kind == "references"):
            member = file.facts.expressions[site.ref]
            if table := self._table(site.ref):
                yield site, table
            elif type(member) is ex.Member and (of := self._table(member.of) or self._row(member)):
                yield site, f"{of}.{member.name}"

    def _table(self, ref: ex.Ref) -> str:
        named = self._matcher.resolved(self._matcher.file, ref)
        if isinstance(named, types.Declaration) and named.symbol.kind == "variable":
            return id_of(named) if self._is_model(named) else ""
        return ""

    def _row(self, member: ex.Member) -> str:
        """The class of the instance, unless it computes that attribute itself."""
        held = self._resolver.types.value(self._matcher.file, member.of)
        holder = self._resolver.members.holder(held)
        code = self._matcher.class_of(holder) if holder and holder.is_instance else None
        if not (code and code.symbol and self._is_model(code.symbol)):
            return ""
        name = pascal(member.name)
        accessors = member.name, name[:1].lower() + name[1:], f"get{name}Attribute"
        found = (self._resolver.members.declared(held, each) for each in accessors)
        return "" if any(map(types.declarations, found)) else id_of(code.symbol)

    def _has_attributes(self, model: types.Declaration) -> bool:
        matcher, code = self._matcher, Code(model.file, model)
        if code.is_class:
            form, values = "base", [*ancestors(matcher, code)]
        else:
            form, values = "call", matcher.of_type(model) if self._may_be_table(model) else []
        names = (each.name for each in values if isinstance(each, Thing))
        return any(e.rule.attributes for name in names for e in matcher.rules.entries(form, name))

    def _may_be_table(self, variable: types.Declaration) -> bool:
        """Judged by the name of the call that it is declared with, to spare evaluating it."""
        expressions = variable.file.facts.expressions
        callee = expressions[getattr(expressions[variable.ref], "callee", ex.OPAQUE)]
        return self._matcher.rules.may_match("call", getattr(callee, "name", ""))


def _names(texts: list[str]) -> list[str]:
    return [text.strip('"`\\') for text in texts if text and UNKNOWN_PART not in text]
