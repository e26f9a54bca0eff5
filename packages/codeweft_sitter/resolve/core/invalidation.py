"""Which keys an edit changes: the counterpart of the reads that `project` records."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cache
from typing import Any

from msgspec.structs import fields

from codeweft_model.expressions import Declared, Expression, Ref
from codeweft_model.facts import EXPORTS, TOP_LEVEL, Facts
from codeweft_sitter.resolve.core.project import (
    ALL_NAMES,
    FILES_WITH_KEY,
    FOLDERS,
    KEY_EXISTS,
    OUTLINE,
    Repository,
    key,
)
from codeweft_sitter.resolve.modules import lookup_keys


class Changes:
    def __init__(self) -> None:
        self.keys: set[int] = set()
        self.names: dict[str, set[str]] = {}  # by file: those under which it shows something else
        self._lookup_keys: set[str] = set()  # that some file has begun or ceased to make

    def file(self, path: str, before: Facts | None, after: Facts | None) -> None:
        shapes: dict[Hashable, int] = {}
        old, new = _visible(before, shapes), _visible(after, shapes)
        names = {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}
        self.names[path] = names - {ALL_NAMES}
        self.keys.update(key(path, name) for name in names)
        offered = [set(lookup_keys(path, facts)) if facts else set() for facts in (before, after)]
        self.keys.update(key(FILES_WITH_KEY, lookup_key) for lookup_key in offered[0] ^ offered[1])
        self._lookup_keys |= offered[0] ^ offered[1]

    def offered(self, before: Repository, after: Repository) -> None:
        """Call this last, while both can still be read."""
        moved = (each for each in self._lookup_keys if before.has_key(each) != after.has_key(each))
        self.keys.update(key(KEY_EXISTS, lookup_key) for lookup_key in moved)

    def folders(self, added_or_removed: Iterable[str]) -> None:
        self.keys.update(key(FOLDERS, folder) for folder in added_or_removed)


def _visible(facts: Facts | None, shapes: dict[Hashable, int]) -> dict[str, list[object]]:
    """All that other files can read, by the name it is read under, free of positions."""
    visible: dict[str, list[object]] = defaultdict(list)
    if facts is None:
        return visible
    shape = _shapes(facts, shapes)
    visible[OUTLINE] += facts.language, facts.package, facts.listed, facts.manifest, facts.role
    for namespace, held in facts.namespaces.items():
        related = (held.wildcards, held.unnamed, held.bases, (held.extends or Ref(0),))
        header = [[shape[ref] for ref in refs] for refs in related]
        if held.space is not None:
            visible[OUTLINE].append((namespace, held.symbol, held.space))
        # An unnamed one with no header has nothing to read but its entries.
        if held.name or held.generics or any(related[:3]) or held.extends:
            visible[held.name].append((namespace, held.symbol, held.generics, header, held.yields))
        for name, ref in held.entries.items():
            visible[name].append((namespace, shape[ref]))
        if namespace not in (TOP_LEVEL, EXPORTS):
            visible[ALL_NAMES].append((namespace, list(held.entries)))
    for symbol in facts.symbols[1:]:
        lent = (symbol.doc, symbol.public) if symbol.prototype else ()  # to its definition
        visible[symbol.name].append((symbol.key, symbol.kind, symbol.signature, lent))
    return visible


def _shapes(facts: Facts, shapes: dict[Hashable, int]) -> list[int]:
    """Number each expression so that equal structures get one number, whichever table has them."""
    symbols = {symbol.key: symbol for symbol in facts.symbols}
    numbers: list[int] = []
    for expression in facts.expressions:
        structure: list[object] = [type(expression)]
        for name, kind in _fields(type(expression)):
            value = getattr(expression, name)
            if kind is Ref:
                value = numbers[value]
            elif kind == tuple[Ref, ...]:
                value = tuple(numbers[ref] for ref in value)
            structure.append(value)
        if isinstance(expression, Declared):
            symbol = symbols[expression.symbol]
            structure += symbol.kind, symbol.name, symbol.static, symbol.signature, symbol.final
            structure += (
                symbol.bodiless,
                symbol.prototype,
                symbol.local,
                symbol.fixture,
                symbol.stand_in,
            )
        numbers.append(shapes.setdefault(tuple(structure), len(shapes)))
    return numbers


@cache
def _fields(kind: type[Expression]) -> list[tuple[str, Any]]:
    return [(field.name, field.type) for field in fields(kind)]
