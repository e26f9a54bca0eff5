"""The `codeweft` command."""

import gc
import io
import os
import sys

from codeweft_model.errors import CodeweftError, UsageError

TYPE_CHECKING = False  # the status line has no time to import `typing`
if TYPE_CHECKING:
    from typing import NoReturn

_ALLOCATIONS_BETWEEN_COLLECTIONS = 700_000  # most commands end sooner
_LONG_LIVED = {"mcp", "serve", "tui", "viz"}


def main() -> None:
    if _LONG_LIVED.isdisjoint(sys.argv[1:2]):
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        _dispatch(sys.argv[1:])
    except KeyboardInterrupt:  # before click is there to handle it
        sys.exit(1)
    except CodeweftError as error:
        _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except Exception as error:
        if os.environ.get("CODEWEFT_DEBUG"):
            raise
        if isinstance(error, OSError):
            _fail(str(error), 1)
        _fail(f"a fault of ours: {error!r}. Set CODEWEFT_DEBUG=1 to see where.", 1)
    finally:
        gc.freeze()  # or Python would search all that we made for cycles as it exits


def _dispatch(arguments: list[str]) -> None:
    """Hooks and the status line bypass click: it loads slowly, and exits 2 on unknown words."""
    if arguments == ["statusline"]:
        from codeweft.agents import statusline

        statusline.main()
    elif arguments[:1] == ["hook"] and arguments[1:] and not {"-h", "--help"} & {*arguments}:
        from codeweft.agents.hooks import run as hooks

        hooks.main(arguments[1:])
    else:
        from codeweft.cli.group import codeweft

        # A `*` or `%` in a question is not a file pattern or a variable.
        codeweft(prog_name="codeweft", windows_expand_args=False)


def _fail(message: str, status: int) -> "NoReturn":
    from codeweft.cli.shared import warn

    warn(message)
    os._exit(status)  # or Python would try again to write output that stdout has refused
