"""The one tool as an MCP server, whatever the transport."""

import logging
from typing import Any

import anyio
import msgspec
from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from codeweft.contract import tool, writing
from codeweft.query.records import Audit, Next, Reply, Result
from codeweft.render.budget import fit, printable
from codeweft.render.reply import as_data, as_text
from codeweft.render.results import note_commands
from codeweft.render.results.notes import QUOTED
from codeweft.serve.background import in_background
from codeweft.serve.checkouts import Checkouts
from codeweft.serve.host_roots import host_folders
from codeweft.version import VERSION
from codeweft_model.errors import CodeweftError

_log = logging.getLogger("codeweft")

_MAX_REFUSAL = 1_500  # characters


class Building(Result, frozen=True, tag="building"):
    """No result yet."""


class Tool:
    def __init__(
        self,
        checkouts: Checkouts,
        max_bytes: int,
        structured: bool,
        patience: float,
        write_notes: bool = False,
    ) -> None:
        self._checkouts = checkouts
        self._max_bytes = max_bytes
        self._structured = structured
        self._patience = patience
        self._names = [tool.NAME, writing.NAME] if write_notes else [tool.NAME]

    def mcp_server(self) -> Server[Any]:
        return Server(
            "codeweft",
            version=VERSION,
            instructions=tool.INSTRUCTIONS + self._checkouts.advice,
            on_list_tools=self.list,
            on_call_tool=self.call,
        )

    async def list(self, *_: object) -> types.ListToolsResult:
        hints = types.ToolAnnotations(
            read_only_hint=True, idempotent_hint=True, open_world_hint=False
        )
        reader = types.Tool(
            name=tool.NAME,
            description=tool.DESCRIPTION,
            input_schema=tool.input_schema(),
            annotations=hints,
            _meta={"anthropic/alwaysLoad": True},
        )
        writer = types.Tool(
            name=writing.NAME,
            description=writing.DESCRIPTION,
            input_schema=tool.input_schema(writing.Arguments),
            annotations=types.ToolAnnotations(
                read_only_hint=False, destructive_hint=False, open_world_hint=False
            ),
        )
        return types.ListToolsResult(tools=[t for t in (reader, writer) if t.name in self._names])

    async def call(
        self, request: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if params.name not in self._names:  # to MCP, an error of the protocol and not of a tool
            name, offered = printable(params.name[:80]), " or ".join(self._names)
            raise MCPError(types.INVALID_PARAMS, f"there is no tool {name}; use {offered}")
        given = params.arguments or {}
        try:
            if self._checkouts.follows_host and not given.get("root"):
                folders = await host_folders(request.session, params)
                if not isinstance(folders, list):
                    return folders
                entered = self._checkouts.entered(folders)
                given |= {"root": entered} if entered else {}
            if params.name == writing.NAME:
                return await self._write(given)
            reply = await self.reply(given)
            text = types.TextContent(type="text", text=as_text(reply, self._max_bytes))
        except CodeweftError as error:
            return _refusal(str(error))
        except Exception as error:
            _log.debug("a call failed", exc_info=True)
            return _refusal(f"codeweft failed on this request ({error!r:.300}); use other tools")
        if self._structured:
            data = as_data(reply, self._max_bytes)
            return types.CallToolResult(content=[text], structured_content=data)
        return types.CallToolResult(content=[text])

    async def reply(self, given: dict[str, Any]) -> Reply[Result]:
        arguments = tool.parse(given)
        if reply := tool.answer_without_index(arguments):
            return reply
        checkout = self._checkouts.get(arguments.root)
        with anyio.move_on_after(self._patience):
            try:
                reply = await in_background(lambda: tool.answer(checkout.repository, arguments))
                return reply
            finally:
                checkout.asked(reply.result if reply else None)
        again = arguments.request.model_dump(by_alias=True, exclude_none=True)
        cause = f"no answer in {self._patience:g} s, as when the index is being built"
        step = Next("inspect", f"{cause}; ask again, or use other tools meanwhile", again)
        return Reply(Audit("building", notes=[str(checkout.progress)]), step, Building())

    async def _write(self, given: dict[str, Any]) -> types.CallToolResult:
        arguments = writing.parse(given)
        repository = self._checkouts.get(arguments.root).repository
        with anyio.move_on_after(self._patience):
            saved = await in_background(lambda: writing.write(repository, arguments))
            lines = [*note_commands.saved(saved), *note_commands.warnings(saved)]
            text = fit(lambda _: [f"saved; notes are {QUOTED}:", *lines], [], self._max_bytes)
            data = msgspec.to_builtins(saved) if self._structured else None
            content = types.TextContent(type="text", text=text)
            return types.CallToolResult(content=[content], structured_content=data)
        return _refusal("the index is not ready. The note may yet be saved: recall it, then retry.")


def _refusal(message: str) -> types.CallToolResult:
    text = types.TextContent(type="text", text=printable(message)[:_MAX_REFUSAL])
    return types.CallToolResult(content=[text], is_error=True)
