"""Grade how well the best note answers a query.

STRONG needs every signal, since a wrong STRONG misleads. A note often shares its topic with a
question that it does not answer. Such a question matches the title better than the body, and has a
word with no synonym in the note. The thresholds were tuned on bench/notes/tuning.toml.
"""

from codeweft.notes.indexing.terms import terms_of, words_in
from codeweft.notes.note import Grade
from codeweft.notes.search.ranking import Hit
from codeweft.notes.storage.collection import NoteCollection

_TERMS, _COVERAGE = 2, 0.6
_PASSAGE, _TITLE, _SYNONYM = 0.62, 0.9, 0.45  # similarity thresholds
_TERMS_ALONE, _COVERAGE_ALONE = 5, 0.8  # with no embedder
_TERMS_OF_HEAD, _WHOLE = 3, 0.99  # when the title and keywords cover the whole query
# The runner-up's highest share of the best BM25 score, and the best note's least lead in
# similarity.
_MAX_RUNNER_UP, _MIN_LEAD = 0.75, 0.1
_RELATED_MEANING, _RELATED_COVERAGE = 0.4, 0.45
_MAX_WORDS = 100  # how many of a note's words are searched for a synonym


def grade(collection: NoteCollection, query: str, hits: list[Hit]) -> Grade:
    if not (hits and is_related(hits[0])):
        return "MISS"
    best, *others = hits
    is_strong = all(_leads(best, other) for other in others) and _fits(collection, query, best)
    return "STRONG" if is_strong else "WEAK"


def is_related(hit: Hit) -> bool:
    is_close = (hit.meaning or 0) >= _RELATED_MEANING or hit.coverage >= _RELATED_COVERAGE
    return is_close or hit.is_named or bool(hit.replaces and is_related(hit.replaces))


def _leads(best: Hit, other: Hit) -> bool:
    is_nearer = best.meaning is None or best.meaning - (other.meaning or 0) >= _MIN_LEAD
    return is_nearer and other.words <= _MAX_RUNNER_UP * best.words


def _fits(collection: NoteCollection, query: str, hit: Hit) -> bool:
    if not (collection.embedder and collection.vectors):
        is_titled_so = hit.shared >= _TERMS_OF_HEAD and hit.head_coverage >= _WHOLE
        return is_titled_so or (hit.shared >= _TERMS_ALONE and hit.coverage >= _COVERAGE_ALONE)
    if hit.shared < _TERMS or hit.coverage < _COVERAGE:
        return False
    title, passage = collection.vectors.similarity_of_parts(hit.note.key, query)
    if title < _TITLE and passage < _PASSAGE:
        return False
    head, body = collection.terms(hit.note)
    missing = _words_besides(query, {*head, *body})
    own = _words_besides(f"{hit.note.title} {hit.note.body}", set())
    return not missing or collection.embedder.worst_match(missing, own) >= _SYNONYM


def _words_besides(text: str, terms: set[str]) -> list[str]:
    words = words_in(text)
    pairs = zip(words, terms_of(words), strict=True)
    return [word for word, own in pairs if own and terms.isdisjoint(own)][:_MAX_WORDS]
