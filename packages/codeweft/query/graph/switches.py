"""Switches over an enum, sealed type or union that are not checked for exhaustiveness."""

import re
from collections.abc import Collection, Iterator
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from codeweft.query.context import QueryContext
from codeweft.query.graph.traversal import with_members
from codeweft.query.records import Data, Relation
from codeweft.query.source_text import Texts
from codeweft.store.graph.records import Link, Node
from codeweft_model.graph import CALLABLE_KINDS, DATA_KINDS, TYPE_KINDS, EdgeKind

_NAMES: tuple[EdgeKind, ...] = ("references", "type_ref")
_LABELS: tuple[EdgeKind, ...] = ("accesses", *_NAMES)
_INHERITS: tuple[EdgeKind, ...] = ("extends", "implements")
_STRING_TYPE = re.compile(r"""\??:\s*["'`]([^"'`]*)["'`]""")
_KEYED_STRING = re.compile(r"""(?:(\w+)\??:\s*)?["']([^"'\n]*)["']""")
_STRING_LABEL = re.compile(r"""\bcase\s*["'`]([^"'`]*)""")


class Switch(Data, frozen=True):
    """The switches over one type in one symbol.

    The sites are their arms, or else their subjects.
    """

    relation: Relation
    over: str
    missing: list[str]  # the variants that have no arm


class _Found(NamedTuple):
    owner: Node
    links: list[Link]
    family: Node
    missing: list[str]
    lacks: Collection[Node] = ()  # the missing variants that are symbols

    def switch(self, context: QueryContext) -> Switch:
        labels = list(dict.fromkeys(self.missing))
        return Switch(context.relation(self.owner, self.links), self.family.name, labels)


def switches(context: QueryContext, node: Node) -> list[Switch]:
    """The switches over a type or, if there are none, over the types that it is a variant of."""
    return [
        each.switch(context) for each in _over(context, node) or _over_parent_types(context, node)
    ]


def switches_missing(context: QueryContext, variants: list[Node]) -> list[Switch]:
    found = {
        (each.owner, each.family): each
        for variant in variants
        for each in _over_parent_types(context, variant)
        if variant in each.lacks
    }
    return [each.switch(context) for each in found.values()]


def _over_parent_types(context: QueryContext, variant: Node) -> list[_Found]:
    graph, number = context.graph, [variant.number]
    if variant.kind in DATA_KINDS:
        numbers = [variant.parent or variant.file]
        numbers += (link.target for link in graph.links_from(number, ["type_ref"]))
    elif variant.kind in TYPE_KINDS:
        numbers = [link.target for link in graph.links_from(number, _INHERITS)]
        numbers += (link.source for link in graph.links_to(number, _NAMES))
    else:
        return []
    families = context.nodes(dict.fromkeys(numbers))
    return [
        found
        for family in families
        if variant in _variants(context, family)
        for found in _over(context, family)
    ]


def _over(context: QueryContext, family: Node) -> list[_Found]:
    variants = _variants(context, family)
    found = [*_by_variant(context, family, variants), *_by_tag(context, family, variants)]
    found = found or list(_by_strings(context, family))
    return sorted(found, key=lambda each: each.owner.role != "source")


def _by_variant(context: QueryContext, family: Node, variants: list[Node]) -> Iterator[_Found]:
    """Switches whose arms name the variants."""
    links = context.graph.links_to((each.number for each in variants), _LABELS)
    for owner, arms in context.by_end((e for e in links if e.manner == "case"), False).items():
        labelled = context.nodes(arm.target for arm in arms)
        are_types = any(each.kind in TYPE_KINDS for each in labelled)
        alike = (each for each in variants if (each.kind in TYPE_KINDS) == are_types)
        lacks = [each for each in alike if not _is_covered(context, each, labelled)]
        yield _Found(owner, arms, family, [each.name for each in lacks], lacks)


def _by_tag(context: QueryContext, family: Node, variants: list[Node]) -> Iterator[_Found]:
    """Switches on a discriminant: a field with a different string literal type in each variant."""
    tags = {
        field: (variant, literal[1])
        for variant in (variants if family.kind == "type" else ())
        for field in with_members(context, variant)
        if field.kind == "field" and (literal := _STRING_TYPE.fullmatch(field.signature))
    }
    links = context.graph.links_to((field.number for field in tags), ["accesses"])
    for owner, own in context.by_end((e for e in links if e.manner == "subject"), False).items():
        names = {field.name for field in context.nodes(link.target for link in own)}
        handled = set(_STRING_LABEL.findall(_code(context, owner)))
        labels = (tag for field, tag in tags.items() if field.name in names)
        lacks = {variant: f'"{tag}"' for variant, tag in labels if tag not in handled}
        yield _Found(owner, own, family, list(lacks.values()), lacks)


def _by_strings(context: QueryContext, family: Node) -> Iterator[_Found]:
    """Guess the switches over a union of strings from the case labels in the union's users."""
    strings = _KEYED_STRING.findall(_code(context, family)) if family.kind == "type" else []
    uses = context.graph.links_to([family.number], ["type_ref"]) if len(strings) > 1 else []
    for owner, links in context.by_end(uses, forward=False).items():
        handled = set(_STRING_LABEL.findall(_code(context, owner)))
        keys = {key for key, string in strings if string in handled}
        if keys and owner.kind in CALLABLE_KINDS:
            missing = [
                f'"{string}"' for key, string in strings if key in keys and string not in handled
            ]
            yield _Found(owner, [replace(links[0], basis="guess")], family, missing)


def _code(context: QueryContext, node: Node) -> str:
    return "\n".join(Texts(context).of(node).code_of(node)) if node.path else ""


def _is_covered(context: QueryContext, variant: Node, labelled: list[Node]) -> bool:
    above = (base for level in context.ancestors([variant.number]) for base in level)
    return variant in labelled or any(base in labelled for base in above)


def _variants(context: QueryContext, family: Node) -> list[Node]:
    """The variants of a type: its constants, its subtypes, or the members of a union."""
    graph, number = context.graph, [family.number]
    if family.path is None or family.kind not in TYPE_KINDS | {"variable"}:
        return []
    inside = [node for node in with_members(context, family) if node.parent == family.number]
    found = [node for node in inside if node.kind in ("field", "variable")]
    found += context.nodes(link.source for link in graph.links_to(number, _INHERITS))
    if family.kind in ("type", "variable"):
        named = context.nodes(link.target for link in graph.links_from(number, _NAMES))
        types = [node for node in named if node.kind in TYPE_KINDS]
        found += types if len(set(types)) > 1 else ()
    for user in context.nodes(link.source for link in graph.links_to(number, ["type_ref"])):
        if family.kind == "type" and user.is_top_level and user.signature.strip() == family.name:
            found += [user, *_continuing(context, user)]
    return list(dict.fromkeys(found))


def _continuing(context: QueryContext, constant: Node) -> Iterator[Node]:
    """The following constants that take this one's type implicitly, as in a Go `iota` block."""
    text = Texts(context).of(constant)
    below = (n for n in context.graph.in_file(constant) if n.span.start >= constant.span.stop)
    return takewhile(lambda node: "".join(text.code_of(node)).strip() == node.name, below)
