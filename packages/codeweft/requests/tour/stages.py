"""The stages of a flow question, as in "from the login form | to the stored token"."""

import re

from codeweft.query.context import QueryContext
from codeweft.query.search.query_text import significant, words_of
from codeweft.store.graph.records import Node
from codeweft.store.search.reader import TextIndex
from codeweft.store.tokenizer import stems

_BOUNDARY = re.compile(r"(?i)[.?!;,](?:\s|$)|\b(?:from|into|to|through|then|until|and)\b")
_FILLERS = {"happen", "happens", "come", "comes", "get", "gets", "go", "goes", "down", "turn"}
_MAX_STAGES = 4


def stages_of(question: str) -> list[str]:
    """The clauses that have words to search for. A question with only one has no stages."""
    clauses = (each.strip() for each in _BOUNDARY.split(question))
    found = [each for each in clauses if _words(each)]
    return found[:_MAX_STAGES] if len(found) > 1 else []


def _words(clause: str) -> list[str]:
    return [word for word in significant(words_of(clause)) if word not in _FILLERS]


def uncovered(context: QueryContext, stages: list[str], visited: list[Node]) -> list[str]:
    """The stages none of whose words is in any step's name, path or code."""
    index = TextIndex(context.graph)
    texts = (f"{n.qualified} {n.path} {' '.join(index.lines(n).values())}" for n in visited)
    known = set().union(*stems(set(words_of(" ".join(texts)))).values()) if stages else set()

    def is_covered(stage: str) -> bool:
        found = [not known.isdisjoint(each) for each in stems(_words(stage)).values()]
        return any(found)

    return [stage for stage in stages if not is_covered(stage)]
