"""The layout of model-written text, which is always labelled as such."""

import posixpath
from collections.abc import Iterable, Sequence

from codeweft.query.summaries import Summary
from codeweft.render.budget import Block
from codeweft.render.lines import joined, listing
from codeweft.requests.overview import ConceptTitle

UNCHECKED = "model-written, not checked"
MARK = "~"


def summary_blocks(summaries: Iterable[Summary], weight: float) -> list[Block]:
    def line(summary: Summary) -> str:
        crux = "-".join(map(str, dict.fromkeys(summary.crux or ())))
        label = summary.id.rpartition("#")[2]
        return joined(f"{label}: {summary.text}", crux and f"(crux at :{crux})")

    return listing(f"summaries ({UNCHECKED}):", map(line, summaries), "ask for details", weight)


def concept_blocks(pages: Sequence[ConceptTitle]) -> list[Block]:
    def line(page: ConceptTitle) -> str:
        gist = "(stale)" if page.stale else page.summary.partition(". ")[0].rstrip(".")
        return joined(posixpath.basename(page.page), page.title, gist)

    folder = posixpath.dirname(pages[0].page) if pages else ""
    return listing(f"concepts in {folder}/ ({UNCHECKED}):", map(line, pages), "list the folder")
