"""`trace`: callees, callers, all that a change affects, or the path between two symbols."""

import re
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from codeweft.notes.records import NoteTitle
from codeweft.notes.requests.titles import titles_about
from codeweft.query import handles
from codeweft.query.context import QueryContext, abbreviated
from codeweft.query.graph.callbacks import note_escapes
from codeweft.query.graph.co_change import Companion, companions, recent_commits
from codeweft.query.graph.definitions import other_definitions
from codeweft.query.graph.name_matches import open_sites_for, possible_users
from codeweft.query.graph.reachability import (
    Tree,
    TreeBuilder,
    is_test_code,
    reached_tests_and_routes,
    relations,
)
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
from codeweft.query.site_lines import with_site_lines
from codeweft.query.testing.commands import Command, test_commands
from codeweft.query.text_matches.computed_names import computed_names
from codeweft.query.text_matches.report import IN_DOCS, UnprovenUses, note_hidden_tests
from codeweft.query.text_matches.terms import name_term
from codeweft.store.graph.records import Node
from codeweft.store.graph.schema import TEXT
from codeweft_model.graph import CALLABLE_KINDS, RESOURCE_KINDS, TYPE_KINDS

_DEFAULT_DEPTH: dict[Direction, int] = {"forward": 2, "reverse": 2, "impact": 4}
_PATH_DEPTH = 12
_FEW_CALLERS = 8  # with more in two levels, only the direct ones are given by default
_ASSIGNS = re.compile(r"""["']|\s*(?:[-+*/|&?]{0,2}=(?![=>])|:|\+\+|--)""")  # what follows a name


class Trace(Result, frozen=True, tag="trace"):
    direction: Direction
    symbol: Symbol | None = None
    to: Symbol | None = None
    steps: list[Step] = []  # nearest first; with `to`, the path
    tests: list[Relation] = []
    possible: list[Possible] = []
    open_calls: list[str] = []  # the names of the symbol's own calls that were not resolved
    unmatched: list[Unmatched] = []
    writes: bool = False  # only the edges that assign were followed
    # Only for an impact:
    definitions: list[Symbol] = []  # the symbol's other declarations, as for other platforms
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


class _Endpoint(NamedTuple):
    symbol: Symbol
    nodes: list[Node]  # the symbol, its overloads or its members


def trace(
    context: QueryContext, source: str, to: str | None, options: TraceOptions
) -> Reply[Trace]:
    reply = _trace(context, source, to, options)
    return replace(reply, result=with_site_lines(context, reply.result))


def _trace(
    context: QueryContext, source: str, to: str | None, options: TraceOptions
) -> Reply[Trace]:
    for_users = not to and options.direction != "forward"
    found = [handles.resolve(context, h, options.external, for_users) for h in (source, to) if h]
    if unmatched := [each for each in found if isinstance(each, Unmatched)]:
        result = Trace(options.direction, unmatched=unmatched)
        return context.reply(result, handles.next_after(unmatched[0]))
    whole = to is not None or options.direction != "reverse"
    start, *goal = (
        _endpoint(context, each, whole) for each in found if not isinstance(each, Unmatched)
    )
    if goal:
        return _path(context, start, goal[0], options)
    if options.direction == "forward":
        return _callees(context, start, options)
    return _callers(context, start, options)


def _endpoint(context: QueryContext, found: list[Node] | Folder, whole: bool) -> _Endpoint:
    """Expand a file or folder to its symbols, and a type too if `whole`."""
    if isinstance(found, Folder):
        nodes = [node for file in found.files for node in with_members(context, file)]
        return _Endpoint(cite_folder(found.path, len(found.files)), nodes)
    first = found[0]
    if len(found) > 1:
        context.notes.append(f"the {len(found)} overloads of {first.name} are traced together")
    is_container = first.kind == "file" or (whole and first.kind in TYPE_KINDS)
    return _Endpoint(cite(first), with_members(context, first) if is_container else found)


def _callees(context: QueryContext, start: _Endpoint, options: TraceOptions) -> Reply[Trace]:
    walk = Walk(context, True, options.focus or "execution", options.external)
    steps, _, shown, _ = _tree(context, walk, start, options)
    own = {node.number for node in start.nodes}
    calls = context.audit_open_calls([*start.nodes, *shown])
    guessed = {step.relation.symbol.name for step in steps if step.relation.basis == "guess"}
    names = {site.name: None for site in calls if site.source in own and site.name not in guessed}
    result = Trace("forward", start.symbol, steps=steps, open_calls=list(names))
    reason = "in source order" if steps else "it is not known to call anything here"
    return context.reply(result, Next("answer", reason))


