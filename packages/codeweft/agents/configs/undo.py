"""Adding pieces to a text while keeping a trace, by which they can be taken out exactly.

A trace holds no copy of the file, which may have secrets: only our own text, and where it went.
"""

from collections.abc import Callable, Iterable

from msgspec import Struct
from msgspec.structs import replace

from codeweft.agents.configs.entries import Frame, Piece, framed
from codeweft.workspace.files.reading import digest


class Trace(Struct, frozen=True):
    created: bool = False  # there was no file
    pieces: list[Piece] = []
    digest: str = ""  # of the text that `undo` applies to; none once another has edited it
    undo: list[tuple[int, int, str]] = []  # a range, and what stood there; the last goes first


def add(text: str, trace: Trace, pieces: Iterable[Piece]) -> tuple[str, Trace]:
    is_exact = not trace.pieces or trace.digest == _digest(text)
    original, ours, undo = text, list(trace.pieces), list(trace.undo)

    def become(new: str) -> str:
        undo.append(_splice(new, text))
        return new

    for piece in (each for leaf in pieces for each in framed(leaf)):
        earlier = next((each for each in ours if each.slot == piece.slot), None)
        if earlier and piece.state(text) == "edited" and earlier.state(text) == "present":
            text = become(earlier.remove(text))
        if piece.state(text) in ("absent", "outdated"):
            text = become(piece.add(text))
            ours = [piece if each is earlier else each for each in ours] + [piece] * (not earlier)
    if text == original:
        return text, trace
    return text, Trace(trace.created, ours, *((_digest(text), undo) if is_exact else ()))


def remove(text: str, trace: Trace, is_going: Callable[[Piece], bool]) -> tuple[str, Trace]:
    """The trace that is left has no pieces, unless some are not going."""
    staying = [each for each in trace.pieces if not (isinstance(each, Frame) or is_going(each))]
    if trace.digest == _digest(text):
        for start, end, old in reversed(trace.undo):
            text = text[:start] + old + text[end:]
        return add(text, Trace(trace.created), staying)
    for piece in reversed(trace.pieces):
        if piece not in staying and piece.state(text) in ("present", "outdated"):
            text = piece.remove(text)
    left = [
        each for each in trace.pieces if staying and (isinstance(each, Frame) or each in staying)
    ]
    return text, replace(trace, pieces=left, digest="", undo=[])


def _splice(new: str, old: str) -> tuple[int, int, str]:
    start = _alike(new, old)
    tail = _alike(new[start:][::-1], old[start:][::-1])
    return start, len(new) - tail, old[start : len(old) - tail]


def _alike(one: str, other: str) -> int:
    """How many characters they start with in common."""
    differing = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _digest(text: str) -> str:
    return digest(text.encode("utf-8", "surrogateescape"))
