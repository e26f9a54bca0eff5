"""What a snapshot of format 1 holds: a header, its files, the nodes of no file, and their links.

Users keep snapshots, so these records are not the cache's rows, and no field may change its meaning
or its place. A new field needs a default, and in an array it goes last. Anything else is a new
format, with a reader that turns this one into it.
"""

import hashlib
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from codeweft_model.facts import FileRole
from codeweft_model.graph import Basis, EdgeKind, NodeKind, ReferenceRole, Spelling

Place = Annotated[int, Meta(ge=0, lt=2**26)]  # a line or a column, from 1
# Nodes count from 0, in the order in which they stand in the snapshot.
Number = Annotated[int, Meta(ge=0, lt=2**31)]
Trait = Literal["public", "test", "entry", "implicit", "prototype", "structural"]
# A declaration by its file's path and its qualified name. A prototype is one, but no node.
Declaration = tuple[str, str]


class Named(Struct, frozen=True, rename="camel", omit_defaults=True):
    pass


class Record(Named, frozen=True, tag_field="record"):
    pass


class Compact(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    pass


class Header(Record, frozen=True, tag="header"):
    name: Annotated[str, Meta(max_length=255)]
    version: Annotated[str, Meta(max_length=64)]  # of the codeweft that wrote it
    commit: Annotated[str, Meta(pattern=r"^[0-9a-f]{0,64}\Z")] = ""
    is_edited: bool = False  # the files were not those of the commit
    recipe: str = ""  # a hash of a batch's inputs
    skipped: dict[str, str] = {}  # what could not even be listed, with the reason
    unsupported: dict[str, Number] = {}  # how many other files had each extension
    projects: list[str] = []  # their folders
    server_problems: list[str] = []


class Symbol(Compact, frozen=True):
    kind: NodeKind
    name: str
    qualified: str
    parent: Number  # counted among its file's symbols, of which the file itself is the first
    line: Place
    column: Place
    first_line: Place
    end_line: Place
    traits: tuple[Trait, ...] = ()
    signature: str = ""
    doc: str = ""


class File(Record, frozen=True, tag="file"):
    path: str
    digest: str = ""  # as `digest_of` gives it
    language: str | None = None
    family: str | None = None
    role: FileRole | None = None
    package: str | None = None
    has_errors: bool = False
    skipped: str | None = None
    server: str | None = None  # whose answers its edges hold
    symbols: list[Symbol] = []
    words: str = ""  # for search, line by line


class Outside(Record, frozen=True, tag="outside"):
    """The packages and external symbols, by kind and qualified name."""

    nodes: list[tuple[Literal["package", "external_symbol"], str]]


class Edge(Compact, frozen=True):
    line: Place
    column: Place
    kind: EdgeKind
    source: Number
    target: Number
    basis: Basis = "static"
    manner: ReferenceRole = ""


class OpenSite(Compact, frozen=True):
    line: Place
    column: Place
    kind: EdgeKind
    source: Number
    name: str
    spelling: Spelling
    may_guess: bool = False


class DeclarationResults(Compact, frozen=True):
    """A server's results in one declaration. No targets means external, and None unknown."""

    holder: str
    sites: list[tuple[Place, Place, list[Declaration] | None]]
    names: list[str] = []  # that the results depend on
    implementations: list[Declaration] | None = None


class Answers(Named, frozen=True):
    server: str
    every_site: bool = False
    is_trusted: bool = False
    is_whole: bool = False  # no request was pending
    declarations: list[DeclarationResults] = field(default=[], name="told")


class Links(Record, frozen=True, tag="links"):
    path: str
    edges: list[Edge] = []
    open_sites: list[OpenSite] = []
    answers: Answers | None = None


AnyRecord = Header | File | Outside | Links


def digest_of(text: str) -> str:
    """Hash the decoded text, so that a checkout with other line endings still matches."""
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:24]
