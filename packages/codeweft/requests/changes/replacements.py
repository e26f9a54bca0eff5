"""Whether code that the graph cannot see into, such as a macro, may now supply a lost symbol."""

import re
from collections.abc import Collection

from codeweft.query.graph.traversal import MODULES
from codeweft.requests.changes.comparison import Comparison
from codeweft.requests.changes.declarations import Side
from codeweft.store.graph.records import Link, Node, OpenSite
from codeweft_model.endpoints import UNKNOWN_PART
from codeweft_model.graph import CALLABLE_KINDS, TYPE_KINDS
from codeweft_sitter.language import source_language

_WORD = re.compile(r"\w+")
_ACCESSOR = re.compile(r"^_+|^(?:get|set|is)(?=[A-Z])")


def may_be_replaced(comparison: Comparison, lost: Node) -> bool:
    successor = comparison.successors.get(lost)
    if not lost.parent:
        return False
    was = comparison.before.context.node(lost.parent)
    if lost.kind == "route":
        now = comparison.now(was)
        if successor:
            return UNKNOWN_PART in successor.name and UNKNOWN_PART not in lost.name
        return now is not None and _Owner(comparison, was, now).may_add_routes()
    if successor and successor.name != lost.name:
        return False
    if _may_be_included(comparison, lost) or (not successor and _is_blanket(lost)):
        return True
    if lost.owner and was.kind == "file":  # it was declared apart from its type
        file, was = was, _type_named(comparison.before, lost.owner) or was
        if not successor and _may_be_added_apart(comparison, lost, was, file):
            return True
    now = comparison.now(was) or _type_named(comparison.after, was.qualified)
    has_left = not (now and now.id == was.id)
    if has_left and ((lost.kind == "field" and not successor) or may_be_replaced(comparison, was)):
        return True
    if not now:
        return False
    owner = _Owner(comparison, was, now)
    return owner.may_have_any_name() or (not successor and owner.newly_spells(lost.name))


def _may_be_included(comparison: Comparison, lost: Node) -> bool:
    """Whether its file pastes in another, or any changed file has begun to."""
    language = source_language(lost.path or "")
    if not (language and language.checks.inclusion):
        return False
    pattern = re.compile(language.checks.inclusion)
    for path, file in comparison.after.graph.files_at(comparison.compared).items():
        lines = set(filter(pattern.search, comparison.after.texts.of(file).code))
        if lines and path != lost.path:
            for was in comparison.before.graph.files_at([path]).values():
                lines.difference_update(comparison.before.texts.of(was).code)
        if lines:
            return True
    return False


def _is_blanket(lost: Node) -> bool:
    """Whether a library may supply the method, as Rust gives `into` to the source of a `From`."""
    language = source_language(lost.path or "")
    return bool(lost.owner and language and lost.name in language.checks.blanket_methods)


def _may_be_added_apart(comparison: Comparison, lost: Node, type_: Node, file: Node) -> bool:
    """Whether a macro or a library's trait may supply a method, outside the type's declaration."""
    now, file_now = comparison.now(type_), comparison.now(file)
    if not (now and file_now):
        return False
    # The block around it starts at the last mention of its type that is in no symbol.
    links = comparison.before.graph.links_in(file, ["type_ref", "implements"])
    above = [link for link in links if link.line <= (lost.line or 0)]
    starts = (e.line for e in above if (e.source, e.target) == (file.number, type_.number))
    start = max(starts, default=0)
    traits = comparison.before.context.nodes(
        link.target for link in above if (link.kind, link.line) == ("implements", start)
    )
    kept = (each for level in comparison.after.context.ancestors([now.number]) for each in level)
    if {each.id for each in traits if each.is_external} & {each.id for each in kept}:
        return True  # the trait may have a default
    return _Owner(comparison, file, file_now).newly_passes({lost.name, type_.name})


