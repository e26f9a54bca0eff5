"""The name and kind of each parameter of a signature."""

from typing import cast

from codeweft_model.expressions import Formal, ParameterKind
from codeweft_sitter.extract.syntax.captures import Captures, Match


def formals(captures: Captures, parameters: list[Match]) -> tuple[Formal, ...]:
    syntax = captures.language.values
    usual: ParameterKind = "either" if syntax.named_arguments else "positional"
    keyword_only = [(m.node.start_byte, m["within"].end_byte) for m in _separators(captures, "*")]
    positional_only = [
        (m["within"].start_byte, m.node.end_byte) for m in _separators(captures, "/")
    ]
    found: list[Formal] = []
    for match in parameters:
        settings, node = match.rule.settings, match.part("name") or match.node
        kind = "rest" if "variadic" in settings else usual
        if any(start < node.start_byte < end for start, end in keyword_only):
            kind = "keyword" if kind == usual else kind
        elif any(start < node.start_byte < end for start, end in positional_only):
            kind = "positional"
        if note := captures.table("note.parameter").get(node.id):
            kind = cast(ParameterKind, note.rule.settings["kind"])
        if kind == "rest" and syntax.named_arguments:
            usual = "keyword"
        name = captures.name(match.part("label") or node).lstrip("$")
        is_optional = "default" in match.parts or bool(settings.keys() & {"optional", "variadic"})
        has_name = name.isidentifier() and "unnamed" not in settings
        found.append(Formal(name if has_name else "", kind, is_optional))
    return tuple(found)


def _separators(captures: Captures, mark: str) -> list[Match]:
    return [m for m in captures.table("note.separator").values() if captures.text(m.node) == mark]
