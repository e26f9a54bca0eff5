"""The layouts that show lines of code: `source` and `grep`."""

from collections import Counter
from collections.abc import Iterator

from codeweft.query.excerpts import Excerpt, Source
from codeweft.render import lines
from codeweft.render.budget import Block, Line
from codeweft.render.lines import brief, counted, joined, listing
from codeweft.render.results.basic import blocks
from codeweft.requests.grep import Grep, Group

_EARLY = 4  # lines of a group that rank ahead of the next group


@blocks.register
def _source(result: Source) -> Iterator[Block]:
    shown = 0
    for excerpt in result.excerpts:
        texts = list(_numbered(excerpt))
        ranked = [Line(text, shown + position) for position, text in enumerate(texts, 1)]
        yield Block("", ranked, "raise budget", is_verbatim=True)
        shown += len(texts)
    spans = (
        joined(lines.declared(each), lines.extent(each)) if not shown else brief(each)
        for each in result.related
    )
    yield from listing("also:" * bool(shown), spans, "raise budget", weight=shown + 1)
    yield from lines.unmatched(result.unmatched)


def _numbered(excerpt: Excerpt) -> Iterator[str]:
    symbol, passages = excerpt.symbol, excerpt.passages
    first, last = passages[0].line, passages[-1].end_line
    if symbol.kind == "file":
        title = f"{symbol.file}:{first}-{last}" + f" of {symbol.end_line}" * (
            last != symbol.end_line
        )
    else:
        title = joined(symbol.label, f"{symbol.file}:{symbol.line}-{symbol.end_line}")
    yield joined(f"## {title}", f"({excerpt.why})" * bool(excerpt.why))
    yield from lines.numbered(passages)
    yield from ["…"] * (symbol.kind != "file" and last < (symbol.end_line or 0))


@blocks.register
def _grep(result: Grep) -> Iterator[Block]:
    marks = Counter(match.mark for group in result.groups for match in group.matches)
    title = f"{counted(result.lines, 'line')} in {result.files} of {result.searched} files"
    if marks.total() == result.lines > 0:
        title += ": " + ", ".join(f"{count} {mark}" for mark, count in marks.most_common())
    found = [line for rank, group in enumerate(result.groups, 1) for line in _group(group, rank)]
    yield Block(title, found, "narrow the pattern, or set `in`")


def _group(group: Group, rank: float) -> Iterator[Line]:
    """One symbol's matches.

    Declarations are cut last, and a long group does not crowd out others.
    """
    if any(match.mark == "declaration" for match in group.matches):
        rank /= 4
    used = f"({counted(group.dependants, 'dependant')})" * bool(group.dependants)
    yield Line(joined(brief(group.symbol), used), rank)
    for position, match in enumerate(group.matches):
        mark = "decl" if match.mark == "declaration" else match.mark
        text = f"  {match.line} {mark}" + f": {match.text}" * bool(match.text)
        yield Line(text, rank + 2 * max(0, position - _EARLY))
