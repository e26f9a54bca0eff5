"""`details`: a symbol's signature, members and relations; a file's or folder's outline."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from codeweft.notes.records import NoteTitle
from codeweft.notes.requests.titles import titles_about
from codeweft.query import handles
from codeweft.query.context import QueryContext
from codeweft.query.graph.name_matches import open_sites_for
from codeweft.query.graph.traversal import HIERARCHY, KINDS, Walk, with_members
from codeweft.query.paths import Folder
from codeweft.query.records import (
    Data,
    Next,
    Relation,
    Reply,
    Result,
    Symbol,
    Unmatched,
    cite,
    cite_folder,
)
from codeweft.query.summaries import Summary, summaries_of
from codeweft.store.graph.records import Link, Node
from codeweft_model.graph import CALLABLE_KINDS, DATA_KINDS, TYPE_KINDS, EdgeKind

T = TypeVar("T")
_Groups = dict[Node, list[Link]]

_HAVE_BODIES = CALLABLE_KINDS | {"property"}
_SCOPES = ("namespace", "module")
_MAX_KEY_SYMBOLS = 4


class Detail(Data, frozen=True):
    symbol: Symbol
    members: list[Symbol] = []  # a file's outline, or a folder's entries
    bases: list[Relation] = []
    implementers: list[Relation] = []
    uses: list[Relation] = []  # for a file or folder, its imports
    used_by: list[Relation] = []


class Details(Result, frozen=True, tag="details"):
    items: list[Detail]
    unmatched: list[Unmatched] = []
    notes: list[NoteTitle] = []
    summaries: list[Summary] = []  # of the items, and then of their members


class DetailsOptions(NamedTuple):
    neighbors: bool
    neighbor_limit: int | None
    member_limit: int | None
    dependency_limit: int | None
    external: bool


def details(context: QueryContext, asked: Sequence[str], options: DetailsOptions) -> Reply[Details]:
    items, unmatched, places = [], [], list[Node | Folder]()
    describer = _Describer(context, options)
    for handle in dict.fromkeys(asked):
        found = handles.resolve(context, handle, options.external)
        if isinstance(found, Unmatched):
            unmatched.append(found)
        elif isinstance(found, Folder):
            items.append(describer.folder(found))
            places.append(found)
        else:
            items += (describer.file(n) if n.kind == "file" else describer.symbol(n) for n in found)
            places += found
    answered = Next("answer", "a source request gives the bodies")
    step = handles.next_after(unmatched[0]) if unmatched else answered
    symbols = [item.symbol for item in items] + [m for item in items for m in item.members]
    summaries = summaries_of(context, (symbol.id for symbol in symbols))
    notes = titles_about(context, places, True)
    return context.reply(Details(items, unmatched, notes, summaries), step)


class _Describer:
    def __init__(self, context: QueryContext, options: DetailsOptions) -> None:
        self._context = context
        self._graph = context.graph
        self._options = options

    def symbol(self, node: Node) -> Detail:
        context, graph, number = self._context, self._graph, [node.number]
        inside = with_members(context, node)[1:]
        members = [m for m in inside if m.qualified == f"{node.qualified}.{m.local_id}"]
        members = [m for m in members if m.kind != "function" or node.kind not in _HAVE_BODIES]
        bases = context.by_end(graph.links_from(number, HIERARCHY), forward=True)
        below = context.by_end(graph.links_to(number, HIERARCHY), forward=False)
        below |= context.by_end(graph.links_from(number, ["dispatches"]), forward=True)
        uses: _Groups = {}
        users: _Groups = {}
        if self._options.neighbors:
            uses = Walk(context, True, "all", self._options.external).neighbours(node)
            users = Walk(context, False, "all").neighbours(node)
            context.unresolved += len(open_sites_for(context, [node]))
        for related in (node, *bases, *below):
            uses.pop(related, None)
            users.pop(related, None)
        return Detail(
            cite(node),
            self._members(members),
            [context.relation(base, links) for base, links in bases.items()],
            self._users(below, "implementers"),
            self._uses(uses),
            self._users(users, "users"),
        )

    def file(self, file: Node) -> Detail:
        """A file's outline, with what it declares or re-exports for others, as a header does."""
        outline, hidden = [], set()
        for node in self._graph.in_file(file):  # in source order, so outer symbols come first
            if node.parent not in hidden or node.is_test:
                outline.append(node)
                outline += self._elsewhere(node, "contains") if node.kind in TYPE_KINDS else []
            if node.parent in hidden or node.kind in _HAVE_BODIES:
                hidden.add(node.number)
        outline = list(dict.fromkeys(outline + self._elsewhere(file, "exports")))
        return self._place(cite(file), self._members(outline), [file])

    def _elsewhere(self, node: Node, kind: EdgeKind) -> list[Node]:
        targets = self._context.by_end(self._graph.links_from([node.number], [kind]), forward=True)
        return [
            target
            for target in targets
            if target.path not in (None, node.path) and target.kind != "file"
        ]

    def folder(self, folder: Folder) -> Detail:
        """A folder's subfolders, and then each file followed by its key symbols."""
        own, inner = [], Counter[str]()
        for file in folder.files:
            name, slash, _ = (file.path or "")[len(folder.path) :].lstrip("/").partition("/")
            if slash:
                inner[posixpath.join(folder.path, name)] += 1
            else:
                own.append(file)
        own.sort(key=lambda file: file.role == "test")
        entries = [[cite_folder(path, count)] for path, count in inner.items()]
        entries += ([cite(node) for node in (file, *self._key_symbols(file))] for file in own)
        entries = self._limited(entries, self._options.member_limit, "members", "memberLimit")
        members = [symbol for entry in entries for symbol in entry]
        return self._place(cite_folder(folder.path, len(folder.files)), members, folder.files)

    def _key_symbols(self, file: Node) -> list[Node]:
        """A file's key symbols: large ones that other files use."""
        if file.role == "test":
            return []
        nodes = [node for node in self._graph.in_file(file) if node.kind not in _SCOPES]
        numbers = {node.number for node in nodes}
        outermost = [node for node in nodes if node.parent not in numbers]
        users = self._graph.users(node.number for node in outermost)
        outermost.sort(
            key=lambda n: (n.kind in DATA_KINDS, -(1 + users.get(n.number, 0)) * n.lines)
        )
        return sorted(outermost[:_MAX_KEY_SYMBOLS], key=lambda node: node.line or 0)

    def _place(self, symbol: Symbol, members: list[Symbol], files: list[Node]) -> Detail:
        """A file or folder, with its imports and the other files that refer to anything in it."""
        if not self._options.neighbors:
            return Detail(symbol, members)
        graph, inside = self._graph, {file.number for file in files}
        imports = [link for file in files for link in graph.links_in(file, ["imports"])]
        kinds = KINDS["all"] - {"dispatches", "implements"}
        references = [link for file in files for link in graph.links_into(file, kinds)]
        uses = self._by_file(imports, inside, forward=True)
        users = self._by_file(references, inside, forward=False)
        return Detail(symbol, members, uses=self._uses(uses), used_by=self._users(users, "users"))

    def _by_file(self, links: list[Link], inside: set[int], forward: bool) -> _Groups:
        """The other files, each with its first link; those with the most links come first."""
        groups: _Groups = defaultdict(list)
        for node, group in self._context.by_end(links, forward).items():
            home = self._context.node(node.file) if node.path else node
            if home.number not in inside and (self._options.external or not node.is_external):
                groups[home] += group
        ranked = sorted(groups, key=lambda home: -len(groups[home]))
        return {home: [min(groups[home], key=lambda link: link.site)] for home in ranked}

    def _members(self, members: list[Node]) -> list[Symbol]:
        """The members within the limit. Data and private members are dropped first."""
        ranked = sorted(members, key=lambda m: (m.kind in DATA_KINDS, not m.is_public))
        kept = set(self._limited(ranked, self._options.member_limit, "members", "memberLimit"))
        return [cite(member) for member in members if member in kept]

    def _uses(self, groups: _Groups) -> list[Relation]:
        nodes = sorted(groups, key=lambda node: node.kind in DATA_KINDS)
        limit = self._options.dependency_limit
        nodes = self._limited(nodes, limit, "dependencies", "dependencyLimit")
        return [self._context.relation(node, groups[node]) for node in nodes]

    def _users(self, groups: _Groups, what: str) -> list[Relation]:
        nodes = sorted(groups, key=lambda node: (node.role != "source", node.kind == "file"))
        nodes = self._limited(nodes, self._options.neighbor_limit, what, "neighborLimit")
        return [self._context.relation(node, groups[node]) for node in nodes]

    def _limited(self, items: list[T], limit: int | None, what: str, field: str) -> list[T]:
        if limit is not None:
            self._context.cut(what, len(items) - limit, f"raise {field}")
        return items[:limit]
