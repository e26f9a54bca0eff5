"""Checks that a server works, by asking it about one call in a tiny project."""

import tempfile
from contextlib import closing
from pathlib import Path

from codeweft_lsp.client.blocking_client import Document, LspClient
from codeweft_lsp.servers.discovery import Finder, Installed
from codeweft_lsp.servers.samples import SAMPLES
from codeweft_lsp.servers.setup_context import Source
from codeweft_model.errors import ServerError
from codeweft_model.positions import Position


def failure_of(program: Installed, finder: Finder, language: str) -> str | None:
    """What went wrong, or None if the server found the call's target."""
    *_, (path, text) = SAMPLES[language].items()
    declared, called = (
        Position(number, line.index("ping") + 1)
        for number, line in enumerate(text.split("\n"), 1)
        if "ping" in line
    )
    with tempfile.TemporaryDirectory(prefix="codeweft-", ignore_cleanup_errors=True) as folder:
        for name, content in SAMPLES[language].items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_bytes(content.encode())
        sources = {path: Source(language)}
        try:
            with closing(LspClient(program, finder, sources, root=Path(folder))) as client:
                [(_, [found])] = client.ask([Document(path, language, text, [called])])
                if not any((at.path, at.line) == (path, declared.line) for at in found or ()):
                    raise client.error("did not resolve a call in a tiny project")
        except ServerError as error:
            return str(error)
    return None