def _type_named(side: Side, qualified: str) -> Node | None:
    named = side.graph.named(qualified.rpartition(".")[2])
    found = [each for each in named if each.kind in TYPE_KINDS and each.qualified == qualified]
    return found[0] if len(found) == 1 else None


class _Owner:
    """A file, a type or a variable, with the lines that the change added to it."""

    def __init__(self, comparison: Comparison, was: Node, now: Node) -> None:
        before, self._after = comparison.before, comparison.after
        self._node = now
        self._file = self._after.context.node(now.file)
        self._members = [n for n in self._after.graph.in_file(self._file) if n.parent == now.number]
        old = {
            line.strip() for line in before.texts.of(was).code[was.span.start - 1 : was.end_line]
        }
        code = self._after.texts.of(now).code[now.span.start - 1 : now.end_line]
        broken = {link.line for link in comparison.broken if link.path == now.path}
        self._added = {
            number: line
            for number, line in enumerate(code, now.span.start)
            if line.strip() not in old and number not in broken
        }
        inner = (n for n in self._members if n.kind in CALLABLE_KINDS or now.kind == "file")
        in_members = {number for each in inner for number in each.span}
        self._own = self._added.keys() - (in_members - {now.line} if now.parent else in_members)

    def newly_spells(self, name: str) -> bool:
        """As a macro's argument does, or a field from which an accessor is generated."""
        words = (word for number in self._own for word in _WORD.findall(self._added[number]))
        return _plain(name) in map(_plain, words)

    def newly_passes(self, names: set[str]) -> bool:
        """Whether a new line gives one of some names to a macro, or to what a library declares."""
        calls = self._after.graph.links_in(self._file, ["calls"])
        lines = {each.line for each in (*calls, *self._unseen_uses(self._own))} & self._own
        return any(names.intersection(_WORD.findall(self._added[line])) for line in lines)

    def may_have_any_name(self) -> bool:
        node, language = self._node, source_language(self._node.path or "")
        if not language:
            return False
        lines = self._own if node.kind == "file" else self._added
        words = {word for number in lines for word in _WORD.findall(self._added[number])}
        if self._has_any_of(language.checks.catch_all) or words & language.checks.reflection:
            return True
        unseen = self._unseen_uses(self._own)
        if node.kind == "file":
            return any(each.kind in MODULES and "*" in self._added[each.line] for each in unseen)
        if node.kind == "type":
            return not self._members or any(each.source == node.number for each in unseen)
        is_decorated = any(number < (node.line or 0) for number in self._own)
        return is_decorated or any(each.line == node.line for each in unseen)  # as a base is

    def _has_any_of(self, names: Collection[str]) -> bool:
        """Whether it or an ancestor has a member of one of these names."""
        levels = self._after.context.ancestors([self._node.number])
        owners = {self._node.number, *(each.number for level in levels for each in level)}
        found = (each for name in names for each in self._after.graph.named(name))
        return any(each.name in names and each.parent in owners for each in found)

    def may_add_routes(self) -> bool:
        """Whether a new line sets up a library in a way that no rule reads as a route."""
        graph = self._after.graph
        routes = {node.line for node in graph.in_file(self._file) if node.kind == "route"}
        unseen = self._unseen_uses(self._added.keys() - routes)
        setup = (each for each in unseen if each.line in self._own or each.kind == "decorates")
        return any(each.kind in ("calls", "instantiates", "decorates") for each in setup)

    def _unseen_uses(self, lines: Collection[int]) -> list[Link | OpenSite]:
        """The references on some lines that are unresolved, or lead to a library."""
        graph, context = self._after.graph, self._after.context
        links = [link for link in graph.links_in(self._file) if link.line in lines]
        outward = (link for link in links if context.node(link.target).is_external)
        return [*outward, *(s for s in graph.open_sites_in(self._file) if s.line in lines)]


def _plain(name: str) -> str:
    return _ACCESSOR.sub("", name).lower()
