"""Link each HTTP request to the route that serves its method and path."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import starmap
from typing import NamedTuple, TypeVar

from msgspec import msgpack

from codeweft.index.join.resources import shared_folders
from codeweft.store.graph.endpoints import EndpointRow, Placed
from codeweft.store.graph.table import Row
from codeweft_model.endpoints import BY_NAME, UNKNOWN_PART, Request
from codeweft_model.graph import Basis
from codeweft_model.urls import PathIndex, allows, is_literal, segments

_T = TypeVar("_T")
_REQUEST = msgpack.Decoder(Request)
_ORIGIN = re.compile(rf"(?:[\w{UNKNOWN_PART}]+:)?//([^/]*)")
# A host with no dot is a service's name. Any other public name belongs to a third party.
_OUR_HOST = re.compile(
    rf"[^.]*|[\d.:]+|.*{UNKNOWN_PART}(:\d+)?|.*\.(local|localhost|internal|svc|test)(:\d+)?"
)
_NAME = re.compile(rf"{BY_NAME}((?:[\w-]+[:.])*[\w-]+)")
_MAX_TARGETS = 4
_MAX_RIVALS = 5


class _Route(NamedTuple):
    number: int
    method: str
    path: str
    file: str
    role: str
    line: int


def request_edges(uses: list[EndpointRow], routes: list[Placed]) -> Iterator[Row]:
    matcher = _Matcher(routes) if uses else None
    found: dict[tuple[int, int, int, int, int], Basis] = {}
    for use in uses:
        targets, basis = matcher.match(use) if matcher else ([], "guess")
        for route in targets:
            edge = use.file, use.line, use.column, use.symbol, route.number
            found[edge] = "static" if found.get(edge) == "static" else basis
    for (file, line, column, source, target), basis in found.items():
        yield file, line, column, "requests", source, target, basis, ""


def with_bases(uses: list[EndpointRow], bases: list[EndpointRow]) -> Iterator[EndpointRow]:
    """Put the nearest base that its client is given before each URL."""
    of_client: dict[str, list[EndpointRow]] = defaultdict(list)
    for base in bases:
        of_client[_REQUEST.decode(base.detail).client].append(base)
    for use in uses:
        client = _REQUEST.decode(use.detail).client if bases and "//" not in use.key else ""
        given = of_client[client] if client else []
        nearest = _least(((-shared_folders(use.path, base.path),), base) for base in given)
        yield from [use._replace(key=f"{base.key}/{use.key}") for base in nearest] or [use]


def named_request_edges(
    uses: list[EndpointRow], named: Mapping[str, list[Placed]]
) -> Iterator[Row]:
    """A name such as `shop:cart` or `shop.cart` starts with the likely name of its folder."""
    sent = [(u, _REQUEST.decode(u.detail).method) for u in uses if u.key.startswith(BY_NAME)]
    with_method = {(use.symbol, use.key) for use, method in sent if method != UNKNOWN_PART}
    for use, method in sent:
        is_repeated = method == UNKNOWN_PART and (use.symbol, use.key) in with_method
        if not is_repeated and (spelled := _NAME.match(use.key)):
            whole = spelled[1]
            starts = [0, *(found.end() for found in re.finditer("[:.]", whole))]
            start = next((each for each in starts if whole[each:] in named), 0)
            space = re.split("[:.]", f":{whole[:start]}")[-2]
            every = (_route(*each) for each in named.get(whole[start:], ()))
            found = _least(
                ((space not in r.file, -shared_folders(use.path, r.file)), r)
                for r in every
                if allows(r.method, method) and _is_visible(r, use)
            )
            basis = "static" if len({route.file for route in found}) == 1 else "guess"
            if method == UNKNOWN_PART and len({route.method for route in found}) > 1:
                found, basis = [r for r in found if r.method == "GET"] or found, "guess"
            for route in found if len(found) <= _MAX_TARGETS else ():
                yield (
                    use.file,
                    use.line,
                    use.column,
                    "requests",
                    use.symbol,
                    route.number,
                    basis,
                    "",
                )


def _route(number: int, name: str, file: str, role: str, line: int) -> _Route:
    method, _, path = name.partition(" ")
    return _Route(number, method, path, file, role, line)


def _least(ranked: Iterable[tuple[tuple[object, ...], _T]]) -> list[_T]:
    every = list(ranked)
    best = min((order for order, _ in every), default=None)
    return [route for order, route in every if order == best]


class _Matcher:
    def __init__(self, routes: list[Placed]) -> None:
        self._whole: PathIndex[_Route] = PathIndex()
        self._tails: PathIndex[_Route] = PathIndex()  # each route without its first segments
        for route in starmap(_route, routes):
            # A setting that puts a whole application under a prefix is empty by default.
            parts = segments(route.path.removeprefix(f"/{UNKNOWN_PART}"))
            self._whole.add("/".join(parts), route)
            for start in range(1, min(len(parts), 4)):
                if is_literal(parts[start - 1]) and is_literal(parts[start]):
                    self._tails.add("/".join(parts[start:]), route)

    def match(self, use: EndpointRow) -> tuple[list[_Route], Basis]:
        method, url = _REQUEST.decode(use.detail).method, re.split("[?#]", use.key)[0]
        origin = _ORIGIN.match(url)
        if BY_NAME in url or (origin and not _OUR_HOST.fullmatch(origin[1])):
            return [], "guess"
        path = url[origin.end() :] if origin else url
        path = re.sub(r"^(\.\.?/)+", "", path)
        has_unknown_base = path.startswith(UNKNOWN_PART) or bool(
            origin and origin[1] == UNKNOWN_PART
        )
        is_relative = not (origin or has_unknown_base or path.startswith("/"))
        path = re.sub(rf"^[{UNKNOWN_PART}/]*{UNKNOWN_PART}", "", path)
        parts = segments(path)
        literals = sum(map(is_literal, parts))
        if not literals and (has_unknown_base or is_relative or parts):
            return [], "guess"
        found = self._best(self._whole, parts, method, use)
        if not found and parts and parts[-1].endswith(UNKNOWN_PART):  # perhaps a query string
            last = parts[-1].rstrip(UNKNOWN_PART)
            found = self._best(self._whole, [*parts[:-1], last], method, use) if last else []
        is_sure = method != UNKNOWN_PART and len({(r.file, r.path) for r in found}) == 1
        if UNKNOWN_PART in parts[-1:]:  # it may as well be the name of one of many routes
            rivals = (r for r in self._whole.siblings(parts[:-1]) if allows(r.method, method))
            is_sure &= len(list(rivals)) <= _MAX_RIVALS
        if has_unknown_base and literals < 2 and use.file_role != "test":
            # One word under an unknown host may be anyone's, and a server rarely calls itself.
            is_sure &= all(shared_folders(use.path, route.file) == 0 for route in found)
        if not (found and is_sure) and (has_unknown_base or is_relative):
            found, is_sure = found + self._best(self._tails, parts, method, use), False
        return (found if len(found) <= _MAX_TARGETS else []), "static" if is_sure else "guess"

    def _best(
        self, index: PathIndex[_Route], parts: list[str], method: str, use: EndpointRow
    ) -> list[_Route]:
        """Prefer the closest path, then the nearest file, the same last slash and method."""
        has_slash = re.split("[?#]", use.key)[0].endswith("/")
        ranked = [
            (
                (
                    route.file != use.path,
                    rank,
                    -shared_folders(use.path, route.file),
                    route.role != "source",
                    route.path.endswith("/") != has_slash,
                    route.method != method,
                    # Each test of a file may declare its own routes, just before it requests them.
                    (route.line > use.line, abs(use.line - route.line))
                    * (route.file == use.path and use.file_role == "test"),
                ),
                route,
            )
            for rank, route in index.find(parts)
            if allows(route.method, method) and _is_visible(route, use)
            if 0 in rank or not rank or use.file_role == "test"
        ]
        return _least(ranked)


def _is_visible(route: _Route, use: EndpointRow) -> bool:
    """A test's or an example's route serves only code of the same role near it."""
    if route.role not in ("test", "example") or route.file == use.path:
        return True
    folder = posixpath.dirname(route.file)
    if route.role == "example":
        return shared_folders(use.path, route.file) > 1 or use.path.startswith(folder)
    is_test_case = re.search(r"(^|/)test_|[._](test|spec)\.", route.file)
    return use.file_role == "test" and use.path.startswith(folder) and not is_test_case
