"""The tables and columns that models declare, and the queries on models."""

import re

from codeweft_model.endpoints import COLUMN, MODEL, TABLE, UNKNOWN_PART, Data, Role
from codeweft_sitter.resolve.rules.match import Match
from codeweft_sitter.resolve.rules.output import Output
from codeweft_sitter.resolve.rules.symbol_steps import SYMBOL_STEPS
from codeweft_sitter.resolve.rules.values import Code, address_of, id_of

# The field in `-created` or `owner__name__gt`.
_FIELD = re.compile(r"[-+]?(\w+?)(?:__|$)")


def declare(match: Match, output: Output) -> None:
    for model in match.matcher.all(match.select(match.rule.symbol or "$symbol")):
        if isinstance(model, Code) and model.symbol:
            match.handler = model
            for table in _names(match.texts(match.rule.key)):
                alias, symbol = id_of(model.symbol), address_of(model.symbol)
                output.add(TABLE, table, "provides", symbol, match.position, Data(alias=alias))
                _declare_columns(match, output, model, table, alias)


def _declare_columns(match: Match, output: Output, model: Code, table: str, alias: str) -> None:
    for field in SYMBOL_STEPS["fields"](match.matcher, model):
        match.item = field
        rule = next((each for each in match.framework.columns if match.holds(each)), None)
        if rule and isinstance(field, Code) and field.symbol:
            data = Data((table,), f"{alias}.{field.symbol.symbol.name}")
            for column in _names(match.texts(rule.key)):
                symbol = address_of(field.symbol)
                output.add(COLUMN, column, "provides", symbol, match.position, data)
    match.item = None


def use(match: Match, output: Output) -> None:
    rule, matcher = match.rule, match.matcher
    given = (text for each in rule.names for text in matcher.flattened(match.select(each)))
    fields = [found[1] for text in given if isinstance(text, str) and (found := _FIELD.match(text))]
    for model in _names(match.texts(rule.key)):
        for alias in (model, *(f"{model}.{field}" for field in fields)):
            data = Data(is_write=rule.writes)
            output.add(MODEL, alias, "uses", match.owner, match.position, data)


def record(match: Match, output: Output) -> None:
    """A table that a rule names with no model, or the columns of it that are its `key`."""
    rule = match.rule
    role: Role = "provides" if rule.provides else "uses"
    for table in _names(match.texts(rule.table)):
        is_table = TABLE in (rule.provides, rule.uses)
        data = Data(() if is_table else (table,), match.given_name(), is_write=rule.writes)
        for name in [table] if is_table else _names(match.texts(rule.key)):
            output.add(rule.provides or rule.uses, name, role, match.owner, match.position, data)


def _names(texts: list[str]) -> list[str]:
    return [text.strip('"`\\') for text in texts if text and UNKNOWN_PART not in text]
