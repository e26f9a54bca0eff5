"""A file as the resolver sees it."""

from functools import cached_property

from msgspec import msgpack

from codeweft_model.expressions import OPAQUE, Call, Declared, Either, Ref
from codeweft_model.facts import Facts, Symbol
from codeweft_model.terms import Parameter, Terms, parts_of
from codeweft_sitter.language import Language

_TERMS = msgpack.Decoder(Terms)


class SourceFile:
    """A file's facts, with indexes over them. A prelude has an empty path."""

    def __init__(self, path: str, facts: Facts, language: Language) -> None:
        self.path = path
        self.facts = facts
        self.language = language

    @cached_property
    def symbols(self) -> dict[int, Symbol]:
        return {symbol.key: symbol for symbol in self.facts.symbols}

    @cached_property
    def values(self) -> dict[int, Ref]:
        """Each symbol's value, by its key. The last is the most complete."""
        return {e.symbol: e.value for e in self.facts.expressions if isinstance(e, Declared)}

    @cached_property
    def calls(self) -> dict[Ref, Ref]:
        """The expression of each call by that of its callee, unless several calls share that."""
        found: dict[Ref, Ref] = {}
        for ref, each in enumerate(self.facts.expressions):
            if isinstance(each, Call):
                found[each.callee] = OPAQUE if each.callee in found else Ref(ref)
        return found

    @cached_property
    def terms(self) -> Terms:
        """To read another file's terms, call `Project.terms`, which records the read."""
        return _TERMS.decode(self.facts.terms) if self.facts.terms else Terms()

    @cached_property
    def made_of_parameters(self) -> dict[int, list[int]]:
        """For each function: its parameters' terms and all that are made of them, in order."""
        found: dict[int, list[int]] = {}
        functions: dict[int, set[int]] = {}  # by term
        for index, term in enumerate(self.terms.table):
            if type(term) is Parameter:
                functions[index] = {term.function}
            elif given := functions.keys() & parts_of(term):
                functions[index] = {each for part in given for each in functions[part]}
            for function in functions.get(index, ()):
                found.setdefault(function, []).append(index)
        return found

    @cached_property
    def namespace_of(self) -> dict[int, int]:
        """The namespace that holds each symbol."""
        return {
            symbol: key
            for key, namespace in self.facts.namespaces.items()
            for ref in namespace.entries.values()
            for symbol in declared_keys(self.facts, ref)
        }

    @cached_property
    def added(self) -> set[int]:
        """The symbols that are extension members."""
        bodies = (each for each in self.facts.namespaces.values() if each.extends is not None)
        refs = (ref for each in bodies for ref in each.entries.values())
        return {key for ref in refs for key in declared_keys(self.facts, ref)}

    @cached_property
    def spaces(self) -> dict[str, list[int]]:
        """The keys of the file's namespaces that contribute to each shared namespace."""
        found: dict[str, list[int]] = {}
        for key, namespace in self.facts.namespaces.items():
            if namespace.space is not None:
                found.setdefault(namespace.space, []).append(key)
        return found

    @cached_property
    def partial(self) -> dict[int | None, str]:
        """The symbols that other files may add to, with the shared namespace of each."""
        every = self.facts.namespaces.values()
        return {each.symbol: each.space for each in every if each.space is not None}


def declared_keys(facts: Facts, ref: Ref) -> list[int]:
    """The symbols that an entry declares, as opposed to those that it imports."""
    entry = facts.expressions[ref]
    if isinstance(entry, Either):
        return [key for option in entry.options for key in declared_keys(facts, option)]
    return [entry.symbol] if isinstance(entry, Declared) else []
