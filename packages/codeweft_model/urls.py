"""Match a request's path against the path of a route, in any framework's syntax."""

import re
from collections.abc import Iterator
from typing import Generic, TypeVar

from codeweft_model.endpoints import ANY_METHOD, UNKNOWN_PART

T = TypeVar("T")

_PARAMETER = re.compile(r"\{[^/]*\}|<[^>]*>|\[+[^]]*\]+|(?<![\w>}])[:*]\w*(?:\([^)]*\)|\{.*\})?\??")
_REST = re.compile(r"\*\w*|\{\*+\w*\}|\{\w*(\.\.\.|:path|:\.[*+])\}|<path:\w+>|\[+\.\.\.\w+\]+")
_OPTIONAL = re.compile(r"\(([/.][^()]{0,40})\)(?=[^(]*(\([^(]*){0,3}$)")  # as in `/books(/:page)`
_DIGITS = re.compile(r"<int:|:(int|long|\[0-9\]|\\+d)")
_UUID = re.compile(r"<uuid:|:(uuid|guid)")

Rank = tuple[int, ...]  # a lower one is a closer match


def allows(served: str, sent: str) -> bool:
    """Whether a route of one method can serve a request of another."""
    is_open = served in (ANY_METHOD, UNKNOWN_PART) or sent in (ANY_METHOD, UNKNOWN_PART)
    return is_open or served == sent or (served, sent) == ("GET", "HEAD")


def segments(path: str) -> list[str]:
    return [each for each in path.removesuffix("{$}").split("/") if each]


def is_literal(segment: str) -> bool:
    return UNKNOWN_PART not in segment and not _PARAMETER.search(segment)


class PathIndex(Generic[T]):
    """A tree of routes by the segments of their paths."""

    def __init__(self) -> None:
        self._literals: dict[str, PathIndex[T]] = {}
        self._patterns: dict[str, PathIndex[T]] = {}
        self._rest: list[T] = []
        self._here: list[T] = []

    def add(self, path: str, route: T) -> None:
        if optional := _OPTIONAL.search(path):
            before, after = path[: optional.start()], path[optional.end() :]
            self.add(before + after, route)
            self.add(before + optional[1] + after, route)
            return
        node, parts = self, segments(path)
        for count, segment in enumerate(parts, 1):
            if count == len(parts) and _REST.fullmatch(segment):
                node._rest.append(route)
                return
            if is_literal(segment):
                node = node._literals.setdefault(segment.lower(), PathIndex())
            else:
                node = node._patterns.setdefault(_pattern(segment), PathIndex())
        node._here.append(route)

    def find(self, parts: list[str], rank: Rank = ()) -> Iterator[tuple[Rank, T]]:
        """An unknown or placeholder segment matches only a parameter."""
        if not parts:
            yield from ((rank, route) for route in self._here)
            return
        first, *others = parts
        if literal := self._literals.get(first.lower()):
            yield from literal.find(others, (*rank, 0))
        given = _PARAMETER.sub(UNKNOWN_PART, first) if first[0] in "{:<[" else first
        for pattern, node in self._patterns.items():
            if re.fullmatch(pattern, given):
                yield from node.find(others, (*rank, 2 if pattern == ".+" else 1))
        yield from (((*rank, 3), route) for route in self._rest)

    def siblings(self, parts: list[str]) -> list[T]:
        """The routes that have one more literal segment than a literal path."""
        node = self
        for part in parts:
            node = node._literals.get(part.lower()) or PathIndex()
        return [route for child in node._literals.values() for route in child._here]


def _pattern(segment: str) -> str:
    if _DIGITS.search(segment):
        value = rf"[\d{UNKNOWN_PART}]+"
    else:
        value = rf"(?:[\da-fA-F-]{{32,36}}|.*{UNKNOWN_PART}.*)" if _UUID.search(segment) else ".+"
    return value.join(map(re.escape, _PARAMETER.split(segment.replace(UNKNOWN_PART, "{}"))))
