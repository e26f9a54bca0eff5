"""Search in templates, config and other plain text files."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from codeweft.query.search import query_text
from codeweft.store.graph.reader import Graph
from codeweft.store.search.plain_text import Match, PlainText
from codeweft.store.search.reader import TextIndex
from codeweft.store.tokenizer import MATCH_END, MATCH_START
from codeweft.workspace.discovery.plain_text import is_doc

_MAX_ROWS = 200  # enough for a message's translations not to hide its template
_MAX_WORDS, _SHORT = 40, 4
_MAX_KEYS = 8
_LEAD = 80  # characters before the match, in a long line
_KEY = re.compile(r"\w+(?:[.-]\w+)*")
_MATCHED = re.compile(f"{MATCH_START}([^{MATCH_END}]*)")
_ENGLISH = re.compile(r"(?i)(?<![a-z])en(?![a-z])")


class PlainHit(NamedTuple):
    path: str
    line: int
    text: str
    leads: bool  # it has the whole message or key, or a word of the query that no source has


def plain_hits(graph: Graph, query: str, within: str) -> list[PlainHit]:
    """The best line of each file, best first. Identical lines, as in translations, appear once."""
    for phrases, every, leads in _searches(TextIndex(graph), query):
        rows = PlainText(graph).best(phrases, every, within, _MAX_ROWS)
        lines = [(row.path, *_best_line(row)) for row in rows]
        lines.sort(key=lambda each: (-_matched(each[2]), is_doc(each[0]), _is_translation(each[0])))
        hits: dict[object, PlainHit] = {}
        paths = set()
        for path, number, line in lines:
            if path not in paths and (
                leads or not every or _matched(line) * 2 > len("".join(phrases))
            ):
                paths.add(path)
                hit = PlainHit(path, number, _shown(line), leads)
                hits.setdefault((posixpath.splitext(path)[1], hit.text), hit)
        if hits:
            return list(hits.values())
    return []


def _searches(index: TextIndex, query: str) -> Iterator[tuple[list[str], bool, bool]]:
    """The searches to try, most precise first: phrases, whether all must match, and `leads`."""
    (title, _), _ = query_text.parts(query)
    words = query_text.words_of(title)
    significant = query_text.significant(words)
    is_new = len(significant) <= _SHORT and not all(
        index.symbols_with(word, 1) for word in significant
    )
    if len(words) <= _MAX_WORDS and significant:
        yield [title], False, is_key(title) or len(words) > 2 or not title.isascii() or is_new
    yield (
        [run for runs in query_text.messages(query) for run in runs if _is_specific(run)],
        False,
        False,
    )
    keys = [key for key in _KEY.findall(title) if is_key(key)]
    yield keys[:_MAX_KEYS], False, False
    yield significant[:_MAX_WORDS], True, is_new


def is_key(text: str) -> bool:
    """Several words with no space between them, as in `MYSQL_URL` or `form.postcode`."""
    return bool(_KEY.fullmatch(text.strip())) and len(query_text.words_of(text)) > 1


def _is_specific(run: str) -> bool:
    return len(query_text.significant(run.split())) > 1


def _best_line(row: Match) -> tuple[int, str]:
    return max(enumerate(row.text.split("\n"), row.line), key=lambda pair: _matched(pair[1]))


def _matched(line: str) -> int:
    return sum(map(len, {found.lower() for found in _MATCHED.findall(line)}))


def _is_translation(path: str) -> bool:
    is_catalog = re.search(r"(?i)locale|i18n|l10n|lang|translation|messages", path)
    return bool(is_catalog) and not _ENGLISH.search(path)


def _shown(line: str) -> str:
    line = line.strip()
    start = max(0, line.find(MATCH_START) - _LEAD)
    return "…" * bool(start) + line[start:].replace(MATCH_START, "").replace(MATCH_END, "")
