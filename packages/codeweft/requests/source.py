"""`source` with handles: the numbered lines of symbols, files and ranges."""

import os
import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from codeweft.query import handles
from codeweft.query.context import QueryContext
from codeweft.query.excerpts import (
    NO_CODE,
    Candidate,
    Excerpt,
    Source,
    around,
    head,
    in_order,
    matching,
    numbers_in,
    room_for_source,
    select,
    size,
    title_cost,
)
from codeweft.query.paths import Folder, files_at, files_of_any_kind, is_outside, relative_path
from codeweft.query.records import Next, Reply, Symbol, Unmatched, cite, cite_file
from codeweft.query.search.query_text import query_terms, words_of
from codeweft.query.site_lines import masked_setting
from codeweft.query.source_text import Text, Texts
from codeweft.store.graph.records import Node
from codeweft.workspace.files.reading import decode, read_bytes
from codeweft_model.errors import UnindexableError
from codeweft_model.graph import CALLABLE_KINDS

_AT_LINES = re.compile(r"(.+?)(?:(?::|#L)(\d{1,9})(?:-L?(\d{1,9}))?)?", re.DOTALL)
_AROUND = 15  # lines of context around a line that is in no symbol
_MAX_FOLLOW_UPS, _MAX_FILES = 3, 12
_LONG, _FOLDED, _RADIUS = 80, 60, 4  # lines: before folding, after it, and beside a match


class _Part(NamedTuple):
    """What a handle asks for."""

    symbol: Symbol
    lines: dict[int, str]
    is_range: bool = False


def source(
    context: QueryContext, asked: Sequence[str], question: str, budget: int | None
) -> Reply[Source]:
    reader = _Reader(context)
    parts: list[_Part] = []
    unmatched = []
    for handle in dict.fromkeys(asked):
        found = reader.read(handle)
        if isinstance(found, Unmatched):
            unmatched.append(found)
        else:
            parts += (part for part in found if part.lines and part not in parts)
    if not context.shows_code:
        result = Source(budget, related=[part.symbol for part in parts], unmatched=unmatched)
        return context.reply(result, handles.next_after(unmatched[0]) if unmatched else NO_CODE)
    room = room_for_source(context, budget, bool(unmatched)) - sum(map(_listing_cost, unmatched))
    is_tight = sum(size(part.lines) + title_cost(part.symbol) for part in parts) > room
    wanted = [_folded(part, question, is_tight) for part in parts]
    if is_tight:
        room -= sum(len(_range(p, max(p.lines)).encode()) + 4 for p in parts[:_MAX_FOLLOW_UPS])
    candidates = [
        Candidate(part.lines, in_order(lines), title_cost(part.symbol))
        for part, lines in zip(parts, wanted, strict=True)
    ]
    shown = list(zip(parts, select(candidates, room), strict=True))
    left = [(part, part.lines.keys() - numbers_in(passages)) for part, passages in shown]
    rest = [_range(part, min(numbers)) for part, numbers in left if numbers]
    remedy = "raise budget" if is_tight else "read them as a range"
    context.cut("lines", sum(len(numbers) for _, numbers in left), remedy)
    excerpts = [Excerpt(part.symbol, passages) for part, passages in shown if passages]
    if unmatched:
        step = handles.next_after(unmatched[0])
    elif not excerpts:
        step = Next("clarify", "not one line fits; raise budget")
    elif rest:
        request = {"type": "source", "handles": rest[:_MAX_FOLLOW_UPS]}
        step = Next("inspect", "only if you need the rest", request)
    else:
        step = Next("answer", "nothing was left out")
    return context.reply(Source(budget, excerpts, unmatched=unmatched), step, bool(unmatched))


