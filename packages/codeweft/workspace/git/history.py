"""Git history: commits, their files, and how the working tree differs from a commit."""

import hashlib
import io
import os
import stat
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from codeweft.workspace.git.command import Git
from codeweft_model.errors import CodeweftError, UsageError

RECENT = 2_000  # commits

_NO_HELPERS = ("--no-ext-diff", "--no-textconv", "--ignore-submodules=all")
_PLAIN = ("-z", "--no-renames", "--relative", *_NO_HELPERS)
_ABSENT, _LINK = "000000", "120000"
_MAX_HASHED = 64 * 1024 * 1024


class Old(NamedTuple):
    """What a commit has at a path."""

    blob: str | None
    is_link: bool = False
    remains: bool = True  # the other side has a file there


class Commit(NamedTuple):
    author: str
    paths: list[str]


class Subject(NamedTuple):
    text: str
    paths: list[str]


Differences = dict[str, Old]


class History:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._git = Git(root)

    def is_shallow(self) -> bool:
        return self._git.text("rev-parse", "--is-shallow-repository") == "true\n"

    def commit_range(self, base: str | None, head: str | None) -> tuple[str, str | None]:
        """The commits to compare. The second is None for the working tree."""
        self._require_checkout()
        last = self._commit(head or "HEAD")
        first = self._merge_base(base or "HEAD", last) if base or head else last
        if head and not base and first == last:  # an ancestor of HEAD is compared with its parent
            first = self._parent(head, last)
        return first, last if head else None

    def differences(self, commit: str, other: str | None = None) -> Differences:
        """How a commit differs from another, or else from the working tree."""
        git = self._git
        if other:
            return dict(_listed(git.run("diff-tree", "-r", "--raw", *_PLAIN, commit, other, "--")))
        output = git.run(*git.without_filters(), "diff-index", "--raw", *_PLAIN, commit, "--")
        others = _fields(git.run("ls-files", "-z", "--others", "--exclude-standard"))
        found = {path: Old(None) for path in others if not path.endswith("/")}
        for path, old in _listed(output):
            remains = bool(found.pop(path, None)) or old.remains
            # Git goes by timestamps here, so it also names files that were only touched.
            is_same = self._holds(path, old.blob) if old.blob and remains else False
            if (old.blob or remains) and not is_same:
                found[path] = old._replace(remains=remains)
        return found

    def contents(self, blobs: Collection[str]) -> Iterator[bytes]:
        asked = "".join(f"{blob}\n" for blob in blobs)
        lacks = "git lacks the old text of some files. In a partial clone, `git diff` fetches it."
        try:
            stream = io.BytesIO(self._git.run("cat-file", "--batch", stdin=asked))
        except CodeweftError as error:
            raise CodeweftError(f"{lacks} ({error})") from None
        for _ in blobs:
            size = stream.readline().split()[-1]
            if not size.isdigit():
                raise CodeweftError(lacks)
            yield stream.read(int(size) + 1)[:-1]

    def touching(self, paths: Iterable[str], last: str) -> list[Commit]:
        """The recent commits that changed any of the paths, each with all the paths it changed."""
        git, named = self._git, "".join(f"{path}\n" for path in paths if "\n" not in path)
        recent = git.text("rev-list", "--no-merges", f"--max-count={RECENT}", last, "--")
        if not (recent and named):
            return []
        how = ("--no-walk", "--stdin", "--root", "--no-follow", "--full-diff", "--name-only")
        return [Commit(*each) for each in self._log("%aN", *how, stdin=f"{recent}--\n{named}")]

    def subjects(self, count: int) -> list[Subject]:
        """The latest commits, newest first. A first commit is left out, as it has every file."""
        how = ("--no-merges", f"--max-count={count}", "--no-follow", "--name-only")
        entries = self._log("%s", *how, settings=("-c", "log.showRoot=false"))
        return [Subject(*each) for each in entries]

    def _log(
        self, field: str, *how: str, settings: Sequence[str] = (), stdin: str = ""
    ) -> list[tuple[str, list[str]]]:
        """One field of each commit, with the paths that it changed."""
        layout = (*_PLAIN, "--no-color", "--encoding=UTF-8", f"--format=%x00%x00{field}")
        output = self._git.text(*settings, "--literal-pathspecs", "log", *how, *layout, stdin=stdin)
        entries = (each.strip("\0").partition("\0\n") for each in (output or "").split("\0\0"))
        return [(value, files.split("\0")) for value, _, files in entries if files]

    def _require_checkout(self) -> None:
        try:
            self._git.run("rev-parse", "--git-dir")
        except CodeweftError as error:
            raise CodeweftError(f"changes are found only in a git checkout ({error})") from None

    def _commit(self, revision: str) -> str:
        if revision.startswith("-"):
            raise UsageError(f"{revision} is not a revision: it starts with a dash")
        if ".." in revision:
            raise UsageError(f"{revision} is a range; give its two ends as base and head")
        # Resolve first, since `^{commit}` would become part of a revision such as `:/message`.
        named = self._git.text("rev-parse", "--verify", "--quiet", revision) or ""
        if named[:1].isalnum() and (
            found := self._git.text("rev-parse", "--verify", f"{named.strip()}^{{commit}}")
        ):
            return found.strip()
        if not self._git.text("rev-parse", "--verify", "--quiet", "HEAD"):
            raise CodeweftError(f"{self._root} has no commit yet, so nothing to compare with")
        hint = self._if_shallow() or " Give a branch, a tag or a commit's id."
        raise CodeweftError(f"git knows no commit {revision} here.{hint}")

    def _parent(self, revision: str, commit: str) -> str:
        if found := self._git.text("rev-parse", "--verify", "--quiet", f"{commit}^"):
            return found.strip()
        raise CodeweftError(f"{revision} has no parent to compare with.{self._if_shallow()}")

    def _if_shallow(self) -> str:
        return " In this shallow clone, `git fetch --unshallow` may help." * self.is_shallow()

    def _merge_base(self, revision: str, commit: str) -> str:
        if found := self._git.text("merge-base", self._commit(revision), commit):
            return found.strip()
        raise CodeweftError(
            f"{revision} and {commit[:8]} have no commit in common.{self._if_shallow()}"
        )

    def _holds(self, path: str, blob: str) -> bool:
        """Whether a file's content equals a blob, allowing for git's conversion of line endings."""
        full = os.path.join(self._root, path)  # not pathlib: after a copy, git names every file
        try:
            info = os.lstat(full)
            if stat.S_ISLNK(info.st_mode):
                data = os.fsencode(os.readlink(full))
            elif stat.S_ISREG(info.st_mode) and info.st_size <= _MAX_HASHED:
                with open(full, "rb", buffering=0) as file:
                    data = file.read()
            else:
                return False
        except OSError:
            return False
        return _is_blob(data, blob) or _is_blob(data.replace(b"\r\n", b"\n"), blob)


def _is_blob(data: bytes, blob: str) -> bool:
    algorithm = hashlib.sha1 if len(blob) == 40 else hashlib.sha256
    return algorithm(b"blob %d\0%b" % (len(data), data)).hexdigest() == blob


def _listed(output: bytes) -> Iterator[tuple[str, Old]]:
    fields = _fields(output)
    for header, path in zip(fields[::2], fields[1::2], strict=True):
        old_mode, new_mode, blob, *_ = header.lstrip(":").split()
        yield (
            path,
            Old(None if old_mode == _ABSENT else blob, old_mode == _LINK, new_mode != _ABSENT),
        )


def _fields(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]
