"""Daemon threads for work that continues after its caller times out."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from codeweft_model.errors import CodeweftError

T = TypeVar("T")

MAX_AT_ONCE = 128
# Threads that contend for the interpreter are slower than in turn, but none waits long for another.
_TURN_SECONDS = 0.15

_running: dict[Future[Any], threading.Event] = {}  # the oldest first, with whether it has begun


class BusyError(CodeweftError):
    """Too much work is running. Timed-out work cannot be cancelled, so it must not pile up."""


async def in_background(work: Callable[[], T]) -> T:
    if len(earlier := list(_running.items())) >= MAX_AT_ONCE:
        raise BusyError(f"{MAX_AT_ONCE} requests are being worked on; try again shortly")
    future: Future[T] = Future()
    begun = _running[future] = threading.Event()

    def run() -> None:
        for previous, has_begun in earlier[-1:]:
            has_begun.wait()
            wait([previous], _TURN_SECONDS)
        begun.set()
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    future.set_running_or_notify_cancel()
    future.add_done_callback(_running.pop)
    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)
