"""The tool's published name, description and schema, and dispatch to the library."""

from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from codeweft.api import Repository
from codeweft.contract.arguments import REQUESTS, Arguments, Draft, Escape, Model, Source, Tour
from codeweft.query.records import Reply, Result
from codeweft.requests.escape import escape
from codeweft_model.errors import UsageError

NAME = "inspect_code_graph"

INSTRUCTIONS = f"""\
{NAME} answers questions about this repository's code from a graph that is refreshed before \
every call: how a feature runs, where something is, who calls it, what a change affects. One \
call usually replaces many searches and file reads, so try it first. Its replies show the \
numbered lines of code that decide the question."""

DESCRIPTION = """\
Answers questions about this repository's code from an always-current graph of its symbols and \
calls, in a few KB with numbered lines of code. Use it before searching or reading files. Fill \
question, draft and review, then send one request: lookup (where is X, what must change: the best \
functions' code, with callers and a test; search is by words, so always guess the code's own \
names in reinterpretations), tour (how does X work; guess names too), \
trace (callers, callees, impact, path; each site has its line), details (a symbol, file or \
folder), source (read several symbols at once; a long function is folded around question, a \
range never is), grep, changes (what a diff touches and breaks, and the tests to run), \
recall (what the team has noted), entrypoints, overview, or escape (not a question for the graph).

A handle (from, to, handles) is what you would type: Class.method, a bare name, pkg.mod.Class, \
file.py:120, a file, a folder, or an id from a reply.

Each reply starts with audit: whether the index is current, how its edges were resolved \
(a language server, static, or guess), and what was cut or left unresolved. Then next: answer \
(stop and answer), inspect (make the request shown), clarify (choose a candidate, or reword), or \
outside (use other tools). Sites listed as "possibly" are unproven. The lines shown are current: \
do not read them again. Where a reply says that a search would find no more, or that there is no \
other user, its list of callers is whole: do not search for the name."""

# Some hosts reject these keywords, and none needs them, since codeweft validates the arguments.
_UNPUBLISHED = {
    *("$defs", "additionalProperties", "default", "discriminator", "title"),
    *("maxItems", "minItems", "minLength", "minimum"),
}
_MAX_PROBLEMS = 5


def input_schema(model: type[Model] = Arguments) -> dict[str, Any]:
    """The schema as one plain object with no `$ref`, `oneOf` or null type, which every host
    accepts.
    """
    schema = model.model_json_schema()

    def plain(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            return plain(schema["$defs"][node["$ref"].rpartition("/")[2]])
        kept = {key: value for key, value in node.items() if key not in _UNPUBLISHED}
        if "anyOf" in kept:  # an optional field
            return plain(kept.pop("anyOf")[0]) | kept
        if "oneOf" in kept:
            return {"type": "object", "anyOf": [plain(each) for each in kept["oneOf"]]}
        if "const" in kept:
            kept["enum"] = [kept.pop("const")]
        if "properties" in kept:
            kept["properties"] = {name: plain(each) for name, each in kept["properties"].items()}
        return kept

    return plain(schema)


def parse(arguments: object) -> Arguments:
    try:
        return Arguments.model_validate(arguments)
    except ValidationError as error:
        problems = [_problem(each) for each in error.errors()[:_MAX_PROBLEMS]]
        raise UsageError(f"invalid arguments: {'; '.join(problems)}") from None


def answer_without_index(arguments: Arguments) -> Reply[Result] | None:
    """The reply to a request that needs no repository."""
    request = arguments.request
    return escape(request.reason, request.next_step) if isinstance(request, Escape) else None


def answer(repository: Repository, arguments: Arguments) -> Reply[Result]:
    request = arguments.request
    keywords = request.model_dump(exclude={"type"}, exclude_none=True)
    if isinstance(request, Tour | Source):
        keywords["question"] = arguments.question
    if isinstance(request, Source) and not (request.handles or request.query):
        keywords["query"] = arguments.question
    reply: Reply[Result] = getattr(repository, request.type)(**keywords)
    return reply


def _problem(error: ErrorDetails) -> str:
    path = [str(part)[:60] for part in error["loc"]]
    model: type[Model] = Draft if path[:1] == ["draft"] and path[1:] else Arguments
    if path[:1] == ["request"] and len(path) > 1:
        model = REQUESTS[path.pop(1)]
    field = f"`{'.'.join(path)}`" if path else "the arguments"
    fields = {each.alias or name: each for name, each in model.model_fields.items()}
    match error["type"]:
        case "union_tag_invalid" | "union_tag_not_found":
            return f"`request.type` must be one of {', '.join(REQUESTS)}"
        case "missing":
            hint = _SHAPES.get(path[-1]) or fields[path[-1]].description
            return f"{field} is required: add it" + (f" ({hint})" if hint else "")
        case "extra_forbidden":
            return f"{field} is not a field: remove it, or use one of {', '.join(fields)}"
        case "model_type" | "model_attributes_type":
            return f"{field} must be an object: {_SHAPES.get(path[-1] if path else '')}"
    return f"{field}: {error['msg']}"


_SHAPES = {
    "": "{question, draft, review, request}",
    "draft": '{"reason": "…", "type": "lookup"}',
    "request": '{"type": "lookup", "query": "…"}',
}
