"""Find the bindings in a file that a name refers to at a given position."""

from bisect import bisect_right

from codeweft_model.expressions import ExpectedKind
from codeweft_sitter.extract.scopes.reaching_definitions import ReachingDefinitions
from codeweft_sitter.extract.scopes.scope_tree import (
    MEMBER_SCOPES,
    TYPE_SCOPES,
    Binding,
    Scope,
    Scopes,
)
from codeweft_sitter.extract.syntax.captures import Captures

NO_BINDINGS: tuple[list[Binding], list[Binding]] = [], []
_UNORDERED = ("declaration", "import", "generic")  # visible throughout their scope


class BindingLookup:
    def __init__(self, captures: Captures, scopes: Scopes) -> None:
        self._language = captures.language
        self._scopes = scopes
        self.flow = ReachingDefinitions(captures)
        # Any other name has a single binding in the file, or is defined elsewhere.
        self.needs_lookup = {
            name
            for scope in self._scopes.all
            for table in (scope.names, scope.members if self._sees_members(scope) else {})
            for name, bindings in table.items()
            if scope.parent
            or len(bindings) > 1
            or bindings[0].is_lexical
            or self._language.sequential_scoping
        }

    def find(
        self, name: str, wants: ExpectedKind, byte: int
    ) -> tuple[list[Binding], list[Binding]]:
        """The bindings of a name that reach a byte, and all that their scope has.

        Both are empty for a name that is left to the resolver.
        """
        if self._language.sequential_scoping:
            found = self.last_above(name, wants, byte)
            return found, found
        if self._language.declarations_coexist:
            return self._find_declared(name, wants, byte)
        scope: Scope | None = self._scopes.at(byte)
        is_nested = False
        while scope:
            if bindings := scope.names.get(name):
                if scope.kind == "file" and (is_nested or len(bindings) == 1):
                    break
                flow = self.flow.captured if is_nested else self.flow.reaching
                if found := flow(bindings, byte) or _hoisted(bindings):
                    return found, bindings
            elif not is_nested and name in scope.members and self._sees_members(scope):
                declared = [b for b in scope.members[name] if b.role != "attribute"]
                if found := self.flow.reaching(declared, byte):
                    return found, declared
            is_nested = is_nested or (scope.kind == "function" and byte >= scope.body_start)
            scope = scope.parent
        return NO_BINDINGS

    def _find_declared(
        self, name: str, wants: ExpectedKind, byte: int
    ) -> tuple[list[Binding], list[Binding]]:
        """Like `find`, for languages where order matters only for variables."""
        is_closed = False
        in_method = False
        for scope in self._scopes.at(byte).outward():
            bindings = [
                each for each in scope.names.get(name, ()) if _is_expected_kind(each, wants, byte)
            ]
            if is_closed:
                bindings = [each for each in bindings if each.role in _UNORDERED]
            if in_method and name in scope.members:  # the member shadows a parameter of its type
                bindings = [b for b in bindings if "inner" not in b.match.rule.settings]
            is_closed = is_closed or scope.has("closed")
            in_method = scope.kind == "function" and scope.holder is not None
            is_shared = not scope.parent or (scope.space is not None and _declarations(bindings))
            if any(each.is_lexical and each.effective <= byte for each in bindings):
                bindings = [each for each in bindings if each.role not in _UNORDERED]
            elif is_shared and not _are_unlisted(bindings):
                break  # other files may declare the same name
            if scope.kind == "namespace" and bindings:
                return bindings, bindings
            variables = [each for each in bindings if each.role not in _UNORDERED]
            if found := self.flow.reaching(variables, byte) if variables else None:
                return found, variables
            if others := [each for each in bindings if each.role in _UNORDERED]:
                return others, others
            if self._language.implicit_this and byte >= scope.body_start:
                members = scope.members.get(name, ()) if scope.kind in MEMBER_SCOPES else ()
                if any(_is_expected_kind(each, wants, byte) for each in members):
                    break
        return NO_BINDINGS

    def last_above(self, name: str, wants: ExpectedKind, byte: int) -> list[Binding]:
        for scope in self._scopes.at(byte).outward():
            bindings = scope.names.get(name, [])
            for position in reversed(
                range(bisect_right(bindings, byte, key=lambda b: b.effective))
            ):
                each = bindings[position]
                if is_type(each) == (wants == "type") and _is_expected_kind(each, wants, byte):
                    return [each]
        return []

    def _sees_members(self, scope: Scope) -> bool:
        return self._language.class_body_sees_members and scope.kind in TYPE_SCOPES


def _is_expected_kind(binding: Binding, wants: ExpectedKind, byte: int) -> bool:
    """Whether a binding is of the expected kind. An import cannot refer to itself."""
    if binding.role == "import":
        return not binding.match.node.start_byte <= byte < binding.match.node.end_byte
    kind = binding.body.kind if binding.body and binding.role == "declaration" else ""
    if wants in ("type", "term"):
        return (binding.role == "generic" or kind not in ("", "function")) == (wants == "type")
    return kind == "function" if wants == "function" else wants != "value" or kind != "function"


def _are_unlisted(bindings: list[Binding]) -> bool:
    """Whether these are a script's variables, which other files cannot see."""
    return bool(bindings) and "unlisted" in bindings[0].match.rule.settings


def is_type(binding: Binding) -> bool:
    """Whether a binding is a type or a module, as opposed to a value."""
    is_value = not binding.body or binding.body.kind == "function"
    return not is_value or binding.role in ("import", "generic")


def _declarations(bindings: list[Binding]) -> list[Binding]:
    return [binding for binding in bindings if binding.role != "import"]


def _hoisted(bindings: list[Binding]) -> list[Binding]:
    return [binding for binding in bindings if binding.role == "declaration"]
