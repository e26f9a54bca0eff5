"""The ASGI app. Every request passes the same guards, in the same order."""

import inspect
import logging
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import NamedTuple

import anyio
from starlette.requests import ClientDisconnect, Request
from starlette.routing import Match
from starlette.routing import Route as Pattern
from starlette.types import ASGIApp, Receive, Scope, Send

from codeweft.notes.note import NotFoundError
from codeweft.render.reply import MAX_BYTES
from codeweft.serve.background import BusyError, in_background
from codeweft.serve.checkouts import Checkouts
from codeweft.serve.http import graph_routes, note_routes, openapi
from codeweft.serve.http.errors import RefusalError, json_response
from codeweft.serve.http.guards.access import MCP, METADATA, READ, Access, Caller, Local, OAuth
from codeweft.serve.http.guards.limits import Rate, body_of
from codeweft.serve.http.guards.origins import (
    require_own_host,
    require_own_origin,
    require_protected,
)
from codeweft.serve.http.route import ANYONE, Route, Service
from codeweft.serve.http.transport import Exchange
from codeweft.serve.tool import Tool
from codeweft.workspace.access_token import Token
from codeweft_model.errors import CodeweftError, UsageError

ROUTES = [*graph_routes.ROUTES, *note_routes.ROUTES]

_log = logging.getLogger("codeweft")

_GRACE_SECONDS = 1  # in which the tool can say how far a build is, before a bare refusal would
_STATUSES = {NotFoundError: 404, UsageError: 400, BusyError: 503, CodeweftError: 422}

_Endpoint = Callable[[Request], Awaitable[ASGIApp]]


class Policy(NamedTuple):
    issuer: str | None = None
    public_url: str | None = None
    audience: str | None = None
    rate: int = 6_000
    timeout: float = 40
    max_bytes: int = MAX_BYTES
    write_notes: bool = False
    token: Token | None = None  # in place of an issuer

    def access(self) -> Access:
        if self.issuer is None:
            if self.public_url or self.audience:
                raise UsageError("a public URL or an audience needs an issuer of tokens")
            return Local(self.token or Token())
        if self.token:
            raise UsageError("give either a token or an issuer")
        if self.public_url is None:
            raise UsageError("an issuer needs the public URL that its tokens are for")
        require_protected("the issuer", self.issuer)
        require_protected("the public URL", self.public_url)
        return OAuth(self.issuer, self.public_url.rstrip("/").removesuffix(MCP), self.audience)


class App:
    def __init__(
        self, checkouts: Checkouts, policy: Policy, routes: Sequence[Route] = ROUTES
    ) -> None:
        self._policy, self._routes = policy, routes
        self._access, self._rate = policy.access(), Rate(policy.rate)
        tool = Tool(checkouts, policy.max_bytes, False, policy.timeout, policy.write_notes)
        self._service = Service(checkouts, tool, policy.max_bytes)
        endpoints: list[tuple[str, str, _Endpoint]] = [
            *((method, MCP, self._mcp) for method in ("POST", "GET", "DELETE")),
            *(("GET", METADATA + path, partial(self._metadata, path)) for path in ("", MCP)),
            ("GET", "/v1/openapi.json", self._openapi),
            *((route.method, route.path, partial(self._rest, route)) for route in routes),
        ]
        self._patterns = [Pattern(path, each, methods=[method]) for method, path, each in endpoints]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            answer = await self._answer(Request(scope, receive))
            await answer(scope, receive, send)

    async def _answer(self, request: Request) -> ASGIApp:
        try:
            require_own_host(request, self._policy.public_url)
            require_own_origin(request, self._policy.public_url)
            with anyio.move_on_after(self._policy.timeout + _GRACE_SECONDS):
                return await self._endpoint(request)(request)
            refusal = RefusalError(504, f"a request may take at most {self._policy.timeout:g} s")
        except RefusalError as error:
            refusal = error
        except CodeweftError as error:
            status = next(code for kind, code in _STATUSES.items() if isinstance(error, kind))
            refusal = RefusalError(status, str(error))
        except ClientDisconnect:
            refusal = RefusalError(400, "the request was cut short")
        except Exception as error:
            _log.error("a request failed: %.300r", error)
            refusal = RefusalError(500, "codeweft failed on this request; its log says why")
        return refusal.response()

    def _endpoint(self, request: Request) -> _Endpoint:
        allowed: set[str] = set()
        for pattern in self._patterns:
            match, found = pattern.matches(request.scope)
            if match == Match.FULL:
                request.scope["path_params"] = found["path_params"]
                return pattern.endpoint
            if match == Match.PARTIAL:
                allowed.update(pattern.methods or ())
        if methods := ", ".join(sorted(allowed)):
            raise RefusalError(405, f"this route takes {methods}", {"Allow": methods})
        raise RefusalError(404, "there is no such route; /v1/openapi.json lists them")

    async def _admit(self, request: Request, wanted: str) -> Caller:
        caller = await self._access.caller(request, wanted)
        self._rate.count(caller.name)
        return caller

    async def _rest(self, route: Route, request: Request) -> ASGIApp:
        if route.scope != ANYONE:
            self._access.require(await self._admit(request, route.scope), route.scope, request)
        work = partial(route.handle, self._service, route.given(request, await body_of(request)))
        is_quick = inspect.iscoroutinefunction(route.handle)
        return json_response(await (work() if is_quick else in_background(work)), route.status)

    async def _mcp(self, request: Request) -> ASGIApp:
        caller = await self._admit(request, READ)
        exchange = Exchange(self._service.tool, await body_of(request))
        self._access.require(caller, exchange.needs or min(caller.scopes, default=READ), request)
        return exchange

    async def _metadata(self, path: str, request: Request) -> ASGIApp:
        if not isinstance(self._access, OAuth):
            raise RefusalError(404, "this server has no issuer; use the token that it printed")
        return json_response(self._access.metadata(path))

    async def _openapi(self, request: Request) -> ASGIApp:
        base = self._policy.public_url or request.scope.get("root_path", "")
        return json_response(openapi.document(self._routes, base))
