"""Preparing text for the full-text index.

The FTS5 tokenizer splits at `_`, but neither in `camelCase` nor in scripts written without spaces.
So we mark those places with a separator character, which can be removed again.
"""

import re
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache

TOKENIZER = "tokenize = 'porter unicode61 remove_diacritics 2'"
# Han, kana and Hangul, as the inside of a character class.
UNSPACED = "\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"

MATCH_START, MATCH_END = "\x02", "\x03"

_MARK = "\x1f"
# Starting with the capital lets the scan skip all other characters quickly.
_INNER_CAPITAL = re.compile(r"([A-Z])(?:(?<=[a-z0-9].)|(?<=[A-Z].)(?=[a-z]{2}))")
# Compiled only when it is needed, since so wide a class takes some milliseconds.
_UNSPACED_RUN = f"[{UNSPACED}]+"
_SCRATCH_LOCK = threading.Lock()


def split_identifiers(text: str) -> str:
    parts = _INNER_CAPITAL.split(text)  # faster than `sub`, which runs Python for each match
    parts[1::2] = map(_MARK.__add__, parts[1::2])
    return "".join(parts)


def marked(text: str) -> str:
    split = split_identifiers(text)
    if text.isascii():
        return split
    return re.sub(_UNSPACED_RUN, lambda run: _MARK.join(["", *run[0], ""]), split)


def unmarked(text: str) -> str:
    return text.replace(_MARK, "")


def name_words(name: str) -> str:
    """`QuerySet` is also found by `queryset`."""
    split = marked(name)
    return split if split == name else f"{split} {name}"


def stems(texts: Iterable[str]) -> dict[str, list[str]]:
    """Each text's words as the index holds them. SQLite offers its stemmer in no other way."""
    found: dict[str, list[str]] = {text: [] for text in texts}
    rows = list(found.values())
    with _indexed(found) as scratch:
        for row, stem in scratch.execute("SELECT doc, term FROM words ORDER BY doc, offset"):
            rows[row].append(stem)
    return found


def highlighted(texts: Sequence[str], query: str) -> list[str]:
    """Each text with a full-text query's matches between two marks, or "" if it has none."""
    found = [""] * len(texts)
    with _indexed(texts) as scratch:
        select = "SELECT rowid, highlight(texts, 0, ?, ?) FROM texts(?)"
        for row, text in scratch.execute(select, (MATCH_START, MATCH_END, query)) if query else ():
            found[row] = text
    return found


@contextmanager
def _indexed(texts: Iterable[str]) -> Iterator[sqlite3.Connection]:
    """A full-text table of some texts, numbered from 0. To make one costs more than to fill it."""
    with _SCRATCH_LOCK:
        scratch, numbered = _scratch(), enumerate(map(marked, texts))
        try:
            scratch.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", numbered)
            yield scratch
        finally:
            scratch.rollback()


@cache
def _scratch() -> sqlite3.Connection:
    scratch = sqlite3.connect(":memory:", check_same_thread=False)
    scratch.execute(f"CREATE VIRTUAL TABLE texts USING fts5(text, {TOKENIZER})")
    scratch.execute("CREATE VIRTUAL TABLE words USING fts5vocab(texts, instance)")
    return scratch
