"""The hits of a `lookup`, in order: symbols, passages of prose, and lines of plain text."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import asdict, replace

from codeweft.query.context import QueryContext
from codeweft.query.projects import Projects
from codeweft.query.records import cite, cite_file, clipped
from codeweft.query.search.mentions import exact_name
from codeweft.query.search.plain_text import PlainHit, plain_hits
from codeweft.query.search.query_text import words_of
from codeweft.query.search.ranking import PROSE, Ranking
from codeweft.query.search.reranking import rerank
from codeweft.requests.lookup.passages import Passage, Passages
from codeweft.requests.lookup.records import Hit
from codeweft.store.graph.records import Node
from codeweft.store.search.reader import TextIndex

# Each further hit in a group is discounted by such a factor, so that others appear.
_SAME_FILE = _SAME_PROJECT = 0.97
_MORE_OF_A_KIND = 0.85  # for prose, and for the other symbols in the file of a name
_MAX_EXACT, _MAX_PARTIAL = 4, 1  # hits in plain text, where code has hits too
_LEADING = 5
_MAX_READ = 50  # hits whose lines are searched for a key


class LookupOptions(NamedTuple):
    names: Sequence[str]  # other words and names for the same thing
    limit: int
    within: str
    external: bool
    tests: bool


class Found(NamedTuple):
    hits: list[Hit]
    nodes: dict[str, Node]  # by id; a hit in plain text has none
    weights: Mapping[str, float]  # of the query's words
    is_name: bool  # the query is only the name of a symbol or file
    is_in_text: bool  # a hit has the whole query as a message or key
    names: set[str]  # those that the caller guessed, without their owners
    is_guessed: bool  # they name the best hit, or several leading ones


def find_hits(context: QueryContext, query: str, options: LookupOptions) -> Found:
    limit, place = options.limit, options.within
    is_name = any(exact_name(context, query))

    def ranking_in(folder: str) -> Ranking:
        return Ranking(context, query, folder, options.names, options.tests, in_one_place=True)

    def scored(ranking: Ranking) -> dict[Node, float]:
        if is_name:
            return _spread(ranking.scores, lambda node: node.file, _MORE_OF_A_KIND)
        scores = _spread(rerank(context, ranking), lambda node: node.file, _SAME_FILE)
        return _spread(scores, _prose_together, _MORE_OF_A_KIND)

    projects, ranking = Projects(context.graph), ranking_in(place)
    scores = scored(ranking)
    if projects.by_folder:
        scores = _by_project(scores, projects, limit + 1, place, lambda f: scored(ranking_in(f)))
    if options.external:
        outside = context.graph.named(query.rpartition(".")[2], external=True)
        scores |= {node: 1.0 for node in outside if node.is_external}
    ranked = sorted(scores.items(), key=lambda pair: -pair[1])
    passages = Passages(TextIndex(context.graph), query, ranking.weights)
    # A key that names no symbol may be in a string, as an environment variable is.
    code = () if is_name else (node for node, _ in ranked[:_MAX_READ] if node.family != PROSE)
    keyed = {node: passage for node in code if (passage := passages.with_key(node))}
    ranked = sorted(
        ((node, ranked[0][1] if node in keyed else score) for node, score in ranked),
        key=lambda pair: pair[0] not in keyed,
    )
    hits = [
        Hit(
            **asdict(cite(node)),
            score=round(score, 4),
            passage=keyed.get(node) or passages.of(node),
            project=project.name if (project := projects.of(node.path)) else "",
        )
        for node, score in ranked[:limit]
    ]
    plain = plain_hits(context.graph, query, place)
    hits = _merged(hits, plain, query, limit, projects)
    if not context.shows_code:
        prose = {node.id for node, _ in ranked[:limit] if node.family == PROSE}
        hits = [hit if hit.id in prose else replace(hit, passage=None) for hit in hits]
    is_in_text = bool(keyed) or any(each.leads for each in plain)
    nodes = {node.id: node for node, _ in ranked[:limit]}
    names = {name.rpartition(".")[2] for name in options.names}
    leading = [node.name for node, _ in ranked[:_LEADING]]
    is_guessed = len(names.intersection(leading)) > 1 or not names.isdisjoint(leading[:1])
    return Found(hits, nodes, ranking.weights, is_name, is_in_text, names, is_guessed)


def _merged(
    hits: list[Hit], plain: list[PlainHit], query: str, limit: int, projects: Projects
) -> list[Hit]:
    """Add plain text hits: exact ones after the leading code with the phrase, and others last."""
    if not plain:
        return hits
    if plain[0].leads:
        phrase = " ".join(words_of(query.strip().partition("\n")[0]))
        lacking = (at for at, hit in enumerate(hits) if not _has_phrase(hit, phrase))
        share = max(min(_MAX_EXACT, limit // 2), limit - len(hits))
        at = min(next(lacking, len(hits)), limit - min(share, len(plain)))
        share = max(share, 1) if at == 0 else share
    else:
        share = max(min(_MAX_PARTIAL, limit // 4), limit - len(hits))
        at = min(len(hits), limit - min(share, len(plain)))
    score = hits[min(at, len(hits) - 1)].score if hits else 1.0
    found = [
        Hit(
            **asdict(replace(cite_file(each.path, each.line), line=each.line)),
            score=score,
            passage=Passage(each.line, clipped(each.text)),
            project=project.name if (project := projects.of(each.path)) else "",
        )
        for each in plain[:share]
    ]
    return [*hits[:at], *found, *hits[at:]][:limit]


def _has_phrase(hit: Hit, phrase: str) -> bool:
    text = f"{hit.label} {hit.passage.text if hit.passage else ''}"
    return phrase in " ".join(words_of(text))


def _prose_together(node: Node) -> Hashable:
    return PROSE if node.family == PROSE else node.number


def _spread(
    scores: dict[Node, float], group: Callable[[Node], Hashable], share: float
) -> dict[Node, float]:
    """Diversify: discount each further hit in a group by `share`, and sort best first."""
    seen: Counter[Hashable] = Counter()
    spread = {}
    for node, score in scores.items():
        spread[node] = score * share ** seen[group(node)]
        seen[group(node)] += 1
    return dict(sorted(spread.items(), key=lambda pair: -pair[1]))


def _by_project(
    scores: dict[Node, float],
    projects: Projects,
    limit: int,
    place: str,
    searched: Callable[[str], dict[Node, float]],
) -> dict[Node, float]:
    """Give out result slots by the global ranking, and fill them by each project's own ranking.

    Word rarity and typical file length differ between projects.
    """
    best = list(_spread(scores, lambda node: projects.of(node.path), _SAME_PROJECT).items())[:limit]
    owners = [projects.of(node.path) for node, _ in best]
    queues = {}
    for project in set(owners):
        own = searched(project.path) if project and len(project.path) > len(place) else {}
        queues[project] = iter([n for n in own | scores if projects.of(n.path) == project])
    return {next(queues[project]): score for project, (_, score) in zip(owners, best, strict=True)}
