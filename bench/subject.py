"""The repository that a benchmark works on: a throwaway copy, driven through the command."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

CODEWEFT = [sys.executable, "-P", "-m", "codeweft"]


@contextmanager
def copy_of(folder: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / folder.resolve().name
        shutil.copytree(folder, root, symlinks=True, ignore=_indexes)
        yield root


def _indexes(folder: str, _: list[str]) -> list[str]:
    return ["cache"] if Path(folder).name == ".codeweft" else []


def run(*arguments: str | Path) -> str:
    done = subprocess.run(
        [*CODEWEFT, *arguments], capture_output=True, encoding="utf-8", check=False
    )
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def ask(*arguments: str | Path) -> Any:
    return json.loads(run(*arguments, "--json"))


def exported(root: Path, record: str) -> list[Any]:
    every = map(json.loads, filter(None, run("export", root).split("\n")))
    return [each for each in every if each["record"] == record]
