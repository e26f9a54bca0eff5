"""`overview`: folders in layers by their imports, the most used symbols, and the public API."""

import itertools
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator

from codeweft.query.context import QueryContext, omissions
from codeweft.query.graph.public_api import public_api
from codeweft.query.projects import Project, Projects
from codeweft.query.records import Aspect, Data, Next, Reply, Result, Symbol, cite
from codeweft.query.summaries import Summary, summaries_of
from codeweft.store.graph import aggregates
from codeweft.store.graph.records import Node
from codeweft.workspace.concept_pages import page_path
from codeweft_model.graph import TYPE_KINDS

_MAX_PARTS = 28
_LISTED = {True: 12, False: 40}  # by whether all aspects share the reply
_MAX_IMPORTED = _MAX_KEY_NAMES = 3
_MAX_UNSUPPORTED = 6
_KEY_KINDS = TYPE_KINDS | {"function"}

_Used = list[tuple[int, str, int]]  # as `most_used` gives them
_Parts = dict[str, list[str]]  # the paths in each


class Part(Data, frozen=True):
    """A folder, or a file where there are few. Layer 0 imports no other part, or only a little."""

    path: str
    files: int
    layer: int
    imports: list[str]  # the parts that it imports most
    names: list[str] = []  # its symbols that other files use most


class Hotspot(Data, frozen=True):
    symbol: Symbol
    files: int  # how many other source files use it


class ConceptTitle(Data, frozen=True):
    """Written by a model, and not checked. The summary of a stale page is withheld."""

    page: str
    title: str
    summary: str = ""
    stale: bool = False


class Overview(Result, frozen=True, tag="overview"):
    files: dict[str, int]  # by role
    unsupported: dict[str, int] = {}  # by extension
    layers: list[Part] = []
    hotspots: list[Hotspot] = []
    public_api: list[Symbol] = []
    projects: list[Project] = []  # where there are several
    concepts: list[ConceptTitle] = []
    summaries: list[Summary] = []  # of the parts that are files, and of the hotspots


def overview(context: QueryContext, aspect: Aspect) -> Reply[Overview]:
    graph, listed = context.graph, _LISTED[aspect == "all"]
    files = graph.files_under("")
    sources = [file for file in files if file.role == "source"] or files
    used = list(aggregates.most_used(graph)) if aspect != "publicApi" else []
    layers = _layers(context, sources, used) if aspect in ("all", "layers") else []
    most_used = _hotspots(context, used if aspect in ("all", "hotspots") else [])
    hotspots = list(itertools.islice(most_used, listed))
    api = public_api(context) if aspect in ("all", "publicApi") else []
    context.cut("public symbols", len(api) - listed, "ask for details of a file or folder")
    others = Counter({ending: n for ending, n in omissions(graph).unsupported.items() if ending})
    result = Overview(
        dict(Counter(file.role or "" for file in files).most_common()),
        dict(others.most_common(_MAX_UNSUPPORTED)),
        layers,
        hotspots,
        [cite(node) for node in api[:listed]],
        list(Projects(graph).by_folder.values()) if layers else [],
        _concepts(context) if layers else [],
        summaries_of(context, [*(p.path for p in layers), *(h.symbol.id for h in hotspots)]),
    )
    return context.reply(result, Next("answer", "for how something runs, ask for a tour"))


def _concepts(context: QueryContext) -> list[ConceptTitle]:
    from codeweft.query.concepts import concepts

    return [
        ConceptTitle(page_path(page.name), page.title, page.summary * (not page.stale), page.stale)
        for page in concepts(context.root)
    ]


def _hotspots(context: QueryContext, used: _Used) -> Iterator[Hotspot]:
    """The most used symbols. Members of a listed type are skipped."""
    shown = set()
    for number, _, files in used:
        node = context.node(number)
        if node.owner not in shown:
            yield Hotspot(cite(node), files)
        shown.add(node.qualified)


def _key_names(context: QueryContext, used: list[int]) -> list[str]:
    nodes = context.nodes(used[: 10 * _MAX_KEY_NAMES])
    names = dict.fromkeys(node.name for node in nodes if node.kind in _KEY_KINDS)
    return list(names)[:_MAX_KEY_NAMES]


