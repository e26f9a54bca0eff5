"""`lookup`: the best code for a name, a sentence or a bug report."""

from collections.abc import Sequence
from textwrap import dedent

from msgspec.structs import replace

from codeweft.query import paths
from codeweft.query.context import QueryContext
from codeweft.query.excerpts import (
    Candidate,
    Stretch,
    in_order,
    room_for_source,
    select,
    title_cost,
)
from codeweft.query.graph.reachability import TestsAndRoutes
from codeweft.query.graph.switches import switches
from codeweft.query.graph.traversal import Reached
from codeweft.query.records import Next, Possible, Relation, Reply, cite, clipped
from codeweft.query.search.query_text import words_of
from codeweft.query.search.ranking import PROSE, absent_words, absent_words_warning, search
from codeweft.query.site_lines import with_site_lines
from codeweft.query.source_text import Texts
from codeweft.query.testing.commands import test_commands
from codeweft.requests.lookup.hit_lines import ALWAYS, hit_lines, lines_of
from codeweft.requests.lookup.hits import Found, LookupOptions, find_hits
from codeweft.requests.lookup.neighbours import has_only_proven_users, near_duplicates, users
from codeweft.requests.lookup.records import BUDGET, USUAL_HITS, Hit, Lookup, Neighbors
from codeweft.requests.lookup.text_users import text_users
from codeweft.store.graph.records import Node
from codeweft.store.search.plain_text import PlainText
from codeweft.store.search.reader import TextIndex
from codeweft_model.errors import CodeweftError
from codeweft_model.graph import CALLABLE_KINDS

_MAX_PLACES = _MAX_SUGGESTIONS = 6
_MAX_CALLERS, _CALLERS_WITH_CODE, _OF_MANY_CALLERS, _MAX_SWITCHES = 5, 3, 2, 2
_LEADING = 3  # the hits in plain text that are followed to their users
_NAME_ROOM, _MAX_NAMESAKES = 700, 2  # a query that is only a name gets this many bytes of code
_HALVING = 2.5  # a hit that scores this much less than another is worth half as much
# If the caller's guesses are good: the least share of a hit that it named, and what another keeps.
_NAMED, _UNNAMED = 0.5, 0.5
_BUDGET_IF_GUESSED = BUDGET * 3 // 4
_LIKELY = 0.5  # the share from which a hit comes with its callers
# The least worth of a line that is shown, however much room is left.
_WORTH_READING, _IF_GUESSED = 0.08, 0.2
_MAX_LINE = 200  # characters
_TITLE, _LABEL = 8, 24  # the bytes that the layout adds to a hit's and to a neighbour's line
_LEAD, _COMPARED = 1.3, 5  # the least ratio of the first score to the fifth for `next: answer`
_CLOSE = 0.75  # a difflib ratio


def lookup(context: QueryContext, query: str, options: LookupOptions) -> Reply[Lookup]:
    within = options.within.strip()
    places = paths.matching(context, within) or _text_places(context, within)
    if len(places) != 1:
        several = f"{within} may be {' or '.join(places[:_MAX_PLACES])}"
        reason = several if places else f"no indexed file is in {within}"
        return context.reply(Lookup([]), Next("clarify", reason))
    found = find_hits(context, query, options._replace(within=places[0]))
    name = "" if found.is_in_text else _missing_name(query, found.hits)
    if not found.hits:
        step = _after_a_miss(context, query, places[0])
    elif name:
        step = Next("answer", f"no symbol has {name} in its name; these only have its words")
    else:
        step = absent_words_warning(context, query) or _prediction(found)
    result = Lookup(found.hits, _suggestions(context, query, name))
    if not (context.snapshot or name or step.action == "outside"):
        try:
            result = _with_code(context, result, found)
        except CodeweftError as error:  # a file is gone, and the hits are still of use
            context.notes.append(f"no code is shown: {error}")
    return context.reply(result, step)


def _prediction(found: Found) -> Next:
    """A reply is likely to be enough if the scores fall off quickly."""
    best, *others = (hit.score for hit in found.hits[:_COMPARED])
    stands_out = len(others) < _COMPARED - 1 or best >= _LEAD * others[-1]
    if found.is_name or found.is_in_text or found.is_guessed or stands_out:
        return Next("answer", "best first")
    return Next("clarify", "no hit stands out; if none fits, add names to `reinterpretations`")


