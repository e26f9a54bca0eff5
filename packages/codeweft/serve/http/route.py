"""What a REST route is. One declaration gives its routing, its scope and its OpenAPI entry."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, get_type_hints

import msgspec
from msgspec import Struct
from starlette.requests import Request

from codeweft.api import Repository
from codeweft.serve.checkouts import Checkouts
from codeweft.serve.http.errors import RefusalError
from codeweft.serve.tool import Tool
from codeweft.workspace.files.reading import decode
from codeweft_model.errors import UnindexableError, UsageError

ANYONE = "anyone"  # in place of a scope

Json = dict[str, Any]


class Given(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, rename="camel"):
    """A request's fields: those of its path, and those of its JSON body or else its query."""


class InRoot(Given, frozen=True, kw_only=True):
    root: str | None = None


class Service(NamedTuple):
    checkouts: Checkouts
    tool: Tool
    max_bytes: int

    def repository(self, given: InRoot) -> Repository:
        return self.checkouts.get(given.root).repository


Handler = Callable[[Service, Any], Any | Awaitable[Any]]


class Route(NamedTuple):
    method: str
    path: str
    scope: str
    handle: Handler
    """Its annotations say what it takes and gives. Unless it is a coroutine, it gets a thread."""
    status: int = 200

    @property
    def takes(self) -> Any:
        return get_type_hints(self.handle)["given"]

    @property
    def gives(self) -> Any:
        return get_type_hints(self.handle)["return"]

    @property
    def has_body(self) -> bool:
        return self.method in ("POST", "PUT")

    def given(self, request: Request, body: bytes) -> Any:
        fields = _json_in(request, body) if self.has_body else dict(request.query_params)
        try:
            return msgspec.convert(fields | request.path_params, self.takes, strict=self.has_body)
        except (msgspec.ValidationError, UnicodeError) as error:
            raise UsageError(f"invalid request: {error}") from None


def _json_in(request: Request, body: bytes) -> Json:
    # A page of another origin can post a form or plain text unasked, but not JSON.
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise RefusalError(415, "send JSON, with Content-Type: application/json")
    return json_object(body)


def json_object(body: bytes) -> Json:
    try:
        return msgspec.json.decode(decode(body), type=Json)
    except (msgspec.DecodeError, UnindexableError, UnicodeError, RecursionError) as error:
        raise UsageError(f"the body must be a JSON object: {error}") from None
