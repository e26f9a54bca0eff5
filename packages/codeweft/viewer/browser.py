"""Opening a browser on an address that holds a token."""

import html
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def browser_on(address: str, folder: Path) -> Iterator[None]:
    """Every user can read a command line, so the browser is given a private file that redirects.

    The file is made under `folder`, since a sandboxed browser has a temporary folder of its own.
    """
    with TemporaryDirectory(prefix="viz-", dir=folder, ignore_cleanup_errors=True) as private:
        file = Path(private, "open.html")
        file.touch(0o600)
        redirect = f'<meta http-equiv="refresh" content="0;url={html.escape(address)}">'
        file.write_text(f"<!doctype html><title>codeweft</title>{redirect}\n", encoding="utf-8")
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[file.as_uri()], daemon=True).start()
        yield
