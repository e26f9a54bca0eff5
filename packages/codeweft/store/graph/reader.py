"""Reading the graph."""

import json
from array import array
from collections.abc import Collection, Iterable, Iterator
from typing import Any, get_args

from codeweft.store.graph.records import Link, Node, OpenSite
from codeweft.store.graph.schema import (
    ENTRY,
    IS_BOUNDARY,
    KEY_BITS,
    PUBLIC,
    node_range,
)
from codeweft.store.graph.writer import IndexMetadata
from codeweft_model.graph import RESOURCE_KINDS, EdgeKind, NodeKind
from codeweft_model.positions import Position

Span = tuple[Position, Position]  # the second is just past its end

# A list as one parameter, since SQLite limits how many a statement has.
_ANY = "IN (SELECT value FROM json_each(?))"
# A node that no file owns stays in the table after its last edge is deleted.
_IS_USED = "EXISTS (SELECT 1 FROM edges WHERE target = n.id)"
_NODES = f"""
    SELECT n.id, n.parent, n.kind, n.name, n.qualified, f.path, n.line, n.col, n.first_line,
           n.end_line, coalesce(n.signature, ''), coalesce(n.doc, ''), coalesce(n.flags, 0),
           f.role, f.family
    FROM nodes n LEFT JOIN files f ON f.id = n.id >> {KEY_BITS}"""
_EDGES = """
    SELECT e.kind, e.source, e.target, f.path, e.line, e.col, e.basis, e.manner, f.server
    FROM edges e JOIN files f ON f.id = e.file"""
_SITES = """
    SELECT u.kind, u.source, u.name, u.spelling, f.path, u.line, u.col, f.role, f.family,
           u.may_guess AND NOT EXISTS (
               SELECT 1 FROM edges e WHERE (e.file, e.line, e.col) = (u.file, u.line, u.col)
               AND +e.step IS NOT NULL AND +e.kind = 'calls')
    FROM unresolved u JOIN files f ON f.id = u.file"""


