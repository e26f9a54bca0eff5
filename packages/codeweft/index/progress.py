from collections.abc import Callable
from typing import NamedTuple


class Progress(NamedTuple):
    """The progress of one stage. `total` is 0 if it is unknown."""

    stage: str
    done: int = 0
    total: int = 0

    def __str__(self) -> str:
        return f"{self.stage}: {self.done:,} of {self.total:,} files" if self.total else self.stage


Report = Callable[[Progress], None]
