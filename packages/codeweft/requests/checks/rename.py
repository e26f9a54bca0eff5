"""`rename`: a patch that renames a symbol at every proven site. Nothing is written."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from codeweft.query import handles
from codeweft.query.context import QueryContext
from codeweft.query.graph.name_matches import possible_users
from codeweft.query.graph.traversal import with_members
from codeweft.query.records import Next, Reply, Site, Unmatched, cite
from codeweft.query.site_lines import with_site_lines
from codeweft.query.source_text import Texts
from codeweft.query.text_matches.report import UnprovenUses
from codeweft.query.text_matches.terms import name_term
from codeweft.requests.checks.patch import file_patch
from codeweft.requests.checks.records import Rename
from codeweft.store.graph.records import Link, Node
from codeweft_model.errors import CodeweftError, UsageError
from codeweft_model.graph import CALLABLE_KINDS, DATA_KINDS, TYPE_KINDS, EdgeKind
from codeweft_model.positions import Position
from codeweft_sitter.extract import extract
from codeweft_sitter.extract.syntax.tokens import is_keyword, shorthands
from codeweft_sitter.language import Language, source_language
from codeweft_sitter.resolve.modules import strategy_of

_RENAMED_KINDS = TYPE_KINDS | DATA_KINDS | {"function", "method"}
_OVERRIDES: tuple[EdgeKind, ...] = ("overrides", "implements", "dispatches")
_USES: tuple[EdgeKind, ...] = ("calls", "accesses", "references")


def rename(context: QueryContext, handle: str, new: str) -> Reply[Rename]:
    texts = Texts(context)
    found = handles.resolve(context, handle)
    if isinstance(found, Unmatched):
        return context.reply(Rename(unmatched=[found]), handles.next_after(found))
    if not isinstance(found, list) or found[0].kind not in _RENAMED_KINDS:
        raise UsageError(f"{handle} is not a function, type, field or variable")
    symbol = found[0]
    nodes, links = _same_name(context, found)
    places: dict[str, dict[Position, Link | None]] = defaultdict(dict)
    for link in links:
        if _has_name(texts, link.path, Position(link.line, link.column), symbol.name):
            places[link.path].setdefault(Position(link.line, link.column), link)
    for node in nodes:
        own = (*_declarations(texts, node), *_uses_as_parameter(context, texts, node))
        places[node.path or ""] |= dict.fromkeys(own)
    _require_valid(context, symbol, new)
    _require_free(context, texts, nodes, places, new)
    edits = {path: _edits(texts, symbol, path, places[path], new) for path in sorted(places)}
    _require_visible(texts, symbol, edits, new)
    patch = "".join(file_patch(Path(context.root), p, symbol.name, edits[p]) for p in edits)
    lines = {(path, place.line): None for path in edits for place in sorted(edits[path])}
    possible = [site for node in nodes for site in possible_users(context, node)]
    listed = {*lines, *((site.file, site.line) for site in possible)}
    unproven = UnprovenUses(context, [name_term(context, symbol)], listed, texts)
    possible = list(dict.fromkeys(possible + unproven.possible()))
    if symbol.name == posixpath.splitext(posixpath.basename(symbol.path or ""))[0]:
        context.notes.append(f"{symbol.path} has the old name, and is not renamed")
    step = unproven.step() or Next("answer", "every known site is in the patch")
    if possible:
        step = Next("answer", "the possible sites are not in the patch; read them")
    result = Rename(cite(symbol), patch, [Site(*line) for line in lines], possible)
    return context.reply(with_site_lines(context, result), step)


def _same_name(context: QueryContext, start: list[Node]) -> tuple[list[Node], list[Link]]:
    """The declarations that must keep one name, and the proven references to them."""
    graph, name = context.graph, start[0].name
    namesakes = [node for node in graph.named(name) if node.name == name]
    named = {node.number for node in namesakes}
    nodes, links, level = dict.fromkeys(start), list[Link](), start
    while level:
        numbers = {node.number for node in level}
        new = [e for e in graph.links_to(numbers, get_args(EdgeKind)) if e.basis != "guess"]
        links += new
        sites = {link.site for link in new}
        related = {link.source for link in new if link.kind in _OVERRIDES}
        related |= {link.target for link in graph.links_from(numbers, _OVERRIDES)}
        if outside := [n for n in context.nodes(related) if n.is_external and n.name == name]:
            raise CodeweftError(
                f"{name} overrides {outside[0].qualified}, so it must keep its name"
            )
        # One reference to a member of a union leads to that member of each of its types.
        related |= {
            e.target for e in graph.links_to(named, _USES) if e.site in sites and e.basis != "guess"
        }
        variants = {_variant_key(node) for node in level}
        level = [
            node
            for node in namesakes
            if node not in nodes
            and (
                node.number in related
                or (node.kind == "constructor" and node.parent in numbers)
                or (node.path, node.line, node.column) in sites  # as an embedded field is
                or _variant_key(node) in variants
                or any(_inherits(context, node, o) or _inherits(context, o, node) for o in level)
            )
        ]
        nodes |= dict.fromkeys(level)
    return list(nodes), links


def _inherits(context: QueryContext, member: Node, other: Node) -> bool:
    """Whether a member's type derives from the other's. A field may implement a method."""
    bases = context.ancestors([member.parent] if member.parent and member.owner else [])
    return any(n.number == other.parent for level in bases for n in level)


def _variant_key(node: Node) -> tuple[str, str, str | None]:
    """Equal for one symbol's variants by platform, and for a type and a value of one name."""
    path = node.path or ""
    language = source_language(path)
    shares_names = language and strategy_of(language).folders_share_names
    return (
        posixpath.dirname(path) if shares_names else path,
        node.owner,
        node.kind if node.owner else None,
    )


