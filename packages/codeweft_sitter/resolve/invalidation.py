"""Which keys an edit changes: the counterpart of the reads that `project` records."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import TypeVar, get_args

from msgspec import Struct
from msgspec.structs import fields

from codeweft_model.expressions import Declared, Ref
from codeweft_model.facts import EXPORTS, FILE_LOCAL, TOP_LEVEL, Facts, Namespace
from codeweft_model.graph import CALLABLE_KINDS
from codeweft_sitter.language import language_named
from codeweft_sitter.resolve.core.project import (
    ALL_NAMES,
    ANY_FILE,
    FILES_WITH_KEY,
    FOLDERS,
    KEY_EXISTS,
    OUTER_TERMS,
    OUTLINE,
    TERMS,
    Repository,
    key,
    terms_of,
)
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.flow.changes import TermShapes
from codeweft_sitter.resolve.flow.file_terms import FileTerms
from codeweft_sitter.resolve.flow.summary import has_flows
from codeweft_sitter.resolve.modules import lookup_keys

T = TypeVar("T")


class Changes:
    def __init__(self) -> None:
        self.keys: set[int] = set()
        self.names: dict[str, set[str]] = {}  # by file: the names whose declarations changed
        self._lookup_keys: set[str] = set()  # that some file gained or lost

    def file(self, path: str, before: Facts | None, after: Facts | None) -> None:
        shapes: dict[Hashable, int] = {}
        versions = [(facts, _shapes(facts, shapes)) for facts in (before, after) if facts]
        visible = [_visible(*version) for version in versions]
        names = _differing(visible)
        everywhere = {name for each in visible for name in each} if OUTLINE in names else names
        self.keys.update(key(ANY_FILE, name) for name in everywhere)
        terms = _differing([_terms(path, *version, shapes, names) for version in versions])
        if not _have_same_outer_terms(before, after, terms):
            self.keys.add(key(path, OUTER_TERMS))
        self.names[path] = names - {ALL_NAMES}
        self.keys.update(key(path, name) for name in (*names, TERMS, *map(terms_of, terms)))
        offered = [set(lookup_keys(path, facts)) if facts else set() for facts in (before, after)]
        self.keys.update(key(FILES_WITH_KEY, lookup_key) for lookup_key in offered[0] ^ offered[1])
        self._lookup_keys |= offered[0] ^ offered[1]

    def offered(self, before: Repository, after: Repository) -> None:
        """Add the lookup keys that appeared or vanished. Call it last, while both are readable."""
        moved = (each for each in self._lookup_keys if before.has_key(each) != after.has_key(each))
        self.keys.update(key(KEY_EXISTS, lookup_key) for lookup_key in moved)

    def folders(self, added_or_removed: Iterable[str]) -> None:
        self.keys.update(key(FOLDERS, folder) for folder in added_or_removed)


def _differing(versions: Sequence[Mapping[T, object]]) -> set[T]:
    """The keys whose values differ. With one version, the other is empty."""
    empty: Mapping[T, object] = {}
    old, new, *_ = (*versions, empty, empty)
    return {each for each in old.keys() | new.keys() if old.get(each) != new.get(each)}


def _have_same_outer_terms(before: Facts | None, after: Facts | None, changed: set[int]) -> bool:
    """`changed` has the symbols whose terms differ."""
    if not (before and after and has_flows(before) and has_flows(after)):
        return False
    old, new = ([(s.key, s.kind, s.parent) for s in facts.symbols] for facts in (before, after))
    return old == new and all(kind in CALLABLE_KINDS for at, kind, _ in new if at in changed)


def _terms(
    path: str, facts: Facts, shape: list[int], shapes: dict[Hashable, int], changed: set[str]
) -> dict[int, object]:
    """What the flow of values can read from each symbol. `changed` names have a new declaration."""
    if not has_flows(facts):
        return {}
    source = SourceFile(path, facts, language_named(facts.language))
    found: dict[int, object] = {**TermShapes(FileTerms(source), shape, shapes).by_symbol()}
    for symbol in facts.symbols:
        around = symbol
        while around.key and around.name not in changed:
            around = source.symbols[around.parent]
        if around.key or OUTLINE in changed:
            found[symbol.key] = object()  # equal to nothing
    return found


def _visible(facts: Facts, shape: list[int]) -> dict[str, list[object]]:
    """Everything that other files can read, grouped by the name under which they read it."""
    visible: dict[str, list[object]] = defaultdict(list)
    visible[OUTLINE] += _values(facts, shape, "symbols", "namespaces", "expressions")
    empty_header = _values(Namespace("", None, {}), shape, "symbol", "entries")
    for number, namespace in facts.namespaces.items():
        if namespace.space is not None:
            visible[OUTLINE].append((number, namespace.symbol, namespace.space))
        header = _values(namespace, shape, "symbol", "entries")
        if header != empty_header:  # otherwise only its entries can be read
            visible[namespace.name].append((number, namespace.symbol, header))
        for name, ref in namespace.entries.items():
            visible[name].append((number, shape[ref]))
        if number not in (TOP_LEVEL, EXPORTS):
            visible[ALL_NAMES].append((number, list(namespace.entries)))
    for symbol in facts.symbols[1:]:
        doc = symbol.doc if symbol.prototype else ""  # a definition inherits its prototype's doc
        visible[symbol.name].append((_values(symbol, shape), doc))
    return visible


def _shapes(facts: Facts, shapes: dict[Hashable, int]) -> list[int]:
    """Number each expression so that equal structures get one number, whichever table has them."""
    symbols = {symbol.key: symbol for symbol in facts.symbols}
    numbers: list[int] = []
    for expression in facts.expressions:
        structure = [type(expression), *_values(expression, numbers)]
        if isinstance(expression, Declared):
            structure += _values(symbols[expression.symbol], numbers)
        numbers.append(shapes.setdefault(tuple(structure), len(shapes)))
    return numbers


def _values(record: Struct, shape: list[int], *skipped: str) -> list[object]:
    """The values of a record's visible fields, with each `Ref` replaced by its shape number."""
    return [
        _renumbered(getattr(record, name), shape) if holds_refs else getattr(record, name)
        for name, holds_refs in _visible_fields(type(record), skipped)
    ]


def _renumbered(refs: Ref | tuple[Ref, ...] | None, shape: list[int]) -> object:
    if isinstance(refs, tuple):
        return tuple([shape[ref] for ref in refs])
    return None if refs is None else shape[refs]


@cache
def _visible_fields(record: type, skipped: tuple[str, ...]) -> list[tuple[str, bool]]:
    """Each field that is not `FileLocal`, and whether it holds a `Ref`."""
    return [
        (field.name, _holds_refs(field.type))
        for field in fields(record)
        if field.name not in skipped and FILE_LOCAL not in get_args(field.type)
    ]


def _holds_refs(annotation: object) -> bool:
    return annotation is Ref or any(map(_holds_refs, get_args(annotation)))
