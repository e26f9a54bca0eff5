"""What lends its members to a name that has no dot before it, and what sort of thing it means."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, cast

from tree_sitter import Node

from codeweft_model import expressions as ex
from codeweft_model.expressions import OPAQUE, RECEIVER, ExpectedKind, Ref
from codeweft_sitter.extract.scopes.scope_tree import MEMBER_SCOPES, TYPE_SCOPES, Nesting, Scope

if TYPE_CHECKING:
    from codeweft_sitter.extract.lower.lowering import Lowering


class ImplicitScope:
    def __init__(self, lowering: Lowering) -> None:
        self._lowering = lowering
        self._captures = lowering.captures
        self._language = lowering.captures.language
        self._add = lowering.table.add
        self._lenders: dict[tuple[Scope, bool, int], tuple[Ref, ...]] = {}
        self._are_none = not (
            self._language.implicit_this
            or self._language.host
            or any(each.parent and (each.wildcards or each.space) for each in lowering.scopes.all)
        )

    def within(self, byte: int, wants: ExpectedKind) -> Ref:
        """A tuple of the types, namespaces and opened modules around a byte, innermost first."""
        if self._language.sequential_scoping:
            return self.opened_between(0, byte)
        if self._language.open_classes:
            lenders = self._receiver_or_nesting(byte, wants)
        else:
            lenders = () if self._are_none else self._around(self._lowering.scopes.at(byte), byte)
        return self._add(ex.Tuple(lenders)) if lenders else OPAQUE

    def opened_between(self, start: int, byte: int) -> Ref:
        """A tuple of the modules that are open at a byte and were not at `start`, latest first."""
        opened = tuple(
            self._lowering.value(each.node)
            for scope in self._lowering.scopes.at(byte).outward()
            for each in reversed(scope.wildcards)
            if start <= each.node.start_byte and each.node.end_byte <= byte
        )
        return self._add(ex.Tuple(opened)) if opened else OPAQUE

    def wants(self, node: Node) -> ExpectedKind:
        return self._wants.get(node.id, "")

    def sort(self, node: Node) -> tuple[ExpectedKind, int]:
        """What a name wants, and how many type arguments follow it."""
        return self._wants.get(node.id, ""), self._generics.get(node.id, 0)

    def prefix(self, node: Node) -> Node | None:
        """The path that a name continues, as `b` does in `use a::{b}`."""
        return self._prefixes.at(node.start_byte) if self._prefixes else None

    def _receiver_or_nesting(self, byte: int, wants: ExpectedKind) -> tuple[Ref, ...]:
        """A method is the receiver's. A constant is of a type around it, or inherited."""
        definitions, scope = self._lowering.definitions, self._lowering.scopes.at(byte)
        if wants != "value":
            return (definitions.receiver(scope),)
        types = [s for s in scope.outward() if s.kind in TYPE_SCOPES and byte >= s.body_start]
        own = [
            self._add(ex.SharedNamespace(s.space)) if s.space else definitions.self_of(s)
            for s in types
        ]
        heirs = [] if self._is_in_base(byte) else types[:1]  # or it would need its own answer
        return (*own, *map(definitions.self_of, heirs))

    @cached_property
    def _is_in_base(self) -> Callable[[int], bool]:
        bases = (match.node for match in self._captures.in_order("base"))
        return Nesting(False, ((*node.byte_range, True) for node in bases)).at

    def _around(self, scope: Scope, byte: int) -> tuple[Ref, ...]:
        if not scope.parent:
            return ()
        opened = [each.node for each in scope.wildcards if each.node.end_byte <= byte]
        has_head = scope.part("body") or scope.kind in TYPE_SCOPES
        start = scope.lends_from or (scope.body_start if has_head else 0)
        key = scope, byte >= start, len(opened)
        if key not in self._lenders:
            # A constructor may stand in the head of its type.
            body = scope.parent.body_start if scope.holder is scope.parent else 0
            outer = self._around(scope.parent, max(scope.node.start_byte, body))
            self._lenders[key] = outer
            own = self._lent_by(scope) if key[1] else []
            own += map(self._lowering.value, reversed(opened))
            self._lenders[key] = tuple(dict.fromkeys((*own, *outer)))
        return self._lenders[key]

    def _lent_by(self, scope: Scope) -> list[Ref]:
        if scope.match and "lenders" in scope.match.parts:
            return list(map(self._lowering.value, scope.match.parts["lenders"]))
        if scope.kind == "namespace" and scope.space is not None:
            return [self._add(ex.SharedNamespace(name)) for name in self._opened_by(scope)]
        if scope.kind == "namespace" and scope.wildcards and scope.key is not None:
            return [self._lowering.definitions.body(scope, [])]
        is_attachment = scope.extended and self._language.extension_style == "attached"
        if is_attachment or not self._language.implicit_this:
            return []
        owners = [scope] if scope.kind in MEMBER_SCOPES else []
        if (
            scope.holder
            and scope.holder.extended
            and not (scope.receives or scope.has("transparent"))
        ):
            owners.append(scope.holder)
        if owners:
            return [self._lowering.definitions.self_of(each) for each in owners]
        if scope.has("receives") and (expected := self._lowering.context.expected(scope)):
            return [self._add(ex.Parameter(expected, RECEIVER))]
        return []

    def _opened_by(self, scope: Scope) -> list[str]:
        """`namespace a.b` may open `a` too."""
        names, outer = [scope.space or ""], scope.parent.space if scope.parent else ""
        while self._language.sees_outer_namespaces and len(names[-1].rpartition(".")[0]) > len(
            outer or ""
        ):
            names.append(names[-1].rpartition(".")[0])
        return names

    @cached_property
    def _wants(self) -> dict[int, ExpectedKind]:
        """What a call says of its callee outranks what is said of the name itself."""
        found: dict[int, ExpectedKind] = {}
        captures = self._captures
        matches = captures.with_setting("wants")
        for match in sorted(matches, key=lambda each: "callee" in each.parts):
            node = match.part("callee") or match.node
            if head := captures.head(node):
                found[head.id] = cast(ExpectedKind, match.rule.settings["wants"])
        return found

    @cached_property
    def _generics(self) -> dict[int, int]:
        forms = self._captures.with_setting("generic") if self._language.reified_generics else ()
        # Commas count, since `A<,>` leaves its arguments out.
        return {
            form["object"].id: 1 + sum(each.type == "," for each in form["arguments"].children)
            for form in forms
        }

    @cached_property
    def _prefixes(self) -> Nesting[Node | None] | None:
        notes = self._captures.in_order("note.prefix")
        ranges = ((*match.node.byte_range, match["value"]) for match in notes)
        return Nesting[Node | None](None, ranges) if notes else None
