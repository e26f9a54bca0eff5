"""The records in replies. Their JSON form has the same fields in camelCase."""

from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

from codeweft.store.graph.records import Node
from codeweft_model.graph import RESOURCE_KINDS, Basis, EdgeKind, NodeKind

Direction = Literal["forward", "reverse", "impact"]
Focus = Literal["all", "execution", "types", "writes"]
Aspect = Literal["all", "layers", "hotspots", "publicApi", "unused", "cycles"]


class Data(Struct, frozen=True, rename="camel", omit_defaults=True):
    pass


class Result(Data, frozen=True, tag_field="type", omit_defaults=False):
    """The base of all results. Its `type` tag is the request's type."""


class Symbol(Data, frozen=True):
    id: str
    name: str
    kind: NodeKind
    label: str  # the name with its owners, or a file's path
    file: str | None = None
    line: int | None = None
    end_line: int | None = None
    signature: str = ""
    doc: str = ""
    external: bool = False


def cite(node: Node) -> Symbol:
    label = node.id if node.kind in ("file", "package") else node.qualified
    label = label.partition(":")[2] if node.kind in RESOURCE_KINDS else label
    place = node.path, node.line, node.end_line
    return Symbol(
        node.id, node.name, node.kind, label, *place, node.signature, node.doc, node.is_external
    )


def cite_file(path: str, lines: int | None = None) -> Symbol:
    """Cite a file that is not indexed."""
    return Symbol(path, path.rpartition("/")[2], "file", path, path, 1, lines)


def cite_folder(path: str, files: int) -> Symbol:
    label = f"{path or '.'}/"
    return Symbol(label, path.rpartition("/")[2], "package", label, doc=f"{files} files")


def clipped(text: str, length: int = 240) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


class Site(Data, frozen=True):
    file: str
    line: int
    writes: bool = False  # it assigns a field or variable
    text: str = ""  # its line of source


class Relation(Data, frozen=True):
    """The symbol at the other end of some edges. `basis` is that of the most reliable edge."""

    symbol: Symbol
    kind: EdgeKind
    basis: Basis
    sites: list[Site]


class Step(Data, frozen=True):
    """A symbol in a tree. `parent` indexes the same list, and is None for a child of the root."""

    relation: Relation
    parent: int | None = None
    repeat: bool = False  # its children are listed under another step


class Possible(Data, frozen=True):
    """A site that may refer to the symbol in question, though nothing proves it."""

    file: str
    line: int
    within: str
    reason: str
    text: str = ""  # its line of source
    test: bool = False  # it is in test code


class Unmatched(Data, frozen=True):
    """A handle that names several symbols, or none; then the candidates are near misses."""

    handle: str
    ambiguous: bool
    candidates: list[Symbol]
    not_indexed: str = ""  # the reason, if the handle names a file that is not indexed


class Cut(Data, frozen=True):
    what: str
    count: int | None  # None if it was not counted
    remedy: str


class Audit(Data, frozen=True):
    index: Literal["current", "unchecked", "snapshot", "building", "unused"]
    edges: dict[Basis, int] = {}
    servers: list[str] = []  # the servers that gave the `lsp` edges
    unresolved: int = 0
    cut: list[Cut] = []
    notes: list[str] = []


class Next(Data, frozen=True):
    action: Literal["answer", "inspect", "outside", "clarify"]
    reason: str
    request: dict[str, Any] | None = None


R = TypeVar("R", bound=Result, covariant=True)


class Reply(Struct, Generic[R], frozen=True):
    """An answer, with how far it can be trusted and what to do next."""

    audit: Audit
    next: Next
    result: R
