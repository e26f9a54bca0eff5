"""`source` with a query: the best code for a task, with its callers, duplicates and tests."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, islice

from codeweft.query.context import QueryContext
from codeweft.query.excerpts import LineSelection, Source, room_for_source, title_cost
from codeweft.query.graph.traversal import Reached, Walk
from codeweft.query.records import Next, Reply, cite
from codeweft.query.search.query_text import query_terms
from codeweft.query.search.ranking import absent_words_warning, search
from codeweft.query.source_text import Bigrams, Texts, bigrams, similarity
from codeweft.store.graph.records import Node
from codeweft.store.tokenizer import stems
from codeweft_model.graph import CALLABLE_KINDS

_MATCH = "match"
_MAX_HITS = 60
_WORTH_SHOWING = 0.5  # as a share of the best hit's score
_LEADING, _CALLERS, _DUPLICATES, _RELATED = 3, 3, 2, 5
_MAX_COMPARED = 80
_ALIKE = 0.6
_MIN_DUPLICATE = 16  # token bigrams; shorter functions all look alike
_CONTEXT, _CALL_CONTEXT = 3, 8  # lines on each side of a matching word, and of a call
_MAX_HEAD, _MAX_DOC = 6, 3  # lines of a signature, and of the comment above it
_TEST_DEPTH = 3
# The largest share of the budget for one excerpt.
_BEST_SHARE, _HIT_SHARE, _SIDE_SHARE = 0.45, 0.2, 0.12


def pack(context: QueryContext, query: str, budget: int | None) -> Reply[Source]:
    scores = search(context, query)
    enough = _WORTH_SHOWING * max(scores.values(), default=0)
    hits = [node for node, score in islice(scores.items(), _MAX_HITS) if score >= enough]
    if not hits:
        step = Next("outside", "no indexed file has any of these words; try others, or grep")
        return context.reply(Source(budget), step)
    step = absent_words_warning(context, query) or Next(
        "answer", "best first; … marks lines left out"
    )
    packer = _Packer(context, query, budget, hits)
    packer.add(hits[0], "best match", _BEST_SHARE)
    for hit in hits[1:_LEADING]:
        packer.add(hit, _MATCH, _HIT_SHARE)
    subject = next((hit for hit in hits[:_LEADING] if hit.kind in CALLABLE_KINDS), hits[0])
    packer.add_neighbours(subject, hits)
    for hit in hits[_LEADING:]:
        packer.add(hit, _MATCH, _SIDE_SHARE)
    if not packer.selections:
        step = Next("clarify", "not one line fits; raise budget")
    excerpts = [selection.excerpt() for selection in packer.selections]
    return context.reply(Source(budget, excerpts, list(map(cite, packer.related()))), step)


class _Packer:
    def __init__(
        self, context: QueryContext, query: str, budget: int | None, hits: list[Node]
    ) -> None:
        self._context = context
        self._texts = Texts(context)
        self._asked = {stem for each in stems(query_terms(query).words).values() for stem in each}
        self._whole = room_for_source(context, budget)
        longest = max(title_cost(cite(hit)) for hit in hits)
        self._reserved = min(_RELATED * longest, self._whole // 20)
        self._room = self._whole - self._reserved
        self._shown: set[tuple[int, int]] = set()  # files and lines
        self._left_out: dict[Node, None] = {}
        self.selections: list[LineSelection] = []

    def add(self, node: Node, why: str, share: float, sites: Iterable[int] = ()) -> bool:
        """Add a whole symbol if it fits its share, or else its most relevant lines."""
        text = self._texts.of(node)
        if (node.file, node.line) in self._shown:
            return self._explain(node, why)
        lines = text.documented(node)
        numbers = [n for n in lines if n in node.span or n < lines.start + _MAX_DOC]
        numbers = [n for n in numbers if (node.file, n) not in self._shown]
        selection = LineSelection(cite(node), text.lines, numbers, why)
        room = min(self._room, max(int(share * self._whole), 600))
        if selection.cost > room:
            selection = selection.within(room, self._by_interest(node, selection, list(sites)))
        least = min(len(numbers), 2 + 2 * _CONTEXT) if self.selections else 1
        if not selection.numbers or len(selection.numbers) < least:
            self._left_out[node] = None
            return False
        self.selections.append(selection)
        self._room -= selection.cost
        self._shown.update((node.file, number) for number in selection.numbers)
        return True

    def add_neighbours(self, subject: Node, hits: list[Node]) -> None:
        """Add the subject's nearest test, its near-duplicates and its callers."""
        walk = Walk(self._context, False, "execution" if subject.kind in CALLABLE_KINDS else "all")
        users = [each for each in walk.spread([subject], _TEST_DEPTH) if not each.is_repeat]
        tests = [each for each in users if each.node.is_test]
        callers = [
            each
            for each in users
            if each.depth == 1 and each.node.role == "source" and each.node.kind != "file"
            if each.links[0].kind != "dispatches" and not each.node.is_test
        ]
        callers.sort(key=lambda each: each.node not in hits)
        for caller in callers[:1]:
            self._add_user(caller, f"uses {subject.name}")
        for duplicate in self._near_duplicates(subject, hits)[:_DUPLICATES]:
            self.add(duplicate, f"much like {subject.name}", _SIDE_SHARE)
        if tests:
            shared = self._asked_in(each.node.id for each in tests)
            test = min(tests, key=lambda each: (each.depth, -len(shared[each.node.id])))
            through = f" through {test.parent.name}" if test.parent else ""
            self._add_user(test, f"tests {subject.name}{through}")
        for caller in callers[1:_CALLERS]:
            self._add_user(caller, f"uses {subject.name}")
        self._context.cut(f"users of {subject.name}", len(callers) - _CALLERS, "trace it")

    def related(self) -> list[Node]:
        room, named = self._room + self._reserved, []
        for node in islice(self._left_out, _RELATED):
            if (room := room - title_cost(cite(node))) >= 0:
                named.append(node)
        self._context.cut("matches", len(self._left_out) - len(named), "raise budget")
        return named

    def _explain(self, node: Node, why: str) -> bool:
        """Replace the reason "match" on a symbol that is already shown with a more specific one."""
        for position, selection in enumerate(self.selections):
            if (selection.symbol.id, selection.why) == (node.id, _MATCH) and len(why) < self._room:
                self.selections[position] = selection._replace(why=why)
                self._room -= self.selections[position].cost - selection.cost
                return True
        return False

    def _add_user(self, user: Reached, why: str) -> None:
        if self.add(user.node, why, _HIT_SHARE, (link.line for link in user.links)):
            self._context.relation(user.node, user.links)

    def _by_interest(self, node: Node, selection: LineSelection, sites: list[int]) -> list[int]:
        """Lines by priority: the declaration, then those near the sites or the query's rarest
        words.
        """
        radius = _CALL_CONTEXT if sites else _CONTEXT
        if not sites:
            by_text = self._asked_in(selection.lines[n - 1] for n in selection.numbers)
            found = {n: by_text[selection.lines[n - 1]] for n in selection.numbers}
            counts = Counter(term for each in found.values() for term in each)
            worth = {n: sum(1 / counts[term] for term in each) for n, each in found.items() if each}
            sites = sorted(worth, key=lambda number: -worth[number])
        steps = sorted(range(-radius, radius + 1), key=abs)
        wanted = [*_head(node, selection.lines), *(site + step for site in sites for step in steps)]
        if not sites or (node.kind in CALLABLE_KINDS and not self.selections):
            wanted += node.span
        available = set(selection.numbers)
        return [number for number in wanted if number in available]

    def _near_duplicates(self, subject: Node, hits: list[Node]) -> list[Node]:
        """Near-duplicates among its namesakes, the other hits and its neighbours in the file."""
        graph = self._context.graph
        own = self._bigrams(subject)
        if subject.kind not in CALLABLE_KINDS or len(own) < _MIN_DUPLICATE:
            return []
        nearby = dict.fromkeys([*hits, *graph.in_file(subject), *graph.named(subject.name)])
        candidates = (
            node
            for node in nearby
            if node != subject and node.kind in CALLABLE_KINDS and node.role == subject.role
            if subject.lines <= 3 * node.lines <= 9 * subject.lines
        )
        scores = {
            node: similarity(own, self._bigrams(node)) for node in islice(candidates, _MAX_COMPARED)
        }
        return sorted((node for node in scores if scores[node] >= _ALIKE), key=lambda n: -scores[n])

    def _bigrams(self, node: Node) -> Bigrams:
        """The bigrams of a function's body. Unrelated functions often share a signature."""
        text = self._texts.of(node)
        return bigrams(text.code[_head(node, text.lines).stop - 1 : node.end_line], node.name)

    def _asked_in(self, texts: Iterable[str]) -> dict[str, set[str]]:
        return {text: self._asked.intersection(found) for text, found in stems(texts).items()}


def _head(node: Node, lines: list[str]) -> range:
    """A symbol's lines from its decorators to the end of its parameters."""
    if node.kind == "file" or not node.line:
        return range(1, 1)
    depths = accumulate(each.count("(") - each.count(")") for each in lines[node.line - 1 :])
    closed = (more for more, depth in enumerate(islice(depths, _MAX_HEAD)) if depth <= 0)
    return range(node.span.start, node.line + 1 + next(closed, 0))
