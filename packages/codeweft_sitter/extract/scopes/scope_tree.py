"""A file's scopes and their bindings. They exist only during extraction."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from msgspec import Struct
from tree_sitter import Node

from codeweft_model.graph import NodeKind
from codeweft_sitter.extract.scopes.patterns import Steps
from codeweft_sitter.extract.syntax.captures import Captures, Match

T = TypeVar("T")

TYPE_SCOPES = frozenset({"class", "interface", "enum", "type"})
# Scopes whose names are looked up as members. The last two kinds may have no syntax node.
MEMBER_SCOPES = TYPE_SCOPES | {"object", "extension", "exports"}


class NestedRanges(Generic[T]):
    """Finds the innermost of a set of nested ranges that contains a byte."""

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


class SymbolDraft(Struct, eq=False):
    """A symbol whose id is not yet known."""

    kind: NodeKind
    name: str
    name_node: Node
    extent: Node
    home: Scope
    body: Scope | None = None
    type: Node | None = None
    merged: list[SymbolDraft] = []  # its overload signatures and accessors
    is_static: bool = False  # implied by its position
    is_assigned: bool = False  # declared by an assignment `x.name = …`
    exported: bool = False
    key: int = 0
    qualified: str = ""


class Binding(Struct, eq=False):
    role: str
    name: str
    node: Node  # the name
    match: Match
    effective: int  # the byte at which the binding takes effect
    steps: Steps = ()  # the access path from the value to this name
    body: Scope | None = None  # the function, type or object that it is bound to
    is_remote: bool = False  # made in another function than the one that declares the name
    overloads: list[Scope] = []
    symbol: SymbolDraft | None = None

    @property
    def is_lexical(self) -> bool:
        """Whether only later code sees the binding, even in a type's body or at the top level."""
        return "lexical" in self.match.rule.settings


Table = dict[str, list[Binding]]


class Scope(Struct, eq=False):
    kind: str
    node: Node
    parent: Scope | None = None
    match: Match | None = None
    body_start: int = 0
    names: Table = {}  # visible unqualified inside the scope
    members: Table = {}  # visible by member access
    outer_names: frozenset[str] = frozenset()  # assigned here, but declared further out
    parameters: list[Match] = []
    generics: list[str] = []
    returns: list[Node] = []
    yields: list[Match] = []
    sections: list[Match] = []  # access labels such as `private:`
    bases: list[Node] = []
    wildcards: list[Match] = []
    # Functions that are named, but bound nowhere we can see, as in `unknown.f = () => {}`.
    unbound_functions: list[Binding] = []
    holder: Scope | None = None  # for a method: the scope that it is a member of
    held_as: str = ""
    initialises: SymbolDraft | None = None  # the variable whose initialiser contains this scope
    symbol: SymbolDraft | None = None
    key: int | None = None
    receives: Match | None = None  # for a function: its receiver parameter
    members_visible_from: int | None = None  # the byte from which the owner's members are in scope
    extended: Node | None = None  # for an extension: the extended type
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

    def owner(self) -> SymbolDraft | None:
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
                return scope if scope.members or scope.has("instantiable") else scope.holder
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
        """Whether the scope, or what it declares, belongs to a type and not its instances."""
        around = self.parent if self.kind == "function" else None
        return self.has("static") or bool(around and around.kind == "block" and around.is_static)

    def local_home(self, name: str, byte: int) -> Scope | None:
        """The closest scope that has declared this variable so far.

        The search stops at a `closed` scope.
        """
        for scope in self.outward():
            variables = (each for each in scope.names.get(name, ()) if each.role != "declaration")
            if any(each.effective <= byte for each in variables):
                return scope
            if scope.has("closed"):
                break
        return None

    @property
    def table(self) -> Table:
        """The table that receives this scope's declarations."""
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
        self.main: list[Scope] = []  # namespaces that wrap the whole file; not symbols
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
        self.at = NestedRanges(self.file, ranges).at
        self._extensions: dict[tuple[Scope, str], Scope] = {}

    def release(self) -> None:
        """Break the reference cycles between scopes."""
        for scope in self.all:
            scope.names, scope.members, scope.unbound_functions = {}, {}, []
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
