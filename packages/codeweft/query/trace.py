"""`trace`: callees, callers, all that a change affects, or the path between two symbols."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from codeweft.query import handles
from codeweft.query.guesses import open_sites_for, possible_users
from codeweft.query.inquiry import Inquiry
from codeweft.query.records import (
    Direction,
    Focus,
    Next,
    Possible,
    Relation,
    Reply,
    Result,
    Step,
    Symbol,
    Unmatched,
    cite,
)
from codeweft.query.walk import Walk, with_members
from codeweft.store.graph import Link, Node
from codeweft_model.graph import CALLABLE_KINDS, TYPE_KINDS

DEFAULT_DEPTH: dict[Direction, int] = {"forward": 2, "reverse": 2, "impact": 4}
_PATH_DEPTH = 12


class Trace(Result, frozen=True, tag="trace"):
    direction: Direction
    symbol: Symbol | None = None
    to: Symbol | None = None
    steps: list[Step] = []  # nearest first; with `to`, the path
    tests: list[Relation] = []
    possible: list[Possible] = []
    open_calls: list[str] = []  # the names of the symbol's own calls that were not resolved
    unmatched: list[Unmatched] = []


class TraceOptions(NamedTuple):
    direction: Direction
    focus: Focus | None
    max_depth: int | None
    max_nodes: int | None
    external: bool


class _Reached(NamedTuple):
    node: Node
    links: list[Link]
    parent: Node | None
    depth: int


class _Start(NamedTuple):
    symbol: Symbol
    node: Node | None  # None for a folder
    nodes: list[Node]


def trace(inquiry: Inquiry, source: str, to: str | None, options: TraceOptions) -> Reply[Trace]:
    found = [handles.resolve(inquiry, each, options.external) for each in (source, to) if each]
    if unmatched := [each for each in found if isinstance(each, Unmatched)]:
        result = Trace(options.direction, unmatched=unmatched)
        return inquiry.reply(result, handles.next_after(unmatched[0]))
    whole = to is not None or options.direction != "reverse"
    ends = [_start(inquiry, each, whole) for each in found if not isinstance(each, Unmatched)]
    return _path(inquiry, ends[0], ends[1], options) if to else _tree(inquiry, ends[0], options)


def _start(inquiry: Inquiry, found: Node | handles.Folder, whole: bool) -> _Start:
    """A file or folder stands for its symbols. So does a type, if `whole`."""
    if isinstance(found, handles.Folder):
        label = f"{found.path or '.'}/"
        nodes = [node for file in found.files for node in with_members(inquiry, file)]
        return _Start(Symbol(label, label, "package", label), None, nodes)
    is_container = found.kind == "file" or (whole and found.kind in TYPE_KINDS)
    return _Start(cite(found), found, with_members(inquiry, found) if is_container else [found])


def _focus(start: _Start, options: TraceOptions) -> Focus:
    runs = start.symbol.kind in CALLABLE_KINDS or options.direction == "forward"
    return options.focus or ("execution" if runs and options.direction != "impact" else "all")


def _spread(
    inquiry: Inquiry, walk: Walk, start: _Start, forward: bool, depth: int
) -> Iterator[_Reached]:
    """Breadth first. A dispatch is part of the call that it serves, so it costs no depth."""
    roots = {node.number for node in start.nodes}
    seen, level = set(roots), dict.fromkeys(roots, 0)
    while level:
        groups: dict[int, list[Link]] = defaultdict(list)
        for link in walk.links(level):
            near, far = (link.source, link.target) if forward else (link.target, link.source)
            # Only those of one parent, and of one depth, are kept together.
            if far not in seen and (level[near] < depth or link.kind == "dispatches"):
                first = groups[far][0] if groups[far] else link
                if near in roots or near == (first.source if forward else first.target):
                    groups[far].append(link)
        following = {}
        for node in sorted(inquiry.nodes(groups), key=lambda each: each.role == "test"):
            links = groups[node.number]
            near = links[0].source if forward else links[0].target
            reached = level[near] + any(link.kind != "dispatches" for link in links)
            yield _Reached(node, links, None if near in roots else inquiry.node(near), reached)
            # What imports a file is not affected by each of the file's own uses.
            if node.kind != "file" and node.path:
                following[node.number] = reached
        seen.update(groups)
        level = following


def _tree(inquiry: Inquiry, start: _Start, options: TraceOptions) -> Reply[Trace]:
    forward, focus = options.direction == "forward", _focus(start, options)
    depth = options.max_depth or DEFAULT_DEPTH[options.direction]
    walk = Walk(inquiry, forward, focus, options.external)
    steps: list[Step] = []
    tests: list[Relation] = []
    shown: dict[Node | None, int | None] = {None: None}
    is_in_tests = all(node.role == "test" for node in start.nodes)
    edge: list[int] = []
    left_out = 0
    for node, links, parent, reached in _spread(inquiry, walk, start, forward, depth):
        is_test = node.role == "test" and not is_in_tests
        if is_test and forward:
            continue  # a test's own subclass or stub is no part of the product's flow
        if options.max_nodes and len(tests if is_test else steps) >= options.max_nodes:
            left_out += 1
        elif is_test:
            tests.append(inquiry.relation(node, links))
        elif parent in shown:
            shown[node] = len(steps)
            steps.append(Step(inquiry.relation(node, links), shown[parent]))
            edge += [node.number] * (reached == depth and node.kind != "file")
    inquiry.cut("symbols", left_out, "raise maxNodes")
    visited = {node.number for node in (*start.nodes, *shown) if node}
    if any((e.target if forward else e.source) not in visited for e in walk.links(edge)):
        inquiry.cut(f"what lies beyond depth {depth}", None, "raise maxDepth")
    if forward:
        return _callees(inquiry, start, steps)
    possible = possible_users(inquiry, start.node) if start.node else []
    further = [node for node in (*start.nodes, *shown) if node and node != start.node]
    if others := len(open_sites_for(inquiry, [n for n in further if n.kind in CALLABLE_KINDS])):
        inquiry.notes.append(f"{others} unresolved sites name other functions in this trace")
    result = Trace(options.direction, start.symbol, steps=steps, tests=tests, possible=possible)
    return inquiry.reply(result, _after_callers(result))


def _callees(inquiry: Inquiry, start: _Start, steps: list[Step]) -> Reply[Trace]:
    sites = inquiry.graph.open_sites_from([node.number for node in start.nodes])
    guessed = {step.relation.symbol.name for step in steps if step.relation.basis == "guess"}
    calls = [site for site in sites if site.kind == "calls"]
    inquiry.unresolved += len(calls)
    names = list({site.name: None for site in calls if site.name not in guessed})
    reason = (
        "in the order of the text" if steps else "it calls nothing that resolves to this repository"
    )
    return inquiry.reply(
        Trace("forward", start.symbol, steps=steps, open_calls=names), Next("answer", reason)
    )


def _after_callers(result: Trace) -> Next:
    if result.possible:
        return Next(
            "answer", "the possible sites are unproven: read them if the list must be complete"
        )
    if result.steps or result.tests:
        return Next("answer", "no other site in the indexed files spells this name unresolved")
    reason = "no use is in the index; a framework, reflection or an outside user may reach it"
    return Next("outside", reason)


def _path(inquiry: Inquiry, start: _Start, end: _Start, options: TraceOptions) -> Reply[Trace]:
    forward, depth = options.direction == "forward", options.max_depth or _PATH_DEPTH
    focus = options.focus or ("execution" if end.symbol.kind in CALLABLE_KINDS else "all")
    goals, trail = {node.number for node in end.nodes}, {}
    walk = Walk(inquiry, forward, focus, options.external or end.symbol.external)
    chain: list[_Reached] = []
    for reached in _spread(inquiry, walk, start, forward, depth):
        trail[reached.node] = reached
        if reached.node.number in goals:
            chain = [reached]
            break
    while chain and chain[0].parent:
        chain.insert(0, trail[chain[0].parent])
    steps = [
        Step(inquiry.relation(r.node, r.links), i - 1 if i else None) for i, r in enumerate(chain)
    ]
    result = Trace(options.direction, start.symbol, end.symbol, steps)
    if chain:
        return inquiry.reply(result, Next("answer", "a shortest path"))
    inquiry.unresolved += len(
        inquiry.graph.open_sites_from([n.number for n in (*start.nodes, *trail)])
    )
    request = {
        "type": "trace",
        "from": end.symbol.id,
        "direction": "reverse" if forward else "forward",
    }
    reason = f"no path of up to {depth} known edges; one may run through an unresolved site"
    return inquiry.reply(result, Next("inspect", reason, request))
