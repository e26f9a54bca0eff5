"""Reading the full-text index. A phrase is one or more words, and a file is its node's number."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from codeweft.store.graph.reader import Graph
from codeweft.store.graph.records import Node
from codeweft.store.graph.schema import KEY_BITS, TEXT, node_range
from codeweft.store.tokenizer import marked, unmarked

_MATCHING = "FROM symbol_text WHERE symbol_text MATCH ?"
_FILE = f"rowid >> {KEY_BITS} << {KEY_BITS}"
_COLUMN_WEIGHTS = "4, 2, 1"  # name, owner, body


class Document(NamedTuple):
    role: str
    family: str
    lines: int


class Excerpt(NamedTuple):
    path: str
    line: int  # the first
    text: str


class TextIndex:
    def __init__(self, graph: Graph) -> None:
        self._rows = graph.rows
        self._remembered = graph.remembered

    def documents(self, within: str) -> dict[int, Document]:
        """The files in a folder, or the one at a path."""
        if within:
            return self._documents(within)
        return self._remembered(Document, lambda: self._documents(""))

    def _documents(self, within: str) -> dict[int, Document]:
        query = f"""
            SELECT n.id, role, family, end_line FROM files f
            CROSS JOIN nodes n ON n.id = f.id << {KEY_BITS}
            WHERE ?1 = '' OR path = ?1 OR path > ?1 || '/' AND path < ?1 || '0'"""
        return {number: Document(*rest) for number, *rest in self._rows(query, within)}

    def size(self) -> int:
        return int(next(self._rows("SELECT count(*) FROM files WHERE role IS NOT ?", TEXT))[0])

    def has(self, phrases: Iterable[str]) -> bool:
        query = f"""
            SELECT 1 {_MATCHING} UNION ALL SELECT 1 FROM path_text(?1)
            UNION ALL SELECT 1 FROM plain_text(?1) LIMIT 1"""
        return any(self._rows(query, any_of(phrases)))

    def counts(self, phrase: str) -> dict[int, int]:
        """For each file with the phrase, how many of its symbols have it."""
        query = f"SELECT {_FILE}, count(*) {_MATCHING} GROUP BY 1"
        return dict(self._rows(query, any_of([phrase])))

    def paths_with(self, phrases: Collection[str]) -> list[int]:
        query = f"SELECT rowid << {KEY_BITS} FROM path_text(?)"
        return [file for (file,) in self._rows(query, any_of(phrases))] if phrases else []

    def symbols_with(self, phrase: str, limit: int) -> list[int]:
        query = f"SELECT rowid {_MATCHING} LIMIT ?"
        return [number for (number,) in self._rows(query, any_of([phrase]), limit)]

    def symbols_in(self, files: Iterable[int], phrase: str) -> list[int]:
        query = f"SELECT rowid {_MATCHING} AND {_FILE} IN (SELECT value FROM json_each(?))"
        return [number for (number,) in self._rows(query, any_of([phrase]), set(files))]

    def scores(self, phrases: Collection[str], files: Iterable[int]) -> dict[int, float]:
        """The BM25 score of each symbol of some files that has any of the phrases."""
        query = f"""
            SELECT rowid, -bm25(symbol_text, {_COLUMN_WEIGHTS}) {_MATCHING}
            AND {_FILE} IN (SELECT value FROM json_each(?))"""
        return dict(self._rows(query, any_of(phrases), set(files))) if phrases else {}

    def file_lines(self, file: int) -> dict[int, str]:
        """A file's lines that are not blank, without indentation."""
        query = "SELECT line, body FROM symbol_text WHERE rowid BETWEEN ? AND ?"
        return numbered(self._rows(query, *node_range(file >> KEY_BITS)))

    def lines(self, node: Node, with_inner: bool = False) -> dict[int, str]:
        """The same of a symbol: its own lines and, if `with_inner`, those of its inner symbols."""
        query = "SELECT line, body FROM symbol_text WHERE rowid = ?1"
        if not with_inner:
            return numbered(self._rows(query, node.number))
        query += """ UNION ALL
            SELECT t.line, body FROM nodes n CROSS JOIN symbol_text t ON t.rowid = n.id
            WHERE n.id > ?2 AND n.id <= ?3 AND n.id != ?1 AND first_line >= ?4 AND end_line <= ?5"""
        bounds = *node_range(node.file >> KEY_BITS), node.first_line, node.end_line
        return dict(sorted(numbered(self._rows(query, node.number, *bounds)).items()))

    def excerpts(self, phrase: str, beside: Collection[str], limit: int) -> list[Excerpt]:
        """The own lines of the symbols that contain `phrase` and any of the phrases in `beside`."""
        query = f"""
            SELECT path, line, body FROM symbol_text t
            CROSS JOIN files f ON f.id = t.rowid >> {KEY_BITS} WHERE symbol_text MATCH ? LIMIT ?"""
        wanted = f"body: {any_of([phrase])}" + f" AND body: ({any_of(beside)})" * bool(beside)
        rows = self._rows(query, wanted, limit)
        return [Excerpt(path, line, unmarked(body)) for path, line, body in rows]

    def stems_like(self, word: str) -> list[str]:
        """The indexed stems that start with the same letter as `word`."""
        query = "SELECT term FROM vocabulary WHERE term >= ? AND term < ?"
        return [stem for (stem,) in self._rows(query, word[0], chr(ord(word[0]) + 1))]

    def spelling(self, stem: str) -> str:
        """A word of the text with this stem.

        There may be none, since FTS5 stems the query again.
        """
        query = f"SELECT snippet(symbol_text, -1, char(2), char(2), '', 1) {_MATCHING} LIMIT 1"
        found = [text.split("\2") for (text,) in self._rows(query, any_of([stem]))]
        return str(found[0][1]).lower() if found and len(found[0]) > 1 else ""


def numbered(rows: Iterable[tuple[int, str]]) -> dict[int, str]:
    """The lines that are not blank, from rows of a first line's number and a text."""
    lines = (each for first, text in rows for each in enumerate(unmarked(text).split("\n"), first))
    return {number: line for number, line in lines if line}


def file_of(symbol: int) -> int:
    return symbol >> KEY_BITS << KEY_BITS


def any_of(phrases: Iterable[str]) -> str:
    return " OR ".join(map(_quoted, phrases))


def all_of(phrases: Iterable[str]) -> str:
    return " AND ".join(map(_quoted, phrases))


def _quoted(phrase: str) -> str:
    """Quote a phrase, so that FTS5 reads none of its words as an operator."""
    return '"' + marked(phrase).replace('"', " ") + '"'
