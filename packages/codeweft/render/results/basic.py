"""The `blocks` dispatcher, and the layouts of details, entrypoints and overview."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import singledispatch

from codeweft.notes.records import Recall
from codeweft.query.records import Relation, Result, Symbol
from codeweft.render import lines
from codeweft.render.budget import Block, Line
from codeweft.render.lines import (
    brief,
    callee,
    caller,
    declared,
    extent,
    gist,
    joined,
    listing,
)
from codeweft.render.results.checks import cycle_blocks, unused_blocks
from codeweft.render.results.notes import recall_blocks, title_blocks
from codeweft.render.results.summaries import concept_blocks, summary_blocks
from codeweft.render.results.tour import tour_blocks
from codeweft.requests.details import Detail, Details
from codeweft.requests.entrypoints import Entrypoints
from codeweft.requests.overview import Overview, Part
from codeweft.requests.tour.tour import Tour
from codeweft_model.graph import DATA_KINDS, TYPE_KINDS

_MIN_DEPTH = _MIN_PARTS = 4  # of a folder that is abbreviated


@singledispatch
def blocks(result: Result) -> Iterator[Block]:
    yield from ()


@blocks.register
def _details(result: Details) -> Iterator[Block]:
    for item in result.items:
        yield from _detail(item)
    yield from summary_blocks(result.summaries, weight=4)
    yield from title_blocks(result.notes)
    yield from lines.unmatched(result.unmatched)


def _detail(item: Detail) -> Iterator[Block]:
    symbol, remedy = item.symbol, "trace from this symbol"
    is_place = symbol.kind in ("file", "package")
    size = f"{symbol.end_line} lines" if symbol.kind == "file" else extent(symbol)
    members = _folder(item) if symbol.kind == "package" else _outline(item)
    yield Block(joined(declared(symbol), size, symbol.doc), members, "ask about one member")
    yield from listing("bases:", (f"{r.kind} {_related_type(r)}" for r in item.bases), remedy)
    yield from listing("implemented by:", map(_related_type, item.implementers), remedy, weight=2)
    title, write = ("imports:", _import) if is_place else ("uses:", callee)
    yield from listing(title, map(write, item.uses), remedy, weight=3)
    yield from listing("used by:", map(caller, item.used_by), remedy, weight=3)


def _outline(item: Detail) -> list[Line]:
    """The members of a symbol or file. Those in the owner's file are cited by line only."""
    found: list[Line] = []
    around = [(item.symbol, 0.0)]  # owners with their ranks: an owner outlasts its members in a cut
    for position, member in enumerate(item.members, 1):
        while len(around) > 1 and not member.label.startswith(f"{around[-1][0].label}."):
            around.pop()
        owner, least = around[-1]
        label = member.label.removeprefix(f"{owner.label}.")
        is_here = member.file == item.symbol.file
        where = extent(member).removeprefix(member.file or "") if is_here else extent(member)
        is_minor = member.kind in DATA_KINDS or member.name.startswith(("_", "#"))
        rank = max(least, position / 100 + 10 * (len(around) > 1) + 10 * is_minor)
        doc = gist(member) if member.kind in TYPE_KINDS else ""
        found.append(Line("  " * len(around) + joined(declared(member, label), where, doc), rank))
        around.append((member, rank))
    return found


def _folder(item: Detail) -> list[Line]:
    """One line for each file, with its key symbols."""
    entries: list[list[Symbol]] = []
    for member in item.members:
        if member.kind in ("file", "package"):
            entries.append([])
        entries[-1].append(member)
    texts = (
        joined(
            entry.label.removeprefix(item.symbol.label),
            ", ".join(f"{symbol.label}:{symbol.line}" for symbol in symbols),
            gist(entry),
        )
        for entry, *symbols in entries
    )
    return lines.indented(texts, weight=0.5)


def _related_type(relation: Relation) -> str:
    return joined(brief(relation.symbol), "(guess)" * (relation.basis == "guess"))


def _import(relation: Relation) -> str:
    site = relation.sites[0]
    return joined(relation.symbol.label, f"at {site.file}:{site.line}")


blocks.register(Tour, tour_blocks)
blocks.register(Recall, recall_blocks)


@blocks.register
def _entrypoints(result: Entrypoints) -> Iterator[Block]:
    found = []
    for position, entry in enumerate(result.entries, 1):
        text = joined(brief(entry.symbol), f"({entry.why})", gist(entry.symbol))
        found.append(Line(text, position))
        rank = position if entry.symbol.kind == "route" else position + 5
        found += (Line(f"  {callee(call)}", rank) for call in entry.calls)
    yield Block("" if found else "no entry points", found, "narrow the query")


@blocks.register
def _overview(result: Overview) -> Iterator[Block]:
    files = ", ".join(f"{count} {role}" for role, count in result.files.items()) or "none"
    others = ", ".join(f"{count} {ending}" for ending, count in result.unsupported.items())
    yield Block(f"files: {files}" + f"; not parsed: {others}" * bool(others))
    yield from unused_blocks(result.unused)
    yield from cycle_blocks(result.cycles)
    yield from listing("programs:", map(brief, result.programs), "ask for entrypoints", weight=0.5)
    routes = (joined(f"{each.prefix} ({each.routes})", each.file) for each in result.routes)
    yield from listing(
        "routes: prefix (count)  where most are declared", routes, "ask for entrypoints"
    )
    shared = posixpath.commonpath([posixpath.dirname(part.path) for part in result.layers] or [""])
    where = f" of {shared}/" if shared else ""
    deep = _deep_folder([part.path.removeprefix(f"{shared}/") for part in result.layers])
    where += f" (…/ is {deep})" * bool(deep)
    title = f"layers{where}, top first: part (files): key symbols -> uses most"
    if result.layers:  # the smallest are cut first
        sizes = sorted(result.layers, key=lambda part: (-part.files, not part.names))
        texts = (_part(part, f"{shared}/", deep) for part in result.layers)
        ranks = ((1 + sizes.index(part)) / 2 for part in result.layers)
        parts = [*map(Line, texts, ranks)]
        yield Block(title, parts, "set aspect to layers")
    projects = (joined(each.name, f"{each.path or '.'}/") for each in result.projects)
    yield from listing("projects (`in` takes a name):", projects, "set aspect to layers", weight=2)
    hotspots = (joined(brief(each.symbol), f"({each.files})") for each in result.hotspots)
    yield from listing("most used (by source files):", hotspots, "set aspect to hotspots")
    api = (joined(brief(symbol), gist(symbol)) for symbol in result.public_api)
    yield from listing("public API:", api, "set aspect to publicApi")
    yield from concept_blocks(result.concepts)
    yield from summary_blocks(result.summaries, weight=4)


def _deep_folder(paths: list[str]) -> str:
    """The long folder that is most worth abbreviating, as above a Java package."""
    savings: Counter[str] = Counter()
    for path in paths:
        for slash in list(re.finditer("/", path))[_MIN_DEPTH - 1 :]:
            savings[path[: slash.end()]] += slash.end()
    return next((each for each, n in savings.most_common(1) if n > _MIN_PARTS * len(each)), "")


def _part(part: Part, shared: str, deep: str) -> str:
    paths = (each.removeprefix(shared) or "./" for each in (part.path, *part.imports))
    path, *uses = (f"…/{p.removeprefix(deep)}" if deep and p.startswith(deep) else p for p in paths)
    size = f" ({part.files})" if path.endswith("/") else ""
    names = f": {' '.join(part.names)}" if part.names else ""
    return f"  {part.layer} {path}{size}{names}" + f" -> {' '.join(uses)}" * bool(uses)
