"""Resolving a handle: anything that an agent would type for a symbol, file or folder."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable
from itertools import islice

from codeweft.query import routes
from codeweft.query.context import QueryContext, skipped_files
from codeweft.query.paths import (
    Folder,
    files_at,
    folder_at,
    folders_ending,
    is_outside,
    relative_path,
)
from codeweft.query.records import Next, Unmatched, cite
from codeweft.query.source_text import Texts
from codeweft.store.graph.records import Node
from codeweft.workspace.discovery.scan import why_skipped
from codeweft_model.graph import DATA_KINDS, RESOURCE_KINDS, TYPE_KINDS

_MAX_CANDIDATES = 12
_MAX_NEAR_MISSES = 6
_MAX_PARTS = 12
_MAX_READ = 50  # declarations
_OUTSIDE_SOURCES = 2
_AT_LINE = re.compile(r"(.+?)(?::|#L)(\d{1,9})(?:[:-]L?\d+)?")
_FRAME = re.compile(r"""[\s("]([^\s()"]{1,400}\.\w+)(?::|:line |", line )(\d{1,9})""")
_IN_FILE = re.compile(r"(.+?\.\w+)(?:#|::?)(.+)")
_SEPARATOR = re.compile(r"::|->|[./:\\]|(?<=\w)#")
_ARGUMENTS = r"(?<=\w)\(.*|[(*)`]"
_PREFIX = r"^(?:external:|at |def |class |func |function |self\.|this\.)|\.prototype\b"
_COMPILED = re.compile(r"\.[cm]?tsx?$|(^|/)src/")
_BUILT = re.compile(r"^(?!(.*/)?src/)(.*/)?(build|cjs|esm?|lib|out)/.*\.([cm]?js|d\.[cm]?ts)$")
_NOISE = re.compile(f"{_ARGUMENTS}|{_PREFIX}")


def resolve(
    context: QueryContext, handle: str, external: bool = False, for_users: bool = False
) -> list[Node] | Folder | Unmatched:
    """Resolve a handle. A result of several nodes holds the overloads of one function.

    `for_users` lets an abstract method stand for its implementations, whose callers it includes.
    """
    text = handle.strip()
    path, named = relative_path(context, text), _by_name(context, text, external)
    found = (
        _by_place(context, text)
        or _by_resource(context, text, named)
        or _by_exact_name(context, text, named)
        or (routes.serving(context, text) if _may_be_url(context, text) else None)
        or folder_at(context, path)
        or (named if len(_parts(text)) == 1 else None)  # for a dotted name, try modules first
        or _by_module(context, text)
        or named
        or _by_package(context, text)
        or _by_name(context, text, external=True)
        or [node for node in context.graph.named(text) if node.kind == "section"]
        or _by_receiver(context, text)
        or _by_frame(context, text)
    )
    if isinstance(found, Folder):
        return found
    if found:
        return _choose(context, handle, _without_variants(context, found, for_users))
    if reason := why_skipped(skipped_files(context.graph), path):
        return Unmatched(handle, False, [], f"it was skipped: {reason}")
    if is_outside(path):
        return Unmatched(handle, False, [], f"it is outside the root, {context.root}")
    if os.path.lexists(os.path.join(context.root, path)):
        return Unmatched(handle, False, [], "it is ignored, or in no language that codeweft reads")
    return Unmatched(handle, False, [cite(node) for node in _near_misses(context, text)])


def next_after(unmatched: Unmatched) -> Next:
    if unmatched.not_indexed:
        return Next("outside", unmatched.not_indexed)
    if unmatched.ambiguous:
        return Next("clarify", "the handle is ambiguous; ask again with one of the ids")
    if unmatched.candidates:
        return Next("clarify", "the handle is unknown; ask again if one of these is meant")
    request = {"type": "lookup", "query": unmatched.handle}
    return Next("inspect", "nothing in the index has that name", request)


def _may_be_url(context: QueryContext, text: str) -> bool:
    """A text such as `/api/users` is a URL, unless a file or folder has that path."""
    return not os.path.lexists(os.path.join(context.root, text))


