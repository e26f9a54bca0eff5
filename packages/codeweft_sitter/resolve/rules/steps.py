"""The steps of a selector after its start: a field, a position, or one of `STEPS`."""

import posixpath
import re
from collections.abc import Callable, Iterator

from codeweft_model import terms as tm
from codeweft_model.endpoints import UNKNOWN_PART
from codeweft_model.graph import FILE_KEY
from codeweft_sitter import spellings
from codeweft_sitter.resolve.core import values as types
from codeweft_sitter.resolve.core.values import Module
from codeweft_sitter.resolve.rules.evaluate import Evaluator
from codeweft_sitter.resolve.rules.symbol_steps import (
    EXPRESSION_STEPS,
    SYMBOL_STEPS,
    calls_named,
    own_members,
)
from codeweft_sitter.resolve.rules.values import Code, Expression, Literal, Thing, Value, id_of
from codeweft_sitter.resources.sql import column_names

Step = Callable[[Evaluator, Value], list[Value]]


def take(evaluator: Evaluator, value: Value, step: str) -> list[Value]:
    if step in EXPRESSION_STEPS:
        return EXPRESSION_STEPS[step](evaluator, value) if isinstance(value, Expression) else []
    found: list[Value] = []
    for each in evaluator.values(value):
        if step.startswith("$"):
            found += STEPS[step[1:]](evaluator, each)
        elif step.startswith("&"):
            found += calls_named(evaluator, each, step[1:])
        elif step.startswith(":"):
            found += own_members(evaluator, each, step[1:])
        elif step.isdigit() and isinstance(each, Literal) and type(each.expression.term) is tm.Call:
            found += evaluator.argument(each.expression, int(step))
        elif step.startswith("@"):
            found += _decoration(evaluator, each, step[1:])
        elif step.startswith("'"):  # a regular expression's first group
            match = re.search(step[1:-1], each) if type(each) is str else None
            found += [match[1]] if match else []
        elif step.isdigit():
            found += evaluator.items(each)[int(step) :][:1]
        elif not isinstance(each, Thing) or each.name != "scalar":
            found += evaluator.field(each, step)
    return found


def ancestors(evaluator: Evaluator, code: Code) -> Iterator[Value]:
    """A class's bases at any depth. A library's class is a `Thing`."""
    held = evaluator.resolver.types.dereference(code.symbol) if code.symbol else None
    if isinstance(held, types.Object):
        for each in evaluator.resolver.ancestry.ancestors(held.file, held.namespace)[1:]:
            for base in evaluator.of_type(each):
                yield (base.of_class or base) if isinstance(base, Thing) else base
        if held.file.language.extension_style == "members":  # as in `impl Trait for Type`
            for body in evaluator.resolver.extensions.bodies(held.file, held.namespace):
                named = evaluator.resolver.ancestry.named_bases(*body)
                outside = (each for each in named if isinstance(each, types.External))
                yield from (base for each in outside for base in evaluator.of_type(each))


def decorations(evaluator: Evaluator, code: Code) -> Iterator[tuple[Expression, Thing]]:
    """A symbol's decorators from libraries, each with its name."""
    for each in evaluator.outer_terms(code.file).decorations:
        if code.symbol and each.symbol == code.symbol.key:
            at = Expression(code.file, each.value)
            head = at.at(at.term.callee) if isinstance(at.term, tm.Call) else at
            yield from ((at, v) for v in evaluator.values(head) if isinstance(v, Thing))


def _decoration(evaluator: Evaluator, value: Value, name: str) -> list[Value]:
    """The first argument of the symbol's decorator with such a name, or its `value` or `path`."""
    for at, named in decorations(evaluator, value) if isinstance(value, Code) else ():
        if re.fullmatch(f"{name}(Attribute)?", named.name.rpartition(".")[2]):
            labelled = evaluator.labelled(at, "value") or evaluator.labelled(at, "path")
            return evaluator.arguments(at) or labelled or [""]
    return []


def _id(_: Evaluator, value: Value) -> list[Value]:
    if isinstance(value, Code) and value.symbol:
        return [id_of(value.symbol)]
    if isinstance(value, Thing) and (value.id or value.name):
        return [value.id or value.name]
    return [value] if isinstance(value, str) else []


def _name(_: Evaluator, value: Value) -> list[Value]:
    if isinstance(value, Code) and value.symbol:
        return [value.symbol.symbol.name]
    return [value.name.rpartition(".")[2]] if isinstance(value, Thing) and value.name else []


def _class(evaluator: Evaluator, value: Value) -> list[Value]:
    """The class that declares a member, or that a value is an instance of."""
    if isinstance(value, Code) and value.symbol and value.symbol.symbol.parent != FILE_KEY:
        return [Code(value.file, evaluator.declaration(value.file, value.symbol.symbol.parent))]
    return [value.of_class] if isinstance(value, Thing) and value.of_class else []


