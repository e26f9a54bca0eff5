"""Edit one config file and update the record of it, or report why that is not possible."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from codeweft.agents.configs import files
from codeweft.agents.configs.entries import Frame
from codeweft.agents.configs.undo import UndoLog
from codeweft.agents.install.record import Record


class Outcome(NamedTuple):
    action: Literal["create", "change", "remove", "keep", "skip"]
    path: Path
    detail: str = ""


class Edit(NamedTuple):
    text: str
    log: UndoLog
    kept: str  # what was left to the user, if anything


class Editor(NamedTuple):
    record: Record
    dry_run: bool

    def is_marked(self, path: Path) -> bool:
        """Whether a file may hold our entries. Problems in other files are not reported."""
        try:
            target = files.target_of(path, self.record.root)
            return target in self.record.traces or "codeweft" in files.read(target).text
        except files.ERRORS:
            return False

    def edit(
        self, path: Path, change: Callable[[str, UndoLog], Edit], detail: str = ""
    ) -> Iterator[Outcome]:
        try:
            target = files.target_of(path, self.record.root)
            document = files.read(target)
            edited = change(document.text, self._undo_log(target, document))
            is_gone = edited.log.created and not edited.text.strip()
            is_changed = edited.text != document.text
            if is_changed and document.exists and not os.access(target, os.W_OK):
                raise ValueError("it is read-only")
            if not self.dry_run:
                data = None if is_gone else document.encoded(edited.text)
                self._commit(target, edited.log, is_changed, data)
        except files.ERRORS as error:
            yield Outcome("skip", path, files.reason(error))
            return
        if is_changed and is_gone:
            yield Outcome("remove", path)
        elif is_changed:
            yield Outcome("change" if document.exists else "create", path, detail)
        if edited.kept:
            yield Outcome("keep", path, edited.kept)

    def _undo_log(self, path: Path, document: files.Document) -> UndoLog:
        """The log starts afresh once all our entries are gone, as by `git checkout`."""
        log = self.record.traces.get(path, UndoLog())
        leaves = (entry for entry in log.entries if not isinstance(entry, Frame))
        is_there = any(entry.state(document.text) != "absent" for entry in leaves)
        return log if is_there else UndoLog(created=not document.exists)

    def _commit(self, path: Path, log: UndoLog, is_changed: bool, data: bytes | None) -> None:
        """The record goes first, so that nothing is added that it does not know of."""
        before = self.record.traces.get(path, UndoLog())
        self.record.folders += files.missing_folders(path) if is_changed else []
        self.record.put(path, log)
        try:
            if is_changed and data is None:
                path.unlink()
            elif is_changed and data is not None:
                files.write(path, data)
        except OSError:
            self.record.put(path, before)
            raise
