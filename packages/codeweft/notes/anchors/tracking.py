"""Find the symbol that a note is about after a move or rename, and detect changes to it.

Only data stored in the note is used, so tracking works in a fresh clone, with no history or cache.
"""

import os
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from codeweft.notes.anchors.fingerprints import Fingerprint, hashes_in, short_hash
from codeweft.notes.anchors.tokens import tokens_of
from codeweft.notes.note import Pin
from codeweft.notes.records import State, Tie
from codeweft.query import handles, routes
from codeweft.query.context import QueryContext
from codeweft.query.paths import Folder
from codeweft.query.records import Unmatched, cite, cite_folder
from codeweft.query.source_text import Texts
from codeweft.store.graph.records import Node
from codeweft.store.notes import numbers_of
from codeweft.store.search.reader import TextIndex
from codeweft_model.errors import CodeweftError, UsageError
from codeweft_model.graph import CALLABLE_KINDS, DATA_KINDS, TYPE_KINDS

# The similarity that a symbol needs to replace a missing one, depending on what else they share.
_SAME_OWNER_AND_NAME, _SAME_NAME, _OTHER_NAME = 0.4, 0.6, 0.75
# Sizes in token bigrams. Below the first, code can be identical by chance. Below the second, it can
# be similar by chance.
_MIN_BIGRAMS, _MIN_BIGRAMS_ELSEWHERE = 12, 36
_WORDS, _TRIED_WORDS, _MAX_HOLDERS, _MAX_NAMESAKES = 3, 24, 40, 200
_KIND_GROUPS = (CALLABLE_KINDS, TYPE_KINDS, DATA_KINDS)


class TrackedAnchor(NamedTuple):
    handle: str
    state: State
    place: Node | Folder | None = None

    @property
    def record(self) -> Tie:
        if isinstance(self.place, Folder):
            return Tie(self.handle, self.state, cite_folder(self.place.path, len(self.place.files)))
        return Tie(self.handle, self.state, cite(self.place) if self.place else None)


