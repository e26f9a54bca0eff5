"""What extraction learns from one file alone."""

from typing import Annotated, Any, Literal, TypeVar

from msgspec import Struct

from codeweft_model.endpoints import Anchors, Endpoint
from codeweft_model.expressions import OPAQUE, Expression, Ref
from codeweft_model.graph import (
    Address,
    Edge,
    EdgeKind,
    NodeKind,
    Record,
    ReferenceRole,
    Spelling,
    Unresolved,
)

# Keys of the two namespaces that a file has without declaring them.
TOP_LEVEL, EXPORTS = 0, 1

# The export that replaces the module itself, as `module.exports = x` does.
WHOLE_MODULE = "="

# Marks a field that resolving other files never reads, so that an edit to it does not resolve
# them again. Every field without the mark counts as visible to other files.
FILE_LOCAL = "file-local"
_T = TypeVar("_T")
FileLocal = Annotated[_T, FILE_LOCAL]


class Symbol(Record, frozen=True):
    key: int  # a hash of `qualified`, unique in the file
    parent: int
    kind: NodeKind
    name: str
    qualified: str  # the id without its path
    line: FileLocal[int]  # of the name
    column: FileLocal[int]
    first_line: FileLocal[int]  # of the declaration with its decorators
    end_line: FileLocal[int]
    signature: str  # what follows the name, up to the body
    doc: FileLocal[str]  # the first sentence
    public: bool = False
    static: bool = False
    test: bool = False
    entry: bool = False
    implicit: bool = False  # the language calls it without naming it
    other_lines: FileLocal[
        tuple[int, ...]
    ] = ()  # of the overload signatures and accessors merged into it
    bodiless: bool = False  # a function that something else must implement
    prototype: bool = False  # replaced in the graph by its definition, if there is just one
    local: bool = False  # only its own file, and those that include it, can name it
    stand_in: bool = False  # replaces a standard function of its name in some builds
    final: bool = False  # a subtype's method of the same name does not override it
    structural: bool = False  # it may be called through an interface that its type never names
    fixture: bool = False  # a test runner passes its result to parameters of its name
    # For a file: the start line and column and the exclusive end of each comment and doc string.
    comments: FileLocal[tuple[int, ...]] = ()
    abstract: bool = False  # a method for subtypes to implement, or a class with no instances
    readonly: bool = False  # a property with no setter


class Namespace(Record, frozen=True):
    """Names that other code can look up: a file's top level, its exports, or a type's members."""

    name: str
    symbol: int | None
    entries: dict[str, Ref]
    wildcards: tuple[Ref, ...] = ()  # modules whose names are all in scope
    unnamed: tuple[Ref, ...] = ()  # modules in scope under the name that they give themselves
    bases: tuple[Ref, ...] = ()
    generics: tuple[str, ...] = ()
    extends: Ref | None = None  # the type, declared elsewhere, that these members belong to
    space: str | None = None  # the dotted name under which other files add to it
    yields: bool = False  # the type's other members of the same name take precedence
    optional: tuple[str, ...] = ()  # the members that are marked so
    required: tuple[str, ...] = ()


class Reference(Record, frozen=True):
    """A name in the text that refers to something. `kind` is the edge that its syntax suggests."""

    kind: EdgeKind
    ref: Ref
    owner: int
    name: str
    spelling: Spelling
    line: int
    column: int
    arguments: tuple[Ref, ...] | None = None  # of a call, where they choose among overloads
    manner: ReferenceRole = ""
    source: Ref = OPAQUE  # what the edge comes from, if not `owner`


FileRole = Literal["source", "test", "example", "generated", "vendored", "prose", "manifest"]


class ImportPath(Record, frozen=True):
    """A place where code tells imports to look, as `sys.path` or a bundler's alias does."""

    alias: str  # the start of the specifiers that it replaces; empty if it serves all
    path: str
    is_last: bool  # it is searched after the usual places


class Facts(Struct, array_like=True, gc=False):
    language: str
    symbols: list[Symbol] = []  # the file itself comes first
    namespaces: dict[int, Namespace] = {}
    expressions: list[Expression] = []
    sites: FileLocal[list[Reference]] = []
    package: str = ""  # as the file declares it
    listed: list[str] | None = None  # the names that a wildcard import takes, if the file says
    manifest: dict[str, Any] | None = None  # what it says about modules; `name` is the project's
    has_errors: FileLocal[bool] = False
    role: FileRole = "source"
    terms: FileLocal[bytes] = b""  # encoded `Terms`, since few readers of a file need them
    import_paths: tuple[ImportPath, ...] = ()
    frameworks: tuple[str, ...] = ()  # those that its text mentions


class FlowSummary(Record, frozen=True):
    """What linking a file tells the flow of values. A list holds calls, writes or symbols."""

    lists: dict[int, list[int]] = {}  # by dependency key
    open: list[int] = []  # the calls and members whose targets depend on values
    anchors: Anchors = []


class Flows(Record, frozen=True):
    """The result of following values to one file's open calls, and the keys that it read."""

    edges: list[Edge]
    callers: list[tuple[int, Address, Address]]  # a symbol, what it triggers, and for which caller
    followed: list[tuple[Address, Address]]  # a triggered function, and what used it as a value
    reads: set[int]


class Links(Record, frozen=True):
    """The result of resolving one file, and the dependency keys that it read."""

    edges: list[Edge]
    unresolved: list[Unresolved]
    reads: set[int]
    symbols: list[Symbol] = []  # those whose nodes depend on other files
    joined: list[int] = []  # the keys of the prototypes that a definition replaces
    flow: FlowSummary | None = None
    endpoints: list[Endpoint] = []


def folder_space(folder: str, package: str) -> str:
    """The shared namespace of a package that is one folder."""
    return f"{folder}:{package}"
