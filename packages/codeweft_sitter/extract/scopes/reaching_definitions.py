"""Reaching definitions: which bindings of a name can reach a position in the code."""

from bisect import bisect_right
from typing import NamedTuple

from tree_sitter import Node

from codeweft_sitter.extract.scopes.scope_tree import Binding
from codeweft_sitter.extract.syntax.captures import Captures, Match, children

# With more bindings than this, a name's values are not tracked separately.
_MAX_REACHING = 16
MAX_CONSIDERED = 64


class _Branch(NamedTuple):
    start: int
    end: int
    escapes: bool  # ends in a jump, so its bindings do not reach the code after it


_EVERYWHERE = _Branch(0, 2**62, escapes=False)


class ReachingDefinitions:
    def __init__(self, captures: Captures) -> None:
        self._captures = captures
        self._language = captures.language
        self._branches: dict[Binding, _Branch] = {}
        self._blocks: dict[int, _Branch] = {}  # by node, since one may hold many bindings

    def reaching(self, bindings: list[Binding], byte: int) -> list[Binding]:
        """The last binding sure to have run before `byte`, and those that may have run since."""
        if len(bindings) == 1:
            return bindings if bindings[0].effective <= byte else []
        found = []
        for position in range(bisect_right(bindings, byte, key=_effective) - 1, -1, -1):
            binding = bindings[position]
            if self._coexists(binding):
                continue
            start, end, escapes = self._branch(binding)
            is_certain = start <= byte < end
            if is_certain or not (escapes or binding.role == "narrowing"):
                found.append(binding)
            if is_certain and (binding.is_remote or binding.role == "narrowing"):
                return found[::-1]
            if is_certain or len(found) == _MAX_REACHING:
                break
        always = (b for b in bindings[:MAX_CONSIDERED] if b.is_remote or self._coexists(b))
        return list(dict.fromkeys([*found[::-1], *always]))

    def captured(self, bindings: list[Binding], byte: int) -> list[Binding]:
        """The bindings that a nested function at `byte` can see, whenever it is called."""
        found = self.reaching(bindings, byte)
        if found and (found[0].is_remote or found[0].role == "narrowing"):
            return found
        start = bisect_right(bindings, byte, key=_effective)
        later = bindings[start : start + _MAX_REACHING]
        return found + [binding for binding in later if binding.role != "narrowing"]

    def _coexists(self, binding: Binding) -> bool:
        """A type may share its name with a value, and a static member with an instance's."""
        is_type = "coexists" in binding.match.rule.settings
        return is_type or self._captures.marked(binding.node, "static")

    def _branch(self, binding: Binding) -> _Branch:
        """The region of code that always executes a binding, if the region runs at all."""
        if binding not in self._branches:
            node = binding.match.part("within") or self._enclosing(binding.match)
            self._branches[binding] = _EVERYWHERE if node is None else self._block(node)
        return self._branches[binding]

    def _block(self, node: Node) -> _Branch:
        if node.id not in self._blocks:
            escapes = any(last.type in self._language.exits for last in children(node)[-1:])
            self._blocks[node.id] = _Branch(*node.byte_range, escapes)
        return self._blocks[node.id]

    def _enclosing(self, match: Match) -> Node | None:
        node = (match.part("after") or match.node).parent
        while node:
            parent = node.parent
            is_certain = parent is not None and parent.type in self._language.always_runs
            if node.type in self._language.branches and not is_certain:
                return node
            node = parent
        return None


def _effective(binding: Binding) -> int:
    return binding.effective
