"""Parsing a question or bug report into words, messages and stack frames."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from codeweft.store.tokenizer import UNSPACED, split_identifiers, stems

MAX_WORDS = _MAX_PAIRS = 96
_RUN, _MAX_RUNS = 4, 48
_MAX_LINE = 500  # characters
_MAX_READ = 20_000  # characters read at each end of a longer text
_BELOW_TITLE = 0.35  # the weight of a word after the first line
_WORD = r"[^\W_]+"
_STOP_WORDS = frozenset(
    """a about after also an and any are as at be because been but by can could did do does for
    from had has have how i if in into is it its me my no not of on one or our should so than that
    the their then there these they this through to us was we were what when where which while who
    why will with would you your""".split()  # noqa: SIM905
)
# A leading "fix" says nothing about where the bug is.
_FIX_PREFIX = re.compile(r"(?i)^(\w+: )?fix(?:e[sd])?(?=[:(]|(?: \S+){3})")
# Nor does asking where it is.
_ASKING = re.compile(
    r"(?i)\b(?:which|what)(?: \w+){0,4} (?:must|should|needs? to|ha(?:s|ve) to) (?:be )?changed?\?"
)
_QUOTED = re.compile(r"""(?<!\w)(?:"(.+?)"|'(.+?)'|`(.+?)`|“(.+?)”)(?!\w)""")
_ERROR_MESSAGE = re.compile(r"(?i)(?:error|exception|warning|panic|fatal|failed)\w{0,20}\]?: (.+)")
# Boilerplate that every stack trace has.
_FRAME_WORDS = re.compile(
    r"""Traceback \(most recent call last\)|\bFile (?=")|, line \d+"""
    r"|(?<=[\\/])(?:site-packages|node_modules)"
)
_PLACE = re.compile(
    r"(?<![\w./\\@+-])(?P<path>[\w./\\@+-]+\.[A-Za-z]\w*)"
    r"""(?:(?:(?P<outermost_first>", line )|:line |[:(]|\#L| on line )(?P<line>\d{1,7}))?"""
)


class QueryTerms(NamedTuple):
    """Phrases to look for, each with its weight."""

    words: dict[str, float]
    pairs: dict[str, float]  # adjacent words


class Place(NamedTuple):
    """A possible file path. With a line number, it is treated as a stack frame."""

    path: str
    line: int | None
    context: str  # the surrounding text, which may name the frame's function


def parts(text: str) -> list[tuple[str, float]]:
    """Split a report into its first line and the rest, each with its weight."""
    title, _, rest = text.strip().partition("\n")
    if len(rest) > 2 * _MAX_READ:
        rest = f"{rest[:_MAX_READ]}\n{rest[-_MAX_READ:]}"
    return [(title[:_MAX_READ], 1.0), (rest, _BELOW_TITLE)]


def words_of(text: str) -> list[str]:
    """The words of a text, with identifiers split. A run of CJK characters is one word."""
    return _unsplit_words(split_identifiers(text))


def significant(words: list[str]) -> list[str]:
    return [word for word in words if _is_significant(word)]


def forms(word: str) -> list[str]:
    """A word's searchable forms: itself or, in a script without spaces, its character bigrams."""
    return [a + b for a, b in pairwise(word)] or [word] if _is_unspaced(word) else [word]


def query_terms(text: str) -> QueryTerms:
    counts: list[tuple[Counter[str], float]] = []
    pairs: dict[str, float] = {}
    text = _ASKING.sub("", _FIX_PREFIX.sub(r"\1", text)).strip() or text
    for part, weight in parts(_FRAME_WORDS.sub(" ", text)):
        words = words_of(part)
        kept = significant(words + sorted(set(_unsplit_words(part)).difference(words))) or words
        counts.append((Counter(form for word in kept for form in forms(word)), weight))
        for pair in pairwise(words):
            if all(map(_is_significant, pair)):
                pairs.setdefault(" ".join(pair), weight)
    stemmed = stems(word for count, _ in counts for word in count)
    word_by_stem: dict[tuple[str, ...], str] = {}
    weights: dict[str, float] = {}
    for count, weight in counts:
        merged: Counter[str] = Counter()
        for word, times in count.items():
            merged[word_by_stem.setdefault(tuple(stemmed[word]), word)] += times
        for word, times in merged.items():
            repeated = 1 + math.log(times) * (weight < 1)
            weights[word] = weights.get(word, 0) + weight * repeated
    return QueryTerms(_heaviest(weights, MAX_WORDS), _heaviest(pairs, _MAX_PAIRS))


def messages(text: str) -> Iterator[list[str]]:
    """Text that a program may have printed: error messages, quotations, and the first line.

    Each is returned as word n-grams, since some of its words may be interpolated values.
    """
    lines = _lines(text)
    errors = [found[1] for line in lines if (found := _ERROR_MESSAGE.search(line))]
    quoted = ["".join(groups) for line in lines for groups in _QUOTED.findall(line)]
    left = _MAX_RUNS
    for message in dict.fromkeys([*errors, *quoted, lines[0]]):
        words = words_of(message)
        if left and min(len(words), len(message.split())) >= _RUN - 1:
            starts = range(min(max(len(words) - _RUN, 0) + 1, left))
            left -= len(starts)
            yield [" ".join(words[start : start + _RUN]) for start in starts]


def places(text: str) -> list[Place]:
    """The file paths and stack frames in a text, innermost frame first."""
    found, is_reversed = [], False
    for above, line in pairwise(["", *_lines(text)]):
        for place in _PLACE.finditer(line):
            number = int(place["line"]) if place["line"] else None
            is_reversed |= bool(place["outermost_first"])
            # Some traces put the function's name on the line above its file.
            context = f"{line[: place.start()]} {line[place.end() :]}"
            context += f" {above}" * (place.start() == len(line) - len(line.lstrip()))
            found.append(Place(place["path"].replace("\\", "/"), number, context))
    return found[::-1] if is_reversed else found


def _lines(text: str) -> list[str]:
    return [line[:_MAX_LINE] for part, _ in parts(text) for line in part.split("\n")]


def _unsplit_words(text: str) -> list[str]:
    pattern = _WORD if text.isascii() else rf"[{UNSPACED}]+|[^\W_{UNSPACED}]+"
    return [word.lower() for word in re.findall(pattern, text)]


def _is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(re.match(f"[{UNSPACED}]", word))


def _is_significant(word: str) -> bool:
    return word not in _STOP_WORDS and (len(word) > 1 or _is_unspaced(word))


def _heaviest(weights: dict[str, float], limit: int) -> dict[str, float]:
    return dict(sorted(weights.items(), key=lambda pair: -pair[1])[:limit])
