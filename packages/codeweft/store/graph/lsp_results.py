"""Language server results, stored separately from the edges that are derived from them."""

import json
import sqlite3
from collections.abc import Iterable

import msgspec
from msgspec import Struct

from codeweft.store.graph.schema import ANSWERS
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


class Terms(Struct, frozen=True, array_like=True):
    """Which server was asked, and with which options."""

    server: str
    every_site: bool
    is_trusted: bool


class FileResults(Struct, array_like=True):
    terms: Terms
    declarations: dict[int, DeclarationResults] = {}  # by the declaration's key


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
        query = "SELECT file, terms, declarations FROM answers JOIN json_each(?) ON file = value"
        decode = msgspec.msgpack.decode
        return {
            file: FileResults(
                decode(terms, type=Terms), decode(declared, type=dict[int, DeclarationResults])
            )
            for file, terms, declared in self._run(query, (json.dumps(list(files)),))
        }

    def put(self, file: int, results: FileResults, is_whole: bool) -> None:
        parts = map(msgspec.msgpack.encode, (results.terms, results.declarations))
        self._run(ANSWERS.insert, (file, is_whole, *parts))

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
