"""Decide which bindings are symbols, and give each its id."""

import zlib
from collections import Counter

from codeweft_model.facts import EXPORTS, TOP_LEVEL
from codeweft_model.graph import NodeKind
from codeweft_sitter.extract.captures import Captures
from codeweft_sitter.extract.scopes import TYPE_SCOPES, Binding, Draft, Scope, Scopes

_KIND_OF_SCOPE: dict[str, NodeKind] = {
    "class": "class",
    "interface": "interface",
    "enum": "enum",
    "type": "type",
    "alias": "type",
    "namespace": "namespace",
}


class Drafter:
    def __init__(self, captures: Captures, scopes: Scopes) -> None:
        self._captures = captures
        self._scopes = scopes
        self.drafts: list[Draft] = []

    def draft_all(self, strays: list[tuple[Scope, Binding]]) -> None:
        for scope, binding in strays:
            self._draft_name(scope, [binding], member=binding.role == "member")
        # Outer scopes come first, so `const a = function b() {}` is named `a`.
        for scope in self._scopes.all:
            for bindings in scope.names.values():
                self._draft_name(scope, bindings, member=False)
            for bindings in scope.members.values():
                self._draft_name(scope, bindings, member=scope.kind != "exports")
        self.drafts.sort(key=lambda draft: draft.name_node.start_byte)
        self._mark_exported()
        self._give_ids()

    def _draft_name(self, scope: Scope, bindings: list[Binding], member: bool) -> None:
        previous: Binding | None = None
        # Assignments to a member declare it only where nothing else does.
        for binding in sorted(bindings, key=lambda b: b.role == "attribute"):
            body = binding.body
            if binding.role in (
                "import",
                "loaded",
                "parameter",
                "receiver",
                "generic",
                "narrowing",
            ):
                pass
            elif body and body.symbol:
                binding.symbol = body.symbol
            elif binding.role == "declaration" or not previous:
                binding.symbol = self._draft(scope, binding, member)
                if previous and self._merge(previous, binding):
                    bindings.remove(binding if binding.symbol is previous.symbol else previous)
            else:
                binding.symbol = previous.symbol
            if body and not body.symbol:
                body.symbol = binding.symbol
            previous = binding

    def _draft(self, scope: Scope, binding: Binding, member: bool) -> Draft | None:
        kind = self._kind(scope, binding, member)
        if kind is None:
            return None
        match, body = binding.match, binding.body
        name, name_node = binding.name, binding.node
        if "name" in match.rule.settings:  # the binding's name is not in the text
            if body and (own_name := body.part("name")):
                name, name_node = self._captures.text(own_name), own_name
            elif label := match.rule.settings.get("label"):
                name = label
            else:
                return None
        if body and scope is body:  # a function expression, whose name only it can see
            scope = body.parent or scope
        extent = match.node if binding.role == "declaration" else match.part("statement")
        extent = extent or match.node.parent or match.node
        draft = Draft(kind, name, name_node, extent, scope, body, match.part("type"))
        self.drafts.append(draft)
        return draft

    def _kind(self, scope: Scope, binding: Binding, member: bool) -> NodeKind | None:
        body, marked = binding.body, self._captures.marked
        if body and body.kind == "function":
            if not member:
                return "function"
            if binding.name == self._captures.language.protocols.construct:
                return "constructor"
            return "property" if marked(binding.node, "property") else "method"
        if body and body.kind in _KIND_OF_SCOPE:
            if marked(binding.node, "interface"):
                return "interface"
            return "enum" if marked(binding.node, "enum") else _KIND_OF_SCOPE[body.kind]
        if "unlisted" in binding.match.rule.settings or binding.name == "_":
            return None
        if scope.kind in TYPE_SCOPES or (
            member and (scope.kind == "function" or scope.has("fields"))
        ):
            return "field"
        if scope.kind == "exports":
            value = binding.match.part("value")
            return None if not value or value.type in self._captures.language.names else "variable"
        return "variable" if scope.kind in ("file", "namespace") else None

    def _merge(self, earlier: Binding, later: Binding) -> bool:
        """Make one symbol of an overload signature and what follows, or of two accessors."""
        first, second = earlier.symbol, later.symbol
        if not (first and second and earlier.body and later.body):
            return False
        marked = self._captures.marked
        if marked(earlier.node, "static") != marked(later.node, "static"):
            return False
        if first.kind == second.kind == "property":
            kept, dropped = (second, first) if marked(earlier.node, "setter") else (first, second)
        elif self._is_signature(earlier):
            later.overloads = earlier.overloads or [earlier.body]
            if self._is_signature(later):
                later.overloads.append(later.body)
            kept, dropped = second, first
        else:
            return False
        kept.merged += [dropped, *dropped.merged]
        self.drafts.remove(dropped)
        later.symbol = kept
        for each in (kept, *kept.merged):
            if each.body:
                each.body.symbol = kept
        if kept is second:
            earlier.symbol = None
        return True

    def _is_signature(self, binding: Binding) -> bool:
        body = binding.body
        return bool(
            body and (body.has("signature") or self._captures.marked(binding.node, "signature"))
        )

    def _mark_exported(self) -> None:
        """`export const a = 1` both declares and exports."""
        file, exports = self._scopes.file, self._scopes.exports
        spans = self._captures.table("note.export").values()
        exported = {m.node.id for m in spans}
        for name, bindings in file.names.items() if exported else ():
            node = bindings[0].node.parent
            while node and node.id not in exported:
                node = node.parent
            if node or (
                len(bindings) > 1
                and any(
                    m.node.start_byte <= b.node.start_byte < m.node.end_byte
                    for b in bindings[1:]
                    for m in spans
                )
            ):
                exports.members.setdefault(name, bindings)
        for bindings in exports.members.values():
            for binding in bindings:
                self._export(binding)

    def _export(self, binding: Binding) -> None:
        value = binding.match.part("value") if binding.role != "declaration" else None
        if binding.symbol:
            binding.symbol.exported = True
        elif value and value.type in self._captures.language.names:
            for each in self._scopes.file.names.get(self._captures.text(value), ()):
                if each.symbol:
                    each.symbol.exported = True
        elif binding.body and binding.body.kind == "object":
            for members in binding.body.members.values():
                self._export(members[0])

    def _give_ids(self) -> None:
        seen: Counter[str] = Counter()
        taken = {TOP_LEVEL, EXPORTS}

        def unique(qualified: str) -> tuple[str, int]:
            seen[qualified] += 1
            if seen[qualified] > 1:
                qualified += f"~{seen[qualified]}"
            key = zlib.crc32(qualified.encode())
            while key in taken:
                key = (key + 1) % 2**32
            taken.add(key)
            return qualified, key

        def prefix(scope: Scope) -> str:
            if scope.kind == "extension":
                return f"{self._captures.text(scope.node)}."
            owner = owner_of(scope)
            return f"{qualify(owner)}." if owner else ""

        def qualify(draft: Draft) -> str:
            if not draft.qualified:
                draft.qualified = draft.name  # in case it turns out to be its own owner
                draft.qualified, draft.key = unique(prefix(draft.home) + draft.name)
            return draft.qualified

        for draft in self.drafts:
            qualify(draft)
        self._scopes.file.key, self._scopes.exports.key = TOP_LEVEL, EXPORTS
        for scope in self._scopes.all:
            if scope.key is None and (scope.members or scope.kind not in ("function", "block")):
                scope.key = unique(prefix(scope) + "{}")[1]


def owner_of(scope: Scope) -> Draft | None:
    """The symbol that a scope is, or lies in."""
    return next((each.symbol for each in scope.outward() if each.symbol), None)
