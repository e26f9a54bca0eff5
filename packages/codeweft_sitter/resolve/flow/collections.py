"""Reading the items of lists, dicts, object literals and argument lists."""

from collections.abc import Iterator

from codeweft_model import terms as tm
from codeweft_sitter.resolve.flow.program import Evaluate
from codeweft_sitter.resolve.flow.values import (
    UNKNOWN,
    Added,
    Literal,
    Pairs,
    Place,
    String,
    Value,
    Values,
    union,
)

_SPREADS = (tm.SPREAD, tm.SPREAD_FIELDS)
_MAX_SPREADS = 4


class Collections:
    def __init__(self, evaluate: Evaluate) -> None:
        self._evaluate = evaluate

    def items(self, collections: Values, keys: Values = UNKNOWN, spreads: int = 0) -> Values:
        """The items that may be under any of `keys`."""
        if spreads > _MAX_SPREADS:
            return UNKNOWN
        return union(found for each in collections for found in self._items(each, keys, spreads))

    def _items(self, collection: Value, keys: Values, spreads: int) -> Iterator[Values]:
        match collection:
            case Literal(place, start):
                for key, value in _entries(place, start):
                    if key in _SPREADS:
                        yield self.items(self._evaluate(value), keys, spreads + 1)
                    elif self._may_be_under(key, keys):
                        yield self._evaluate(value)
            case Added((key, *inner), place):
                if key is None or self._may_be_under(place.at(key), keys):
                    yield (Added(tuple(inner), place),) if inner else self._evaluate(place)
            case Pairs(of, has_keys, False):
                yield (Pairs(of, is_one=True),) if has_keys else self.items((of,), spreads=spreads)
            case _:
                yield UNKNOWN

    def _may_be_under(self, key: str | Place, keys: Values) -> bool:
        if not keys or any(type(each) is not String for each in keys):
            return True
        if key == "":
            return False
        written = (String(key),) if isinstance(key, str) else self._evaluate(key) or UNKNOWN
        return any(_may_be_equal(one, other) for one in written for other in keys)

    def looped(self, collections: Values) -> Values:
        """What a loop gives. Where that is a dict's keys, they are not tracked."""
        is_plain = (each for each in collections if not _gives_keys(each))
        return union((self.items(tuple(is_plain)), UNKNOWN * any(map(_gives_keys, collections))))

    def part(self, wholes: Values, position: int, spreads: int = 0) -> Values:
        return union(self._part(each, position, spreads) for each in wholes)

    def _part(self, whole: Value, position: int, spreads: int) -> Values:
        if type(whole) is Pairs and whole.is_one:
            return self.items((whole.of,)) if position == 1 else UNKNOWN
        if type(whole) is not Literal or spreads > _MAX_SPREADS:
            return UNKNOWN
        entries = _entries(whole.place, whole.start)
        for at, (key, value) in enumerate(e for e in entries if e[0] in ("", tm.SPREAD)):
            if key:
                return self.part(self._evaluate(value), position - at, spreads + 1)
            if at == position:
                return self._evaluate(value)
        return ()


def _entries(place: Place, start: int) -> list[tuple[str | Place, Place]]:
    """Each item with its key: a label, an empty string if it has none, or else a term."""
    term, table = place.term, place.file.table
    if type(term) is tm.Call:
        labels = term.labels or ("",) * len(term.arguments)
        pairs = enumerate(zip(labels, term.arguments, strict=True))
        return [(label, place.at(value)) for at, (label, value) in pairs if label or at >= start]
    assert type(term) is tm.Collection
    found: list[tuple[str | Place, Place]] = []
    for key, value in zip(term.keys or (tm.SCALAR,) * len(term.values), term.values, strict=True):
        text = table[key]
        label = text.text if type(text) is tm.Text else "" if key == tm.SCALAR else place.at(key)
        found.append((label, place.at(value)))
    return found


def _may_be_equal(one: Value, other: Value) -> bool:
    if type(one) is not String or type(other) is not String:
        return True
    return (
        one.text == other.text
        or (one.is_prefix and other.text.startswith(one.text))
        or (other.is_prefix and one.text.startswith(other.text))
    )


def _gives_keys(collection: Value) -> bool:
    if type(collection) is Added:
        return collection.place.file.syntax.loops_give_keys and collection.keys[0] is not None
    if type(collection) is not Literal or not collection.place.file.syntax.loops_give_keys:
        return False
    term, table = collection.place.term, collection.place.file.table
    keys = (table[key] for key in term.keys) if type(term) is tm.Collection else ()
    return any(key not in (tm.Scalar(), tm.Untracked(), tm.Text(tm.SPREAD)) for key in keys)
