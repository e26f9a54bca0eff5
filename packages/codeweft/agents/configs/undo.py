"""Add entries to a text, with an undo log that removes them exactly.

The log holds no copy of the file, which may have secrets: only our own text, and where it went.
"""

from collections.abc import Callable, Iterable

from msgspec import Struct, field
from msgspec.structs import replace

from codeweft.agents.configs.entries import Entry, Frame, framed
from codeweft.workspace.files.reading import digest


class UndoLog(Struct, frozen=True):
    created: bool = False  # there was no file
    entries: list[Entry] = field(default=[], name="pieces")
    digest: str = ""  # of the text that `undo` applies to; empty after another's edit
    undo: list[tuple[int, int, str]] = []  # a range, and what stood there; the last goes first


def add(text: str, log: UndoLog, entries: Iterable[Entry]) -> tuple[str, UndoLog]:
    is_exact = not log.entries or log.digest == _digest(text)
    original, ours, undo = text, list(log.entries), list(log.undo)

    def become(new: str) -> str:
        undo.append(_splice(new, text))
        return new

    for entry in (each for leaf in entries for each in framed(leaf)):
        earlier = next((each for each in ours if each.slot == entry.slot), None)
        if earlier and entry.state(text) == "edited" and earlier.state(text) == "present":
            text = become(earlier.remove(text))
        if entry.state(text) in ("absent", "outdated"):
            text = become(entry.add(text))
            ours = [entry if each is earlier else each for each in ours] + [entry] * (not earlier)
    if text == original:
        return text, log
    return text, UndoLog(log.created, ours, *((_digest(text), undo) if is_exact else ()))


def remove(text: str, log: UndoLog, is_going: Callable[[Entry], bool]) -> tuple[str, UndoLog]:
    """The returned log holds only the entries that stay."""
    staying = [each for each in log.entries if not (isinstance(each, Frame) or is_going(each))]
    if log.digest == _digest(text):
        for start, end, old in reversed(log.undo):
            text = text[:start] + old + text[end:]
        return add(text, UndoLog(log.created), staying)
    for entry in reversed(log.entries):
        if entry not in staying and entry.state(text) in ("present", "outdated"):
            text = entry.remove(text)
    left = [
        each for each in log.entries if staying and (isinstance(each, Frame) or each in staying)
    ]
    return text, replace(log, entries=left, digest="", undo=[])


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
