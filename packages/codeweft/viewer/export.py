"""The viewer as a file, with all that it shows inside."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import asdict, replace

from codeweft.api import Repository
from codeweft.index.index import Index
from codeweft.query.concepts import concepts
from codeweft.query.excerpts import Excerpt
from codeweft.query.records import Reply, cite_file
from codeweft.render.diagram import Diagram, diagram
from codeweft.render.lines import brief
from codeweft.render.results.impact import command_line
from codeweft.requests.changes.records import Changes
from codeweft.requests.reports.graph_data import (
    Dependency,
    File,
    FileGraph,
    Member,
    SymbolGraph,
    Use,
)
from codeweft.viewer import answers
from codeweft.viewer.answers import shown
from codeweft.viewer.highlight import highlighted
from codeweft.viewer.page import page
from codeweft.workspace.secrets import masked
from codeweft_model.errors import CodeweftError

_ANY_SIZE = 10**12  # tokens
_MARK = '<meta name="generator" content="codeweft">'
_HEAD = 1_000  # bytes, within which a page of ours has the mark


def export_graph(index: Index, folder: Path, title: str, with_source: bool) -> Path:
    target, repository = _target(folder), Repository(index)
    files = answers.files(repository, index, everything=True)
    if not (paths := [file.path for file in files["result"].files]):
        raise CodeweftError(f"there is nothing to draw: {files['reason']}")
    data = {
        "files": files,
        "routes": answers.routes(repository),
        "checks": None if index.is_snapshot else answers.checks(repository),
        "symbols": repository.symbol_graph(paths).result,
        "sources": _sources(_excerpts(repository, paths if with_source else [])),
        "concepts": [
            page if with_source else replace(page, crux=[replace(c, code="") for c in page.crux])
            for page in concepts(str(repository.root))
        ],
    }
    return _write(target, title, data)


def export_reach(
    repository: Repository, reply: Reply[Changes], folder: Path, with_source: bool
) -> Path:
    """It is made of the reply alone, which may be about another revision than the index."""
    target, reach = _target(folder), diagram(reply.result)
    # Only the sites that a review lists hold their lines.
    arrows = [replace(a, sites=[replace(s, text="") for s in a.sites]) for a in reach.arrows]
    reach = replace(reach, arrows=arrows)
    gone = {each.symbol.id for each in reply.result.changes if "removed" in each.how}
    gone |= {each.symbol.id for each in reply.result.broken if each.gone}
    present = [box.symbol.id for box in reach.boxes if box.symbol.id not in gone]
    excerpts = _excerpts(repository, present if with_source else [])
    symbols = _symbols(reach, {e.symbol.id: e.passages[0].line for e in excerpts if e.passages})
    kinds = {box.symbol.id: box.symbol.kind for box in reach.boxes}
    data = {
        "reach": shown(reply, reach) | _lists(reply.result),
        "files": shown(reply, _files(symbols)) | {"kinds": kinds},
        "symbols": symbols,
        "sources": _sources(excerpts),
    }
    return _write(target, f"{repository.root.name}: the reach of a change", data)


def _lists(result: Changes) -> dict[str, object]:
    """What a review starts from. The lines of these sites are held even without the source."""
    return {
        "broken": result.broken,
        "possible": result.possible,
        "lists": {
            "Routes reached": [brief(each.symbol) for each in result.routes],
            "Tests reached": [brief(each.symbol) for each in result.tests],
            "Tests to run": [command_line(each) for each in result.test_commands],
        },
    }


def _symbols(reach: Diagram, first_lines: dict[str, int]) -> SymbolGraph:
    symbols = [box.symbol for box in reach.boxes if box.symbol.file]
    files = {each.file: cite_file(each.file) for each in symbols if each.file}
    members = [Member(**asdict(file)) for file in files.values()]
    members += (
        Member(**asdict(each), parent=each.file, first_line=first_lines.get(each.id))
        for each in symbols
        if each.kind != "file"
    )
    uses = [
        Use(a.source, a.target, a.kind, a.basis, a.sites[0].file, [site.line for site in a.sites])
        for a in reach.arrows
    ]
    return SymbolGraph(members, uses)


def _files(graph: SymbolGraph) -> FileGraph:
    paths = sorted({symbol.file or "" for symbol in graph.symbols})
    position = {path: at for at, path in enumerate(paths)}
    home = {symbol.id: position[symbol.file or ""] for symbol in graph.symbols}
    sites = Counter(
        (home[use.source], home[use.target], use.kind, use.basis)
        for use in graph.uses
        if use.source in home and use.target in home and home[use.source] != home[use.target]
        for _ in use.lines
    )
    ties = [Dependency(*key, count) for key, count in sites.items()]
    return FileGraph([File(path, "source", 0) for path in paths], ties)


def _excerpts(repository: Repository, handles: Sequence[str]) -> list[Excerpt]:
    return repository.source(handles, budget=_ANY_SIZE).result.excerpts if handles else []


def _sources(excerpts: list[Excerpt]) -> dict[str, list[object]]:
    """Masking changes lengths, so it comes before the colours."""
    passages: dict[str, list[object]] = defaultdict(list)
    for excerpt in excerpts:
        path = excerpt.symbol.file or ""
        safe = (replace(each, text=masked(each.text)) for each in excerpt.passages)
        passages[path] += (highlighted(path, each) for each in safe)
    return passages


def _target(folder: Path) -> Path:
    """The file to write. A website's own index.html must not be overwritten."""
    target = folder / "index.html"
    if target.is_symlink() or (target.exists() and not _is_ours(target)):
        raise CodeweftError(
            f"{target} is not an export of ours. Remove it, or give another folder."
        )
    return target


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return _MARK.encode() in file.read(_HEAD)


def _write(target: Path, title: str, data: dict[str, Any]) -> Path:
    text = page(title, data)
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(text, encoding="utf-8", newline="\n")
    return target
