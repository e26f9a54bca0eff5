"""A blocking client for one server. Its event loop runs on a separate thread."""

import concurrent.futures
import functools
import re
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar

from anyio.from_thread import start_blocking_portal

from codeweft_lsp.client.connection import Connection
from codeweft_lsp.client.diagnostics import Diagnostic
from codeweft_lsp.client.locations import Location
from codeweft_lsp.client.session import Document, Found, Session
from codeweft_lsp.process.launch import Launch, running
from codeweft_lsp.process.limits import limits
from codeweft_lsp.servers.discovery import Finder, Installed
from codeweft_lsp.servers.setup_context import Scope, Source
from codeweft_model.errors import ServerError

__all__ = ["Document", "Found", "Location", "LspClient", "StoppedError"]

_T = TypeVar("_T")

_STOP_POLL_SECONDS = 0.05
_PREFETCH = 4  # documents that the caller prepares while the server is busy
# Servers garble a file name that is not UTF-8, and ty dies of it.
_UNDECODABLE = re.compile(r"[\ud800-\udfff]")
# We send file names as UTF-8. On Linux, Java decodes them as the locale says.
_LOCALE = {"LC_ALL": "C.UTF-8"} if sys.platform == "linux" else {}


class StoppedError(Exception):
    """The caller set `stop`."""


class LspClient:
    """Starts a server without waiting for it. `close` ends it, with all its children.

    The server works on the finder's repository, unless `root` names another folder. It computes
    diagnostics only with `checks`.
    """

    def __init__(
        self,
        program: Installed,
        finder: Finder,
        sources: Mapping[str, Source],
        stop: threading.Event | None = None,
        root: Path | None = None,
        checks: bool = False,
    ) -> None:
        self._checks = checks
        self._root = (root or finder.root).resolve()
        self._stop = stop or threading.Event()
        self._ahead = program.server.open_files + _PREFETCH
        with ExitStack() as stack:
            try:
                self._launch(stack, program, finder, sources)
            except OSError as error:
                raise ServerError(f"{program.server.name} did not start: {error}") from error
            self.close = stack.pop_all().close

    @property
    def has_started(self) -> bool:
        return self._session.has_started

    @property
    def has_answered(self) -> bool:
        """Whether the server has named any location yet."""
        return self._session.has_answered

    @property
    def complaint(self) -> str:
        """The most telling error that the server has sent, if any."""
        return self._connection.complaint

    def error(self, reason: str) -> ServerError:
        """Mark the server as failed. The error adds the server's own words to `reason`."""
        return self._portal.call(self._connection.error, reason)

    def hold(self, documents: Iterable[Document]) -> None:
        """Send the server files that were edited after it started."""
        for document in documents:
            self._result(self._portal.start_task_soon(self._session.hold, document))

    def ask(self, documents: Iterable[Document]) -> Iterator[tuple[Document, Found]]:
        """Yield each document with the locations for its references, then its declarations.

        Raises ServerError if the server fails to start, exits, hangs or sends malformed replies.
        """
        asked: deque[tuple[Document, concurrent.futures.Future[Found]]] = deque()
        unasked = iter(documents)
        try:
            while True:
                is_waiting = not (asked and asked[0][1].done())
                if is_waiting and len(asked) < self._ahead and (document := next(unasked, None)):
                    asked.append((document, self._portal.start_task_soon(self._ask, document)))
                elif asked:
                    found = self._result(asked[0][1])
                    yield asked.popleft()[0], found
                else:
                    return
        finally:
            for _, future in asked:
                future.cancel()

    def errors(
        self, documents: Sequence[Document], deadline: float | None
    ) -> dict[str, list[Diagnostic]]:
        """The errors in files with these texts. Raises TimeoutError at a `time.monotonic` time."""
        future = self._portal.start_task_soon(self._session.errors, documents)
        try:
            return future.result(deadline and deadline - time.monotonic())
        finally:
            future.cancel()

    async def _ask(self, document: Document) -> Found:
        if _UNDECODABLE.search(document.path):
            return [[] for _ in (*document.sites, *document.declarations)]
        return await self._session.ask(document)

    def _launch(
        self, stack: ExitStack, program: Installed, finder: Finder, sources: Mapping[str, Source]
    ) -> None:
        server, root, bounds = program.server, self._root, limits()
        folder = tempfile.TemporaryDirectory(prefix="codeweft-", ignore_cleanup_errors=True)
        scratch, environment = Path(stack.enter_context(folder)).resolve(), finder.environment()
        sources = {path: each for path, each in sources.items() if not _UNDECODABLE.search(path)}
        places = program.executable, program.companion, environment
        setup = server.setup(
            Scope(root, sources, scratch, finder.is_trusted, *places, self._checks)
        )
        self.follows_edits = setup.follows_edits and server.is_tried
        launch = Launch(
            [str(program.executable), *program.arguments, *setup.arguments],
            {**environment, **_LOCALE, **setup.environment},
            root if server.unsafe else scratch,
            scratch,
            bounds.mebibytes,
        )
        portal = self._portal = stack.enter_context(start_blocking_portal())
        # Cancelling its tasks ends the server, which the portal then waits for.
        stack.callback(portal.call, portal.stop, True)
        connection = self._connection = portal.call(Connection, server.name, bounds.seconds)
        self._session = portal.call(Session, connection, server, setup, root, self._checks)
        portal.start_task_soon(connection.serve, functools.partial(running, launch))
        portal.start_task_soon(self._session.start)
        stack.callback(portal.call, self._session.end)

    def _result(self, future: concurrent.futures.Future[_T]) -> _T:
        while not self._stop.is_set():
            if concurrent.futures.wait([future], _STOP_POLL_SECONDS).done:
                return future.result()
        raise StoppedError
