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
# Words that tell of any flow's course or layers, and not which flow is meant, unless they are code.
_COMMON = re.compile(
    r"(?<!\S)(?:happens?|comes?|gets?|go(?:es)?|ends?|up|down|turns?|new|shows?|see(?:s|n|ing)?"
    r"|typed?|click(?:s|ed|ing)?|press(?:es|ed|ing)?|buttons?|pages?|screens?|server|database|SQL)"
    r"(?=[.,;?!]?(?:\s|$))"
)
# How a flow is asked for, as in "list in order the functions that run".
_REQUEST = re.compile(
    r"(?i)(?:\b(?:list|name|give|show me|trace|which|what)\b,? (?:in order,? )?(?:all )?(?:the )?"
    r"(?:functions|methods|calls|steps)(?: that| which)?(?: run| are called)?|\bin order\b(?! to))"
)
_STORAGE = re.compile(r"(?i)\b(?:(?:into|to|in) (?:the|our|a) (?:database|db)|stored|persisted)\b")


def without_request(question: str) -> str:
    rest = _REQUEST.sub("", question)
    return rest if has_topic(rest) else question


def stages_of(question: str) -> list[str]:
    """The clauses that have words to search for. A question with only one has no stages."""
    clauses = (each.strip() for each in _BOUNDARY.split(question))
    found = [each for each in clauses if _words(each)]
    return found[:_MAX_STAGES] if len(found) > 1 else []


def topic_first(question: str) -> str:
    """Move the common words of flow questions to a later line, where a search weighs them less."""
    title, _, rest = question.partition("\n")
    if not (has_topic(title) and (common := _COMMON.findall(title))):
        return question
    return "\n".join([_COMMON.sub("a", title), " a ".join(common), rest])  # "a" parts two words


def has_topic(clause: str) -> bool:
    return bool(_words(_COMMON.sub(" ", clause)))


def writers_for(context: QueryContext, question: str) -> list[int]:
    """The functions that write a table, if the question's flow ends in the database."""

    def read() -> list[int]:
        tables = (table.number for table in context.graph.boundaries(["table"]))
        links = context.graph.links_to(tables, ["accesses"], "test")
        return list({link.source: None for link in links if link.manner == "write"})

    return context.graph.remembered(writers_for, read) if _STORAGE.search(question) else []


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

    return [stage for stage in stages if has_topic(stage) and not is_covered(stage)]
