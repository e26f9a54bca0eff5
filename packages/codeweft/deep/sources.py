"""The code that may be sent to the model: hand-written, and unchanged since it was indexed."""

from pathlib import Path
from typing import NamedTuple

from codeweft.deep.secrets import likely_secret
from codeweft.query.search.ranking import PROSE
from codeweft.query.summaries import lines_of, span_hash
from codeweft.store.graph.aggregates import file_dependencies
from codeweft.store.graph.reader import Graph
from codeweft.store.graph.records import Node
from codeweft.workspace.concept_pages import source_hash
from codeweft.workspace.files.reading import digest, read_bytes
from codeweft_model.errors import UnindexableError
from codeweft_model.graph import CALLABLE_KINDS, TYPE_KINDS

_ROLES = ("source", "example", "test")
_MIN_LINES, _MIN_PRIVATE_LINES = 2, 8


class Subject(NamedTuple):
    """A significant symbol."""

    node: Node
    hash: str
    users: int  # other files


class File(NamedTuple):
    path: str
    role: str
    lines: list[str]
    digest: str  # the hash that the index uses
    source_hash: str  # the hash that concept pages use
    hash: str  # the key of its summary
    subjects: list[Subject]
    starts: dict[int, int]  # the lines at which symbols start, with how deep each is


class Sources(NamedTuple):
    files: dict[str, File]
    withheld: dict[str, str]  # the reason, by path
    dependencies: dict[tuple[str, str], int]  # how many symbols of the second the first uses


def gather(graph: Graph, root: Path) -> Sources:
    files, withheld = {}, {}
    for node in graph.files_under(""):
        if node.role not in _ROLES or node.family == PROSE:
            continue
        try:
            if file := _file(graph, root, node):
                files[file.path] = file
        except UnindexableError as error:
            withheld[node.id] = str(error)
    used = {(a, b): n for a, b, n in file_dependencies(graph) if a != b and {a, b} <= files.keys()}
    return Sources(files, withheld, used)


def _file(graph: Graph, root: Path, file: Node) -> File | None:
    data = read_bytes(root, file.id)
    lines = lines_of(data)
    if not any(map(str.strip, lines)):
        return None
    if digest(data) != graph.digest(file):
        raise UnindexableError("it changed while it was being indexed")
    if not file.id.isprintable():
        raise UnindexableError("its name has characters that cannot be printed")
    if reason := likely_secret(file.id, "\n".join(lines)):
        raise UnindexableError(reason)
    nodes = graph.in_file(file)
    depths, local = {file.number: 0}, set()
    for node in nodes:  # outer ones come first
        depths[node.number] = depths.get(node.parent or 0, 0) + 1
        if node.kind in CALLABLE_KINDS or node.parent in local:
            local.add(node.number)
    chosen = [n for n in nodes if file.role != "test" and n.parent not in local and _matters(n)]
    users = graph.users(node.number for node in chosen)
    return File(
        file.id,
        file.role or "",
        lines,
        digest(data),
        source_hash(data),
        span_hash(lines, file),
        [Subject(node, span_hash(lines, node), users.get(node.number, 0)) for node in chosen],
        {node.span.start: depths[node.number] for node in reversed(nodes)},
    )


def _matters(node: Node) -> bool:
    is_code = node.kind in CALLABLE_KINDS | TYPE_KINDS
    is_long = len(node.span) >= (_MIN_LINES if node.is_public else _MIN_PRIVATE_LINES)
    return is_code and is_long and not (node.is_implicit or node.is_prototype or node.is_test)
