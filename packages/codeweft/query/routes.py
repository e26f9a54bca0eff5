"""Find routes by a request as a person types it, or by a name that lacks their prefix."""

import re

from codeweft.query.context import QueryContext
from codeweft.store.graph.records import Node
from codeweft_model.endpoints import ANY_METHOD
from codeweft_model.urls import PathIndex, allows, is_literal, segments

_REQUEST = re.compile(r"(?:([A-Za-z|]{3,}) +)?(?:https?://[^/\s]+)?(/[^\s?#~]*)(?:[?#~]\S*)?")


def serving(context: QueryContext, text: str) -> list[Node]:
    """The routes that best match `POST /api/users/7`. The method and the host are optional."""
    if not (asked := _REQUEST.fullmatch(text)):
        return []
    method, index = (asked[1] or ANY_METHOD).upper(), PathIndex[Node]()
    for route in context.graph.entries():
        served, _, path = route.name.partition(" ")
        if route.kind == "route" and path.startswith("/") and allows(served, method):
            index.add(path, route)
    found = [
        ((rank, route.name.endswith("/") != asked[2].endswith("/")), route)
        for rank, route in index.find(segments(asked[2]))
    ]
    best = min((order for order, _ in found), default=None)
    return [route for order, route in found if order == best]


def extending(context: QueryContext, file: Node, name: str) -> list[Node]:
    """The routes of a file that have this name but for a prefix, with the shortest first."""
    if not (asked := _REQUEST.fullmatch(name)) or not asked[1]:
        return []
    tail, methods = _shape(asked[2]), asked[1].split("|")
    found = []
    for route in context.graph.in_file(file):
        served, _, path = route.name.partition(" ")
        shape = _shape(path)
        is_same = shape[len(shape) - len(tail) :] == tail and any(
            allows(served, m) for m in methods
        )
        found += [route] * (route.kind == "route" and is_same)
    return sorted(found, key=lambda route: len(segments(route.name)))


def _shape(path: str) -> list[str]:
    return [each if is_literal(each) else "" for each in segments(path)]
