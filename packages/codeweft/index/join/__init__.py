"""Join the endpoints that framework rules found, and store the result as nodes and edges.

Each join reads all endpoints of its kinds and replaces what it stored before, so a refreshed
graph equals a cold one.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from codeweft.index.join.attributes import guessed_edges, with_urls
from codeweft.index.join.channels import join_channels
from codeweft.index.join.keys import callbacks, keyed_edges
from codeweft.index.join.requests import named_request_edges, request_edges, with_bases
from codeweft.index.join.resources import Resources
from codeweft.index.join.routes import RouteTable
from codeweft.index.join.settings import join_options, join_settings
from codeweft.index.join.tables import join_tables
from codeweft.index.join.templates import join_templates
from codeweft.store.graph.endpoints import (
    EndpointRow,
    derived_nodes,
    endpoint_kinds,
    endpoints,
    put_nodes,
)
from codeweft.store.graph.writer import Writer
from codeweft_model.endpoints import (
    ATTRIBUTE,
    BASE,
    CHANNEL,
    COLUMN,
    HTTP,
    MODEL,
    MOUNT,
    OPTION,
    PASSED_CHANNEL,
    RESOURCE,
    ROUTE,
    SETTING,
    TABLE,
)

_OF_ROUTES = {ROUTE, MOUNT, HTTP, BASE, ATTRIBUTE}


class OutdatedJoins:
    """Runs only the joins of the kinds of endpoints that the rewritten files had or have."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._kinds: set[str] = set()

    @contextmanager
    def rewriting(self, file: int) -> Iterator[None]:
        if self._writer.is_first:  # every join will run
            yield
            return
        self._kinds |= endpoint_kinds(self._writer, file)
        yield
        self._kinds |= endpoint_kinds(self._writer, file)

    def run(self) -> None:
        if self._writer.is_first:
            self._kinds = endpoint_kinds(self._writer)
        writer, others = self._writer, self._kinds - _OF_ROUTES - {OPTION}
        if self._kinds & _OF_ROUTES:
            _join_routes(writer, _by_kind(writer, _OF_ROUTES))
        if OPTION in self._kinds:
            found = Resources([])
            join_options(found, _by_kind(writer, {OPTION})[OPTION])
            writer.put_derived(OPTION, found.edges())
        if others:
            kinds = endpoint_kinds(writer) - _OF_ROUTES - {OPTION}
            _join_resources(writer, _by_kind(writer, kinds))


def _join_routes(writer: Writer, by_kind: dict[str, list[EndpointRow]]) -> None:
    table = RouteTable(by_kind[ROUTE], by_kind[MOUNT])
    put_nodes(writer, ROUTE, table.nodes)
    writer.put_derived(ROUTE, table.edges)
    writer.put_derived("names", named_request_edges(by_kind[HTTP], table.named))
    from_pages = with_urls(by_kind[HTTP], by_kind[ATTRIBUTE])
    routes = derived_nodes(writer, "route") if from_pages else []
    writer.put_derived(ATTRIBUTE, guessed_edges(from_pages, routes, table.named))
    _join_requests(writer, by_kind)


def _join_resources(writer: Writer, by_kind: dict[str, list[EndpointRow]]) -> None:
    found = Resources(by_kind[RESOURCE])
    join_tables(found, by_kind[TABLE], by_kind[COLUMN], by_kind[MODEL])
    join_settings(found, by_kind[SETTING])
    join_templates(found, by_kind)
    join_channels(found, by_kind[CHANNEL], by_kind[PASSED_CHANNEL])
    put_nodes(writer, "resources", [*found.nodes.values(), *callbacks(by_kind)])
    writer.put_derived("resources", found.edges())
    writer.put_derived("keys", keyed_edges(by_kind))


def join_repositories(writer: Writer) -> None:
    """Link the repositories of a merged index. Each has already joined its own routes."""
    by_kind = _by_kind(writer, endpoint_kinds(writer))
    _join_requests(writer, by_kind)
    writer.put_derived("keys", keyed_edges(by_kind))


def _join_requests(writer: Writer, by_kind: dict[str, list[EndpointRow]]) -> None:
    uses = list(with_bases(by_kind[HTTP], by_kind[BASE]))
    writer.put_derived(HTTP, request_edges(uses, derived_nodes(writer, "route")))


def _by_kind(writer: Writer, kinds: set[str]) -> dict[str, list[EndpointRow]]:
    found: dict[str, list[EndpointRow]] = defaultdict(list)
    for row in endpoints(writer, kinds):
        found[row.kind].append(row)
    return found
