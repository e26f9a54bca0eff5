"""The tool's arguments. A request's fields are the keywords of the library method of its type."""

import json
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from codeweft.notes.records import Mode
from codeweft.query.excerpts import DEFAULT_BUDGET
from codeweft.query.records import Aspect, Direction, Focus


def _parsed(value: Any) -> Any:
    """Some hosts send an object or an array as a string of JSON."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            return value
    return value


def _listed(value: Any) -> Any:
    parsed = _parsed(value)
    return parsed if isinstance(parsed, list) or not isinstance(value, str) else [value]


Text = Annotated[str, Field(min_length=1)]
Texts = Annotated[list[str], BeforeValidator(_listed)]
Count = Annotated[int, Field(ge=1)]
Limit = Annotated[int, Field(ge=0)]


class Model(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, value: Any) -> Any:
        """A model in strict mode sends null for each field that it leaves out."""
        value = _parsed(value)
        return (
            {k: v for k, v in value.items() if v is not None} if isinstance(value, dict) else value
        )


class Tour(Model):
    """How a feature runs: entry, ordered steps, side paths, tests. Uses `question`."""

    type: Literal["tour"]
    reinterpretations: Texts | None = Field(None, description="Symbol names you expect to matter")
    limit: Count | None = None
    include_tests: bool | None = None


class Entrypoints(Model):
    """Where execution starts: mains, scripts, handlers, public API."""

    type: Literal["entrypoints"]
    query: str | None = None
    limit: Count | None = None
    neighbors: bool | None = None


class Lookup(Model):
    """The code for a name, task, error text or bug report."""

    type: Literal["lookup"]
    query: Text
    reinterpretations: Texts | None = Field(
        None, description="Always fill: 3-8 guesses at the code's own names and synonyms"
    )
    limit: Count | None = None
    in_: str | None = Field(None, alias="in", description="Folder or file")
    include_external: bool | None = None
    include_tests: bool | None = None


class Trace(Model):
    """Callees (forward), callers (reverse), all affected (impact), or the path to `to`."""

    type: Literal["trace"]
    from_: Text = Field(alias="from")
    to: str | None = None
    direction: Direction | None = None
    focus: Focus | None = None
    max_depth: Count | None = None
    max_nodes: Count | None = None
    include_external: bool | None = None


class Details(Model):
    """Signature, members, implementers, relations; outline of a file or folder."""

    type: Literal["details"]
    handles: Annotated[Texts, Field(min_length=1, max_length=50)]
    neighbors: bool | None = None
    neighbor_limit: Limit | None = None
    member_limit: Limit | None = None
    dependency_limit: Limit | None = None
    include_external: bool | None = None


class Overview(Model):
    """Routes, layers, hubs, public API; unused code; import cycles."""

    type: Literal["overview"]
    aspect: Aspect | None = None


class Grep(Model):
    """Every line matching a regex, in any file, grouped by enclosing symbol."""

    type: Literal["grep"]
    pattern: Text
    fixed: bool | None = None
    ignore_case: bool | None = None
    in_: str | None = Field(None, alias="in", description="Folder, file or glob")


class Source(Model):
    """Numbered source of `handles` (also file:10-40), or the best code for the task in `query`."""

    type: Literal["source"]
    handles: Annotated[Texts, Field(max_length=50)] | None = None
    query: str | None = None
    budget: Count | None = Field(None, description=f"Tokens; {DEFAULT_BUDGET} by default")


class Changes(Model):
    """Symbols a diff touches, what it breaks and reaches, tests to run. Default: uncommitted."""

    type: Literal["changes"]
    base: str | None = Field(None, description="Compare from the merge base with this revision")
    head: str | None = Field(None, description="A revision, in place of the working tree")
    max_depth: Limit | None = None
    owners: bool | None = None
    diagnostics: bool | None = Field(None, description="Add new type errors; slow")


class Recall(Model):
    """Notes the team wrote on this, or one by id."""

    type: Literal["recall"]
    query: Text
    mode: Mode | None = None
    limit: Count | None = None


class Escape(Model):
    """The answer is not in the graph."""

    type: Literal["escape"]
    reason: str
    next_step: str | None = None


Request = (
    Tour
    | Entrypoints
    | Lookup
    | Trace
    | Details
    | Overview
    | Grep
    | Source
    | Changes
    | Recall
    | Escape
)
REQUESTS: dict[str, type[Model]] = {
    get_args(model.model_fields["type"].annotation)[0]: model for model in get_args(Request)
}


class Draft(Model):
    model_config = ConfigDict(extra="ignore")

    reason: str = Field(description="Why this is the smallest useful request")
    type: str = Field(description="Its type")


class Arguments(Model):
    question: Text = Field(description="The code question, in the user's own words")
    draft: Draft
    review: str = Field(description="A second look at the draft. It may overturn it.")
    request: Annotated[Request, Field(discriminator="type"), BeforeValidator(_parsed)]
    root: str | None = Field(None, description="Another checkout or worktree to answer from")
