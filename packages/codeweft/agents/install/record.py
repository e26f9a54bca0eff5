"""What `init` did, kept for `uninstall`. Each repository has a record, and so has the user."""

import json
import os
from pathlib import Path

import msgspec

from codeweft.agents.configs import files
from codeweft.agents.configs.undo import UndoLog
from codeweft.workspace.root import OUR_FOLDER
from codeweft.workspace.state import state_folder
from codeweft.workspace.user_config import user_config
from codeweft_model.errors import CodeweftError

NAME = "wiring-1.json"
CACHE = f"{OUR_FOLDER}/cache"


class _Stored(msgspec.Struct):
    """A repository's paths are relative to it."""

    traces: dict[str, UndoLog] = {}
    folders: list[str] = []  # that we made
    had_index: bool = True


class Record:
    def __init__(self, root: Path | None) -> None:
        """The user's, if there is no root."""
        self.root = root
        self.path = Path(state_folder(root), NAME) if root else user_config().with_name(NAME)
        stored = self._read()
        self.traces = {self._absolute(path): log for path, log in stored.traces.items()}
        self.folders = list(filter(self._may_remove, map(self._absolute, stored.folders)))
        self.had_index = stored.had_index

    def put(self, path: Path, log: UndoLog) -> None:
        traces = {key: each for key, each in (self.traces | {path: log}).items() if each.entries}
        if traces and traces != self.traces:
            self._write(traces)
        elif self.traces and not traces:
            self.path.unlink(missing_ok=True)
        self.traces = traces

    def keep(self) -> None:
        """Write the record even if it is empty: it shows that `init` has run here."""
        if not self.path.exists():
            self._write(self.traces)

    def _write(self, traces: dict[Path, UndoLog]) -> None:
        if self.root:
            state_folder(self.root, create=True)
        self.folders = sorted({*self.folders, *files.missing_folders(self.path)})
        by_name = {self._relative(path): log for path, log in traces.items()}
        stored = _Stored(by_name, [*map(self._relative, self.folders)], self.had_index)
        files.write(self.path, json.dumps(msgspec.to_builtins(stored), indent=1).encode())

    def _read(self) -> _Stored:
        try:
            document = files.read(
                files.target_of(self.path, self.path.parent if self.root else None)
            )
            if document.exists:
                return msgspec.convert(json.loads(document.text), _Stored)
        except (*files.ERRORS, msgspec.MsgspecError) as error:
            raise CodeweftError(
                f"{self.path} cannot be read: {error}. Remove it; `codeweft uninstall` will "
                "then take out what it recognizes."
            ) from None
        return _Stored(had_index=not self.root or (self.root / CACHE).exists())

    def _absolute(self, path: str) -> Path:
        return Path(os.path.normpath((self.root or Path()) / path))

    def _relative(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root) if self.root else path).as_posix()

    def _may_remove(self, folder: Path) -> bool:
        """Never one outside the repository, whatever a record says."""
        return not self.root or self.root in Path(os.path.realpath(folder)).parents
