"""The subset of the language server protocol that codeweft uses."""

import functools
import itertools
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import anyio
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException, JsonRpcMethodNotFound

from codeweft_lsp.client.connection import Connection
from codeweft_lsp.client.diagnostics import Diagnostic, Diagnostics
from codeweft_lsp.client.lines import Lines
from codeweft_lsp.client.locations import Location, locations_in, path_of, relative_path
from codeweft_lsp.servers.registry import LANGUAGE_IDS
from codeweft_lsp.servers.setup_context import read_manifest
from codeweft_lsp.servers.spec import Server, Setup, SharedBuffer
from codeweft_model.errors import ServerError
from codeweft_model.positions import Position, utf16_offset

# Requests that we do not need, but must acknowledge: some servers fail if they are refused.
_ACKNOWLEDGED = (
    lsp.CLIENT_REGISTER_CAPABILITY,
    lsp.CLIENT_UNREGISTER_CAPABILITY,
    lsp.WINDOW_SHOW_MESSAGE_REQUEST,
    lsp.WINDOW_WORK_DONE_PROGRESS_CREATE,
    lsp.WORKSPACE_DIAGNOSTIC_REFRESH,
)

# How much a server's message tells about a failure, from least to most.
_LOGGED_ERROR, _SHOWN_WARNING, _FAILED_REQUEST, _SHOWN_ERROR = range(1, 5)

# For each position that was asked about: its locations, or None if the request failed.
Found = list[list[Location] | None]


class Document(NamedTuple):
    path: str
    """Relative to the root, with forward slashes."""
    language: str
    text: str
    """Decoded, with line feeds for line ends and no byte order mark."""
    sites: Sequence[Position] = ()
    """Where names start whose declarations are wanted."""
    declarations: Sequence[Position] = ()
    """Where names start whose implementations are wanted."""


