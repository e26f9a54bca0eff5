"""What a file's code passes around: arguments, strings, literals, parameters and results.

Expressions describe types, and terms describe values. Type inference never reads a term. A file's
terms are stored once each in a table, and refer to earlier ones by `Id`. A local variable is
replaced by the terms that reach it.
"""

from typing import Literal, NewType

from msgspec import Struct

from codeweft_model.expressions import OPAQUE, Formal, Ref
from codeweft_model.graph import Record

Id = NewType("Id", int)

# Every table starts with these two.
UNTRACKED, SCALAR = Id(0), Id(1)

# The labels of `*items` and `**fields`. `expressions.TRAILING` is that of a trailing block.
SPREAD, SPREAD_FIELDS = "*", "**"

NO_SITE = -1


class Untracked(Record, frozen=True, tag=0):
    """A value that is not analyzed."""


class Scalar(Record, frozen=True, tag=1):
    """A number, a boolean, a null or a long string."""

    is_true: bool = False  # only a labelled argument is told apart


class Text(Record, frozen=True, tag=2):
    """A short string or symbol without its quotes. Escapes stay as they are written."""

    text: str


class Joined(Record, frozen=True, tag=3):
    """A template, a concatenation or a format call, as its parts in order."""

    parts: tuple[Id, ...]


class Named(Record, frozen=True, tag=4):
    """A name that the resolver can evaluate: a symbol, an import or a builtin."""

    ref: Ref
    site: int = NO_SITE  # its index in `Facts.sites`


class Receiver(Record, frozen=True, tag=5):
    """`self` or `this`."""

    ref: Ref


class Attribute(Record, frozen=True, tag=6):
    """`of.name`. `ref` is the expression of the whole."""

    of: Id
    name: str
    ref: Ref = OPAQUE
    site: int = NO_SITE


class Element(Record, frozen=True, tag=7):
    """`of[key]`. With no key, what a loop over `of` gives."""

    of: Id
    key: Id | None = None


class Part(Record, frozen=True, tag=8):
    """One position of an unpacked value."""

    of: Id
    position: int


class Parameter(Record, frozen=True, tag=9):
    function: int  # an index in `Terms.functions`
    position: int  # the receiver is not counted


class Closure(Record, frozen=True, tag=10):
    """A function that is written in place, or a local one."""

    function: int


class OneOf(Record, frozen=True, tag=11):
    options: tuple[Id, ...]


class Collection(Record, frozen=True, tag=12):
    """A list, tuple, dict or object literal.

    `keys` is empty if no item has one. Otherwise a plain item's key is SCALAR, and a spread item's
    key is the text SPREAD or SPREAD_FIELDS.
    """

    values: tuple[Id, ...]
    keys: tuple[Id, ...]
    owner: int
    line: int
    column: int
    expected: Ref = OPAQUE  # a value of the type that it is returned, assigned or passed as
    places: tuple[int, ...] = ()  # each item's line and column, if the literal can have a type


# `fields` is a typed literal such as `T{a: 1}`, and `element` is `<T a={1} />`. Their fields are
# labelled arguments.
CallKind = Literal["call", "new", "fields", "element", "decorator"]


class Call(Record, frozen=True, tag=13):
    """Every call of the file is in the table, whether or not its result is used."""

    callee: Id
    arguments: tuple[Id, ...]
    site: int  # the callee's index in `Facts.sites`, if it has a name
    owner: int
    line: int
    column: int
    labels: tuple[str, ...] = ()  # one for each argument, or empty if none has a label
    kind: CallKind = "call"
    places: tuple[int, ...] = ()  # each argument's line and column, if any has a label


class Entered(Record, frozen=True, tag=14):
    """What a `with` statement binds. For most libraries' objects, that is `of` itself."""

    of: Id


Term = (
    Untracked
    | Scalar
    | Text
    | Joined
    | Named
    | Receiver
    | Attribute
    | Element
    | Part
    | Parameter
    | Closure
    | OneOf
    | Collection
    | Call
    | Entered
)


def parts_of(term: Term) -> tuple[Id, ...]:
    """The terms that a term is made of. A call's callee is the first."""
    match term:
        case Call(callee, arguments):
            return callee, *arguments
        case Attribute(of) | Part(of) | Entered(of):
            return (of,)
        case Element(of, key):
            return (of,) if key is None else (of, key)
        case Joined(parts) | OneOf(parts):
            return parts
        case Collection(values, keys):
            return values + keys
    return ()


class Function(Record, frozen=True):
    symbol: int | None  # None if it is anonymous
    owner: int  # the symbol that its calls belong to
    formals: tuple[Formal, ...]
    defaults: tuple[Id, ...]  # one for each parameter: SCALAR if it has none
    returns: Id
    line: int
    column: int
    end: tuple[int, int]
    result: Ref = OPAQUE  # a value of the declared return type
    declares_receiver: bool = False  # an instance is its first parameter, as `self` is


class Store(Record, frozen=True):
    """An assignment to an `Attribute` or an `Element`."""

    target: Id
    value: Id
    owner: int = 0


class Decoration(Record, frozen=True):
    """`@value` on a symbol. For `@name(…)`, `value` is that `Call`."""

    value: Id
    symbol: int
    site: int


class Conversion(Record, frozen=True):
    """A value that is returned or declared as a type, in a language that then converts it."""

    value: Id
    expected: Ref
    owner: int
    line: int
    column: int


class Located(Record, frozen=True):
    """A string with its place."""

    text: str
    owner: int
    line: int
    column: int


class Transfer(Record, frozen=True):
    """A send on a channel, or what may be a receive from one."""

    channel: Id
    is_send: bool
    owner: int
    line: int
    column: int


class Terms(Struct, array_like=True, gc=False):
    table: list[Term] = []
    functions: list[Function] = []
    variables: dict[int, Id] = {}  # what each variable or field is declared with, by symbol
    stores: list[Store] = []
    decorations: list[Decoration] = []
    assigned: list[int] = []  # the `variables` whose only values are also in `stores`
    blocks: dict[Id, tuple[int, int, int, int]] = {}  # by call: where its block starts and ends
    conversions: list[Conversion] = []
    queries: list[Located] = []  # the strings that start like SQL
    dotted: list[Located] = []  # the strings that may name a symbol
    transfers: list[Transfer] = []
    tags: dict[int, str] = {}  # by field
    argument_types: dict[Id, tuple[Ref, ...]] = {}  # by call, for those that a query marks
