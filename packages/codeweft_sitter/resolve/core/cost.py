"""The cost of passing a value as a type, by which overloads are ranked."""

from typing import NamedTuple

NEVER = 10_000  # the cost of a value that cannot be passed


class Cost(NamedTuple):
    """A range, because the types may be only partly known."""

    least: int
    most: int

    @property
    def is_sure(self) -> bool:
        return self.most < NEVER