class Graph(IndexMetadata):
    def rows(self, query: str, *parameters: object) -> Iterator[Any]:
        values = [
            json.dumps(list(p)) if isinstance(p, set | frozenset | list) else p for p in parameters
        ]
        return self.connection.execute(query, values)

    def _nodes(self, condition: str, *parameters: object) -> list[Node]:
        return [Node(*row) for row in self.rows(f"{_NODES} WHERE {condition}", *parameters)]

    # Nodes

    def nodes(self, numbers: Iterable[int]) -> dict[int, Node]:
        return {node.number: node for node in self._nodes(f"n.id {_ANY}", set(numbers))}

    def named(self, name: str, external: bool = False) -> list[Node]:
        """The nodes with this name, ignoring case."""
        owned = "n.id > 0" if not external else f"(n.id > 0 OR {_IS_USED})"
        return self._nodes(f"n.name = ? COLLATE NOCASE AND {owned} ORDER BY f.path, n.line", name)

    def overriding_nothing(self, names: set[str], kinds: Collection[NodeKind]) -> list[Node]:
        """The nodes with exactly these names that neither override nor implement anything."""
        condition = f"""n.name COLLATE NOCASE {_ANY} AND +n.name {_ANY} AND +n.kind {_ANY}
            AND NOT EXISTS (
                SELECT 1 FROM edges WHERE source = n.id AND +kind IN ('overrides', 'implements'))"""
        return self._nodes(condition, names, names, set(kinds))

    def boundaries(self, kinds: Collection[str]) -> list[Node]:
        """The routes, tables, columns or settings."""
        found = self._nodes(f"{IS_BOUNDARY} AND n.kind {_ANY}", set(kinds))
        return sorted(found, key=lambda node: node.number)

    def in_file(self, file: Node, resources: bool = False) -> list[Node]:
        """The file's symbols in source order, without the file's own node.

        Tables, columns and settings share their lines with other symbols, so they come on request.
        """
        low, high = node_range(file.number >> KEY_BITS)
        found = self._nodes("n.id > ? AND n.id <= ? ORDER BY n.line, n.col", low, high)
        return [node for node in found if resources or node.kind not in RESOURCE_KINDS]

    def file_nodes(
        self, condition: str = "1", *parameters: object, text: bool = False
    ) -> list[Node]:
        """With `text`, also the schemas, config files and templates that have nodes."""
        of_code = "" if text else "family IS NOT NULL AND"
        chosen = f"SELECT id << {KEY_BITS} FROM files WHERE {of_code} ({condition})"
        return self._nodes(f"n.id IN ({chosen}) ORDER BY f.path", *parameters)

    def files_at(self, paths: Iterable[str], text: bool = False) -> dict[str, Node]:
        return {file.id: file for file in self.file_nodes(f"path {_ANY}", set(paths), text=text)}

    def digest(self, file: Node) -> str:
        [(found,)] = self.rows("SELECT digest FROM files WHERE id = ?", file.number >> KEY_BITS)
        return str(found)

    def comments(self, file: Node) -> list[Span]:
        """The file's comments and docstrings, in source order."""
        [(packed,)] = self.rows("SELECT comments FROM nodes WHERE id = ?", file.number)
        numbers = array("I", packed or b"")
        positions = list(map(Position, numbers[::2], numbers[1::2]))
        return list(zip(positions[::2], positions[1::2], strict=True))

    def files_ending(self, suffix: str) -> list[Node]:
        ending = f"/{suffix}"
        paths = [path for path in self.stamps() if path == suffix or path.endswith(ending)]
        return self.file_nodes(f"path {_ANY}", paths, text=True)

    def files_under(self, folder: str) -> list[Node]:
        if not folder:
            return self.file_nodes()
        return self.file_nodes("path > ? AND path < ?", f"{folder}/", f"{folder}0")

    def packages_starting(self, text: str) -> list[tuple[str, str]]:
        """The package names that `text` starts with, longest first, each with its file."""
        query = """SELECT package, path FROM files WHERE package = substr(?, 1, length(package))
                   ORDER BY length(package) DESC, path"""
        return list(self.rows(query, text))

    def entries(self) -> list[Node]:
        return self._nodes("n.flags & ? ORDER BY f.path, n.line", ENTRY)

    def public_top_level(self) -> list[Node]:
        top_level = f"n.parent = f.id << {KEY_BITS} AND f.role = 'source'"
        return self._nodes(f"n.flags & ? AND {top_level} ORDER BY f.path, n.line", PUBLIC)

    def unowned(self) -> list[Node]:
        return self._nodes(f"n.id < 0 AND {_IS_USED} ORDER BY n.kind DESC, n.qualified")

    def names(self, shortest: int, longest: int) -> list[str]:
        query = "SELECT DISTINCT name FROM nodes WHERE id > 0 AND length(name) BETWEEN ? AND ?"
        return [name for (name,) in self.rows(query, shortest, longest)]

    # Edges

    def _links(self, condition: str, *parameters: object) -> list[Link]:
        order = "ORDER BY f.path, e.line, e.col"
        return [Link(*row) for row in self.rows(f"{_EDGES} WHERE {condition} {order}", *parameters)]

    def links_from(self, sources: Iterable[int], kinds: Collection[EdgeKind]) -> list[Link]:
        return self._links(f"e.source {_ANY} AND +e.kind {_ANY}", set(sources), set(kinds))

    def links_to(
        self, targets: Iterable[int], kinds: Collection[EdgeKind], without_role: str = ""
    ) -> list[Link]:
        condition = f"e.target {_ANY} AND +e.kind {_ANY} AND f.role != ?"
        return self._links(condition, set(targets), set(kinds), without_role)

    def links_into(self, file: Node, kinds: Collection[EdgeKind]) -> list[Link]:
        bounds = node_range(file.number >> KEY_BITS)
        return self._links(f"e.target BETWEEN ? AND ? AND +e.kind {_ANY}", *bounds, set(kinds))

    def links_in(self, file: Node, kinds: Collection[EdgeKind] = get_args(EdgeKind)) -> list[Link]:
        return self._links(f"e.file = ? AND +e.kind {_ANY}", file.number >> KEY_BITS, set(kinds))

    def links_on(self, file: Node, lines: set[int]) -> list[Link]:
        return self._links(f"e.file = ? AND e.line {_ANY}", file.number >> KEY_BITS, lines)

    def dependants(
        self, targets: Iterable[int], without: Collection[EdgeKind] = ()
    ) -> dict[int, int]:
        """How many symbols outside the tests refer to each, apart from some kinds of edge."""
        query = f"""
            SELECT target, count(DISTINCT source) FROM edges JOIN files f ON f.id = file
            WHERE target {_ANY} AND f.role != 'test' AND kind NOT {_ANY} GROUP BY target"""
        return dict(self.rows(query, set(targets), {"contains", *without}))

    def users(self, targets: Iterable[int]) -> dict[int, int]:
        """How many other files, tests included, refer to each."""
        query = f"""
            SELECT target, count(DISTINCT file) FROM edges
            WHERE target {_ANY} AND target >> {KEY_BITS} != file GROUP BY target"""
        return dict(self.rows(query, set(targets)))

    def callers_of_triggers(self) -> set[tuple[int, int, int]]:
        """The rows of the `callers` table."""
        return set(self.rows("SELECT source, target, caller FROM callers"))

    def followed_references(self, targets: Iterable[int]) -> set[tuple[int, int]]:
        """The source and target of each reference whose value was followed to a call."""
        query = f"SELECT source, target FROM followed WHERE target {_ANY}"
        return set(self.rows(query, set(targets)))

    # Unresolved references

    def _sites(self, condition: str, *parameters: object) -> list[OpenSite]:
        query = f"{_SITES} WHERE {condition} ORDER BY f.path, u.line, u.col"
        return [OpenSite(*row) for row in self.rows(query, *parameters)]

    def open_sites_named(self, names: Iterable[str]) -> list[OpenSite]:
        return self._sites(f"u.name {_ANY}", set(names))

    def guessable_sites(self, names: Iterable[str], roles: set[str | None]) -> list[OpenSite]:
        return self._sites(f"u.name {_ANY} AND u.may_guess AND +f.role {_ANY}", set(names), roles)

    def open_sites_from(self, sources: Collection[int], guessable: bool = False) -> list[OpenSite]:
        files = {source >> KEY_BITS for source in sources}
        only = "AND u.may_guess" if guessable else ""
        return self._sites(f"u.file {_ANY} AND u.source {_ANY} {only}", files, set(sources))

    def open_sites_in(self, file: Node) -> list[OpenSite]:
        return self._sites("u.file = ?", file.number >> KEY_BITS)

    # Counts

    def skipped(self) -> dict[str, str]:
        query = "SELECT path, skipped FROM files WHERE skipped IS NOT NULL ORDER BY path"
        return self.remembered(query, lambda: dict(self.rows(query)))

    def skipped_though_read(self) -> set[str]:
        """The files that were not parsed, but whose text is indexed unless it is binary."""
        query = "SELECT path FROM files WHERE skipped IS NOT NULL AND digest IS NOT NULL"
        return {path for (path,) in self.rows(query)}

    def with_errors(self) -> list[str]:
        query = "SELECT path FROM files WHERE has_errors ORDER BY path"
        return self.remembered(query, lambda: [path for (path,) in self.rows(query)])

    def is_empty(self) -> bool:
        return not next(self.rows("SELECT EXISTS (SELECT 1 FROM nodes WHERE id > 0)"))[0]

    def counts_by_language(self) -> Iterator[tuple[str, str, int]]:
        """Rows of a language, what is counted, and how many."""
        of_files = "FROM files WHERE family IS NOT NULL GROUP BY 1"
        return self.rows(f"""
            SELECT language, 'files', count(*) {of_files}
            UNION ALL SELECT language, 'with_errors', sum(has_errors) {of_files}
            UNION ALL SELECT language, 'symbols', count(*)
                FROM nodes n JOIN files f ON f.id = n.id >> {KEY_BITS}
                WHERE n.parent IS NOT NULL GROUP BY 1
            UNION ALL SELECT language, basis, count(*)
                FROM edges JOIN files ON id = file GROUP BY 1, 2
            UNION ALL SELECT language, 'unresolved', count(*)
                FROM unresolved JOIN files ON id = file GROUP BY 1""")
