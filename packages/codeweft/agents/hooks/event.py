"""What a hook has to go on, and the form of what it has to say."""

from typing import NamedTuple

from msgspec import Struct

from codeweft.agents.hooks.payload import Payload
from codeweft.index.index import Index
from codeweft.query.context import QueryContext


class Occasion(Struct, frozen=True):
    payload: Payload
    index: Index
    context: QueryContext  # of a graph that is current
    edited: list[str]  # relative to the root


class Topic(NamedTuple):
    """Facts, not orders. A session hears each key once, and the title only with some line."""

    title: str
    lines: dict[str, str]  # by key, the most important first
