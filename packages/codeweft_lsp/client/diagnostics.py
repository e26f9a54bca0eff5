"""Collecting a server's errors for some open files, whether it is asked for them or pushes them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import anyio
from lsprotocol import types as lsp

from codeweft_lsp.client.connection import Connection

# A server that pushes never says that it has finished, and may send a file's errors in parts.
_QUIET_SECONDS = 1.5


class Diagnostic(NamedTuple):
    line: int
    code: str
    message: str


class Diagnostics:
    def __init__(self, connection: Connection, locate: Callable[[str], str | None]) -> None:
        self._connection = connection
        self._pushed: dict[str | None, list[Diagnostic]] = {}
        self._arrival = anyio.Event()

        @connection.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def receive(params: Mapping[str, Any]) -> None:
            with suppress(LookupError, TypeError):  # a notification of some other shape
                self._pushed[locate(params["uri"])] = _errors(params["diagnostics"])
                self._arrival.set()

    async def pull(self, uris: Mapping[str, str]) -> dict[str, list[Diagnostic]]:
        """By path. A file is left out if its request failed."""
        identifiers = map(lsp.TextDocumentIdentifier, uris.values())
        questions = [lsp.DocumentDiagnosticParams(each) for each in identifiers]
        replies = await self._connection.ask(lsp.TEXT_DOCUMENT_DIAGNOSTIC, questions)
        return {
            path: _errors(reply["items"])
            for path, reply in zip(uris, replies, strict=True)
            if isinstance(reply, dict) and isinstance(reply.get("items"), list)
        }

    async def forget_pushed(self) -> None:
        """Closing a file makes a server push that it has no errors, so let that pass first."""
        while self._pushed and await self._more():
            pass
        self._pushed.clear()

    async def pushed(self, paths: Sequence[str]) -> dict[str, list[Diagnostic]]:
        while not self._pushed.keys() >= set(paths):
            self._arrival = anyio.Event()
            await self._connection.wait_until(self._arrival)
        while await self._more():
            pass
        return {path: self._pushed[path] for path in paths}

    async def _more(self) -> bool:
        self._arrival = anyio.Event()
        with anyio.move_on_after(_QUIET_SECONDS):
            await self._arrival.wait()
        return self._arrival.is_set()


def _errors(items: list[Any]) -> list[Diagnostic]:
    found = []
    for item in items:
        match item:
            case {"range": {"start": {"line": int(line)}}, "message": str(message)}:
                if item.get("severity", 1) == lsp.DiagnosticSeverity.Error:
                    found.append(Diagnostic(line + 1, str(item.get("code", "")), message))
    return found
