"""The layout of each request's result."""

from collections import defaultdict
from functools import singledispatch

from codeweft.query.details import Detail, Details
from codeweft.query.entrypoints import Entrypoints
from codeweft.query.lookup import Lookup
from codeweft.query.overview import Overview
from codeweft.query.records import Possible, Relation, Result, Symbol
from codeweft.query.tour import Tour
from codeweft.query.trace import Trace
from codeweft.render import lines
from codeweft.render.budget import Block, Line, ranked
from codeweft.render.lines import brief, callee, caller, declared, full, joined, listing, place
from codeweft_model.graph import CALLABLE_KINDS, DATA_KINDS

_TOUR_DOC = 70  # characters


@singledispatch
def blocks(result: Result) -> list[Block]:
    return []


@blocks.register
def _lookup(result: Lookup) -> list[Block]:
    if not result.hits:
        return [Block("no hits")]
    return [Block("", ranked([full(hit) for hit in result.hits]), "add words, or set `in`")]


@blocks.register
def _trace(result: Trace) -> list[Block]:
    if not result.symbol:
        return lines.unmatched(result.unmatched)
    forward, symbol = result.direction == "forward", result.symbol
    users = "callers" if symbol.kind in CALLABLE_KINDS else "users"
    what = {"forward": "callees of", "reverse": f"{users} of", "impact": "affected by"}
    title = f"{what[result.direction]} {joined(declared(symbol), place(symbol))}"
    if result.to:
        title = (
            f"{'path' if result.steps else 'no path'} from {brief(symbol)} to {brief(result.to)}"
        )
    write = (_on_path if result.to else callee) if forward else caller
    steps = lines.tree(result.steps, write, in_call_order=forward)
    is_empty = not (steps or result.tests or result.to)
    remedy = "trace from one of the symbols above"
    found = [Block(title, [Line("  none known")] if is_empty else steps, remedy)]
    found += listing("tests:", map(caller, result.tests), "run `codeweft callers`", weight=3)
    found += _possible(result.possible)
    if result.open_calls:
        found.append(Block(f"unresolved calls: {', '.join(result.open_calls)}"))
    return found


def _on_path(relation: Relation) -> str:
    site = relation.sites[0]
    return joined(
        callee(relation), "" if relation.kind == "dispatches" else f"from line {site.line}"
    )


def _possible(sites: list[Possible]) -> list[Block]:
    by_reason: dict[str, list[str]] = defaultdict(list)
    for site in sites:
        within = "" if site.within == site.file else site.within
        by_reason[site.reason].append(joined(within, f"{site.file}:{site.line}"))
    remedy = "run `codeweft callers`"
    return [
        b
        for why, texts in by_reason.items()
        for b in listing(f"possibly ({why}):", texts, remedy, 2)
    ]


@blocks.register
def _details(result: Details) -> list[Block]:
    return [block for item in result.items for block in _detail(item)] + lines.unmatched(
        result.unmatched
    )


def _detail(item: Detail) -> list[Block]:
    symbol = item.symbol
    is_place = symbol.kind in ("file", "package")
    span = f"{place(symbol)}-{symbol.end_line}" if symbol.end_line != symbol.line else place(symbol)
    size = f"{symbol.end_line} lines" if symbol.kind == "file" else ""
    head = joined(declared(symbol), size if is_place else span, symbol.doc)
    members = [_member(symbol, member, position) for position, member in enumerate(item.members, 1)]
    remedy = f"trace from {symbol.id}"
    return [
        Block(head, members, "ask for details of one member"),
        *listing("bases:", (joined(r.kind, brief(r.symbol)) for r in item.bases), remedy),
        *listing("implemented by:", (_implementer(r) for r in item.implementers), remedy, 2),
        *listing(
            "imports:" if is_place else "uses:",
            map(_import if is_place else callee, item.uses),
            remedy,
            3,
        ),
        *listing("used by:", map(caller, item.used_by), remedy, 3),
    ]


def _member(owner: Symbol, member: Symbol, position: int) -> Line:
    """The owner's line names the file, so a member in it is cited by its line alone."""
    if owner.kind == "package":
        return Line("  " + joined(member.label, member.doc), position / 2)
    inner = member.label.removeprefix(f"{owner.label}.")
    where = f":{member.line}" if member.file == owner.file else place(member)
    is_minor = member.kind in DATA_KINDS or member.name.startswith(("_", "#"))
    rank = position / 10 + 10 * ("." in inner) + 10 * is_minor
    return Line("  " + joined(declared(member, inner), where), rank)


def _implementer(relation: Relation) -> str:
    return joined(brief(relation.symbol), "(guess)" * (relation.basis == "guess"))


def _import(relation: Relation) -> str:
    site = relation.sites[0]
    return joined(relation.symbol.label, f"at {site.file}:{site.line}")


@blocks.register
def _tour(result: Tour) -> list[Block]:
    def step(relation: Relation) -> str:
        return joined(callee(relation), _short(relation.symbol.doc))

    found = [
        Block(
            f"flow {number}: {joined(brief(flow.entry), _short(flow.entry.doc))}",
            lines.tree(flow.steps, step, in_call_order=True),
            "trace from one of the steps",
        )
        for number, flow in enumerate(result.flows, 1)
    ]
    side_paths = (joined(brief(symbol), _short(symbol.doc)) for symbol in result.side_paths)
    found += listing("side paths:", side_paths, "use lookup", 4)
    return found + listing("tests:", (brief(t.symbol) for t in result.tests), "trace in reverse", 4)


def _short(doc: str) -> str:
    return doc if len(doc) <= _TOUR_DOC else doc[:_TOUR_DOC].rpartition(" ")[0] + "…"


@blocks.register
def _entrypoints(result: Entrypoints) -> list[Block]:
    found = []
    for position, entry in enumerate(result.entries, 1):
        cited = place(entry.symbol) or f"{entry.symbol.file}:1"
        found.append(Line(joined(declared(entry.symbol), cited, f"({entry.why})"), position))
        found += (Line(f"  {callee(call)}", position + 5) for call in entry.calls)
    return [Block("", found, "narrow the query")] if found else [Block("no entry points")]


@blocks.register
def _overview(result: Overview) -> list[Block]:
    files = ", ".join(f"{count} {role}" for role, count in result.files.items()) or "none"
    others = ", ".join(f"{count} {ending}" for ending, count in result.unsupported.items())
    parts = (
        joined(
            f"{part.layer} {part.path}" + f" ({part.files})" * part.path.endswith("/"),
            f"-> {' '.join(map(_last_name, part.imports))}" if part.imports else "",
        )
        for part in result.layers
    )
    hotspots = (joined(brief(each.symbol), f"({each.files})") for each in result.hotspots)
    api = (joined(brief(symbol), _short(symbol.doc)) for symbol in result.public_api)
    return [
        Block(f"files: {files}" + f"; not indexed: {others}" * bool(others)),
        *listing(
            "layers, highest first (files) -> what it uses most:",
            parts,
            "set aspect to layers",
            0.5,
        ),
        *listing("most used (by source files):", hotspots, "set aspect to hotspots"),
        *listing("public API:", api, "set aspect to publicApi"),
    ]


def _last_name(path: str) -> str:
    return path[path.rstrip("/").rfind("/") + 1 :]
