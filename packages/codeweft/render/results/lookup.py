"""The layout of a lookup."""

from collections.abc import Iterator

from codeweft.render.budget import Block, Line
from codeweft.render.lines import (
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
from codeweft.render.results.basic import blocks
from codeweft.render.results.impact import command_line, switch_line
from codeweft.requests.lookup.records import Hit, Lookup, Neighbors

_CODE_RANK = 10  # a hit's code is dropped before the names of this many hits


@blocks.register
def _lookup(result: Lookup) -> Iterator[Block]:
    found: list[Line] = []
    for position, hit in enumerate(result.hits, 1):
        found += _hit(hit, position)
        if result.neighbors and result.neighbors.of == hit.id:
            found += (Line(f"  {text}", _CODE_RANK) for text in _neighbors(result.neighbors))
    yield Block("" if found else "no hits", found, "add words, or set `in`")
    if result.suggestions:
        yield Block(f"words to try: {' '.join(result.suggestions)}")


def _hit(hit: Hit, position: int) -> Iterator[Line]:
    project = f"[{hit.project}]" if hit.project else ""
    rank = position + 100 * (position > _CODE_RANK)
    if hit.code:
        yield Line(joined(f"## {shown(hit.label)}", extent(hit), project), rank)
        passages = [each for each in hit.code if each.text.strip()]
        texts = [text for text in numbered(passages) if not text.isdigit()]  # a blank line
        texts += ["…"] * (hit.kind != "file" and hit.code[-1].end_line < (hit.end_line or 0))
        for at, text in enumerate(texts):
            yield Line(text, _CODE_RANK + position + at / len(texts))
        return
    doc = "" if hit.passage and hit.kind in ("section", "file") else gist(hit)
    yield Line(joined(declared(hit), extent(hit), project, doc), rank)
    if hit.passage:
        yield Line(f"  {hit.passage.line}: {hit.passage.text}", rank)
    for site in hit.used_by:
        user = joined(site.within * (site.within != site.file), f"{site.file}:{site.line}")
        yield Line(f"  {site.reason}: {user}", rank, site_code([site]), rank)


def _neighbors(near: Neighbors) -> Iterator[str]:
    for each in near.callers:
        code = site_code(each.sites) * (each.kind != "handles")
        yield joined(f"used by: {caller(each)}", code)
    yield from [f"and {counted(near.more_callers, 'more user')}"] * bool(near.more_callers)
    yield from (joined(f"much like: {each.label}", extent(each)) for each in near.duplicates)
    yield from (f"would miss a new variant: {switch_line(each)}" for each in near.switches)
    yield from (f"test: {caller(each)}" for each in near.tests)
    yield from (f"run: {command_line(each)}" for each in near.test_commands)
