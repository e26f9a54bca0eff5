"""The language server protocol, as far as we speak it: the handshake, settings and definitions."""

import functools
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from codeweft_lsp.connection import Connection
from codeweft_lsp.locations import Location, locations_in, path_of, relative_path
from codeweft_lsp.scope import Scope
from codeweft_lsp.table import LANGUAGE_IDS, Server
from codeweft_model.positions import Position, utf16_offset

# Requests that we have no use for, but that some servers cannot bear to have refused.
_ACKNOWLEDGED = (
    lsp.CLIENT_REGISTER_CAPABILITY,
    lsp.CLIENT_UNREGISTER_CAPABILITY,
    lsp.WINDOW_SHOW_MESSAGE_REQUEST,
    lsp.WINDOW_WORK_DONE_PROGRESS_CREATE,
    lsp.WORKSPACE_DIAGNOSTIC_REFRESH,
)


class Session:
    def __init__(self, connection: Connection, server: Server, scope: Scope) -> None:
        self._connection = connection
        self._server = server
        self._scope = scope
        self._locate = functools.cache(functools.partial(relative_path, scope.root))
        self._settings = functools.cache(server.settings)

    async def initialize(self) -> None:
        connection, server, scope = self._connection, self._server, self._scope
        for method in _ACKNOWLEDGED:
            connection.feature(method)(lambda params: None)
        connection.feature(lsp.WORKSPACE_CONFIGURATION)(
            lambda params: [self._setting(item) for item in params.items]
        )
        folders = scope.projects if server.folder_per_project else [scope.root]
        params = lsp.InitializeParams(
            process_id=os.getpid(),
            client_info=lsp.ClientInfo(name="codeweft"),
            root_uri=scope.root.as_uri(),
            workspace_folders=[lsp.WorkspaceFolder(path.as_uri(), path.name) for path in folders],
            capabilities=_capabilities(server),
            initialization_options=server.options(scope),
        )
        match await connection.ask(lsp.INITIALIZE, [params]):
            case [{"capabilities": dict()}]:
                connection.protocol.notify(lsp.INITIALIZED, lsp.InitializedParams())
            case [JsonRpcException() as refusal]:
                raise connection.error(f"did not start: {refusal.message}")
            case _:
                raise connection.error("broke the protocol: it named no capabilities")

    async def definitions(
        self, path: str, language: str, text: str, sites: Sequence[Position]
    ) -> list[list[Location]]:
        """Open one file, ask at each site, and close it. ty fails requests that overlap either."""
        uri = (self._scope.root / path).as_uri()
        item = lsp.TextDocumentItem(uri, LANGUAGE_IDS.get(language, language), 1, text)
        document = lsp.TextDocumentIdentifier(uri)
        lines = text.split("\n")
        questions = [lsp.DefinitionParams(document, _position(site, lines)) for site in sites]
        notify = self._connection.protocol.notify
        notify(lsp.TEXT_DOCUMENT_DID_OPEN, lsp.DidOpenTextDocumentParams(item))
        replies = await self._connection.ask(lsp.TEXT_DOCUMENT_DEFINITION, questions)
        notify(lsp.TEXT_DOCUMENT_DID_CLOSE, lsp.DidCloseTextDocumentParams(document))
        return [locations_in(reply, self._locate) for reply in replies]

    def _setting(self, item: lsp.ConfigurationItem) -> object:
        asked = path_of(item.scope_uri or "", Path)
        folder = asked if asked and asked in self._scope.projects else self._scope.root
        value: object = self._settings(self._scope._replace(folder=folder))
        for key in item.section.split(".") if item.section else ():
            value = value.get(key) if isinstance(value, Mapping) else None
        return value


def _capabilities(server: Server) -> lsp.ClientCapabilities:
    # Offering no position encoding means UTF-16, the only one that every server has.
    pull = lsp.DiagnosticClientCapabilities(dynamic_registration=True)
    return lsp.ClientCapabilities(
        workspace=lsp.WorkspaceClientCapabilities(configuration=True, workspace_folders=True),
        text_document=lsp.TextDocumentClientCapabilities(
            definition=lsp.DefinitionClientCapabilities(link_support=True),
            diagnostic=pull if server.pulls_diagnostics else None,
        ),
    )


def _position(site: Position, lines: Sequence[str]) -> lsp.Position:
    line = lines[site.line - 1] if site.line <= len(lines) else ""
    return lsp.Position(line=site.line - 1, character=utf16_offset(line, site.column))
