"""The records in a `changes` reply. They have their own module, as the rest is slow to import."""

from typing import Literal

from codeweft.query.graph.co_change import Companion, Owner
from codeweft.query.graph.switches import Switch
from codeweft.query.records import Data, Possible, Relation, Result, Step, Symbol
from codeweft.query.testing.commands import Command

How = Literal["added", "removed", "renamed", "moved", "signature", "body"]


class ChangedFile(Data, frozen=True):
    path: str
    status: Literal["added", "removed", "modified"]
    indexed: bool = False


class Change(Data, frozen=True):
    how: list[How]
    symbol: Symbol  # as it is or, if it is removed, as it was
    was: Symbol | None = None  # if its name, place or signature has changed
    test: bool = False
    dependants: int = 0  # direct ones, outside the tests
    reached: list[Step] = []


class Break(Data, frozen=True):
    """The sites that still refer to a symbol's old name or place, or that no longer fit it."""

    symbol: Symbol
    users: list[Relation]
    why: str = ""
    gone: bool = False  # `symbol` is as it was before the change


class Area(Data, frozen=True):
    name: str  # written by a model
    files: list[str]


class Changes(Result, frozen=True, tag="changes"):
    base: str
    head: str | None  # None for the working tree
    files: list[ChangedFile] = []
    changes: list[Change] = []
    broken: list[Break] = []
    possible: list[Possible] = []  # unresolved sites and text matches of a removed name
    switches: list[Switch] = []  # those with no arm for an added variant
    routes: list[Relation] = []
    tests: list[Relation] = []
    test_commands: list[Command] = []
    companions: list[Companion] = []
    owners: list[Owner] = []
    areas: list[Area] = []  # only from `blast --name`
