"""`tour`: the runtime flow behind a question.

A search gives the `seeds`. `relevance` spreads from them to their callers and callees, by the
chances in `transitions`, and `steps` arranges the most relevant functions in flows.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from codeweft.notes.records import NoteTitle
from codeweft.notes.requests.titles import titles_about
from codeweft.query.context import QueryContext
from codeweft.query.graph.call_graph import CallGraph
from codeweft.query.records import Data, Next, Relation, Reply, Result, Step, Symbol, cite
from codeweft.query.search.ranking import PROSE, Ranking, absent_words_warning
from codeweft.query.site_lines import with_site_lines
from codeweft.query.summaries import Summary, summaries_of
from codeweft.requests.tour.relevance import Relevance
from codeweft.requests.tour.seeds import Fit, seeds_of
from codeweft.requests.tour.stages import (
    has_topic,
    stages_of,
    topic_first,
    uncovered,
    without_request,
    writers_for,
)
from codeweft.requests.tour.steps import Tree, select_steps
from codeweft.store.graph.records import Link, Node
from codeweft_model.graph import DATA_KINDS

_STEPS, _STEPS_IF_GUESSED = 96, 42
_MAX_SIDE_PATHS, _MAX_TESTS = 5, 3


class Flow(Data, frozen=True):
    entry: Symbol
    steps: list[Step]  # the most important first; their sites give the call order


class Tour(Result, frozen=True, tag="tour"):
    flows: list[Flow]
    side_paths: list[Symbol] = []
    tests: list[Relation] = []
    notes: list[NoteTitle] = []
    summaries: list[Summary] = []
    uncovered: list[str] = []  # the stages of the question that no step has the words of


def tour(
    context: QueryContext, question: str, names: Sequence[str], limit: int | None, with_tests: bool
) -> Reply[Tour]:
    question = without_request(_without_project_name(question, context.root))
    ranking = Ranking(context, topic_first(question), names=names)
    found = [node for node in ranking.scores if node.role != "test" and node.family != PROSE]
    # Examples, or generated code, are toured only if they fit best.
    roles = {"source", "manifest", *(node.role for node in found[:1])}
    calls = CallGraph(context, roles)
    stages = stages_of(question)
    fit = Fit(context, ranking)
    of_stages = [
        Fit(context, Ranking(context, topic_first(each))) for each in stages if has_topic(each)
    ]
    writers = writers_for(context, question)
    seeds = seeds_of(context, calls, fit, of_stages, writers)
    relevance = Relevance(context, calls, fit, seeds, set(writers))
    values = relevance.values
    limit = limit or (_STEPS_IF_GUESSED if _is_guessed(ranking, names) else _STEPS)
    toured = select_steps(context, calls, relevance, limit)
    visited = context.nodes(stop.number for tree in toured for stop in tree if not stop.is_repeat)
    apart = context.nodes(values)
    others = [node for node in dict.fromkeys(apart + found) if node not in visited]
    others.sort(key=lambda node: node.kind in DATA_KINDS or node.kind == "file")
    side_paths = others[: _MAX_SIDE_PATHS if toured else limit]
    context.audit_open_calls(visited)
    missing = uncovered(context, stages, visited) if toured and not context.snapshot else []
    if not (toured or side_paths):
        step = Next("outside", "no indexed source has the question's words")
    elif warning := absent_words_warning(context, " ".join([question, *names])):
        step = warning
    elif missing:
        step = Next(
            "clarify", "a stage is missing; add the names it may have to `reinterpretations`"
        )
    elif toured:
        step = Next("answer", "the calls that best fit the question, not all of them")
    else:
        step = Next("answer", "no flow of calls fits the question; these come closest")
    flows = [_flow(context, tree, values) for tree in toured]
    tests = _tests(context, visited, values) if with_tests else []
    notes = titles_about(context, visited + side_paths)
    summaries = summaries_of(context, (node.id for node in visited + side_paths))
    flows = with_site_lines(context, Tour(flows)).flows
    result = Tour(flows, [*map(cite, side_paths)], tests, notes, summaries, missing)
    return context.reply(result, step)


def _without_project_name(question: str, root: str) -> str:
    """Drop the project's name, as in "How does Foo parse a file?", since it narrows nothing."""
    shorter = re.sub(rf"(?i)(?<![\w.]){re.escape(Path(root).name)}(?![\w.])", "", question)
    return shorter if len(shorter.split()) > 4 else question


def _is_guessed(ranking: Ranking, names: Sequence[str]) -> bool:
    """If several of the caller's names exist, the flow is known and needs few alternatives."""
    known = {node.name for node in ranking.mentioned if node.role == "source"}
    return len(known.intersection(name.rpartition(".")[2] for name in names)) > 1


def _flow(context: QueryContext, tree: Tree, values: dict[int, float]) -> Flow:
    """Build a flow. A step is as important as the best step below it."""
    importance = {stop.number: values.get(stop.number, 0) for stop in tree}
    for stop in reversed(tree):
        if stop.parent is not None:
            importance[stop.parent] = max(importance[stop.parent], importance[stop.number])
    entry, *stops = sorted(tree, key=lambda stop: -importance[stop.number])
    positions: dict[int | None, int] = {stop.number: at for at, stop in enumerate(stops)}
    steps = [
        Step(
            context.relation(context.node(stop.number), stop.links),
            positions.get(stop.parent),
            repeat=stop.is_repeat,
        )
        for stop in stops
    ]
    return Flow(cite(context.node(entry.number)), steps)


def _tests(context: QueryContext, visited: list[Node], values: dict[int, float]) -> list[Relation]:
    """The tests that call the most of the tour, counting its rarely called steps for more."""
    links = context.graph.links_to((node.number for node in visited), ["calls"])
    callers: dict[int, set[int]] = defaultdict(set)
    for link in links:
        callers[link.target].add(link.source)

    def worth(group: list[Link]) -> float:
        called = {link.target for link in group}
        return sum(values.get(number, 0) / len(callers[number]) ** 0.5 for number in called)

    tests = {n: e for n, e in context.by_end(links, forward=False).items() if n.is_test}
    best = sorted(tests, key=lambda test: -worth(tests[test]))[:_MAX_TESTS]
    return [context.relation(test, tests[test]) for test in best]
