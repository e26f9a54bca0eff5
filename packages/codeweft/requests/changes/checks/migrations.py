"""The uses of a table or a column that a new migration drops or renames."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import msgpack

from codeweft.requests.changes.comparison import Comparison
from codeweft.requests.changes.declarations import Side
from codeweft.requests.changes.faults import Fault
from codeweft.store.graph.endpoints import EndpointRow, endpoints
from codeweft.store.graph.records import Node
from codeweft_model.endpoints import COLUMN, TABLE, Data

MIGRATION = re.compile(r"migrat|alembic|changelog", re.IGNORECASE)  # it names the old schema
_UNDO_FILE = re.compile(r"(?:\b|_)(?:down|undo|rollback|revert)(?:\b|_)[^/]*$|/U\d", re.IGNORECASE)
_SECTION = re.compile(
    r"(?:--\W*(?:goose|migrate|\W)*|\b(?:def|func|function|async|void|exports)[ .])"
    r"(up|down|rollback)",
    re.IGNORECASE,
)


class _Step(NamedTuple):
    name: str  # `table` or `table.column`
    is_drop: bool  # or else it declares the name
    path: str


def dropped_resources(comparison: Comparison) -> Iterator[Fault]:
    if not (paths := set(filter(MIGRATION.search, comparison.paths))):
        return
    before, after = comparison.before, comparison.after
    earlier = {step[:2] for step in _steps(before, paths)}
    last = {step.name: step for step in _steps(after, paths)}  # a table may be made again
    for node in after.graph.of_kinds([TABLE, COLUMN]):
        step = last.get(node.qualified.partition(":")[2].lower())
        if step and step.is_drop and step[:2] not in earlier:
            yield from _uses(after, node, f"dropped or renamed in {step.path}")


def _steps(side: Side, paths: set[str]) -> Iterator[_Step]:
    """What some migrations declare and drop on their way up, in order."""
    rows = (row for row in endpoints(side.graph, [TABLE, COLUMN]) if row.path in paths)
    for row in rows:
        data = msgpack.decode(row.detail, type=Data)
        is_step = data.is_drop or row.role == "provides"
        if is_step and row.file_role != "test" and not _undoes(side, row):
            yield _Step(".".join([*data.tables[:1], row.key]).lower(), data.is_drop, row.path)


def _undoes(side: Side, row: EndpointRow) -> bool:
    sections = _SECTION.findall("\n".join(side.texts.at(row.path).lines[: row.line]))
    return bool(_UNDO_FILE.search(row.path) or (sections and sections[-1].lower() != "up"))


def _uses(side: Side, resource: Node, why: str) -> Iterator[Fault]:
    """`SELECT *` reaches a column without naming it, and does not break."""
    name = re.compile(rf"\b{re.escape(resource.name.rpartition('.')[2])}\b", re.IGNORECASE)
    for link in side.graph.links_to([resource.number], ["accesses"]):
        if not MIGRATION.search(link.path) and name.search(side.line(link)):
            is_query = side.context.node(link.source).family is not None
            yield Fault(resource, why, link, is_query and link.basis != "guess")
