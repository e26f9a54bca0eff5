"""The uses of a table or a column that a new migration drops or renames."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec import msgpack

from codeweft.requests.changes.comparison import Comparison
from codeweft.requests.changes.declarations import Side
from codeweft.requests.changes.faults import Fault
from codeweft.store.graph.endpoints import endpoints
from codeweft.store.graph.records import Node
from codeweft_model.endpoints import COLUMN, TABLE, Data

MIGRATION = re.compile(r"migrat|alembic|changelog", re.IGNORECASE)  # it names the old schema
_DOWN = "down|undo|rollback|revert"
_UNDO_FILE = re.compile(rf"(?i:[._/-](?:{_DOWN})(?:\.\w+$|/))|/U\d")
_MAY_UNDO = re.compile(rf"(?:\b|_)(?:{_DOWN})(?:\b|_)[^/]*$", re.IGNORECASE)
# A comment that is only a heading, such as `-- +goose Down`, or a function such as `downgrade`.
_SECTION = re.compile(
    rf"^\s*(?:--|#)\W*+(?:(?:goose|migrate)\W+|create above / )?(up|{_DOWN}|drop below)"
    r"s?(?: migration)?\W*$"
    r"|(?:\b(?:def|fn|func|function|async|void|const|exports)[ .]|^\s*(?=\w+ ?[:(]))"
    rf"(up|{_DOWN})(?:grade|(?-i:(?<![A-Z])(?![a-z])))",
    re.IGNORECASE,
)
# A call that may make a table or a column, and does not start with a name in quotes.
_MAKES = re.compile(
    r"""(?:create|add_?(?:column|field)|rename|migrate|sync)\w*+(?!\(\s*["'`:])\s*[(<]""",
    re.IGNORECASE,
)

_Direction = Literal["up", "down", "unknown"]


class _Step(NamedTuple):
    name: str  # `table` or `table.column`
    is_drop: bool  # or else it declares the name
    path: str
    line: int
    column: int
    is_sure: bool  # that it is on the way up


def dropped_resources(comparison: Comparison) -> Iterator[Fault]:
    paths = {p for p in comparison.paths if MIGRATION.search(p) and not _UNDO_FILE.search(p)}
    if not paths:
        return
    before, after = comparison.before, comparison.after
    earlier = {step[:2] for step in _steps(before, paths)}
    steps = list(_steps(after, paths))
    last = {step.name: step for step in steps}  # a table may be made again
    for node in after.graph.boundaries([TABLE, COLUMN]):
        step = last.get(node.qualified.partition(":")[2].lower())
        if step and step.is_drop and step[:2] not in earlier:
            is_sure = step.is_sure and not _may_be_made_again(after, paths, steps, step)
            yield from _uses(after, node, step._replace(is_sure=is_sure))


def _may_be_made_again(side: Side, paths: set[str], steps: list[_Step], drop: _Step) -> bool:
    """Whether later code may bring it back in a way that is not read, as through an ORM."""
    name = drop.name.rpartition(".")[2]
    spelled = re.compile(rf"\b{re.escape(name)}\b", re.IGNORECASE)
    drops = {(s.path, s.line) for s in steps if s.is_drop and s != drop and spelled.search(s.name)}
    ordered = sorted(paths & side.graph.files().keys(), key=_in_number_order)
    for path in ordered[ordered.index(drop.path) :]:
        lines = zip(side.texts.at(path).code, _directions(side, path), strict=True)
        for number, (line, direction) in enumerate(lines, 1):
            if direction == "down" or (path == drop.path and number < drop.line):
                continue
            is_own = (path, number) == (drop.path, drop.line)
            rest = line[drop.column :].partition(";")[2] if is_own else line.partition("-- ")[0]
            if _MAKES.search(rest) or (spelled.search(rest) and (path, number) not in drops):
                return True
    return False


def _steps(side: Side, paths: set[str]) -> Iterator[_Step]:
    """What some migrations declare and drop on their way up, in order."""
    rows = [row for row in endpoints(side.graph, [TABLE, COLUMN]) if row.path in paths]
    directions = {
        path: dict(enumerate(_directions(side, path), 1)) for path in {row.path for row in rows}
    }
    for row in sorted(rows, key=lambda row: (_in_number_order(row.path), row.line, row.column)):
        data = msgpack.decode(row.detail, type=Data)
        direction = directions[row.path].get(row.line)
        is_step = data.is_drop or row.role == "provides"
        if is_step and row.file_role != "test" and direction != "down":
            name = ".".join([*data.tables[:1], row.key]).lower()
            yield _Step(name, data.is_drop, row.path, row.line, row.column, direction == "up")


def _in_number_order(path: str) -> str:
    """`V9` runs before `V10`."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path)


def _directions(side: Side, path: str) -> Iterator[_Direction]:
    """The direction of each line. Code may keep either in any string, unless a section says."""
    is_plain = path.lower().endswith(".sql") and not _MAY_UNDO.search(path)
    direction: _Direction = "up" if is_plain else "unknown"
    for line in side.texts.at(path).lines:
        if section := _SECTION.search(line):
            direction = "up" if (section[1] or section[2]).lower() == "up" else "down"
        yield direction


def _uses(side: Side, resource: Node, step: _Step) -> Iterator[Fault]:
    """`SELECT *` reaches a column without naming it, and does not break."""
    name = re.compile(rf"\b{re.escape(resource.name.rpartition('.')[2])}\b", re.IGNORECASE)
    why = f"dropped or renamed in {step.path}"
    for link in side.graph.links_to([resource.number], ["accesses"]):
        if not MIGRATION.search(link.path) and name.search(side.line(link)):
            is_query = side.context.node(link.source).family is not None
            yield Fault(resource, why, link, step.is_sure and is_query and link.basis != "guess")
