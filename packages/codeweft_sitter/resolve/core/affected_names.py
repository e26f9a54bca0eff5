"""Finds what in a file depends on given names, even indirectly. OUTLINE means every name."""

from collections.abc import Iterator
from functools import cache

from msgspec.structs import fields

from codeweft_model import expressions as ex
from codeweft_model.facts import Facts, Reference
from codeweft_model.graph import FILE_KEY
from codeweft_sitter.resolve.core.project import OUTLINE

# How much of an expression is opaque, at worst.
_NOTHING, _TYPE, _VALUE = range(3)


def tainted_names(facts: Facts, names: set[str]) -> set[str]:
    """The file's names whose type or value mentions one of these names, directly or not."""
    if OUTLINE in names:
        return {name for namespace in facts.namespaces.values() for name in namespace.entries}
    found: set[str] = set()
    while more := set(_mentioning(facts, names | found)) - found - {OUTLINE}:
        found |= more
    return found


def tainted_sites(facts: Facts, names: set[str]) -> list[Reference]:
    tainted = _tainted_expressions(facts, names)
    return [
        site
        for site in facts.sites
        if site.name in names or any(tainted[ref] for ref in (site.ref, *(site.arguments or ())))
    ]


def _mentioning(facts: Facts, names: set[str]) -> Iterator[str]:
    tainted, symbols = _tainted_expressions(facts, names), {s.key: s for s in facts.symbols}
    for namespace in facts.namespaces.values():
        yield from (name for name, ref in namespace.entries.items() if tainted[ref])
        if any(tainted[ref] for ref in (*namespace.bases, namespace.extends or ex.OPAQUE)):
            yield namespace.name
        if any(tainted[ref] for ref in namespace.wildcards):
            yield from namespace.entries
    # Code never names an iterator or an operator: it reaches them through their type.
    for symbol in facts.symbols:
        if symbol.implicit and symbol.name in names and symbol.kind != "constructor":
            yield from [symbols[symbol.parent].name] if symbol.parent != FILE_KEY else ()
    # An opaque expression may mention any name in its declaration. If only a type is opaque,
    # the calls in the function's body do not count.
    sites = [site for site in facts.sites if site.name in names]
    for key, opacity in _opacities(facts) if sites else ():
        symbol = symbols[key]
        if any(
            symbol.first_line <= site.line <= symbol.end_line
            and (opacity == _VALUE or site.kind == "type_ref" or site.name in symbol.signature)
            for site in sites
        ):
            yield symbol.name


def _tainted_expressions(facts: Facts, names: set[str]) -> list[bool]:
    tainted: list[bool] = []
    for each in facts.expressions:
        if isinstance(each, ex.Type | ex.Super):
            namespace = facts.namespaces.get(each.namespace)
            tainted.append(namespace is not None and namespace.name in names)
        else:
            is_named = isinstance(each, ex.Name | ex.Member | ex.Fixture) and each.name in names
            tainted.append(is_named or any(tainted[ref] for ref in _parts(each)))
    return tainted


def _opacities(facts: Facts) -> Iterator[tuple[int, int]]:
    """The opacity of each symbol that has an opaque part, by key."""
    found: list[int] = []
    for each in facts.expressions:
        opacity = max((found[ref] for ref in _parts(each)), default=_NOTHING)
        if isinstance(each, ex.Opaque) and each.digest:
            opacity = _VALUE
        elif isinstance(each, ex.Instance | ex.TypeVariable):
            opacity = min(opacity, _TYPE)
        elif isinstance(each, ex.Declared) and opacity:
            yield each.symbol, opacity
        found.append(opacity)


def _parts(expression: ex.Expression) -> list[ex.Ref]:
    """The direct subexpressions of an expression."""
    single, several = _references(type(expression))
    found = [getattr(expression, name) for name in single]
    return found + [ref for name in several for ref in getattr(expression, name)]


@cache
def _references(kind: type[ex.Expression]) -> tuple[list[str], list[str]]:
    return (
        [field.name for field in fields(kind) if field.type is ex.Ref],
        [field.name for field in fields(kind) if field.type == tuple[ex.Ref, ...]],
    )
