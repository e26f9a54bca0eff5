"""The function that an expression hands to a framework, seen through any middleware."""

from codeweft_model import terms as tm
from codeweft_model.graph import DATA_KINDS
from codeweft_sitter.resolve.core.values import Declaration, Module
from codeweft_sitter.resolve.rules.evaluate import Evaluator
from codeweft_sitter.resolve.rules.values import (
    Block,
    Code,
    Expression,
    Literal,
    Thing,
    Value,
    span_of,
)

_MAX_WRAPPERS = 8

Handler = Code | Block  # a `Code` here always has a symbol


def handlers(evaluator: Evaluator, values: list[Value], depth: int = 0) -> list[Handler]:
    if depth > _MAX_WRAPPERS:
        return []
    return list(dict.fromkeys(h for value in values for h in _of(evaluator, value, depth + 1)))


def _of(evaluator: Evaluator, value: Value, depth: int) -> list[Handler]:
    match value:
        case Expression():
            return _of_expression(evaluator, value, depth)
        case Code(file, None, int(function)):
            return [Block(file, span_of(file.terms.functions[function]))]
        case Code() | Block():
            return [value]
        case Thing(of_class=Code() as code):
            return [code]
        case Module():
            return handlers(evaluator, evaluator.field(value, "default"), depth)
        case Literal(at) if isinstance(term := at.term, tm.Call):
            return handlers(evaluator, [at.at(term.callee)], depth)
        case Literal():  # middleware comes first
            return handlers(evaluator, evaluator.items(value)[-1:], depth)
    return []


def _of_expression(evaluator: Evaluator, at: Expression, depth: int) -> list[Handler]:
    term = at.term
    if isinstance(term, tm.Call) and term.kind != "fields":
        return _of_call(evaluator, at, term, depth)
    named = (
        evaluator.resolved(at.file, term.ref) if isinstance(term, tm.Named | tm.Attribute) else None
    )
    if isinstance(named, Declaration) and named.file.path and named.symbol.kind in DATA_KINDS:
        held = evaluator.project.terms(named.file).variables.get(named.key)
        found = handlers(evaluator, [Expression(named.file, held)], depth) if held else []
        # A function that is written in a variable's value belongs to that variable.
        return [Code(named.file, named) if isinstance(h, Block) else h for h in found]
    return handlers(evaluator, evaluator.values(at), depth)


def _of_call(evaluator: Evaluator, at: Expression, call: tm.Call, depth: int) -> list[Handler]:
    """A wrapper is given the handler. Any other function makes it, and so stands for it."""
    callees = evaluator.values(at.at(call.callee))
    ours: list[Handler] = [each for each in callees if isinstance(each, Code) and each.symbol]
    if any(isinstance(each, Code) and each.is_class for each in ours):
        return ours
    if not ours and (given := [v for v in evaluator.values(at) if isinstance(v, Code)]):
        return handlers(evaluator, [*given], depth)  # a rule says which argument it returns
    callee = at.at(call.callee).term
    if isinstance(callee, tm.Attribute) and (owner := _given(evaluator, at.at(callee.of), depth)):
        return ours if ours and callee.name != "as_view" else owner  # or `handler.bind(this)`
    wrapped = (_given(evaluator, at.at(each), depth) for each in reversed(call.arguments))
    return next(filter(None, wrapped), ours)


def _given(evaluator: Evaluator, at: Expression, depth: int) -> list[Handler]:
    """The handlers in an argument, unless it is data such as a store or a list of options."""
    values = evaluator.values(at)
    if any(isinstance(v, Literal | Module | str) or getattr(v, "of_class", None) for v in values):
        return []
    return handlers(evaluator, [at], depth)
