"""The frameworks we know: one file of rules each, in the folder of its language family.

docs/frameworks.md describes the format.
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct, field

from codeweft_model.endpoints import MountMode

FOLDER = Path(__file__).parent

FORMS = "call", "decorator", "base", "member", "assigned", "variable", "spelled", "declared"

Names = str | tuple[str, ...]
Selector = str  # picks values at the matched place, as in `0|path|'/'`


class Rule(Struct, frozen=True, eq=False, forbid_unknown_fields=True, kw_only=True):
    # What it matches. A rule has one of these.
    call: Names = ()
    decorator: Names = ()
    base: Names = ()
    member: Names = ()
    assigned: Names = ()
    variable: Names = ()
    spelled: Names = ()
    declared: Names = ()
    file: str = ""
    # Further conditions: a regular expression for the text of each selector.
    when: dict[Selector, str] = {}
    unless: dict[Selector, str] = {}

    # The endpoint that it finds.
    provides: str = ""
    uses: str = ""
    key: Selector | tuple[Selector, ...] = "''"
    symbol: Selector = ""
    method: Selector = ""
    prefix: Selector | tuple[Selector, ...] = ""
    client: Selector = ""  # what identifies an HTTP client, whose base may be set in another file
    each: Selector = ""  # the rule records an endpoint for each of these, as `$each`
    title: Selector = ""  # names a function that is written in place, if its key does not

    # For a query on a model.
    names: tuple[Selector, ...] = ()  # of the fields that it uses
    writes: bool = False
    table: Selector = ""  # the name of a column's table, where no model declares the column
    drops: bool = False
    is_default: bool = False  # the name follows a convention, and another declaration may change it
    needs_query: bool = False  # the table exists only if some query uses its model
    attributes: bool = False  # the members of the matched model are its columns

    # For routes.
    router: Selector = ""
    # By which a request can ask for it, as `route:NAME`. A table's keys are patterns of `actions`.
    name: Names | dict[str, Names] = ""
    mounts: Selector = ""
    mode: MountMode = "adds"
    repeats: bool = False  # it applies to each argument in turn, as if that were the first
    is_regex: bool = False
    omits: str = ""  # matches what is not part of the path
    controller: tuple[Selector, ...] = ()  # the parts of the name of the handler's class
    action: Selector = ""  # the name of the handler in its class
    actions: dict[str, Names] = {}  # by a handler class's method: `METHOD /path`
    inherited: dict[str, tuple[str, ...]] = {}  # by a library's base class: its actions
    only: Selector = ""
    without: Selector = ""
    tokens: dict[str, Names] = {}

    # What a call gives.
    returns: Names = ""  # a type of the framework, a selector, or the parts of a string
    fields: dict[str, Selector | tuple[Selector, ...]] = {}
    block: Selector = ""  # the calls in this function have the result as their `$scope`


class Stub(Struct, frozen=True, eq=False, forbid_unknown_fields=True, kw_only=True):
    """A file that declares the types of a library's results."""

    file: str
    names: dict[str, tuple[str, ...]]  # the library's full names for each of its declarations
    manager: str = ""  # the class whose type argument is the model that holds it
    # For the fields by which a model refers to another.
    relations: dict[str, Literal["one", "foreign", "many"]] = {}
    models: str = ""  # a part of the paths of the files that declare them
    accessor: str = ""  # the argument that names the member which the other model gains
    accessor_suffix: str = ""  # or else what follows the name of the model in lower case


class Framework(Struct, frozen=True, eq=False, forbid_unknown_fields=True, kw_only=True):
    name: str
    mentions: tuple[str, ...]  # the rules apply if some file's text has one of these
    modules: tuple[str, ...] = ()
    implicit: bool = False  # a file that mentions it can use its names without their module
    is_fallback: bool = False  # its rules match only names that no other framework has
    untyped: str = ""  # the type that a parameter without one may have
    concatenates: bool = False  # the parts of a path are joined as written, with no slash added
    generated: str = ""  # matches the paths of the files that stand for its modules
    manifest: str = ""  # the file that marks the folder of a `$project`
    types: dict[str, tuple[str, ...]] = {}
    constants: dict[str, str] = {}
    stub: Stub | None = None
    columns: tuple[Rule, ...] = field(default=(), name="column")  # the first that holds counts
    rules: tuple[Rule, ...] = field(default=(), name="rule")


@cache
def frameworks_of(family: str) -> tuple[Framework, ...]:
    return tuple(map(_load, sorted((FOLDER / family).glob("*.toml"))))


def _load(path: Path) -> Framework:
    """A rule that is `like` another has the settings of the first rule that matches that name."""
    data = tomllib.loads(path.read_text(encoding="utf-8"))
    rules = data["rule"]
    for rule in rules:
        if name := rule.pop("like", None):
            model = next(each for each in rules if name in map(each.get, FORMS))
            rule |= {key: model[key] for key in model.keys() - rule.keys() - set(FORMS)}
    return msgspec.convert(data | {"name": path.stem}, Framework)


def mentioned(family: str, path: str, text: str) -> tuple[str, ...]:
    """The names of the frameworks that a file's text mentions, or whose rules match its path."""
    return tuple(
        each.name
        for each in frameworks_of(family)
        if any(word in text or word in path for word in each.mentions)
        or any(pattern.search(path) for pattern in _file_patterns(each))
    )


@cache
def _file_patterns(framework: Framework) -> list[re.Pattern[str]]:
    return [re.compile(rule.file) for rule in framework.rules if rule.file]


def framework_key(family: str, name: str) -> str:
    """The lookup key of the files that mention a framework."""
    return f"framework {family} {name}"


def each_of(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else names
