"""The outside issuer of access tokens: its keys, and verifying its tokens."""

import logging
import math
import time
from typing import Any
from urllib.parse import urlsplit

import anyio
import httpx2
import jwt
import msgspec
from msgspec import Struct

from codeweft.serve.http.errors import RefusalError
from codeweft.serve.http.guards.origins import is_protected

_log = logging.getLogger("codeweft")

# With a shared secret, whoever knows the public key could sign.
_ALGORITHMS = (
    *(f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)),
    "EdDSA",
)
_DISCOVERY = (
    "{}/.well-known/openid-configuration",
    "/.well-known/oauth-authorization-server{}",
    "/.well-known/openid-configuration{}",
)
_KEYS_LAST_SECONDS = 300  # so a withdrawn key is honoured for no longer
_PAUSE_SECONDS = (
    2  # after a fetch that found no key, so that made-up tokens cannot flood the issuer
)
_FETCH_SECONDS = 5
_CLOCK_SKEW_SECONDS = 5

Key = dict[str, Any]


class _Discovery(Struct):
    issuer: str
    jwks_uri: str


class _KeySet(Struct):
    keys: list[Key]


class Issuer:
    def __init__(self, url: str) -> None:
        self.url = url
        self._keys: list[Key] = []
        self._expiry = self._paused_until = -math.inf
        self._fetching = anyio.Lock()

    async def claims(self, token: str, audiences: list[str]) -> dict[str, Any]:
        """Raises a `jwt.PyJWTError` if the token is not good."""
        header = jwt.get_unverified_header(token)
        algorithm = header.get("alg")
        if algorithm not in _ALGORITHMS:
            raise jwt.InvalidAlgorithmError
        key = await self._key(header.get("kid"), algorithm)
        if key is None:
            raise jwt.InvalidSignatureError
        return jwt.decode(
            token,
            jwt.PyJWK(key, algorithm),
            [algorithm],
            {"require": ["exp", "iss", "aud"]},
            audience=audiences,
            issuer=self.url,
            leeway=_CLOCK_SKEW_SECONDS,
        )

    async def _key(self, name: str | None, algorithm: str) -> Key | None:
        """An unknown key may be new, so the key set is fetched again."""
        if key := self._known(name, algorithm):
            return key
        async with self._fetching:
            if not self._known(name, algorithm) and time.monotonic() > self._paused_until:
                await self._refetch()
                if not self._known(name, algorithm):
                    self._paused_until = time.monotonic() + _PAUSE_SECONDS
        if time.monotonic() > self._expiry:
            message = "tokens cannot be checked, since their issuer does not answer"
            raise RefusalError(503, message, {"Retry-After": str(_PAUSE_SECONDS)})
        return self._known(name, algorithm)

    def _known(self, name: str | None, algorithm: str) -> Key | None:
        fitting = [
            key
            for key in self._keys
            if name in (None, key.get("kid"))
            and key.get("use", "sig") == "sig"
            and key.get("alg", algorithm) == algorithm
        ]
        return fitting[0] if len(fitting) == 1 and time.monotonic() <= self._expiry else None

    async def _refetch(self) -> None:
        try:
            with anyio.fail_after(_FETCH_SECONDS):
                async with httpx2.AsyncClient() as client:
                    reply = await client.get(await self._where_keys_are(client))
            self._keys = msgspec.json.decode(reply.raise_for_status().content, type=_KeySet).keys
            self._expiry = time.monotonic() + _KEYS_LAST_SECONDS
        except (httpx2.HTTPError, httpx2.InvalidURL, msgspec.DecodeError, OSError) as error:
            _log.warning("the keys of %s cannot be fetched: %r", self.url, error)

    async def _where_keys_are(self, client: httpx2.AsyncClient) -> str:
        """By OpenID Connect discovery or by RFC 8414, at each of the places that MCP names."""
        parts = urlsplit(self.url.rstrip("/"))
        for path in dict.fromkeys(each.format(parts.path) for each in _DISCOVERY):
            reply = await client.get(parts._replace(path=path).geturl())
            if reply.is_success and b"jwks_uri" in reply.content:  # some serve a page at any path
                break
        found = msgspec.json.decode(reply.raise_for_status().content, type=_Discovery)
        if found.issuer != self.url:
            raise httpx2.HTTPError(f"it calls itself {found.issuer}; give --issuer exactly so")
        if not is_protected(found.jwks_uri):
            raise httpx2.HTTPError(f"{found.jwks_uri} is not an https URL")
        return found.jwks_uri
