"""The dotted names of a file's namespaces, in a language whose files share them."""

import posixpath

from codeweft_model.facts import folder_space
from codeweft_sitter.extract.scopes.scope_tree import TYPE_SCOPES, Scope, Scopes
from codeweft_sitter.extract.syntax.captures import Captures, children


def name_namespaces(captures: Captures, scopes: Scopes, path: str) -> str:
    """Give each namespace its dotted name. Return the file's declared package."""
    clauses = captures.in_order("note.package")
    if clauses and "chained" not in clauses[0].rule.settings:
        clauses = clauses[:1]
    package = ".".join(part for match in clauses for part in captures.parts_of(match.node))
    if captures.language.shared_namespaces == "folder":
        scopes.file.space = folder_space(posixpath.dirname(path), package)
    if captures.language.shared_namespaces != "declared":
        return package
    scopes.file.space = package
    names = {scopes.file: package}
    for scope in scopes.all:
        is_named = scope.kind == "namespace" or scope.kind in TYPE_SCOPES
        if is_named and scope.parent in names:
            name = scope.part("name")
            parts = [names[scope.parent], *(captures.parts_of(name) if name else ())]
            parts = parts[1:] if parts[1:2] == [""] else parts
            names[scope] = ".".join(filter(None, parts[:1] if scope.has("nameless") else parts))
            if scope.kind == "namespace" or scope.has("partial"):
                generics = children(scope.part("generics"))
                scope.space = names[scope] + (f"`{len(generics)}" if generics else "")
    scopes.main = _package_namespaces(scopes)
    return scopes.main[-1].space or "" if scopes.main else package


def _package_namespaces(scopes: Scopes) -> list[Scope]:
    """The namespaces that only act as a package clause, outermost first."""
    found: list[Scope] = []
    parent = scopes.file
    while True:
        inner = [each for each in scopes.all if each.parent is parent and each.match]
        named = [each for each in inner if each.kind == "namespace" and each.space != parent.space]
        if any(each.has("module") for each in named):
            return found
        if len({each.space for each in named}) != 1 or (found and len(inner) > len(named)):
            return found
        found += named
        parent = named[0]
