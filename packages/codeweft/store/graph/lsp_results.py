"""Language server results, stored separately from the edges that are derived from them."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable

import msgspec
from msgspec import Struct

from codeweft.store.graph.schema import ANSWERS, node_range
from codeweft_model.graph import Address

# A line relative to the start of a declaration, and a column. Moving the declaration keeps it.
Offset = tuple[int, int]


class DeclarationResults(Struct, array_like=True):
    """A server's results for the references in one declaration."""

    text: str  # a digest of its lines
    sites: dict[Offset, list[Address] | None] = {}  # empty if external, None if unknown
    implementations: list[Address] | None = None  # if they were asked for
    names: set[str] = set()  # that the results depend on, even if its text lacks them

    @property
    def has_targets(self) -> bool:
        return bool(self.implementations) or any(each is not None for each in self.sites.values())

    def targets(self) -> set[Address]:
        return {at for found in (*self.sites.values(), self.implementations) for at in found or ()}


class Retired(Struct, array_like=True):
    """Results that an edit invalidated. They return if the edit is undone."""

    key: int  # of their declaration
    results: DeclarationResults
    source: str | None  # the digest of their own file when they last applied
    # The edited files' earlier digests. Empty if the results' own text or targets show an undo.
    digests: dict[str, str | None]


class Terms(Struct, frozen=True, array_like=True):
    """Which server was asked, and with which options."""

    server: str
    every_site: bool
    is_trusted: bool
    environment: str = ""  # the server's fingerprint; unknown for a snapshot's results


class FileResults(Struct, array_like=True):
    terms: Terms
    declarations: dict[int, DeclarationResults] = {}  # by the declaration's key
    retired: list[Retired] = []  # oldest first
    outline: str = ""  # a digest of the text that can affect types in other declarations
    is_confirmed: bool = True


class Answers:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute

    def exist(self) -> bool:
        return self._run("SELECT 1 FROM answers LIMIT 1").fetchone() is not None

    def whole(self) -> dict[int, Terms]:
        """The files that need no more requests to a server."""
        rows = self._run("SELECT file, terms FROM answers WHERE is_whole")
        return {file: msgspec.msgpack.decode(terms, type=Terms) for file, terms in rows}

    def of(self, files: Iterable[int]) -> dict[int, FileResults]:
        query = """
            SELECT file, terms, declarations, retired, outline, is_confirmed
            FROM answers JOIN json_each(?) ON file = value"""
        decode = msgspec.msgpack.decode
        return {
            file: FileResults(
                decode(terms, type=Terms),
                decode(declared, type=dict[int, DeclarationResults]),
                decode(retired, type=list[Retired]),
                outline,
                bool(is_confirmed),
            )
            for file, terms, declared, retired, outline, is_confirmed in self._run(
                query, (json.dumps(list(files)),)
            )
        }

    def retired(self) -> dict[int, list[Retired]]:
        rows = self._run("SELECT file, retired FROM answers WHERE length(retired) > 1")
        return {file: msgspec.msgpack.decode(each, type=list[Retired]) for file, each in rows}

    def unconfirmed(self, paths: Iterable[str]) -> set[str]:
        query = """
            SELECT path FROM answers JOIN files ON id = file
            WHERE NOT is_confirmed AND path IN (SELECT value FROM json_each(?))"""
        return {path for (path,) in self._run(query, (json.dumps(list(paths)),))}

    def unconfirm(self, files: Iterable[int]) -> None:
        query = """
            UPDATE answers SET is_whole = 0, is_confirmed = 0
            WHERE is_confirmed AND file IN (SELECT value FROM json_each(?))"""
        self._run(query, (json.dumps(list(files)),))

    def reopen_users_of(self, names: Iterable[str]) -> None:
        """Which references are asked about depends on how many symbols have their name."""
        query = """
            UPDATE answers SET is_whole = 0 WHERE is_whole AND file IN (
                SELECT e.file FROM json_each(?) j JOIN nodes n ON n.name = j.value COLLATE NOCASE
                JOIN edges e ON e.target = n.id)"""
        self._run(query, (json.dumps(list(names)),))

    def users(self, file: int) -> set[int]:
        """The files with an edge into a file."""
        query = "SELECT DISTINCT file FROM edges WHERE target BETWEEN ? AND ?"
        return {user for (user,) in self._run(query, node_range(file))}

    def targets_by_site(self, file: int) -> dict[tuple[int, int], dict[int, str]]:
        """The basis of each target that is no guess, by line and column."""
        found: dict[tuple[int, int], dict[int, str]] = defaultdict(dict)
        query = "SELECT line, col, target, basis FROM edges WHERE file = ? AND basis != 'guess'"
        for line, column, target, basis in self._run(query, (file,)):
            found[line, column][target] = basis
        return found

    def put(self, file: int, results: FileResults, is_whole: bool) -> None:
        parts = map(msgspec.msgpack.encode, (results.terms, results.declarations, results.retired))
        self._run(ANSWERS.insert, (file, is_whole, results.is_confirmed, results.outline, *parts))

    def forget(self, file: int) -> None:
        self._run("DELETE FROM answers WHERE file = ?", (file,))

    def open_types(self) -> set[int]:
        """The types with a subtype that was guessed, or found only by a server."""
        query = """
            SELECT n.id FROM nodes n WHERE n.kind IN ('class', 'interface') AND EXISTS (
                SELECT 1 FROM edges WHERE target = n.id
                AND kind IN ('extends', 'implements') AND basis != 'static')"""
        return {node for (node,) in self._run(query)}

    def static_implementations(self, method: int) -> set[int]:
        query = """
            SELECT target FROM edges
            WHERE source = ? AND kind = 'dispatches' AND basis = 'static'"""
        return {node for (node,) in self._run(query, (method,))}
