"""The layout of a rename, without its patch."""

from collections.abc import Iterator

from codeweft.render.budget import Block
from codeweft.render.lines import brief, counted, unmatched
from codeweft.render.results.basic import blocks
from codeweft.render.results.impact import possibly
from codeweft.requests.checks.records import Rename


@blocks.register
def _rename(result: Rename) -> Iterator[Block]:
    yield from unmatched(result.unmatched)
    if result.symbol:
        files = counted(len({site.file for site in result.sites}), "file")
        yield Block(
            f"renames {brief(result.symbol)} on {counted(len(result.sites), 'line')} of {files}"
        )
    for section in possibly("not in the patch", result.possible):
        yield from section.blocks("use --json")
