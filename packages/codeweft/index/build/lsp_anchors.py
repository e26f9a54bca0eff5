"""Server results are anchored to the declaration around their reference, and move with it."""

from collections.abc import Iterator, Mapping, Sequence

from codeweft.store.graph.lsp_results import DeclarationResults, Offset
from codeweft.workspace.files.reading import digest
from codeweft_model.facts import Facts, Links, Reference, Symbol
from codeweft_model.graph import CALLABLE_KINDS, FILE_KEY, TYPE_KINDS, Address, Edge, EdgeKind
from codeweft_sitter.language import language_named
from codeweft_sitter.resolve.core.project import ANYWHERE, key
from codeweft_sitter.resolve.link.linker import Linker
from codeweft_sitter.resolve.link.uncertain_references import ASKABLE
from codeweft_sitter.resolve.resolver import Resolver

_CONTAINERS = TYPE_KINDS | {"file", "namespace", "module"}


class Anchors:
    """A reference's anchor is the outermost function or variable around it, or else its owner."""

    def __init__(self, facts: Facts) -> None:
        self.symbols = {symbol.key: symbol for symbol in facts.symbols}
        self._anchors: dict[int, Symbol] = {}

    def place(self, site: Reference) -> tuple[Symbol, Offset]:
        if site.owner not in self._anchors:
            around = self.lineage(site.owner)
            inside = [symbol for symbol in around if symbol.kind not in _CONTAINERS]
            self._anchors[site.owner] = inside[-1] if inside else around[0]
        anchor = self._anchors[site.owner]
        if not anchor.first_line <= site.line <= anchor.end_line:  # an overload's signature, say
            anchor = self.symbols[FILE_KEY]
        return anchor, (site.line - anchor.first_line, site.column)

    def lineage(self, symbol: int) -> list[Symbol]:
        """A symbol and those around it, out to the file."""
        found = [self.symbols[symbol]]
        while found[-1].key != FILE_KEY:
            found.append(self.symbols[found[-1].parent])
        return found


def text_digest(symbol: Symbol, lines: Sequence[str]) -> str:
    own = lines if symbol.key == FILE_KEY else lines[symbol.first_line - 1 : symbol.end_line]
    return digest("\n".join(own).encode("utf-8", "replace"))


def outline_digest(facts: Facts, lines: Sequence[str]) -> str:
    """A digest of a file without the function bodies that no outside type depends on.

    Comments count, since some hold types.
    """
    language, hidden = language_named(facts.language), set[int]()
    for symbol in facts.symbols:
        has_result = language.closed_types or symbol.signature.rpartition(")")[2].strip()
        may_type_fields = language.assignment_changes_type and symbol.kind != "function"
        if symbol.kind in CALLABLE_KINDS and has_result and not may_type_fields:
            hidden.update(range(symbol.line + 1, symbol.end_line + 1))
    kept = (line for number, line in enumerate(lines, 1) if number not in hidden and line.strip())
    return digest("\n".join(kept).encode("utf-8", "replace"))


def link_with(resolver: Resolver, path: str, declared: Mapping[int, DeclarationResults]) -> Links:
    if not declared:
        return Linker(resolver).link(path)
    facts = resolver.project.file(path).facts
    anchors, answers = Anchors(facts), {}
    for index, site in enumerate(facts.sites):
        anchor, offset = anchors.place(site)
        answer = declared[anchor.key].sites.get(offset) if anchor.key in declared else None
        if answer is not None and site.kind in ASKABLE:
            answers[index] = answer
    links = Linker(resolver).link(path, answers)
    for anchor_key, each in declared.items():
        links.reads.update(key(ANYWHERE, name) for name in each.names)
        for method in each.implementations or ():
            links.edges.extend(_implementing(resolver, anchors, Address(path, anchor_key), method))
    links.reads.update(resolver.memo.keys_read())
    return links


def _implementing(
    resolver: Resolver, anchors: Anchors, asked: Address, found: Address
) -> Iterator[Edge]:
    """The edges are placed at the queried method, since its file owns the result."""
    symbol, owner, *_ = anchors.lineage(asked.key)
    base, method, at = _node(resolver, asked), _node(resolver, found), (symbol.line, symbol.column)
    kind: EdgeKind = "implements" if owner.kind == "interface" else "overrides"
    if base != method:
        yield Edge("dispatches", base, method, *at, "lsp")
        yield Edge(kind, method, base, *at, "lsp")


def _node(resolver: Resolver, address: Address) -> Address:
    """A prototype with exactly one definition maps to that definition's node."""
    node = resolver.prototypes.node(resolver.project.declaration(address))
    return Address(node.file.path, node.key)
