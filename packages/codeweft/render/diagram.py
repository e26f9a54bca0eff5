"""A tour, a trace or a change's impact as boxes and arrows, independent of the output format."""

from collections.abc import Iterable, Iterator, Sequence

from codeweft.query.records import Data, Relation, Site, Step, Symbol
from codeweft.requests.changes.records import Changes
from codeweft.requests.tour.tour import Tour
from codeweft.requests.trace import Trace
from codeweft_model.graph import Basis, EdgeKind


class Box(Data, frozen=True):
    symbol: Symbol
    mark: str = ""  # a tag such as "start" or "broken"


class Arrow(Data, frozen=True):
    """An edge from a symbol's id to the id of a symbol that it depends on."""

    source: str
    target: str
    kind: EdgeKind
    basis: Basis
    sites: list[Site]


class Diagram(Data, frozen=True, omit_defaults=False):
    boxes: list[Box]
    arrows: list[Arrow]


_Part = Box | Arrow


def diagram(result: Tour | Trace | Changes) -> Diagram:
    """A symbol has one box, however often it is reached."""
    boxes: dict[str, Box] = {}
    arrows: dict[tuple[str, str], Arrow] = {}
    for part in _parts(result):
        if isinstance(part, Arrow):
            arrows.setdefault((part.source, part.target), part)
        elif part.symbol.id not in boxes or not boxes[part.symbol.id].mark:
            boxes[part.symbol.id] = part
    return Diagram(list(boxes.values()), list(arrows.values()))


def _parts(result: Tour | Trace | Changes) -> Iterator[_Part]:
    if isinstance(result, Tour):
        for number, flow in enumerate(result.flows, 1):
            yield Box(flow.entry, f"flow {number}")
            yield from _tree(flow.entry, flow.steps, forward=True)
        yield from (Box(symbol, "side path") for symbol in result.side_paths)
    elif isinstance(result, Trace):
        yield from _trace(result, result.symbol) if result.symbol else ()
    else:
        yield from _reach(result)


def _trace(result: Trace, start: Symbol) -> Iterator[_Part]:
    yield Box(start, "start")
    yield from _tree(start, result.steps, forward=result.direction == "forward")
    yield from [Box(result.to, "goal")] if result.to else ()


def _reach(result: Changes) -> Iterator[_Part]:
    """The impact of a diff. Broken uses of a renamed or moved symbol point to its new version."""
    now = {change.was.id: change.symbol for change in result.changes if change.was}
    for change in result.changes:
        was = change.was if change.was and change.was.label != change.symbol.label else None
        yield Box(change.symbol, ", ".join(change.how) + (f", was {was.name}" if was else ""))
    for each in result.broken:
        symbol = now.get(each.symbol.id, each.symbol)
        yield Box(symbol, "gone" if each.gone else each.why)
        yield from (Box(user.symbol, "broken") for user in each.users)
        yield from _tree(symbol, list(map(Step, each.users)), forward=False)
    for change in result.changes:
        yield from _tree(change.symbol, change.reached, forward=False)


def _tree(root: Symbol, steps: Sequence[Step], forward: bool) -> Iterable[_Part]:
    for step in sorted(steps, key=lambda step: _call_order(step.relation)) if forward else steps:
        near = root if step.parent is None else steps[step.parent].relation.symbol
        far = step.relation
        endpoints = (near.id, far.symbol.id) if forward else (far.symbol.id, near.id)
        yield Box(far.symbol)
        yield Arrow(*endpoints, far.kind, far.basis, far.sites)


def _call_order(relation: Relation) -> tuple[bool, int]:
    return relation.kind == "dispatches", relation.sites[0].line
