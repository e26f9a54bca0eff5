"""The graph's vocabulary, and the edges that resolving one file gives."""

from typing import Literal

from msgspec import Struct

NodeKind = Literal[
    "file",
    "package",
    "namespace",
    "module",
    "function",
    "class",
    "interface",
    "type",
    "enum",
    "variable",
    "method",
    "property",
    "field",
    "constructor",
    "route",
    "section",
    "table",
    "column",
    "setting",
    "external_symbol",
]
EdgeKind = Literal[
    "contains",
    "exports",
    "imports",
    "calls",
    "accesses",
    "instantiates",
    "type_ref",
    "extends",
    "implements",
    "overrides",
    "dispatches",
    "decorates",
    "renders",
    "tests",
    "references",
    "handles",
    "triggers",
    "requests",
]
Basis = Literal["lsp", "static", "guess"]

CALLABLE_KINDS: frozenset[NodeKind] = frozenset({"function", "method", "constructor"})
TYPE_KINDS: frozenset[NodeKind] = frozenset({"class", "interface", "type", "enum"})
DATA_KINDS: frozenset[NodeKind] = frozenset({"variable", "field", "property"})
RESOURCE_KINDS: frozenset[NodeKind] = frozenset({"table", "column", "setting"})

# How a reference is written: `x.name`, `name`, a `name` that may mean `this.name`,
# or a parameter or local variable.
Spelling = Literal["member", "name", "bare", "local"]

# What a reference does, beyond its edge's kind: calls through `super`, bypassing overrides;
# assigns; only compares; or is a case label or the subject of a switch that is not checked for
# exhaustiveness; or is a decorator's call of the function that it wraps.
ReferenceRole = Literal["", "direct", "write", "compare", "case", "subject", "wrapped"]

FILE_KEY = 0


class Record(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """Immutable, hashable, and compact when encoded."""


class Address(Record, frozen=True):
    """A symbol of the repository. Its key holds no position, so it survives edits."""

    path: str
    key: int


class SyntheticNode(Record, frozen=True):
    """A node that no file declares: a folder that is a package, or an external symbol."""

    kind: NodeKind
    name: str


Target = Address | SyntheticNode


class Edge(Record, frozen=True):
    kind: EdgeKind
    source: Target
    target: Target
    line: int
    column: int
    basis: Basis
    manner: ReferenceRole = ""


class Unresolved(Record, frozen=True):
    """A reference whose target is unknown. `kind` is the kind that its edge would have."""

    kind: EdgeKind
    owner: int
    name: str
    spelling: Spelling
    line: int
    column: int
