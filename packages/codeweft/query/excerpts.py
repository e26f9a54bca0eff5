"""Numbered lines of source, and their size in a reply."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from codeweft.query.context import QueryContext
from codeweft.query.records import Data, Next, Result, Symbol, Unmatched

# Below the average of current tokenizers on code, so that a budget holds for all of them.
BYTES_PER_TOKEN = 3
DEFAULT_BUDGET, MIN_BUDGET = 2_600, 100

_MAX_LINE = 2_000  # characters
# What the layout adds, in bytes.
_HEAD, _TITLE, _GAP = 190, 24, 4


class Stretch(Data, frozen=True):
    line: int
    end_line: int
    text: str


class Excerpt(Data, frozen=True):
    symbol: Symbol
    passages: list[Stretch]
    why: str = ""  # why `pack` included it


class Source(Result, frozen=True, tag="source"):
    budget: int | None  # as asked for
    excerpts: list[Excerpt] = []
    related: list[Symbol] = []  # symbols that `pack` had no room for
    unmatched: list[Unmatched] = []


class LineSelection(NamedTuple):
    """The lines of a file that are selected for an excerpt."""

    symbol: Symbol
    lines: list[str]  # of the whole file
    numbers: list[int]
    why: str = ""

    @property
    def cost(self) -> int:
        gaps = _GAP * len(runs(self.numbers))
        return title_cost(self.symbol, self.why) + gaps + sum(map(self.line_cost, self.numbers))

    def line_cost(self, number: int) -> int:
        return len(f"{number}\t{self._line(number)}\n".encode())

    def within(self, room: int, preferred: Iterable[int] = ()) -> "LineSelection":
        """Keep the lines that fit in `room`: the preferred ones in order, or else the first."""
        room -= title_cost(self.symbol, self.why)
        kept: set[int] = set()
        for number in dict.fromkeys(preferred) or self.numbers:
            room -= self.line_cost(number) + _GAP * kept.isdisjoint((number - 1, number + 1))
            if room < 0:
                break
            kept.add(number)
        return self._replace(numbers=sorted(kept))

    def excerpt(self) -> Excerpt:
        passages = [
            Stretch(run[0], run[-1], "\n".join(map(self._line, run))) for run in runs(self.numbers)
        ]
        return Excerpt(self.symbol, passages, self.why)

    def _line(self, number: int) -> str:
        line = self.lines[number - 1]
        more = len(line) - _MAX_LINE
        return f"{line[:_MAX_LINE]}… ({more} more characters)" if more > 0 else line


def runs(numbers: Iterable[int]) -> list[list[int]]:
    groups = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    return [[number for _, number in group] for _, group in groups]


def title_cost(symbol: Symbol, why: str = "") -> int:
    return _TITLE + len(f"{symbol.label}{symbol.file}{why}".encode())


def room_for_source(context: QueryContext, budget: int | None, reads_graph: bool = True) -> int:
    """The bytes left for source after the audit and the next step."""
    notes = context.reply(Source(budget), Next("answer", ""), reads_graph).audit.notes
    return (budget or DEFAULT_BUDGET) * BYTES_PER_TOKEN - _HEAD - len("; ".join(notes).encode())
