"""The records that the graph's reader returns."""

from msgspec import Struct

from codeweft.store.graph.schema import (
    ABSTRACT,
    IMPLICIT,
    KEY_BITS,
    PROTOTYPE,
    PUBLIC,
    STRUCTURAL,
    TEST,
)
from codeweft_model.graph import Basis, EdgeKind, NodeKind, ReferenceRole


class Node(Struct, frozen=True, gc=False):
    number: int
    parent: int | None
    kind: NodeKind
    name: str
    qualified: str
    path: str | None  # None if no file owns it
    line: int | None
    column: int | None
    first_line: int | None
    end_line: int | None
    signature: str
    doc: str
    flags: int
    role: str | None
    family: str | None

    @property
    def id(self) -> str:
        if self.path is None:
            return (
                f"{self.qualified or '.'}/"
                if self.kind == "package"
                else f"external:{self.qualified}"
            )
        return f"{self.path}#{self.qualified}" if self.qualified else self.path

    @property
    def local_id(self) -> str:
        """The name, with the suffix that distinguishes overloads and repeated names."""
        overload = f".{self.qualified}".rfind(f".{self.name}(")  # its types may spell the name too
        is_overload = overload >= 0 and "." not in self.qualified.rpartition(")")[2]
        return self.qualified[overload if is_overload else self.qualified.rfind(self.name) :]

    @property
    def owner(self) -> str:
        """The qualified name of the symbol's owner, which may be declared in another file."""
        return self.qualified.removesuffix(self.local_id).removesuffix(".")

    @property
    def span(self) -> range:
        """The symbol's lines, decorators included."""
        return range(self.first_line or 1, (self.end_line or 0) + 1)

    @property
    def file(self) -> int:
        """The number of its file's node."""
        return self.number >> KEY_BITS << KEY_BITS

    @property
    def lines(self) -> int:
        return (self.end_line or 0) - (self.line or 0) + 1

    @property
    def is_external(self) -> bool:
        return self.kind == "external_symbol"

    @property
    def is_top_level(self) -> bool:
        return self.parent == self.file and self.qualified == self.local_id

    @property
    def is_public(self) -> bool:
        return bool(self.flags & PUBLIC)

    @property
    def is_test(self) -> bool:
        return bool(self.flags & TEST)

    @property
    def is_implicit(self) -> bool:
        return bool(self.flags & IMPLICIT)

    @property
    def is_prototype(self) -> bool:
        return bool(self.flags & PROTOTYPE)

    @property
    def is_abstract(self) -> bool:
        return bool(self.flags & ABSTRACT)

    @property
    def is_structural(self) -> bool:
        return bool(self.flags & STRUCTURAL)


class Link(Struct, frozen=True, gc=False):
    """An edge, with the position of its reference."""

    kind: EdgeKind
    source: int
    target: int
    path: str
    line: int
    column: int
    basis: Basis
    manner: ReferenceRole = ""
    server: str | None = None

    @property
    def is_direct(self) -> bool:
        return self.manner == "direct"

    @property
    def site(self) -> tuple[str, int, int]:
        return self.path, self.line, self.column


class OpenSite(Struct, frozen=True, gc=False):
    """An unresolved reference."""

    kind: EdgeKind
    source: int
    name: str
    spelling: str
    path: str
    line: int
    column: int
    role: str
    family: str
    may_guess: bool
