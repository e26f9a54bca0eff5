"""The places that stop fitting a signature or a type, as the resolver's checks find them."""

import re
from collections.abc import Iterable, Iterator

from codeweft.index.build.jobs import internal_error
from codeweft.index.revision import Revision
from codeweft.query.graph.traversal import KINDS, MODULES
from codeweft.requests.changes.checks.resolving import resolver_of
from codeweft.requests.changes.comparison import Comparison
from codeweft.requests.changes.declarations import Side
from codeweft.requests.changes.faults import Fault
from codeweft.requests.changes.replacements import may_be_replaced
from codeweft.store.graph.records import Link, Node
from codeweft_model.errors import CodeweftError
from codeweft_model.graph import CALLABLE_KINDS, TYPE_KINDS, Address
from codeweft_sitter.resolve.checks.base import Problem
from codeweft_sitter.resolve.checks.problems import problems_in

_HEADER_LINES, _LIST_LINES = 20, 40
_USE_DEPTH = 3  # a literal is passed to a function whose parameter's type holds the changed type
# Code that is wrong on purpose, or whose author knows more than a type checker.
_SILENCED = re.compile(r"(?:type|pyright|ty): *ignore|noqa: *F821|@ts-(?:ignore|expect-error)")
_GUARDED = re.compile(
    r"@ts-(?:ignore|expect-error)|[Rr]aises|raise_error|hasattr\(|method_exists\("
)
_CONDITIONAL = re.compile(r"#\s*if|#\[cfg")
_FUNCTION_NAME = re.compile(r"\((?:\w+:)+\)")  # Swift's `name(label:)` is no call


def misfits(comparison: Comparison, old: Revision) -> list[Fault]:
    """A problem counts only if the old revision has none like it, here or in a changed file."""
    if not old.databases:
        return []
    before, after = comparison.before, comparison.after
    half_typed = set(after.graph.with_errors()) - set(before.graph.with_errors())
    paths = {*old.resolved, *comparison.compared, *_users_of_types(comparison)} - half_typed
    now = [each for each in _problems(after, old, paths) if each[1].subject.path not in half_typed]
    now = [each for each in now if not each[1].if_lost or _has_lost(comparison, each[1])]
    if not now:
        return []
    earlier = _problems(before, old, {path for path, _ in now} | comparison.compared)
    known = {(_name(before, problem.subject), problem.why) for _, problem in earlier}
    renamed = {new.name: was.name for was, new in comparison.successors.items()}
    faults = []
    for path, problem in now:
        subject, name = _node(after, problem.subject), _name(after, problem.subject)
        if {(name, problem.why), (renamed.get(name, name), problem.why)} & known:
            continue
        if problem.unless_declared and _is_declared(after, problem.unless_declared):
            continue
        if _is_intended(after, path, problem.line):
            continue
        if problem.kind == "calls" and _is_conditional(after, subject, path, problem.line):
            continue
        source = _node(after, Address(path, problem.owner))
        place = path, problem.line, problem.column
        link = Link(problem.kind, source.number, subject.number, *place, "static")
        faults.append(Fault(subject, problem.why, link, problem.is_sure))
    return faults


def _has_lost(comparison: Comparison, problem: Problem) -> bool:
    """Whether a type had the missing method, and nothing unseen may have taken its place."""
    owner = _node(comparison.after, problem.subject)
    return any(
        (each.name, each.owner) == (problem.if_lost, owner.qualified)
        and each.path in comparison.compared
        and not may_be_replaced(comparison, each)
        for each in comparison.before.graph.named(problem.if_lost)
    )


def _problems(side: Side, old: Revision, paths: Iterable[str]) -> list[tuple[str, Problem]]:
    files = side.graph.files()
    known = (path for path in sorted(paths) if path in files and files[path].has_facts)
    checked = (path for path in known if files[path].role not in ("manifest", "vendored"))
    found: list[tuple[str, Problem]] = []
    with resolver_of(side, old) as resolver:
        for path in checked:
            try:
                found += ((path, problem) for problem in problems_in(resolver, path))
            except CodeweftError:
                raise
            except Exception as error:  # one bad file never stops the reply
                side.context.notes.append(f"{path} {internal_error('checked', error)}")
    return found


def _users_of_types(comparison: Comparison) -> Iterator[str]:
    """Resolving a file does not read the members that a literal leaves out, so follow the edges."""
    context, graph = comparison.after.context, comparison.after.graph
    level: set[int] = set()
    for how, old, new in (origin.difference for origin in comparison.origins):
        if new and (how != ["body"] or new.node.kind in TYPE_KINDS):
            level.add(new.node.number)
        if how != ["body"] and (member := new or old):
            level.update(_types_of(comparison, member.node))
    seen = level.copy()
    for _ in range(_USE_DEPTH):
        subtypes = level
        while (
            subtypes := {e.source for e in graph.links_to(subtypes, ["extends", "implements"])}
            - seen
        ):
            seen |= subtypes
            level |= subtypes
        yield from (node.path for node in context.nodes(level) if node.path)
        links = graph.links_to(level, KINDS["all"] - MODULES)
        yield from (link.path for link in links)
        typed = context.nodes(link.source for link in links if link.kind == "type_ref")
        level = {n.number for n in typed} | {
            n.parent for n in typed if n.parent and n.kind == "field"
        }
        level -= seen
        seen |= level


def _types_of(comparison: Comparison, member: Node) -> Iterator[int]:
    """The type that has or had a member, which may be declared in another file."""
    if member.owner:
        for node in comparison.after.graph.named(member.owner.rpartition(".")[2]):
            if node.kind in TYPE_KINDS:
                yield node.number


def _node(side: Side, address: Address) -> Node:
    file = side.graph.files_at([address.path])[address.path]
    number = file.number | address.key
    return side.graph.nodes([number]).get(number, file)


def _name(side: Side, address: Address) -> str:
    node = _node(side, address)
    return "" if node.kind == "file" else node.name


def _is_declared(side: Side, name: str) -> bool:
    return any(node.name == name for node in side.graph.named(name))


def _is_intended(side: Side, path: str, line: int) -> bool:
    lines = side.texts.at(path).lines
    above = " ".join(lines[max(line - 2, 0) : line])
    is_unchecked = any("@ts-nocheck" in each for each in lines[:_HEADER_LINES])
    return is_unchecked or bool(_SILENCED.search(lines[line - 1]) or _GUARDED.search(above))


def _is_conditional(side: Side, callee: Node, path: str, line: int) -> bool:
    """Whether the arguments or the parameters cannot be counted."""
    if _FUNCTION_NAME.search(side.texts.at(path).code[line - 1]):
        return True
    places = [
        (path, line),
        *[(callee.path or "", callee.line or 1)] * (callee.kind in CALLABLE_KINDS),
    ]
    for file, first in places:
        depth = 0
        for text in side.texts.at(file).code[first - 1 : first + _LIST_LINES]:
            if _CONDITIONAL.search(text):
                return True
            if (depth := depth + text.count("(") - text.count(")")) <= 0:
                break
    return False
