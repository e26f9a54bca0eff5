"""The steps of a selector that look into a declaration or a literal."""

import re
from collections.abc import Callable

from codeweft_model import expressions as ex
from codeweft_model import terms as tm
from codeweft_model.facts import TOP_LEVEL
from codeweft_model.graph import DATA_KINDS
from codeweft_sitter.resolve.core import values as types
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import Module
from codeweft_sitter.resolve.rules.evaluate import Evaluator
from codeweft_sitter.resolve.rules.values import Code, Expression, Literal, Thing, Value
from codeweft_sitter.resolve.types.term_types import parameter_type, term_type

_MAX_NESTING = 6
_SPREADS = tm.SPREAD, tm.SPREAD_FIELDS


def own_members(evaluator: Evaluator, value: Value, name: str = "") -> list[Code]:
    """What a class declares itself: all of it, or what has this name."""
    if not (isinstance(value, Code) and value.symbol):
        return []
    evaluator.outer_terms(value.file)  # they change with its list of symbols
    own = (s for s in value.file.facts.symbols if s.key and s.parent == value.symbol.key)
    found = (s for s in own if name in ("", s.name))
    return [Code(value.file, evaluator.declaration(value.file, s.key)) for s in found]


def calls_named(evaluator: Evaluator, value: Value, pattern: str) -> list[Value]:
    """A symbol's decorators, and the call that it is declared with, if they have such a name."""
    if not (isinstance(value, Code) and value.symbol):
        return []
    terms, key = evaluator.outer_terms(value.file), value.symbol.key
    held = [each.value for each in terms.decorations if each.symbol == key]
    found: list[Value] = []
    for index in (*held, terms.variables.get(key, tm.UNTRACKED)):
        site = getattr(terms.table[index], "site", tm.NO_SITE)
        if site != tm.NO_SITE and re.fullmatch(pattern, value.file.facts.sites[site].name):
            found.append(Literal(Expression(value.file, index)))
    return found


def _type(evaluator: Evaluator, value: Expression) -> list[Value]:
    """The class of an expression's value, or of what a library's container of it holds."""
    if value.file is not evaluator.file:
        return []
    return _classes(evaluator, term_type(evaluator.resolver, value.file, value.id))


def _library_type(evaluator: Evaluator, value: Expression) -> list[Value]:
    held = (
        term_type(evaluator.resolver, value.file, value.id)
        if value.file is evaluator.file
        else None
    )
    return [held.name] if isinstance(held, types.External) else []


def _classes(evaluator: Evaluator, value: types.Value) -> list[Value]:
    found: list[Value] = []
    for each in types.options(value):
        if holder := evaluator.resolver.members.holder(each):
            code = evaluator.class_of(holder)
            held = [v for first in holder.arguments[:1] for v in _classes(evaluator, first)]
            bases = evaluator.resolver.ancestry.bases(holder.file, holder.namespace) if code else ()
            held += [v for b in bases if types.is_standard(b) for v in _classes(evaluator, b)]
            is_collection = not code and holder.file is evaluator.project.prelude(
                evaluator.file.language
            )
            found += [] if is_collection else held or ([code] if code else [])
    return found


def _held_classes(evaluator: Evaluator, value: types.Value, depth: int = 0) -> list[Value]:
    """A value's class, or those that any container of it holds."""
    found: list[Value] = []
    for each in types.options(value) if depth < _MAX_NESTING else ():
        if holder := evaluator.resolver.members.holder(each):
            code = evaluator.class_of(holder)
            held = (v for a in holder.arguments for v in _held_classes(evaluator, a, depth + 1))
            found += [code] if code else held
    return found


def _holds(evaluator: Evaluator, value: Value) -> list[Value]:
    """The classes in a field's type, or in the types of a call's arguments."""
    resolver, file = evaluator.resolver, evaluator.file
    held: list[types.Value] = []
    if isinstance(value, Code) and value.symbol:
        held = [resolver.types.dereference(value.symbol)]
    elif isinstance(value, Literal) and value.expression.file is file:
        refs = file.terms.argument_types.get(tm.Id(value.expression.id), ())
        terms = () if refs else getattr(value.expression.term, "arguments", ())
        held = [resolver.types.value(file, ref) for ref in refs]
        held += (term_type(resolver, file, term) for term in terms)
    return [code for each in held for code in _held_classes(evaluator, each)]


