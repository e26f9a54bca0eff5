"""Which symbols' terms an edit changes: the counterpart of the reads that `Program` records.

A reader enters a file's terms at one symbol. From there it can reach the symbols that share a
local variable or a function with that one, so those are compared as one group. Nothing compared
holds a position or an index, which an edit elsewhere in the file would shift.
"""

from collections import Counter
from collections.abc import Hashable, Sequence

from codeweft_model import terms as tm
from codeweft_model.terms import Id
from codeweft_sitter.resolve.flow.file_terms import FileTerms, entries


class TermShapes:
    """Numbers a file's terms, so that equal structures get one number in either version."""

    def __init__(self, file: FileTerms, refs: list[int], numbers: dict[Hashable, int]) -> None:
        """`refs` has the shape of each expression, and `numbers` is shared by the versions."""
        self._file = file
        self._refs = refs
        self._numbers = numbers
        self._shapes: list[int] = []
        self._reached: list[tuple[int, ...]] = []  # by term: the symbols that own its parts
        self._items: list[tuple[int, Hashable]] = []
        self._groups: dict[int, int] = {}
        self._counts: Counter[int] = Counter()
        self._functions = entries(function.owner for function in file.functions)

    def by_symbol(self) -> dict[int, Hashable]:
        """All that a reader can reach from each symbol."""
        file = self._file
        for term in file.table:
            self._add_term(term)
        for function in file.functions:
            header = function.symbol, function.formals, function.declares_receiver
            parts = function.returns, *function.defaults
            self._add_item(function.owner, (header, self._refs[function.result]), parts)
        for write in file.writes:
            keys = [key for key in write.keys if key is not None]
            appends = tuple([key is None for key in write.keys])
            self._add_item(write.owner, appends, (write.root, write.value, *keys))
        for each in file.source.terms.decorations:
            self._add_item(file.source.symbols[each.symbol].parent, each.symbol, (each.value,))
        members: dict[int, list[Hashable]] = {}
        for item in self._items:
            members.setdefault(self._group(item[0]), []).append(item)
        groups = {group: self._number(tuple(items)) for group, items in members.items()}
        found: dict[int, Hashable] = {owner: groups[self._group(owner)] for owner in self._counts}
        assigned = set(file.source.terms.assigned)
        for symbol, value in file.variables.items():  # no term leads back to a variable
            reached = tuple([groups.get(self._group(each)) for each in self._reached[value]])
            found[symbol] = found.get(symbol), self._shapes[value], reached, symbol in assigned
        return found

    def _add_term(self, term: tm.Term) -> None:
        owner, own = self._owner_and_fields(term)
        parts = tm.parts_of(term)
        shape: Hashable = (own, *[self._shapes[each] for each in parts])
        if owner is None:
            reached = tuple({symbol: None for each in parts for symbol in self._reached[each]})
        else:
            self._add_item(owner, own, parts)
            reached, shape = (owner,), (owner, self._counts[owner])
        if isinstance(term, tm.Parameter | tm.Closure):
            reached = (self._file.functions[term.function].owner,)
        self._shapes.append(self._number(shape))
        self._reached.append(reached)

    def _owner_and_fields(self, term: tm.Term) -> tuple[int | None, Hashable]:
        """A term has an owner if it stands at one place. The fields are those that hold no term."""
        file, kind = self._file, type(term)
        sites = file.source.facts.sites
        if type(term) is tm.Named or type(term) is tm.Attribute:
            name = term.name if type(term) is tm.Attribute else file.names_function(term)
            owner = None if term.site == tm.NO_SITE else sites[term.site].owner
            return owner, (kind, name, self._refs[term.ref])
        if type(term) is tm.Call:
            name = "" if term.site == tm.NO_SITE else sites[term.site].name
            return term.owner, (kind, name, term.labels, term.kind)
        if type(term) is tm.Collection:
            return term.owner, (kind, len(term.keys), self._refs[term.expected])
        if type(term) is tm.Parameter:
            return None, (kind, self._functions[term.function], term.position)
        if type(term) is tm.Closure:
            return None, (kind, self._functions[term.function], file.is_added(len(self._shapes)))
        if type(term) is tm.Receiver:
            return None, (kind, self._refs[term.ref])
        if type(term) is tm.Part:
            return None, (kind, term.position)
        return None, term if isinstance(term, tm.Text | tm.Scalar) else kind

    def _add_item(self, owner: int, own: Hashable, parts: Sequence[Id]) -> None:
        self._items.append((owner, (own, *[self._shapes[each] for each in parts])))
        self._counts[owner] += 1
        group = self._group(owner)
        for part in parts:
            for other in self._reached[part]:
                if other != owner:
                    self._groups[self._group(other)] = group

    def _group(self, symbol: int) -> int:
        groups = self._groups
        while (above := groups.setdefault(symbol, symbol)) != symbol:
            groups[symbol] = groups[above]
            symbol = above
        return symbol

    def _number(self, structure: Hashable) -> int:
        return self._numbers.setdefault(structure, len(self._numbers))
