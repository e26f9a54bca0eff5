"""Lower the arguments of calls, and literals with their items."""

from tree_sitter import Node

from codeweft_model import terms as tm
from codeweft_model.expressions import OPAQUE
from codeweft_model.terms import SCALAR, UNTRACKED, Id
from codeweft_sitter.extract.syntax.captures import children
from codeweft_sitter.extract.terms.interface import BuilderComponent

_MAX_ITEMS = 500

# A label or a key, and a value.
Item = tuple[str | Id, Id]


class Items(BuilderComponent):
    def item(self, node: Node) -> Item:
        """An argument or a literal's item, with its label or key."""
        kind, syntax = node.type, self._syntax
        if kind in syntax.wrappers and node.named_child_count == 1:
            first = node.children[0].type
            if first in syntax.spreads and not node.children[0].is_named:
                return syntax.spreads[first], self._term(node.named_children[0])
            return self.item(node.named_children[0])
        if kind in syntax.spreads:
            inner = children(node)
            return syntax.spreads[kind], self._term(inner[0]) if inner else UNTRACKED
        if kind in syntax.shorthands:
            return self._captures.name(node), self._term((children(node) or [node])[-1])
        if kind in syntax.pairs or kind in syntax.labelled:
            parts = children(node)
            # As in `<a disabled />`, or Ruby's `f(a:)`
            if len(parts) == 1 and (kind in syntax.labelled or node.children[-1].type == ":"):
                return self._label(parts[0]), SCALAR
            if len(parts) > 1:
                key = self._unwrapped(parts[0])
                is_label = key.type in syntax.labels or (
                    kind in syntax.labelled and key.type not in syntax.strings
                )
                return self._label(key) if is_label else self._term(key), self._labelled(parts[-1])
            return self.item(parts[0]) if parts else ("", UNTRACKED)
        form = self._forms.get(node.id)
        if form and form.rule.role == "labelled":
            return self._captures.text(form["name"]), self._labelled(form["value"])
        scope = self._scopes.of_node.get(node.id)
        holder = scope.holder if scope and scope in self._builder.functions else None
        if scope and holder and holder.kind == "object" and holder.node == node.parent:
            return scope.held_as, self._term(node)
        return "", self._term(node)

    def _labelled(self, node: Node) -> Id:
        return self._table.add(tm.Scalar(True)) if node.type == "true" else self._term(node)

    def _unwrapped(self, node: Node) -> Node:
        is_wrapper = node.type in self._syntax.wrappers and node.named_child_count == 1
        return node.named_children[0] if is_wrapper else node

    def _label(self, node: Node) -> str:
        return self._captures.name(node).strip(":. ")

    def collection(self, node: Node, values: list[Node] | None = None) -> Id:
        if values:  # a comprehension
            items: list[Item] = [(UNTRACKED, self._term(values[-1]))]
        else:
            nodes = self._captures.items(node)
            items = [self.item(each) for each in nodes[:_MAX_ITEMS]]
            items += [(tm.SPREAD, UNTRACKED)] * (len(nodes) > _MAX_ITEMS)
        keys: tuple[Id, ...] = ()
        places: tuple[int, ...] = ()
        expected = OPAQUE
        if any(key != "" for key, _ in items):
            keys = tuple(
                (self._table.text(key) if key else SCALAR) if isinstance(key, str) else key
                for key, _ in items
            )
        if node.type in self._syntax.typed_collections:
            expected = self._lowering.expected_types.expected_at(node) or OPAQUE
            places = self._places(nodes[:_MAX_ITEMS]) if keys and not values else ()
        owner, held = self._owner_at(node.start_byte), tuple(value for _, value in items)
        return self._table.add(
            tm.Collection(held, keys, owner, *self._position(node), expected, places)
        )
