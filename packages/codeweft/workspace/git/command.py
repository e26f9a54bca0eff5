"""Running git, with every helper program that a repository can configure turned off."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from codeweft_model.errors import CodeweftError

# A hook or an editor sets these, about another checkout or to change what a path means.
_INHERITED = re.compile(
    r"""GIT_(DIR | WORK_TREE | IMPLICIT_WORK_TREE | INDEX_FILE | COMMON_DIR | PREFIX | CONFIG
    | OBJECT_DIRECTORY | ALTERNATE_OBJECT_DIRECTORIES | QUARANTINE_PATH | SHALLOW_FILE | GRAFT_FILE
    | \w+_PATHSPECS)""",
    re.VERBOSE,
)
_NO_HELPERS = ("-c", "core.fsmonitor=false", "-c", "log.showSignature=false")
# A partial clone fetches what it lacks, by a transport that its config names.
_NO_WRITES_OR_FETCHES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
}
# Only for repositories that we created. Transports that run a command from the URL are left out.
_FETCHES = {
    "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_DEFAULT_HASH": "sha1",
}


class View(NamedTuple):
    files: list[str]  # tracked, or untracked and not ignored
    absent: list[str]  # tracked, but left out of a sparse checkout
    ignored: list[str]  # tracked, though an ignore rule names them


class Git:
    def __init__(self, root: Path, may_fetch: bool = False) -> None:
        self._root = root
        self._variables = _NO_WRITES_OR_FETCHES | (_FETCHES if may_fetch else {})
        program = shutil.which("git")
        # Windows looks in the working folder first, which may be the repository.
        self._program = program if program and os.path.isabs(program) else None

    def view(self) -> View | None:
        """Git's files under the root, or None if it has none.

        Raise if git fails in a checkout's root.
        """
        is_own_checkout = (self._root / ".git").exists()
        try:
            output = self.run("ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
            named = self.run("ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
        except CodeweftError:
            if is_own_checkout and self._program:
                raise
            return None
        tags = {entry[2:]: entry[0] for entry in os.fsdecode(output).split("\0")[:-1]}
        sparse = (path for path, tag in tags.items() if tag == "S")
        absent = [path for path in sparse if not os.path.lexists(os.path.join(self._root, path))]
        for path in absent:
            del tags[path]
        ignored = [path for path in os.fsdecode(named).split("\0") if path in tags]
        return View(list(tags), absent, ignored) if output or is_own_checkout else None

    def ignored(self, folders: Iterable[str]) -> set[str]:
        # `./` keeps a name that starts with a colon from being read as pathspec magic.
        given = "".join(f"./{folder}\0" for folder in folders)
        output = self.text("check-ignore", "-z", "--stdin", "--no-index", stdin=given) or ""
        return {path.removeprefix("./") for path in output.split("\0")[:-1]}

    def inputs(self) -> list[str]:
        """The files outside the root's own tree on which its view depends."""
        names = ("index", "info/exclude", "config", "config.worktree")
        output = self.text("rev-parse", *(a for name in names for a in ("--git-path", name)))
        home = Path(os.path.expanduser("~"))  # Path.home() fails for a user who has none
        settings = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config") / "git"
        excludes = (self.text("config", "--path", "core.excludesFile") or "").strip()
        above = [] if (self._root / ".git").exists() else self._root.parents
        others = [settings / "ignore", settings / "config", home / ".gitconfig"]
        others += [folder / ".gitignore" for folder in above]
        named = [*(output or "").splitlines(), excludes, os.environ.get("GIT_CONFIG_GLOBAL")]
        return [os.path.realpath(self._root / path) for path in (*named, *others) if path]

    def text(self, *arguments: str, stdin: str = "") -> str | None:
        """What a command prints, or None if it fails."""
        with suppress(CodeweftError):
            return os.fsdecode(self.run(*arguments, stdin=stdin))
        return None

    def run(self, *arguments: str, stdin: str = "") -> bytes:
        if not self._program:
            raise CodeweftError("this needs git, which is not on PATH")
        environment = {k: v for k, v in os.environ.items() if not _INHERITED.fullmatch(k)}
        try:
            done = subprocess.run(
                [self._program, *_NO_HELPERS, *arguments],
                cwd=self._root,
                env=environment | self._variables,
                input=os.fsencode(stdin),
                capture_output=True,
                check=False,
            )
        except (OSError, ValueError) as error:
            raise CodeweftError(f"git could not be run: {error}") from None
        if done.returncode:
            raise CodeweftError(f"git failed in {self._root}: {_cause(done.stderr)}")
        return done.stdout

    def without_filters(self) -> list[str]:
        """Options for a command that touches the working tree, and so would run filters."""
        keys = self.text("config", "-z", "--name-only", "--get-regexp", r"^filter\.") or ""
        drivers = sorted({key.rpartition(".")[0] for key in keys.split("\0")[:-1]} - {"filter"})
        if odd := next((driver for driver in drivers if "=" in driver), None):
            raise CodeweftError(f"git's {odd} cannot be turned off; rename it in git's config")
        settings = ("clean=", "smudge=", "process=", "required=false")
        return [part for name in drivers for each in settings for part in ("-c", f"{name}.{each}")]


def _cause(errors: bytes) -> str:
    """Git's first error line, with the `safe.directory` command if git suggests one."""
    lines = [line.strip() for line in errors.decode(errors="replace").strip().split("\n")]
    causes = (line for line in lines if not line.lower().startswith(("warning:", "hint:")))
    fixes = (f"if you trust it, run `{line}`" for line in lines[1:] if "safe.directory" in line)
    return "; ".join([next(causes, lines[0]), *fixes])
