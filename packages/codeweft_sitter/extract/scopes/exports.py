"""A file's exports, in languages with explicit exports."""

from codeweft_sitter.extract.scopes.scope_tree import Binding, NestedRanges, Scopes
from codeweft_sitter.extract.syntax.captures import Captures, Match, children


def record_exports(captures: Captures, scopes: Scopes) -> None:
    """`export const a = 1` both declares and exports; `export { a }` makes `a` public."""
    spans = ((*match.node.byte_range, match) for match in captures.in_order("note.export"))
    export_at = NestedRanges[Match | None](None, spans).at
    pending: list[Binding] = []
    for name, bindings in scopes.file.names.items():
        declared = (b for b in bindings if b.role != "assignment")
        for export in filter(None, (export_at(b.node.start_byte) for b in declared)):
            if "unnamed" in export.rule.settings:  # `export default` does not export the name
                pending += bindings
            else:
                scopes.exports.members.setdefault(name, bindings)
    pending += (binding for bindings in scopes.exports.members.values() for binding in bindings)
    seen: set[Binding] = set()
    while pending:
        binding = pending.pop()
        if binding in seen:
            continue
        seen.add(binding)
        value = binding.match.part("value")
        if binding.symbol:
            binding.symbol.exported = True
        elif value and value.type in captures.language.names:
            pending += scopes.file.names.get(captures.text(value), ())
        if binding.body and binding.body.kind == "object":
            pending += (members[0] for members in binding.body.members.values())


def listed_names(captures: Captures) -> list[str] | None:
    """The names in a list such as `__all__`, if it is written once and holds only strings."""
    lists = captures.in_order("note.listed")
    if len(lists) != 1 or not (value := lists[0].part("value")):
        return None
    items = children(value)
    if any(item.type not in captures.language.literals for item in items):
        return None
    return [captures.text(item).strip("'\"") for item in items]