class Session:
    """An LSP session. Create and use it on the event loop's thread."""

    def __init__(
        self, connection: Connection, server: Server, setup: Setup, root: Path, checks: bool = False
    ) -> None:
        self._checks = checks
        self._connection = connection
        self._server = server
        self._setup = setup
        self._root = root
        self._folders = list(setup.folders or [root])
        self._locate = functools.cache(functools.partial(relative_path, root))
        self._settings = functools.cache(setup.settings)
        self._lines_of = functools.cache(
            lambda path: Lines(read_manifest(root / path), server.line_ends)
        )
        self.has_started = False
        self.has_answered = False  # with any location at all
        self._is_unhealthy = False
        self._startup_done = anyio.Event()  # set on success or failure
        self._open_slots = anyio.Semaphore(server.open_files)
        self._kept_open: set[str] = set()
        self._versions = itertools.count(2)
        self._buffers: dict[SharedBuffer, anyio.Lock] = {}  # those that are open
        self._finds_implementations = False
        self._diagnostics = Diagnostics(connection, self._locate)
        self._is_pulled = server.pulls_diagnostics
        self._valid_reply_balance = 0  # valid replies minus malformed ones

    async def start(self) -> None:
        """Start the session. A failure is stored, and raised by the next request."""
        with suppress(ServerError):
            await self._initialize()
            self.has_started = True
        self._startup_done.set()

    async def end(self) -> None:
        if self.has_started:
            await self._connection.wait_for_exit()

    async def hold(self, document: Document) -> None:
        """Keep an edited file open, since a server may miss a change on disk."""
        await self._startup_done.wait()
        async with self._open_slots:
            self._open(document)
            self._kept_open.add(document.path)
            self._lines_of.cache_clear()
            self._close_idle_buffers()  # one with the same text would not be parsed again
            self._change(document)  # Pyright does not recheck a file's importers on didOpen alone

    async def ask(self, document: Document) -> Found:
        """The locations for each site, and then for each declaration."""
        await self._startup_done.wait()
        async with self._open_slots:  # ty fails requests that overlap didOpen or didClose
            # Implementations come from the server's index, which knows files by their own paths.
            if not document.declarations and (buffer := self._setup.buffers.get(document.path)):
                return await self._ask_in(buffer, document)
            if self._server.reads_disk and not self._kept_open:
                return await self._ask(document)
            self._open(document)
            try:
                return await self._ask(document)
            finally:
                if document.path not in self._kept_open:
                    self._close(document)

    async def errors(self, documents: Sequence[Document]) -> dict[str, list[Diagnostic]]:
        """The errors in some files, with all of them open. A file with no answer is left out."""
        await self._startup_done.wait()
        if not self.has_started:
            raise self._connection.error("did not start")
        if not self._is_pulled:
            await self._diagnostics.forget_pushed()
        try:
            for document in documents:
                self._open(document)
            if not self._is_pulled:
                return await self._diagnostics.pushed([each.path for each in documents])
            for document in documents:
                self._change(document)  # as in `hold`
            return await self._diagnostics.pull({each.path: self._uri(each) for each in documents})
        finally:
            for document in documents:
                self._close(document)

    async def _ask(self, document: Document) -> Found:
        found = await self._locations(self._server.question, document, document.sites)
        if not self._finds_implementations:
            return found + [[] for _ in document.declarations]
        method = lsp.TEXT_DOCUMENT_IMPLEMENTATION
        return found + await self._locations(method, document, document.declarations)

    async def _ask_in(self, buffer: SharedBuffer, document: Document) -> Found:
        shift = buffer.prefix.count("\n")
        sites = [Position(line + shift, column) for line, column in document.sites]
        shared = Document(buffer.path, document.language, buffer.prefix + document.text, sites)
        if buffer not in self._buffers:
            self._close_idle_buffers()
            self._buffers[buffer] = anyio.Lock(fast_acquire=True)
            self._open(shared._replace(text=buffer.prefix))
        async with self._buffers[buffer]:
            self._change(shared)
            found = await self._ask(shared)

        def moved(at: Location) -> Location:
            is_own = at.path == buffer.path
            return Location(document.path, at.line - shift, at.column) if is_own else at

        return [each and list(map(moved, each)) for each in found]

    async def _initialize(self) -> None:
        connection, ready = self._connection, anyio.Event()
        self._listen(ready)
        params = lsp.InitializeParams(
            process_id=os.getpid(),
            client_info=lsp.ClientInfo(name="codeweft"),
            root_uri=self._folders[0].as_uri(),
            workspace_folders=self._workspace_folders(),
            capabilities=_capabilities(self._server, self._checks),
            initialization_options=self._setup.options,
        )
        match await connection.ask(lsp.INITIALIZE, [params]):
            case [{"capabilities": dict(offered)}]:
                provider = offered.get("implementationProvider")  # its options may be empty
                self._finds_implementations = provider not in (None, False)
                self._is_pulled |= offered.get("diagnosticProvider") not in (None, False)
                connection.protocol.notify(lsp.INITIALIZED, lsp.InitializedParams())
            case [JsonRpcException() as refusal]:
                raise connection.error(f"did not start: {refusal.message}")
            case _:
                raise connection.error("broke the protocol: it reported no capabilities")
        if self._server.ready:
            await connection.wait_until(ready)
        if self._is_unhealthy:
            raise connection.error("could not load the project")

    async def _locations(self, method: str, document: Document, names: Sequence[Position]) -> Found:
        identifier = lsp.TextDocumentIdentifier(self._uri(document))
        questions = [
            lsp.DefinitionParams(identifier, at) for at in self._positions(document, names)
        ]
        replies = await self._connection.ask(method, questions)
        found = [self._parse_reply(reply) for reply in replies]
        self._valid_reply_balance += len(found) - 2 * found.count(None)
        if self._valid_reply_balance < 0:
            raise self._connection.error(
                f"sent a malformed reply: {replies[found.index(None)]!r:.500}"
            )
        self.has_answered |= any(found)
        return [
            None
            if each is None or isinstance(reply, JsonRpcException)
            else [*map(self._ours, each)]
            for reply, each in zip(replies, found, strict=True)
        ]

    def _positions(self, document: Document, names: Sequence[Position]) -> list[lsp.Position]:
        lines = document.text.split("\n")
        places = [
            (line - 1, utf16_offset("".join(lines[line - 1 : line]), column))
            for line, column in names
        ]
        if self._server.line_ends:
            counted = Lines(document.text, self._server.line_ends)
            places = [counted.to_server(*place) for place in places]
        return [lsp.Position(*place) for place in places]

    def _ours(self, location: Location) -> Location:
        if not (self._server.line_ends and location.path):
            return location
        lines = self._lines_of(location.path)
        line, offset = lines.from_server(location.line - 1, location.column - 1)
        return location._replace(line=line + 1, column=offset + 1)

    def _parse_reply(self, reply: object) -> list[Location] | None:
        if isinstance(reply, JsonRpcException):
            self._connection.note_complaint(reply.message, _FAILED_REQUEST)
            return None if isinstance(reply, JsonRpcMethodNotFound) else []
        return locations_in(reply, self._locate)

    def _open(self, document: Document) -> None:
        if document.path in self._kept_open:
            self._close(document)
        language = LANGUAGE_IDS.get(document.language, document.language)
        item = lsp.TextDocumentItem(self._uri(document), language, 1, document.text)
        params = lsp.DidOpenTextDocumentParams(item)
        self._connection.protocol.notify(lsp.TEXT_DOCUMENT_DID_OPEN, params)

    def _close_idle_buffers(self) -> None:
        for idle in [each for each, lock in self._buffers.items() if not lock.locked()]:
            self._close(Document(idle.path, "", ""))
            del self._buffers[idle]

    def _change(self, document: Document) -> None:
        identifier = lsp.VersionedTextDocumentIdentifier(next(self._versions), self._uri(document))
        whole = lsp.TextDocumentContentChangeWholeDocument(document.text)
        params = lsp.DidChangeTextDocumentParams(identifier, [whole])
        self._connection.protocol.notify(lsp.TEXT_DOCUMENT_DID_CHANGE, params)

    def _close(self, document: Document) -> None:
        params = lsp.DidCloseTextDocumentParams(lsp.TextDocumentIdentifier(self._uri(document)))
        self._connection.protocol.notify(lsp.TEXT_DOCUMENT_DID_CLOSE, params)

    def _uri(self, document: Document) -> str:
        return (self._root / document.path).as_uri()

    def _workspace_folders(self) -> list[lsp.WorkspaceFolder]:
        return [lsp.WorkspaceFolder(folder.as_uri(), folder.name) for folder in self._folders]

    def _listen(self, ready: anyio.Event) -> None:
        connection = self._connection
        for method in _ACKNOWLEDGED:
            connection.feature(method)(lambda params: None)
        connection.feature(lsp.WORKSPACE_WORKSPACE_FOLDERS)(lambda _: self._workspace_folders())
        connection.feature(lsp.WORKSPACE_CONFIGURATION)(
            lambda params: [self._setting(item) for item in params.items]
        )
        shown = {lsp.MessageType.Error: _SHOWN_ERROR, lsp.MessageType.Warning: _SHOWN_WARNING}
        self._note_messages(lsp.WINDOW_SHOW_MESSAGE, shown)
        self._note_messages(lsp.WINDOW_LOG_MESSAGE, {lsp.MessageType.Error: _LOGGED_ERROR})
        if signal := self._server.ready:

            @connection.feature(signal.method)
            def notice(params: Mapping[str, object]) -> None:
                with suppress(LookupError, TypeError):  # a notification of some other shape
                    if signal.holds(params):
                        ready.set()
                        if words := signal.failure(params):
                            self._is_unhealthy = True
                            connection.note_complaint(words, _SHOWN_ERROR)

    def _note_messages(self, method: str, ranks: Mapping[lsp.MessageType, int]) -> None:
        @self._connection.feature(method)
        def note(params: Mapping[str, object]) -> None:
            match params:
                case {"type": int(kind), "message": words} if kind in ranks:
                    self._connection.note_complaint(words, ranks[lsp.MessageType(kind)])

    def _setting(self, item: lsp.ConfigurationItem) -> object:
        asked = path_of(item.scope_uri or "", Path) or self._folders[0]
        around = (each for each in (asked, *asked.parents) if each in self._folders)
        value: object = self._settings(next(around, self._folders[0]))
        for key in item.section.split(".") if item.section else ():
            value = value.get(key) if isinstance(value, Mapping) else None
        return value


def _capabilities(server: Server, checks: bool) -> lsp.ClientCapabilities:
    # Offering no position encoding means UTF-16, the only one that every server has.
    pull = lsp.DiagnosticClientCapabilities(dynamic_registration=True)
    retried = [server.question, lsp.TEXT_DOCUMENT_IMPLEMENTATION]
    return lsp.ClientCapabilities(
        general=lsp.GeneralClientCapabilities(
            stale_request_support=lsp.StaleRequestSupportOptions(False, retried)
        ),
        workspace=lsp.WorkspaceClientCapabilities(configuration=True, workspace_folders=True),
        text_document=lsp.TextDocumentClientCapabilities(
            definition=lsp.DefinitionClientCapabilities(link_support=True),
            implementation=lsp.ImplementationClientCapabilities(link_support=True),
            diagnostic=pull if server.pulls_diagnostics else None,
            publish_diagnostics=lsp.PublishDiagnosticsClientCapabilities() if checks else None,
        ),
        window=lsp.WindowClientCapabilities(work_done_progress=bool(server.ready)),
        experimental={"serverStatusNotification": True} if server.ready else None,
    )
