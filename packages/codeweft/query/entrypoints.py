"""`entrypoints`: where execution starts."""

import re

from codeweft.query.inquiry import Inquiry
from codeweft.query.records import Data, Next, Relation, Reply, Result, Symbol, cite
from codeweft.query.search import search
from codeweft.query.surface import public_api
from codeweft.query.walk import Walk
from codeweft.store.graph import Node
from codeweft_model.graph import CALLABLE_KINDS

_NEIGHBOURS = 4
_API_CONSIDERED = 200
# Decorators that hand a function to a framework, which then calls it.
_REGISTERS = re.compile(
    r"route|get|post|put|patch|delete|websocket|api_view|action|command|group|task|tool|resource"
    r"|receiver|subscribe|listener|on_\w+|\w*handler|\w*message|\w*pattern|query|mutation|cron",
    re.IGNORECASE,
)


class Entrypoint(Data, frozen=True):
    symbol: Symbol
    why: str
    calls: list[Relation] = []


class Entrypoints(Result, frozen=True, tag="entrypoints"):
    entries: list[Entrypoint]


def entrypoints(inquiry: Inquiry, query: str, limit: int, neighbors: bool) -> Reply[Entrypoints]:
    scores = {n: s for n, s in search(inquiry, query).items() if n.role != "test"}
    found = _public(inquiry, scores) | _registered(inquiry) | _programs(inquiry)
    ranked = sorted(found, key=lambda node: -found[node][0] * (0.15 + scores.get(node, 0)))
    inquiry.cut("entry points", len(ranked) - limit, "raise limit")
    walk = Walk(inquiry, True, "execution")
    entries = []
    for node in ranked[:limit]:
        callees = list(walk.neighbours(node).items())[:_NEIGHBOURS] if neighbors else []
        entries.append(
            Entrypoint(cite(node), found[node][1], [inquiry.relation(*c) for c in callees])
        )
    if entries:
        return inquiry.reply(Entrypoints(entries), Next("answer", "ranked by the query"))
    step = Next("inspect", "no main, script, handler or public symbol", {"type": "overview"})
    return inquiry.reply(Entrypoints([]), step)


# Each gives the candidates of one sort, with a weight and the reason to show.
_Candidates = dict[Node, tuple[float, str]]


def _programs(inquiry: Inquiry) -> _Candidates:
    nodes = (node for node in inquiry.graph.entries() if node.role == "source")
    return {node: (1.5, "script" if node.kind == "file" else "main") for node in nodes}


def _registered(inquiry: Inquiry) -> _Candidates:
    decorations = inquiry.graph.decorations()
    names = {number: name for number, name in decorations if _REGISTERS.fullmatch(name)}
    nodes = (node for node in inquiry.nodes(names) if node.kind in CALLABLE_KINDS)
    return {node: (1.2, f"registered by @{names[node.number]}") for node in nodes}


def _public(inquiry: Inquiry, scores: dict[Node, float]) -> _Candidates:
    """The public API, and what else is public, fits the query, and is called only from outside."""
    api = [n for n in public_api(inquiry) if n.kind in ("function", "class")][:_API_CONSIDERED]
    fitting = [n for n in scores if n.is_public and n.kind in CALLABLE_KINDS and n.role == "source"]
    used = inquiry.graph.dependants(node.number for node in fitting)
    uncalled = (1.0, "public, with no known caller in the sources")
    found = {node: uncalled for node in fitting if node.number not in used}
    return found | {node: (0.4 + 0.6 * 0.97**rank, "public API") for rank, node in enumerate(api)}
