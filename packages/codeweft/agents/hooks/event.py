"""The input of a hook's messages, and the form of their output."""

from typing import NamedTuple

from msgspec import Struct

from codeweft.agents.hooks.payload import Payload
from codeweft.index.index import Index
from codeweft.query.context import QueryContext


class HookEvent(Struct, frozen=True):
    payload: Payload
    index: Index
    context: QueryContext  # of a graph that is current
    edited: list[str]  # relative to the root


class Topic(NamedTuple):
    """Facts for the agent. Each key is sent once a session, and the title only if a line is."""

    title: str
    lines: dict[str, str]  # by key, the most important first
