"""What a change to a symbol may also concern: its callers, near-duplicates and nearest test."""

from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

from codeweft.query.context import QueryContext
from codeweft.query.excerpts import head
from codeweft.query.graph.callbacks import escapes
from codeweft.query.graph.name_matches import possible_users
from codeweft.query.graph.reachability import is_test_code, only_imports
from codeweft.query.graph.traversal import Reached, Walk
from codeweft.query.records import cite
from codeweft.query.search.matching import find_words
from codeweft.query.source_text import Bigrams, Texts, bigrams, similarity
from codeweft.query.text_matches.report import UnprovenUses
from codeweft.query.text_matches.terms import name_term
from codeweft.store.graph.records import Node
from codeweft_model.graph import CALLABLE_KINDS

_TEST_DEPTH, _MAX_REACHED = 3, 100
_MAX_COMPARED, _MAX_NAMESAKES, _MAX_DUPLICATES = 30, 4, 2
_ALIKE = 0.6
_MIN_DUPLICATE = 16  # token bigrams; shorter functions all look alike


class Users(NamedTuple):
    callers: list[Reached]  # in the sources; those that are hits come first
    test: Reached | None


def users(
    context: QueryContext, subject: Node, hits: Collection[Node], words: Collection[str] = ()
) -> Users:
    """The test is the nearest one and, among those, the one whose name fits the words best.

    Without `words`, no test is looked for.
    """
    walk = Walk(context, False, "execution" if subject.kind in CALLABLE_KINDS else "all")
    walk = walk.for_display()
    direct: dict[Node, Reached] = {}
    for each in filter(_is_use, walk.spread([subject], 1)):
        if each.node != subject and not is_test_code(each.node):
            direct.setdefault(each.node, each)
    callers = sorted(direct.values(), key=lambda each: each.node not in hits)
    if not (tests := _nearest_tests(walk, subject) if words else []):
        return Users(callers, None)
    fits = [len(set(each.words)) for each in find_words(words, [test.node.id for test in tests])]
    return Users(callers, tests[fits.index(max(fits))])


def _nearest_tests(walk: Walk, subject: Node) -> list[Reached]:
    tests: list[Reached] = []
    for count, each in enumerate(walk.spread([subject], _TEST_DEPTH)):
        if each.depth > 1 and (count > _MAX_REACHED or (tests and each.depth > tests[0].depth)):
            break
        if each.node.is_test and _is_use(each) and not each.is_repeat:
            tests.append(each)
    return tests[:_MAX_REACHED]


def _is_use(step: Reached) -> bool:
    return not only_imports(step) and step.links[0].kind != "dispatches"


def has_only_proven_users(context: QueryContext, subject: Node, texts: Texts) -> bool:
    """Whether `trace` would have no doubt about its users outside the tests."""
    aside = context.about(context.graph)  # a doubt does not belong in this reply's audit
    term = name_term(aside, subject)
    # Ruling out a common name takes too long for a search.
    if context.is_partial or not term or term.is_common or escapes(aside, [subject]):
        return False
    if not all(site.test for site in possible_users(aside, subject)):
        return False
    unproven = UnprovenUses(aside, [term], (), texts)
    return unproven.is_exhaustive() and not unproven.hiding_tests()


def near_duplicates(
    context: QueryContext, texts: Texts, subject: Node, hits: Collection[Node]
) -> list[Node]:
    """Functions with much the same body, among the hits, the namesakes and the same file."""
    if subject.kind not in CALLABLE_KINDS or len(own := _body(texts, subject)) < _MIN_DUPLICATE:
        return []

    def is_comparable(node: Node) -> bool:
        is_nested = node.file == subject.file and not set(node.span).isdisjoint(subject.span)
        is_peer = node.kind in CALLABLE_KINDS and node.role == subject.role
        return is_peer and subject.lines <= 2 * node.lines <= 4 * subject.lines and not is_nested

    namesakes = islice(filter(is_comparable, context.graph.named(subject.name)), _MAX_NAMESAKES)
    beside = sorted(context.graph.in_file(subject), key=lambda n: abs(n.lines - subject.lines))
    candidates = filter(is_comparable, dict.fromkeys([*hits, *namesakes, *beside]))
    scores = {n: similarity(own, _body(texts, n)) for n in islice(candidates, _MAX_COMPARED)}
    alike = (node for node in scores if scores[node] >= _ALIKE)
    return sorted(alike, key=lambda node: -scores[node])[:_MAX_DUPLICATES]


def _body(texts: Texts, node: Node) -> Bigrams:
    """The bigrams of a function's body. Unrelated functions often share a signature."""
    lines = dict(enumerate(texts.of(node).code_of(node), node.span.start))
    start = max(head(cite(node), lines), default=0)
    return bigrams((line for number, line in lines.items() if number > start), node.name)