def _layers(context: QueryContext, files: list[Node], used: _Used) -> list[Part]:
    projects = {f"{folder}/" for folder in Projects(context.graph).by_folder}
    lines = {file.path or "": file.lines for file in files}
    parts = _with_bulk_divided(_parts(list(lines), projects), lines)
    part_of = {path: part for part, paths in parts.items() for path in paths}
    imports: dict[str, Counter[str]] = {part: Counter() for part in parts}
    for source, target, count in aggregates.file_dependencies(context.graph):
        if source in part_of and target in part_of and part_of[source] != part_of[target]:
            imports[part_of[source]][part_of[target]] += count
    uses = {part: [p for p, _ in each.most_common(_MAX_IMPORTED)] for part, each in imports.items()}
    layer: dict[str, int] = {}
    for part in _lowest_first(imports):
        layer[part] = 1 + max((layer[other] for other in uses[part] if other in layer), default=-1)
    top_first = sorted(parts, key=lambda part: (-layer[part], part))
    symbols: dict[str | None, list[int]] = defaultdict(list)
    for number, path, _ in used:
        symbols[part_of.get(path)].append(number)
    return [
        Part(part, len(parts[part]), layer[part], uses[part], _key_names(context, symbols[part]))
        for part in top_first
    ]


def _parts(paths: list[str], projects: set[str]) -> _Parts:
    """Repeatedly split the largest folder whose contents fit. A small project is not split."""
    parts = {"./": paths} if paths else {}
    closed: set[str] = set()
    while folders := [part for part in parts if part.endswith("/") and part not in closed]:
        folder = max(folders, key=lambda part: len(parts[part]))
        room = _MAX_PARTS - len(parts) + 1
        is_large = len(parts[folder]) * _MAX_PARTS > 2 * len(paths) or len(parts) == 1
        # Files are parts only in the folder that holds most of the code.
        is_most = 2 * len(parts[folder]) > len(paths)
        ways = (True, False) if is_most else () if folder in projects else (False,)
        choices = (_opened(folder, parts[folder], by_file) for by_file in ways)
        inner = next((each for each in choices if is_large and len(each) <= room), None)
        if inner is None and len(parts) == 1:
            inner = _opened(folder, parts[folder], by_file=False)
        closed.add(folder)
        if inner:
            del parts[folder]
            parts |= inner
    return parts


def _with_bulk_divided(parts: _Parts, lines: dict[str, int]) -> _Parts:
    """Split the largest entries off a folder that holds most of the code but is too big to list."""

    def size(paths: list[str]) -> int:
        return sum(lines[path] for path in paths)

    half = sum(lines.values()) / 2
    bulk = next((part for part, paths in parts.items() if size(paths) > half), "")
    if not bulk.endswith("/"):
        return parts
    inner = _opened(bulk, parts[bulk], by_file=True)
    by_size = sorted(inner, key=lambda part: -size(inner[part]))
    room = max(0, _MAX_PARTS - len(parts))
    rest = [path for part in by_size[room:] for path in inner[part]]
    divided = parts | {part: inner[part] for part in by_size[:room]} | {bulk: rest}
    return {part: paths for part, paths in divided.items() if paths}


def _opened(folder: str, paths: list[str], by_file: bool) -> _Parts:
    """Split a folder into subfolders, and its own files either singly or as one part."""
    prefix = folder.removeprefix("./")
    inner: _Parts = defaultdict(list)
    for path in paths:
        name, slash, _ = path[len(prefix) :].partition("/")
        inner[posixpath.join(prefix, name) + slash if slash or by_file else folder].append(path)
    return inner


def _lowest_first(imports: dict[str, Counter[str]]) -> list[str]:
    """Order parts so that few imports point upward. Real code has cycles, so some will."""
    left, order = sorted(imports), []

    def upward_share(part: str) -> float:
        out = sum(imports[part][other] for other in left)
        return out / (out + sum(imports[other][part] for other in left) or 1)

    while left:
        order.append(min(left, key=upward_share))
        left.remove(order[-1])
    return order
