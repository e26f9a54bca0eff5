"""The search terms of notes: word stems, without stop words."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

from codeweft.notes.note import Draft
from codeweft.store.tokenizer import split_identifiers, stems

_LISTED = """a about actually after again all also always an and another any anyone anything are
    aren as at be because been before being both but by can cannot could d did didn do does doesn
    doing don done each else ever every for from get gets go goes got had happen happens has hasn
    have he here how i if in into is isn it its just ll long m made make many may me mean means
    might much must my need needs no not now of off often ok on once one only or other our out over
    own please re really s same she should shouldn so some someone something still such t than that
    the their them then there these they this those through to too up us use used uses using ve very
    was way we were what when where whether which while who whose why will with without won work
    works would you your"""
_COMMON = frozenset(_LISTED.split())
_WORD = re.compile(r"[^\W_]+")


def terms_of(texts: Sequence[str]) -> list[list[str]]:
    """The terms of each text. `GraphQL` gives `graphql` as well as its parts."""
    whole = [" ".join([text, *(word.lower() for word in compounds(text))]) for text in texts]
    filtered = [
        _WORD.sub(lambda word: word[0] * (word[0].lower() not in _COMMON), t) for t in whole
    ]
    stemmed = stems(filtered)
    return [stemmed[text] for text in filtered]


def terms_of_notes(notes: Sequence[Draft]) -> list[tuple[list[str], list[str]]]:
    """For each note, its head terms (title, keywords and symbols) and its body terms."""
    texts = terms_of(list(chain.from_iterable((_head(note), note.body) for note in notes)))
    return list(zip(texts[::2], texts[1::2], strict=True))


def words_in(text: str) -> list[str]:
    return list(dict.fromkeys(_WORD.findall(text)))


def compounds(text: str) -> Iterable[str]:
    return (word for word in words_in(text) if split_identifiers(word) != word)


def _head(note: Draft) -> str:
    names = (handle.partition("#")[2] or handle.rpartition("/")[2] for handle in note.about)
    return " ".join([note.title, *note.keywords, *names])
