"""What strings name: the tables of a query, and the symbol of a dotted path."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from codeweft_model import terms as tm
from codeweft_model.endpoints import DOTTED_NAME, Endpoint
from codeweft_model.facts import Links
from codeweft_model.graph import Address, Edge
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import Module, Value, declarations, options
from codeweft_sitter.resolve.interface import ResolverInterface
from codeweft_sitter.resources import sql


def query_endpoints(file: SourceFile) -> Iterator[Endpoint]:
    for each in file.terms.queries:
        yield from sql.endpoints(
            each.text, Address(file.path, each.owner), (each.line, each.column)
        )


def with_dotted_names(resolver: ResolverInterface, file: SourceFile, links: Links) -> Links:
    """`a.b` may as well be an event or a file, so it counts only where a rule expects a name."""
    expected = {each.key for each in links.endpoints if each.kind == DOTTED_NAME}
    edges = list(links.edges)
    for each in file.terms.dotted:
        parts = re.split("[.:]", each.text)
        if len(parts) > 2 or each.text in expected:
            edges += _edges(resolver, file, each, parts)
    endpoints = [each for each in links.endpoints if each.kind != DOTTED_NAME]
    return replace(links, edges=edges, endpoints=endpoints)


def _edges(
    resolver: ResolverInterface, file: SourceFile, string: tm.Located, parts: list[str]
) -> Iterator[Edge]:
    found: Value | None = None
    for count in range(1, len(parts)):
        module = resolver.imports.module(file, ".".join(parts[:count]))
        if not any(isinstance(each, Module) for each in options(module)):
            break
        found, rest = module, count
    if found is None:
        return
    owner = Address(file.path, string.owner)
    for at in range(rest, len(parts)):
        found = resolver.members.member(found, parts[at], file)
        column = string.column + len(".".join(parts[:at])) + 1
        for each in (d for d in declarations(found) if d.file.path):
            target = Address(each.file.path, each.key)
            yield Edge("references", owner, target, string.line, column, "static")
