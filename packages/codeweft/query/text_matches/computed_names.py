"""The lines that may build a function's name from its start, as `send("on_#{event}")` does."""

import re

from codeweft.query.context import QueryContext
from codeweft.query.records import Possible
from codeweft.store.graph.records import Node
from codeweft.store.search.reader import TextIndex
from codeweft_model.graph import CALLABLE_KINDS

_WORD_START = re.compile(r"(?<=[^\W_]_)[^\W_]|(?<=[a-z]{2})[A-Z]")
# A string goes on with a hole or is added to, or a macro pastes a token.
_BUILT = r"""["'`](?:{0})(?:[#$]?\{{|%[sv]|["'`]\s*[+.]\s)|\b(?:{0})\s*##"""


def computed_names(context: QueryContext, node: Node) -> list[Possible]:
    """Only the function's own file is searched, where such a dispatcher usually is."""
    starts = [re.escape(node.name[: each.start()]) for each in _WORD_START.finditer(node.name)]
    if not (starts and node.path and node.kind in CALLABLE_KINDS) or context.snapshot:
        return []
    pattern = re.compile(_BUILT.format("|".join(starts)))
    lines = sorted(TextIndex(context.graph).file_lines(node.file).items())
    reason = "may build its name"
    return [
        Possible(node.path, at, node.path, reason) for at, text in lines if pattern.search(text)
    ]
