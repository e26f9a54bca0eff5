"""Evaluate a term to a symbol or a string, by following constants through any file."""

from codeweft_model import terms as tm
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import UNKNOWN, Declaration, Value
from codeweft_sitter.resolve.interface import ResolverComponent

_MAX_STEPS = 12

# A term and the file whose table holds it.
Located = tuple[SourceFile, tm.Term]


class Constants(ResolverComponent):
    def symbol(self, file: SourceFile, term: tm.Term) -> Value:
        """What a name or a member refers to. A symbol stays a `Declaration`."""
        if not isinstance(term, tm.Named | tm.Attribute):
            return UNKNOWN
        # `evaluate` caches by `Ref` for the file being linked, so it cannot take another file's.
        return self.resolver.types.evaluate_cached(file, term.ref)

    def definition(self, file: SourceFile, term: tm.Term, steps: int = _MAX_STEPS) -> Located:
        """Replace a variable by what it is declared with, and a literal's field by its value."""
        if not steps:
            return file, term
        named = self.symbol(file, term)
        if isinstance(named, Declaration) and named.file.path:
            terms = self.project.terms(named.file)
            if named.key in terms.variables:
                value = terms.table[terms.variables[named.key]]
                return self.definition(named.file, value, steps - 1)
        if isinstance(term, tm.Attribute | tm.Element):
            table = file.terms.table
            key = tm.Text(term.name) if isinstance(term, tm.Attribute) else table[term.key or 0]
            home, whole = self.definition(file, table[term.of], steps - 1)
            is_literal = not isinstance(whole, tm.Call) or whole.kind == "fields"
            name = key.text if is_literal and isinstance(key, tm.Text) else None
            if name is not None and (field := field_of(home, whole, name)):
                return self.definition(home, field, steps - 1)
        return file, term

    def parts(
        self, file: SourceFile, term: tm.Term, steps: int = _MAX_STEPS
    ) -> list[str | Located]:
        """A string's text, with the term of each part that is not constant."""
        file, term = self.definition(file, term)
        if isinstance(term, tm.Text):
            return [term.text]
        if not (isinstance(term, tm.Joined) and steps):
            return [(file, term)]
        table = file.terms.table
        return [part for each in term.parts for part in self.parts(file, table[each], steps // 2)]

    def text(self, file: SourceFile, term: tm.Term) -> str | None:
        """A string, if all of it is constant."""
        parts = self.parts(file, term)
        known = [part for part in parts if isinstance(part, str)]
        return "".join(known) if len(known) == len(parts) else None


def field_of(file: SourceFile, literal: tm.Term, name: str) -> tm.Term | None:
    """A literal's field, or a call's labelled argument."""
    table = file.terms.table
    if isinstance(literal, tm.Collection):
        keys = (table[key] for key in literal.keys)
        found = [v for k, v in zip(keys, literal.values, strict=False) if k == tm.Text(name)]
    elif isinstance(literal, tm.Call):
        found = [v for k, v in zip(literal.labels, literal.arguments, strict=False) if k == name]
    else:
        found = []
    return table[found[-1]] if found else None
