from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from codeweft_sitter.resolve.resolver import Resolver


class Part:
    """One of the resolver's parts, which reach each other through it."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.memory = resolver.memory
        self.project = resolver.project
