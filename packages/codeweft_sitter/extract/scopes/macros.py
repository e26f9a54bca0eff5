"""Functions and tests that a macro declares, as in `COMMAND(quit) { … }`."""

import re

from codeweft_sitter.extract.scopes.scope_tree import Scope, Scopes
from codeweft_sitter.extract.syntax.captures import Captures, children

_BEFORE_PARAMETERS = re.compile(r"(\w+(?:\s*##\s*\w+)*)\s*\([^()]*\)\s*$")


def declared_by_macro(captures: Captures, scopes: Scopes, function: Scope) -> str | None:
    """The name that the macro gives the function, if its expansion ends with a function header."""
    used, argument = function.part("macro"), function.part("name")
    if not (used and argument) or function.has("tests"):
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


def keep_test_macros(captures: Captures) -> None:
    """Of the macro calls that may declare tests, keep as scopes those that do.

    The setting `tests` is a text in such a macro. One from another file is judged by its name.
    """
    scopes = captures.table("scope")
    if not (calls := [each for each in scopes.values() if "tests" in each.rule.settings]):
        return
    named = (each for each in scopes.values() if "name" in each.parts and "macro" not in each.parts)
    defined = {captures.text(each["name"]): each.node for each in named}
    for call in calls:
        name, sign = captures.text(call["macro"]), call.rule.settings["tests"] or ""
        if not (sign in captures.text(defined[name]) if name in defined else "test" in name):
            del scopes[call.node.id]


def test_name(captures: Captures, call: Scope) -> str:
    """A label for the tests of a macro call. It is no identifier: a runner may not know it."""
    macro, first = (call.part(each) or call.node for each in ("macro", "name"))
    word = re.search(r"\w{1,60}", captures.text(first))
    return f"{captures.text(macro)}! {word[0] if word else ''}".strip()
