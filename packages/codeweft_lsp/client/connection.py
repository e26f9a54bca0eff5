"""JSON-RPC with one server. Every failure becomes a ServerError."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, contextmanager, suppress
from typing import Any

import anyio
from anyio.abc import ByteReceiveStream, ByteSendStream, Process
from anyio.streams.buffered import BufferedByteReceiveStream
from lsprotocol import converters
from lsprotocol import types as lsp
from pygls.client import JsonRPCClient
from pygls.exceptions import JsonRpcException
from pygls.io_ import run_async
from pygls.protocol import JsonRPCNotification, JsonRPCProtocol, JsonRPCRequestMessage

from codeweft_lsp.process.launch import last_error_line, one_line
from codeweft_lsp.process.watchdog import OUT_OF_MEMORY_STATUS
from codeweft_model.errors import ServerError

_IN_FLIGHT = 64
_RETRY_DELAYS = (0, 0.01, 0.05, 0.2, 0.5, 1, 2)
_RETRY_CODES = {
    lsp.LSPErrorCodes.ContentModified,
    lsp.LSPErrorCodes.ServerCancelled,
    lsp.LSPErrorCodes.RequestCancelled,  # we never cancel, so the server did
}
_HEADER_BYTES = 1 << 16
_MESSAGE_BYTES = 1 << 26
_STDERR_BYTES = 1 << 15
_FLOOD_BYTES = 1 << 26  # on stderr, between two answers
_EXIT_STATUS_SECONDS = 1
_SHUTDOWN_SECONDS = 1
_LOAD_TIMEOUT_FACTOR = 5  # the load timeout, as a multiple of the request timeout

# pygls logs every message that it does not expect, and by default that reaches stderr.
logging.getLogger("pygls").addHandler(logging.NullHandler())
logging.getLogger("pygls").propagate = False

# Unlike pygls's own converter, this leaves results as plain JSON, so that one bad location
# cannot lose a whole reply.
_CONVERTER = converters.get_converter()
for _message_type in (JsonRPCNotification, JsonRPCRequestMessage):
    _CONVERTER.register_structure_hook(
        _message_type, lambda fields, cls: cls(**{"params": None, **fields})
    )


class _Protocol(JsonRPCProtocol):
    def get_message_type(self, method: str) -> type[Any] | None:
        """Use typed messages only where the parameters are read or must be omitted."""
        return {
            lsp.SHUTDOWN: lsp.ShutdownRequest,
            lsp.EXIT: lsp.ExitNotification,
            lsp.CANCEL_REQUEST: lsp.CancelNotification,
            lsp.WORKSPACE_CONFIGURATION: lsp.ConfigurationRequest,
        }.get(method)


class _Reader:
    """A server's stdout as pygls wants it, with bounds on what is held in memory."""

    def __init__(self, stdout: ByteReceiveStream) -> None:
        self._stream = BufferedByteReceiveStream(stdout)

    async def readline(self) -> bytes:
        """Normalise a header line: HTTP allows variants, but pygls accepts only one spelling."""
        line = await self._stream.receive_until(b"\n", _HEADER_BYTES)
        name, colon, value = line.partition(b":")
        return b"%s: %s\r\n" % (name.title(), value.strip()) if colon else line + b"\n"

    async def readexactly(self, n: int) -> bytes:
        if n > _MESSAGE_BYTES:
            raise ValueError(f"a message of {n} bytes")
        return await self._stream.receive_exactly(n)


class _Writer:
    """A server's stdin as pygls wants it: writing never blocks, even if nothing reads."""

    def __init__(self) -> None:
        self._unsent = bytearray()
        self._written = anyio.Event()

    def write(self, data: bytes) -> None:
        self._unsent += data
        self._written.set()

    def close(self) -> None:
        self._unsent.clear()

    async def pump(self, stdin: ByteSendStream) -> None:
        # The reader or the timeout reports why the pipe broke.
        with suppress(anyio.BrokenResourceError, anyio.ClosedResourceError, OSError):
            while True:
                await self._written.wait()
                self._written = anyio.Event()
                batch, self._unsent = bytes(self._unsent), bytearray()
                await stdin.send(batch)


