"""The layout of a lookup."""

from collections.abc import Iterator

from codeweft.render.budget import Block, Line
from codeweft.render.lines import (
    Shorten,
    caller,
    counted,
    declared,
    extent,
    gist,
    joined,
    numbered,
    shown,
    site_code,
)
from codeweft.render.paths import Paths
from codeweft.render.results.basic import blocks
from codeweft.render.results.impact import command_line, switch_line
from codeweft.requests.lookup.records import Hit, Lookup, Neighbors

_CODE_RANK = 10  # a hit's code is dropped before the names of this many hits


@blocks.register
def _lookup(result: Lookup) -> Iterator[Block]:
    neighbors = {
        each.of: each for each in filter(None, [result.neighbors, *result.other_neighbors])
    }
    callers = [each.symbol for near in neighbors.values() for each in near.callers]
    short = Paths(symbol.file for symbol in (*result.hits, *callers)).short
    # Beside code, a weak hit needs no more than its name. A namesake needs its signature.
    has_code = any(hit.code for hit in result.hits)
    found: list[Line] = []
    for position, hit in enumerate(result.hits, 1):
        found += _hit(hit, position, short, has_code and hit.name != result.hits[0].name)
        if near := neighbors.get(hit.id):
            found += (Line(f"  {text}", _CODE_RANK) for text in _neighbors(near, short))
    yield Block("" if found else "no hits", found, "add words, or set `in`")
    if result.suggestions:
        yield Block(f"words to try: {' '.join(result.suggestions)}")


def _hit(hit: Hit, position: int, short: Shorten, is_brief: bool) -> Iterator[Line]:
    project = f"[{hit.project}]" * (hit.project not in (hit.file or ""))
    where = joined(extent(hit, short), project)
    rank = position + 100 * (position > _CODE_RANK)
    if hit.code:
        yield Line(joined(f"## {shown(hit.label)}", where), rank)
        passages = [each for each in hit.code if each.text.strip()]
        texts = [text for text in numbered(passages) if not text.isdigit()]  # a blank line
        texts += ["…"] * (hit.kind != "file" and hit.code[-1].end_line < (hit.end_line or 0))
        for at, text in enumerate(texts):
            yield Line(text, _CODE_RANK + position + at / len(texts))
        return
    if hit.passage and hit.kind in ("section", "file"):
        yield Line(joined(declared(hit), where), rank)
    elif is_brief:
        yield Line(joined(shown(hit.label), where), rank)
    else:
        yield Line(joined(declared(hit), where, gist(hit)), rank)
    if hit.passage:
        yield Line(f"  {hit.passage.line}: {hit.passage.text}", rank)
    for site in hit.used_by:
        user = joined(site.within * (site.within != site.file), f"{site.file}:{site.line}")
        yield Line(f"  {site.reason}: {user}", rank, site_code([site]), rank)


def _neighbors(near: Neighbors, short: Shorten) -> Iterator[str]:
    for each in near.callers:
        code = site_code(each.sites[:1]) * (each.kind != "handles")
        yield joined(f"used by: {caller(each, short)}", code)
    yield from [f"and {counted(near.more_callers, 'more user')}"] * bool(near.more_callers)
    yield from ["no other user outside tests"] * near.all_callers
    yield from (joined(f"much like: {each.label}", extent(each)) for each in near.duplicates)
    yield from (f"would miss a new variant: {switch_line(each)}" for each in near.switches)
    commands = list(map(command_line, near.test_commands))
    for test in near.tests:
        if not any(test.symbol.name in command for command in commands):
            yield f"test: {caller(test)}"
    yield from (f"run: {command}" for command in commands)
