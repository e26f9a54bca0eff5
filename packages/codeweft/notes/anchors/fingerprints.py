"""Fingerprints of a symbol's code, used to detect a change and to find the symbol after a move."""

import zlib
from collections.abc import Collection, Sequence
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise

from codeweft.notes.note import Pin

_SAMPLE = 16  # hashes in a sample
_WIDTH = 4  # hex digits in a hash


class Fingerprint:
    def __init__(self, tokens: Sequence[str], names: Collection[str]) -> None:
        """`names` are the symbol's own names. They are blanked, so a rename keeps the digest."""
        self._tokens = ["" if token in names else token for token in tokens]

    @cached_property
    def digest(self) -> str:
        return blake2b("\0".join(self._tokens).encode(), digest_size=6).hexdigest()

    @cached_property
    def hashes(self) -> frozenset[str]:
        """One hash for each distinct token bigram."""
        return frozenset(short_hash(f"{a}\0{b}") for a, b in set(pairwise(["", *self._tokens, ""])))

    @property
    def sample(self) -> str:
        return "".join(sorted(self.hashes)[:_SAMPLE])

    def similarity(self, pin: Pin) -> float:
        """Estimate the share of bigrams in common with a pin. Only identical code scores 1."""
        if self.digest == pin.code:
            return 1
        sample = hashes_in(pin.sample)
        common = pin.size * len(sample & self.hashes) / max(len(sample), 1)
        return min(0.99, 2 * min(common, len(self.hashes)) / max(pin.size + len(self.hashes), 1))


def short_hash(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"[:_WIDTH]


def hashes_in(text: str) -> set[str]:
    return {text[at : at + _WIDTH] for at in range(0, len(text), _WIDTH)}
