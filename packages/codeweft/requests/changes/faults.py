"""A site that a change breaks or may break, with the reason, and such sites as `Break` records."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from codeweft.query.graph.traversal import MODULES
from codeweft.query.records import cite
from codeweft.requests.changes.comparison import Comparison
from codeweft.requests.changes.records import Break
from codeweft.requests.changes.replacements import may_be_replaced
from codeweft.store.graph.records import Link, Node


class Fault(NamedTuple):
    subject: Node  # what the site does not fit; of the old revision if `is_gone`
    why: str
    link: Link  # its site and source are in the new revision
    is_sure: bool = True
    is_gone: bool = False


def unresolved(comparison: Comparison) -> Iterator[Fault]:
    """The references that no longer resolve."""
    is_replaced = cache(partial(may_be_replaced, comparison))
    for link in comparison.broken:
        target = comparison.before.context.node(link.target)
        fault = gone(comparison, target, link)
        # If a member is still there, it is the type of its receiver that is no longer known.
        is_kept = target.owner and link.kind not in MODULES and _is_kept(comparison, target)
        yield fault._replace(is_sure=False) if is_kept or is_replaced(target) else fault


def _is_kept(comparison: Comparison, member: Node) -> bool:
    now = comparison.now(member)
    return bool(
        now and (now.id, now.signature) == (member.id, member.signature) and not now.is_prototype
    )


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
