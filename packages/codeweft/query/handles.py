"""From anything that an agent would type for a symbol, to that symbol."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from codeweft.query.inquiry import Inquiry
from codeweft.query.records import Next, Unmatched, cite
from codeweft.store.graph import Node
from codeweft_model.graph import DATA_KINDS, TYPE_KINDS

_MAX_CANDIDATES = 12
_MAX_NEAR_MISSES = 6
_AT_LINE = re.compile(r"(.+?)(?::|#L)(\d{1,9})(?:[:-]L?\d+)?")
_IN_FILE = re.compile(r"(.+\.\w+)(?:#|::?)(.+)")
_SEPARATOR = re.compile(r"::|->|[./:]|(?<=\w)#")
_NOISE = re.compile(
    r"(?<=\w)\(.*|[(*)`]|^(?:def|class|func|function) |^(?:self|this)\.|\.prototype"
)


class Folder(NamedTuple):
    path: str
    files: list[Node]


def resolve(inquiry: Inquiry, handle: str, external: bool = False) -> Node | Folder | Unmatched:
    text = handle.strip()
    if found := _by_path(inquiry, text):
        return found if isinstance(found, Folder) else _choose(inquiry, handle, found)
    if found := _by_name(inquiry, text, None, external):
        return _choose(inquiry, handle, found)
    path = relative_path(inquiry, text)
    if files := inquiry.graph.files_under(path):
        return Folder(path, files)
    if found := _by_name(inquiry, text, None, external=True) or _by_module(inquiry, text):
        return found if isinstance(found, Folder) else _choose(inquiry, handle, found)
    return Unmatched(handle, False, [cite(node) for node in _near_misses(inquiry, text)])


def next_after(unmatched: Unmatched) -> Next:
    if unmatched.ambiguous:
        return Next(
            "clarify", f"several symbols are called {unmatched.handle}; ask again with one id"
        )
    if unmatched.candidates:
        return Next(
            "clarify", f"nothing is called {unmatched.handle}; ask again if one of these is meant"
        )
    request = {"type": "lookup", "query": unmatched.handle}
    return Next("inspect", f"nothing in the index is called {unmatched.handle}", request)


def relative_path(inquiry: Inquiry, text: str) -> str:
    if os.path.isabs(text) and "\0" not in text:
        text = os.path.realpath(text).removeprefix(inquiry.root + os.sep)
    path = posixpath.normpath("." if text == inquiry.root else text.replace("\\", "/"))
    return "" if path == "." else path


def _files(inquiry: Inquiry, text: str) -> list[Node]:
    path = relative_path(inquiry, text)
    files = inquiry.graph.files_ending(path)
    return [file for file in files if file.path == path] or files


def _by_path(inquiry: Inquiry, text: str) -> list[Node] | Folder:
    graph = inquiry.graph
    if files := _files(inquiry, text):
        return files
    if (text.endswith("/") or "/" in text) and (
        files := graph.files_under(relative_path(inquiry, text))
    ):
        return Folder(relative_path(inquiry, text), files)
    if at := _AT_LINE.fullmatch(text):
        files = [f for f in _files(inquiry, at[1]) if int(at[2]) <= (f.end_line or 0)]
        return [_at_line(graph.in_file(file), int(at[2])) or file for file in files]
    if (within := _IN_FILE.fullmatch(text)) and (files := _files(inquiry, within[1])):
        exact = [n for file in files for n in graph.in_file(file) if n.qualified == within[2]]
        return exact or _by_name(inquiry, within[2], {file.path for file in files})
    return []


def _at_line(symbols: list[Node], line: int) -> Node | None:
    around = [s for s in symbols if (s.first_line or 0) <= line <= (s.end_line or 0)]
    return min(around, key=lambda s: (s.line != line, s.lines), default=None)


def _parts(text: str) -> list[str]:
    return [
        part for part in _SEPARATOR.split(_NOISE.sub("", text.removeprefix("external:"))) if part
    ]


def _by_name(
    inquiry: Inquiry, text: str, paths: set[str | None] | None, external: bool = False
) -> list[Node]:
    *owners, name = _parts(text) or [text]
    named = inquiry.graph.named(name, external) + (inquiry.graph.named(text) if owners else [])
    named = [
        n for n in named if n.kind not in ("file", "package") and (not paths or n.path in paths)
    ]
    for is_same in (str.__eq__, lambda a, b: a.casefold() == b.casefold()):
        fitting = [
            node
            for node in named
            if is_same(node.name, text)
            or (is_same(node.name, name) and _is_within(owners, node, is_same))
        ]
        exact = [node for node in fitting if owners and node.qualified == ".".join([*owners, name])]
        if found := exact or fitting or (_inherited(inquiry, owners, name) if owners else []):
            return found
    return []


def _is_within(owners: list[str], node: Node, is_same: Callable[[str, str], bool]) -> bool:
    """Whether the owners come in this order in the node's path and qualified name."""
    path = posixpath.splitext(node.path or "")[0].split("/")
    context = iter([*path, *_parts(node.qualified)[:-1]])
    return all(any(is_same(part, owner) for part in context) for owner in owners)


