"""The `codeweft` command."""

import io
import os
import sys

from codeweft_model.errors import CodeweftError, UsageError


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    from codeweft.cli.commands import codeweft

    try:
        codeweft(prog_name="codeweft")
    except CodeweftError as error:
        _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except Exception as error:
        if os.environ.get("CODEWEFT_DEBUG"):
            raise
        cause = str(error) if isinstance(error, OSError) else f"a fault of ours: {error!r}"
        _fail(f"{cause}. Set CODEWEFT_DEBUG=1 to see where.", 1)


def _fail(message: str, status: int) -> None:
    from codeweft.cli.shared import warn

    warn(message)
    sys.exit(status)