def _subject(evaluator: Evaluator, value: Value) -> list[Value]:
    """The classes in the type of the object that a method is called on."""
    if not (isinstance(value, Literal) and value.expression.file is evaluator.file):
        return []
    at, file = value.expression, evaluator.file
    callee = at.at(getattr(at.term, "callee", tm.UNTRACKED)).term
    of = getattr(file.facts.expressions[getattr(callee, "ref", ex.OPAQUE)], "of", ex.OPAQUE)
    return _held_classes(evaluator, evaluator.resolver.types.value(file, of))


def _tag(evaluator: Evaluator, value: Value) -> list[Value]:
    if not (isinstance(value, Code) and value.symbol):
        return []
    tag = evaluator.project.terms(value.file).tags.get(value.symbol.key)
    return [tag] if tag else []


def _having(trait: str) -> Callable[[Evaluator, Value], list[Value]]:
    def step(_: Evaluator, value: Value) -> list[Value]:
        has = isinstance(value, Code) and value.symbol and getattr(value.symbol.symbol, trait)
        return [value] if has else []

    return step


def _accepts(evaluator: Evaluator, value: Value) -> list[Value]:
    """The class of a function's first parameter."""
    if not (isinstance(value, Code) and value.symbol and value.file is evaluator.file):
        return []
    return _classes(evaluator, parameter_type(evaluator.resolver, value.file, value.symbol.key, 0))


def _fields(evaluator: Evaluator, value: Value, kinds: tuple[str, ...] = ("field",)) -> list[Value]:
    """A class's fields, with those that it inherits and without those that a method assigns."""
    if not (isinstance(value, Code) and value.symbol):
        return []
    held = evaluator.resolver.types.dereference(value.symbol)
    if not isinstance(held, types.Object):
        return []
    found: dict[str, Value] = {}
    for base in evaluator.resolver.ancestry.ancestors(held.file, held.namespace):
        code = evaluator.class_of(base) if isinstance(base, types.Object) else None
        for member in own_members(evaluator, code) if code else ():
            symbol = member.symbol.symbol if member.symbol else None
            if symbol and symbol.kind in kinds and symbol.key not in member.file.terms.assigned:
                found.setdefault(symbol.name, member)
    return list(found.values())


def _variables(evaluator: Evaluator, value: Value) -> list[Value]:
    """The variables of a module or a file, with those of its wildcard imports."""
    path = value.path if isinstance(value, Module) else value.id if isinstance(value, Thing) else ""
    if not evaluator.project.has_file(path):
        return []
    found: dict[str, Value] = {}
    files: list[SourceFile] = [evaluator.project.file(path)]
    for file in files:
        for name in evaluator.project.names(file, TOP_LEVEL):
            for each in types.declarations(evaluator.resolver.names.entry(file, TOP_LEVEL, name)):
                if each.file.path and each.symbol.kind in DATA_KINDS and each.symbol.name == name:
                    found.setdefault(name, Code(each.file, each))
        for ref in evaluator.project.namespace(file, TOP_LEVEL).wildcards:
            module = evaluator.resolver.types.evaluate_cached(file, ref)
            if isinstance(module, Module) and not module.is_folder:
                files += {evaluator.project.file(module.path)} - set(files)
    return list(found.values())


def _entries(evaluator: Evaluator, value: Value, depth: int = 0) -> list[Value]:
    """Each `key` and `value` of a literal, and of the literals that are spread into it."""
    if not isinstance(value, Literal) or not isinstance(value.expression.term, tm.Collection):
        return []
    at, term = value.expression, value.expression.term
    numbers = term.places if at.file is evaluator.file and not depth else ()
    places = zip(numbers[::2], numbers[1::2], strict=True)
    found: list[Value] = []
    for key, held in zip(map(at.at, term.keys), map(at.at, term.values), strict=False):
        fields = ("key", (key,)), ("value", (held,))
        entry = Thing("entry", fields=fields, position=next(places, None))
        is_spread = getattr(key.term, "text", "") in _SPREADS and depth < _MAX_NESTING
        spread = evaluator.values(held) if is_spread else ()
        found += [e for each in spread for e in _entries(evaluator, each, depth + 1)] or [entry]
    return found


