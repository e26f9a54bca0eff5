"""Implicit scopes: the types, namespaces and opened modules that provide unqualified names."""

from collections.abc import Callable
from functools import cached_property
from typing import cast

from tree_sitter import Node

from codeweft_model import expressions as ex
from codeweft_model.expressions import OPAQUE, RECEIVER, ExpectedKind, Ref
from codeweft_sitter.extract.lower.interface import LoweringInterface
from codeweft_sitter.extract.scopes.scope_tree import (
    MEMBER_SCOPES,
    TYPE_SCOPES,
    NestedRanges,
    Scope,
)


class ImplicitScope:
    def __init__(self, lowering: LoweringInterface) -> None:
        self._lowering = lowering
        self._captures = lowering.captures
        self._language = lowering.captures.language
        self._add = lowering.table.add
        self._providers: dict[tuple[Scope, bool, int], tuple[Ref, ...]] = {}
        self._has_no_providers = not (
            self._language.implicit_this
            or self._language.host
            or any(each.parent and (each.wildcards or each.space) for each in lowering.scopes.all)
        )

    def within(self, byte: int, wants: ExpectedKind) -> Ref:
        """A tuple of the types, namespaces and opened modules around a byte, innermost first."""
        if self._language.sequential_scoping:
            return self.opened_between(0, byte)
        if self._language.open_classes:
            providers = self._receiver_or_nesting(byte, wants)
        else:
            providers = (
                () if self._has_no_providers else self._around(self._lowering.scopes.at(byte), byte)
            )
        return self._add(ex.Tuple(providers)) if providers else OPAQUE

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

    def lookup_hints(self, node: Node) -> tuple[ExpectedKind, int]:
        """The kind of symbol that a name expects, and its number of type arguments."""
        return self._wants.get(node.id, ""), self._generics.get(node.id, 0)

    def prefix(self, node: Node) -> Node | None:
        """The path that a name continues, as `b` does in `use a::{b}`."""
        return self._prefixes.at(node.start_byte) if self._prefixes else None

    def _receiver_or_nesting(self, byte: int, wants: ExpectedKind) -> tuple[Ref, ...]:
        """Look up a method on the receiver, and a constant in enclosing or inherited types."""
        definitions, scope = self._lowering.definitions, self._lowering.scopes.at(byte)
        if wants != "value":
            return (definitions.receiver(scope),)
        types = [s for s in scope.outward() if s.kind in TYPE_SCOPES and byte >= s.body_start]
        own = [
            self._add(ex.SharedNamespace(s.space)) if s.space else definitions.self_of(s)
            for s in types
        ]
        inheriting = [] if self._is_in_base(byte) else types[:1]  # avoids a cycle
        return (*own, *map(definitions.self_of, inheriting))

    @cached_property
    def _is_in_base(self) -> Callable[[int], bool]:
        bases = (match.node for match in self._captures.in_order("base"))
        return NestedRanges(False, ((*node.byte_range, True) for node in bases)).at

    def _around(self, scope: Scope, byte: int) -> tuple[Ref, ...]:
        if not scope.parent:
            return ()
        opened = [each.node for each in scope.wildcards if each.node.end_byte <= byte]
        has_head = scope.part("body") or scope.kind in TYPE_SCOPES
        start = scope.members_visible_from or (scope.body_start if has_head else 0)
        key = scope, byte >= start, len(opened)
        if key not in self._providers:
            # A constructor may be declared in the header of its type.
            body = scope.parent.body_start if scope.holder is scope.parent else 0
            outer = self._around(scope.parent, max(scope.node.start_byte, body))
            self._providers[key] = outer
            own = self._provided_by(scope) if key[1] else []
            own += map(self._lowering.value, reversed(opened))
            self._providers[key] = tuple(dict.fromkeys((*own, *outer)))
        return self._providers[key]

    def _provided_by(self, scope: Scope) -> list[Ref]:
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
        if scope.has("receives") and (expected := self._lowering.expected_types.expected(scope)):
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
        """The expected kind of each name.

        A call's setting for its callee overrides the name's own.
        """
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
    def _prefixes(self) -> NestedRanges[Node | None] | None:
        notes = self._captures.in_order("note.prefix")
        ranges = ((*match.node.byte_range, match["value"]) for match in notes)
        return NestedRanges[Node | None](None, ranges) if notes else None
