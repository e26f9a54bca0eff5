"""Where the host's agent works now. It may have entered a worktree since the server started."""

from contextlib import suppress
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
from mcp import MCPError, types
from mcp.server.session import ServerSession

_SECONDS = 5
_KEY = "roots"


async def host_folders(
    session: ServerSession, call: types.CallToolRequestParams
) -> list[str] | types.InputRequiredResult:
    """The host's MCP roots, or the result that asks it to repeat the call with them.

    Each call asks, since not every host announces a change.
    """
    if not session.check_client_capability(types.ClientCapabilities.model_validate({_KEY: {}})):
        return []
    found: object = None
    if session.can_send_request:
        with anyio.move_on_after(_SECONDS), suppress(MCPError, ValueError):
            found = await session.send_request(types.ListRootsRequest(), types.ListRootsResult)
    elif call.request_state == _KEY:
        found = (call.input_responses or {}).get(_KEY)
    else:  # since the protocol of 2026-07-28, a server sends no requests of its own
        return types.InputRequiredResult(
            input_requests={_KEY: types.ListRootsRequest()}, request_state=_KEY
        )
    roots = found.roots if isinstance(found, types.ListRootsResult) else []
    uris = (urlsplit(str(root.uri)) for root in roots)
    return [url2pathname(uri.path) for uri in uris if uri.scheme == "file"]
