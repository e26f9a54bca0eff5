from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from codeweft_sitter.resolve.resolver import Resolver


class ResolverComponent:
    """One of the resolver's parts, which reach each other through it."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.memo = resolver.memo
        self.project = resolver.project
