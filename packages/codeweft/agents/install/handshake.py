"""For `doctor`: whether our MCP server starts and answers."""

import os
import tempfile
from typing import TextIO

import anyio

from codeweft.agents.install.plan import THIS_PROGRAM
from codeweft.requests.reports.doctor import Handshake, Problem

_SECONDS = 30
# It needs no index, so that the check builds none.
_CALL = {
    "question": "Does the server answer?",
    "draft": {"reason": "It needs no index.", "type": "escape"},
    "review": "Yes.",
    "request": {"type": "escape", "reason": "This is a check."},
}


def handshake() -> Handshake:
    """Start our own server, never one that a repository names, and call its tool."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        try:
            return Handshake(anyio.run(_call_tool, log), [])
        except Exception as error:  # the SDK wraps its errors in groups
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            log.seek(0)
            lines = log.read().strip().splitlines()
            fix = "install codeweft again, into an environment of its own"
            return Handshake([], [Problem(lines[-1] if lines else str(error), fix)])


async def _call_tool(log: TextIO) -> list[str]:
    """Returns the names of the server's tools."""
    from mcp import Client, StdioServerParameters, stdio_client  # a broken install is reported

    program, *arguments = (*THIS_PROGRAM, "mcp", "--no-lsp")
    outside_any_repository = os.path.abspath(os.sep)
    server = StdioServerParameters(
        command=program, args=arguments, env=dict(os.environ), cwd=outside_any_repository
    )
    async with Client(stdio_client(server, log), read_timeout_seconds=_SECONDS) as client:
        names = [tool.name for tool in (await client.list_tools()).tools]
        result = await client.call_tool(names[0], _CALL)
        if result.is_error:
            raise ValueError(" ".join(part.text for part in result.content if part.type == "text"))
        return names