class Connection(JsonRPCClient):
    """Create and use this on the event loop's thread, with `serve` running as a task."""

    def __init__(self, name: str, timeout: float) -> None:
        super().__init__(_Protocol, lambda: _CONVERTER)
        self._name = name
        self._timeout = timeout
        self._writer = _Writer()
        self._stderr = b""
        self._failure: str | None = None
        self.complaint = ""  # the server's own words on what is wrong
        self._complaint_rank = 0
        self._stderr_bytes = 0
        self._waiting: set[anyio.CancelScope] = set()
        self.protocol.set_writer(self._writer)

    async def serve(self, launch: Callable[[], AbstractAsyncContextManager[Process]]) -> None:
        """Run the server and carry its messages, until it fails or this task is cancelled."""
        try:
            async with launch() as process, anyio.create_task_group() as pumps:
                assert process.stdin
                assert process.stdout
                assert process.stderr
                silenced = anyio.Event()
                pumps.start_soon(self._writer.pump, process.stdin)
                pumps.start_soon(self._drain, process.stderr, silenced)
                await self._read(process.stdout)
                with anyio.move_on_after(_EXIT_STATUS_SECONDS):
                    await silenced.wait()
                    await process.wait()
                if process.returncode == OUT_OF_MEMORY_STATUS:
                    self._fail(
                        "exceeded the memory limit, which CODEWEFT_SERVER_MEMORY sets in MiB"
                    )
                self._fail(f"exited with status {process.returncode}")
                pumps.cancel_scope.cancel()
        except OSError as error:
            self._fail(f"did not start: {error}")

    async def ask(self, method: str, questions: Sequence[object]) -> list[object]:
        """Send one request per parameter. Return each result or its JsonRpcException."""
        answers: list[object] = [None] * len(questions)
        turns = enumerate(questions)

        async def send_pending() -> None:
            for index, question in turns:
                answers[index] = await self._ask_with_retries(method, question)
                # A server that works through its queue is not hanging, however long that is.
                self._stderr_bytes = 0
                for waiting in self._waiting:
                    waiting.deadline = anyio.current_time() + self._timeout

        with self._deadline(self._timeout, "did not answer for"):
            async with anyio.create_task_group() as requesters:
                for _ in questions[:_IN_FLIGHT]:
                    requesters.start_soon(send_pending)
        return answers

    async def wait_until(self, ready: anyio.Event) -> None:
        with self._deadline(self._timeout * _LOAD_TIMEOUT_FACTOR, "was not ready after"):
            await ready.wait()

    async def wait_for_exit(self) -> None:
        """Give a healthy server time to finish writing and to stop its child processes."""
        alive = self._deadline(self._timeout, "did not exit within")
        with anyio.move_on_after(_SHUTDOWN_SECONDS), suppress(ServerError), alive:
            await self._ask_with_retries(lsp.SHUTDOWN, None)
            self.protocol.notify(lsp.EXIT)
            await anyio.sleep_forever()  # its exit ends the wait

    def note_complaint(self, words: object, rank: int) -> None:
        """Keep the first message of the highest rank, since later ones tend to follow from it."""
        if rank > self._complaint_rank and isinstance(words, str) and words.strip():
            self.complaint, self._complaint_rank = one_line(words), rank

    def error(self, reason: str) -> ServerError:
        """Mark the server as failed. The first reason is the one reported."""
        self._fail(reason)
        words = last_error_line(self._stderr)
        ending = f"; it said: {self.complaint}" if self.complaint else ""
        ending += f"; stderr: {words}" if words else ""
        return ServerError(f"{self._name} {one_line(self._failure or reason)}{ending}")

    @contextmanager
    def _deadline(self, seconds: float, problem: str) -> Iterator[None]:
        if self._failure:
            raise self.error(self._failure)
        with anyio.move_on_after(seconds) as waiting:
            self._waiting.add(waiting)
            try:
                yield
            finally:
                self._waiting.remove(waiting)
        if waiting.cancel_called:
            raise self.error(f"{problem} {seconds:g} s")

    async def _ask_with_retries(self, method: str, question: object) -> object:
        delays = iter(_RETRY_DELAYS)
        while True:
            try:
                return await self.protocol.send_request_async(method, question)
            except JsonRpcException as error:
                if error.code not in _RETRY_CODES or (delay := next(delays, None)) is None:
                    return error
            await anyio.sleep(delay)

    async def _read(self, stdout: ByteReceiveStream) -> None:
        def on_breach(error: Exception, source: object = None) -> None:
            self._fail(f"broke the protocol: {error}")

        try:
            await run_async(threading.Event(), _Reader(stdout), self.protocol, None, on_breach)
        except (anyio.DelimiterNotFound, ValueError) as error:
            on_breach(error)
        except anyio.IncompleteRead:
            return

    async def _drain(self, stderr: ByteReceiveStream, silenced: anyio.Event) -> None:
        async for chunk in stderr:
            self._stderr = (self._stderr + chunk)[-_STDERR_BYTES:]
            self._stderr_bytes += len(chunk)
            if self._stderr_bytes > _FLOOD_BYTES:
                self._fail("flooded stderr")
        silenced.set()

    def _fail(self, reason: str) -> None:
        self._failure = self._failure or reason
        for waiting in self._waiting:
            waiting.cancel()