def _by_resource(context: QueryContext, text: str, named: list[Node]) -> list[Node]:
    """A table, a column or a setting by its whole name, which outranks that of a variable."""
    every = {*context.graph.named(text.rpartition(":")[2]), *context.graph.named(text), *named}
    found = [
        node
        for node in every
        if node.kind in RESOURCE_KINDS
        and text in (node.qualified, node.qualified.partition(":")[2])
    ]
    rivals = [
        node
        for node in named
        if text in (node.name, node.qualified) and node.kind not in DATA_KINDS | RESOURCE_KINDS
    ]
    return found and [*sorted(found, key=lambda node: node.id), *rivals]


def _by_exact_name(context: QueryContext, text: str, named: list[Node]) -> list[Node]:
    """Exact name matches. If all are tests, add the symbol that they are probably titled after."""
    exact = [node for node in named if text in (node.name, node.qualified)]
    if exact and all(node.is_test and node.name == text for node in exact):
        return [*named, *_named(context, _parts(text)[-1], external=False)]
    return exact and _with_inherited(context, text, exact)


def _by_place(context: QueryContext, text: str) -> list[Node]:
    """`app.py`, `app.py:120`, or `app.py#Flask.run`."""
    graph = context.graph
    if files := files_at(context, text):
        return files
    if at := _AT_LINE.fullmatch(text):
        files = [f for f in files_at(context, at[1]) if int(at[2]) <= (f.end_line or 0)]
        return [at_line(graph.in_file(file), int(at[2])) or file for file in files]
    if (within := _IN_FILE.fullmatch(text)) and (files := files_at(context, within[1])):
        every = (node for file in files for node in graph.in_file(file, resources=True))
        exact = [node for node in every if node.qualified == within[2]]
        exact = exact or [n for f in files for n in routes.extending(context, f, within[2])[:1]]
        paths = {file.path for file in files}
        return exact or [node for node in _named(context, within[2], False) if node.path in paths]
    return []


def _by_receiver(context: QueryContext, text: str) -> list[Node]:
    """Resolve an extension such as `String.slug`, by the receiver type in its declaration."""
    *owners, name = _parts(text)
    if not owners or context.snapshot:
        return []
    receiver = re.compile(rf"\b{re.escape(owners[-1].rstrip('?'))}(?:<.*>)?\??\.$")
    texts = Texts(context)

    def extends_it(node: Node) -> bool:
        line = "".join(texts.of(node).lines[(node.line or 1) - 1 : node.line])
        return bool(receiver.search(line[: (node.column or 1) - 1]))

    namesakes = (node for node in _named(context, name, external=False) if node.path)
    return [node for node in islice(namesakes, _MAX_READ) if extends_it(node)]


def _by_frame(context: QueryContext, text: str) -> list[Node]:
    """Resolve a stack frame by file and line. Names are tried earlier, as lines may be outdated."""
    frame = _FRAME.search(text)
    return _by_place(context, f"{frame[1]}:{frame[2]}") if frame else []


def at_line(symbols: list[Node], line: int) -> Node | None:
    """The symbol declared on a line, or else around it. `self.x = 1` belongs to its method."""
    around = [s for s in symbols if (s.first_line or 0) <= line <= (s.end_line or 0)]
    in_code = any(s.kind in ("method", "constructor") for s in around)
    around = [s for s in around if s.kind != "field" or not in_code]
    return min(around, key=lambda s: (s.line != line, s.lines), default=None)


def _parts(text: str) -> list[str]:
    parts = [part for part in _SEPARATOR.split(_NOISE.sub("", text)) if part]
    return parts[-_MAX_PARTS:] or [text]


def _by_name(context: QueryContext, text: str, external: bool) -> list[Node]:
    *owners, name = parts = _parts(text)
    found = _named(context, text, external)
    exact = [node for node in found if owners and f"{node.owner}.{node.name}" == ".".join(parts)]
    numbered = [node for node in context.graph.named(name.partition("~")[0]) if "~" in text]
    exact += [node for node in numbered if node.qualified.endswith(".".join(parts))]
    return _with_inherited(context, text, exact or found)