def _callers(context: QueryContext, start: _Endpoint, options: TraceOptions) -> Reply[Trace]:
    runs = start.symbol.kind in CALLABLE_KINDS and options.direction == "reverse"
    walk = Walk(context, False, options.focus or ("execution" if runs else "all"))
    if options.direction == "reverse" and not options.max_depth and _has_many(walk, start):
        options = options._replace(max_depth=1)
    steps, near_tests, shown, direct = _tree(context, walk, start, options)
    result = Trace(options.direction, start.symbol, steps=steps, writes=options.focus == "writes")
    is_folder = start.symbol.kind == "package"
    possible = [] if is_folder else possible_users(context, start.nodes[0])
    if options.focus == "writes":
        possible = [site for site in possible if _may_write(context, site, start.symbol.name)]
    if not (steps or is_folder):
        possible += computed_names(context, start.nodes[0])
    terms = [] if is_folder else [name_term(context, start.nodes[0])]
    listed = {(site.file, site.line) for site in possible} | _resource_lines(
        context, start.nodes[0]
    )
    unproven = UnprovenUses(context, terms, listed)
    if options.direction == "impact" and options.focus != "writes":
        result = replace(
            result, definitions=list(map(cite, other_definitions(context, start.nodes[0])))
        )
        result = _with_impact(context, result, walk, start.nodes, unproven, options.max_nodes)
        result = replace(result, notes=titles_about(context, [*start.nodes, *shown]))
    else:
        result = replace(result, tests=relations(context, near_tests, options.max_nodes))
    is_place = start.symbol.kind in ("file", "package")
    followed = [*start.nodes[not is_place :], *(shown if options.max_depth != 1 else ())]
    others = [node for node in followed if node.kind in CALLABLE_KINDS]
    if names := sorted(
        {site.name for site in open_sites_for(context, others)} - {start.symbol.name}
    ):
        context.notes.append(f"unresolved sites may also call {abbreviated(names)}")
    has_escaped = not is_place and note_escapes(context, start.nodes)
    if unproven.matches and not steps and start.symbol.kind in ("method", "property"):
        context.notes.append("no source calls it directly, so it may be looked up by its name")
    mentions = unproven.possible()
    if options.focus == "writes":
        mentions = [site for site in mentions if _may_write(context, site, start.symbol.name)]
    is_searched = any(terms) and not (is_place or options.focus)
    is_all_shown = not options.max_nodes or len(steps) < options.max_nodes
    if start.nodes[0].is_implicit:
        step = Next("outside", "the language also calls it without naming it, which is not indexed")
    elif direct and is_searched and is_all_shown and not has_escaped and unproven.is_exhaustive():
        step = _whole_list(direct, "caller" if runs else "user", possible + mentions)
    elif possible:
        step = Next("answer", "the possible sites are unproven; read them to be complete")
    elif warning := unproven.step():
        is_empty = not (steps or result.tests or result.routes or unproven.matches)
        step = replace(warning, action="outside") if is_empty else warning
    elif has_escaped:
        step = Next("answer", "read where it is passed as a value to be complete")
    elif steps or result.tests or result.routes:
        step = Next("answer", "no unresolved site has its name")
    elif options.focus not in (None, "all"):
        request = {"type": "trace", "from": start.symbol.id, "direction": options.direction}
        step = Next("inspect", "no use is within this focus", request | {"focus": "all"})
    else:
        step = Next("outside", "no use is indexed; a framework or an outside user may reach it")
    return context.reply(replace(result, possible=possible + mentions), step)


def _has_many(walk: Walk, start: _Endpoint) -> bool:
    reached = walk.for_display().spread(start.nodes, _DEFAULT_DEPTH["reverse"])
    return any(
        islice((each for each in reached if not is_test_code(each.node)), _FEW_CALLERS, None)
    )


def _whole_list(count: int, noun: str, possible: list[Possible]) -> Next:
    """Every line with the name was looked at, so tell the reader not to do so again."""
    found = f"{count} direct {noun}{'s' * (count != 1)} outside tests"
    if any(not (site.test or site.reason.startswith(IN_DOCS)) for site in possible):
        found += ", and the possible sites, which are unproven"
    return Next("answer", f"{found}; a search for the name would find no more")


