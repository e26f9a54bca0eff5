"""`entrypoints`: where execution starts."""

import math
import re
from collections import Counter

from codeweft.query.context import QueryContext
from codeweft.query.graph.programs import programs
from codeweft.query.graph.public_api import public_api
from codeweft.query.graph.traversal import Walk
from codeweft.query.records import Data, Next, Relation, Reply, Result, Symbol, cite
from codeweft.query.search.ranking import absent_words_warning, search
from codeweft.store.graph import aggregates
from codeweft.store.graph.records import Node
from codeweft_model.graph import CALLABLE_KINDS

_NEIGHBOURS = 4
_API_CONSIDERED = 200
_FEW_FILES = 2
_REPEAT_WEIGHT = 0.97  # for each better entry of its kind in the same file or top folder
_BASE_SCORE = 0.05  # the score of an entry with none of the query's words
_NON_SOURCE_WEIGHT = 0.3  # for examples, and generated or vendored code
# Decorators that register a function with a framework, which then calls it.
_REGISTERS = re.compile(
    r"route|get|post|put|patch|delete|websocket|api_view|action|command|group|task|tool|resource"
    r"|receiver|subscribe|listener|on_\w+|\w*handler|\w*message|\w*pattern|query|mutation|cron",
    re.IGNORECASE,
)


class Entrypoint(Data, frozen=True):
    symbol: Symbol
    why: str
    calls: list[Relation] = []  # for a route, its handlers


class Entrypoints(Result, frozen=True, tag="entrypoints"):
    entries: list[Entrypoint]


# Candidate entries, each with a weight and the reason to show.
_Candidates = dict[Node, tuple[float, str]]


def entrypoints(
    context: QueryContext, query: str, limit: int, neighbors: bool
) -> Reply[Entrypoints]:
    scores = search(context, query)
    found = _public(context, scores) | _registered(context) | _declared(context)
    handles = context.graph.links_from((n.number for n in found if n.kind == "route"), ["handles"])
    roles: dict[Node, str | None] = {}
    for link, handler in zip(handles, context.nodes(e.target for e in handles), strict=True):
        found.pop(handler, None)  # the route represents its handler
        route = context.node(link.source)
        roles[route] = handler.role if route.role == "manifest" else route.role
        scores[route] = max(scores.get(route, 0), scores.get(handler, 0))
    best = max(scores.values(), default=0) or 1

    def rank(node: Node) -> float:
        weight = found[node][0] * (
            1 if roles.get(node, node.role) in ("source", "manifest") else _NON_SOURCE_WEIGHT
        )
        fit = _BASE_SCORE + (scores.get(node, 0) / best) ** 2
        return weight * fit

    context.cut("entry points", len(found) - limit, "raise limit")
    walk = Walk(context, True, "execution")
    entries = []
    for node in _varied({node: rank(node) for node in found}, found)[:limit]:
        callees = walk.neighbours(node) if neighbors or node.kind == "route" else {}
        calls = [context.relation(*each) for each in list(callees.items())[:_NEIGHBOURS]]
        entries.append(Entrypoint(cite(node), found[node][1], calls))
    if not entries:
        step = Next("inspect", "no main, script, route or public symbol", {"type": "overview"})
    elif query.strip():
        step = absent_words_warning(context, query) or Next("answer", "ranked by the query")
    else:
        step = Next("answer", "programs first, then routes and handlers, then the public API")
    return context.reply(Entrypoints(entries), step)


def _varied(scores: dict[Node, float], found: _Candidates) -> list[Node]:
    """Best first, without letting one file's routes or one folder's programs fill the list."""

    def best_first() -> list[Node]:
        return sorted(scores, key=lambda node: (-scores[node], node.path or "", node.line or 0))

    seen = Counter[tuple[str, str]]()
    for node in best_first():
        path = node.path or ""
        group = found[node][1], path if node.kind == "route" else path.partition("/")[0]
        scores[node] *= _REPEAT_WEIGHT ** seen[group] if group[0] != "public API" else 1
        seen[group] += 1
    return best_first()


def _declared(context: QueryContext) -> _Candidates:
    """Mains, scripts and routes. A program that reaches more source files ranks higher."""
    spread = programs(context)
    entries = [node for node in context.graph.entries() if node.role != "test"]
    widest = max([_FEW_FILES, *spread.values()])

    def sort(node: Node) -> tuple[float, str]:
        if node.kind == "route":
            return (1.7, "command") if node.role == "manifest" else (1.3, "route")
        if node.kind == "file":
            return 0.6 + 0.9 * math.sqrt(spread[node] / widest), "script"
        return 1.35 + 0.3 * math.sqrt(spread[node] / widest), "main"

    return {node: sort(node) for node in entries}


def _registered(context: QueryContext) -> _Candidates:
    decorations = aggregates.decorations(context.graph)
    names = {number: name for number, name in decorations if _REGISTERS.fullmatch(name)}
    nodes = (node for node in context.nodes(names) if node.kind in CALLABLE_KINDS)
    return {node: (1.2, f"registered by @{names[node.number]}") for node in nodes}


def _public(context: QueryContext, scores: dict[Node, float]) -> _Candidates:
    """The public API, and other public functions that match the query and have no caller here."""
    api = [n for n in public_api(context) if n.kind in ("function", "class")][:_API_CONSIDERED]
    # A constructor that nothing calls is most often one that a container injects.
    runnable = (node for node in scores if node.kind in ("function", "method"))
    fitting = [node for node in runnable if node.is_public and node.role == "source"]
    used = context.graph.dependants(node.number for node in fitting)
    uncalled = (1.0, "public, with no known caller in the sources")
    found = {node: uncalled for node in fitting if node.number not in used}
    return found | {node: (0.4 + 0.6 * 0.97**rank, "public API") for rank, node in enumerate(api)}
