"""The names in a destructuring pattern such as `a, (b, *c)`, and the access path to each."""

from collections.abc import Iterator

from tree_sitter import Node

from codeweft_sitter.extract.syntax.captures import Captures, children

# An access path from a value to a part of it. A step is a member, an index, or a position among
# the parameters of a variant or of a constructor (of a given type or the value's type).
Step = str | int | tuple[str | Node | None, int]
Steps = tuple[Step, ...]

UNTRACKED = -1  # a step that we do not follow, such as to `*rest`
ARRAY = -2  # from a type to an array of it
WHOLE = -3  # as a position in a variant: the variant itself, if the value has one of that name
_MAX_DEPTH = 8


def unpack(captures: Captures, node: Node, steps: Steps) -> Iterator[tuple[Node, Steps]]:
    form = captures.forms.get(node.id)
    is_name = node.type in captures.language.names or (not form and node.child_count == 0)
    if is_name and not (form and form.rule.role in ("opaque", "member")):
        yield node, steps
    if not form or len(steps) > _MAX_DEPTH:
        return
    match form.rule.role:
        case "tuple":
            items = children(node)
            is_single = len(items) == 1 and "collapses" in form.rule.settings
            is_untracked = False
            for position, item in enumerate(items):
                is_untracked = is_untracked or captures.form_of(item) == "rest"
                step = () if is_single else (UNTRACKED if is_untracked else position,)
                yield from unpack(captures, item, steps + step)
        case "record":
            if made := form.part("name"):
                steps = (*steps, (captures.text(captures.last_name(made)), WHOLE))
            for item in (each for each in children(node) if each != made):
                shorthand = (captures.text(item),) if item.child_count == 0 else ()
                yield from unpack(captures, item, steps + shorthand)
        case "field":
            yield from unpack(captures, form["value"], (*steps, captures.text(form["name"])))
        case "variant":
            name, label = form["name"], captures.text(captures.last_name(form["name"]))
            items = form.parts.get("argument") or children(form.part("arguments") or node)
            items = [each for each in items if captures.form_of(each) != "absent"]
            for position, item in enumerate(each for each in items if each != name):
                yield from unpack(captures, item, (*steps, (label, position)))
        case "unpacked":
            made = form.part("type")
            for position, item in enumerate(each for each in children(node) if each != made):
                yield from unpack(captures, item, (*steps, (made, position)))
        case "array":
            yield from unpack(captures, form["value"], (*steps, ARRAY))
        case "either":
            yield from unpack(captures, children(node)[0], steps)
        case "same":
            yield from unpack(captures, form["value"], steps)
        case "rest":
            yield from unpack(captures, form["value"], (*steps, UNTRACKED))
