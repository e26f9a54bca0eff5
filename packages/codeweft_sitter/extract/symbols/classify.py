"""Decide which bindings are symbols, and of what kind."""

from msgspec.structs import replace

from codeweft_model.graph import DATA_KINDS, NodeKind
from codeweft_sitter.extract.scopes.scope_tree import (
    MEMBER_SCOPES,
    TYPE_SCOPES,
    Binding,
    NestedRanges,
    Scope,
    Scopes,
    SymbolDraft,
)
from codeweft_sitter.extract.syntax.captures import Captures

_NEVER_SYMBOLS = {"import", "loaded", "parameter", "receiver", "generic", "narrowing"}
_KIND_OF_SCOPE: dict[str, NodeKind] = {
    "class": "class",
    "interface": "interface",
    "enum": "enum",
    "type": "type",
    "alias": "type",
    "namespace": "namespace",
}


def draft_symbols(captures: Captures, scopes: Scopes) -> list[SymbolDraft]:
    """Return the file's symbols in source order."""
    drafter = _Drafter(captures, scopes)
    # Outer scopes come first, so `const a = function b() {}` is named `a`.
    for scope in scopes.all:
        for bindings in scope.names.values():
            drafter.draft_name(scope, bindings, member=scope.kind in MEMBER_SCOPES)
        for bindings in scope.members.values():
            drafter.draft_name(scope, bindings, member=scope.kind != "exports")
        for binding in scope.unbound_functions:
            drafter.draft_name(scope, [binding], member=binding.role == "member")
    drafts = sorted(drafter.drafts, key=lambda draft: draft.name_node.start_byte)
    _record_initialisers(scopes, drafts)
    _record_accessors(captures, drafts)
    return drafts


def _record_initialisers(scopes: Scopes, drafts: list[SymbolDraft]) -> None:
    """What is declared within `const a = wrap({ b() {} })` belongs to `a`."""
    variables = (d for d in drafts if d.kind == "variable" and not d.body)
    ranges = ((d.name_node.end_byte, d.extent.end_byte, d) for d in variables)
    variable_at = NestedRanges[SymbolDraft | None](None, ranges).at
    for scope in scopes.all:
        variable = variable_at(scope.node.start_byte) if scope.match else None
        if variable and scope.parent and scope.parent.kind in ("file", "namespace"):
            scope.initialises = variable


def _record_accessors(captures: Captures, drafts: list[SymbolDraft]) -> None:
    """A grammar may put a property's accessors beside it."""
    notes = captures.in_order("note.accessor")
    ending_with = {draft.extent: draft for draft in drafts} if notes else {}
    for note in notes:
        before = note.node.prev_named_sibling
        while before and before.is_extra:
            before = before.prev_named_sibling
        if before and (draft := ending_with.get(before)):
            draft.merged.append(replace(draft, extent=note.node, merged=[]))
            ending_with[note.node] = draft


