"""What framework rules find in a file. A join over all files turns these into nodes and edges."""

from typing import Literal

from codeweft_model.graph import Address, Record

UNKNOWN_PART = "…"  # stands in a key for text that is not constant
ANY_METHOD = "ANY"
BY_NAME = "route:"  # starts a URL that is made from a route's name
BY_ATTRIBUTE = "attribute:"  # starts a URL that is read from an attribute of a page's element

# The kinds with a join of their own. Every other kind is joined by equal keys.
ROUTE, MOUNT, HTTP, BASE = "route", "mount", "http", "base"
ATTRIBUTE = "attribute"  # of an element in a template, with a URL as its value
TABLE, COLUMN, MODEL = "table", "column", "model"
SETTING, OPTION = "setting", "option"  # an option is a variable of a settings module
TEMPLATE, FILTER, TAG = "template", "filter", "tag"
CHANNEL, PASSED_CHANNEL = "channel", "passed channel"
RESOURCE = "resource"  # a schema, a config file or a template, at its last line
DOTTED_NAME = "name"  # needs no join: its key is a string that names a symbol

ALL_COLUMNS = "*"

Role = Literal["provides", "uses"]

# An `application` is served at the root unless it is mounted. An `untyped` router is a parameter,
# which counts only if a router is passed to it.
RouterKind = Literal["application", "router", "untyped"]

Span = tuple[int, int, int, int]  # the line and column of a start, then of an end
Anchors = list[tuple[Span, int]]  # each inline handler of a file, with the key of its route


class Endpoint(Record, frozen=True):
    """One end of a link that the code makes by a key, such as a path or an event's name."""

    kind: str
    key: str
    role: Role
    symbol: Address | None
    line: int
    column: int
    detail: bytes = b""  # an encoded record, for the kinds that need more than a key


class Route(Record, frozen=True):
    """The detail of a `ROUTE`, whose key is its path within `router`."""

    method: str
    router: str
    router_kind: RouterKind
    framework: str
    anchor: int  # the key of the node that owns an inline handler's calls, or 0
    end_line: int
    name: str = ""


# An `own` prefix comes after that of any mount, unless that mount `replaces` it. A `default` mount
# counts only if the router has no other.
MountMode = Literal["adds", "own", "replaces", "default"]


class Mount(Record, frozen=True):
    """The detail of a `MOUNT`, whose key is the prefix. `child` is empty if it is unknown."""

    parent: str
    child: str
    mode: MountMode
    framework: str
    name: str = ""  # what comes before the names of the child's routes


class Request(Record, frozen=True):
    """The detail of an `HTTP` use, whose key is the URL, or of a client's `BASE` URL."""

    method: str
    client: str = ""  # if a `BASE` may come before the URL


class Attribute(Record, frozen=True):
    """The detail of an `ATTRIBUTE`, whose key is its name."""

    url: str


class Data(Record, frozen=True):
    """The detail of a `TABLE`, a `COLUMN` or a `MODEL`."""

    tables: tuple[str, ...] = ()  # those that a column may belong to, the likeliest first
    alias: str = ""  # the key by which a `MODEL` endpoint names it
    is_write: bool = False
    is_certain: bool = False  # a use proves that it exists
    is_drop: bool = False  # the use drops it, or renames it
    is_default: bool = False  # the name follows a convention, and another declaration may change it
    needs_query: bool = False  # the table exists only if some query uses its model


class Callback(Record, frozen=True):
    """The detail of an endpoint whose symbol is a function that is written in place."""

    name: str
    line: int
    column: int
    end_line: int


class Passed(Record, frozen=True):
    """The detail of a `PASSED_CHANNEL`: the key of the parameter or field that is given it."""

    holder: str


def is_parameter(router: str) -> bool:
    return router.startswith("(")


def parameter_id(path: str, line: int, column: int, position: int) -> str:
    return f"({position}){path}:{line}:{column}"
