"""Add up the prefixes of each route's mounts, and make a node for each method and full path."""

import re
import zlib
from collections import Counter, defaultdict

from msgspec import msgpack

from codeweft.store.graph.endpoints import DerivedNode, EndpointRow, Placed
from codeweft.store.graph.schema import ENTRY, node_number
from codeweft.store.graph.table import Row
from codeweft_model.endpoints import UNKNOWN_PART, Mount, Route, is_parameter

_MAX_PATHS = 16  # of one router
_MAX_NAME = 200
_ROUTE, _MOUNT = msgpack.Decoder(Route), msgpack.Decoder(Mount)

_Prefixed = tuple[str, str]  # the outermost router, and the prefix below it


class _Mounts:
    def __init__(self, rows: list[EndpointRow]) -> None:
        self._of: dict[str, list[tuple[Mount, str]]] = defaultdict(list)
        self._prefixes: dict[str, list[_Prefixed]] = {}
        self.with_unknown: set[str] = set()  # the frameworks that mount something unknown
        for row in rows:
            mount = _MOUNT.decode(row.detail)
            if mount.child:
                self._of[mount.child].append((mount, row.key))
            else:
                self.with_unknown.add(mount.framework)

    def names(self, route: Route) -> set[str]:
        mounts = self._of.get(route.router, ())
        return {mount.name + route.name for mount, _ in mounts} or {route.name}

    def prefixes(self, router: str) -> list[_Prefixed]:
        if router not in self._prefixes:
            self._prefixes[router] = []  # a router that is mounted within itself adds nothing
            self._prefixes[router] = self._find_prefixes(router)
        return self._prefixes[router]

    def _find_prefixes(self, router: str) -> list[_Prefixed]:
        every = self._of.get(router, [])
        own = [prefix for mount, prefix in every if mount.mode == "own"] or [""]
        outer = [e for e in every if e[0].mode != "own" and e[0].parent != router]
        outer = [e for e in outer if e[0].mode != "default"] or outer
        found = [
            (root, above + prefix + last)
            for mount, prefix in outer[:_MAX_PATHS]
            for root, above in self.prefixes(mount.parent)
            for last in ([""] if mount.mode == "replaces" else own)
        ]
        found = list(dict.fromkeys(found))[:_MAX_PATHS]
        rooted = [each for each in found if not is_parameter(each[0])]
        known = [each for each in rooted if UNKNOWN_PART not in each[1]]  # a setting's default
        return known or rooted or found or [(router, last) for last in own]


class RouteTable:
    def __init__(self, routes: list[EndpointRow], mounts: list[EndpointRow]) -> None:
        self.nodes: list[DerivedNode] = []
        self.edges: list[Row] = []
        self.named: dict[str, list[Placed]] = defaultdict(list)
        # Where a test mounts a router is no part of the application's paths.
        self._in_tests = _Mounts(mounts)
        self._in_sources = _Mounts([row for row in mounts if row.file_role != "test"])
        self._numbers: dict[tuple[int, str, str], int] = {}  # by file, application and name
        self._names: Counter[tuple[int, str]] = Counter()
        self._anchors: set[int] = set()
        decoded = [(row, _ROUTE.decode(row.detail)) for row in routes]
        for row, route in decoded:
            for name, root in self._names_of(row, route).items():
                self._add(row, route, root, name)
        for row, route in decoded:
            if route.anchor and node_number(row.file, route.anchor) not in self._anchors:
                self._add_function(row, route)

    def _names_of(self, row: EndpointRow, route: Route) -> dict[str, str]:
        """Each name that a route has, with the outermost router that serves it."""
        mounts = self._in_tests if row.file_role == "test" else self._in_sources
        found = {}
        for root, prefix in mounts.prefixes(route.router):
            if is_parameter(root) and route.router_kind == "untyped":
                continue
            may_be_mounted = root == route.router and route.framework in mounts.with_unknown
            is_partial = route.router_kind == "router" and (is_parameter(root) or may_be_mounted)
            path = re.sub("//+", "/", f"/{UNKNOWN_PART * is_partial}/{prefix}{row.key}")
            found[f"{route.method} {path}"[:_MAX_NAME]] = root
        return found

    def _add(self, row: EndpointRow, route: Route, root: str, name: str) -> None:
        """The first route of an inline handler owns its calls. Any other leads to that route."""
        anchor = node_number(row.file, route.anchor) if route.anchor else 0
        owns = bool(anchor) and anchor not in self._anchors
        number = self._numbers.get((row.file, root, name))
        if number is None or owns:
            qualified = self._unique(row.file, name)
            number = anchor if owns else node_number(row.file, zlib.crc32(qualified.encode()))
            self._numbers[row.file, root, name] = number
            self._anchors.add(anchor)
            place = row.line, row.column, route.end_line if owns else row.line
            self.nodes.append(DerivedNode(number, "route", name, qualified, *place, ENTRY))
        for each in self._in_tests.names(route) if route.name else ():
            self.named[each].append(Placed(number, name, row.path, row.file_role, row.line))
        if (handler := row.symbol or anchor) and handler != number:
            at = row.file, row.line, row.column
            self.edges.append((*at, "handles", number, handler, "static", ""))

    def _add_function(self, row: EndpointRow, route: Route) -> None:
        """No router is passed to its parameter, but the function's calls still need an owner."""
        number, name = node_number(row.file, route.anchor), f"callback for {row.key or '/'}"
        self._anchors.add(number)
        place = row.line, row.column, route.end_line
        self.nodes.append(
            DerivedNode(number, "function", name, self._unique(row.file, name), *place)
        )

    def _unique(self, file: int, name: str) -> str:
        self._names[file, name] += 1
        return name if (count := self._names[file, name]) == 1 else f"{name}~{count}"
