"""`trace`: callees, callers, all that a change affects, or the path between two symbols."""

from typing import NamedTuple

from msgspec.structs import replace

from codeweft.notes.requests.records import NoteTitle
from codeweft.notes.requests.titles import titles_about
from codeweft.query import handles
from codeweft.query.context import Inquiry, some
from codeweft.query.graph.co_change import Companion, companions, recent_commits
from codeweft.query.graph.name_matches import open_sites_for, possible_users
from codeweft.query.graph.reachability import Grower, Tree, far_ends, relations
from codeweft.query.graph.switches import Switch, switches
from codeweft.query.graph.traversal import Reached, Walk, with_members
from codeweft.query.paths import Folder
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
    cite_folder,
)
from codeweft.query.testing.commands import Command, test_commands
from codeweft.query.text_matches.report import Unproven, note_hidden_tests
from codeweft.query.text_matches.spellings import name_term
from codeweft.store.graph.records import Node
from codeweft_model.graph import CALLABLE_KINDS, TYPE_KINDS

_DEFAULT_DEPTH: dict[Direction, int] = {"forward": 2, "reverse": 2, "impact": 4}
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
    # Of an impact:
    routes: list[Relation] = []
    switches: list[Switch] = []
    companions: list[Companion] = []
    test_commands: list[Command] = []
    notes: list[NoteTitle] = []


class TraceOptions(NamedTuple):
    direction: Direction
    focus: Focus | None
    max_depth: int | None
    max_nodes: int | None
    external: bool


class _End(NamedTuple):
    symbol: Symbol
    nodes: list[Node]  # those that it stands for


def trace(inquiry: Inquiry, source: str, to: str | None, options: TraceOptions) -> Reply[Trace]:
    found = [handles.resolve(inquiry, each, options.external) for each in (source, to) if each]
    if unmatched := [each for each in found if isinstance(each, Unmatched)]:
        result = Trace(options.direction, unmatched=unmatched)
        return inquiry.reply(result, handles.next_after(unmatched[0]))
    whole = to is not None or options.direction != "reverse"
    start, *goal = (_end(inquiry, each, whole) for each in found if not isinstance(each, Unmatched))
    if goal:
        return _path(inquiry, start, goal[0], options)
    if options.direction == "forward":
        return _callees(inquiry, start, options)
    return _callers(inquiry, start, options)


def _end(inquiry: Inquiry, found: list[Node] | Folder, whole: bool) -> _End:
    """A file or folder stands for its symbols. So does a type, if `whole`."""
    if isinstance(found, Folder):
        nodes = [node for file in found.files for node in with_members(inquiry, file)]
        return _End(cite_folder(found.path, len(found.files)), nodes)
    first = found[0]
    if len(found) > 1:
        inquiry.notes.append(f"the {len(found)} overloads of {first.name} are taken together")
    is_container = first.kind == "file" or (whole and first.kind in TYPE_KINDS)
    return _End(cite(first), with_members(inquiry, first) if is_container else found)


def _callees(inquiry: Inquiry, start: _End, options: TraceOptions) -> Reply[Trace]:
    walk = Walk(inquiry, True, options.focus or "execution", options.external)
    steps, _, shown = _tree(inquiry, walk, start, options)
    own = {node.number for node in start.nodes}
    calls = inquiry.audit_open_calls([*start.nodes, *shown])
    guessed = {step.relation.symbol.name for step in steps if step.relation.basis == "guess"}
    names = {site.name: None for site in calls if site.source in own and site.name not in guessed}
    result = Trace("forward", start.symbol, steps=steps, open_calls=list(names))
    reason = "in the order of the text" if steps else "it is not known to call anything here"
    return inquiry.reply(result, Next("answer", reason))


