"""A file's table of terms. Equal terms share an id, but each call has its own."""

from collections.abc import Iterable
from itertools import chain, zip_longest

from codeweft_model import terms as tm
from codeweft_model.terms import SCALAR, UNTRACKED, Id
from codeweft_sitter.extract.terms.strings import around_placeholders


class TermTable:
    def __init__(self) -> None:
        self.terms: list[tm.Term] = [tm.Untracked(), tm.Scalar()]
        self._ids: dict[tm.Term, Id] = {}

    def add(self, term: tm.Term) -> Id:
        found = self._ids.get(term)
        if found is None:
            found = self._ids[term] = Id(len(self.terms))
            self.terms.append(term)
        return found

    def add_call(self, call: tm.Call) -> Id:
        self.terms.append(call)
        return Id(len(self.terms) - 1)

    def one_of(self, terms: Iterable[Id]) -> Id:
        options = tuple(dict.fromkeys(terms))
        if len(options) < 2:
            return options[0] if options else SCALAR
        return self.add(tm.OneOf(options))

    def text(self, text: str) -> Id:
        return self.add(tm.Text(text))

    def joined(self, parts: Iterable[str | Id]) -> Id:
        terms = [self.text(each) if isinstance(each, str) else each for each in parts if each != ""]
        if len(terms) == 1 and type(self.terms[terms[0]]) is tm.Text:
            return terms[0]
        return self.add(tm.Joined(tuple(terms))) if terms else self.text("")

    def formatted(self, template: Id, values: Iterable[Id]) -> Id | None:
        text = self.terms[template]
        if type(text) is not tm.Text:
            return None
        first, *others = around_placeholders(text.text)
        pairs = zip_longest(list(values)[: len(others)], others, fillvalue=UNTRACKED)
        return self.joined([first, *chain(*pairs)])
