"""Run a server under the watchdog, outside the repository, and always stop it."""

import os
import re
import subprocess
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import anyio
from anyio.abc import Process

_WATCHDOG = Path(__file__).with_name("watchdog.py")
_ENDING_SECONDS = 5
_LINE_CHARACTERS = 200
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_ERROR_LINE = re.compile(r"^(?!\s).*(error|panic|fatal)", re.IGNORECASE)

if sys.platform == "win32":
    _CREATION_FLAGS = subprocess.CREATE_NO_WINDOW
else:
    _CREATION_FLAGS = 0


class Launch(NamedTuple):
    command: list[str]
    environment: Mapping[str, str]
    folder: Path
    scratch: Path
    mebibytes: float


@asynccontextmanager
async def running(launch: Launch) -> AsyncIterator[Process]:
    """The server, with all three of its standard streams piped to us."""
    watchdog = [sys.executable, "-I", "-S", str(_WATCHDOG), str(os.getpid())]
    temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(launch.scratch))
    with anyio.CancelScope(shield=True):  # a half-started process cannot be stopped cleanly
        process = await anyio.open_process(
            [*watchdog, str(launch.scratch), str(round(launch.mebibytes)), *launch.command],
            cwd=launch.folder,
            env={**launch.environment, **temporary},
            # Use a new session, so that a signal to our process group does not kill the watchdog.
            start_new_session=True,
            creationflags=_CREATION_FLAGS,
        )
    try:
        yield process
    finally:
        with anyio.move_on_after(_ENDING_SECONDS, shield=True):
            with suppress(ProcessLookupError):
                process.terminate()
            await process.aclose()


def last_error_line(stderr: bytes) -> str:
    """The last line of stderr that reports an error, and the final line.

    A stack trace often hides the former.
    """
    text = _COLOUR.sub("", stderr.decode("utf-8", "replace"))
    lines = [line for line in text.splitlines() if line.strip()]
    errors = [line for line in lines if _ERROR_LINE.match(line)]
    return " ... ".join(map(one_line, dict.fromkeys(errors[-1:] + lines[-1:])))


def one_line(text: str) -> str:
    """A server's output as one short line that is safe to print."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    half = _LINE_CHARACTERS // 2
    return line if len(line) <= _LINE_CHARACTERS else f"{line[:half]} ... {line[-half:]}"
