"""Functions whose header is a macro of the same file, as in `COMMAND(quit) { … }`."""

import re

from codeweft_sitter.extract.scopes.scope_tree import Scope, Scopes
from codeweft_sitter.extract.syntax.captures import Captures, children

_BEFORE_PARAMETERS = re.compile(r"(\w+(?:\s*##\s*\w+)*)\s*\([^()]*\)\s*$")


def declared_by_macro(captures: Captures, scopes: Scopes, function: Scope) -> str | None:
    """The name that the macro gives the function, if its expansion ends with a function header."""
    used, argument = function.part("macro"), function.part("name")
    if not (used and argument):
        return None
    _, bindings = scopes.file.declaring(captures.text(used))
    macro = bindings[-1].body if bindings else None
    if not (macro and (body := macro.part("body"))):
        return None
    parameters = list(map(captures.text, children(macro.node.child_by_field_name("parameters"))))
    header = _BEFORE_PARAMETERS.search(captures.text(body)[-300:])
    pieces = [each.strip() for each in header[1].split("##")] if header else []
    if len(parameters) != 1 or parameters[0] not in pieces:
        return None
    return "".join(captures.text(argument) if each in parameters else each for each in pieces)