def _callers(inquiry: Inquiry, start: _End, options: TraceOptions) -> Reply[Trace]:
    runs = start.symbol.kind in CALLABLE_KINDS and options.direction == "reverse"
    walk = Walk(inquiry, False, options.focus or ("execution" if runs else "all"))
    steps, near_tests, shown = _tree(inquiry, walk, start, options)
    result = Trace(options.direction, start.symbol, steps=steps)
    is_folder = start.symbol.kind == "package"
    possible = [] if is_folder else possible_users(inquiry, start.nodes[0])
    terms = [] if is_folder else [name_term(inquiry, start.nodes[0])]
    unproven = Unproven(inquiry, terms, {(site.file, site.line) for site in possible})
    if options.direction == "impact":
        result = _with_consequences(inquiry, result, walk, start.nodes, unproven, options.max_nodes)
        result = replace(result, notes=titles_about(inquiry, [*start.nodes, *shown]))
    else:
        result = replace(result, tests=relations(inquiry, near_tests, options.max_nodes))
    is_place = start.symbol.kind in ("file", "package")
    others = [n for n in (*start.nodes[not is_place :], *shown) if n.kind in CALLABLE_KINDS]
    if names := sorted({site.name for site in open_sites_for(inquiry, others)}):
        inquiry.notes.append(f"unresolved sites may also call {some(names)}")
    if start.nodes[0].is_implicit:
        step = Next("outside", "the language also calls it without naming it, which is not indexed")
    elif possible:
        step = Next("answer", "the possible sites are unproven; read them to be complete")
    elif doubt := unproven.step():
        is_empty = not (steps or result.tests or result.routes or unproven.spellings)
        step = replace(doubt, action="outside") if is_empty else doubt
    elif steps or result.tests or result.routes:
        step = Next("answer", "no unresolved site has its name")
    elif options.focus not in (None, "all"):
        request = {"type": "trace", "from": start.symbol.id, "direction": options.direction}
        step = Next("inspect", "no use is within this focus", request | {"focus": "all"})
    else:
        step = Next("outside", "no use is indexed; a framework or an outside user may reach it")
    return inquiry.reply(replace(result, possible=possible + unproven.possible()), step)


def _with_consequences(
    inquiry: Inquiry,
    result: Trace,
    walk: Walk,
    nodes: list[Node],
    unproven: Unproven,
    limit: int | None,
) -> Trace:
    ends = far_ends(inquiry, walk, nodes)
    tests, routes = relations(inquiry, ends.tests, limit), relations(inquiry, ends.routes, limit)
    result = replace(result, tests=tests, routes=routes)
    if inquiry.snapshot:
        inquiry.notes.append("switches, history and test commands need a checkout")
        return result
    if note_hidden_tests(inquiry, unproven.hiding_tests()):
        ends = ends._replace(is_complete=False)
    files = {node.path for node in nodes if node.path}
    return replace(
        result,
        switches=switches(inquiry, nodes[0]),
        companions=companions(inquiry, recent_commits(inquiry, files), files),
        test_commands=test_commands(inquiry, nodes + unproven.tests(), ends),
    )


def _tree(inquiry: Inquiry, walk: Walk, start: _End, options: TraceOptions) -> Tree:
    depth = options.max_depth or _DEFAULT_DEPTH[options.direction]
    grower = Grower(inquiry, walk, depth, options.max_nodes)
    tree = grower.grow(start.nodes, repeats=-1 if options.direction == "impact" else depth)
    grower.report_cuts()
    return tree


def _path(inquiry: Inquiry, start: _End, goal: _End, options: TraceOptions) -> Reply[Trace]:
    depth = options.max_depth or _PATH_DEPTH
    chain, trail = _shortest(inquiry, start, goal, options, depth)
    hops = (inquiry.relation(each.node, each.links) for each in chain)
    steps = [Step(hop, at - 1 if at else None) for at, hop in enumerate(hops)]
    result = Trace(options.direction, start.symbol, goal.symbol, steps)
    if chain:
        return inquiry.reply(result, Next("answer", "a shortest path"))
    if _shortest(inquiry, goal, start, options, depth)[0]:
        ends = {"from": goal.symbol.id, "to": start.symbol.id, "direction": options.direction}
        step = Next(
            "inspect", "no path is known this way, but one runs back", {"type": "trace"} | ends
        )
        return inquiry.reply(result, step)
    inquiry.audit_open_calls([*start.nodes, *trail])
    direction = "reverse" if options.direction == "forward" else "forward"
    request = {"type": "trace", "from": goal.symbol.id, "direction": direction}
    reason = f"no path of up to {depth} known edges; one may run through an unresolved site"
    return inquiry.reply(result, Next("inspect", reason, request))


def _shortest(
    inquiry: Inquiry, start: _End, goal: _End, options: TraceOptions, depth: int
) -> tuple[list[Reached], list[Node]]:
    """The steps of a path, if there is one, and the nodes that were passed in search of it."""
    focus = options.focus or ("execution" if goal.symbol.kind in CALLABLE_KINDS else "all")
    external = options.external or goal.symbol.external
    walk = Walk(inquiry, options.direction == "forward", focus, external)
    goals = set(goal.nodes)
    trail: dict[Node, Reached] = {}
    chain: list[Reached] = []
    for reached in walk.spread(start.nodes, depth):
        trail.setdefault(reached.node, reached)
        if reached.node in goals:
            chain = [reached]
            break
    while chain and chain[0].parent:
        chain.insert(0, trail[chain[0].parent])
    return chain, list(trail)