def _language(path: str) -> Language:
    if language := source_language(path):
        return language
    raise CodeweftError(f"{path} has no extension that names its language, so it is not patched")


def _has_name(texts: Texts, path: str, place: Position, name: str) -> bool:
    """A reference through an alias has another name, and stays."""
    line = "".join(texts.at(path).lines[place.line - 1 : place.line])
    return bool(_word(name).match(line, place.column - 1))


def _word(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")


def _declarations(texts: Texts, node: Node) -> Iterator[Position]:
    """The name in a declaration, and in the overload signatures and accessors merged into it."""
    yield Position(node.line or 0, node.column or 0)
    if node.kind in CALLABLE_KINDS | {"property"}:
        path, text = node.path or "", texts.of(node)
        symbols = extract(path, "\n".join(text.lines), _language(path)).symbols
        merged = (s.other_lines for s in symbols if s.qualified == node.qualified)
        for line in next(merged, ()):
            if found := _word(node.name).search(text.code[line - 1]):
                yield Position(line, found.start() + 1)


def _uses_as_parameter(context: QueryContext, texts: Texts, field: Node) -> Iterator[Position]:
    """Where a constructor's parameter declares a field, its body may use the parameter."""
    code, line = texts.of(field).code, field.line or 0
    bare = re.compile(rf"""(?<![\w$."'`]){re.escape(field.name)}(?![\w$"'`:])""")
    if field.kind != "field" or code[line - 1][: (field.column or 1) - 1].endswith("."):
        return
    for each in context.graph.in_file(context.node(field.file)):
        if each.kind == "constructor" and each.parent == field.parent and line in each.span:
            for number in range(line + 1, each.span.stop):
                yield from (
                    Position(number, m.start() + 1) for m in bare.finditer(code[number - 1])
                )


def _edits(
    texts: Texts, symbol: Node, path: str, places: dict[Position, Link | None], new: str
) -> dict[Position, str]:
    references = [at for at, link in places.items() if link and link.kind != "imports"]
    short = shorthands("\n".join(texts.at(path).lines), _language(path), references)
    expanded = f"{new}: {symbol.name}" if symbol.owner else f"{symbol.name}: {new}"
    return dict.fromkeys(places, new) | dict.fromkeys(short, expanded)


def _require_valid(context: QueryContext, symbol: Node, new: str) -> None:
    language = _language(symbol.path or "")
    if new == symbol.name or not re.fullmatch(r"[^\d\W][\w$]*[?!]?|\$[\w$]*", new):
        raise UsageError(f"{new!r} is not a new, valid name")
    in_use = any((n.name, n.family) == (new, symbol.family) for n in context.graph.named(new))
    if is_keyword(new, language) and not in_use:
        raise UsageError(f"`{new}` is a keyword in {language.name}")


def _require_free(
    context: QueryContext,
    texts: Texts,
    nodes: list[Node],
    places: dict[str, dict[Position, Link | None]],
    new: str,
) -> None:
    """Refuse a name that is declared beside the symbol, or that would capture a reference."""
    scopes = {_variant_key(node)[:2] for node in nodes}
    owners = [context.node(node.parent) for node in nodes if node.parent and node.owner]
    owners += (n for level in context.ancestors(each.number for each in owners) for n in level)
    members = {
        m for owner in owners if owner.kind in TYPE_KINDS for m in with_members(context, owner)
    }
    for other in context.graph.named(new):
        is_beside = (
            other.path and other.family == nodes[0].family and _variant_key(other)[:2] in scopes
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


def _require_visible(
    texts: Texts, symbol: Node, edits: dict[str, dict[Position, str]], new: str
) -> None:
    """Refuse a name that does not parse, or that hides the symbol from another folder's uses."""
    path = symbol.path or ""
    lines = texts.at(path).lines.copy()
    for (line, column), text in sorted(edits[path].items(), reverse=True):
        old = lines[line - 1]
        lines[line - 1] = old[: column - 1] + text + old[column - 1 + len(symbol.name) :]
    symbols = extract(path, "\n".join(lines), _language(path)).symbols
    renamed = next((s for s in symbols if (s.name, s.line) == (new, symbol.line)), None)
    if not renamed:
        raise UsageError(f"`{new}` is not a valid name in {_language(path).name}")
    outside = [each for each in edits if posixpath.dirname(each) != posixpath.dirname(path)]
    if symbol.is_public and not renamed.public and outside:
        raise CodeweftError(f"`{new}` would be private, but {outside[0]} uses it")
