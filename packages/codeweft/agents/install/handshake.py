"""For `doctor`: whether our MCP server starts and answers."""

import json
import os
import subprocess
import tempfile
import threading
from typing import Any

from codeweft.agents.install.plan import THIS_PROGRAM
from codeweft.requests.reports.doctor import Handshake, Problem
from codeweft.version import VERSION

_SECONDS = 30
_HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "codeweft doctor", "version": VERSION},
}
# It needs no index, so that the check builds none.
_CALL = {
    "question": "Does the server answer?",
    "draft": {"reason": "It needs no index.", "type": "escape"},
    "review": "Yes.",
    "request": {"type": "escape", "reason": "This is a check."},
}


def handshake() -> Handshake:
    """Start our own server, never one that a repository names, and call its tool."""
    # The top of a drive is in no repository.
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            [*THIS_PROGRAM, "mcp", "--no-lsp"],
            cwd=os.path.abspath(os.sep),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            bufsize=0,
        ) as server,
    ):
        timer = threading.Timer(_SECONDS, server.kill)
        timer.start()
        try:
            _ask(server, "initialize", _HELLO)
            _send(server, {"method": "notifications/initialized"})
            tools = [tool["name"] for tool in _ask(server, "tools/list", {})["tools"]]
            result = _ask(server, "tools/call", {"name": tools[0], "arguments": _CALL})
            if result.get("isError"):
                raise ValueError(result["content"][0]["text"])
            return Handshake(tools, [])
        except (OSError, ValueError, LookupError) as error:
            errors.seek(0)
            said = errors.read().decode("utf-8", "replace").strip().splitlines()
            fix = "install codeweft again, into an environment of its own"
            return Handshake([], [Problem(said[-1] if said else str(error), fix)])
        finally:
            timer.cancel()
            server.kill()


def _send(server: "subprocess.Popen[bytes]", message: dict[str, Any]) -> None:
    assert server.stdin
    server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")


def _ask(server: "subprocess.Popen[bytes]", method: str, parameters: dict[str, Any]) -> Any:
    _send(server, {"id": method, "method": method, "params": parameters})
    for line in server.stdout or ():
        reply = json.loads(line)
        if "error" in reply:
            raise ValueError(f"{method} failed: {reply['error']}")
        if reply.get("id") == method:
            return reply["result"]
    raise ValueError(f"it ended, or was silent for {_SECONDS} s, before it answered {method}")
