"""A file as a tree of declarations, each with its own lines of code."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from codeweft.index.revision import Revision
from codeweft.query.context import QueryContext
from codeweft.query.source_text import Bigrams, Text, Texts, bigrams
from codeweft.store.graph.records import Link, Node
from codeweft_model.graph import CALLABLE_KINDS, RESOURCE_KINDS

_WORD = re.compile(r"\w")


class Entity:
    """A symbol or a file. Declarations inside a function count as part of that function."""

    def __init__(self, node: Node, parent: "Entity | None", text: Text) -> None:
        self.node = node
        self.parent = parent
        self.children: list[Entity] = []
        self.head = ""  # what precedes the name: decorators, modifiers, perhaps a type
        self.lines: list[str] = []  # without comments, blank lines and those of its children
        self.imports: list[str] = []
        self._text = text

    @cached_property
    def bigrams(self) -> Bigrams:
        """The token bigrams of its code, with its children and without its name."""
        return bigrams(self._text.code_of(self.node), self.node.name)

    @property
    def code(self) -> str:
        # The last item of a list gains a comma when another is added.
        return textwrap.dedent("\n".join(self.lines)).rstrip(",;")

    def descendants(self) -> Iterator["Entity"]:
        for child in self.children:
            yield child
            yield from child.descendants()


class Side:
    """One of the two revisions that are compared."""

    def __init__(self, context: QueryContext, revision: Revision) -> None:
        self.context = context.about(revision.graph)
        self.graph = revision.graph
        self.texts = Texts(self.context, revision.folders)

    def entity(self, file: Node, other: "Side") -> Entity:
        text = self.texts.of(file)
        root = Entity(file, None, text)
        entities = {file.number: root}
        for node in self.graph.in_file(file, resources=True):
            if node.kind == "setting":  # it stands at one of its uses, which declares nothing
                continue
            if node.is_prototype and other.defines(node):  # the other revision has no node for it
                continue
            parent = entities.get(node.parent or 0)
            stands_alone = node.is_test or node.kind == "route"
            if stands_alone or (parent and parent.node.kind not in CALLABLE_KINDS):
                entities[node.number] = Entity(node, parent or root, text)
                (parent or root).children.append(entities[node.number])
        imports = {link.line for link in self.graph.links_in(file, ["imports"])}
        imports |= {site.line for site in self.graph.open_sites_in(file) if site.kind == "imports"}
        _assign_lines(text.code, root, imports)
        return root

    def line(self, link: Link) -> str:
        """The code on a site's line, without its indentation."""
        return "".join(self.texts.at(link.path).code[link.line - 1 : link.line]).strip()

    def defines(self, prototype: Node) -> bool:
        same = [n for n in self.graph.named(prototype.name) if n.qualified == prototype.qualified]
        return bool(same) and not any(node.is_prototype for node in same)


def _assign_lines(code: list[str], root: Entity, imports: set[int]) -> None:
    """Give each line to the innermost entity around it, or split it among those declared on it."""
    owners = [root] * (len(code) + 1)
    declared: dict[int, list[Entity]] = defaultdict(list)
    for entity in sorted(root.descendants(), key=lambda each: -len(each.node.span)):
        node, first = entity.node, entity.node.span.start
        if first > len(code) or node.kind in RESOURCE_KINDS:
            continue
        if node.kind == "route" and node.span == owners[first].node.span:
            continue
        if node.kind != "field" or owners[first].node.kind not in CALLABLE_KINDS:
            owners[first : node.span.stop] = [entity] * len(owners[first : node.span.stop])
            declared[node.line or 0].append(entity)
    for number, line in enumerate(code, 1):
        owner = owners[number]
        if here := declared.get(number):
            _split(line, sorted(here, key=lambda entity: entity.node.column or 0))
        elif owner is root and number in imports:
            root.imports.append(line.strip())
        elif line and (owner is not root or _WORD.search(line)):
            owner.lines.append(line)


def _split(line: str, entities: list[Entity]) -> None:
    first, *others = entities
    first.head = "".join("".join([*first.lines, line[: (first.node.column or 1) - 1]]).split())
    starts = [0, *((entity.node.column or 1) - 1 for entity in others)]
    for entity, start, end in zip(entities, starts, [*starts[1:], None], strict=True):
        entity.lines.append(line[start:end].rstrip(" ,;}") if others else line)
