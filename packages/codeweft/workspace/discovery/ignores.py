"""Parsing ignore files, for folders outside git."""

from pathlib import Path

from pathspec import GitIgnoreSpec

from codeweft.workspace.files.reading import decode, read_bytes
from codeweft_model.errors import UnindexableError

IGNORE_FILES = (".gitignore", ".ignore")

# The rules in force in a folder, outermost first, each with the folder that it is in.
Ignores = tuple[tuple[str, GitIgnoreSpec], ...]


def rules_in(root: Path, path: str) -> GitIgnoreSpec:
    try:
        lines = decode(read_bytes(root, path)).split("\n")
    except UnindexableError:
        lines = []
    return GitIgnoreSpec.from_lines(filter(_is_pattern, lines))


def is_ignored(path: str, ignores: Ignores) -> bool:
    for folder, rules in reversed(ignores):
        verdict = rules.check_file(path[len(folder) :].lstrip("/")).include
        if verdict is not None:
            return verdict
    return False


def _is_pattern(line: str) -> bool:
    """Invalid patterns are skipped, as git skips them."""
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True
