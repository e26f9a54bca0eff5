"""Who is asking, and what they may do."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import jwt
from starlette.requests import Request

from codeweft.serve.http.errors import RefusalError
from codeweft.serve.http.guards.issuer import Issuer
from codeweft.serve.http.guards.origins import is_loopback
from codeweft.workspace.access_token import Token, bearer

READ, WRITE, ADMIN = SCOPES = ("codeweft:read", "codeweft:write", "codeweft:admin")
METADATA = "/.well-known/oauth-protected-resource"
MCP = "/mcp"

_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip", "via")

# Our own words, since a library's may quote the token.
_FAULTS: dict[type[Exception], str] = {
    jwt.ExpiredSignatureError: "has expired",
    jwt.ImmatureSignatureError: "is not valid yet",
    jwt.InvalidAlgorithmError: "is not signed with a public-key algorithm",
    jwt.InvalidAudienceError: "is for another audience",
    jwt.InvalidIssuerError: "is from another issuer",
    jwt.InvalidSignatureError: "is not signed by a key of the issuer",
    jwt.MissingRequiredClaimError: "lacks one of the claims aud, exp and iss",
}


class Caller(NamedTuple):
    name: str
    scopes: frozenset[str]


class Access(ABC):
    @abstractmethod
    async def caller(self, request: Request, wanted: str) -> Caller: ...

    def require(self, caller: Caller, scope: str, request: Request) -> None:
        if scope not in SCOPES:
            raise RefusalError(403, "this route states no scope, so nobody may use it")


class Local(Access):
    """With no issuer, whoever is on this machine and has the server's token may do anything."""

    def __init__(self, token: Token) -> None:
        self._token = token

    async def caller(self, request: Request, wanted: str) -> Caller:
        is_relayed = any(name in request.headers for name in _PROXY_HEADERS)
        if is_relayed or not (request.client and is_loopback(request.client.host)):
            raise RefusalError(403, "without OAuth, only this machine is served, and no proxy")
        if not self._token.matches(bearer(request.headers.get("authorization", "")) or ""):
            problem = "send the token that the server was started with, as `Authorization: Bearer`"
            raise RefusalError(401, problem, {"WWW-Authenticate": 'Bearer realm="codeweft"'})
        return Caller(request.client.host, frozenset(SCOPES))


class OAuth(Access):
    """A resource server, as the MCP specification and RFCs 6750 and 9728 describe it."""

    def __init__(self, issuer: str, public_url: str, audience: str | None) -> None:
        self._issuer = Issuer(issuer)
        self._url = public_url
        self._audiences = (
            [audience] if audience else [public_url + MCP, public_url, f"{public_url}/"]
        )

    def metadata(self, path: str) -> dict[str, Any]:
        return {
            "resource": self._url + path,
            "resource_name": "codeweft",
            "authorization_servers": [self._issuer.url],
            "scopes_supported": SCOPES,
            "bearer_methods_supported": ["header"],
        }

    async def caller(self, request: Request, wanted: str) -> Caller:
        if (token := bearer(request.headers.get("authorization", ""))) is None:
            raise self._challenge(request, 401, None, "a bearer token is needed", [wanted])
        try:
            claims = await self._issuer.claims(token, self._audiences)
        except (jwt.PyJWTError, ValueError, TypeError) as error:
            problem = f"the token {_FAULTS.get(type(error), 'is malformed')}"
            raise self._challenge(request, 401, "invalid_token", problem, [wanted]) from None
        granted = claims.get("scope", claims.get("scp"))
        named = granted.split() if isinstance(granted, str) else granted
        scopes = frozenset(each for each in SCOPES if isinstance(named, list) and each in named)
        return Caller(f"subject {claims.get('sub', claims.get('client_id'))}", scopes)

    def require(self, caller: Caller, scope: str, request: Request) -> None:
        super().require(caller, scope, request)
        if scope not in caller.scopes:
            # A client that asks for just these must not lose what it had.
            scopes = [each for each in SCOPES if each == scope or each in caller.scopes]
            problem = f"this needs the scope {scope}"
            raise self._challenge(request, 403, "insufficient_scope", problem, scopes)

    def _challenge(
        self, request: Request, status: int, error: str | None, problem: str, scopes: list[str]
    ) -> RefusalError:
        resource = MCP if request.scope["path"].endswith(MCP) else ""
        fields = {"error": error, "error_description": problem} if error else {}
        fields |= {"scope": " ".join(scopes), "resource_metadata": self._url + METADATA + resource}
        listed = ", ".join(f'{name}="{value}"' for name, value in fields.items())
        return RefusalError(status, problem, {"WWW-Authenticate": f"Bearer {listed}"})
