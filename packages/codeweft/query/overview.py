"""`overview`: folders in layers by their imports, the most used symbols, and the public API."""

import posixpath
from collections import Counter, defaultdict

from codeweft.query.inquiry import Inquiry, omissions
from codeweft.query.records import Aspect, Data, Next, Reply, Result, Symbol, cite
from codeweft.query.surface import public_api
from codeweft.store.graph import Node

_MAX_PARTS = 28
_LISTED = {True: 12, False: 40}  # by whether all aspects share the reply
_MAX_IMPORTED = 4
_MAX_UNSUPPORTED = 6


class Part(Data, frozen=True):
    """A folder, or a file where there are few. Layer 0 imports no other part, or only a little."""

    path: str
    files: int
    layer: int
    imports: list[str]  # the parts that it imports most


class Hotspot(Data, frozen=True):
    symbol: Symbol
    files: int  # how many other source files use it


class Overview(Result, frozen=True, tag="overview"):
    files: dict[str, int]  # by role
    unsupported: dict[str, int] = {}  # by extension
    layers: list[Part] = []
    hotspots: list[Hotspot] = []
    public_api: list[Symbol] = []


def overview(inquiry: Inquiry, aspect: Aspect) -> Reply[Overview]:
    graph, listed = inquiry.graph, _LISTED[aspect == "all"]
    files = graph.files_under("")
    sources = [file for file in files if file.role == "source"] or files
    layers = _layers(inquiry, sources) if aspect in ("all", "layers") else []
    used = graph.most_used(listed) if aspect in ("all", "hotspots") else []
    api = public_api(inquiry) if aspect in ("all", "publicApi") else []
    inquiry.cut("public symbols", len(api) - listed, "ask for details of a file or folder")
    others = Counter({ending: n for ending, n in omissions(graph).unsupported.items() if ending})
    result = Overview(
        dict(Counter(file.role or "" for file in files).most_common()),
        dict(others.most_common(_MAX_UNSUPPORTED)),
        layers,
        [Hotspot(cite(inquiry.node(number)), count) for number, count in used],
        [cite(node) for node in api[:listed]],
    )
    return inquiry.reply(result, Next("answer", "for how something runs, ask for a tour"))


def _layers(inquiry: Inquiry, files: list[Node]) -> list[Part]:
    parts = _parts([file.path or "" for file in files])
    part_of = {path: part for part, paths in parts.items() for path in paths}
    imports: dict[str, Counter[str]] = {part: Counter() for part in parts}
    for source, target, used in inquiry.graph.file_dependencies():
        if source in part_of and target in part_of and part_of[source] != part_of[target]:
            imports[part_of[source]][part_of[target]] += used
    uses = {part: [p for p, _ in used.most_common(_MAX_IMPORTED)] for part, used in imports.items()}
    layer: dict[str, int] = {}
    for part in _lowest_first(imports):
        layer[part] = 1 + max((layer[other] for other in uses[part] if other in layer), default=-1)
    top_first = sorted(parts, key=lambda part: (-layer[part], part))
    return [Part(part, len(parts[part]), layer[part], uses[part]) for part in top_first]


def _parts(paths: list[str]) -> dict[str, list[str]]:
    """Keep opening the largest folder whose contents still fit."""
    parts = {"./": paths} if paths else {}
    closed: set[str] = set()
    while folders := [part for part in parts if part.endswith("/") and part not in closed]:
        folder = max(folders, key=lambda part: len(parts[part]))
        room = _MAX_PARTS - len(parts) + 1
        is_large = len(parts[folder]) * _MAX_PARTS > 2 * len(paths) or len(parts) == 1
        choices = (_opened(folder, parts[folder], by_file) for by_file in (True, False))
        inner = next((each for each in choices if is_large and len(each) <= room), None)
        if inner is None and len(parts) == 1:
            inner = _opened(folder, parts[folder], by_file=False)
        closed.add(folder)
        if inner:
            del parts[folder]
            parts |= inner
    return parts


def _opened(folder: str, paths: list[str], by_file: bool) -> dict[str, list[str]]:
    """Its folders; and its own files each by itself, or together under its name."""
    prefix = folder.removeprefix("./")
    inner: dict[str, list[str]] = defaultdict(list)
    for path in paths:
        name, slash, _ = path[len(prefix) :].partition("/")
        inner[posixpath.join(prefix, name) + slash if slash or by_file else folder].append(path)
    return inner


def _lowest_first(imports: dict[str, Counter[str]]) -> list[str]:
    """An order in which few imports point upward, since real code has cycles."""
    left, order = sorted(imports), []

    def upward_share(part: str) -> float:
        out = sum(imports[part][other] for other in left)
        return out / (out + sum(imports[other][part] for other in left) or 1)

    while left:
        order.append(min(left, key=upward_share))
        left.remove(order[-1])
    return order
