"""Lowering and resolving recurse, each within a limit of its own, but deeper than Python's."""

import sys

_FRAMES = 5_000


def allow_deep_recursion() -> None:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