def _resource_lines(context: QueryContext, node: Node) -> set[tuple[str, int]]:
    """The lines outside code, or in its strings, that are proven to declare or use a node."""
    links = context.graph.links_to([node.number], ["accesses", "renders", "calls", "requests"])
    is_resource = node.kind in (*RESOURCE_KINDS, "route") or node.role == TEXT
    pairs = zip(links, context.nodes(link.source for link in links), strict=True)
    proven = (link for link, source in pairs if is_resource or source.role == TEXT)
    own = {(node.path or "", node.line or 0)} if is_resource else set()
    return own | {(link.path, link.line) for link in proven}


def _may_write(context: QueryContext, site: Possible, name: str) -> bool:
    """Whether an unproven line assigns the name, or has it as a key. Without its text, it may."""
    text = with_site_lines(context, site).text
    return name not in text or any(_ASSIGNS.match(rest) for rest in text.split(name)[1:])


def _with_impact(
    context: QueryContext,
    result: Trace,
    walk: Walk,
    nodes: list[Node],
    unproven: UnprovenUses,
    limit: int | None,
) -> Trace:
    affected = reached_tests_and_routes(context, walk, nodes)
    tests, routes = (
        relations(context, affected.tests, limit),
        relations(context, affected.routes, limit),
    )
    result = replace(result, tests=tests, routes=routes)
    if context.snapshot:
        context.notes.append("switches, history and test commands need a checkout")
        return result
    if note_hidden_tests(context, unproven.hiding_tests()):
        affected = affected._replace(is_complete=False)
    files = {node.path for node in nodes if node.path}
    return replace(
        result,
        switches=switches(context, nodes[0]),
        companions=companions(context, recent_commits(context, files), files),
        test_commands=test_commands(context, nodes + unproven.tests(), affected),
    )


def _tree(context: QueryContext, walk: Walk, start: _Endpoint, options: TraceOptions) -> Tree:
    depth = options.max_depth or _DEFAULT_DEPTH[options.direction]
    builder = TreeBuilder(context, walk.for_display(), depth, options.max_nodes)
    tree = builder.grow(start.nodes, repeats=1 if options.direction == "impact" else depth)
    builder.report_cuts()
    return tree


def _path(
    context: QueryContext, start: _Endpoint, goal: _Endpoint, options: TraceOptions
) -> Reply[Trace]:
    depth = options.max_depth or _PATH_DEPTH
    chain, visited = _shortest(context, start, goal, options, depth)
    hops = (context.relation(each.node, each.links) for each in chain)
    steps = [Step(hop, at - 1 if at else None) for at, hop in enumerate(hops)]
    result = Trace(options.direction, start.symbol, goal.symbol, steps)
    if chain:
        return context.reply(result, Next("answer", "a shortest path"))
    if _shortest(context, goal, start, options, depth)[0]:
        swapped = {"from": goal.symbol.id, "to": start.symbol.id, "direction": options.direction}
        step = Next(
            "inspect",
            "no path is known this way, but one exists in the other direction",
            {"type": "trace"} | swapped,
        )
        return context.reply(result, step)
    context.audit_open_calls([*start.nodes, *visited])
    direction = "reverse" if options.direction == "forward" else "forward"
    request = {"type": "trace", "from": goal.symbol.id, "direction": direction}
    reason = f"no path of up to {depth} known edges; one may run through an unresolved site"
    return context.reply(result, Next("inspect", reason, request))


def _shortest(
    context: QueryContext, start: _Endpoint, goal: _Endpoint, options: TraceOptions, depth: int
) -> tuple[list[Reached], list[Node]]:
    """The steps of a path, if there is one, and the nodes that were passed in search of it."""
    focus = options.focus or ("execution" if goal.symbol.kind in CALLABLE_KINDS else "all")
    external = options.external or goal.symbol.external
    walk = Walk(context, options.direction == "forward", focus, external)
    goals = set(goal.nodes)
    visited: dict[Node, Reached] = {}
    chain: list[Reached] = []
    for reached in walk.spread(start.nodes, depth):
        visited.setdefault(reached.node, reached)
        if reached.node in goals:
            chain = [reached]
            break
    while chain and chain[0].previous:
        chain.insert(0, chain[0].previous)
    return chain, list(visited)
