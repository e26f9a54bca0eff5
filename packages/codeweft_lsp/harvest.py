"""Ask a server where the name at each site is declared, from ordinary blocking code."""

import concurrent.futures
import functools
import math
import os
import re
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from anyio.from_thread import BlockingPortal, start_blocking_portal

from codeweft_lsp.connection import Connection
from codeweft_lsp.discovery import Installed
from codeweft_lsp.locations import Location
from codeweft_lsp.process import running
from codeweft_lsp.scope import Scope
from codeweft_lsp.session import Session
from codeweft_model.errors import ServerError, UsageError
from codeweft_model.positions import Position

__all__ = ["Document", "Location", "harvest"]

_T = TypeVar("_T")

_TIMEOUT_VARIABLE = "CODEWEFT_SERVER_TIMEOUT"
_DEFAULT_TIMEOUT = "120"  # the first answer waits for the whole project to load
_STOP_POLL_SECONDS = 0.05
# Servers garble a file name that is not UTF-8, and ty dies of it.
_UNDECODABLE = re.compile(r"[\ud800-\udfff]")


class Document(NamedTuple):
    path: str
    """Relative to the root, with forward slashes."""
    language: str
    text: str
    """Decoded, with line feeds for line ends and no byte order mark."""
    sites: Sequence[Position]
    """Where each name starts."""


class _StoppedError(Exception):
    """The caller set `stop`."""


def harvest(
    program: Installed,
    root: Path,
    documents: Iterable[Document],
    deliver: Callable[[Document, list[list[Location]]], bool],
    *,
    projects: Sequence[str] = (),
    stop: threading.Event | None = None,
) -> None:
    """Call `deliver` with each document and, for each of its sites, the server's locations.

    `projects` are the folders, relative to `root`, that hold a manifest of the language. The work
    ends quietly once `deliver` returns False or `stop` is set. The event loop has its own thread,
    so `documents` and `deliver` run on the caller's and may block for as long as they like.

    Raises ServerError if the server does not start, dies, hangs or breaks the protocol.
    """
    stop = stop or threading.Event()
    with suppress(_StoppedError), _launched(program, root, projects) as (portal, session):
        _result(portal.start_task_soon(session.initialize), stop)
        for document in documents:
            answers: list[list[Location]] = [[] for _ in document.sites]
            if document.sites and not _UNDECODABLE.search(document.path):
                answers = _result(portal.start_task_soon(session.definitions, *document), stop)
            if stop.is_set() or not deliver(document, answers) or stop.is_set():
                return


@contextmanager
def _launched(
    program: Installed, root: Path, projects: Sequence[str]
) -> Iterator[tuple[BlockingPortal, Session]]:
    root = root.resolve()
    folders = tuple(dict.fromkeys(root / project for project in ("", *projects)))
    patience = _timeout()
    with ExitStack() as stack:
        try:
            folder = tempfile.TemporaryDirectory(prefix="codeweft-", ignore_cleanup_errors=True)
        except OSError as error:
            raise ServerError(f"{program.server.name} did not start: {error}") from error
        scratch = Path(stack.enter_context(folder)).resolve()
        portal = stack.enter_context(start_blocking_portal())
        # Cancelling its tasks ends the server, which the portal then waits for.
        stack.callback(portal.call, portal.stop, True)
        connection = portal.call(Connection, program.server.name, patience)
        portal.start_task_soon(connection.serve, functools.partial(running, program, root, scratch))
        scope = Scope(root, folders, root, scratch, program.companion)
        yield portal, Session(connection, program.server, scope)


def _result(future: concurrent.futures.Future[_T], stop: threading.Event) -> _T:
    while not stop.is_set():
        if concurrent.futures.wait([future], _STOP_POLL_SECONDS).done:
            return future.result()
    raise _StoppedError


def _timeout() -> float:
    text = os.environ.get(_TIMEOUT_VARIABLE) or _DEFAULT_TIMEOUT
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise UsageError(f"{_TIMEOUT_VARIABLE} must be a positive number of seconds, not {text!r}")
