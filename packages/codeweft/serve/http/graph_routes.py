"""The routes that read the graph."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from codeweft.query.records import Reply
from codeweft.render.reply import as_data
from codeweft.requests.reports.graph_data import FileGraph, SymbolGraph
from codeweft.requests.reports.stats import Stats
from codeweft.serve.http.guards.access import READ
from codeweft.serve.http.route import ANYONE, Given, InRoot, Json, Route, Service


class Health(Struct, frozen=True):
    status: Literal["ok"]


class Files(InRoot, frozen=True):
    everything: bool = False


class Symbols(InRoot, frozen=True):
    files: Annotated[list[str], Meta(max_length=200)]


async def healthz(service: Service, given: Given) -> Health:
    """Whether the server is up."""
    return Health("ok")


async def inspect(service: Service, given: Json) -> Json:
    """Answer the arguments of the tool `inspect_code_graph`, as `audit`, `next` and `result`."""
    return as_data(await service.tool.reply(given), service.max_bytes)


def stats(service: Service, given: InRoot) -> Stats:
    """What is indexed, by language and basis, and what was skipped."""
    return service.checkouts.get(given.root).stats()


def file_graph(service: Service, given: Files) -> Reply[FileGraph]:
    """Every file, and the edges between the sources or, with `everything`, between all."""
    return service.repository(given).file_graph(everything=given.everything)


def symbol_graph(service: Service, given: Symbols) -> Reply[SymbolGraph]:
    """The symbols of some files, and the edges that leave or reach them."""
    return service.repository(given).symbol_graph(given.files)


ROUTES = [
    Route("GET", "/v1/healthz", ANYONE, healthz),
    Route("POST", "/v1/inspect", READ, inspect),
    Route("GET", "/v1/stats", READ, stats),
    Route("GET", "/v1/graph", READ, file_graph),
    Route("POST", "/v1/graph/symbols", READ, symbol_graph),
]
