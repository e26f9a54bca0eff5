"""`overview`: programs, routes, folders in layers, the most used symbols and the public API."""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from codeweft.query.context import QueryContext, omissions
from codeweft.query.graph.partition import ROOT, lowest_first, partition
from codeweft.query.graph.programs import programs
from codeweft.query.graph.public_api import public_api
from codeweft.query.projects import Project, Projects
from codeweft.query.records import Aspect, Data, Next, Reply, Result, Symbol, cite
from codeweft.query.summaries import Summary, summaries_of
from codeweft.requests.checks.cycles import Cycle, cycles
from codeweft.requests.checks.unused import unused
from codeweft.store.graph import aggregates
from codeweft.store.graph.records import Node
from codeweft.workspace.concept_pages import page_path
from codeweft_model.graph import TYPE_KINDS

_MAX_PARTS, _MAX_PROGRAMS, _MAX_ROUTE_GROUPS = 28, 5, 10
_MIN_ROUTES, _FILES_PER_ROUTE = 3, 20  # with fewer, it is a library that declares a few
_FROM_PARAMETER = re.compile(r"[^/]*[{<\[:*(…].*")
_LISTED = {True: 12, False: 40}  # by whether all aspects share the reply
_MAX_IMPORTED = _MAX_KEY_NAMES = 3
_MAX_UNSUPPORTED = 6
_KEY_KINDS = TYPE_KINDS | {"function"}

_Used = list[tuple[int, str, int]]  # as `most_used` gives them


class Part(Data, frozen=True):
    """A folder, or a file where there are few. Layer 0 imports no other part, or only a little."""

    path: str
    files: int
    layer: int
    imports: list[str]  # the parts that it imports most
    names: list[str] = []  # its symbols that other files use most


class RouteGroup(Data, frozen=True):
    """The routes under a path, and the file that declares most of them."""

    prefix: str
    routes: int
    file: str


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
    programs: list[Symbol] = []
    routes: list[RouteGroup] = []
    unused: list[Symbol] = []
    cycles: list[Cycle] = []


def overview(context: QueryContext, aspect: Aspect) -> Reply[Overview]:
    graph, listed = context.graph, _LISTED[aspect == "all"]
    files = graph.files_under("")
    sources = [file for file in files if file.role == "source"] or files
    roles = dict(Counter(file.role or "" for file in files).most_common())
    if aspect == "cycles":
        found = cycles(context)
        reason = "imports for types alone are left out" if found else "no sources import each other"
        return context.reply(Overview(roles, cycles=found), Next("answer", reason))
    if aspect == "unused":
        dead = unused(context, is_application=bool(_route_groups(context, len(sources))))
        reason = "a name that is built at run time may still reach them"
        reason = reason if dead else "no function or type is known to be unused"
        return context.reply(Overview(roles, unused=dead), Next("answer", reason))
    used = list(aggregates.most_used(graph)) if aspect != "publicApi" else []
    layers = _layers(context, sources, used) if aspect in ("all", "layers") else []
    most_used = _hotspots(context, used if aspect in ("all", "hotspots") else [])
    hotspots = list(itertools.islice(most_used, listed))
    mains = _programs(context) if aspect == "all" else []
    routes = _route_groups(context, len(sources)) if aspect == "all" else []
    # An application offers its routes; what its files export is no API.
    api = public_api(context) if aspect in ("all", "publicApi") and not routes else []
    context.cut("public symbols", len(api) - listed, "ask for details of a file or folder")
    others = Counter({ending: n for ending, n in omissions(graph).unsupported.items() if ending})
    result = Overview(
        roles,
        dict(others.most_common(_MAX_UNSUPPORTED)),
        layers,
        hotspots,
        [cite(node) for node in api[:listed]],
        list(Projects(graph).by_folder.values()) if layers else [],
        _concepts(context) if layers else [],
        summaries_of(context, [*(p.path for p in layers), *(h.symbol.id for h in hotspots)]),
        mains,
        routes,
    )
    return context.reply(result, Next("answer", "for how something runs, ask for a tour"))


def _programs(context: QueryContext) -> list[Symbol]:
    found = [node for node, reach in programs(context).items() if reach or node.kind != "file"]
    found = [node for node in found if node.role in ("source", "manifest")]
    context.cut("programs", len(found) - _MAX_PROGRAMS, "ask for entrypoints")
    return [cite(node) for node in found[:_MAX_PROGRAMS]]


def _route_groups(context: QueryContext, sources: int) -> list[RouteGroup]:
    files: dict[str, list[str]] = defaultdict(list)
    for node in context.graph.entries():
        if node.kind == "route" and node.role == "source":
            path = _FROM_PARAMETER.sub("", node.name.partition(" ")[2]).strip("/")
            files[f"{path}/." if path else "."].append(node.path or "")
    if sum(map(len, files.values())) < max(_MIN_ROUTES, sources / _FILES_PER_ROUTE):
        return []
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for part, paths in partition({p: len(f) for p, f in files.items()}, _MAX_ROUTE_GROUPS).items():
        prefix = "/" + part.removeprefix(ROOT).removesuffix(".").rstrip("/")
        groups[prefix].update(file for path in paths for file in files[path])
    return [
        RouteGroup(prefix, counts.total(), counts.most_common(1)[0][0])
        for prefix, counts in sorted(groups.items())
    ]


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
    dependencies = list(aggregates.file_dependencies(context.graph))
    projects = Projects(context.graph)
    roots = {f"{folder}/" for folder in projects.by_folder}
    parts = partition(_weights(files, dependencies, projects), _MAX_PARTS, roots)
    part_of = {path: part for part, paths in parts.items() for path in paths}
    imports: dict[str, Counter[str]] = {part: Counter() for part in parts}
    for source, target, count in dependencies:
        if source in part_of and target in part_of and part_of[source] != part_of[target]:
            imports[part_of[source]][part_of[target]] += count
    uses = {part: [p for p, _ in each.most_common(_MAX_IMPORTED)] for part, each in imports.items()}
    layer: dict[str, int] = {}
    for part in lowest_first(imports):
        layer[part] = 1 + max((layer[other] for other in uses[part] if other in layer), default=-1)
    top_first = sorted(parts, key=lambda part: (-layer[part], part))
    symbols: dict[str | None, list[int]] = defaultdict(list)
    for number, path, _ in used:
        symbols[part_of.get(path)].append(number)
    return [
        Part(part, len(parts[part]), layer[part], uses[part], _key_names(context, symbols[part]))
        for part in top_first
    ]


def _weights(
    files: list[Node], dependencies: list[tuple[str, str, int]], projects: Projects
) -> dict[str, float]:
    """A file counts for its size and its links to others. A small project counts for more."""
    links = Counter(path for a, b, _ in dependencies if a != b for path in (a, b))
    lines = {file.path or "": file.lines for file in files}
    weights = {path: math.sqrt((1 + count) * (0.25 + links[path])) for path, count in lines.items()}
    project_of = {path: projects.of(path) for path in weights}
    totals: dict[Project | None, float] = defaultdict(float)
    for path, weight in weights.items():
        totals[project_of[path]] += weight
    return {path: weight / totals[project_of[path]] ** 0.25 for path, weight in weights.items()}