def _with_code(context: QueryContext, result: Lookup, found: Found) -> Lookup:
    texts = Texts(context)
    leading = (found.nodes.get(hit.id) for hit in result.hits[:USUAL_HITS])
    nodes = [node for node in leading if node and node.path and node.family != PROSE]
    plain = [hit for hit in result.hits[:_LEADING] if hit.id not in found.nodes]
    used = {hit.id: _users(context, texts, hit) for hit in plain if not found.is_name}
    hits = [replace(hit, used_by=used.get(hit.id, [])) for hit in result.hits]
    result = replace(result, hits=hits)
    shares = _shares(nodes, found)
    if nodes and not found.is_name and nodes[0].kind != "file":
        neighbors = _neighbors(context, texts, nodes, list(found.weights))
        functions = (node for node in nodes[1:_LEADING] if node.kind in CALLABLE_KINDS)
        likely = (node for node in functions if found.is_guessed and shares[node] >= _LIKELY)
        others = [_callers(context, texts, n, users(context, n, nodes).callers) for n in likely]
        result = replace(result, neighbors=neighbors, other_neighbors=others)
    if not (nodes and context.shows_code) or (found.is_name and nodes[0].kind == "file"):
        return result
    if found.is_name:
        nodes = [node for node in nodes if node.name == nodes[0].name][:_MAX_NAMESAKES]
        bodies = (lines_of(context, texts, node) for node in nodes)
        candidates, room = [Candidate(lines, in_order(lines)) for lines in bodies], _NAME_ROOM
    else:
        least = _IF_GUESSED if found.is_guessed else _WORTH_READING
        every = hit_lines(context, texts, shares, found.weights)
        candidates = [_worth_reading(each, least) for each in every]
        budget = _BUDGET_IF_GUESSED if found.is_guessed else BUDGET
        room = room_for_source(context, budget) - _size_without_code(result)
    passages = {hit.id: hit.passage.line for hit in hits if hit.passage}
    for node, candidate in zip(nodes, candidates, strict=True):
        if (line := passages.get(node.id, 0)) in candidate.lines:
            candidate.worth[line] = ALWAYS
    selected = select(list(map(_compact, candidates)), room)
    pairs = zip(nodes, selected, strict=True)
    code = {node.id: each for node, each in pairs if found.is_name or _says_more(node, each)}
    return replace(result, hits=[replace(hit, code=code.get(hit.id, [])) for hit in hits])


def _shares(nodes: list[Node], found: Found) -> dict[Node, float]:
    """How much each hit matters beside the best. Scores are roughly log odds."""
    scores = {hit.id: hit.score for hit in found.hits}
    best = max((scores[node.id] for node in nodes), default=0)
    shares = {node: 2 ** ((scores[node.id] - best) / _HALVING) for node in nodes}
    for node in nodes[1:] if found.is_guessed else ():
        is_named = node.name in found.names
        shares[node] = max(shares[node], _NAMED) if is_named else shares[node] * _UNNAMED
    return shares


def _worth_reading(candidate: Candidate, least: float) -> Candidate:
    worth = {number: each for number, each in candidate.worth.items() if each >= least}
    return candidate._replace(worth=worth)


def _says_more(node: Node, code: list[Stretch]) -> bool:
    """The bare start of a declaration says no more than the hit's name."""
    last = code[-1].end_line if code else 0
    return node.kind == "file" or last > (node.line or 0) + 1 or last == node.end_line


def _users(context: QueryContext, texts: Texts, hit: Hit) -> list[Possible]:
    sites = text_users(context, texts, hit.id, hit.passage.text if hit.passage else "")
    return [with_site_lines(context, site) for site in sites]


def _neighbors(
    context: QueryContext, texts: Texts, hits: list[Node], words: Sequence[str]
) -> Neighbors:
    best = hits[0]
    callers, test = users(context, best, hits, words)
    tests = [test] if test else []
    notes = len(context.notes)
    commands = test_commands(context, [], TestsAndRoutes(tests, [], True))
    del context.notes[notes:]  # why a test has no command does not bear on the hits
    near = _callers(context, texts, best, callers)
    return replace(
        with_site_lines(context, near) if len(callers) <= _CALLERS_WITH_CODE else near,
        duplicates=list(map(cite, near_duplicates(context, texts, best, hits))),
        tests=[context.relation(each.node, each.links[:1]) for each in tests],
        test_commands=commands[:1],
        switches=switches(context, best)[:_MAX_SWITCHES],
    )


def _callers(context: QueryContext, texts: Texts, hit: Node, callers: list[Reached]) -> Neighbors:
    """A few of many callers say little, so then only those that lead are named."""
    named = callers if len(callers) <= _MAX_CALLERS else callers[:_OF_MANY_CALLERS]
    return Neighbors(
        hit.id,
        [context.relation(each.node, each.links) for each in named],
        len(callers) - len(named),
        all_callers=0 < len(callers) == len(named) and has_only_proven_users(context, hit, texts),
    )


def _compact(candidate: Candidate) -> Candidate:
    lines = dedent("\n".join(candidate.lines.values())).split("\n")
    short = (clipped(line.rstrip(), _MAX_LINE) for line in lines)
    return candidate._replace(lines=dict(zip(candidate.lines, short, strict=False)))


def _size_without_code(result: Lookup) -> int:
    """An estimate in bytes. The layout drops the least important lines if it is too low."""

    def relation(each: Relation) -> int:
        return title_cost(each.symbol, each.sites[0].text)

    size = sum(map(len, result.suggestions))
    for hit in result.hits[:USUAL_HITS]:
        size += _TITLE + len(f"{hit.label}{hit.file}{hit.project}".encode())
        size += (
            len(hit.passage.text.encode()) if hit.passage and hit.kind in ("file", "section") else 0
        )
        size += sum(_LABEL + len(f"{s.within}{s.file}{s.text}") for s in hit.used_by)
    for near in filter(None, [result.neighbors, *result.other_neighbors]):
        size += _LABEL * near.all_callers
        size += sum(map(relation, near.callers + near.tests)) + sum(
            map(title_cost, near.duplicates)
        )
        size += sum(_LABEL + len(each.folder + each.command) for each in near.test_commands)
        size += sum(3 * _LABEL + relation(each.relation) for each in near.switches)
    return size


def _text_places(context: QueryContext, within: str) -> list[str]:
    """The plain text files and their folders whose paths end with `within`."""
    tail = f"/{paths.relative_path(context, within)}"
    split = (f"/{path}/".partition(f"{tail}/") for path in PlainText(context.graph).paths())
    places = sorted({(above + tail)[1:] for above, found, _ in split if found})
    return [tail[1:]] if tail[1:] in places else places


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
