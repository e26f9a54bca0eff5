"""The errors that language servers find in some files with their new text, and not with the old."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from codeweft.index.lsp.servers import FIX, Servers, sources_for
from codeweft.store.graph.rows import FileRow
from codeweft_lsp.client.blocking_client import Document, LspClient
from codeweft_lsp.client.diagnostics import Diagnostic
from codeweft_lsp.servers.discovery import Installed
from codeweft_lsp.servers.selection import Commands
from codeweft_model.errors import ServerError


class Versions(NamedTuple):
    path: str
    language: str
    old: str  # empty for a file that was added
    new: str


class NewError(NamedTuple):
    path: str
    line: int
    message: str
    server: str


class TypeChecker:
    """With `seconds`, a check gives up after that long, and the servers stay for the next one."""

    def __init__(self, root: Path, commands: Commands, seconds: float | None = None) -> None:
        self._root = root
        self._commands = commands
        self._seconds = seconds
        self._running: dict[Installed, tuple[LspClient, dict[str, str | None]]] = {}
        self._lock = threading.Lock()

    def check(
        self, versions: list[Versions], files: Mapping[str, FileRow]
    ) -> tuple[list[NewError], list[str]]:
        """The new errors, and a warning for whatever could not be checked."""
        servers, found, warnings = Servers.of(self._root, self._commands), [], set()
        groups: dict[Installed, list[Versions]] = defaultdict(list)
        for each in versions:
            choice = servers.choice(each.language)
            if choice.programs:
                groups[choice.programs[0]].append(each)
            elif choice.server:
                warnings.add(f"types in {each.language} are unchecked: no language server can run")
        deadline = self._seconds and time.monotonic() + self._seconds
        with self._lock:
            for program, group in groups.items():
                name = program.server.name
                try:
                    client = self._client(program, servers, files, {each.path for each in group})
                    errors, failed = _compare(client, name, group, deadline)
                    found += errors
                    warnings |= {f"{name} did not check {path}" for path in failed[:1]}
                except TimeoutError:
                    warnings.add(f"time ran out before {name} had checked the types; ask again")
                except ServerError as error:
                    warnings.add(f"types are unchecked: {error}{FIX}{program.server.repair}")
                    self._stop(program)
                finally:
                    if not self._seconds:
                        self._stop(program)
        return found, sorted(warnings)

    def rest(self) -> None:
        with self._lock:
            for program in list(self._running):
                self._stop(program)

    def _stop(self, program: Installed) -> None:
        if running := self._running.pop(program, None):
            running[0].close()

    def _client(
        self, program: Installed, servers: Servers, files: Mapping[str, FileRow], sent: set[str]
    ) -> LspClient:
        """Keep a running server only if each file that changed under it is about to be sent."""
        digests = {path: file.digest for path, file in files.items() if file.has_facts}
        if program in self._running:
            seen = self._running[program][1]
            differing = {path for path, _ in seen.items() ^ digests.items()}
            if seen.keys() != digests.keys() or not differing <= sent:
                self._stop(program)
        if program not in self._running:
            client = LspClient(program, servers.finder, sources_for(program, files), checks=True)
            self._running[program] = client, digests
        return self._running[program][0]


def _compare(
    client: LspClient, server: str, group: list[Versions], deadline: float | None
) -> tuple[list[NewError], list[str]]:
    """The new errors, and the files that the server gave no answer for."""
    before = client.errors([Document(v.path, v.language, v.old) for v in group], deadline)
    after = client.errors([Document(v.path, v.language, v.new) for v in group], deadline)
    checked = before.keys() & after.keys()
    errors = [
        NewError(each.path, error.line, error.message, server)
        for each in group
        if each.path in checked
        for error in _added(each, before[each.path], after[each.path])
    ]
    return errors, [each.path for each in group if each.path not in checked]


def _added(texts: Versions, before: list[Diagnostic], after: list[Diagnostic]) -> list[Diagnostic]:
    """An old error keeps its line's text or its message, though an edit may move or reword it."""
    old, new = texts.old.split("\n"), texts.new.split("\n")

    def by_line(lines: list[str], error: Diagnostic) -> Hashable:
        return error.code, "".join(lines[error.line - 1 : error.line]).strip()

    def unmatched(
        errors: list[Diagnostic], key: Callable[[Diagnostic], Hashable], others: Counter[Hashable]
    ) -> Iterator[Diagnostic]:
        for error in errors:
            others[key(error)] -= 1
            if others[key(error)] < 0:
                yield error

    old_lines, new_lines = (lambda e: by_line(old, e)), (lambda e: by_line(new, e))
    gone = unmatched(before, old_lines, Counter(map(new_lines, after)))
    come = list(unmatched(after, new_lines, Counter(map(old_lines, before))))
    return list(unmatched(come, lambda e: e.message, Counter(e.message for e in gone)))
