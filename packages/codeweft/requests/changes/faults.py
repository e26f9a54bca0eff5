"""A site that a change breaks or may break, with the reason, and such sites as `Break` records."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codeweft.query.graph.traversal import MODULES
from codeweft.query.records import cite
from codeweft.requests.changes.comparison import Comparison
from codeweft.requests.changes.records import Break
from codeweft.store.graph.records import Link, Node

_WORD = re.compile(r"\w+|\*")


class Fault(NamedTuple):
    subject: Node  # what the site does not fit; of the old revision if `is_gone`
    why: str
    link: Link  # its site and source are in the new revision
    is_sure: bool = True
    is_gone: bool = False


def unresolved(comparison: Comparison) -> Iterator[Fault]:
    """The references that no longer resolve."""
    for link in comparison.broken:
        target = comparison.before.context.node(link.target)
        fault = gone(comparison, target, link)
        is_removed = target not in comparison.successors
        yield (
            fault._replace(is_sure=False)
            if is_removed and _is_replaced(comparison, target)
            else fault
        )


def _is_replaced(comparison: Comparison, removed: Node) -> bool:
    """Whether code that is not indexed, such as a generated module, may now declare a symbol."""
    after = comparison.after
    owner = comparison.before.context.node(removed.parent) if removed.parent else None
    if not owner or not (now := comparison.now(owner)) or now.id != owner.id:
        return removed.kind == "field"
    if owner.kind == "file":
        imports = (site for site in after.graph.open_sites_in(now) if site.kind in MODULES)
        lines = {after.line(site) for site in imports}
        old = {line.strip() for line in comparison.before.texts.of(owner).code}
        return any({"*", removed.name} & {*_WORD.findall(line)} for line in lines - old)
    if now.kind != "type":
        return False
    file = after.graph.files_at([now.path or ""])[now.path or ""]
    has_members = any(node.parent == now.number for node in after.graph.in_file(file))
    return not has_members or bool(after.graph.open_sites_from([now.number]))


def gone(comparison: Comparison, target: Node, link: Link) -> Fault:
    successor = comparison.successors.get(target)
    if not successor:
        is_kept = comparison.after.graph.nodes([target.number]).get(target.number) == target
        why = "no longer reachable by this name" if is_kept else "removed"
    elif successor.name != target.name:
        why = f"renamed to {successor.name}"
    elif (successor.path, successor.owner) != (target.path, target.owner):
        why = f"moved to {successor.id}"
    elif successor.is_prototype and not target.is_prototype:
        why = "its definition was removed"
    elif successor.signature != target.signature:
        why = f"now takes {successor.signature}"
    else:
        why = "no longer reachable by this name"
    return Fault(target, why, link, link.basis != "guess", is_gone=True)


def distinct(faults: Iterable[Fault]) -> list[Fault]:
    """The first sure fault at each site. A line with one needs no unsure fault."""
    every = list(faults)
    sure: dict[tuple[str, int, int], list[Fault]] = defaultdict(list)
    for each in (fault for fault in every if fault.is_sure):
        first = sure[each.link.site]
        if not first or (first[0].is_gone == each.is_gone and first[0].subject != each.subject):
            first.append(each)
    lines = {site[:2] for site in sure}
    unsure = [each for each in every if not each.is_sure and each.link.site[:2] not in lines]
    return [*(each for found in sure.values() for each in found), *unsure]


def breaks(comparison: Comparison, faults: Iterable[Fault]) -> list[Break]:
    context, found = comparison.after.context, []
    groups: dict[tuple[Node, str, bool], list[Link]] = defaultdict(list)
    for fault in faults:
        groups[fault.subject, fault.why, fault.is_gone].append(fault.link)
    for (subject, why, is_gone), links in groups.items():
        users = context.by_end(links, forward=False)
        ranked = sorted(users, key=lambda user: (user.role != "source", user.kind == "file"))
        relations = [context.relation(user, users[user]) for user in ranked]
        found.append(Break(cite(subject), relations, why, is_gone))
    return sorted(found, key=lambda each: each.symbol.kind in ("file", "package"))
