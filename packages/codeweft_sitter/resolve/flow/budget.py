"""Memoized queries with a limit on their number.

Nothing is remembered from one file to the next, so no result depends on the order of the files.
"""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

_MAX_DEPTH = 80

# The steps for each open site, by the size of a repository's summaries. A large repository gets
# fewer, or nearly every site would lead through most of its code.
MOST_STEPS, _FEWEST_STEPS, _SMALL_BYTES = 256, 4, 80_000


def steps_per_site(summary_bytes: int) -> int:
    """A power of two, so that few edits change it."""
    doublings = (summary_bytes // _SMALL_BYTES).bit_length()
    return max(_FEWEST_STEPS, MOST_STEPS >> 2 * doublings)


class OutOfStepsError(Exception):
    """The queries that finished are remembered, so another attempt gets further."""


class Budget:
    def __init__(self) -> None:
        self.steps = 0
        self.depth = 0
        self.results: dict[Hashable, Any] = {}


_Method = TypeVar("_Method", bound=Callable[..., tuple[Any, ...]])


def step(work: _Method) -> _Method:
    """Memoize a method of an object with a `budget`. Within a cycle, its result is empty."""

    @wraps(work)
    def ask(self: Any, *arguments: Hashable) -> Any:
        budget: Budget = self.budget
        results, key = budget.results, (work, arguments)
        found = results.get(key)
        if found is not None or budget.depth >= _MAX_DEPTH:
            return found or ()
        if budget.steps <= 0:
            raise OutOfStepsError
        budget.steps -= 1
        budget.depth += 1
        results[key] = ()
        try:
            found = work(self, *arguments)
        finally:
            budget.depth -= 1
            results[key] = found
        return found

    return cast(_Method, ask)
