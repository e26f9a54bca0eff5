"""Make a node for each environment variable and config key, and link what reads or sets it."""

import re
from collections import defaultdict

from codeweft.index.join.resources import Resources, shared_folders
from codeweft.store.graph.endpoints import EndpointRow
from codeweft.store.graph.schema import TEXT


def join_settings(found: Resources, rows: list[EndpointRow]) -> None:
    by_key: dict[str, list[EndpointRow]] = defaultdict(list)
    for row in rows:
        by_key[_relaxed(row.key)].append(row)
    for ends in by_key.values():
        first = min(ends, key=_order)
        node = found.node(first, "setting", first.key)
        for row in ends:
            if row is not first or row.role == "uses":
                found.link(row, "accesses", node, writes=row.role == "provides")


def _relaxed(key: str) -> str:
    """`max-size` and `maxSize` are one key, and so are `A:B` and `A.B`. A variable is exact."""
    return re.sub("[-_]", "", key.replace(":", ".")).lower() if re.search("[.:]", key) else key


def _order(row: EndpointRow) -> tuple[bool, bool, int]:
    """A setting stands in the topmost config file that sets it, or else in a source."""
    return row.role != "provides", row.file_role not in ("source", TEXT), row.path.count("/")


def join_options(found: Resources, rows: list[EndpointRow]) -> None:
    """Link each use of a framework's settings to the variable of the nearest settings module."""
    providers: dict[str, list[EndpointRow]] = defaultdict(list)
    for row in rows:
        providers[row.key] += [row] * (row.role == "provides")
    for row in (row for row in rows if row.role == "uses"):
        visible = [p for p in providers[row.key] if p.file_role in ("source", row.file_role)]
        nearest = max((shared_folders(row.path, p.path) for p in visible), default=0)
        for each in visible:
            if shared_folders(row.path, each.path) == nearest:
                found.link(row, "accesses", each.symbol)
