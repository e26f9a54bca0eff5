"""The fields of an entry in the server registry."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from codeweft_lsp.servers.setup_context import Scope

Json = Mapping[str, object]


class SharedBuffer(NamedTuple):
    """An unsaved file that holds one source after another, so that its prefix is parsed once."""

    path: str
    prefix: str
    """Whole lines, which stand before each source's text."""


@dataclass(frozen=True, kw_only=True)
class Setup:
    """How one run of a server is set up."""

    arguments: Sequence[str] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    folders: Sequence[Path] = ()
    """Its workspace folders, of which the first is its root. By default, the repository."""
    options: Json = field(default_factory=dict)
    """Its `initializationOptions`."""
    settings: Callable[[Path], Json] = lambda folder: {}
    """What `workspace/configuration` reads, for one workspace folder."""
    buffers: Mapping[str, SharedBuffer] = field(default_factory=dict)
    """For some sources, by path: the buffer in which the server is given their text."""
    follows_edits: bool = True
    """Whether all its folders see a file that is opened with new text. If not, it is restarted."""


class Signal(NamedTuple):
    """A notification to wait for, and the values that its parameters must contain."""

    method: str
    holds: Callable[[Mapping[str, Any]], bool] = lambda params: True
    failure: Callable[[Mapping[str, Any]], str] = lambda params: ""
    """The server's words, if the notification says that it could not load the project."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Server:
    name: str
    languages: tuple[str, ...]
    install: str
    """The command that a user would run to get it."""
    program: str
    arguments: tuple[str, ...] = ()
    minimum_version: int | None = None
    """The lowest major version, as `--version` prints it, that is a server at all."""
    companion: str | None = None
    """A file that the server cannot do without, looked for in the folders above the program."""
    unsafe: str = ""
    """What it does that no setting prevents. Such a server waits for the user's trust."""
    is_tried: bool = True
    """Whether the row has been run against the real program."""
    setup: Callable[[Scope], Setup] = lambda scope: Setup()
    inputs: Callable[[Scope], Iterable[Path]] = lambda scope: ()
    """The unindexed files and folders that its answers depend on, whether they exist or not."""
    needs: str = ""
    """What must be on PATH besides the server."""
    line_ends: str = ""
    """The characters at which it ends a line, besides those that the protocol names."""
    ready: Signal | None = None
    """Until this comes, it would answer from half a project."""
    pulls_diagnostics: bool = False
    """Whether to claim that we pull diagnostics, so that it computes none unasked."""
    question: str = "textDocument/definition"
    reads_disk: bool = False
    """Whether it answers about a file that is not open. Opening one would only get it checked."""
    open_files: int = 1
    """How many files to ask about at once."""

    @property
    def repair(self) -> str:
        """What a user can do about a failure."""
        again = f"install it again ({self.install})" if self.install else "repair it"
        return f"check that {self.needs} is on PATH, or {again}" if self.needs else again
