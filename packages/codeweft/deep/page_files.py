"""The pages on disk: their names, their Markdown, and keeping what people wrote on them."""

import os
import posixpath
import re
from collections.abc import Collection
from itertools import count
from pathlib import Path
from textwrap import indent

from codeweft.query.concepts import CRUX, LINKS, Concept
from codeweft.render.results.changes import code_span
from codeweft.workspace.concept_pages import (
    CLOSING,
    CONCEPTS,
    OPENING,
    SOURCES,
    PageError,
    page_names,
    page_path,
    read_page,
    sources_in,
)
from codeweft.workspace.files.atomic_write import explaining, write_whole
from codeweft.workspace.state import require_plain

_MAX_NAME = 60
_DEVICES = r"con|prn|aux|nul|com\d|lpt\d"  # no file has these names on Windows
_CREDIT = "Written by a model, {}, and not checked. The excerpts are verbatim source."
_ORPHAN = "None of the code that this page described is left. Delete the page when you like."


class PageFolder:
    def __init__(self, root: Path) -> None:
        require_plain((root / CONCEPTS).parent, root / CONCEPTS)
        self._root = root
        self.problems: dict[str, str] = {}  # why a page is left as it is, by its path
        pages = {name: self._read(name) for name in page_names(root)}
        self.sources = {name: set(sources_in(page[1])) for name, page in pages.items() if page}

    def named(self, groups: list[list[str]]) -> dict[str, list[str]]:
        """Name each group after the page that it overlaps most, or else after its paths."""
        shares = sorted(
            (-len(sources.intersection(group)) / len(sources.union(group)), name, at)
            for name, sources in self.sources.items()
            for at, group in enumerate(groups)
        )
        names: dict[int, str] = {}
        for share, name, at in shares:
            if share and at not in names and name not in names.values():
                names[at] = name
        taken = {name.lower() for name in page_names(self._root)}
        paths = [path for group in groups for path in group]
        for at, group in enumerate(groups):
            if at not in names:
                stem = _stem(group, paths)
                choices = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
                names[at] = next(name for name in choices if name not in taken)
                taken.add(names[at])
        return {names[at]: group for at, group in enumerate(groups)}

    def write(self, concept: Concept, model: str, hashes: dict[str, str]) -> None:
        self._put(concept.name, _block(concept, model, hashes))

    def retire(self, name: str, groups: dict[str, list[str]], written: Collection[str]) -> None:
        """Remove a page. Hand-written text moves to the page that now has most of its sources."""
        if not (page := self._read(name)):
            return
        shares = {other: len(self.sources[name].intersection(groups[other])) for other in groups}
        successor = max(filter(shares.get, shares), key=shares.__getitem__, default=None)
        remarks = "\n\n".join(part.strip("\n") for part in page[::2] if part.strip())
        if successor is None and remarks:
            self._put(name, f"\n{_ORPHAN}\n")
            return
        if successor is not None:
            if not (successor in written and (its := self._read(successor))):
                return
            moved = f"\n<!-- Moved here from {name}.md -->\n{remarks}\n"
            if remarks and moved not in its[2]:  # a kill may have come between the two steps
                self._put(successor, its[1], moved)
        with explaining(f"remove {page_path(name)}"):
            (self._root / page_path(name)).unlink()

    def _read(self, name: str) -> tuple[str, str, str] | None:
        try:
            return read_page(self._root, name)
        except PageError as error:
            self.problems[page_path(name)] = str(error)
            return None

    def _put(self, name: str, block: str, addition: str = "") -> None:
        """The page is read afresh, since someone may have written on it during a long run."""
        path, page = self._root / page_path(name), self._read(name)
        if not page and os.path.lexists(path):
            self.problems.setdefault(page_path(name), "it has no generated block")
            return
        above, old, below = page or ("", "", "")
        if addition or block != old:
            write_whole(path, f"{above}{OPENING}\n{block}\n{CLOSING}\n{below}{addition}".encode())


def _stem(group: list[str], paths: list[str]) -> str:
    """Name a page after the group's folder if it has most of that, or else after its first file."""
    top, home = (posixpath.commonpath([*map(posixpath.dirname, each)]) for each in (paths, group))
    owns_it = home != top and 2 * len(group) > sum(path.startswith(f"{home}/") for path in paths)
    place = (home if owns_it else posixpath.splitext(group[0])[0]).removeprefix(top)
    words = re.findall(r"[^\W_]+", " ".join(place.lower().split("/")[-3:]))
    stem = "-".join(words)[:_MAX_NAME].strip("-") or "code"
    return f"{stem}-code" if re.fullmatch(_DEVICES, stem) else stem


def _block(concept: Concept, model: str, hashes: dict[str, str]) -> str:
    excerpts = [
        f"{code_span(crux.id)}\n{_text(crux.text)}\n\n" + indent(crux.code, "    ")
        for crux in concept.crux
    ]
    links = "\n".join(f"- {link.type} [[{link.to}]]" for link in concept.links)
    paragraphs = [
        f"# {_text(concept.title)}",
        _CREDIT.format(code_span(model)),
        _text(concept.summary),
        *([CRUX, *excerpts] if excerpts else []),
        *([LINKS, links] if links else []),
        SOURCES,
        "\n".join(f"- {code_span(path)} {hashes[path]}" for path in concept.sources),
    ]
    return "\n" + "\n\n".join(paragraphs) + "\n"


def _text(text: str) -> str:
    """Escape text, so that it renders as neither markup nor a link."""
    special = r"[\\`*_\[\]<>&#|~$@{]|:(?=//)|(?<=www)\.|^[-+=]"
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", re.sub(special, r"\\\g<0>", text, flags=re.I))
