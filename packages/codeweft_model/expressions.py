"""The language-independent form of receivers, values and types.

A file's expressions are stored once each in a table, and refer to earlier ones by `Ref`. They hold
no position, and local variables are already replaced by their reaching definitions.
"""

from typing import Literal, NewType

from codeweft_model.graph import Record

Ref = NewType("Ref", int)

# Every table starts with these two.
OPAQUE, NOTHING = Ref(0), Ref(1)

# Which declarations of a name a reference can mean. A `value` is not a function, and a `term` is
# not a type. A `callee` is a function or a type, and an `operand` is a value; both fall back to
# anything. A `result` is anything, and calls a function that needs no arguments.
ExpectedKind = Literal["", "type", "function", "value", "term", "callee", "operand", "result"]


class Opaque(Record, frozen=True, tag=0):
    """An expression that is not analyzed. `digest` makes an edit to it count as a change."""

    digest: int = 0


class Nothing(Record, frozen=True, tag=1):
    """A null, or no value."""


class Name(Record, frozen=True, tag=2):
    """A name that no enclosing function binds.

    `within` is a tuple of the enclosing types and namespaces, whose members need no qualifier.
    `otherwise` is the binding to use if none of them has the name.
    """

    name: str
    within: Ref = OPAQUE
    wants: ExpectedKind = ""
    generics: int = 0  # the number of type arguments, if it selects a declaration
    otherwise: Ref = OPAQUE


class Library(Record, frozen=True, tag=3):
    """A name in the language's prelude, even if the file shadows it."""

    name: str


class Module(Record, frozen=True, tag=4):
    specifier: str
    hidden: tuple[str, ...] = ()  # names that a wildcard import of it leaves out
    is_host: bool = False  # the file is part of the module, and shares its scope


class Member(Record, frozen=True, tag=5):
    of: Ref
    name: str
    wants: ExpectedKind = ""
    generics: int = 0


class Call(Record, frozen=True, tag=6):
    callee: Ref
    arguments: tuple[Ref, ...]


class Index(Record, frozen=True, tag=7):
    """`of[arguments]`: an element of a value, or a generic given its arguments."""

    of: Ref
    arguments: tuple[Ref, ...]


class Through(Record, frozen=True, tag=8):
    """The result of a protocol method, such as `__iter__`. If optional, a value may lack it."""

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
    is_all: bool = False  # an intersection type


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
    is_instance: bool = True


class TypeVariable(Record, frozen=True, tag=17):
    name: str
    bound: Ref


class Template(Record, frozen=True, tag=18):
    """A type alias with parameters."""

    generics: tuple[str, ...]
    body: Ref


# `either` is given by position or by name. `rest` takes the other positions, `keywords` the other
# names, and `block` a trailing block.
ParameterKind = Literal["positional", "either", "keyword", "rest", "keywords", "block"]


class Formal(Record, frozen=True):
    """A parameter as it is declared. A pattern has no name."""

    name: str
    kind: ParameterKind
    is_optional: bool = False


class Signature(Record, frozen=True, tag=19):
    generics: tuple[str, ...]
    parameters: tuple[Ref, ...]
    required: int
    variadic: bool
    returns: Ref
    labels: tuple[str, ...] = ()  # by which a call can name each parameter
    receiver: Ref = OPAQUE  # the first parameter, unless the call uses method syntax
    optional: tuple[int, ...] = ()  # where labels are required: the positions that may be left out
    formals: tuple[Formal, ...] | None = None  # only for a function that is a symbol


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


class SharedNamespace(Record, frozen=True, tag=23):
    """A namespace to which any file can add, by its dotted name. The outermost has none."""

    name: str


class Labelled(Record, frozen=True, tag=24):
    """An argument that names its parameter."""

    label: str
    value: Ref


class Wider(Record, frozen=True, tag=25):
    """The result of arithmetic on standard types: the widest operand type."""

    operands: tuple[Ref, ...]


class Fixture(Record, frozen=True, tag=26):
    """The function whose result a test runner passes for a parameter of its name."""

    name: str
    is_outer: bool  # skip the fixture of this name in the current file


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
    | SharedNamespace
    | Labelled
    | Wider
    | Fixture
)

# The specifier by which a file means itself, as `module.exports` does.
OWN_FILE = "\0"

# The type variable that stands for a method's receiver.
SELF = "Self"
# Among a function's type variables, marks that its receiver is already bound.
BOUND = "."

# The label of a block that follows a call's parentheses, and the position of a receiver.
TRAILING, RECEIVER = "{}", -1
KEY = "__key"  # the member of a loop's item that is its key
POINTER = "*"  # the label of a parameter's type, if it takes only the address of such a value
