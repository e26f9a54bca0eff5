"""Fetching one revision of a remote repository, without running any of its code."""

import os
import re
import shutil
from pathlib import Path

from codeweft.workspace.git.command import Git
from codeweft_model.errors import CodeweftError

_COMMIT = re.compile(r"[0-9a-f]{4,64}")
_WHOLE_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
# The user's own hooks may be at a relative path, which would lead into the checkout.
_QUIET = ("-c", f"core.hooksPath={os.devnull}", "-c", "gc.auto=0", "-c", "maintenance.auto=false")
_INIT = ("init", "--quiet", "--template=")
_FETCH = (*_QUIET, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
_ALL_REFS = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")


class Remote:
    """`address` is a URL or an absolute path. `revision` has passed the manifest's checks."""

    def __init__(self, address: str, revision: str, folder: Path) -> None:
        self._address = address
        self._revision = revision or "HEAD"
        self._git = Git(folder, may_fetch=True)
        self._ref: str | None = None
        self._is_sha256 = False
        self._folder = folder
        folder.mkdir(parents=True)
        self._git.run(*_INIT)  # or git would take the settings of a checkout around the folder

    def state(self) -> str | None:
        """The revision's object id, if it can be found without fetching."""
        name = self._revision
        if _WHOLE_COMMIT.fullmatch(name):
            self._ref, self._is_sha256 = name, len(name) == 64
            return name
        listed = self._git.run("ls-remote", "--", self._address, name, "HEAD")
        lines = listed.decode(errors="replace").splitlines()
        refs = {ref: id_ for id_, _, ref in (line.partition("\t") for line in lines)}
        self._is_sha256 = any(len(id_) == 64 for id_ in refs.values())
        for ref in (name, f"refs/{name}", f"refs/tags/{name}", f"refs/heads/{name}"):
            if ref in refs:
                self._ref = ref
                return refs[ref]
        if _COMMIT.fullmatch(name):
            return name
        if "~" in name or "^" in name:
            return None
        raise CodeweftError("it has no commit yet" if name == "HEAD" else self._lack())

    def check_out(self) -> str:
        """Check out the revision and return its commit. Call `state` first."""
        git, name, ref = self._git, "FETCH_HEAD", self._ref
        if self._is_sha256:  # git fetches only between repositories with one kind of id
            shutil.rmtree(self._folder / ".git")
            git.run(*_INIT, "--object-format=sha256")
        if not ref or git.text(*_FETCH, "--depth=1", "--", self._address, ref) is None:
            # Some servers refuse to send one commit, and none resolves short or relative ids.
            is_named = ref and not _WHOLE_COMMIT.fullmatch(ref)
            refs = [ref] if ref and is_named else ["HEAD", *_ALL_REFS]
            git.run(*_FETCH, "--update-head-ok", "--", self._address, *refs)
            name = name if is_named else re.sub(r"^HEAD(?=[~^])", name, self._revision)
        if not (commit := git.text("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")):
            raise CodeweftError(self._lack())
        git.run(*_QUIET, *git.without_filters(), "checkout", "-qf", "--detach", commit.strip())
        return commit.strip()

    def _lack(self) -> str:
        return f"it has no branch, tag or commit {self._revision}"
