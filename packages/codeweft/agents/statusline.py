"""`codeweft statusline`. It runs after every message, so it imports next to nothing."""

import os
import sys
from _json import scanstring  # `json` alone would take as long as Python's start

from codeweft.private_folders import belongs_to_another
from codeweft.store.status_file import Summary, read_summary
from codeweft.workspace.state import calls_made

_FOLDER_KEYS = ('"current_dir"', '"cwd"')
_SOURCES_READ = 4  # of each concept page


def main() -> None:
    given = b"" if not sys.stdin or sys.stdin.isatty() else sys.stdin.buffer.read()
    print(status(_folder(given.decode("utf-8", "replace"))))


def status(folder: str) -> str:
    root = _root(os.path.realpath(folder))
    summary = root and _summary(root)
    if not (root and summary):
        return "codeweft: no index"
    stale, is_whole = _stale(root, summary), len(summary.paths) >= summary.files
    facts = (
        f"{_counted(summary.symbols, 'symbol')}, {_counted(summary.edges, 'edge')}",
        f"{int(100 * summary.settled)}% of files settled",
        f"{stale:,} stale" if is_whole else f"{stale:,} stale of {len(summary.paths):,} checked",
        *_stale_pages(root),
        _counted(calls_made(root), "call"),
    )
    return f"codeweft: {' · '.join(facts)}"


def _stale_pages(root: str) -> list[str]:
    if not os.path.isdir(os.path.join(root, ".codeweft", "concepts")):
        return []
    from codeweft.workspace.concept_pages import stale_pages

    count = len(stale_pages(root, newest=_SOURCES_READ))
    return [_counted(count, "stale page")] if count else []


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _folder(payload: str) -> str:
    for key in _FOLDER_KEYS:
        value = payload.partition(key)[2].lstrip(": \t\r\n")
        try:
            if value.startswith('"') and os.path.isdir(folder := scanstring(value, 1)[0]):
                return folder
        except (ValueError, SystemError):  # which it is depends on whether `json` is loaded
            continue
    return os.curdir


def _root(folder: str) -> str | None:
    while not any(os.path.exists(os.path.join(folder, mark)) for mark in (".codeweft", ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


def _summary(root: str) -> Summary | None:
    ours = os.path.join(root, ".codeweft")
    cache = os.path.join(ours, "cache")
    if os.access(root, os.W_OK) and not (os.path.islink(ours) or belongs_to_another(cache)):
        return read_summary(cache)
    from pathlib import Path

    from codeweft.store.cache import Cache

    return read_summary(Cache(Path(root), Path(cache)).folder)


def _stale(root: str, summary: Summary) -> int:
    """The indexed files that were written or removed since."""
    prefix, count = os.path.join(root, ""), 0
    for path in summary.paths:
        try:
            info = os.lstat(prefix + path)
            count += (info.st_mtime_ns if os.name == "nt" else info.st_ctime_ns) > summary.since
        except OSError:
            count += 1
    return count
