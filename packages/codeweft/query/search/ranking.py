"""Rank symbols for a name, a sentence or a bug report.

A file is scored on its words, word pairs, path, size and best symbols. A symbol adds its own words
and mentions to its file's score. The words of model-written summaries count too.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence

from codeweft.query.context import QueryContext
from codeweft.query.records import Next
from codeweft.query.search import query_text
from codeweft.query.search.mentions import mentions
from codeweft.query.summaries import summarized_words, summary_scores
from codeweft.store.graph.records import Node
from codeweft.store.search.reader import Document, TextIndex, file_of
from codeweft_model.graph import DATA_KINDS

PROSE = "prose"  # the family of the files that hold no code

# The maximum score from each signal.
_WORDS, _PAIRS, _PATH, _OWN_WORDS, _COVERAGE, _MENTION = 0.2, 0.18, 0.18, 0.3, 0.3, 0.2
_SUMMARY = 0.2  # for a model's summary that has all of the words
_SIZE = 0.05  # times the log of the line count: a larger file is a likelier answer
_DEMOTED = 0.4  # the score factor for prose, tests, and generated or vendored code
_DATA = 0.85  # the factor for a variable's or field's own words
_RUNNERS_UP = (0.35, 0.15)  # the share of its second and third symbols' scores that a file gains
_SATURATION, _LENGTH_NORM = 1.2, 0.75  # BM25's k1 and b
_FILES, _SYMBOLS, _BY_COVERAGE = 60, 300, 60
_STARTS = range(4, 10)  # lengths of the word prefixes that are matched in paths
_MAX_ABSENT, _MAX_COVERED = 6, 24
_MANY_ABSENT = 0.25
_WEIGHT_STEP = 3

_Scores = dict[int, float]


def search(
    context: QueryContext,
    text: str,
    folder: str = "",
    names: Sequence[str] = (),
    tests: bool = False,
) -> dict[Node, float]:
    """Scores, best first. `names` are expected to matter, and `tests` lifts the demotion."""
    return Ranking(context, text, folder, names, tests, in_one_place=True).scores


class Ranking:
    def __init__(
        self,
        context: QueryContext,
        text: str,
        folder: str = "",
        names: Sequence[str] = (),
        tests: bool = False,
        in_one_place: bool = False,
    ) -> None:
        """`in_one_place` favours one symbol with all the words. It suits a bug, not a flow."""
        self._corpus = corpus = _Corpus(TextIndex(context.graph), folder, tests)
        self._with_tests = tests
        self.asked = query_text.query_terms(" ".join([*names, text.strip()]))
        self.mentioned = {
            n: s for n, s in mentions(context, text, names).items() if n.file in corpus
        }
        self._files = files = corpus.files(self.asked)
        # How much each word, and each pair of words, says: its weight in the query times its IDF.
        self.weights, self.pair_weights = corpus.term_weights, corpus.pair_weights
        fits = summary_scores(context, self.asked.words, folder)
        for file, fit in _best_by_file(fits).items():
            files[file] += _SUMMARY * fit
        chosen = {*corpus.best(files, _FILES), *(node.file for node in self.mentioned)}
        # A long file scores low as a whole, though one of its symbols may have all the words.
        self._covered = covered = corpus.coverage(self.asked) if in_one_place else {}
        chosen.update(map(file_of, most_covered := corpus.best(covered, _BY_COVERAGE)))
        self._own = own = corpus.symbols(self.asked, chosen)
        for number, fit in fits.items():
            if file_of(number) in chosen and number != file_of(number):
                own[number] = own.get(number, 0) + _SUMMARY * fit
        for file, score in _best_by_file({n: covered[n] for n in own if n in covered}).items():
            files[file] += score
        by_file: dict[int, list[float]] = defaultdict(list)
        for number, score in own.items():
            by_file[file_of(number)].append(score)
        for file, scores in by_file.items():
            others = sorted(scores, reverse=True)[1:]
            files[file] += sum(share * s for share, s in zip(_RUNNERS_UP, others, strict=False))
        likely = corpus.best({n: s + files[file_of(n)] for n, s in own.items()}, _SYMBOLS)
        likely += (*most_covered, *(node.number for node in self.mentioned))
        # List a file itself if none of its symbols is listed.
        nodes = context.nodes({*likely, *chosen.difference(map(file_of, likely))})
        scored = ((node, self.score(node)) for node in nodes)
        self.scores = dict(sorted(scored, key=lambda pair: (-pair[1], pair[0].id)))

    def score(self, node: Node) -> float:
        """The score of any symbol in the searched files, even one that is not a hit."""
        own = self.own_score(node) + _MENTION * self.mentioned.get(node, 0)
        return (self.file_score(node) + own) * self.demotion(node)

    def own_score(self, node: Node) -> float:
        return self._own.get(node.number, 0) * (_DATA if node.kind in DATA_KINDS else 1)

    def file_score(self, node: Node) -> float:
        return self._files.get(node.file, 0) + self.size_score(node)

    def size_score(self, node: Node) -> float:
        return self._corpus.size(node.file)

    def demotion(self, node: Node) -> float:
        # Some languages keep tests, and their helpers, in a module of the source file.
        is_test = node.is_test or node.qualified.startswith("tests.")
        return _DEMOTED if is_test and not self._with_tests else self._corpus.weight(node.file)

    def by_own_words(self) -> list[Node]:
        """The hits, ordered so that the symbols of one good file do not crowd out the others."""

        def fit(node: Node) -> float:
            own = self.own_score(node) + 2 * self._covered.get(node.number, 0)
            return self.scores[node] + own * self.demotion(node)

        return sorted(self.scores, key=fit, reverse=True)


def absent_words(context: QueryContext, text: str) -> list[str]:
    """The words of a text's first line that no indexed file has, if they are many of its words.

    A sentence usually has a few such words, and they say nothing about the answer.
    """
    index, words = TextIndex(context.graph), _title_words(text)
    absent = [word for word in words if not index.has(query_text.forms(word))]
    return absent if len(absent) >= _MANY_ABSENT * len(words) else []


def absent_words_warning(context: QueryContext, text: str) -> Next | None:
    """Note the query words that no file has. If most are absent, return a warning as `next`."""
    if absent := absent_words(context, text):
        context.notes.append(f"no indexed file has: {' '.join(absent[:_MAX_ABSENT])}")
    if in_summaries := summarized_words(context, absent):
        context.notes.append(f"a model's summaries have: {' '.join(in_summaries[:_MAX_ABSENT])}")
    if 2 * (len(absent) - len(in_summaries)) > len(_title_words(text)):
        return Next(
            "outside", "most of the words are in no indexed file; these only share the rest"
        )
    return None


def _title_words(text: str) -> list[str]:
    (title, _), _ = query_text.parts(text)
    return list(dict.fromkeys(query_text.significant(query_text.words_of(title))))[
        : query_text.MAX_WORDS
    ]


def _best_by_file(scores: _Scores) -> _Scores:
    return {file_of(number): scores[number] for number in sorted(scores, key=scores.__getitem__)}


def _idf(frequency: int, files: int) -> float:
    return math.log((files + 1) / (frequency + 0.5))


class _Corpus:
    """The files being searched. Scores are keyed by node number."""

    def __init__(self, index: TextIndex, folder: str, tests: bool) -> None:
        self._index = index
        self._documents = documents = index.documents(folder)
        # FTS5 computes IDF over all files, so a search in a folder must correct it.
        self._all_files = index.size() if folder else 0
        self.term_weights: dict[str, float] = {}
        self.pair_weights: dict[str, float] = {}
        self._idf_ratio: dict[str, float] = {}

        def is_wanted(document: Document) -> bool:
            return document.family != PROSE and (tests or document.role == "source")

        self._wanted = {f for f, each in documents.items() if is_wanted(each)} or set(documents)
        usual = sum(documents[file].lines for file in self._wanted) / (len(self._wanted) or 1) or 1
        self._damping = {
            file: _SATURATION * (1 - _LENGTH_NORM + _LENGTH_NORM * document.lines / usual)
            for file, document in documents.items()
        }

    def __contains__(self, file: int) -> bool:
        return file in self._documents

    def weight(self, file: int) -> float:
        return 1 if file in self._wanted else _DEMOTED

    def size(self, file: int) -> float:
        return _SIZE * math.log1p(self._documents[file].lines)

    def best(self, scores: _Scores, limit: int) -> list[int]:
        return heapq.nlargest(limit, scores, key=lambda n: scores[n] * self.weight(file_of(n)))

    def files(self, asked: query_text.QueryTerms) -> _Scores:
        words: _Scores = defaultdict(float)
        pairs: _Scores = defaultdict(float)
        paths: _Scores = defaultdict(float)
        for word, weight in asked.words.items():
            term_weight = self.term_weights[word] = self._add(words, word, weight)
            # A path often has only the start of a word, as `auth` of authentication.
            starts = [word[:length] for length in _STARTS if length < len(word) - 2]
            fits = dict.fromkeys(self._index.paths_with(starts), 0.5)
            fits |= dict.fromkeys(self._index.paths_with([word]), 1)
            for file in self._documents.keys() & fits.keys():
                paths[file] += term_weight * fits[file]
        for pair, weight in asked.pairs.items():
            self.pair_weights[pair] = self._add(pairs, pair, weight)
        total: _Scores = defaultdict(float)
        for scores, top in ((words, _WORDS), (pairs, _PAIRS), (paths, _PATH)):
            for file, score in self._scaled(scores, top).items():
                total[file] += score
        return total

    def symbols(self, asked: query_text.QueryTerms, files: set[int]) -> _Scores:
        """Score symbols. FTS5 cannot weight phrases, so words of similar weight share a query."""
        groups: dict[int, dict[str, float]] = defaultdict(dict)
        for word, weight in asked.words.items():
            own = weight * self._idf_ratio.get(word, 1)
            groups[math.floor(math.log(own, _WEIGHT_STEP))][word] = own
        total: _Scores = defaultdict(float)
        for words in groups.values():
            weight = math.fsum(words.values()) / len(words)
            for number, score in self._index.scores(words, files).items():
                total[number] += weight * score
        return self._scaled(total, _OWN_WORDS)

    def coverage(self, asked: query_text.QueryTerms) -> _Scores:
        """How much of the query's first line each symbol has."""
        words = [word for word, weight in asked.words.items() if weight >= 1][:_MAX_COVERED]
        held: _Scores = defaultdict(float)
        for word in words if len(words) > 1 else ():
            for number in self._index.symbols_in(self._wanted, word):
                held[number] += self.term_weights[word]
        return self._scaled(held, _COVERAGE)

    def _add(self, scores: _Scores, phrase: str, weight: float) -> float:
        """Add each file's BM25 score for a phrase, and return the phrase's weight."""
        counts = self._index.counts(phrase)
        frequency = len(self._wanted & counts.keys())
        term_weight = weight * _idf(frequency, len(self._wanted))
        if self._all_files:
            self._idf_ratio[phrase] = term_weight / weight / _idf(len(counts), self._all_files)
        for file in self._documents.keys() & counts.keys():
            scores[file] += term_weight * counts[file] / (counts[file] + self._damping[file])
        return term_weight

    def _scaled(self, scores: _Scores, top: float) -> _Scores:
        most = max((s * self.weight(file_of(n)) for n, s in scores.items()), default=0)
        return {number: top * score / most for number, score in scores.items()} if most else {}
