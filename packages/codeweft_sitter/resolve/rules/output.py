"""The endpoints that rules find in one file, and the nodes for its inline handlers."""

import zlib
from collections import Counter

from msgspec import Struct, msgpack

from codeweft_model.endpoints import Anchors, Endpoint, Role, Span
from codeweft_model.facts import EXPORTS
from codeweft_model.graph import Address
from codeweft_sitter.resolve.core.source_file import SourceFile


class Output:
    def __init__(self, file: SourceFile) -> None:
        self.file = file
        self.endpoints: dict[Endpoint, None] = {}
        self._anchors: dict[Span, int] = {}
        self._names: Counter[str] = Counter()

    def add(
        self,
        kind: str,
        key: str,
        role: Role,
        symbol: Address | None,
        position: tuple[int, int],
        detail: Struct | None = None,
    ) -> None:
        encoded = msgpack.encode(detail) if detail else b""
        self.endpoints[Endpoint(kind, key, role, symbol, *position, encoded)] = None

    def anchor(self, span: Span, name: str) -> int:
        """The key of a node that owns the code in a span. It holds no position."""
        if span not in self._anchors:
            self._names[name] += 1
            key = zlib.crc32(f"{name}~{self._names[name]}".encode())
            while key <= EXPORTS or key in self.file.symbols or key in self._anchors.values():
                key = (key + 1) % 2**32
            self._anchors[span] = key
        return self._anchors[span]

    @property
    def anchors(self) -> Anchors:
        return list(self._anchors.items())
