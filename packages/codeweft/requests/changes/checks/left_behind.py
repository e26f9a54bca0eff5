"""Code that still resolves, but that a change has left behind: overrides, callers and users."""

import re
from collections.abc import Iterator
from posixpath import dirname

from codeweft.index.revision import Revision
from codeweft.query.graph.traversal import HIERARCHY
from codeweft.requests.changes.checks.resolving import resolver_of
from codeweft.requests.changes.comparison import Comparison
from codeweft.requests.changes.declarations import Side
from codeweft.requests.changes.faults import Fault, gone
from codeweft.store.graph.records import Link, Node
from codeweft_model.graph import CALLABLE_KINDS, EdgeKind
from codeweft_sitter.language import source_language
from codeweft_sitter.resolve.modules import strategy_of

_OVERRIDE = re.compile(r"\b[Oo]verride\b")
_ASYNC = re.compile(r"\basync\b")
# Not Scala's `private[package]`, Swift's `private(set)`, or that of an earlier member on the line.
_PRIVATE = re.compile(r"\bprivate\s[^;,{}()]*$")
_INTERNAL = re.compile(r"(?:\binternal\s|\bpub\s*\(crate\))[^;,{}()]*$")
_TRAIT = re.compile(r"\btrait\s")
_USES: tuple[EdgeKind, ...] = "calls", "accesses", "references", "instantiates", "type_ref"
_AWAITED = re.compile(r"\bawait\b|\.then\b")


def overrides(comparison: Comparison) -> Iterator[Fault]:
    """Methods that overrode one that is gone or has other parameters, and now override nothing."""
    before, after = comparison.before, comparison.after
    differences = (origin.difference for origin in comparison.origins)
    olds = (old.node for how, old, _ in differences if old and how != ["body"])
    bases = {node.number: node for node in olds if node.kind in CALLABLE_KINDS | {"property"}}
    for link in before.graph.links_to(bases, ["overrides", "implements"]):
        base, was = bases[link.target], before.context.node(link.source)
        own = comparison.now(was)
        language = source_language(was.path or "")
        if not (own and language) or language.inheritance == "embedding" or own.name != was.name:
            continue
        if after.graph.links_from([own.number], HIERARCHY):
            continue
        successor = comparison.successors.get(base)
        # A trait's implementation holds nothing but the trait's members.
        is_in_impl = language.extension_style == "members" and not language.retroactive_conformance
        is_marked = is_in_impl or bool(_OVERRIDE.search(_header(after, own)))
        if is_marked or successor:
            is_sure = is_marked and (
                is_in_impl or not _may_override_external(after, own, successor)
            )
            site = Link(
                link.kind,
                own.number,
                base.number,
                own.path or "",
                own.line or 0,
                own.column or 0,
                "static",
            )
            fault = gone(comparison, base, site)
            yield fault._replace(why=f"{fault.why}, so this overrides nothing", is_sure=is_sure)


def _may_override_external(side: Side, method: Node, successor: Node | None) -> bool:
    """A removed base method may itself have overridden a library's, or the root type's."""
    language = source_language(method.path or "")
    if language and method.name in language.common_methods:
        return True
    ancestors = (n for level in side.context.ancestors([method.parent or 0]) for n in level)
    return not successor and any(node.is_external for node in ancestors)


def callers_of_async(comparison: Comparison) -> Iterator[Fault]:
    """Unchanged calls that do not await a function which has become async."""
    before, after = comparison.before, comparison.after
    for how, old, new in (origin.difference for origin in comparison.origins):
        if not (old and new and new.node.kind in CALLABLE_KINDS and how != ["moved"]):
            continue
        if _ASYNC.search(_header(before, old.node)) or not _ASYNC.search(_header(after, new.node)):
            continue
        earlier = {
            before.line(link) for link in before.graph.links_to([old.node.number], ["calls"])
        }
        for link in after.graph.links_to([new.node.number], ["calls"]):
            if (line := after.line(link)) in earlier and not _AWAITED.search(line):
                yield Fault(new.node, "is now async, and this does not await it", link, False)


def users_of_hidden(comparison: Comparison, revision: Revision) -> Iterator[Fault]:
    """The uses in other files of a symbol that has become private, or is no longer public."""
    before, after = comparison.before, comparison.after
    for how, old, new in (origin.difference for origin in comparison.origins):
        if not (old and new and "signature" in how):
            continue
        was, now, home = old.node, new.node, source_language(new.node.path or "")
        is_private = _is_marked(after, now, _PRIVATE) and not _is_marked(before, was, _PRIVATE)
        if not home or not (is_private or (was.is_public and not now.is_public)):
            continue
        links = after.graph.links_to([now.number], _USES)
        if revision.databases and not is_private and _is_marked(after, now, _INTERNAL):
            links = _from_other_units(after, revision, now.path or "", links)
        for link in links:
            user, language = after.context.node(link.source), source_language(link.path)
            is_in_package = dirname(link.path) == dirname(now.path or "")
            is_near = is_in_package and not (is_private or home.private_by_default)
            is_inside = now.owner and f"{user.owner}.".startswith(f"{now.owner}.")
            if is_near or is_inside or link.path == now.path:
                continue
            is_checked = bool(language and language.checks.conformance == "declaration")
            is_checked &= not _is_of_a_trait(after, now)
            why = "is now private" if is_private else "is no longer public"
            yield Fault(now, why, link, is_private and is_checked and link.basis != "guess")


def _from_other_units(side: Side, old: Revision, home: str, links: list[Link]) -> list[Link]:
    """The links from files that are not known to be compiled together with `home`."""
    with resolver_of(side, old) as resolver:
        project = resolver.project
        paths = filter(project.has_file, {home, *(link.path for link in links)})
        units = {
            file.path: strategy_of(file.language).unit_of(project, file)
            for file in map(project.file, paths)
        }
    own = units.get(home)
    return [link for link in links if own is None or units.get(link.path) != own]


def _is_marked(side: Side, node: Node, modifier: re.Pattern[str]) -> bool:
    line = "".join(side.texts.of(node).code[(node.line or 1) - 1 : node.line])
    return bool(modifier.search(line[: (node.column or 1) - 1]))


def _is_of_a_trait(side: Side, member: Node) -> bool:
    """A class may use the private members of its traits."""
    owner = side.context.node(member.parent or member.file)
    return owner.kind != "file" and bool(_TRAIT.search(_header(side, owner)))


def _header(side: Side, node: Node) -> str:
    """A declaration's decorators, modifiers and signature."""
    code = side.texts.of(node).code[node.span.start - 1 : node.line]
    last = code[-1] if code else ""
    start = (node.column or 1) - 1
    return " ".join([*code[:-1], last[:start], last[start:].partition("(")[0], node.signature])
