"""Serve the tool over MCP, on standard input and output."""

import gc
import os
import signal

import anyio
from mcp.server.stdio import stdio_server

from codeweft.serve.checkouts import Checkouts
from codeweft.serve.tool import Tool


def serve(
    checkouts: Checkouts,
    max_bytes: int,
    structured: bool,
    patience: float,
    write_notes: bool = False,
) -> None:
    """Serve until standard input closes."""
    server = Tool(checkouts, max_bytes, structured, patience, write_notes).mcp_server()

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    gc.freeze()  # or each full collection would walk the SDK's modules in the midst of a call
    # KeyboardInterrupt would wait for the thread that reads standard input.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        anyio.run(run)
    except* ConnectionError:
        pass  # the host is gone
    # A build may be in mid-transaction, which SQLite rolls back. Workers and language servers
    # end when their pipes to us close.
    os._exit(0)
