"""A digest of what a server's answers depend on, besides the indexed files."""

import hashlib
import os
import stat
from collections.abc import Mapping
from pathlib import Path

from codeweft_lsp.servers.discovery import Finder, Installed
from codeweft_lsp.servers.setup_context import Scope, Source


def fingerprint(program: Installed, finder: Finder, sources: Mapping[str, Source]) -> str:
    """It changes when the server, the installed dependencies or the build's description do."""
    places = program.executable, program.companion, finder.environment()
    scope = Scope(finder.root.resolve(), sources, Path(os.devnull), finder.is_trusted, *places)
    inputs = sorted({program.executable.resolve(), *program.server.inputs(scope)})
    states = [(str(path), state) for path in inputs if (state := _state(path))]
    return hashlib.blake2b(ascii((program.arguments, states)).encode(), digest_size=8).hexdigest()


def _state(path: Path) -> object:
    try:
        found = path.stat()
        if stat.S_ISDIR(found.st_mode):  # its time would change with each cache that appears in it
            return sorted(name for name in os.listdir(path) if not name.startswith((".", "__")))
    except (OSError, ValueError):
        return None
    return found.st_size, found.st_mtime_ns
