"""The one small form in which every language's receivers, values and types are kept.

A file's expressions stand in one table, each once, and refer to earlier ones by `Ref`.
They hold no position, and local variables are already replaced by what reaches them.
"""

from typing import NewType

from codeweft_model.graph import Record

Ref = NewType("Ref", int)


class Opaque(Record, frozen=True, tag=0):
    """Something we do not follow. `digest` lets an edit to it count as a change."""

    digest: int = 0


class Nothing(Record, frozen=True, tag=1):
    """A null, or no value."""


class Name(Record, frozen=True, tag=2):
    """A name that no enclosing function binds."""

    name: str


class Library(Record, frozen=True, tag=3):
    """A name of the language's prelude, whatever the file calls by that name."""

    name: str


class Module(Record, frozen=True, tag=4):
    specifier: str


class Member(Record, frozen=True, tag=5):
    of: Ref
    name: str


class Call(Record, frozen=True, tag=6):
    callee: Ref
    arguments: tuple[Ref, ...]


class Index(Record, frozen=True, tag=7):
    """`of[arguments]`: an element of a value, or a generic given its arguments."""

    of: Ref
    arguments: tuple[Ref, ...]


class Through(Record, frozen=True, tag=8):
    """What a protocol method gives, such as `__iter__`. If optional, a value may lack it."""

    of: Ref
    method: str
    optional: bool


class Item(Record, frozen=True, tag=9):
    """One part of an unpacked value."""

    of: Ref
    position: int


class Tuple(Record, frozen=True, tag=10):
    items: tuple[Ref, ...]


class Either(Record, frozen=True, tag=11):
    options: tuple[Ref, ...]


class First(Record, frozen=True, tag=12):
    """The first of the options that is known."""

    options: tuple[Ref, ...]


class Instance(Record, frozen=True, tag=13):
    """A value of a type."""

    of: Ref


class TypeOf(Record, frozen=True, tag=14):
    """The type whose instance is `value`."""

    value: Ref


class Type(Record, frozen=True, tag=15):
    """The class, interface or object whose members are in the namespace with this key."""

    namespace: int


class Super(Record, frozen=True, tag=16):
    namespace: int


class TypeVariable(Record, frozen=True, tag=17):
    name: str
    bound: Ref


class Template(Record, frozen=True, tag=18):
    """A type alias with parameters."""

    generics: tuple[str, ...]
    body: Ref


class Signature(Record, frozen=True, tag=19):
    generics: tuple[str, ...]
    parameters: tuple[Ref, ...]
    required: int
    variadic: bool
    returns: Ref


class Function(Record, frozen=True, tag=20):
    """`namespace` holds its members, where it has some, as a JavaScript constructor does."""

    signatures: tuple[Ref, ...]
    namespace: int | None = None


class Parameter(Record, frozen=True, tag=21):
    """What a function expects at a position, given the other arguments of the call."""

    function: Ref
    position: int
    arguments: tuple[Ref, ...] = ()


class Declared(Record, frozen=True, tag=22):
    """A symbol of this file, with its value."""

    symbol: int
    value: Ref


Expression = (
    Opaque
    | Nothing
    | Name
    | Library
    | Module
    | Member
    | Call
    | Index
    | Through
    | Item
    | Tuple
    | Either
    | First
    | Instance
    | TypeOf
    | Type
    | Super
    | TypeVariable
    | Template
    | Signature
    | Function
    | Parameter
    | Declared
)

# Every table starts with these two.
OPAQUE, NOTHING = Ref(0), Ref(1)

# The specifier by which a file means itself, as `module.exports` does.
OWN_FILE = "\0"

# The type variable that stands for a method's receiver.
SELF = "Self"
