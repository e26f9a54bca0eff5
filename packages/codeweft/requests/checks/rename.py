"""`rename`: a patch that renames a symbol at every proven site. Nothing is written."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from codeweft.query import handles
from codeweft.query.context import QueryContext
from codeweft.query.graph.name_matches import possible_users
from codeweft.query.graph.traversal import with_members
from codeweft.query.records import Next, Possible, Reply, Site, Unmatched, cite
from codeweft.query.site_lines import with_site_lines
from codeweft.query.source_text import Texts
from codeweft.query.text_matches.report import UnprovenUses
from codeweft.query.text_matches.terms import name_term
from codeweft.requests.checks.patch import file_patch
from codeweft.requests.checks.records import Rename
from codeweft.requests.checks.rename_conflicts import require_free, require_valid, require_visible
from codeweft.requests.checks.rename_targets import (
    declarations,
    language_of,
    same_name,
    uses_as_parameter,
)
from codeweft.store.graph.records import Link, Node
from codeweft_model.errors import UsageError
from codeweft_model.graph import DATA_KINDS, TYPE_KINDS
from codeweft_model.positions import Position
from codeweft_sitter.extract.syntax.tokens import NameToken, name_tokens

_RENAMED_KINDS = TYPE_KINDS | DATA_KINDS | {"function", "method"}


def rename(context: QueryContext, handle: str, new: str) -> Reply[Rename]:
    texts = Texts(context)
    found = handles.resolve(context, handle)
    if isinstance(found, Unmatched):
        return context.reply(Rename(unmatched=[found]), handles.next_after(found))
    if not isinstance(found, list) or found[0].kind not in _RENAMED_KINDS:
        raise UsageError(f"{handle} is not a function, type, field or variable")
    symbol = found[0]
    nodes, links = same_name(context, found)
    places: dict[str, dict[Position, Link | None]] = defaultdict(dict)
    for link in links:
        if _has_name(texts, link.path, Position(link.line, link.column), symbol.name):
            places[link.path].setdefault(Position(link.line, link.column), link)
    for path, place in _qualifiers_in_imports(context, texts, nodes):
        places[path].setdefault(place, None)
    for node in nodes:
        own = (*declarations(texts, node), *uses_as_parameter(context, texts, node))
        places[node.path or ""] |= dict.fromkeys(own)
    require_valid(context, symbol, new)
    require_free(context, texts, nodes, places, new)
    tokens = {
        path: name_tokens("\n".join(texts.at(path).lines), language_of(path), symbol.name)
        for path in sorted(places)
    }
    edits = {path: _edits(symbol, tokens[path], places[path], new) for path in tokens}
    require_visible(texts, symbol, edits, new)
    patch = "".join(file_patch(Path(context.root), p, symbol.name, edits[p]) for p in edits)
    lines = {(path, place.line): None for path in edits for place in sorted(edits[path])}
    possible = [site for node in nodes for site in possible_users(context, node)]
    for path in () if symbol.owner else tokens:
        possible += _left_over(context, path, tokens[path].keys() - edits[path].keys(), symbol.name)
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


def _has_name(texts: Texts, path: str, place: Position, name: str) -> bool:
    """A reference through an alias has another name, and stays."""
    line = "".join(texts.at(path).lines[place.line - 1 : place.line])
    return bool(_word(name).match(line, place.column - 1))


def _word(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")


def _qualifiers_in_imports(
    context: QueryContext, texts: Texts, nodes: list[Node]
) -> Iterator[tuple[str, Position]]:
    """An import of a member, as in `import static shop.Cart.total`, has no edge to its type."""
    members = (m for node in nodes if node.kind in TYPE_KINDS for m in with_members(context, node))
    name = nodes[0].name
    for link in context.graph.links_to((each.number for each in members), ["imports"]):
        place = Position(link.line, link.column - len(name) - 1)
        if place.column > 0 and _has_name(texts, link.path, place, name):
            yield link.path, place


def _edits(
    symbol: Node, tokens: dict[Position, NameToken], places: dict[Position, Link | None], new: str
) -> dict[Position, str]:
    edits = dict.fromkeys(places, new)
    for place, token in tokens.items():
        if token.opened_at in places:
            edits[place] = new
        elif token.is_shorthand and (link := places.get(place)) and link.kind != "imports":
            edits[place] = f"{new}: {symbol.name}" if symbol.owner else f"{symbol.name}: {new}"
    return edits


def _left_over(
    context: QueryContext, path: str, places: set[Position], name: str
) -> list[Possible]:
    """The names in a patched file that are not known to mean something else."""
    graph = context.graph
    file = graph.files_at([path])[path]
    known: list[Link | Node] = [
        *graph.links_on(file, {place.line for place in places}),
        *graph.in_file(file),
    ]
    left = places - {(each.line, each.column) for each in known}
    return [
        Possible(path, line, path, f"mentions {name}") for line in sorted({p.line for p in left})
    ]
