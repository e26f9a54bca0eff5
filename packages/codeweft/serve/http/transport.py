"""MCP's streamable HTTP transport. It keeps no session, so each request stands on its own token."""

import msgspec
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Message, Receive, Scope, Send

from codeweft.contract import tool as contract
from codeweft.serve.http.guards.access import READ, WRITE
from codeweft.serve.http.route import json_object
from codeweft.serve.tool import Tool

# What a client sends before it knows which scope it wants. Any scope will do for these.
_GREETINGS = ("initialize", "notifications/initialized", "server/discover", "ping", "tools/list")


class Exchange:
    """One request, whose body has been read. With a manager of its own, it needs no lifespan."""

    def __init__(self, tool: Tool, body: bytes) -> None:
        self._server = tool.mcp_server()
        self._message = json_object(body) if body else {}

    @property
    def needs(self) -> str | None:
        """A scope, or None if any will do."""
        match self._message:
            case {"method": "tools/call", "params": {"name": name}} if name != contract.NAME:
                return WRITE
            case {"method": str(method)} if method in _GREETINGS:
                return None
        return READ

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Written anew, so that the SDK cannot read in it something other than what was allowed.
        unread: list[Message] = [
            {"type": "http.request", "body": msgspec.json.encode(self._message)}
        ]

        async def again() -> Message:
            return unread.pop() if unread else await receive()

        manager = StreamableHTTPSessionManager(self._server, json_response=True, stateless=True)
        async with manager.run():
            await manager.handle_request(scope, again, send)
