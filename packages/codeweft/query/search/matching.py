"""Which of a query's words each line of some texts has."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from codeweft.store.search.reader import any_of
from codeweft.store.tokenizer import MATCH_END, MATCH_START, highlighted, stems

# A match, or a line break. The second group is set if another match follows at once.
_EVENT = re.compile(
    rf"\n|{MATCH_START}([^{MATCH_END}\n]*){MATCH_END}((?=[\W_]{{0,3}}{MATCH_START}))?"
)


class Matches(NamedTuple):
    by_line: dict[int, list[str]]  # the query's words; the first line is 0
    pairs: set[str]  # those that stand next to each other

    @property
    def words(self) -> list[str]:
        return [word for line in self.by_line.values() for word in line]


def find_words(words: Iterable[str], texts: Sequence[str]) -> list[Matches]:
    """Match as the index does: by stem, and within identifiers."""
    asked = {f" {' '.join(stemmed)} ": word for word, stemmed in stems(words).items() if stemmed}
    events = [list(_EVENT.finditer(text)) for text in highlighted(texts, any_of(asked.values()))]
    spellings = stems({event[1] for each in events for event in each if event[1]})
    meanings = {spelling: _words_in(stemmed, asked) for spelling, stemmed in spellings.items()}
    return [_matches(each, meanings) for each in events]


def _words_in(stemmed: list[str], asked: Mapping[str, str]) -> list[str]:
    text = f" {' '.join(stemmed)} "
    if text in asked:
        return [asked[text]]
    return [word for phrase, word in asked.items() if phrase in text]  # overlapping matches


def _matches(events: list[re.Match[str]], meanings: Mapping[str, list[str]]) -> Matches:
    found, line, before = Matches({}, set()), 0, ""
    for event in events:
        line += event[1] is None
        for word in meanings.get(event[1], ()):
            found.by_line.setdefault(line, []).append(word)
            if before:
                found.pairs.add(f"{before} {word}")
            before = word * (event[2] is not None)
    return found
