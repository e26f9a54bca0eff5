"""`source` with handles: the numbered lines of symbols, files and ranges."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from codeweft.query import handles
from codeweft.query.context import QueryContext
from codeweft.query.excerpts import LineSelection, Source, room_for_source
from codeweft.query.paths import Folder, files_at, files_of_any_kind, is_outside, relative_path
from codeweft.query.records import Next, Reply, Symbol, Unmatched, cite, cite_file
from codeweft.query.source_text import Text, Texts
from codeweft.workspace.files.reading import decode, read_bytes
from codeweft_model.errors import UnindexableError

_AT_LINES = re.compile(r"(.+?)(?:(?::|#L)(\d{1,9})(?:-L?(\d{1,9}))?)?", re.DOTALL)
_AROUND = 15  # lines of context around a line that is in no symbol
_MAX_FOLLOW_UPS, _MAX_FILES = 3, 12


def source(context: QueryContext, asked: Sequence[str], budget: int | None) -> Reply[Source]:
    reader = _Reader(context)
    selections: list[LineSelection] = []
    unmatched = []
    for handle in dict.fromkeys(asked):
        found = reader.read(handle)
        if isinstance(found, Unmatched):
            unmatched.append(found)
        else:
            selections += (selection for selection in found if selection not in selections)
    room = room_for_source(context, budget, bool(unmatched)) - sum(map(_listing_cost, unmatched))
    if sum(selection.cost for selection in selections) > room:
        room -= sum(
            len(_range(p, p.numbers[-1]).encode()) + 4 for p in selections[:_MAX_FOLLOW_UPS]
        )
    shown = _shared_out(selections, room)
    pairs = list(zip(selections, shown, strict=True))
    context.cut("lines", sum(len(a.numbers) - len(b.numbers) for a, b in pairs), "raise budget")
    rest = [_range(a, a.numbers[len(b.numbers)]) for a, b in pairs if a.numbers != b.numbers]
    if unmatched:
        step = handles.next_after(unmatched[0])
    elif not any(selection.numbers for selection in shown):
        step = Next("clarify", "not one line fits; raise budget")
    elif rest:
        request = {"type": "source", "handles": rest[:_MAX_FOLLOW_UPS]}
        step = Next("inspect", "only if you need the rest", request)
    else:
        step = Next("answer", "nothing was left out")
    excerpts = [selection.excerpt() for selection in shown if selection.numbers]
    return context.reply(Source(budget, excerpts, unmatched=unmatched), step, bool(unmatched))


def _shared_out(selections: list[LineSelection], room: int) -> list[LineSelection]:
    """Share the room equally, and give what a short selection leaves to the longer ones."""
    shown = selections.copy()
    order = sorted(range(len(selections)), key=lambda index: selections[index].cost)
    for done, index in enumerate(order):
        shown[index] = selections[index].within(room // (len(selections) - done))
        room -= shown[index].cost if shown[index].numbers else 0
    return shown


def _range(selection: LineSelection, first: int) -> str:
    return f"{selection.symbol.file}:{first}-{selection.numbers[-1]}"


def _listing_cost(unmatched: Unmatched) -> int:
    return sum(2 * len(symbol.id) + 20 for symbol in unmatched.candidates) + 100


class _Reader:
    def __init__(self, context: QueryContext) -> None:
        self._context = context
        self._texts = Texts(context)

    def read(self, handle: str) -> list[LineSelection] | Unmatched:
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
        texts = map(self._texts.of, found)
        pairs = zip(found, texts, strict=True)
        return [
            LineSelection(cite(node), text.lines, list(text.documented(node)))
            for node, text in pairs
        ]

    def _is_file(self, path: str) -> bool:
        return not is_outside(path) and os.path.isfile(os.path.join(self._context.root, path))

    def _not_indexed(
        self, handle: str, path: str, first: int | None, last: int | None
    ) -> list[LineSelection] | Unmatched:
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
) -> list[LineSelection] | Unmatched:
    count = len(text.lines)
    if first is None:
        first, last = 1, count
    elif min(first, last or first) > count:
        return Unmatched(handle, False, [], f"{file.id} has only {count} lines")
    first, last = (first - _AROUND, first + _AROUND) if not last else sorted((first, last))
    return [LineSelection(file, text.lines, list(range(max(first, 1), min(last, count) + 1)))]
