"""The records in a `lookup` reply."""

from codeweft.query.excerpts import Stretch
from codeweft.query.graph.switches import Switch
from codeweft.query.records import Data, Possible, Relation, Result, Symbol
from codeweft.query.testing.commands import Command
from codeweft.requests.lookup.passages import Passage

BUDGET, USUAL_HITS = 2_000, 10  # tokens, for that many hits


class Hit(Symbol, frozen=True, kw_only=True):
    score: float
    passage: Passage | None = None  # of prose or plain text, or the line with a message or key
    project: str = ""  # set only if there are several projects
    code: list[Stretch] = []  # its best lines, without their common indentation
    used_by: list[Possible] = []  # for a hit in plain text


class Neighbors(Data, frozen=True):
    """What a change to a hit may also concern."""

    of: str  # its id
    callers: list[Relation] = []
    more_callers: int = 0
    duplicates: list[Symbol] = []
    tests: list[Relation] = []
    test_commands: list[Command] = []
    switches: list[Switch] = []
    all_callers: bool = False  # no other line outside the tests may use it


class Lookup(Result, frozen=True, tag="lookup"):
    hits: list[Hit]
    suggestions: list[str] = []  # indexed names and words that are close to missing ones
    neighbors: Neighbors | None = None  # of the best hit
    other_neighbors: list[Neighbors] = []  # only the callers, of the next likely functions
