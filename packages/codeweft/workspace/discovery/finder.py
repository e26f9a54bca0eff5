"""Find the files that are not ignored: as git sees them, or by ignore files without git."""

import os
import posixpath
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from pathlib import Path

from codeweft.workspace.config import CONFIG, Rules
from codeweft.workspace.discovery.ignores import IGNORE_FILES, Ignores, is_ignored, rules_in
from codeweft.workspace.git.command import Git
from codeweft.workspace.git.worktrees import sibling_worktrees
from codeweft.workspace.layout import FOLLOWED, Follow, followed, followed_elsewhere
from codeweft_model.errors import CodeweftError

_OTHER_SYSTEMS = (".git", ".hg", ".svn", ".jj")
IGNORED = "it is ignored, though git tracks it"


class Finder:
    """Finds files, and records the paths to watch and the paths that it skipped."""

    def __init__(self, root: Path, needs_no_include: Callable[[str], bool]) -> None:
        self.root = root
        self._needs_no_include = needs_no_include
        self.rules = Rules(root)
        self.watched = [CONFIG, FOLLOWED]
        self.outside = [followed_elsewhere(root)]
        self.links: list[str] = []
        self.skipped: dict[str, str] = {}
        self.excluded: list[str] = []  # by the config; a folder ends in `/`
        self.repositories: list[str] = []
        self.entered: set[str] = set()  # the repositories that were followed

    def files(self, follow: Follow, across: bool = False) -> list[str]:
        files = self._by_git()
        files = list(self._walk()) if files is None else files
        apart, submodules = [], {*self.repositories}.intersection(files)  # git lists one as a file
        for folder in self.repositories:
            if across:
                apart += self._within(folder, None)
            elif follow.submodules if folder in submodules else follow.nested_repos:
                files += self._within(folder, follow)
            elif folder in submodules:
                self.skip(f"{folder}/", "a submodule; `build --follow-submodules` includes it")
            elif self.root / folder not in sibling_worktrees(self.root):  # a copy hides no use
                self.skip(f"{folder}/", "a repository; `build --follow-nested-repos` includes it")
        folders = {*self.repositories, *(path.rstrip("/") for path in self.skipped)}
        counting = {p: self._counts(p) for p in files if p.rstrip("/") not in folders}
        self._note_excluded(path for path, counts in counting.items() if not counts)
        return apart + [path for path, counts in counting.items() if counts]

    def _note_excluded(self, paths: Iterable[str]) -> None:
        self.excluded += (path for path in paths if not self.rules.always_excludes(path))

    def _counts(self, path: str) -> bool:
        rules = self.rules
        return not rules.excludes(path) and (rules.includes(path) or self._needs_no_include(path))

    def _by_git(self) -> list[str] | None:
        git = Git(self.root)
        try:
            if not (view := git.view()):
                return None
        except CodeweftError as error:
            self.skip(".git/", f"only ignore files say which files count, since {error}")
            self.outside += git.inputs()
            self.watched += (".git", ".git/index")
            return None
        self.outside += git.inputs()
        self._watch_around(view.files, git)
        present = set(self.watched)
        for path in filter(self._counts, view.absent):
            above = accumulate(path.split("/")[:-1], posixpath.join)
            missing = (f"{folder}/" for folder in above if folder not in present)
            self.skip(next(missing, path), "not in this sparse checkout")
        for path in filter(self._counts, view.ignored):
            if os.path.lexists(self.root / path):
                self.skip(path, IGNORED)
        # Git still lists the files of a tracked folder that has become a link.
        links = tuple(f"{link}/" for link in self.links)
        for path in view.files:
            if path.startswith(links) and self._counts(path):
                self.skip(path, "behind a symbolic link")
        ignored = set(view.ignored)
        return [path for path in view.files if path not in ignored]

    def _within(self, folder: str, follow: Follow | None) -> list[str]:
        """The files of another repository, by its own ignore files and config."""
        try:
            inner = Finder(self.root / folder, self._needs_no_include)
            files = inner.files(follow or followed(inner.root))
        except CodeweftError as error:
            self.watched += (f"{folder}/{path}" for path in (CONFIG, FOLLOWED))
            self.skip(f"{folder}/", str(error))
            return []
        self.entered.add(folder)
        self.watched += (f"{folder}/{path}" for path in inner.watched)
        self.links += (f"{folder}/{path}" for path in inner.links)
        self.excluded += (f"{folder}/{path}" for path in inner.excluded)
        self.outside += inner.outside
        for path, reason in inner.skipped.items():
            self.skip(f"{folder}/{path}", reason)
        return [f"{folder}/{path}" for path in files]

    def skip(self, path: str, reason: str) -> None:
        self.skipped[storable(path)] = reason

    def _watch_around(self, files: list[str], git: Git) -> None:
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
                self._note_repository(folder)
                continue
            for each in folders:
                (pending if each in listed else unlisted).append(each)

    def _walk(self) -> Iterator[str]:
        pending: list[tuple[str, Ignores]] = [("", ())]
        while pending:
            folder, ignores = pending.pop()
            folders, is_folder = self._enter(folder)
            if folder and "pyvenv.cfg" in is_folder:
                continue
            if folder and ".git" in is_folder:
                self._note_repository(folder)
                continue
            ignores += tuple(
                (folder, rules_in(self.root, posixpath.join(folder, n)))
                for n in IGNORE_FILES
                if n in is_folder
            )
            paths = (posixpath.join(folder, name) for name in is_folder if not is_folder[name])
            yield from (path for path in paths if not is_ignored(path, ignores))
            inner = (posixpath.join(folder, name) for name in is_folder if is_folder[name])
            pruned = (f"{each}/" for each in inner if self.rules.prunes(each))
            self._note_excluded(each for each in pruned if not is_ignored(each, ignores))
            pending += ((f, ignores) for f in folders if not is_ignored(f"{f}/", ignores))

    def _note_repository(self, folder: str) -> None:
        if storable(folder) == folder:
            self.repositories.append(folder)
        else:
            self.skip(f"{folder}/", "its name is not valid UTF-8")

    def _enter(self, folder: str) -> tuple[list[str], dict[str, bool]]:
        """Watch a folder. Return the subfolders to visit, and whether each entry is a folder."""
        self.watched.append(folder)
        try:
            with os.scandir(os.path.join(self.root, folder)) as scan:
                entries = list(scan)
            is_folder = {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
            self.links += (posixpath.join(folder, e.name) for e in entries if e.is_symlink())
        except OSError as error:
            self.skip(f"{folder or '.'}/", f"cannot be read: {error.strerror}")
            return [], {}
        self.watched += (posixpath.join(folder, n) for n in IGNORE_FILES if n in is_folder)
        names = (name for name, yes in is_folder.items() if yes and name not in _OTHER_SYSTEMS)
        paths = (posixpath.join(folder, name) for name in names)
        return [path for path in paths if not self.rules.prunes(path)], is_folder


def storable(path: str) -> str:
    """Escape the bytes of a path that are not UTF-8, so that it can be stored."""
    return path.encode("utf-8", "backslashreplace").decode("utf-8")