class _Drafter:
    def __init__(self, captures: Captures, scopes: Scopes) -> None:
        self._captures = captures
        self._at = scopes.at
        self._marked = captures.marked
        self.drafts: dict[SymbolDraft, None] = {}

    def draft_name(self, scope: Scope, bindings: list[Binding], member: bool) -> None:
        previous: Binding | None = None
        # Assignments to a member declare it only where nothing else does.
        for binding in sorted(bindings, key=lambda each: each.role == "attribute"):
            body = binding.body
            if binding.role in _NEVER_SYMBOLS or binding.symbol:
                pass
            elif body and body.symbol:
                binding.symbol = body.symbol
            elif previous is None or self._is_new_symbol(binding, previous):
                binding.symbol = self._draft(scope, binding, member)
            else:
                binding.symbol = previous.symbol
            if body and not body.symbol:
                body.symbol = binding.symbol
            if previous and (dropped := self._merge(previous, binding)):
                bindings.remove(dropped)
                if dropped is binding:
                    continue
            previous = binding

    def _draft(self, scope: Scope, binding: Binding, member: bool) -> SymbolDraft | None:
        if "also" in binding.match.rule.settings and binding.role == "member":
            scope = self._at(binding.node.start_byte).nearest(*TYPE_SCOPES)
        kind = self._kind(scope, binding, member)
        if kind is None:
            return None
        match, body = binding.match, binding.body
        name, name_node = binding.name, binding.node
        if kind == "constructor" and "constructs" in match.rule.settings:
            name = self._captures.text(name_node)
        elif "name" in match.rule.settings:  # the binding's name is not in the text
            if body and (own_name := body.part("name")):
                name_node = self._captures.last_name(own_name)
                name = self._captures.text(name_node)
            elif label := match.rule.settings.get("label"):
                name = label
            else:
                return None
        if body and "also" in match.rule.settings and body.parent:
            scope = body.parent
        if body and scope is body:  # a function expression, whose name only it can see
            scope = body.parent or scope
        extent = match.part("statement") or (match.node if binding.role == "declaration" else None)
        extent = extent or match.node.parent or match.node
        draft = SymbolDraft(kind, name, name_node, extent, scope, body, match.part("type"))
        draft.is_static = self._at(binding.node.start_byte).is_static
        draft.is_assigned = binding.role == "attribute"
        self.drafts[draft] = None
        return draft

    def _kind(self, scope: Scope, binding: Binding, member: bool) -> NodeKind | None:
        body, language = binding.body, self._captures.language
        if body and body.kind == "function":
            if body.has("variant"):
                return "field"
            if not member or self._marked(binding.node, "function"):
                return "property" if self._marked(binding.node, "property") else "function"
            if binding.name == language.protocols.construct or body.has("makes"):
                return "constructor"
            return "property" if self._marked(binding.node, "property") else "method"
        if body and body.kind in _KIND_OF_SCOPE:
            if body.has("module"):
                return "module"
            if self._marked(binding.node, "interface"):
                return "interface"
            return "enum" if self._marked(binding.node, "enum") else _KIND_OF_SCOPE[body.kind]
        if "returns" in binding.match.parts and binding.role == "member":
            return "method"
        if "unlisted" in binding.match.rule.settings or binding.name == "_":
            return None
        if self._marked(binding.node, "variable"):
            return "variable"
        if scope.kind == "file" and self._marked(binding.node, "field"):
            return "field"
        if scope.kind in TYPE_SCOPES or (member and scope.kind in ("function", "extension")):
            return "property" if self._marked(binding.node, "property") else "field"
        if scope.kind == "exports":
            value = binding.match.part("value")
            return None if not value or value.type in language.names else "variable"
        return "variable" if scope.kind in ("file", "namespace") else None

    def _merge(self, earlier: Binding, later: Binding) -> Binding | None:
        """Merge an overload signature with the next declaration, or two accessors.

        Return the redundant binding.
        """
        if not (earlier.body and later.body and earlier.body.kind == later.body.kind):
            return None
        if self._marked(earlier.node, "static") != self._marked(later.node, "static"):
            return None
        if self._marked(earlier.node, "property") and self._marked(later.node, "property"):
            is_setter = self._marked(earlier.node, "setter")
            kept, dropped = (later, earlier) if is_setter else (earlier, later)
        elif self._is_signature(earlier):
            later.overloads = earlier.overloads or [earlier.body]
            later.overloads += [later.body] * self._is_signature(later)
            kept, dropped = later, earlier
        elif later.body.has("clause") and len(earlier.body.parameters) == len(
            later.body.parameters
        ):
            kept, dropped = earlier, later
        else:
            return None
        if kept.symbol and dropped.symbol and kept.symbol is not dropped.symbol:
            kept.symbol.merged += [dropped.symbol, *dropped.symbol.merged]
            self.drafts.pop(dropped.symbol, None)
            for part in kept.symbol.merged:
                if part.body:
                    part.body.symbol = kept.symbol
        return dropped

    def _is_signature(self, binding: Binding) -> bool:
        is_bare = binding.body is not None and binding.body.has("signature")
        return is_bare or self._marked(binding.node, "signature")

    def _is_new_symbol(self, binding: Binding, previous: Binding) -> bool:
        """A redeclared function or class is a new symbol, unless assigned to a variable."""
        if binding.role == "declaration":
            return True
        is_variable = previous.symbol is not None and previous.symbol.kind in DATA_KINDS
        if self._captures.language.declarations_coexist:
            return not is_variable and binding.role not in ("attribute", "assignment")
        return binding.body is not None and binding.body.kind != "object" and not is_variable
