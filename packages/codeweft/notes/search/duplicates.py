"""Near-duplicate detection, merging, and keyword suggestions."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from codeweft.notes.indexing.terms import terms_of, terms_of_notes, words_in
from codeweft.notes.note import Draft, Note
from codeweft.notes.search.ranking import idf, rank
from codeweft.notes.storage.collection import NoteCollection

_SAME_WORDS, _SAME_MEANING = 0.6, 0.8  # either similarity makes two notes near-duplicates
# How many rare terms are searched for, and notes compared.
_PROBES, _CANDIDATES = 6, 6
_KEYWORDS, _NEIGHBOURS = 5, 5
_LEAST_VOTE = 0.3

_Weights = dict[str, float]


def duplicates_of(collection: NoteCollection, draft: Draft) -> list[Note]:
    """The near-duplicates of a draft, most similar first."""
    [(head, body)] = terms_of_notes([draft])
    own = _weights(collection, head, body)
    found = {
        note: _cosine(own, _weights_of(collection, note)) for note in _candidates(collection, own)
    }
    found = {n: s for n, s in found.items() if s >= _SAME_WORDS or _share_title(n, draft)}
    meanings = collection.vectors.similarity_to_note(draft) if collection.vectors else {}
    for note in collection.at([key for key, score in meanings.items() if score >= _SAME_MEANING]):
        found[note] = max(found.get(note, 0), meanings[note.key])
    return sorted(collection.current(found), key=lambda note: -found[note])


def clusters(collection: NoteCollection) -> list[list[Note]]:
    """Groups of near-duplicates. Each member is similar to the first, so no group drifts."""
    notes = {note.key: note for note in collection.current(collection.all())}
    alike: dict[Note, set[Note]] = {note: set() for note in notes.values()}
    pairs = list(_alike_in_words(collection, list(alike)))
    for first, second, _ in collection.vectors.alike(_SAME_MEANING) if collection.vectors else ():
        pairs += [(notes[first], notes[second])] if first in notes and second in notes else []
    for one, other in pairs:
        if one.profile == other.profile:
            alike[one].add(other)
            alike[other].add(one)
    groups, taken = [], set[Note]()
    for note in sorted(alike, key=lambda each: -len(alike[each])):
        if note not in taken and (others := alike[note] - taken):
            groups.append([note, *sorted(others, key=lambda each: each.id)])
            taken.update(groups[-1])
    return groups


def merged(notes: Sequence[Note]) -> Draft:
    """Combine notes into one draft, with the first title and each distinct paragraph."""
    first, *others = notes
    texts = [first.body]
    for other in others:
        texts += [other.body] if _share_title(first, other) else [other.title, other.body]
    paragraphs = (paragraph for text in texts for paragraph in text.split("\n\n") if paragraph)
    return Draft(
        title=first.title,
        body="\n\n".join(dict.fromkeys(paragraphs)),
        keywords=tuple(dict.fromkeys(word for note in notes for word in note.keywords)),
        about=tuple(dict.fromkeys(handle for note in notes for handle in note.about)),
        supersedes=tuple(note.id for note in notes),
        # The oldest pin of a symbol is kept, so that merging confirms nothing.
        seen={
            handle: pin
            for note in sorted(notes, key=lambda each: each.created, reverse=True)
            for handle, pin in note.seen.items()
        },
    )


def keywords_for(collection: NoteCollection, draft: Draft) -> list[str]:
    """Suggest keywords: existing ones that fit the draft or similar notes, then rare words."""
    text, votes = f"{draft.title}\n{draft.body}", dict[str, float]()
    [(head, body)] = terms_of_notes([replace(draft, keywords=())])
    weights, in_use = _weights(collection, head, body), list(collection.link_counts("keyword"))
    for keyword, terms in zip(in_use, terms_of(in_use), strict=True):
        votes[keyword] = 1 if terms and weights.keys() >= set(terms) else 0
    for hit in rank(collection, text)[:_NEIGHBOURS]:
        for keyword in hit.note.keywords:
            votes[keyword] += max(hit.coverage, hit.meaning or 0)
    chosen = sorted((k for k in votes if votes[k] >= _LEAST_VOTE), key=lambda k: -votes[k])
    taken = {term for terms in terms_of(chosen) for term in terms}
    words = [word for word in words_in(text) if len(word) > 2 and not word.isdecimal()]
    fresh: dict[str, str] = {}
    for word, terms in zip(words, terms_of(words), strict=True):
        if terms and terms[-1] not in taken:
            fresh.setdefault(terms[-1], word.lower())
    by_weight = sorted(fresh, key=lambda term: -weights.get(term, 0))
    return [*chosen, *(fresh[term] for term in by_weight)][:_KEYWORDS]


def _alike_in_words(collection: NoteCollection, notes: list[Note]) -> Iterator[tuple[Note, Note]]:
    terms = {note: collection.terms(note) for note in notes}
    frequencies = collection.frequencies({t for head, body in terms.values() for t in head + body})
    weights = {note: _weights(collection, *terms[note], frequencies) for note in notes}
    for note, own in weights.items():
        for candidate in _candidates(
            collection, {t: w for t, w in own.items() if frequencies[t] > 1}
        ):
            if candidate != note and candidate in weights:
                is_alike = _cosine(own, weights[candidate]) >= _SAME_WORDS
                yield from [(note, candidate)] if is_alike or _share_title(note, candidate) else []


def _candidates(collection: NoteCollection, weights: _Weights) -> list[Note]:
    known = collection.frequencies(weights)
    return collection.at(
        collection.matching(heapq.nlargest(_PROBES, known, key=weights.__getitem__), _CANDIDATES)
    )


def _weights_of(collection: NoteCollection, note: Note) -> _Weights:
    return _weights(collection, *collection.terms(note))


def _weights(
    collection: NoteCollection,
    head: list[str],
    body: list[str],
    frequencies: Counter[str] | None = None,
) -> _Weights:
    counts = Counter(head * 2 + body)
    known = frequencies or collection.frequencies(counts)
    return {t: (1 + math.log(n)) * idf(collection, max(1, known[t])) for t, n in counts.items()}


def _cosine(one: _Weights, other: _Weights) -> float:
    lengths = math.hypot(*one.values()) * math.hypot(*other.values())
    return sum(weight * other.get(term, 0) for term, weight in one.items()) / (lengths or 1)


def _share_title(one: Draft, other: Draft) -> bool:
    return one.title.casefold() == other.title.casefold()
