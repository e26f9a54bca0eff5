"""`details`: a symbol's signature, members and relations; a file's or folder's outline."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from codeweft.query import handles
from codeweft.query.guesses import open_sites_for
from codeweft.query.inquiry import Inquiry
from codeweft.query.records import Data, Next, Relation, Reply, Result, Symbol, Unmatched, cite
from codeweft.query.walk import KINDS, Walk, with_members
from codeweft.store.graph import Link, Node
from codeweft_model.graph import CALLABLE_KINDS, DATA_KINDS, EdgeKind

T = TypeVar("T")

_HIERARCHY: tuple[EdgeKind, ...] = ("extends", "implements", "overrides")


class Detail(Data, frozen=True):
    symbol: Symbol
    members: list[Symbol] = []  # of a file, its outline; of a folder, its files and folders
    bases: list[Relation] = []
    implementers: list[Relation] = []
    uses: list[Relation] = []  # of a file or folder, its imports
    used_by: list[Relation] = []


class Details(Result, frozen=True, tag="details"):
    items: list[Detail]
    unmatched: list[Unmatched] = []


class DetailsOptions(NamedTuple):
    neighbors: bool
    neighbor_limit: int | None
    member_limit: int | None
    dependency_limit: int | None
    external: bool


def details(inquiry: Inquiry, asked: Sequence[str], options: DetailsOptions) -> Reply[Details]:
    items, unmatched = [], []
    describer = _Describer(inquiry, options)
    for handle in dict.fromkeys(asked):
        found = handles.resolve(inquiry, handle, options.external)
        if isinstance(found, Unmatched):
            unmatched.append(found)
        elif isinstance(found, handles.Folder):
            items.append(describer.folder(found))
        else:
            items.append(describer.file(found) if found.kind == "file" else describer.symbol(found))
    step = (
        handles.next_after(unmatched[0])
        if unmatched
        else Next("answer", "bodies are at the cited lines")
    )
    return inquiry.reply(Details(items, unmatched), step)


class _Describer:
    def __init__(self, inquiry: Inquiry, options: DetailsOptions) -> None:
        self._inquiry = inquiry
        self._graph = inquiry.graph
        self._options = options

    def symbol(self, node: Node) -> Detail:
        inquiry, graph, options = self._inquiry, self._graph, self._options
        depth = node.qualified.count(".") + 1
        members = [m for m in with_members(inquiry, node)[1:] if m.qualified.count(".") == depth]
        bases = inquiry.by_end(graph.links_from([node.number], _HIERARCHY), forward=True)
        below = inquiry.by_end(graph.links_to([node.number], _HIERARCHY), forward=False)
        below |= inquiry.by_end(graph.links_from([node.number], ["dispatches"]), forward=True)
        uses = users = dict[Node, list[Link]]()
        if options.neighbors:
            uses = Walk(inquiry, True, "all", options.external).neighbours(node)
            users = Walk(inquiry, False, "all").neighbours(node)
            inquiry.unresolved += len(open_sites_for(inquiry, [node]))
        related = {node, *bases, *below}
        return Detail(
            cite(node),
            self._members(members),
            self._relations(bases, None, "", ""),
            self._relations(below, options.neighbor_limit, "implementers", "neighborLimit"),
            self._uses({n: links for n, links in uses.items() if n not in related}),
            self._users({n: links for n, links in users.items() if n not in related}),
        )

    def file(self, file: Node) -> Detail:
        symbols = self._graph.in_file(file)
        bodies = {each.number for each in symbols if each.kind in CALLABLE_KINDS | {"property"}}
        hidden = set(bodies)
        for each in symbols:  # in the order of the text, so outer ones come first
            if each.parent in hidden:
                hidden.add(each.number)
        outline = [each for each in symbols if each.parent not in hidden]
        return Detail(cite(file), self._members(outline), [], [], *self._imports([file]))

    def folder(self, folder: handles.Folder) -> Detail:
        prefix = f"{folder.path}/" if folder.path else ""
        own = [file for file in folder.files if posixpath.dirname(file.path or "") == folder.path]
        inner = Counter(
            (f.path or "")[len(prefix) :].split("/")[0] for f in folder.files if f not in own
        )
        folders = [_package(f"{prefix}{name}/", count) for name, count in inner.items()]
        members = self._limited(
            folders + [cite(file) for file in own],
            self._options.member_limit,
            "members",
            "memberLimit",
        )
        return Detail(
            _package(prefix or "./", len(folder.files)),
            members,
            [],
            [],
            *self._imports(folder.files),
        )

    def _imports(self, files: list[Node]) -> tuple[list[Relation], list[Relation]]:
        """What some files import, and the other files that refer to anything in them."""
        inquiry, graph = self._inquiry, self._graph
        inside = {file.number for file in files}
        outward: dict[Node, list[Link]] = {}
        inward: dict[Node, list[Link]] = {}
        for file in files:
            links = [link for link in graph.links_in(file) if link.kind == "imports"]
            for node, group in inquiry.by_end(links, forward=True).items():
                home = inquiry.node(node.file) if node.path else node
                if home.number not in inside and (self._options.external or not node.is_external):
                    outward.setdefault(home, []).extend(group)
            links = graph.links_into(file, KINDS["all"] - {"dispatches", "implements"})
            for node, group in inquiry.by_end(links, forward=False).items():
                if node.file not in inside:
                    inward.setdefault(inquiry.node(node.file), []).extend(group)
        by_use = dict(sorted(inward.items(), key=lambda pair: -len(pair[1])))
        first = {node: [min(links, key=lambda link: link.line)] for node, links in by_use.items()}
        return self._uses({node: links[:1] for node, links in outward.items()}), self._users(first)

    def _members(self, members: list[Node]) -> list[Symbol]:
        """If some must go, private ones and data go first."""
        ranked = sorted(members, key=lambda m: (m.kind in DATA_KINDS, not m.is_public))
        kept = set(self._limited(ranked, self._options.member_limit, "members", "memberLimit"))
        return [cite(member) for member in members if member in kept]

    def _uses(self, groups: dict[Node, list[Link]]) -> list[Relation]:
        ranked = dict(sorted(groups.items(), key=lambda pair: pair[0].kind in DATA_KINDS))
        return self._relations(
            ranked, self._options.dependency_limit, "dependencies", "dependencyLimit"
        )

    def _users(self, groups: dict[Node, list[Link]]) -> list[Relation]:
        return self._relations(groups, self._options.neighbor_limit, "users", "neighborLimit")

    def _relations(
        self, groups: dict[Node, list[Link]], limit: int | None, what: str, field: str
    ) -> list[Relation]:
        nodes = self._limited(
            sorted(groups, key=lambda node: node.role == "test"), limit, what, field
        )
        return [self._inquiry.relation(node, groups[node]) for node in nodes]

    def _limited(self, items: list[T], limit: int | None, what: str, field: str) -> list[T]:
        if limit is not None:
            self._inquiry.cut(what, len(items) - limit, f"raise {field}")
        return items[:limit]


def _package(path: str, files: int) -> Symbol:
    return Symbol(path, path.rstrip("/").rpartition("/")[2], "package", path, doc=f"{files} files")
