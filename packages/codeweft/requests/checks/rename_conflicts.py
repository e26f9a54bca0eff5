"""The reasons to refuse a new name."""

import posixpath
import re

from codeweft.query.context import QueryContext
from codeweft.query.graph.definitions import variant_key
from codeweft.query.graph.traversal import with_members
from codeweft.query.source_text import Texts
from codeweft.requests.checks.rename_targets import (
    language_of,
    replaced,
)
from codeweft.store.graph.records import Link, Node
from codeweft_model.errors import CodeweftError, UsageError
from codeweft_model.graph import TYPE_KINDS
from codeweft_model.positions import Position
from codeweft_sitter.extract import extract
from codeweft_sitter.extract.syntax.tokens import is_keyword


def require_valid(context: QueryContext, symbol: Node, new: str) -> None:
    language = language_of(symbol.path or "")
    if new == symbol.name or not re.fullmatch(r"[^\d\W][\w$]*[?!]?|\$[\w$]*", new):
        raise UsageError(f"{new!r} is not a new, valid name")
    in_use = any((n.name, n.family) == (new, symbol.family) for n in context.graph.named(new))
    if is_keyword(new, language) and not in_use:
        raise UsageError(f"`{new}` is a keyword in {language.name}")


def require_free(
    context: QueryContext,
    texts: Texts,
    nodes: list[Node],
    places: dict[str, dict[Position, Link | None]],
    new: str,
) -> None:
    """Refuse a name that is declared beside the symbol, or that would capture a reference."""
    scopes = {variant_key(node)[:2] for node in nodes}
    owners = [context.node(node.parent) for node in nodes if node.parent and node.owner]
    owners += (n for level in context.ancestors(each.number for each in owners) for n in level)
    members = {
        m for owner in owners if owner.kind in TYPE_KINDS for m in with_members(context, owner)
    }
    for other in context.graph.named(new):
        is_beside = (
            other.path and other.family == nodes[0].family and variant_key(other)[:2] in scopes
        )
        if other.name == new and (other in members or is_beside):
            raise CodeweftError(f"`{new}` is already declared at {other.path}:{other.line}")
    bare = re.compile(rf"""(?<![\w$."'`]){re.escape(new)}(?![\w$"'`])""")
    for path, found in places.items():
        code = texts.at(path).code
        for place, link in found.items():
            is_member = code[place.line - 1][: place.column - 1].rstrip().endswith((".", "->"))
            if not link or is_member or nodes[0].kind in ("field", "property"):
                continue
            for line in context.node(link.source).span:
                if bare.search("".join(code[line - 1 : line])):
                    raise CodeweftError(f"`{new}` already means something at {path}:{line}")


def require_visible(
    texts: Texts, symbol: Node, edits: dict[str, dict[Position, str]], new: str
) -> None:
    """Refuse a name that does not parse, or that hides the symbol from another folder's uses."""
    path = symbol.path or ""
    lines = replaced(texts.at(path).lines, symbol.name, edits[path])
    symbols = extract(path, "\n".join(lines), language_of(path)).symbols
    renamed = next((s for s in symbols if (s.name, s.line) == (new, symbol.line)), None)
    if not renamed:
        raise UsageError(f"`{new}` is not a valid name in {language_of(path).name}")
    outside = [each for each in edits if posixpath.dirname(each) != posixpath.dirname(path)]
    if symbol.is_public and not renamed.public and outside:
        raise CodeweftError(f"`{new}` would be private, but {outside[0]} uses it")
