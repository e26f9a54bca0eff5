"""Link a request whose URL a script reads from the page to the routes that templates put there."""

from collections import defaultdict
from collections.abc import Mapping

from msgspec import msgpack

from codeweft.index.join.requests import named_request_edges, request_edges
from codeweft.store.graph.endpoints import EndpointRow, Placed
from codeweft.store.graph.table import Row
from codeweft_model.endpoints import BY_ATTRIBUTE, Attribute

_ATTRIBUTE = msgpack.Decoder(Attribute)
_MAX_URLS = 4


def with_urls(uses: list[EndpointRow], attributes: list[EndpointRow]) -> list[EndpointRow]:
    """The requests to an attribute, once for each URL that it is given."""
    urls: dict[str, set[str]] = defaultdict(set)
    for row in attributes:
        urls[BY_ATTRIBUTE + _plain(row.key)].add(_ATTRIBUTE.decode(row.detail).url)
    given = ((use, urls.get(_plain(use.key), ())) for use in uses)
    return [use._replace(key=url) for use, each in given if len(each) <= _MAX_URLS for url in each]


def guessed_edges(
    uses: list[EndpointRow], routes: list[Placed], named: Mapping[str, list[Placed]]
) -> set[Row]:
    """Only the attribute's name ties a script to a template."""
    edges = *named_request_edges(uses, named), *request_edges(uses, routes)
    return {(*edge[:-2], "guess", "") for edge in edges}


def _plain(name: str) -> str:
    """Scripts spell `save-url` as `saveUrl`."""
    return name.replace("-", "").lower()
