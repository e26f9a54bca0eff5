"""The symbols that a text refers to: by name, by stack frame, or by quoting a message in them.

A mention has a strength of about 1 if it is unambiguous.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile

from codeweft.query.context import QueryContext
from codeweft.query.handles import without_copies
from codeweft.query.search import query_text
from codeweft.store.graph.records import Node
from codeweft.store.search.reader import TextIndex
from codeweft_model.graph import DATA_KINDS

_MAX_NAMES, _MAX_PLACES = 64, 60
_EXACT_NAME = 12.0  # so that nothing outranks the symbols of that name
_PLAIN_WORD = 0.4  # a name that could as well be an ordinary word
_FRAME, _OUTER_FRAME = 2.0, 0.7  # the innermost frame's strength, and the decay per frame
_SURE_RUNS = 4  # a symbol with this many of a message's n-grams gets full strength
_MAX_HOLDERS = 12  # an n-gram in more symbols than this is a common phrase
_IDENTIFIER = re.compile(r"[\w$]+(?:(?:\.|::|#|->)[\w$]+)*[(`]?")
_SEPARATOR = re.compile(r"\.|::|#|->")
_COMPOUND = re.compile(r"_|[a-z][A-Z]|[A-Z]{2}[a-z]")

_Strengths = Iterator[tuple[Node, float]]


def mentions(context: QueryContext, text: str, expected: Iterable[str]) -> dict[Node, float]:
    """Sum, for each symbol, its strongest mention by name, by place and by message."""
    total: dict[Node, float] = defaultdict(float)
    for source in (_named(context, text, expected), _placed(context, text), _quoted(context, text)):
        for node, strength in dict(sorted(source, key=lambda pair: pair[1])).items():
            total[node] += strength
    return total


def _named(context: QueryContext, text: str, expected: Iterable[str]) -> _Strengths:
    identifiers = dict.fromkeys(expected, 1.0)
    for part, weight in query_text.parts(text):
        for identifier in _IDENTIFIER.findall(part):
            is_proper = identifier[0].isupper() and not part.startswith(identifier)
            if is_proper or not identifier.isalnum() or _COMPOUND.search(identifier):
                identifiers.setdefault(identifier, weight)
    for identifier, weight in list(identifiers.items())[:_MAX_NAMES]:
        names = _SEPARATOR.split(identifier.rstrip("()`"))
        for owner, name in zip(["", *names], names, strict=False):
            namesakes = without_copies([n for n in context.graph.named(name) if n.name == name])
            owned = _owned(namesakes, owner)
            is_sure = owned or _COMPOUND.search(name) or identifier in expected
            yield from _shared(owned or namesakes, weight * (1 if is_sure else _PLAIN_WORD))
    yield from exact_name(context, text)


def exact_name(context: QueryContext, text: str) -> _Strengths:
    """The symbols or files that a text names, if it is only a name."""
    if not _IDENTIFIER.fullmatch(identifier := text.strip(" \t\r\n`()")):
        return
    *_, owner, name = ["", *_SEPARATOR.split(identifier)]
    namesakes = without_copies(context.graph.named(name))
    nodes = context.graph.files_ending(identifier) or _owned(namesakes, owner) or namesakes
    used = context.graph.dependants(node.number for node in nodes)
    most = 1 + max(used.values(), default=0)
    for node in nodes:
        fit = (1 if node.name == name else 0.6) * (0.7 if node.kind in DATA_KINDS else 1)
        yield node, _EXACT_NAME * fit * (1 + 0.2 * used.get(node.number, 0) / most)


def _owned(nodes: list[Node], owner: str) -> list[Node]:
    return [node for node in nodes if owner and owner in re.split(r"[./#]", node.id)[:-1]]


def _shared(nodes: list[Node], strength: float) -> _Strengths:
    """Split a mention's strength over the files that it may mean. Tests do not dilute sources."""
    files = {node.file for node in nodes if node.role == "source"} or {n.file for n in nodes}
    return ((node, strength / len(files) ** 0.5) for node in nodes)


def _placed(context: QueryContext, text: str) -> _Strengths:
    frame = _FRAME
    places = query_text.places(text)
    frames_first = sorted(dict.fromkeys(places), key=lambda place: place.line is None)
    for place in frames_first[:_MAX_PLACES]:
        files = _files_at(context, place.path)
        for file in files:
            yield _symbol_at(context, file, place), (frame if place.line else 1) / len(files)
        if files and place.line:
            frame *= _OUTER_FRAME


def _files_at(context: QueryContext, path: str) -> list[Node]:
    """Match a path by suffix: it may be from another machine, or installed without `src/`."""
    theirs = path.split("/")[::-1]

    def shared(file: Node) -> int:
        ours = file.id.split("/")[::-1]
        alike = len(list(takewhile(lambda p: p[0] == p[1], zip(ours, theirs, strict=False))))
        return alike if alike >= min(2, len(ours), len(theirs)) else 0

    files = [node for node in context.graph.named(theirs[0]) if node.kind == "file"]
    most = max(map(shared, files), default=0)
    return [file for file in files if most and shared(file) == most]


def _symbol_at(context: QueryContext, file: Node, place: query_text.Place) -> Node:
    """The trace may be of another version, so the function's name outweighs the line."""
    if (line := place.line) is None:
        return file
    names = set(re.findall(r"[\w$]+", place.context))

    def distance(node: Node) -> int:
        return max((node.first_line or 0) - line, line - (node.end_line or 0), 0)

    symbols = [node for node in context.graph.in_file(file) if node.kind not in DATA_KINDS]
    named = [node for node in symbols if node.name in names and not _is_owner(node, names, symbols)]
    around = [node for node in symbols if not distance(node)]
    return min(named or around, key=lambda node: (distance(node), node.lines), default=file)


def _is_owner(node: Node, names: set[str], symbols: list[Node]) -> bool:
    return any(each.parent == node.number and each.name in names for each in symbols)


def _quoted(context: QueryContext, text: str) -> _Strengths:
    index = TextIndex(context.graph)
    for runs in query_text.messages(text):
        held: dict[int, int] = defaultdict(int)
        for run in runs:
            holders = index.symbols_with(run, _MAX_HOLDERS + 1)
            for number in holders if len(holders) <= _MAX_HOLDERS else ():
                held[number] += 1
        for node in context.nodes(held):
            yield node, min(1.0, held[node.number] / min(len(runs), _SURE_RUNS))
