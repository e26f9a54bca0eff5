"""What a note keeps of a symbol's code: enough to tell that it changed, and to know it again."""

import zlib
from collections.abc import Collection, Sequence
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise

from codeweft.notes.note import Pin

_SAMPLE = 16  # marks
_WIDTH = 4  # characters in a mark


class Fingerprint:
    def __init__(self, tokens: Sequence[str], names: Collection[str]) -> None:
        """`names` are the symbol's own, which a rename changes."""
        self._tokens = ["" if token in names else token for token in tokens]

    @cached_property
    def digest(self) -> str:
        return blake2b("\0".join(self._tokens).encode(), digest_size=6).hexdigest()

    @cached_property
    def hashes(self) -> frozenset[str]:
        """One for each different pair of neighbouring tokens."""
        return frozenset(short_hash(f"{a}\0{b}") for a, b in set(pairwise(["", *self._tokens, ""])))

    @property
    def sample(self) -> str:
        return "".join(sorted(self.hashes)[:_SAMPLE])

    def similarity(self, pin: Pin) -> float:
        """An estimate of the share of pairs that the two have in common. Only the same has 1."""
        if self.digest == pin.code:
            return 1
        sample = hashes_in(pin.sample)
        common = pin.size * len(sample & self.hashes) / max(len(sample), 1)
        return min(0.99, 2 * min(common, len(self.hashes)) / max(pin.size + len(self.hashes), 1))


def short_hash(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"[:_WIDTH]


def hashes_in(text: str) -> set[str]:
    return {text[at : at + _WIDTH] for at in range(0, len(text), _WIDTH)}
