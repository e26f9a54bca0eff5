"""The stored form of a note."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import Struct

from codeweft_model.errors import UsageError

Grade = Literal["STRONG", "WEAK", "MISS"]

FORMAT = 1
MAX_BYTES = 128 * 1024
MAX_TITLE = 200  # characters

_MAX_SLUG = 32  # characters
_TAG = re.compile(r"-([0-9a-f]{6})$")


class NotFoundError(UsageError):
    """There is no such note or profile."""


class MalformedError(ValueError):
    """The text is not a valid note. The message gives the reason."""


class Pin(Struct, frozen=True, omit_defaults=True):
    """A symbol's fingerprint at the time that its note was written or last confirmed."""

    kind: str
    name: str
    code: str  # a digest of its tokens
    size: int = 0  # the number of distinct token bigrams
    sample: str = ""  # hashes of a sample of the bigrams
    words: str = ""  # rare identifiers, used to find the symbol in another file
    # Hashes of the symbols that were already similar, and so are never its successor.
    twins: str = ""


class Draft(Struct, frozen=True, kw_only=True):
    title: str
    body: str = ""
    keywords: tuple[str, ...] = ()
    about: tuple[str, ...] = ()  # ids of symbols, or any handles if written by hand
    supersedes: tuple[str, ...] = ()
    source: str = ""  # the document section that it was imported from
    created: str = ""
    seen: Mapping[str, Pin] = {}  # by the entries of `about`


class Note(Draft, frozen=True, kw_only=True, eq=False):
    id: str  # its file's name, without `.md`
    profile: str = ""  # empty for a repository's note

    @property
    def key(self) -> tuple[str, str]:
        return self.profile, self.id

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Note) and self.key == other.key

    def __ne__(self, other: object) -> bool:  # a Struct does not derive it
        return not self == other

    def __hash__(self) -> int:
        return hash(self.key)


def new_id(title: str) -> str:
    """A slug plus a random tag, so that two branches can add notes with the same title."""
    import secrets

    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall("[a-z0-9]+", plain))
    if len(slug) > _MAX_SLUG:
        slug = slug[: _MAX_SLUG + 1].rsplit("-", 1)[0][:_MAX_SLUG]
    return f"{slug or 'note'}-{secrets.token_hex(3)}"


def tag_of(id_: str) -> str:
    """The random suffix of an id, which is enough to identify the note."""
    return found[1] if (found := _TAG.search(id_)) else ""


def one_line(text: str) -> str:
    return " ".join(text.split())


def keywords_of(texts: Iterable[str]) -> tuple[str, ...]:
    words = (one_line(word).lower() for text in texts for word in text.split(","))
    return tuple(dict.fromkeys(filter(None, words)))
