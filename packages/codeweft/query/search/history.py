"""What recent commits say of the files that a query is about."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from codeweft.query.context import QueryContext
from codeweft.query.input import clean_text
from codeweft.query.search.matching import find_words

if TYPE_CHECKING:
    from codeweft.workspace.git.history import Subject

_COMMITS = 300
_MAX_FILES = 20  # a larger commit says little about each of its files
_HALF = 15  # a file that was last edited this many commits ago counts half


class FileHistory(NamedTuple):
    recency: dict[str, float]  # by path, up to 1
    fit: dict[str, float]  # the most weight of words in the subject of one commit to the file


def file_history(context: QueryContext, weights: Mapping[str, float]) -> FileHistory:
    found = FileHistory({}, {})
    if context.snapshot:
        return found
    commits = context.graph.remembered(FileHistory, lambda: _recent(context.root))
    matches = find_words(weights, [clean_text(commit.text) for commit in commits])
    for age, (commit, match) in enumerate(zip(commits, matches, strict=True)):
        fit = sum(weights[word] for word in sorted(set(match.words)))
        for path in commit.paths if len(commit.paths) <= _MAX_FILES else ():
            found.recency.setdefault(path, _HALF / (_HALF + age))
            found.fit[path] = max(found.fit.get(path, 0), fit)
    return found


def _recent(root: str) -> list["Subject"]:
    from codeweft.workspace.git.history import History

    return History(Path(root)).subjects(_COMMITS)