def _bases(evaluator: Evaluator, value: Value) -> list[Value]:
    return list(ancestors(evaluator, value)) if isinstance(value, Code) else []


def _methods(evaluator: Evaluator, value: Value) -> list[Value]:
    if not (isinstance(value, Code) and value.symbol):
        return []
    evaluator.outer_terms(value.file)  # they change with its list of symbols
    owner = f"{value.symbol.symbol.qualified}."
    own = (s for s in value.file.facts.symbols if s.qualified.startswith(owner))
    return [
        Code(value.file, evaluator.declaration(value.file, s.key))
        for s in own
        if s.kind == "method"
    ]


def _parameter(evaluator: Evaluator, value: Value) -> list[Value]:
    """A function's first parameter."""
    if isinstance(value, Module):
        return [
            v for each in evaluator.field(value, "default") for v in _parameter(evaluator, each)
        ]
    if isinstance(value, Code) and (function := evaluator.function_of(value)) is not None:
        return [evaluator.parameter(value.file, function, 0)]
    return []


def _module(evaluator: Evaluator, value: Value) -> list[Value]:
    """The module that a string names, as an import does."""
    if not isinstance(value, str) or UNKNOWN_PART in value:
        return []
    return evaluator.of_type(evaluator.resolver.imports.module(evaluator.file, value))


def _file(evaluator: Evaluator, value: Value) -> list[Value]:
    """The file that a path ends with, below the folder of this file or one above it."""
    tail = value.rpartition(UNKNOWN_PART)[2].lstrip("./") if isinstance(value, str) else ""
    folder = evaluator.file.path
    while tail and folder:
        folder = posixpath.dirname(folder)
        if evaluator.project.has_file(path := posixpath.join(folder, tail)):
            return [Thing("file", path)]
    return []


def class_named(evaluator: Evaluator, value: str) -> list[Value]:
    """The class that a name such as `admin/books_controller` or `App\\Books` stands for."""
    found: types.Value = types.SharedNamespace("")
    for part in filter(None, re.split(r"[/\\]+|::", value)):
        name = part.title().replace("_", "") if part.islower() else part
        found = evaluator.resolver.members.member(found, name, evaluator.file)
    return [each for each in evaluator.of_type(found)[:1] if isinstance(each, Code)]


def _of_text(form: Callable[[str], str]) -> Step:
    return lambda _, value: [form(value) if isinstance(value, str) else value]


def _prefix(evaluator: Evaluator, value: Value) -> list[Value]:
    """A value that may be a path, as opposed to a function, a router or a library call's result."""
    if isinstance(value, Literal) and not getattr(value.expression.term, "keys", True):
        return [each for each in evaluator.flattened([value]) if isinstance(each, str)]
    if isinstance(value, Thing) and value.name not in evaluator.rules.router_kinds:
        return [UNKNOWN_PART] * (not value.id and not value.of_class)
    return [value] if isinstance(value, str) else []


def _returns(evaluator: Evaluator, value: Value) -> list[Value]:
    if isinstance(value, Code) and (function := evaluator.function_of(value)) is not None:
        return [Expression(value.file, value.file.terms.functions[function].returns)]
    return []


STEPS: dict[str, Step] = SYMBOL_STEPS | {
    "bases": _bases,
    "class": _class,
    "code": lambda _, value: [value] if isinstance(value, Code) else [],
    "columns": lambda _, value: [*column_names(value)] if isinstance(value, str) else [],
    "file": _file,
    "id": _id,
    "kind": lambda _, v: [v.symbol.symbol.kind] if isinstance(v, Code) and v.symbol else [],
    "lower": _of_text(str.lower),
    "made": lambda _, value: [value] if isinstance(value, Thing) and value.id else [],
    "methods": _methods,
    "module": _module,
    "name": _name,
    "object": lambda _, value: [value] if isinstance(value, Literal) else [],
    "parameter": _parameter,
    "pascal": _of_text(spellings.pascal),
    "plural": _of_text(spellings.plural),
    "prefix": _prefix,
    "receiver": lambda _, v: [v.receiver] if isinstance(v, Thing) and v.receiver else [],
    "returns": _returns,
    "singular": _of_text(spellings.singular),
    "slashed": _of_text(lambda text: text.replace(".", "/")),
    "snake": lambda _, value: [spellings.snake(value)] if isinstance(value, str) else [],
    "underscored": _of_text(spellings.underscored),
    "upper": _of_text(str.upper),
    "text": lambda evaluator, v: [t for t in evaluator.flattened([v]) if isinstance(t, str)],
}
