"""Reading a file's source, with its comments located by the index."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from codeweft.query.context import QueryContext
from codeweft.store.graph.reader import Span
from codeweft.store.graph.records import Node
from codeweft.workspace.files.reading import decode, digest, read_bytes
from codeweft_model.errors import CodeweftError, UnindexableError
from codeweft_model.positions import Position

_TOKEN = re.compile(r"\w+|\S")
_ONLY_QUOTES = re.compile(r"""\s*(?:[a-zA-Z]?["']["'\s]*)?""")  # what is left of a doc string

Bigrams = frozenset[tuple[str, str]]


class Text:
    def __init__(self, text: str, comments: Sequence[Span] = ()) -> None:
        self.lines = text.removesuffix("\n").split("\n")
        self._comments = comments

    @cached_property
    def code(self) -> list[str]:
        """The lines, without their comments and doc strings."""
        lines = self.lines.copy()
        for start, end in self._comments:
            for index in range(start.line - 1, min(end.line, len(lines))):
                line = lines[index]
                first = start.column - 1 if index == start.line - 1 else 0
                last = end.column - 1 if index == end.line - 1 else len(line)
                line = line[:first] + " " * (last - first) + line[last:]
                lines[index] = "" if _ONLY_QUOTES.fullmatch(line) else line
        return [line.rstrip() for line in lines]

    def documented(self, node: Node) -> range:
        """A symbol's lines, with the comment above them."""
        first = min(node.span.start, len(self.lines))
        while first > 1 and self.lines[first - 2].strip() and not self.code[first - 2]:
            first -= 1
        return range(first, min(node.span.stop, len(self.lines) + 1))

    def numbered(self, numbers: Iterable[int]) -> dict[int, str]:
        return {number: self.lines[number - 1] for number in numbers}

    def code_of(self, node: Node) -> list[str]:
        return self.code[node.span.start - 1 : node.span.stop - 1]


class Texts:
    """Reads indexed files from the first of `folders` that has them, or else from the root."""

    def __init__(self, context: QueryContext, folders: Sequence[Path] = ()) -> None:
        context.require_sources("reading code")
        self._context = context
        self._folders = folders
        self._read: dict[str, Text] = {}

    def of(self, node: Node) -> Text:
        return self.at(node.path or "")

    def at(self, path: str) -> Text:
        if path not in self._read:
            [file] = self._context.graph.file_nodes("path = ?", path, text=True)
            self._read[path] = self._from_disk(self._context.node(file.number))
        return self._read[path]

    def _from_disk(self, file: Node) -> Text:
        context = self._context
        root = next((f for f in self._folders if (f / file.id).is_file()), Path(context.root))
        try:
            data = read_bytes(root, file.id)
            text = Text(decode(data), context.graph.comments(file))
        except UnindexableError as error:
            message = f"{file.id} was indexed, but now: {error}. Run `codeweft build`."
            raise CodeweftError(message) from None
        if digest(data) != context.graph.digest(file):
            context.notes.append(f"{file.id} has changed since it was indexed, so lines may be off")
        return text


def is_in_comment(comments: Sequence[Span], at: Position) -> bool:
    before = bisect_right(comments, at, key=lambda span: span[0])
    return before > 0 and at < comments[before - 1][1]


def bigrams(lines: Iterable[str], without: str = "") -> Bigrams:
    """The pairs of neighbouring tokens in some code, `without` one name."""
    tokens = _TOKEN.findall("\n".join(lines))
    return frozenset(pairwise(["", *(token for token in tokens if token != without), ""]))


def similarity(one: Bigrams, other: Bigrams) -> float:
    """The Dice coefficient of two sets of bigrams, between 0 and 1."""
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0
