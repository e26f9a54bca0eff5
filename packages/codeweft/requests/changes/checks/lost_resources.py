"""Unchanged uses of a table, a column or a setting that a change removes."""

import re
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from codeweft.requests.changes.checks.migrations import MIGRATION
from codeweft.requests.changes.comparison import Comparison
from codeweft.requests.changes.declarations import Side
from codeweft.requests.changes.faults import Fault
from codeweft.requests.changes.replacements import may_be_replaced
from codeweft.store.graph.records import Link, Node
from codeweft_model.graph import RESOURCE_KINDS

_DEFAULT = re.compile(r"\$\{[^}]*:|\?\?|\|\||\bor\b|default|[\"'],", re.IGNORECASE)


def lost_resources(comparison: Comparison) -> Iterator[Fault]:
    before, after = comparison.before, comparison.after
    olds, news = (
        {node.qualified: node for node in side.graph.boundaries(RESOURCE_KINDS)}
        for side in (before, after)
    )
    added = {_place(n): n for name, n in news.items() if name not in olds}
    for name, old in olds.items():
        new = news.get(name)
        # A node outlasts its declaration while a use names it, and then stands at that use.
        if new and (new.path == old.path or _is_declared(after, new)):
            continue
        if (new or old.kind == "setting") and not _is_declared(before, old):
            continue
        successor = added.get(_place(old))
        why = f"renamed to {successor.name}" if successor else "removed"
        may_remain = not successor and old.kind != "setting" and _may_remain(comparison, old, news)
        for link in before.graph.links_to([old.number], ["accesses"]):
            is_use = not MIGRATION.search(link.path) and link.site != _site(old)
            if is_use and not (old.kind == "setting" and link.manner == "write"):
                for now in _unchanged(comparison, link, old):
                    is_sure = link.basis != "guess" and bool(
                        successor or _is_needed(before, old, link)
                    )
                    yield Fault(old, why, now, is_sure and not may_remain, is_gone=True)


def _place(node: Node) -> tuple[object, ...]:
    """What a resource shares with the one that it is renamed to."""
    table = node.qualified.rpartition(".")[0] if node.kind == "column" else ""
    return node.kind, node.path, node.line, table


def _may_remain(comparison: Comparison, lost: Node, resources: Mapping[str, Node]) -> bool:
    """Whether a table or a column may only have lost the declaration that we could read."""
    before, after = comparison.before, comparison.after
    if MIGRATION.search(lost.path or "") and lost.path not in after.graph.files():
        return True  # to delete a migration drops nothing
    declared = before.graph.links_to([lost.number], ["accesses"])
    users = before.context.nodes(link.source for link in declared if link.site == _site(lost))
    if owners := [node for node in users if node.kind in ("class", "field", "property")]:
        return any(comparison.now(each) or may_be_replaced(comparison, each) for each in owners)
    table = resources.get(before.context.node(lost.parent).qualified) if lost.parent else None
    return table is not None and all(each.parent != table.number for each in resources.values())


def _site(node: Node) -> tuple[str | None, int | None, int | None]:
    return node.path, node.line, node.column


def _is_declared(side: Side, node: Node) -> bool:
    links = side.graph.links_to([node.number], ["accesses"])
    return not any(link.site == _site(node) for link in links)


def _is_needed(side: Side, resource: Node, use: Link) -> bool:
    """The environment may still supply a variable, and a reader may have a default."""
    if resource.kind != "setting":
        return True
    return "." in resource.name and not _DEFAULT.search(side.line(use))


def _unchanged(comparison: Comparison, link: Link, resource: Node) -> Iterator[Link]:
    """The use in the new revision, if its line still stands and names nothing else of the kind."""
    before, after = comparison.before, comparison.after
    was = before.context.node(link.source)
    source = comparison.now(was) if was.family else None
    if not (source and source.path):
        return
    text, code = before.line(link), after.texts.of(source).code
    same = [n for n in source.span if n <= len(code) and code[n - 1].strip() == text]
    # `SELECT *` and a model's field reach a column without naming it.
    name = re.escape(
        resource.name.rpartition(".")[2] if resource.kind == "column" else resource.name
    )
    if not same or not re.search(rf"\b{name}\b", text, re.IGNORECASE):
        return
    line = min(same, key=lambda n: abs(n - source.span.start - link.line + was.span.start))
    links = after.graph.links_from([source.number], ["accesses"])
    targets = after.context.nodes(each.target for each in links if each.line == line)
    earlier = before.graph.links_from([was.number], ["accesses"])
    reached = before.context.nodes(each.target for each in earlier if each.line == link.line)
    # A model's field keeps its name when its column gets another.
    known = {node.qualified for node in reached}
    if all(each.qualified in known for each in targets if each.kind == resource.kind):
        yield replace(link, source=source.number, path=source.path, line=line)
