"""The one selector of source lines: requests say what each line is worth, and it fills a budget."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate, groupby, islice
from typing import NamedTuple

from codeweft.query.context import QueryContext
from codeweft.query.records import Data, Next, Result, Symbol, Unmatched
from codeweft.query.search.matching import find_words

# Below the average of current tokenizers on code, so that a budget holds for all of them.
BYTES_PER_TOKEN = 3
DEFAULT_BUDGET, MIN_BUDGET = 2_600, 100

NO_CODE = Next("outside", "code is turned off (--no-code); read these spans with other tools")

_MAX_LINE = 2_000  # characters
_MAX_HEAD = 6  # lines of a signature
_FADE = 0.6  # the share of a line's worth that is lost at the edge of its window
# What the layout adds, in bytes.
_HEAD, _TITLE, _GAP = 190, 24, 4

Lines = Mapping[int, str]
Worth = dict[int, float]  # by line number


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
    related: list[Symbol] = []  # symbols whose lines are not shown
    unmatched: list[Unmatched] = []


class Candidate(NamedTuple):
    """Lines that a reply may show. One that has no worth is never shown."""

    lines: Lines
    worth: Worth
    title: int = 0  # the bytes that showing any of them adds


def select(candidates: Sequence[Candidate], room: int) -> list[list[Stretch]]:
    """Take the lines of most worth that fit in `room` bytes.

    A candidate gets no more lines after one that did not fit, so a cut leaves no stray line.
    """
    kept: list[set[int]] = [set() for _ in candidates]
    full = set()
    offers = [(-w, at, n) for at, each in enumerate(candidates) for n, w in each.worth.items()]
    for _, at, number in sorted(offers):
        if at in full:
            continue
        own, candidate = kept[at], candidates[at]
        gaps = 1 - (number - 1 in own) - (number + 1 in own)
        cost = _cost(candidate.lines, number) + _GAP * gaps + candidate.title * (not own)
        if cost > room:
            full.add(at)
        else:
            own.add(number)
            room -= cost
    return [_stretches(each.lines, own) for each, own in zip(candidates, kept, strict=True)]


def in_order(lines: Lines) -> Worth:
    """Earlier lines are worth more, so that several candidates share the room equally."""
    sizes = accumulate(_cost(lines, number) for number in lines)
    return {number: 1 / size for number, size in zip(lines, sizes, strict=True)}


def matching(texts: Sequence[Lines], weights: Mapping[str, float]) -> list[Worth]:
    """Score lines by the query's words. A word that is all over its text says less."""
    scores = []
    found = find_words(weights, ["\n".join(lines.values()) for lines in texts])
    for lines, matches in zip(texts, found, strict=True):
        numbers = list(lines)
        words = {numbers[at]: sorted(set(line)) for at, line in matches.by_line.items()}
        spread = Counter(word for line in words.values() for word in line)
        scores.append({n: sum(weights[w] / spread[w] ** 0.5 for w in words[n]) for n in words})
    return scores


def around(scores: Worth, lines: Collection[int], radius: int) -> Worth:
    """Spread each line's score over the window around it. The best line is worth 1."""
    worth: Worth = {}
    most = max(scores.values(), default=0) or 1
    for middle, score in scores.items():
        for number in range(middle - radius, middle + radius + 1):
            if number in lines:
                faded = score / most * (1 - _FADE * abs(number - middle) / radius)
                worth[number] = max(worth.get(number, 0), faded)
    return worth


def head(symbol: Symbol, lines: Lines) -> list[int]:
    """The lines of a symbol's declaration, up to the end of its parameters."""
    if symbol.kind == "file" or not symbol.line or symbol.line not in lines:
        return []
    numbers = list(islice((number for number in lines if number >= symbol.line), _MAX_HEAD))
    depths = accumulate(lines[n].count("(") - lines[n].count(")") for n in numbers)
    return numbers[: 1 + next((at for at, depth in enumerate(depths) if depth <= 0), 0)]


def size(lines: Lines) -> int:
    return _GAP + sum(_cost(lines, number) for number in lines)


def numbers_in(passages: Iterable[Stretch]) -> list[int]:
    return [number for each in passages for number in range(each.line, each.end_line + 1)]


def title_cost(symbol: Symbol, why: str = "") -> int:
    return _TITLE + len(f"{symbol.label}{symbol.file}{why}".encode())


def room_for_source(context: QueryContext, budget: int | None, reads_graph: bool = True) -> int:
    """The bytes left for source after the audit and the next step."""
    notes = context.reply(Source(budget), Next("answer", ""), reads_graph).audit.notes
    return (budget or DEFAULT_BUDGET) * BYTES_PER_TOKEN - _HEAD - len("; ".join(notes).encode())


def _stretches(lines: Lines, numbers: set[int]) -> list[Stretch]:
    groups = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    runs = ([number for _, number in group] for _, group in groups)
    return [Stretch(run[0], run[-1], "\n".join(_text(lines[n]) for n in run)) for run in runs]


def _cost(lines: Lines, number: int) -> int:
    return len(f"{number}\t{_text(lines[number])}\n".encode())


def _text(line: str) -> str:
    more = len(line) - _MAX_LINE
    return f"{line[:_MAX_LINE]}… ({more} more characters)" if more > 0 else line
