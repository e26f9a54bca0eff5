"""Which of a name's bindings can reach a place in the code."""

from tree_sitter import Node

from codeweft_sitter.extract.captures import Captures, children
from codeweft_sitter.extract.scopes import Binding

# Past this many, a name's value is not worth telling apart.
_MAX_REACHING = 16


class Flow:
    def __init__(self, captures: Captures) -> None:
        self._captures = captures
        self._language = captures.language
        self._branches: dict[Binding, tuple[int, int, bool]] = {}

    def reaching(self, bindings: list[Binding], byte: int) -> list[Binding]:
        """The last binding sure to have run before `byte`, and those that may have run since."""
        if len(bindings) == 1:
            return bindings if bindings[0].effective <= byte else []
        found = []
        for binding in reversed(bindings):
            if binding.effective > byte or self._coexists(binding):
                continue
            start, end, escapes = self._branch(binding)
            certain = start <= byte < end
            if certain or not (escapes or binding.role == "narrowing"):
                found.append(binding)
            if certain or len(found) == _MAX_REACHING:
                break
        return [b for b in bindings if self._coexists(b)] + found[::-1]

    def lasting(self, bindings: list[Binding]) -> list[Binding]:
        """The bindings that can hold once their scope has run."""
        lasting = [b for b in bindings if b.role != "narrowing"]
        return self.reaching(lasting, self._captures.root.end_byte + 1) or lasting

    def captured(self, bindings: list[Binding], byte: int) -> list[Binding]:
        """The bindings that a nested function at `byte` can see, whenever it is called."""
        later = [b for b in bindings if b.effective > byte and b.role != "narrowing"]
        return self.reaching(bindings, byte) + later[:_MAX_REACHING]

    def _coexists(self, binding: Binding) -> bool:
        """A type may share its name with a value, and a static member with an instance's."""
        return "coexists" in binding.match.rule.settings or self._captures.marked(
            binding.node, "static"
        )

    def _branch(self, binding: Binding) -> tuple[int, int, bool]:
        """The bytes of the code that a binding governs, and whether that code ends by leaving."""
        if binding not in self._branches:
            node = binding.match.part("within") or self._enclosing_branch(binding.match.node)
            if node is None or self._runs_with_its_scope(node):
                self._branches[binding] = 0, 2**62, False
            else:
                escapes = any(last.type in self._language.exits for last in children(node)[-1:])
                self._branches[binding] = node.start_byte, node.end_byte, escapes
        return self._branches[binding]

    def _enclosing_branch(self, node: Node) -> Node | None:
        parent = node.parent
        while parent and parent.type not in self._language.branches:
            parent = parent.parent
        return parent

    def _runs_with_its_scope(self, node: Node) -> bool:
        scope = self._captures.table("scope").get(node.parent.id) if node.parent else None
        return scope is not None and scope.rule.role == "class"
