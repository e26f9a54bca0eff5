"""The concept pages, read back from their Markdown."""

import re
from typing import Literal, get_args

from codeweft.query.records import Data
from codeweft.workspace.concept_pages import (
    PageError,
    code_span_text,
    has_changed,
    page_names,
    read_page,
    sources_in,
)

LinkType = Literal[
    "part_of", "uses", "depends_on", "implements", "produces", "configures", "validates"
]
CRUX, LINKS = "## Crux", "## Links"


class Crux(Data, frozen=True):
    id: str
    text: str
    code: str


class ConceptLink(Data, frozen=True):
    type: LinkType
    to: str  # a page's name


class Concept(Data, frozen=True):
    """Its title, summary and the types of its links were written by a model, and not checked."""

    name: str  # of its file in `.codeweft/concepts/`, without `.md`
    title: str
    summary: str
    stale: bool = False  # a source has changed since
    sources: list[str] = []
    crux: list[Crux] = []
    links: list[ConceptLink] = []
    remarks: str = ""  # text that people added below the generated part


def concepts(root: str) -> list[Concept]:
    found = []
    for name in page_names(root):
        try:
            page = read_page(root, name)
        except PageError:
            continue
        if page and sources_in(page[1]):
            found.append(_concept(root, name, page[1], page[2]))
    return found


def _concept(root: str, name: str, block: str, below: str) -> Concept:
    head, *rest = re.split(r"^(## .*)\n", block, flags=re.MULTILINE)
    sections = dict(zip(rest[::2], rest[1::2], strict=True))
    title, _, summary = f"{head.strip()}\n\n\n\n".split("\n\n")[:3]
    sources = sources_in(block)
    excerpts = re.findall(r"^(`.*)\n(.*)\n\n((?: {4}.*\n+)+)", sections.get(CRUX, ""), re.MULTILINE)
    links = re.findall(r"^[-*] (\w+) \[\[(.+)\]\]", sections.get(LINKS, ""), re.MULTILINE)
    return Concept(
        name,
        _plain(title.removeprefix("# ")),
        _plain(summary),
        any(has_changed(root, path, hash_) for path, hash_ in sources.items()),
        list(sources),
        [
            Crux(code_span_text(id_), _plain(text), re.sub(r"(?m)^ {4}", "", code).rstrip("\n"))
            for id_, text, code in excerpts
        ],
        [ConceptLink(type_, to) for type_, to in links if type_ in get_args(LinkType)],
        below.strip(),
    )


def _plain(markdown: str) -> str:
    return re.sub(r"\\([^\w\s]|_)", r"\1", " ".join(markdown.split()))
