"""Git history of some files: which other files change with them, and who changes them."""

import os
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from codeweft.query.context import QueryContext
from codeweft.query.records import Data

if TYPE_CHECKING:
    from codeweft.workspace.git.history import Commit

_MAX_COMMIT_FILES = 20  # a larger commit says nothing about which files belong together
_MIN_COMMITS, _MIN_SHARE = 3, 1 / 3
_SHOWN = 5


class Companion(Data, frozen=True):
    """`file` was in `together` of the `commits` that changed `of`."""

    file: str
    of: str
    together: int
    commits: int


class Owner(Data, frozen=True):
    name: str
    commits: int


def recent_commits(
    context: QueryContext, paths: Collection[str], last: str = "HEAD"
) -> list["Commit"]:
    from codeweft.workspace.git.history import History

    history = History(Path(context.root))
    if history.is_shallow():
        context.notes.append("the clone is shallow, so its history is partial")
    return [
        commit for commit in history.touching(paths, last) if len(commit.paths) <= _MAX_COMMIT_FILES
    ]


def companions(
    context: QueryContext,
    commits: list["Commit"],
    paths: Collection[str],
    known: Collection[str] = (),
) -> list[Companion]:
    own = Counter(path for commit in commits for path in commit.paths if path in paths)
    pairs = Counter(
        (other, path)
        for commit in commits
        for path in commit.paths
        if path in paths
        for other in commit.paths
        if other not in paths and other not in known
    )
    found: dict[str, Companion] = {}
    for (other, path), count in sorted(pairs.items(), key=lambda p: (-p[1] / own[p[0][1]], p[0])):
        is_usual = count >= max(_MIN_COMMITS, _MIN_SHARE * own[path])
        if is_usual and os.path.lexists(os.path.join(context.root, other)):
            found.setdefault(other, Companion(other, path, count, own[path]))
    return list(found.values())[:_SHOWN]


def owners(commits: list["Commit"]) -> list[Owner]:
    authors = Counter(commit.author for commit in commits if not commit.author.endswith("[bot]"))
    return [Owner(*pair) for pair in authors.most_common(_SHOWN)]