def _leaves(evaluator: Evaluator, value: Value, above: str = "", depth: int = 0) -> list[Value]:
    """The entries of a literal and of those within it, each with the dotted path of its keys."""
    found: list[Value] = []
    for entry in _entries(evaluator, value) if depth < _MAX_NESTING else ():
        [key], [held] = evaluator.field(entry, "key"), evaluator.field(entry, "value")
        name = "".join(evaluator.texts([key])[:1])
        path = above if name in _SPREADS else f"{above}{name}."
        within = (_leaves(evaluator, each, path, depth + 1) for each in evaluator.values(held))
        inner = [leaf for leaves in within for leaf in leaves]
        found += inner or [Thing("entry", fields=(("key", (path[:-1],)), ("value", (held,))))]
    return found


def _path(evaluator: Evaluator, at: Expression) -> list[Value]:
    """The names of a chain of members as it is written, without its calls and subscripts."""
    names: list[str] = []
    while True:
        match at.term:
            case tm.Attribute(of, name):
                names.append(name)
                at = at.at(of)
            case tm.Call(inner) | tm.Element(inner) | tm.OneOf([*_, inner]):
                at = at.at(inner)
            case tm.Named(_, site) if site != tm.NO_SITE:
                return [".".join([at.file.facts.sites[site].name, *reversed(names)])]
            case tm.Parameter(function, position):
                formals = at.file.terms.functions[function].formals[position : position + 1]
                return [".".join(["".join(each.name for each in formals), *reversed(names)])]
            case _:
                return [".".join(["", *reversed(names)])]


def _first_call(evaluator: Evaluator, at: Expression) -> list[Value]:
    """The call that starts a chain, also within the project's own function that returns it."""
    while isinstance(call := at.term, tm.Call):
        callee = at.at(call.callee)
        if isinstance(callee.term, tm.Attribute) and type(at.at(callee.term.of).term) is tm.Call:
            at = at.at(callee.term.of)
            continue
        ours = [each for each in evaluator.values(callee) if isinstance(each, Code)]
        if not ours:
            return [Literal(at)]
        if not (returned := evaluator.entered(at, ours[0])):
            break
        at = returned
    return []


def _declaration(evaluator: Evaluator, at: Expression) -> list[Value]:
    named = evaluator.resolved(at.file, getattr(at.term, "ref", ex.OPAQUE))
    return [Code(each.file, each) for each in types.declarations(named) if each.file.path]


def _dotted(_: Evaluator, value: Value) -> list[Value]:
    """A symbol's name after that of its module, from each folder that may be the root."""
    if not (isinstance(value, Code) and value.symbol):
        return []
    parts = value.file.path.rpartition(".")[0].removesuffix("/__init__").split("/")
    return [".".join([*parts[at:], value.symbol.symbol.name]) for at in range(len(parts))]


# These take an expression as it is written, and not its values.
EXPRESSION_STEPS: dict[str, Callable[[Evaluator, Expression], list[Value]]] = {
    "$declaration": _declaration,
    "$first_call": _first_call,
    "$library": _library_type,
    "$path": _path,
    "$spelling": lambda _, at: [at.term.name] if isinstance(at.term, tm.Attribute) else [],
    "$type": _type,
}

SYMBOL_STEPS: dict[str, Callable[[Evaluator, Value], list[Value]]] = {
    "accepts": _accepts,
    "dotted": _dotted,
    "kebab": lambda _, value: [value.replace("_", "-")] if isinstance(value, str) else [],
    "leaves": _leaves,
    "items": lambda evaluator, value: evaluator.flattened([value]),
    "entries": _entries,
    "fields": _fields,
    "signature": lambda _, v: (
        [v.symbol.symbol.signature] if isinstance(v, Code) and v.symbol else []
    ),
    "holds": _holds,
    "properties": lambda evaluator, value: _fields(evaluator, value, ("property",)),
    "public": _having("public"),
    "readonly": _having("readonly"),
    "static": _having("static"),
    "subject": _subject,
    "tag": _tag,
    "variables": _variables,
}
