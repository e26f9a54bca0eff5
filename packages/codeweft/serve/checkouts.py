"""The checkouts that one server answers from, each kept up by a thread of its own."""

import logging
import threading
import time
from pathlib import Path

from codeweft.api import Repository
from codeweft.index.index import GENERATION, Index
from codeweft.index.progress import Progress
from codeweft.workspace.root import checkout_at
from codeweft_model.errors import CodeweftError, UsageError

_log = logging.getLogger("codeweft")

# After a call, language servers wait this long, since edits come in bursts.
_QUIET_SECONDS = 1.0


class Checkout:
    def __init__(self, root: Path, lsp: bool) -> None:
        self.progress = Progress("starting")
        self._index = Index(root, self._note)
        self.repository = Repository(self._index)
        self._was_asked = threading.Event()
        threading.Thread(target=self._keep_up, args=(lsp,), daemon=True).start()

    def asked(self) -> None:
        """A call has refreshed the index, and may have left files for a server to settle."""
        self._was_asked.set()

    def _note(self, progress: Progress) -> None:
        self.progress = progress

    def _keep_up(self, lsp: bool) -> None:
        try:
            self._index.refresh()
        except CodeweftError as error:
            _log.warning("%s", error)  # the next call meets it too, and reports it
        if lsp:
            self._settle_forever()

    def _settle_forever(self) -> None:
        from codeweft.index.settle import Settler

        settler, told = Settler(self._index), set[str]()
        settled: object = None
        while True:
            try:
                if settled != (state := self._state()):
                    settled, problems = state, settler.settle(wait=True)
                else:
                    problems = []
            except CodeweftError as error:
                problems = [str(error)]
            for problem in set(problems) - told:
                _log.warning("%s", problem)
                told.add(problem)
            self._was_asked.wait()
            time.sleep(_QUIET_SECONDS)
            self._was_asked.clear()

    def _state(self) -> object:
        generation = self._index.read(lambda graph: graph.get(GENERATION, int), refresh=False)
        return self._index.cache.token(), generation


class Checkouts:
    def __init__(self, default: Path | None, lsp: bool) -> None:
        self._default = default
        self._lsp = lsp
        self._open: dict[Path, Checkout] = {}

    def get(self, root: str | None) -> Checkout:
        folder = checkout_at(root, self._default) if root else self._default
        if folder is None:
            raise UsageError("the server was not started in a repository: set `root` to one")
        if folder not in self._open:
            self._open[folder] = Checkout(folder, self._lsp)
        return self._open[folder]
