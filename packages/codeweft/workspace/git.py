"""Asking git, with every helper that a repository can configure turned off."""

import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

# Set when we run inside a git hook, and about another checkout than the one we were given.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


class Git:
    def __init__(self, root: Path) -> None:
        self._root = root
        program = shutil.which("git")
        # Windows looks in the working folder first, which may be the repository.
        self._program = program if program and os.path.isabs(program) else None

    def files(self) -> list[str] | None:
        """What is tracked, or untracked and not ignored. None if git has no view of the root."""
        output = self._run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        is_own_checkout = (self._root / ".git").exists()
        if output is None or not (output or is_own_checkout):
            return None
        return list(dict.fromkeys(output.split("\0")[:-1]))

    def ignored(self, folders: Iterable[str]) -> set[str]:
        # `./` keeps a name that starts with a colon from being read as pathspec magic.
        given = "".join(f"./{folder}\0" for folder in folders)
        output = self._run("check-ignore", "-z", "--stdin", "--no-index", stdin=given) or ""
        return {path.removeprefix("./") for path in output.split("\0")[:-1]}

    def inputs(self) -> list[str]:
        """The files outside the root's own tree on which its view depends."""
        names = ("index", "info/exclude", "config")
        output = self._run("rev-parse", *(a for name in names for a in ("--git-path", name)))
        own = [os.path.join(self._root, path) for path in (output or "").splitlines()]
        home = Path(os.path.expanduser("~"))  # Path.home() fails for a user who has none
        settings = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config") / "git"
        excludes = (self._run("config", "--path", "core.excludesFile") or "").strip()
        above = [] if (self._root / ".git").exists() else self._root.parents
        others = [settings / "ignore", settings / "config", home / ".gitconfig"]
        others += [folder / ".gitignore" for folder in above]
        return [os.path.realpath(path) for path in (*own, *map(str, others), excludes) if path]

    def _run(self, *arguments: str, stdin: str = "") -> str | None:
        if not self._program:
            return None
        environment = {k: v for k, v in os.environ.items() if k not in _INHERITED}
        try:
            done = subprocess.run(
                [self._program, "-c", "core.fsmonitor=false", *arguments],
                cwd=self._root,
                env=environment | {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"},
                input=os.fsencode(stdin),
                capture_output=True,
                check=False,
            )
        except OSError:
            return None
        return os.fsdecode(done.stdout) if done.returncode == 0 else None