def _named(context: QueryContext, text: str, external: bool) -> list[Node]:
    """The symbols with exactly this name or, if there are none, with it in another case."""
    *owners, name = _parts(text)
    nodes = context.graph.named(name, external) + (
        context.graph.named(text) if text != name else []
    )
    nodes = [node for node in nodes if node.kind not in ("file", "package", "section")]

    def fitting(fold: Callable[[str], str]) -> list[Node]:
        return [
            node
            for node in nodes
            if fold(node.name) == fold(text)
            or (fold(node.name) == fold(name) and _is_within([*map(fold, owners)], node, fold))
        ]

    return fitting(str) or fitting(str.casefold)


def _is_within(owners: list[str], node: Node, fold: Callable[[str], str]) -> bool:
    """Whether the owners appear in this order in the node's path and qualified name.

    Any owner may be omitted, except a member's direct owner.
    """
    path = posixpath.splitext(node.path or "")[0].split("/")
    own = [fold(owner) for owner in _parts(node.qualified)[:-1]]
    if owners and own and owners[-1] != own[-1]:
        return False
    scopes = iter([*map(fold, path), *own])
    return all(owner in scopes for owner in owners)


def _with_inherited(context: QueryContext, text: str, declared: list[Node]) -> list[Node]:
    """Add inherited members: `Flask.route` is in a base, even if another `Flask` has its own."""
    *owners, name = _parts(text)
    members = [node for node in context.graph.named(name) if node.name == name] if owners else []
    if not set(members) - set(declared) or (declared and "~" in text):
        return declared
    types = [n for n in _by_name(context, ".".join(owners), external=False) if n.kind in TYPE_KINDS]
    if any(node.role == "source" for node in (*declared, *types)):
        types = [node for node in types if node.role == "source" or not declared]
    inherited = (
        member
        for each in types
        if not _declared_by(context, [each], declared)
        for member in _nearest(context, each, members)
    )
    return list(dict.fromkeys([*declared, *inherited]))


def _nearest(context: QueryContext, subtype: Node, members: list[Node]) -> list[Node]:
    levels = (
        _declared_by(context, bases, members) for bases in context.ancestors([subtype.number])
    )
    return next(filter(None, levels), [])


def _declared_by(context: QueryContext, types: list[Node], members: list[Node]) -> list[Node]:
    """The members that one of the types declares."""
    owners = {each.number for each in types}
    added = {link.target for link in context.graph.links_from(owners, ["contains"])}
    return [node for node in members if node.parent in owners or node.number in added]


def _by_module(context: QueryContext, text: str) -> list[Node] | Folder | None:
    """`flask.app`, or the end of a folder's path."""
    tail = "/" + "/".join(_parts(text))
    every = context.graph.files_under("")
    if files := [file for file in every if posixpath.splitext(f"/{file.id}")[0].endswith(tail)]:
        return files
    folders = folders_ending(context, tail)
    return folder_at(context, folders[0]) if len(folders) == 1 else None


def _by_package(context: QueryContext, text: str) -> list[Node] | Folder | None:
    """`shop.Cart`, `shop::Cart` or `example.com/shop/billing`, by the names of packages."""
    text = re.sub(r"::|\\", ".", text).lstrip(".")
    named = context.graph.packages_starting(text)
    for package, folder in dict.fromkeys((name, posixpath.dirname(path)) for name, path in named):
        rest = text[len(package) :]
        if rest[:1] in ("", "/") and (found := folder_at(context, (folder + rest).strip("/"))):
            return found
        nodes = _by_name(context, rest, external=False) if rest[:1] in (".", "/") else []
        inside = [n for n in nodes if not folder or n.id.startswith(f"{folder}/")]
        if inside:
            return [n for n in inside if posixpath.dirname(n.path or "") == folder] or inside
    return None