def _folded(part: _Part, question: str, is_tight: bool) -> dict[int, str]:
    """The lines to show, the most important first.

    A long function keeps its declaration and the lines around the question's words. So does a
    long type or file, if the budget cannot hold it.
    """
    may_fold = not part.is_range and (is_tight or part.symbol.kind in CALLABLE_KINDS)
    if not (question and may_fold and len(part.lines) > _LONG):
        return part.lines
    words = query_terms(question).words
    own_name = words_of(part.symbol.label)  # asking for it by name says nothing about its lines
    [scores] = matching([part.lines], {w: words[w] for w in words if w not in own_name})
    if not (worth := around(scores, part.lines, _RADIUS)):
        return part.lines
    best = sorted(worth, key=lambda number: -worth[number])[:_FOLDED]
    return {number: part.lines[number] for number in (*head(part.symbol, part.lines), *best)}


def _range(part: _Part, first: int) -> str:
    return f"{part.symbol.file}:{first}-{max(part.lines)}"


def _listing_cost(unmatched: Unmatched) -> int:
    return sum(2 * len(symbol.id) + 20 for symbol in unmatched.candidates) + 100


class _Reader:
    def __init__(self, context: QueryContext) -> None:
        self._context = context
        self._texts = Texts(context)

    def read(self, handle: str) -> list[_Part] | Unmatched:
        context, at = self._context, _AT_LINES.fullmatch(handle.strip())
        assert at
        place, (first, last) = at[1], (int(each) if each else None for each in at.groups()[1:])
        files = files_at(context, place)
        if len(files) == 1 and first is not None:
            inner = not last and handles.at_line(context.graph.in_file(files[0]), first)
            if not inner:
                return _lines(handle, cite(files[0]), self._texts.of(files[0]), first, last)
        path = relative_path(context, place)
        if all(file.path != path for file in files) and self._is_file(path):
            return self._not_indexed(handle, path, first, last)
        found = handles.resolve(context, place if is_outside(path) else handle)
        if isinstance(found, Unmatched):
            return found
        if isinstance(found, Folder):
            return Unmatched(handle, True, [cite(file) for file in found.files[:_MAX_FILES]])
        if found[0].path is None:
            return Unmatched(handle, False, [], "its source is not in the repository")
        found = [self._model(node) if node.kind == "table" else node for node in found]
        return list(map(self._part, found))

    def _part(self, node: Node) -> _Part:
        text = self._texts.of(node)
        lines = text.numbered(text.documented(node))
        if node.kind == "setting":
            lines = {number: masked_setting(line) for number, line in lines.items()}
        return _Part(cite(node), lines)

    def _model(self, table: Node) -> Node:
        """The class that declares a table, or else the table with the lines of its columns."""
        around = self._context.graph.in_file(table, resources=True)
        classes = [n for n in around if n.kind == "class" and (table.line or 0) in n.span]
        lines = [n.line or 0 for n in around if table.number in (n.number, n.parent)]
        last = next(n for n in count(table.line or 0) if not {n + 1, n + 2, n + 3} & {*lines})
        return classes[0] if classes else replace(table, end_line=last)

    def _is_file(self, path: str) -> bool:
        return not is_outside(path) and os.path.isfile(os.path.join(self._context.root, path))

    def _not_indexed(
        self, handle: str, path: str, first: int | None, last: int | None
    ) -> list[_Part] | Unmatched:
        """Read a file that is not indexed.

        Ignored files are refused, since they may hold secrets.
        """
        if path not in files_of_any_kind(self._context):
            return Unmatched(handle, False, [], "it is ignored")
        try:
            text = Text(decode(read_bytes(Path(self._context.root), path)))
        except UnindexableError as error:
            return Unmatched(handle, False, [], f"it was skipped: {error}")
        return _lines(handle, cite_file(path, len(text.lines)), text, first, last)


def _lines(
    handle: str, file: Symbol, text: Text, first: int | None, last: int | None
) -> list[_Part] | Unmatched:
    count, is_range = len(text.lines), first is not None
    if first is None:
        first, last = 1, count
    elif min(first, last or first) > count:
        return Unmatched(handle, False, [], f"{file.id} has only {count} lines")
    first, last = (first - _AROUND, first + _AROUND) if not last else sorted((first, last))
    return [_Part(file, text.numbered(range(max(first, 1), min(last, count) + 1)), is_range)]
