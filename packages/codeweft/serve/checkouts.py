"""The checkouts that one server answers from, each kept up by a thread of its own."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from codeweft.api import Repository
from codeweft.index.index import Index
from codeweft.index.progress import Progress
from codeweft.workspace.root import checkout_at
from codeweft_model.errors import CodeweftError

_log = logging.getLogger("codeweft")

# After a call, language servers wait this long, since edits come in bursts.
_QUIET_SECONDS = 1.0


class Checkout:
    def __init__(self, root: Path, lsp: bool) -> None:
        self.progress = Progress("starting")
        self._index = Index(root, self._note)
        self.repository = Repository(self._index)
        self._was_asked = threading.Event()
        self._told: set[str] = set()
        threading.Thread(target=self._keep_up, args=(lsp,), daemon=True).start()

    def asked(self) -> None:
        """A call has refreshed the index, and may have left files for a server to settle."""
        self._was_asked.set()

    def _note(self, progress: Progress) -> None:
        self.progress = progress

    def _keep_up(self, lsp: bool) -> None:
        with self._telling_errors():
            self._index.refresh()
        if not lsp:
            return
        from codeweft.index.settle import Settler

        settler = Settler(self._index)
        while True:
            with self._telling_errors():
                for problem in settler.settle(wait=False):
                    self._tell(problem)
            self._was_asked.wait()
            time.sleep(_QUIET_SECONDS)
            self._was_asked.clear()

    @contextmanager
    def _telling_errors(self) -> Iterator[None]:
        try:
            yield
        except CodeweftError as error:
            self._tell(str(error))
        except Exception as error:
            self._tell(f"indexing in the background failed: {error!r}")

    def _tell(self, problem: str) -> None:
        if problem not in self._told:
            self._told.add(problem)
            _log.warning("%s", problem)


class Checkouts:
    def __init__(self, default: Path | None, lsp: bool) -> None:
        self._default = default
        self._lsp = lsp
        self._open: dict[Path, Checkout] = {}

    def get(self, root: str | None) -> Checkout:
        folder = checkout_at(root, self._default)
        if folder not in self._open:
            self._open[folder] = Checkout(folder, self._lsp)
        return self._open[folder]
