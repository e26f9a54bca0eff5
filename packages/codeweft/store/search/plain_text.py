"""Reading the full-text index of the files that have no symbols.

It is a table of its own, so that templates and translations do not alter what a word weighs in
the sources. A row holds a few lines, and its number is its file's followed by its first line's.
"""

from collections.abc import Iterable
from typing import NamedTuple

from codeweft.store.graph.reader import Graph
from codeweft.store.graph.schema import KEY_BITS, TEXT
from codeweft.store.search.reader import Excerpt, all_of, any_of, numbered
from codeweft.store.tokenizer import unmarked

_LINE = f"t.rowid & {(1 << KEY_BITS) - 1}"
_MATCHING = f"""
    FROM plain_text t CROSS JOIN files f ON f.id = t.rowid >> {KEY_BITS}
    WHERE plain_text MATCH ?1"""
_HAS_ROWS = f"""EXISTS (
    SELECT 1 FROM plain_text WHERE rowid BETWEEN f.id << {KEY_BITS} AND f.id + 1 << {KEY_BITS})"""
_IS_WITHIN = "(?2 = '' OR path = ?2 OR path > ?2 || '/' AND path < ?2 || '0')"


class Match(NamedTuple):
    path: str
    line: int  # the first
    text: str  # with each match between `MATCH_START` and `MATCH_END`


class PlainText:
    def __init__(self, graph: Graph) -> None:
        self._rows = graph.rows

    def excerpts(self, phrase: str) -> list[Excerpt]:
        query = f"SELECT path, {_LINE}, body {_MATCHING}"
        rows = self._rows(query, any_of([phrase]))
        return [Excerpt(path, line, unmarked(body)) for path, line, body in rows]

    def best(self, phrases: Iterable[str], every: bool, within: str, limit: int) -> list[Match]:
        """The rows with any of some phrases or, if `every`, with all of them."""
        query = f"""
            SELECT path, {_LINE}, highlight(plain_text, 0, char(2), char(3))
            {_MATCHING} AND {_IS_WITHIN} ORDER BY rank LIMIT ?3"""
        wanted = (all_of if every else any_of)(phrases)
        rows = self._rows(query, wanted, within, limit) if wanted else ()
        return [Match(path, line, unmarked(body)) for path, line, body in rows]

    def lines(self, path: str) -> dict[int, str]:
        query = f"""
            SELECT {_LINE}, body FROM files f CROSS JOIN plain_text t
            WHERE path = ?
            AND t.rowid BETWEEN f.id << {KEY_BITS} AND (f.id + 1 << {KEY_BITS}) - 1"""
        return numbered(self._rows(query, path))

    def paths(self) -> list[str]:
        query = f"SELECT path FROM files f WHERE family IS NULL AND {_HAS_ROWS}"
        return [path for (path,) in self._rows(query)]

    def unindexed_paths(self) -> list[str]:
        """The files that are too large, binary or unreadable."""
        query = f"SELECT path FROM files f WHERE role = ? AND NOT {_HAS_ROWS}"
        return [path for (path,) in self._rows(query, TEXT)]