def _choose(context: QueryContext, handle: str, nodes: list[Node]) -> list[Node] | Unmatched:
    typed = "".join(handle[handle.rfind("(") :].split())
    nodes = [node for node in nodes if _has_parameters(node, typed)] or nodes
    nodes = without_copies(nodes)
    types = {node.qualified for node in nodes if node.kind in TYPE_KINDS}
    nodes = [node for node in nodes if node.kind != "constructor" or node.owner not in types]
    overloads: dict[str, list[Node]] = defaultdict(list)
    for node in _ranked(context, nodes):
        overloads[_without_types(node)].append(node)
    ranked = [first for first, *_ in overloads.values()]
    if len(ranked) > 1 and _priority(ranked[0]) >= min(_priority(ranked[1]), _OUTSIDE_SOURCES):
        context.cut("candidates", len(ranked) - _MAX_CANDIDATES, "add the owner or the file")
        return Unmatched(handle, True, [cite(node) for node in ranked[:_MAX_CANDIDATES]])
    if len(ranked) > 1:
        context.notes.append(f"{handle} also names {len(ranked) - 1} more, such as {ranked[1].id}")
    chosen = sorted(overloads[_without_types(ranked[0])], key=lambda node: node.line or 0)
    return context.nodes(node.number for node in chosen)


def _has_parameters(node: Node, typed: str) -> bool:
    """Whether the typed parameters match those in the node's id or signature."""
    if node.local_id.replace(" ", "") == node.name + typed:
        return True
    signature = "".join(node.signature.split())
    return _is_overload(node) and typed.endswith(")") and signature.startswith(typed)


def _without_variants(context: QueryContext, nodes: list[Node], of_abstract: bool) -> list[Node]:
    """Drop the definitions whose prototype, or else abstract method, is among the nodes.

    The one implementation of several interfaces stands for them all.
    """
    declared = [n.number for n in nodes if n.is_prototype or (of_abstract and n.is_abstract)]
    links = context.graph.links_from(declared, ["dispatches"])
    variants = {link.target for link in links}
    shared = [node for node in nodes if node.number in variants and node.role == "source"]
    if of_abstract and len(shared) == 1:
        bases = {link.source for link in links if link.target == shared[0].number}
        variants = bases if len(bases) > 1 else variants
    return [node for node in nodes if node.number not in variants] or nodes


def without_copies(nodes: list[Node]) -> list[Node]:
    """Drop build output, recognized by having the same file stem and name as a source symbol."""

    def origin(node: Node) -> tuple[str, str]:
        return posixpath.basename(node.path or "").partition(".")[0], node.qualified

    def may_be_built(node: Node) -> bool:
        return node.role == "generated" or bool(_BUILT.search(node.path or ""))

    compiled = {origin(n) for n in nodes if _COMPILED.search(n.path or "") and not may_be_built(n)}
    return [node for node in nodes if not (may_be_built(node) and origin(node) in compiled)]


def _is_overload(node: Node) -> bool:
    return node.local_id.startswith(f"{node.name}(")


def _without_types(node: Node) -> str:
    """The id that an overload shares with the others."""
    return node.id.removesuffix(node.local_id) + node.name if _is_overload(node) else node.id


def _priority(node: Node) -> int:
    """Lower is better. A handle resolves to a symbol that outranks all others of its name."""
    if node.kind in RESOURCE_KINDS:
        return _OUTSIDE_SOURCES if node.kind == "column" else 1
    if node.role != "source":
        return _OUTSIDE_SOURCES
    return 0 if node.kind in TYPE_KINDS and node.is_top_level else 1


def _ranked(context: QueryContext, nodes: list[Node]) -> list[Node]:
    """Sort by priority, then code before data, and then by use."""
    used = context.graph.dependants(node.number for node in nodes) if len(nodes) > 1 else {}

    def order(node: Node) -> tuple[int, bool, int]:
        return _priority(node), node.kind in DATA_KINDS, -used.get(node.number, 0)

    return sorted(dict.fromkeys(nodes), key=order)


def _near_misses(context: QueryContext, text: str) -> list[Node]:
    from difflib import get_close_matches

    graph, file = context.graph, posixpath.basename(text).partition(":")[0]
    nodes: list[Node] = []
    for name in dict.fromkeys([_parts(text)[-1][:200], file[:200]]):
        names = graph.names(len(name) * 2 // 3, len(name) * 3 // 2 + 1)
        for close in get_close_matches(name, names, _MAX_NEAR_MISSES, cutoff=0.75):
            nodes += _ranked(context, graph.named(close))[:3]
    return list(dict.fromkeys(nodes))[:_MAX_NEAR_MISSES]
