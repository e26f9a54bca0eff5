"""The layout of a trace."""

from collections.abc import Iterator

from codeweft.query.records import Relation, Symbol
from codeweft.render import lines
from codeweft.render.budget import Block, Line
from codeweft.render.lines import brief, callee, caller, declared, joined, listing, place
from codeweft.render.results.basic import blocks
from codeweft.render.results.impact import impact_sections, possibly
from codeweft.render.results.notes import title_blocks
from codeweft.requests.trace import Trace
from codeweft_model.graph import CALLABLE_KINDS

_ALL_OF_THEM = "`codeweft callers` or `impact` in a shell gives all"


@blocks.register
def _trace(result: Trace) -> Iterator[Block]:
    if not result.symbol:
        yield from lines.unmatched(result.unmatched)
        return
    forward = result.direction == "forward"
    write = (_on_path if result.to else callee) if forward else caller
    steps = lines.tree(result.steps, write, in_call_order=forward)
    if not (steps or result.to):
        none = "none proven" if result.possible else "none known"
        steps = [Line(f"  {none}" + " outside the tests" * bool(result.tests))]
    yield Block(_trace_title(result, result.symbol), steps, "trace from one of the symbols above")
    for title, items, weight in (*impact_sections(result), *possibly("possibly", result.possible)):
        yield from listing(f"{title}:", items, _ALL_OF_THEM, weight)
    yield from title_blocks(result.notes)
    if result.open_calls:
        yield Block(f"unresolved calls: {', '.join(result.open_calls)}")


def _trace_title(result: Trace, symbol: Symbol) -> str:
    if result.to:
        return f"{'path' if result.steps else 'no path'} from {brief(symbol)} to {brief(result.to)}"
    users = "callers" if symbol.kind in CALLABLE_KINDS else "users"
    what = {"forward": "callees of", "reverse": f"{users} of", "impact": "affected by"}
    return f"{what[result.direction]} {joined(declared(symbol), place(symbol))}"


def _on_path(relation: Relation) -> str:
    is_called = relation.kind != "dispatches"
    return joined(callee(relation), f"from line {relation.sites[0].line}" * is_called)
