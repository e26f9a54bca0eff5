"""Find the servers on PATH, passing over any program that the repository could have supplied."""

import functools
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from codeweft_lsp.table import SERVERS, Server

# Each of these can make an interpreter load a file of the repository as it starts.
_CODE_LOADING_VARIABLES = {"PYTHONPATH", "NODE_OPTIONS", "NODE_PATH"}
_VERSION_SECONDS = 20


@dataclass(frozen=True)
class Installed:
    server: Server
    executable: Path
    companion: Path | None = None


def installed(language: str, root: Path) -> list[Installed]:
    """The servers for `language` that are on PATH, best first."""
    found = (_find(server, root) for server in SERVERS if language in server.languages)
    return [program for program in found if program]


def safe_environment(root: Path) -> dict[str, str]:
    """Our environment, less whatever would lead a server to run something from `root`."""
    kept = {k: v for k, v in os.environ.items() if k not in _CODE_LOADING_VARIABLES}
    return kept | {
        # An empty PATH would mean the current folder.
        "PATH": os.pathsep.join(map(str, _search_path(root))) or os.devnull,
        "NoDefaultCurrentDirectoryInExePath": "1",
    }


def _find(server: Server, root: Path) -> Installed | None:
    for executable in _executables(server.program, root):
        if server.minimum_version and _major_version(executable, root) < server.minimum_version:
            continue
        if server.companion is None:
            return Installed(server, executable)
        for folder in executable.resolve().parents:
            companion = folder / server.companion
            if os.path.isfile(companion) and _is_trusted(companion, root):
                return Installed(server, executable, companion)
    return None


def _executables(name: str, root: Path) -> Iterator[Path]:
    # Not shutil.which, which stops at the first match and on Windows tries the current folder.
    suffixes = (".exe", ".cmd", ".bat") if sys.platform == "win32" else ("",)
    for folder in _search_path(root):
        for suffix in suffixes:
            path = folder / (name + suffix)
            if os.path.isfile(path) and os.access(path, os.X_OK) and _is_trusted(path, root):
                yield path


def _search_path(root: Path) -> list[Path]:
    folders = dict.fromkeys(map(Path, os.get_exec_path()))
    return [folder for folder in folders if folder.is_absolute() and _is_trusted(folder, root)]


def _is_trusted(path: Path, root: Path) -> bool:
    # If we run from the project's own virtual environment, the user has already trusted it.
    ours = Path(sys.prefix)
    return all(
        not _is_inside(spelling, root) or (_is_inside(spelling, ours) and _is_inside(ours, root))
        for spelling in {Path(os.path.abspath(path)), Path(os.path.realpath(path))}
    )


def _is_inside(path: Path, folder: Path) -> bool:
    """Compares files, not names, which symlinks and case-blind file systems would defeat."""
    return os.path.exists(folder) and any(
        os.path.exists(ancestor) and os.path.samefile(ancestor, folder)
        for ancestor in (path, *path.parents)
    )


@functools.cache
def _major_version(executable: Path, root: Path) -> int:
    """Zero for a program that will not say."""
    try:
        printed = subprocess.run(
            [executable, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=executable.parent,
            env=safe_environment(root),
            timeout=_VERSION_SECONDS,
            check=True,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return 0
    version = re.search(rb"(\d+)\.\d+", printed)
    return int(version[1]) if version else 0
