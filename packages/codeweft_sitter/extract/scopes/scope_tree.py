"""A file's scopes, and the bindings of names in them. These last only while it is extracted."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from tree_sitter import Node

from codeweft_model.graph import NodeKind
from codeweft_sitter.extract.scopes.patterns import Steps
from codeweft_sitter.extract.syntax.captures import Captures, Match

T = TypeVar("T")

TYPE_SCOPES = frozenset({"class", "interface", "enum", "type"})
# Their names are looked up as members. The last two may stand nowhere in the text.
MEMBER_SCOPES = TYPE_SCOPES | {"object", "extension", "exports"}


class Nesting(Generic[T]):
    """Finds the innermost of some nested ranges that holds a byte."""

    def __init__(self, outermost: T, ranges: Iterable[tuple[int, int, T]]) -> None:
        """`ranges` come outer before inner, and earlier before later."""
        self._starts, self._items = [-1], [outermost]
        self._open: list[tuple[float, T]] = [(float("inf"), outermost)]
        for start, end, item in ranges:
            self._close(start)
            self._open.append((min(end, self._open[-1][0]), item))
            self._starts.append(start)
            self._items.append(item)
        self._close(2**62)

    def _close(self, before: int) -> None:
        while self._open[-1][0] <= before:
            self._starts.append(int(self._open.pop()[0]))
            self._items.append(self._open[-1][1])

    def at(self, byte: int) -> T:
        return self._items[bisect_right(self._starts, byte) - 1]


@dataclass(slots=True, eq=False)
class Draft:
    """A symbol whose id is not yet known."""

    kind: NodeKind
    name: str
    name_node: Node
    extent: Node
    home: Scope
    body: Scope | None = None
    type: Node | None = None
    merged: list[Draft] = field(default_factory=list)  # its overload signatures and accessors
    is_static: bool = False  # by where it stands
    is_assigned: bool = False  # by `x.name = …`, wherever that stands
    exported: bool = False
    key: int = 0
    qualified: str = ""


@dataclass(slots=True, eq=False)
class Binding:
    role: str
    name: str
    node: Node  # the name
    match: Match
    effective: int  # the byte from which it holds
    steps: Steps = ()  # from the value to this name
    body: Scope | None = None  # the function, type or object that it is bound to
    is_remote: bool = False  # made in another function than the one that declares the name
    overloads: list[Scope] = field(default_factory=list)
    symbol: Draft | None = None

    @property
    def is_lexical(self) -> bool:
        """Only the code after it sees it, even in a type's body or at the top of a file."""
        return "lexical" in self.match.rule.settings


Table = dict[str, list[Binding]]