class AnchorTracker:
    def __init__(self, context: QueryContext) -> None:
        self._context = context
        self._graph = context.graph
        self._texts = Texts(context)
        self._tokens: dict[int, list[str]] = {}
        self._fingerprints: dict[tuple[int, str], Fingerprint] = {}
        self._followed: dict[tuple[str, Pin | None], TrackedAnchor] = {}

    def places(self, asked: Iterable[str]) -> list[Node | Folder]:
        """Resolve handles. Each must name one symbol, file or folder, or one set of overloads."""
        places: list[Node | Folder] = []
        for handle in asked:
            found = self.resolve(handle)
            if isinstance(found, Unmatched):
                raise UsageError(_unmatched_message(found))
            if not isinstance(found, Folder) and found[0].path is None:
                raise UsageError(f"{handle} is not declared in this repository.")
            places += [found] if isinstance(found, Folder) else found
        return places

    def resolve(self, handle: str) -> list[Node] | Folder | Unmatched:
        """Resolve a handle in a context of its own, so that it stays out of the request's audit."""
        return handles.resolve(QueryContext(self._graph, self._context.root, False), handle)

    def pins(self, places: Iterable[Node | Folder]) -> dict[str, Pin | None]:
        """Pins by id. A folder has no code of its own, so it has no pin."""
        return dict(
            (f"{p.path or '.'}/", None) if isinstance(p, Folder) else (p.id, self._pin(p))
            for p in places
        )

    def follow(self, handle: str, pin: Pin | None) -> TrackedAnchor:
        if (handle, pin) not in self._followed:
            self._followed[handle, pin] = self._follow(handle, pin)
        return self._followed[handle, pin]

    def could_be(self, handle: str, pin: Pin | None, nodes: Collection[Node]) -> bool:
        """Whether a handle may lead to one of these nodes. This is cheaper than `follow`."""
        if not pin or (pin.kind == "route" and any(node.kind == "route" for node in nodes)):
            return True
        return any(n.id == handle or self._fit(handle, pin, n) for n in nodes)

    def _follow(self, handle: str, pin: Pin | None) -> TrackedAnchor:
        if not pin:
            found = self.resolve(handle)
            if isinstance(found, Unmatched):
                return TrackedAnchor(handle, "unchecked" if found.ambiguous else "gone")
            return TrackedAnchor(
                handle, "unchecked", found if isinstance(found, Folder) else found[0]
            )
        number = numbers_of(self._graph, [handle]).get(handle)
        node = self._context.node(number) if number else None
        if not node:
            node = self._whole_route(handle, pin) or self._successor(handle, pin)
        elif not self._is_same(pin, node):
            # Another symbol may have taken the id, since namesakes are numbered in source order.
            successor = self._successor(handle, pin)
            is_namesake = successor and (successor.path, successor.name) == (node.path, node.name)
            node = (
                successor if successor and is_namesake and self._is_same(pin, successor) else node
            )
        if not node:
            return TrackedAnchor(handle, "gone")
        return TrackedAnchor(handle, "current" if self._is_same(pin, node) else "stale", node)

    def _whole_route(self, handle: str, pin: Pin) -> Node | None:
        """A route keeps its notes when its path gains a prefix."""
        path, _, name = handle.partition("#")
        files = self._graph.files_at([path] * (pin.kind == "route")).values()
        found = [node for file in files for node in routes.extending(self._context, file, name)]
        fits = {node: self._fingerprint(node, pin.name).similarity(pin) for node in found}
        best = max(fits, key=fits.__getitem__, default=None)
        # Every path ends with `/`, so only the code can tell which route that one was.
        return best if best and (fits[best] >= _SAME_NAME or not name.endswith(" /")) else None

    def _successor(self, handle: str, pin: Pin) -> Node | None:
        """The single best match, ignoring symbols that already matched when the pin was made."""
        twins = hashes_in(pin.twins)
        fits = {
            (fit, _nearness(handle, node), node.number): node
            for node in self._candidates(handle, pin)
            if _lookalike_hash(handle, node) not in twins and (fit := self._fit(handle, pin, node))
        }
        best = sorted(fits, reverse=True)[:2]
        is_clear = len(best) == 1 or (best and best[0][:2] != best[1][:2])
        return fits[best[0]] if is_clear else None

    def _candidates(self, handle: str, pin: Pin) -> set[Node]:
        """Symbols of the pin's name or file, and those with its rare words, plus their parents."""
        graph, index = self._graph, TextIndex(self._graph)
        found = set(graph.named(pin.name)[:_MAX_NAMESAKES])
        for file in graph.files_at([handle.partition("#")[0]]).values():
            found.update(graph.in_file(file))
        holders = (n for word in pin.words.split() for n in index.symbols_with(word, _MAX_HOLDERS))
        level = self._context.nodes(set(holders))
        while level:
            found.update(level)
            level = self._context.nodes({n.parent for n in level if n.parent and n.parent > 0})
        return found

    def _fit(self, handle: str, pin: Pin, node: Node) -> float:
        """The node's similarity to the pin, or 0 if that is below the threshold."""
        kinds_match = node.kind == pin.kind or any(
            {node.kind, pin.kind} <= kinds for kinds in _KIND_GROUPS
        )
        if not (kinds_match and node.path):
            return 0
        path, _, qualified = handle.partition("#")
        if node.name == pin.name and node.qualified == qualified:
            need = _SAME_OWNER_AND_NAME
        elif pin.size < _MIN_BIGRAMS:
            need = 1 if node.path == path else 2
        elif pin.size < _MIN_BIGRAMS_ELSEWHERE and node.path != path:
            need = 1
        else:
            need = _SAME_NAME if node.name == pin.name else _OTHER_NAME
        similarity = self._fingerprint(node, pin.name).similarity(pin) if need <= 1 else 0
        return similarity if similarity >= need else 0

    def _is_same(self, pin: Pin, node: Node) -> bool:
        return self._fingerprint(node, pin.name).digest == pin.code

    def _pin(self, node: Node) -> Pin:
        own = self._fingerprint(node, node.name)
        pin = Pin(node.kind, node.name, own.digest, len(own.hashes), own.sample, self._words(node))
        others = self._candidates(node.id, pin) - {node}
        twins = {
            _lookalike_hash(node.id, other) for other in others if self._fit(node.id, pin, other)
        }
        return replace(pin, twins="".join(sorted(twins)))

    def _words(self, node: Node) -> str:
        words = Counter(t for t in self._code(node) if t.isidentifier() and t != node.name)
        longest = sorted(words, key=len, reverse=True)[:_TRIED_WORDS]
        index = TextIndex(self._graph)
        holders = {word: len(index.symbols_with(word, _MAX_HOLDERS)) for word in longest}
        return " ".join(sorted(filter(holders.get, longest), key=holders.__getitem__)[:_WORDS])

    def _fingerprint(self, node: Node, old_name: str) -> Fingerprint:
        if (key := (node.number, old_name)) not in self._fingerprints:
            self._fingerprints[key] = Fingerprint(self._code(node), {node.name, old_name})
        return self._fingerprints[key]

    def _code(self, node: Node) -> list[str]:
        if node.number not in self._tokens:
            self._tokens[node.number] = tokens_of(self._lines(node))
        return self._tokens[node.number]

    def _lines(self, node: Node) -> list[str]:
        try:
            text = self._texts.of(node)
        except CodeweftError:
            if os.path.lexists(os.path.join(self._context.root, node.path or "")):
                raise
            return []  # an index that was not refreshed still has the file
        lines = text.code_of(node)
        if node.kind == "route" and "".join(lines).rstrip().endswith("("):
            return text.code[node.span.stop - 1 : node.span.stop]  # its path is on the next line
        return lines


def _lookalike_hash(handle: str, node: Node) -> str:
    """Hash the qualified name if it differs from the handle's, so that the hash survives a move."""
    return short_hash(node.id if node.qualified == handle.partition("#")[2] else node.qualified)


def _nearness(handle: str, node: Node) -> tuple[bool, int]:
    """Whether the qualified names are equal, and how many segments the two ids share."""
    was, now = (set(each.replace("#", "/").split("/")) for each in (handle, node.id))
    return node.qualified == handle.partition("#")[2], len(was & now)


def _unmatched_message(unmatched: Unmatched) -> str:
    ids = ", ".join(symbol.id for symbol in unmatched.candidates[:6])
    if unmatched.ambiguous:
        return f"{unmatched.handle} is ambiguous. Give one of {ids}."
    if unmatched.not_indexed:
        return f"a note cannot be about {unmatched.handle}: {unmatched.not_indexed}."
    return f"no symbol is named {unmatched.handle}." + f" Did you mean {ids}?" * bool(ids)
