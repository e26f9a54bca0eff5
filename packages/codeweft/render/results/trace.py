"""The layout of a trace."""

from collections.abc import Iterator
from functools import partial

from codeweft.query.records import Relation, Symbol
from codeweft.render import lines
from codeweft.render.budget import Block, Line
from codeweft.render.lines import brief, callee, caller, declared, joined, place
from codeweft.render.paths import Paths
from codeweft.render.results.basic import blocks
from codeweft.render.results.impact import ALL_OF_THEM, impact_sections, possibly
from codeweft.render.results.notes import title_blocks
from codeweft.requests.trace import Trace
from codeweft_model.graph import CALLABLE_KINDS


@blocks.register
def _trace(result: Trace) -> Iterator[Block]:
    if not result.symbol:
        yield from lines.unmatched(result.unmatched)
        return
    forward = result.direction == "forward"
    cited = [result.symbol, *(step.relation.symbol for step in result.steps)]
    short = Paths(symbol.file for symbol in cited).short
    title = _trace_title(result, result.symbol, short)
    write = (_on_path if result.to else callee) if forward else partial(caller, short=short)
    steps = lines.tree(result.steps, write, in_call_order=forward)
    # Direct uses outlast all that is farther, unproven or in a test. So do the first ones' lines.
    direct = sum(step.parent is None for step in result.steps)
    steps = [_promoted(line, direct) if line.rank <= direct else line for line in steps]
    if not (steps or result.to):
        none = "none proven" if result.possible else "none known"
        steps = [Line(f"  {none}" + " outside the tests" * bool(result.tests))]
    is_flat = direct == len(result.steps)
    yield Block(title, steps, ALL_OF_THEM if is_flat else "trace from one of the symbols above")
    for section in (*possibly("possibly", result.possible), *impact_sections(result)):
        yield from section.blocks(ALL_OF_THEM)
    yield from title_blocks(result.notes)
    if result.open_calls:
        yield Block(f"unresolved calls: {', '.join(result.open_calls)}")


def _promoted(line: Line, count: int) -> Line:
    """Even the longest list of direct uses leaves room for the first of each other list."""
    return line._replace(rank=min(line.rank / 4, 3 + line.rank / count), code_rank=line.rank / 2)


def _trace_title(result: Trace, symbol: Symbol, short: lines.Shorten) -> str:
    if result.to:
        return f"{'path' if result.steps else 'no path'} from {brief(symbol)} to {brief(result.to)}"
    users = "callers" if symbol.kind in CALLABLE_KINDS else "users"
    what = {"forward": "callees of", "reverse": f"{users} of", "impact": "affected by"}
    if result.writes:
        what |= {"forward": "written by", "reverse": "writers of", "impact": "writers of"}
    return f"{what[result.direction]} {joined(declared(symbol), place(symbol, short))}"


def _on_path(relation: Relation) -> str:
    is_called = relation.kind != "dispatches" and not relation.sites[0].text
    return joined(callee(relation), f"from line {relation.sites[0].line}" * is_called)
