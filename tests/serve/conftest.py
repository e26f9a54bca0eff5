import os
from contextlib import ExitStack, contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, stdio_client

from support import COMMAND, PATIENCE, asking


class Host:
    """The SDK's own client, made blocking."""

    def __init__(self, portal, client, log):
        self._portal, self._log = portal, log
        self.client = client

    def tools(self):
        return self._portal.call(self.client.list_tools).tools

    def call(self, arguments, name="inspect_code_graph"):
        return self._portal.call(self.client.call_tool, name, arguments)

    def text(self, request, is_error=False, **more):
        result = self.call(asking(request, **more))
        [block] = result.content
        assert result.is_error == is_error, block.text
        return block.text

    def data(self, request, **more):
        return self.call(asking(request, **more)).structured_content

    def stderr(self):
        return self._log.read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    """Runs the installed `codeweft mcp`."""

    @contextmanager
    def serve(*arguments, mode="auto", env=None, cwd=None):
        log = tmp_path_factory.mktemp("host") / "stderr"
        command = StdioServerParameters(
            command=COMMAND,
            args=["mcp", *map(str, arguments)],
            env=os.environ | (env or {}),
            cwd=cwd,
        )
        with ExitStack() as stack:
            errors = stack.enter_context(log.open("w", encoding="utf-8"))
            portal = stack.enter_context(start_blocking_portal())
            client = Client(stdio_client(command, errors), mode=mode, read_timeout_seconds=PATIENCE)
            host = Host(portal, stack.enter_context(portal.wrap_async_context_manager(client)), log)
            yield host
        assert "Traceback" not in host.stderr()

    return serve
