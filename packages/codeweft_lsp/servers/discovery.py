"""Find servers on PATH. Without trust, ignore programs that the repository could supply."""

import functools
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from codeweft_lsp.servers.registry import SERVERS
from codeweft_lsp.servers.spec import Server

# Each of these can make an interpreter load a file of the repository as it starts.
_CODE_LOADING_VARIABLES = {"PYTHONPATH", "NODE_OPTIONS", "NODE_PATH"}
_PROJECT_TOOLS = ("node_modules/.bin", ".venv/bin", ".venv/Scripts", "venv/bin", "venv/Scripts")
_VERSION_SECONDS = 20


@dataclass(frozen=True)
class Installed:
    server: Server
    executable: Path
    arguments: tuple[str, ...]
    companion: Path | None = None


@dataclass(frozen=True)
class Finder:
    root: Path
    is_trusted: bool = False

    def installed(self, language: str) -> list[Installed]:
        """The servers for `language`, best first."""
        found = (self._find(server) for server in SERVERS if language in server.languages)
        return [program for program in found if program]

    def supplied(self, server: Server) -> bool:
        """Whether the repository has a program of this server's name."""
        return not all(map(self.allows, Finder(self.root, True).executables(server.program)))

    def environment(self) -> dict[str, str]:
        """Our environment, without anything that could make a server run repository code."""
        kept = {k: v for k, v in os.environ.items() if k not in _CODE_LOADING_VARIABLES}
        return kept | {
            # An empty PATH would mean the current folder.
            "PATH": os.pathsep.join(map(str, self._search_path())) or os.devnull,
            "NoDefaultCurrentDirectoryInExePath": "1",
        }

    def executables(self, name: str) -> Iterator[Path]:
        # Not shutil.which, which stops at the first match and on Windows tries the current folder.
        suffixes: tuple[str, ...] = ("",)
        if sys.platform == "win32" and not os.path.splitext(name)[1]:
            suffixes = (".exe", ".cmd", ".bat")
        for folder in [Path.cwd()] if os.path.dirname(name) else self._search_path():
            for suffix in suffixes:
                path = folder / (name + suffix)
                if os.path.isfile(path) and os.access(path, os.X_OK) and self.allows(path):
                    yield path

    def companion(self, server: Server, executable: Path) -> Path | None:
        places = (folder / (server.companion or "") for folder in executable.resolve().parents)
        return next((path for path in places if os.path.isfile(path) and self.allows(path)), None)

    def allows(self, path: Path) -> bool:
        # If we run from the project's own virtual environment, the user has already trusted it.
        ours, root = Path(sys.prefix), self.root
        return self.is_trusted or all(
            not _is_inside(each, root) or (_is_inside(each, ours) and _is_inside(ours, root))
            for each in {Path(os.path.abspath(path)), Path(os.path.realpath(path))}
        )

    def _find(self, server: Server) -> Installed | None:
        for executable in self.executables(server.program):
            if server.minimum_version and _major_version(executable, self) < server.minimum_version:
                continue
            companion = self.companion(server, executable)
            if companion or not server.companion:
                return Installed(server, executable, server.arguments, companion)
        return None

    def _search_path(self) -> list[Path]:
        own = [self.root / folder for folder in _PROJECT_TOOLS] if self.is_trusted else []
        folders = dict.fromkeys([*own, *map(Path, os.get_exec_path())])
        return [folder for folder in folders if folder.is_absolute() and self.allows(folder)]


def _is_inside(path: Path, folder: Path) -> bool:
    """Compare by file identity: names are unreliable with symlinks or case folding."""
    return os.path.exists(folder) and any(
        os.path.exists(ancestor) and os.path.samefile(ancestor, folder)
        for ancestor in (path, *path.parents)
    )


@functools.cache
def _major_version(executable: Path, finder: Finder) -> int:
    """The program's major version, or 0 if it reports none."""
    try:
        printed = subprocess.run(
            [executable, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=executable.parent,
            env=finder.environment(),
            timeout=_VERSION_SECONDS,
            check=True,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return 0
    version = re.search(rb"(\d+)\.\d+", printed)
    return int(version[1]) if version else 0