def _inherited(inquiry: Inquiry, owners: list[str], name: str) -> list[Node]:
    """`Flask.route` is declared by a base class."""
    graph = inquiry.graph
    members = [node for node in graph.named(name) if node.name == name]
    level = (
        [n.number for n in _by_name(inquiry, ".".join(owners), None) if n.kind in TYPE_KINDS]
        if members
        else []
    )
    seen = set(level)
    while level:
        level = [
            link.target for link in graph.links_from(level, ["extends"]) if link.target not in seen
        ]
        seen.update(level)
        held = {link.target for link in graph.links_from(level, ["contains"])}
        if found := [node for node in members if node.parent in level or node.number in held]:
            return found
    return []


def _by_module(inquiry: Inquiry, text: str) -> list[Node] | Folder:
    """`flask.app`, or the last part of a folder's path."""
    tail = "/" + "/".join(_parts(text))
    every = inquiry.graph.files_under("")
    if files := [f for f in every if posixpath.splitext(f"/{f.path}")[0].endswith(tail)]:
        return files
    folders = {
        path[: path.rindex(f"{tail}/")] + tail
        for f in every
        if f"{tail}/" in (path := f"/{f.path}")
    }
    if len(folders) != 1:
        return []
    path = folders.pop()[1:]
    return Folder(path, inquiry.graph.files_under(path))


def _choose(inquiry: Inquiry, handle: str, nodes: list[Node]) -> Node | Unmatched:
    if len(nodes) == 1:
        return inquiry.node(nodes[0].number)
    ranked = rank(inquiry, nodes)
    sources = [node for node in ranked if node.role == "source"]
    if len(sources) == 1:
        others = len(nodes) - 1
        inquiry.notes.append(
            f"{handle} also names {others} outside the sources, such as {ranked[1].id}"
        )
        return inquiry.node(sources[0].number)
    inquiry.cut(
        "candidates", len(nodes) - _MAX_CANDIDATES, "add the owner or the file to the handle"
    )
    return Unmatched(handle, True, [cite(node) for node in ranked[:_MAX_CANDIDATES]])


def rank(inquiry: Inquiry, nodes: Iterable[Node]) -> list[Node]:
    """Sources before the rest, code before data, and then the most used."""
    nodes = list(nodes)
    used = inquiry.graph.dependants(node.number for node in nodes)
    return sorted(
        nodes, key=lambda n: (n.role != "source", n.kind in DATA_KINDS, -used.get(n.number, 0))
    )


def _near_misses(inquiry: Inquiry, text: str) -> list[Node]:
    from difflib import get_close_matches

    is_file = bool(re.search(r"/|\.\w{1,3}(:\d+)?$", text))
    file = posixpath.basename(text.partition("#")[0]).partition(":")[0]
    name = file if is_file and "#" not in text else (_parts(text) or [text])[-1]
    names = (
        inquiry.graph.names(len(name) * 2 // 3, len(name) * 3 // 2 + 1) if len(name) < 200 else []
    )
    close = get_close_matches(name, names, _MAX_NEAR_MISSES, cutoff=0.7)
    nodes = [node for each in close for node in rank(inquiry, inquiry.graph.named(each))[:3]]
    return list(dict.fromkeys(nodes))[:_MAX_NEAR_MISSES]
