"""Reading the summaries that `build --deep` stored in `state/`. No model is called here."""

import math
import time
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import msgspec

from codeweft.query.context import QueryContext
from codeweft.query.records import Data
from codeweft.store.graph.records import Node
from codeweft.store.tokenizer import stems
from codeweft.workspace.concept_pages import text_hash
from codeweft.workspace.files.reading import MISSING, UNSURE, decode, read_bytes, stamp
from codeweft.workspace.state import is_plain_file, state_file
from codeweft_model.errors import CodeweftError, UnindexableError

SUMMARIES = "summaries-1.json"

_FILES = 60  # the most files whose symbols are ranked


class StoredSummary(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    hash: str  # a hash of the summarized code
    text: str
    terms: str  # the stems of its words
    model: str
    crux: str = ""
    offset: int = 0  # the crux's line, relative to the symbol's first


class FileSummaries(msgspec.Struct, frozen=True, gc=False):
    digest: str
    about: dict[str, StoredSummary]  # by qualified name, with "" for the file itself


class Summary(Data, frozen=True):
    """A model-written summary. It is not checked, except that the crux lines are in the source."""

    id: str
    text: str
    model: str
    crux: tuple[int, int] | None = None  # its first and last line


def span_hash(lines: list[str], node: Node) -> str:
    """A position-independent hash of a symbol's name and lines, or of a whole file."""
    own = lines if node.kind == "file" else lines[node.span.start - 1 : node.span.stop - 1]
    return text_hash("\n".join([node.qualified, *own]))


def lines_of(data: bytes) -> list[str]:
    return decode(data).removesuffix("\n").split("\n")


def summaries_of(context: QueryContext, ids: Iterable[str]) -> list[Summary]:
    """The summaries of some symbols. A stale one is withheld, and counted in the audit."""
    if not (stored := _stored(context)):
        return []
    wanted: dict[str, None] = dict.fromkeys(ids)
    # A path may have a `#` of its own.
    paths = {id_[:at] for id_ in wanted for at, char in enumerate(f"{id_}#") if char == "#"}
    found, stale = {}, 0
    for path, file in context.graph.files_at(paths & stored.keys()).items():
        is_edited = context.graph.digest(file) != stored[path].digest
        lines = _lines(context, path) if is_edited else []
        for node in (file, *context.graph.in_file(file)):
            if node.id in wanted and (written := stored[path].about.get(node.qualified)):
                if is_edited and span_hash(lines, node) != written.hash:
                    stale += 1
                else:
                    found[node.id] = _summary(node, written)
    context.cut("summaries of code that has changed", stale, "`codeweft build --deep` renews them")
    return [found[id_] for id_ in wanted if id_ in found]


def summary_scores(context: QueryContext, words: dict[str, float], within: str) -> dict[int, float]:
    """The share of the weighted words that each file's or symbol's summary has, from 0 to 1.

    Stale summaries count too, or an edit would hide the code that is being worked on.
    """
    if not (stored := _stored(context)):
        return {}
    weights = {stem: words[word] for word, stemmed in stems(words).items() for stem in stemmed}
    asked = set(weights)
    held = {
        (path, name): terms
        for path, file in stored.items()
        if not within or f"{path}/".startswith(f"{within}/")
        for name, written in file.about.items()
        if (terms := asked.intersection(written.terms.split()))
    }
    holders = Counter(term for terms in held.values() for term in terms)
    size = sum(len(file.about) for file in stored.values())
    worth = {t: weights[t] * math.log((size + 1) / (holders[t] + 0.5)) for t in asked}
    whole = math.fsum(worth.values())
    fits = {key: math.fsum(worth[term] for term in terms) / whole for key, terms in held.items()}
    paths = list(dict.fromkeys(path for path, _ in sorted(fits, key=lambda key: -fits[key])))
    return {
        node.number: fits[path, node.qualified]
        for path, file in context.graph.files_at(paths[:_FILES]).items()
        for node in (file, *context.graph.in_file(file))
        if (path, node.qualified) in fits
    }


def summarized_words(context: QueryContext, words: list[str]) -> list[str]:
    """The words that appear in some summary."""
    if not (stored := words and _stored(context)):
        return []
    terms = " ".join(each.terms for file in stored.values() for each in file.about.values())
    return [word for word, own in stems(words).items() if f" {' '.join(own)} " in f" {terms} "]


def _summary(node: Node, written: StoredSummary) -> Summary:
    first = node.span.start + written.offset
    crux = (first, first + written.crux.count("\n")) if written.crux else None
    return Summary(node.id, written.text, written.model, crux)


def _lines(context: QueryContext, path: str) -> list[str]:
    try:
        return lines_of(read_bytes(Path(context.root), path))
    except UnindexableError:
        return []


def _stored(context: QueryContext) -> dict[str, FileSummaries]:
    """Load the summaries. A problem with them never fails a reply about code."""
    try:
        path = None if context.snapshot else state_file(context.root, SUMMARIES)
    except CodeweftError:
        path = None
    if not path or (version := stamp(path, time.time_ns())) == MISSING:
        return {}
    stored = (_read.__wrapped__ if version == UNSURE else _read)(path, version)
    note = f"{SUMMARIES} cannot be read; `codeweft build --deep` writes it again"
    if stored is None and note not in context.notes:
        context.notes.append(note)
    return stored or {}


@lru_cache(maxsize=2)
def _read(path: str, version: int) -> dict[str, FileSummaries] | None:
    try:
        data = Path(path).read_bytes() if is_plain_file(path) else b""
        return msgspec.json.decode(data, type=dict[str, FileSummaries])
    except (OSError, ValueError, RecursionError, msgspec.MsgspecError):
        return None
