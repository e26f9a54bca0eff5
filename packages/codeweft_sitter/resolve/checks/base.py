"""What all checks share: their result, and questions about types and decorators."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codeweft_model import terms as tm
from codeweft_model.facts import Reference, Symbol
from codeweft_model.graph import FILE_KEY, Address, EdgeKind
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import Declaration, Object, Value, declarations, options
from codeweft_sitter.resolve.interface import ResolverComponent

_MAX_NAMES = 4


class Problem(NamedTuple):
    """A place that does not fit `subject`. `why` holds no position, so that it survives edits."""

    kind: EdgeKind
    owner: int
    line: int
    column: int
    subject: Address
    why: str
    is_sure: bool = True  # otherwise a library's type may supply what is missing
    unless_declared: str = ""  # inference may be at fault if any symbol has this name
    if_lost: str = ""  # it counts only if the change took this method from `subject`


class Check(ResolverComponent):
    def address(self, declaration: Declaration) -> Address:
        node = self.resolver.prototypes.node(declaration)
        return Address(node.file.path, node.key)

    def ours(self, value: Value) -> list[Declaration]:
        """The symbols that a value may be, or none if it may be anything else."""
        found = [each for each in declarations(value) if each.file.path]
        return found if len(found) == len(options(value)) else []

    def ancestors(self, holder: Object) -> tuple[list[Object], bool]:
        """A type and its ancestors in the repository, and whether it has no others."""
        every = self.resolver.ancestry.ancestors(holder.file, holder.namespace)
        known = [each for each in every if isinstance(each, Object) and each.file.path]
        return known, len(known) == len(every)

    def members(self, holder: Object, name: str) -> list[Declaration]:
        """What a type itself declares under a name."""
        return declarations(self.resolver.members.own(holder.file, holder.namespace, name))

    def has_catch_all(self, holder: Object) -> bool:
        names = holder.file.language.checks.catch_all
        return any(self.resolver.members.declared(holder, name) for name in names)

    def may_be_replaced(self, file: SourceFile, key: int) -> bool:
        """Whether a decorator may put something else in a symbol's place."""
        plain = file.language.checks.plain_decorators
        if plain is None:
            return False
        sites = decorators(file, key)
        return not all(each.name in plain or self._keeps_type(file, each) for each in sites)

    def _keeps_type(self, file: SourceFile, decorator: Reference) -> bool:
        """Whether a decorator is declared to return the type that it takes."""
        callee = self.resolver.types.dereference(
            self.resolver.types.evaluate_cached(file, decorator.ref)
        )
        found = self.resolver.callables.signatures(callee, 1)
        return bool(found) and all(s.returns and s.parameters == (s.returns,) for _, s in found)


def symbol_of(holder: Object) -> Symbol | None:
    key = holder.file.facts.namespaces[holder.namespace].symbol
    return None if key is None else holder.file.symbols.get(key)


def is_concrete(symbol: Symbol | None) -> bool:
    return symbol is not None and symbol.kind == "class" and not symbol.abstract


def address_of(holder: Object) -> Address:
    symbol = symbol_of(holder)
    return Address(holder.file.path, symbol.key if symbol else FILE_KEY)


def is_declared_in_header(field: Declaration) -> bool:
    """Whether a parameter of its class declares a field, as in `class Job(val state: State)`."""
    owner = field.file.symbols[field.symbol.parent]
    return "(" in owner.signature and field.symbol.name in re.findall(r"\w+", owner.signature)


def decorators(file: SourceFile, key: int) -> list[Reference]:
    return [file.facts.sites[each.site] for each in file.terms.decorations if each.symbol == key]


def named_calls(file: SourceFile) -> Iterator[tuple[tm.Call, Reference]]:
    for term in file.terms.table:
        if type(term) is tm.Call and term.site != tm.NO_SITE:
            yield term, file.facts.sites[term.site]


def listed(names: Iterable[str]) -> str:
    every = list(names)
    more = len(every) - _MAX_NAMES
    return ", ".join(every[:_MAX_NAMES]) + f" and {more} more" * (more > 0)
