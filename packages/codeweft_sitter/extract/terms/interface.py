"""What the parts of the term builder share, so that none imports the builder."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import Protocol

from tree_sitter import Node

from codeweft_model.terms import Id
from codeweft_sitter.extract.lower.lowering import Lowering
from codeweft_sitter.extract.scopes.scope_tree import Scope
from codeweft_sitter.extract.symbols.metadata import SymbolBuilder
from codeweft_sitter.extract.terms.table import TermTable


class BuilderInterface(Protocol):
    lowering: Lowering
    symbols: SymbolBuilder
    table: TermTable
    functions: dict[Scope, int]  # each one's index in `Terms.functions`
    owner_at: Callable[[int], int]  # the key of the symbol that holds a byte

    def term(self, node: Node) -> Id: ...

    def plain_term(self, node: Node) -> Id:
        """A node's term, without the implicit call of a bare name."""


class BuilderComponent:
    def __init__(self, builder: BuilderInterface) -> None:
        self._builder = builder
        self._term = builder.term
        self._table = builder.table
        self._terms = builder.table.terms
        self._lowering = builder.lowering
        self._captures = builder.lowering.captures
        self._scopes = builder.lowering.scopes
        self._forms = self._captures.forms
        self._syntax = self._captures.language.values
        self._position = builder.symbols.position
        self._owner_at = builder.owner_at

    def _places(self, nodes: Iterable[Node]) -> tuple[int, ...]:
        return tuple(chain.from_iterable(map(self._position, nodes)))
