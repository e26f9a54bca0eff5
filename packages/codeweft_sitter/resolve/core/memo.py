"""Memoized, depth-limited queries that record what they read.

A result must not depend on which files were resolved before, or a refreshed graph would differ from
a cold one. So a result cut short by a cycle or the depth limit is provisional and is not shared
between files. A final result is reused only if recomputing it here would stay within the depth
limit.
"""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Protocol, TypeVar, cast

from msgspec import Struct

MAX_DEPTH = 200
_MAX_COPIED = 48  # a result with more reads than this stores them as one bundle


class MemoEntry(Struct):
    value: Any
    reads: set[int]
    height: int


class MemoTable:
    def __init__(self) -> None:
        self._shared: dict[Hashable, MemoEntry] = {}
        self._bundles: list[set[int]] = []  # a set of reads refers to a bundle as `~index`
        self.begin_file()

    def keys_read(self) -> set[int]:
        """Every key that resolving the current file has read."""
        found, pending = set(self.reads), [each for each in self.reads if each < 0]
        while pending:
            more = self._bundles[~pending.pop()] - found
            found |= more
            pending += (each for each in more if each < 0)
        return {each for each in found if each >= 0}

    def begin_file(self) -> None:
        self.reads: set[int] = set()
        self.scratch: dict[Any, Any] = {}  # a cache for the current query
        self.depth = self.deepest = 0
        self._final = self._shared
        self._is_provisional = False
        self._open: set[Hashable] = set()
        self._provisional: dict[Hashable, Any] = {}  # kept until the outermost query returns
        self._outermost: dict[Hashable, Any] = {}  # provisional results of outermost queries

    def cut(self) -> None:
        """Record that the depth limit was reached, and stop sharing results with other files."""
        self._is_provisional = True
        if self._final is self._shared:
            self._final = {}

    def ask(self, key: Hashable, work: Callable[..., Any], arguments: Any, fallback: Any) -> Any:
        if self._outermost or self._provisional:
            for provisional in (self._outermost, self._provisional):
                if key in provisional:
                    self._is_provisional = True
                    return provisional[key]
        answer = self._final.get(key)
        if answer is not None and (reach := self.depth + answer.height) <= MAX_DEPTH:
            self.reads |= answer.reads
            if reach > self.deepest:
                self.deepest = reach
            return answer.value
        if key in self._open:
            self._is_provisional = True
            return fallback
        if self.depth >= MAX_DEPTH:
            self.cut()
            return fallback
        return self._compute(key, work, arguments)

    def _compute(self, key: Hashable, work: Callable[..., Any], arguments: Any) -> Any:
        reads, scratch, deepest, was_provisional = (
            self.reads,
            self.scratch,
            self.deepest,
            self._is_provisional,
        )
        self.reads, self.scratch, self._is_provisional = set(), {}, False
        self.deepest = self.depth = self.depth + 1
        self._open.add(key)
        value = work(*arguments)
        self._open.remove(key)
        self.depth -= 1
        if len(self.reads) > _MAX_COPIED:
            self._bundles.append(self.reads)
            self.reads = {~(len(self._bundles) - 1)}
        if not self._is_provisional:
            self._final[key] = MemoEntry(value, self.reads, self.deepest - self.depth)
        elif self._open:
            self._provisional[key] = value
        else:
            self._outermost[key] = value
            self._provisional.clear()
        reads |= self.reads
        self.reads, self.scratch = reads, scratch
        self.deepest = max(deepest, self.deepest)
        self._is_provisional |= was_provisional
        return value


class HasMemo(Protocol):
    memo: MemoTable


Method = TypeVar("Method", bound=Callable[..., Any])


def memoized_query(fallback: object) -> Callable[[Method], Method]:
    """Memoize a function whose first argument has a `memo` table.

    `fallback` is the result when the query depends on itself.
    """

    def decorate(work: Method) -> Method:
        @wraps(work)
        def ask(*arguments: Any) -> Any:
            from_file: HasMemo = arguments[0]
            return from_file.memo.ask((work, arguments), work, arguments, fallback)

        return cast(Method, ask)

    return decorate
