"""`source` with a query: the best code for a task, with its callers, duplicates and tests."""

from itertools import islice

from codeweft.query.context import QueryContext
from codeweft.query.excerpts import (
    NO_CODE,
    Candidate,
    Excerpt,
    Source,
    around,
    head,
    room_for_source,
    select,
    title_cost,
)
from codeweft.query.graph.traversal import Reached
from codeweft.query.records import Next, Reply, cite
from codeweft.query.search.ranking import Ranking, absent_words_warning
from codeweft.query.search.reranking import rerank
from codeweft.query.source_text import Texts
from codeweft.requests.lookup.hit_lines import hit_lines
from codeweft.requests.lookup.neighbours import near_duplicates, users
from codeweft.store.graph.records import Node
from codeweft_model.graph import CALLABLE_KINDS

_MAX_HITS = 30
_WORTH_SHOWING = 0.5  # as a share of the best hit's score
_LEADING, _CALLERS, _RELATED = 3, 3, 5
_LIKELY, _TAIL = 5, 0.2  # the symbols after these keep this share of their worth
_DECAY = 0.5  # the exponent of the rank that divides a symbol's worth
_CALL_CONTEXT = 8  # lines on each side of a call
_NEIGHBOUR = 0.4  # the worth of a call of the best function, where its own best line has 1


def pack(context: QueryContext, query: str, budget: int | None) -> Reply[Source]:
    texts = Texts(context)
    ranking = Ranking(context, query, in_one_place=True)
    scores = rerank(context, ranking)
    enough = _WORTH_SHOWING * max(scores.values(), default=0)
    hits = [node for node, score in islice(scores.items(), _MAX_HITS) if score >= enough]
    if not hits:
        step = Next("outside", "no indexed file has any of these words; try others, or grep")
        return context.reply(Source(budget), step)
    if not context.shows_code:
        return context.reply(Source(budget, related=list(map(cite, hits))), NO_CODE)
    step = absent_words_warning(context, query) or Next(
        "answer", "best first; … marks lines left out"
    )
    reasons = {hits[0]: "best match"} | dict.fromkeys(hits[1:_LEADING], "match")
    subject = next((hit for hit in hits[:_LEADING] if hit.kind in CALLABLE_KINDS), hits[0])
    callers, test = users(context, subject, hits, ranking.weights)
    context.cut(f"users of {subject.name}", len(callers) - _CALLERS, "trace it")
    uses = [each for each in (*callers[:_CALLERS], test) if each and each.node.kind != "file"]
    duplicates = near_duplicates(context, texts, subject, hits[:_RELATED])
    reasons |= {each.node: _why(each, subject) for each in uses if each.node != hits[0]}
    reasons |= {node: f"much like {subject.name}" for node in duplicates if node != hits[0]}
    nodes = list(dict.fromkeys([*reasons, *hits]))
    shares = {n: (_TAIL if at > _LIKELY else 1) / at**_DECAY for at, n in enumerate(nodes, 1)}
    candidates = dict(zip(nodes, hit_lines(context, texts, shares, ranking.weights), strict=True))
    for each in uses:
        lines, worth, _ = candidates[each.node]
        sites = dict.fromkeys((link.line for link in each.links), 1.0)
        for number, score in around(sites, lines, _CALL_CONTEXT).items():
            worth[number] = max(worth.get(number, 0), _NEIGHBOUR * score)
    room = room_for_source(context, budget)
    reserved = min(_RELATED * max(title_cost(cite(node)) for node in nodes), room // 20)
    titled = [_titled(node, candidates[node], reasons.get(node, "match")) for node in nodes]
    shown = dict(zip(nodes, select(titled, room - reserved), strict=True))
    for each in (each for each in uses if shown[each.node]):
        context.relation(each.node, each.links)
    excerpts = [Excerpt(cite(n), shown[n], reasons.get(n, "match")) for n in nodes if shown[n]]
    left_out = [cite(node) for node in nodes if not shown[node]]
    named = [each for each in left_out[:_RELATED] if (reserved := reserved - title_cost(each)) >= 0]
    context.cut("matches", len(left_out) - len(named), "raise budget")
    if not excerpts:
        step = Next("clarify", "not one line fits; raise budget")
    return context.reply(Source(budget, excerpts, named), step)


def _why(user: Reached, subject: Node) -> str:
    if not user.node.is_test:
        return f"uses {subject.name}"
    return f"tests {subject.name}" + (f" through {user.parent.name}" if user.parent else "")


def _titled(node: Node, candidate: Candidate, why: str) -> Candidate:
    """A declaration is worth as much as its body's best line, so that it is not shown alone."""
    lines, worth, _ = candidate
    best = max((each for number, each in worth.items() if number != node.line), default=1)
    declaration = dict.fromkeys(head(cite(node), lines), best)
    return Candidate(lines, worth | declaration, title_cost(cite(node), why))
