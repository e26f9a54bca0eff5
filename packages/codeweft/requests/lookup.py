"""`lookup`: ranked symbols and passages for a name, a sentence or a bug report."""

from collections import Counter
from collections.abc import Callable, Hashable

from msgspec.structs import asdict, replace

from codeweft.query import paths
from codeweft.query.context import QueryContext
from codeweft.query.projects import Projects
from codeweft.query.records import Next, Reply, Result, Symbol, cite, cite_file
from codeweft.query.search.passages import Passage, Passages, clipped
from codeweft.query.search.plain_text import PlainHit, plain_hits
from codeweft.query.search.query_text import words_of
from codeweft.query.search.ranking import PROSE, absent_words, absent_words_warning, search
from codeweft.store.graph.records import Node
from codeweft.store.search.plain_text import PlainText
from codeweft.store.search.reader import TextIndex

# Each further hit in a file or project is discounted by this factor, so that others appear. All
# prose counts as one file, so that it cannot crowd out the code.
_SAME_FILE, _SAME_PROJECT = 0.85, 0.97
_MAX_PLACES = _MAX_SUGGESTIONS = 6
_MAX_EXACT, _MAX_PARTIAL = 4, 1  # hits in plain text, where code has hits too
_MAX_READ = 50  # hits whose lines are searched for a key
_CLOSE = 0.75  # a difflib ratio


class Hit(Symbol, frozen=True, kw_only=True):
    score: float
    passage: Passage | None = None
    project: str = ""  # set only if there are several projects


class Lookup(Result, frozen=True, tag="lookup"):
    hits: list[Hit]
    suggestions: list[str] = []  # indexed names and words that are close to missing ones


def lookup(
    context: QueryContext, query: str, limit: int, within: str, external: bool, tests: bool
) -> Reply[Lookup]:
    places = paths.matching(context, within.strip()) or _text_places(context, within.strip())
    if len(places) != 1:
        several = f"{within} may be {' or '.join(places[:_MAX_PLACES])}"
        reason = several if places else f"no indexed file is in {within}"
        return context.reply(Lookup([]), Next("clarify", reason))

    def searched(folder: str) -> dict[Node, float]:
        return _spread(search(context, query, folder, tests=tests), _home, _SAME_FILE)

    projects, scores = Projects(context.graph), searched(places[0])
    if projects.by_folder:
        scores = _by_project(scores, projects, limit + 1, places[0], searched)
    if external:
        outside = context.graph.named(query.rpartition(".")[2], external=True)
        scores |= {node: 1.0 for node in outside if node.is_external}
    ranked = sorted(scores.items(), key=lambda pair: -pair[1])
    passages = Passages(TextIndex(context.graph), query)
    # A key that names no symbol may be in a string, as an environment variable is.
    is_named = context.graph.named(query.strip().rpartition(".")[2])
    code = () if is_named else (node for node, _ in ranked[:_MAX_READ] if node.family != PROSE)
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
    plain = plain_hits(context.graph, query, places[0])
    hits = _merged(hits, plain, query, limit, projects)
    if len(ranked) + len(plain) > len(hits):
        context.cut("weaker hits", None, "raise limit")
    is_in_text = bool(keyed) or any(each.leads for each in plain)
    name = "" if is_in_text else _missing_name(query, hits)
    if not hits:
        step = _after_a_miss(context, query, places[0])
    elif name:
        step = Next("answer", f"no symbol has {name} in its name; these only have its words")
    else:
        step = absent_words_warning(context, query) or Next("answer", "ranked by names and text")
    return context.reply(Lookup(hits, _suggestions(context, query, name)), step)


def _text_places(context: QueryContext, within: str) -> list[str]:
    """The plain text files and their folders whose paths end with `within`."""
    tail = f"/{paths.relative_path(context, within)}"
    split = (f"/{path}/".partition(f"{tail}/") for path in PlainText(context.graph).paths())
    places = sorted({(above + tail)[1:] for above, found, _ in split if found})
    return [tail[1:]] if tail[1:] in places else places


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


def _home(node: Node) -> int | None:
    return None if node.family == PROSE else node.file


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


def _missing_name(query: str, hits: list[Hit]) -> str:
    """The query, if it is a single name that no hit has."""
    name = query.strip().rpartition(".")[2]
    is_name = name.isidentifier() and name.isascii() and len(query.split()) == 1
    return name if is_name and not any(name.lower() in hit.id.lower() for hit in hits) else ""


def _after_a_miss(context: QueryContext, query: str, place: str) -> Next:
    if not words_of(query):
        return Next("outside", "only words are indexed, and the query has none; use grep")
    if place and search(context, query):
        again = {"type": "lookup", "query": query}
        return Next("inspect", f"nothing in {place} has these words, but other files do", again)
    return Next("outside", "no indexed file has any of these words; try others, or grep")


def _suggestions(context: QueryContext, query: str, name: str) -> list[str]:
    absent = absent_words(context, query)[:_MAX_SUGGESTIONS]
    if not (absent or name):
        return []
    from difflib import get_close_matches

    index, found = TextIndex(context.graph), []
    if name:
        names = {each.lower(): each for each in context.graph.names(len(name) - 3, len(name) + 3)}
        found += [names[near] for near in get_close_matches(name.lower(), names, 3, _CLOSE)]
    for word in absent:
        found += map(index.spelling, get_close_matches(word, index.stems_like(word), 2, _CLOSE))
    return list(dict.fromkeys(filter(None, found)))[:_MAX_SUGGESTIONS]
