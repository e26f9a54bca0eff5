"""`tour`: the runtime flow behind a question.

A search gives the seeds, and `relevance` weighs the functions below them. `starts` finds the ways
in, and `itinerary` follows the calls down from there.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from codeweft.notes.requests.records import NoteTitle
from codeweft.notes.requests.titles import titles_about
from codeweft.query.context import Inquiry
from codeweft.query.graph.call_graph import CallMap
from codeweft.query.records import Data, Next, Relation, Reply, Result, Step, Symbol, cite
from codeweft.query.search.ranking import PROSE, Ranking, doubt
from codeweft.query.summaries import Summary, summaries_of
from codeweft.requests.tour.entry_selection import starts
from codeweft.requests.tour.relevance import Relevance
from codeweft.requests.tour.steps import Stop, Tree, itinerary
from codeweft.store.graph.records import Link, Node
from codeweft_model.graph import DATA_KINDS

_MAX_FLOWS, _STEPS_PER_FLOW = 6, 8
_MAX_SIDE_PATHS, _MAX_TESTS = 5, 3


class Flow(Data, frozen=True):
    entry: Symbol
    steps: list[Step]  # the most telling first; each one's sites give the order of the calls


class Tour(Result, frozen=True, tag="tour"):
    flows: list[Flow]
    side_paths: list[Symbol] = []
    tests: list[Relation] = []
    notes: list[NoteTitle] = []
    summaries: list[Summary] = []


def tour(
    inquiry: Inquiry, question: str, names: Sequence[str], limit: int, with_tests: bool
) -> Reply[Tour]:
    question = _without_project_name(question, inquiry.root)
    ranking = Ranking(inquiry, question, names=names)
    found = [node for node in ranking.scores if node.role != "test" and node.family != PROSE]
    # Examples, or generated code, are toured only if they fit best.
    roles = {"source", "manifest", *(node.role for node in found[:1])}
    calls = CallMap(inquiry, roles)
    relevance = Relevance(inquiry, calls, ranking)
    values = relevance.values
    ways_in = starts(inquiry, calls, relevance, min(_MAX_FLOWS, 1 + limit // _STEPS_PER_FLOW))
    toured = [tree for tree in itinerary(inquiry, calls, values, ways_in, limit) if len(tree) > 1]
    visited = inquiry.nodes(stop.number for tree in toured for stop in tree)
    apart = inquiry.nodes(values)
    others = [node for node in dict.fromkeys(apart + found) if node not in visited]
    others.sort(key=lambda node: node.kind in DATA_KINDS or node.kind == "file")
    side_paths = others[: _MAX_SIDE_PATHS if toured else limit]
    inquiry.audit_open_calls(visited)
    if not (toured or side_paths):
        step = Next("outside", "no indexed source has the question's words")
    elif doubtful := doubt(inquiry, " ".join([question, *names])):
        step = doubtful
    elif toured:
        step = Next("answer", "the calls that best fit the question, not all of them")
    else:
        step = Next("answer", "no flow of calls fits the question; these come closest")
    flows = [_flow(inquiry, tree, values, _crossings(calls, tree, toured)) for tree in toured]
    tests = _tests(inquiry, visited, values) if with_tests else []
    notes = titles_about(inquiry, visited + side_paths)
    summaries = summaries_of(inquiry, (node.id for node in visited + side_paths))
    return inquiry.reply(Tour(flows, [*map(cite, side_paths)], tests, notes, summaries), step)


def _without_project_name(question: str, root: str) -> str:
    """In "How does Foo parse a file?", Foo tells none of its own code from the rest."""
    shorter = re.sub(rf"(?i)(?<![\w.]){re.escape(Path(root).name)}(?![\w.])", "", question)
    return shorter if len(shorter.split()) > 4 else question


def _crossings(calls: CallMap, tree: Tree, trees: list[Tree]) -> list[Stop]:
    """Where a flow calls the entry of another."""
    entries = {other[0].number for other in trees if other is not tree}
    found = {
        callee: Stop(callee, stop.number, links)
        for stop in reversed(tree)
        for callee, links in calls.next_from(stop.number, stop.links).items()
        if callee in entries
    }
    return list(found.values())


def _flow(inquiry: Inquiry, tree: Tree, values: dict[int, float], crossings: list[Stop]) -> Flow:
    """A step is as telling as the best one that it leads to."""
    tree = tree + crossings
    telling = {stop.number: values.get(stop.number, 0) for stop in tree}
    for stop in reversed(tree):
        if stop.parent is not None:
            telling[stop.parent] = max(telling[stop.parent], telling[stop.number])
    entry, *stops = sorted(tree, key=lambda stop: -telling[stop.number])
    positions: dict[int | None, int] = {stop.number: at for at, stop in enumerate(stops)}
    steps = [
        Step(
            inquiry.relation(inquiry.node(stop.number), stop.links),
            positions.get(stop.parent),
            repeat=stop in crossings,
        )
        for stop in stops
    ]
    return Flow(cite(inquiry.node(entry.number)), steps)


def _tests(inquiry: Inquiry, visited: list[Node], values: dict[int, float]) -> list[Relation]:
    """The tests that call the most of the tour, counting its rarely called steps for more."""
    links = inquiry.graph.links_to((node.number for node in visited), ["calls"])
    callers: dict[int, set[int]] = defaultdict(set)
    for link in links:
        callers[link.target].add(link.source)

    def worth(group: list[Link]) -> float:
        called = {link.target for link in group}
        return sum(values.get(number, 0) / len(callers[number]) ** 0.5 for number in called)

    tests = {n: e for n, e in inquiry.by_end(links, forward=False).items() if n.is_test}
    best = sorted(tests, key=lambda test: -worth(tests[test]))[:_MAX_TESTS]
    return [inquiry.relation(test, tests[test]) for test in best]