@dataclass(slots=True, eq=False)
class Scope:
    kind: str
    node: Node
    parent: Scope | None = None
    match: Match | None = None
    body_start: int = 0
    names: Table = field(default_factory=dict)  # seen by the code within
    members: Table = field(default_factory=dict)  # seen through a dot
    outer_names: frozenset[str] = frozenset()  # assigned here, but declared further out
    parameters: list[Match] = field(default_factory=list)
    generics: list[str] = field(default_factory=list)
    returns: list[Node] = field(default_factory=list)
    yields: list[Match] = field(default_factory=list)
    sections: list[Match] = field(default_factory=list)  # such as `private:`
    bases: list[Node] = field(default_factory=list)
    wildcards: list[Match] = field(default_factory=list)
    # Functions that are named, but bound nowhere we can see, as in `unknown.f = () => {}`.
    strays: list[Binding] = field(default_factory=list)
    holder: Scope | None = None  # of a method: whose member it is
    held_as: str = ""
    initialises: Draft | None = None  # the variable in whose value it stands
    symbol: Draft | None = None
    key: int | None = None
    receives: Match | None = None  # of a function: the parameter that stands before the dot
    lends_from: int | None = None  # the byte from which its owner's members need no dot
    extended: Node | None = None  # of an extension: the type that it adds to
    space: str | None = None  # the dotted name under which other files add to it

    def outward(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def nearest(self, *kinds: str) -> Scope:
        """This scope or the closest one around it of these kinds, else the file."""
        scope = self
        while scope.parent and scope.kind not in kinds:
            scope = scope.parent
        return scope

    def declaring(self, name: str) -> tuple[Scope, list[Binding]]:
        """The closest scope that binds a name, else the file, and the bindings there."""
        scope = self
        while scope.parent and name not in scope.names:
            scope = scope.parent
        return scope, scope.names.get(name, [])

    def owner(self) -> Draft | None:
        """The symbol that this scope is, or lies in."""
        for scope in self.outward():
            if owner := scope.symbol or scope.initialises:
                return owner
        return None

    def receiver(self) -> Scope | None:
        """The type or object that `this` is an instance of here."""
        for scope in self.outward():
            if scope.kind in TYPE_SCOPES or scope.extended:
                return scope
            if scope.kind == "function" and not scope.has("transparent"):
                return scope if scope.members else scope.holder
        return None

    def receiver_is_type(self) -> bool:
        """Where types have methods of their own: whether `this` is the type here."""
        for scope in self.outward():
            if scope.is_static or scope.kind in TYPE_SCOPES:
                return True
            if scope.has("instance") or (scope.kind == "function" and not scope.has("transparent")):
                break
        return False

    @property
    def is_static(self) -> bool:
        """Whether it, or what it declares, belongs to a type and not to its instances."""
        around = self.parent if self.kind == "function" else None
        return self.has("static") or bool(around and around.kind == "block" and around.is_static)

    def local_home(self, name: str, byte: int) -> Scope | None:
        """The closest scope with a variable of this name by then. A `closed` one sees no others."""
        for scope in self.outward():
            variables = (each for each in scope.names.get(name, ()) if each.role != "declaration")
            if any(each.effective <= byte for each in variables):
                return scope
            if scope.has("closed"):
                break
        return None

    @property
    def table(self) -> Table:
        """Where what is declared in it goes."""
        return self.members if self.kind in MEMBER_SCOPES else self.names

    @property
    def end(self) -> int:
        """A byte by which all of its own code has run."""
        return self.node.end_byte - (self.kind not in ("file", "exports"))

    def part(self, name: str) -> Node | None:
        return self.match.part(name) if self.match else None

    def has(self, setting: str) -> bool:
        return self.match is not None and setting in self.match.rule.settings


class Scopes:
    def __init__(self, captures: Captures) -> None:
        self.file = Scope("file", captures.root)
        self.exports = Scope("exports", captures.root, self.file)
        self.all = [self.file, self.exports]
        self.main: list[
            Scope
        ] = []  # namespaces around all that the file holds; they are no symbols
        self.of_node: dict[int, Scope] = {}
        ranges = []
        enclosing = self.file
        for match in captures.in_order("scope"):
            if match.rule.role == "none":
                continue
            node = match.node
            start = node.start_byte
            while enclosing.parent and enclosing.node.end_byte <= start:
                enclosing = enclosing.parent
            body = match.part("body")
            enclosing = Scope(
                match.rule.role, node, enclosing, match, body.start_byte if body else node.end_byte
            )
            if enclosing.kind == "extension":
                enclosing.extended = match["object"]
            self.all.append(enclosing)
            self.of_node[node.id] = enclosing
            ranges.append((start, node.end_byte, enclosing))
        self.at = Nesting(self.file, ranges).at
        self._extensions: dict[tuple[Scope, str], Scope] = {}

    def release(self) -> None:
        """Undo their cycles."""
        for scope in self.all:
            scope.names, scope.members, scope.strays = {}, {}, []
            scope.symbol = scope.initialises = scope.holder = None

    def inheriting(self, value: Node) -> Scope:
        """A top-level object with a base. Like any scope, it is listed before its methods."""
        scope = Scope("object", value, self.file, bases=[value])
        self.all.insert(self.all.index(self.exports) + 1, scope)
        return scope

    def extension(self, parent: Scope, name: str, owner: Node) -> Scope:
        """The scope for the members that this file adds to a type from outside its body."""
        if (parent, name) not in self._extensions:
            self._extensions[parent, name] = Scope("extension", owner, parent, extended=owner)
            self.all.append(self._extensions[parent, name])
        return self._extensions[parent, name]
