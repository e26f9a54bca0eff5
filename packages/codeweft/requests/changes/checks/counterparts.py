"""The fields in another language that mirror one which a change renames or removes.

A client and its server each declare the same JSON, and nothing but the names links them.
"""

import re
from collections import Counter
from collections.abc import Iterator

from codeweft.query.search.query_text import words_of
from codeweft.requests.changes.comparison import Comparison
from codeweft.requests.changes.declarations import Entity, Side
from codeweft.requests.changes.faults import Fault
from codeweft.store.graph.records import Link, Node
from codeweft_model.graph import TYPE_KINDS

_QUOTED_NAME = re.compile(r"""(?<=["'])\w+(?=["',])""")  # as in `json:"name,omitempty"`
_MIN_SHARED = 3  # fields, if two types are not named alike


def counterparts(comparison: Comparison) -> Iterator[Fault]:
    after = comparison.after
    for _, was, now in (origin.difference for origin in comparison.origins):
        if not (was and was.parent and was.node.kind == "field" and was.node.role == "source"):
            continue
        kept = _spellings(after, now.node) if now else Counter[str]()
        for name in sorted(_spellings(comparison.before, was.node) - kept):
            for other in after.graph.named(name):
                is_foreign = other.family not in (was.node.family, None) and other.role == "source"
                is_field = (other.name, other.kind) == (name, "field")
                if is_foreign and is_field and _mirrors(after, other, was.parent):
                    place = other.path or "", other.line or 1, other.column or 1
                    link = Link("accesses", other.number, was.node.number, *place, "guess")
                    why = f"{was.node.owner} has no field {name}"
                    yield Fault(was.node, why, link, is_sure=False, is_gone=True)


def _spellings(side: Side, field: Node) -> Counter[str]:
    """The names that it may have in JSON: its own, and those in its tags or annotations."""
    lines = side.texts.of(field).code[field.span.start - 1 : field.span.stop - 1]
    quoted = _QUOTED_NAME.findall("\n".join(lines))
    own = {field.name, field.name[0].lower() + field.name[1:]}
    return Counter([*quoted, *own.difference(quoted)])


def _mirrors(side: Side, field: Node, owner: Entity) -> bool:
    """Whether a field's type has this one's name, or mostly the same fields."""
    holder = side.context.node(field.parent or field.file)
    if holder.kind not in TYPE_KINDS or owner.node.kind not in TYPE_KINDS:
        return False
    siblings = (n for n in side.graph.in_file(side.context.node(field.file)) if n.kind == "field")
    theirs = {_plain(each) for each in siblings if each.parent == holder.number}
    ours = {_plain(each.node) for each in owner.children if each.node.kind == "field"}
    least = max(_MIN_SHARED, len(theirs | ours) / 2)
    return _plain(holder) == _plain(owner.node) or len(theirs & ours) >= least


def _plain(node: Node) -> str:
    return "".join(words_of(node.name))
