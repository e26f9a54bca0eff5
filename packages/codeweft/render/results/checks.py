"""The layouts of `unused` and `cycles`."""

from collections.abc import Iterator

from codeweft.query.records import Symbol
from codeweft.render.budget import Block, Line
from codeweft.render.lines import counted, extent, joined, listing
from codeweft.requests.checks.cycles import Cycle


def unused_blocks(symbols: list[Symbol]) -> list[Block]:
    lines = (joined(each.label, extent(each)) for each in symbols)
    return listing("unused:", lines, "use --json")


def cycle_blocks(cycles: list[Cycle]) -> Iterator[Block]:
    for rank, cycle in enumerate(cycles, 1):
        title = f"a cycle of {counted(len(cycle.imports), 'file')}"
        title += f", among {cycle.files} that depend on each other" * (
            cycle.files > len(cycle.imports)
        )
        lines = [Line(f"  {e.file}:{e.line} imports {e.imports}", rank) for e in cycle.imports]
        yield Block(f"{title}:", lines, "use --json")
