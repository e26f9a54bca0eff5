"""List the files that count: as git sees them, or by ignore files where there is no git."""

import os
import posixpath
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from codeweft.workspace.config import CONFIG, Rules
from codeweft.workspace.git import Git
from codeweft.workspace.reading import decode, read_bytes, stamp
from codeweft.workspace.survey import Listing, Omissions
from codeweft_model.errors import UnindexableError

_IGNORE_FILES = (".gitignore", ".ignore")
_OTHER_SYSTEMS = (".git", ".hg", ".svn", ".jj")

# The ignore rules in force in a folder, outermost first, each with the folder that it is in.
_Ignores = tuple[tuple[str, GitIgnoreSpec], ...]


def list_files(
    root: Path, is_supported: Callable[[str], bool], is_source: Callable[[str], bool]
) -> tuple[Listing, Omissions]:
    """Manifests are supported but not sources. Imports need them, so they need no `include`."""
    started = time.time_ns()
    lister, git = _Lister(root), Git(root)
    if (files := git.files()) is None:
        files, outside = list(lister.walk()), []
    else:
        outside = git.inputs()
        lister.watch_around(files, git)
    paths, unsupported = [], Counter[str]()
    for path in files:
        is_manifest = is_supported(path) and not is_source(path)
        is_wanted = (is_manifest or lister.rules.includes(path)) and not lister.rules.excludes(path)
        if not is_wanted or f"{path.rstrip('/')}/" in lister.skipped:  # git lists a submodule
            continue
        if not is_supported(path):
            unsupported[_printable(posixpath.splitext(path)[1])] += 1
        elif _printable(path) != path:
            lister.skip(path, "its name is not valid UTF-8")
        else:
            paths.append(path)

    def stamps(watched: list[str]) -> dict[bytes, int]:
        return {os.fsencode(path): stamp(os.path.join(root, path), started) for path in watched}

    listing = Listing(sorted(paths), stamps(lister.watched), stamps(outside))
    return listing, Omissions(lister.skipped, dict(unsupported))


class _Lister:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.rules = Rules(root)
        self.watched = [CONFIG]
        self.skipped: dict[str, str] = {}

    def skip(self, path: str, reason: str) -> None:
        self.skipped[_printable(path)] = reason

    def watch_around(self, files: list[str], git: Git) -> None:
        """Watch every folder where a file that git would list could appear, even an empty one."""
        listed: set[str] = set()
        for folder in {posixpath.dirname(path.rstrip("/")) for path in files}:
            while folder and folder not in listed:
                listed.add(folder)
                folder = posixpath.dirname(folder)  # noqa: PLW2901
        pending, unlisted = [""], list[str]()
        while pending or unlisted:
            if not pending:
                ignored = git.ignored(unlisted)
                pending, unlisted = [each for each in unlisted if each not in ignored], []
                continue
            folder = pending.pop()
            folders, names = self._enter(folder)
            if folder and folder not in listed and ".git" in names:
                self.skip(f"{folder}/", "a repository of its own")
                continue
            for each in folders:
                (pending if each in listed else unlisted).append(each)

    def walk(self) -> Iterator[str]:
        pending: list[tuple[str, _Ignores]] = [("", ())]
        while pending:
            folder, ignores = pending.pop()
            folders, is_folder = self._enter(folder)
            if folder and "pyvenv.cfg" in is_folder:
                continue
            ignores += tuple(
                (folder, self._rules_in(folder, n)) for n in _IGNORE_FILES if n in is_folder
            )
            paths = (posixpath.join(folder, name) for name in is_folder if not is_folder[name])
            yield from (path for path in paths if not _is_ignored(path, ignores))
            pending += ((f, ignores) for f in folders if not _is_ignored(f"{f}/", ignores))

    def _enter(self, folder: str) -> tuple[list[str], dict[str, bool]]:
        """Watch a folder. Give its folders that may count, and whether each name is a folder."""
        self.watched.append(folder)
        try:
            with os.scandir(os.path.join(self.root, folder)) as entries:
                is_folder = {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
        except OSError as error:
            self.skip(f"{folder or '.'}/", f"cannot be read: {error.strerror}")
            return [], {}
        self.watched += (posixpath.join(folder, n) for n in _IGNORE_FILES if n in is_folder)
        names = (name for name, yes in is_folder.items() if yes and name not in _OTHER_SYSTEMS)
        paths = (posixpath.join(folder, name) for name in names)
        return [path for path in paths if not self.rules.prunes(path)], is_folder

    def _rules_in(self, folder: str, name: str) -> GitIgnoreSpec:
        try:
            lines = decode(read_bytes(self.root, posixpath.join(folder, name))).split("\n")
        except UnindexableError:
            lines = []
        return GitIgnoreSpec.from_lines(filter(_is_pattern, lines))


def _is_pattern(line: str) -> bool:
    """Git passes over a line that makes no sense, and so do we."""
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True


def _is_ignored(path: str, ignores: _Ignores) -> bool:
    for folder, rules in reversed(ignores):
        verdict = rules.check_file(path[len(folder) :].lstrip("/")).include
        if verdict is not None:
            return verdict
    return False


def _printable(path: str) -> str:
    return path.encode("utf-8", "backslashreplace").decode("utf-8")
