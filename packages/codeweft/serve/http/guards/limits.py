"""How much one request, and one caller, may take."""

import math
import time

from starlette.requests import Request

from codeweft.serve.http.errors import RefusalError

MAX_BODY_BYTES = 1 << 20
_WINDOW_SECONDS = 60


class Rate:
    """Counts each caller's requests, and forgets them all every minute."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._counts: dict[str, int] = {}
        self._window_ends = -math.inf

    def count(self, caller: str) -> None:
        now = time.monotonic()
        if now >= self._window_ends:
            self._counts, self._window_ends = {}, now + _WINDOW_SECONDS
        self._counts[caller] = count = self._counts.get(caller, 0) + 1
        if count > self._per_minute:
            wait = math.ceil(self._window_ends - now)
            message = f"over {self._per_minute} requests in a minute; try again in {wait} s"
            raise RefusalError(429, message, {"Retry-After": str(wait)})


async def body_of(request: Request) -> bytes:
    too_long = RefusalError(413, f"a request may have at most {MAX_BODY_BYTES:,} bytes")
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > MAX_BODY_BYTES:
        raise too_long
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise too_long
    return bytes(body)
