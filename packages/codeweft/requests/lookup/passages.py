"""The passage of a hit's text that matched the query."""

import re
from collections.abc import Mapping

from codeweft.query.excerpts import matching
from codeweft.query.records import Data, clipped
from codeweft.query.search import query_text
from codeweft.query.search.plain_text import is_key
from codeweft.query.search.ranking import PROSE
from codeweft.query.search.reranking import is_one_piece
from codeweft.store.graph.records import Node
from codeweft.store.search.reader import TextIndex

_LENGTH = 240  # characters


class Passage(Data, frozen=True):
    line: int
    text: str


class Passages:
    def __init__(self, index: TextIndex, query: str, weights: Mapping[str, float]) -> None:
        self._index = index
        self._runs = [run for runs in query_text.messages(query) for run in runs]
        self._key = query.strip() if is_key(query) else ""
        self._weights = weights

    def of(self, node: Node) -> Passage | None:
        """The best passage of prose or, for code, a line that holds a message from the query."""
        has_text = node.path is not None and not node.is_prototype
        if not has_text or not (node.family == PROSE or self._runs):
            return None
        lines = self._lines(node)
        if node.kind == "section":  # its title is shown anyway
            lines.pop(node.line or 0, None)
        lines = {number: line for number, line in lines.items() if query_text.words_of(line)}
        return self._fitting(lines) if node.family == PROSE else self._quoted(lines)

    def with_key(self, node: Node) -> Passage | None:
        """The first line that contains the query, if the query is a single key."""
        lines = self._lines(node) if self._key and node.path else {}
        whole = re.compile(rf"(?<!\w){re.escape(self._key)}(?!\w)")
        return next((Passage(n, clipped(s)) for n, s in lines.items() if whole.search(s)), None)

    def _lines(self, node: Node) -> dict[int, str]:
        return self._index.lines(node, with_inner=is_one_piece(node))

    def _quoted(self, lines: dict[int, str]) -> Passage | None:
        def runs(number: int) -> int:
            words = f" {' '.join(query_text.words_of(lines[number]))} "
            return sum(f" {run} " in words for run in self._runs)

        best = max(lines, key=runs, default=None)
        return Passage(best, clipped(lines[best])) if best and runs(best) else None

    def _fitting(self, lines: dict[int, str]) -> Passage | None:
        """The best window of prose. Long lines are split first, as a paragraph may be one line."""
        fragments = [(n, fragment) for n, line in lines.items() for fragment in _fragments(line)]
        [scores] = matching([dict(enumerate(text for _, text in fragments))], self._weights)

        def fit(start: int) -> tuple[bool, float]:
            return start in scores, sum(scores.get(at, 0) for at in range(start, start + 3))

        if (start := max(range(len(fragments)), key=fit, default=None)) is None:
            return None
        text = " ".join(fragment for _, fragment in fragments[start : start + _LENGTH])
        return Passage(fragments[start][0], clipped(text))


def _fragments(line: str) -> list[str]:
    if len(line) <= _LENGTH // 2:
        return [line]
    import textwrap

    return textwrap.wrap(line, _LENGTH // 3, break_on_hyphens=False)
