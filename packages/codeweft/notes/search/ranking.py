"""The notes that fit a query: BM25 and the embedder's ranking, fused by reciprocal rank."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from codeweft.notes.indexing.terms import compounds, terms_of, words_in
from codeweft.notes.note import Note
from codeweft.notes.storage.collection import NoteCollection

_POOL = 40  # the least number of candidates from each ranking
_MAX_QUERY, _MAX_TERMS = 4_000, 48  # characters read, and rarest terms kept
_HEAD_WEIGHT, _SATURATION, _LENGTH_WEIGHT = 3, 1.2, 0.5  # of BM25
_RANK_OFFSET = 5  # small, since the first few of each ranking are far better than the rest
_MEANING_WEIGHT = 1.5
_RELATED = 0.25  # the least similarity for a note that matches by meaning alone
_LEAST_NOTES = 30  # a floor on the note count in IDF, which is unreliable for fewer


@dataclass
class Hit:
    note: Note
    words: float = 0  # BM25
    coverage: float = 0  # the IDF-weighted share of the query's terms in the note
    head_coverage: float = 0  # the same, for its title, keywords and symbols
    shared: int = 0  # how many of the terms it has
    meaning: float | None = None  # similarity to the query, if there is an embedder
    is_named: bool = False  # the query names a symbol that it is about
    replaces: "Hit | None" = None  # the superseded note that matched the query
    score: float = 0


def rank(
    collection: NoteCollection, query: str, limit: int = 0, named: Sequence[Note] = ()
) -> list[Hit]:
    """Rank notes, best first. `named` are the notes about the symbols that the query names."""
    query, pool = query[:_MAX_QUERY], max(_POOL, limit)
    weights, frequencies = _weighed_terms(collection, query)
    meanings = collection.vectors.similarity_to_text(query) if collection.vectors else {}
    keys = collection.matching([term for term in weights if frequencies[term]], pool)
    keys += heapq.nlargest(pool, meanings, key=meanings.__getitem__)
    hits = [
        _hit(collection, note, weights) for note in dict.fromkeys([*collection.at(keys), *named])
    ]
    for hit in hits:
        hit.meaning, hit.is_named = meanings.get(hit.note.key), hit.note in named
    hits = [h for h in hits if h.shared or h.is_named or (h.meaning or 0) >= _RELATED]
    _fuse(hits, lambda hit: hit.words, 1)
    _fuse(hits, lambda hit: hit.meaning or 0, _MEANING_WEIGHT)
    _fuse(hits, lambda hit: hit.is_named * (1 + hit.words), 1)
    hits.sort(key=lambda hit: -hit.score)
    return _without_superseded(collection, hits)


def idf(collection: NoteCollection, frequency: int) -> float:
    notes = max(collection.size[0], _LEAST_NOTES)
    return math.log(1 + (notes - frequency + 0.5) / (frequency + 0.5))


def _weighed_terms(collection: NoteCollection, query: str) -> tuple[dict[str, float], Counter[str]]:
    """Weigh terms by IDF. A compound such as `GraphQL` is split unless some note has it whole."""
    words, joined = words_in(query), set(compounds(query))
    terms_by_word = dict(zip(words, terms_of(words), strict=True))
    frequencies = collection.frequencies(
        {term for terms in terms_by_word.values() for term in terms}
    )
    weights = {}
    for word, terms in terms_by_word.items():
        parts, whole = (terms[:-1], terms[-1:]) if word in joined else (terms, [])
        for term in whole if whole and frequencies[whole[0]] else parts:
            weights[term] = idf(collection, max(1, frequencies[term]))
    rarest = heapq.nlargest(_MAX_TERMS, weights, key=weights.__getitem__)
    return {term: weights[term] for term in rarest}, frequencies


def _hit(collection: NoteCollection, note: Note, weights: dict[str, float]) -> Hit:
    """Compute BM25 here, since scores from different notebooks' indexes are not comparable."""
    head, body = map(Counter, collection.terms(note))
    notes, terms = collection.size
    length = (head.total() + body.total()) * notes / max(terms, 1)
    damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * length)
    hit, total = Hit(note), sum(weights.values())
    for term, weight in weights.items():
        if count := _HEAD_WEIGHT * head[term] + body[term]:
            hit.words += weight * count / (count + damping)
            hit.coverage += weight / total
            hit.head_coverage += weight / total * (term in head)
            hit.shared += 1
    return hit


def _fuse(hits: list[Hit], measure: Callable[[Hit], float], weight: float) -> None:
    ranked = sorted((hit for hit in hits if measure(hit) > 0), key=measure, reverse=True)
    for position, hit in enumerate(ranked, 1):
        hit.score += weight / (_RANK_OFFSET + position)


def _without_superseded(collection: NoteCollection, hits: list[Hit]) -> list[Hit]:
    """Replace each superseded note with its successor, which is graded on its own text."""
    own, kept = {hit.note: hit for hit in hits}, dict[Note, Hit]()
    for hit in hits:
        for note in collection.latest(hit.note):
            if note not in kept:
                kept[note] = own.get(note) or Hit(note)
                kept[note].score = hit.score
                kept[note].replaces = None if note == hit.note else hit
    return list(kept.values())
