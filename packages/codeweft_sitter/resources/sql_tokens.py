"""Split SQL of any dialect into statements of tokens, with parentheses as nested lists.

A query in code has holes and is often only a part of a statement, which a full parser rejects.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codeweft_model.endpoints import UNKNOWN_PART

_MAX_DEPTH = 40
_NAME = rf"""[^\W\d][\w${UNKNOWN_PART}]*|"[^"\n]+"|`[^`\n]+`|(?<![\w\])])\[[^\W\d][\w ]*\]"""
_TOKEN = re.compile(
    rf"""
      (?P<comment>(?:--|^\#(?![{{\w])|^\\[a-z]{{2}}|^\\[a-z]\b)[^\n]*|/\*.*?(?:\*/|\Z)
        | (?<=stdin;)\n.*?(?:^\\\.|\Z))  # the rows of a COPY
    | (?P<end>;|^go[ \t]*$|^(?=create\s|(?:alter|drop)\s+table\s))  # T-SQL needs no semicolon
    | (?P<value>'[^']*'?|(?<!\{{)\{{++[^{{}}]*+\}}+|%(?:\(\w+\)|\[\d+\])?\w+
        | (?:::|[:@$?{UNKNOWN_PART}]|\d)\w*)
    | (?P<name>(?:{_NAME})(?:\.(?:{_NAME}|\*))*(?P<hole>%\w+|\$?\{{[^{{}}]*\}})?)
    | \S""",
    re.VERBOSE | re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
# Only in MySQL, which quotes names with backticks, is `'C:\'` not a whole string.
_MYSQL = re.compile(r"\b(?:table|exists|into) `", re.IGNORECASE)
_MYSQL_ESCAPE, _ESCAPE = re.compile(r"\\['\\]"), re.compile(r"\\'(?=\w)")
_PART = re.compile(rf"{_NAME}|\*")

# Words that are common names of columns, such as `key`, `user` and `value`, are left out.
_KEYWORDS = """
    add all alter and any as asc between by cascade case check collate column conflict constraint
    create cross default delete desc distinct do drop duplicate else end except exists false fetch
    first for foreign from full group having if ignore ilike in inner insert intersect interval into
    is join last lateral left like limit locked matched materialized merge natural not nothing null
    nulls offset on only or order outer over partition primary recursive references rename replace
    returning right rows select set skip table temp temporary then to true truncate union unique
    update using values view when where window with within zone at"""
KEYWORDS = frozenset(_KEYWORDS.split())

VALUE = "?"


class Token(NamedTuple):
    word: str  # a keyword in lower case, a sign or `VALUE`; empty for a name
    parts: tuple[str, ...]  # of a dotted name, in lower case and without quotes
    offset: int
    inner: "tuple[Token, ...]" = ()  # what the parentheses hold, if `word` is "("


def statements(text: str) -> Iterator[tuple[Token, ...]]:
    stack: list[list[Token]] = [[]]

    def close() -> None:
        inner = tuple(stack.pop())
        stack[-1][-1] = stack[-1][-1]._replace(inner=inner)

    if "\\'" in text:
        text = (_MYSQL_ESCAPE if _MYSQL.search(text) else _ESCAPE).sub("  ", text)
    for found in _TOKEN.finditer(f"{text}\n;"):
        if found["comment"]:
            continue
        token = _token(found)
        if found["end"] is not None:
            while len(stack) > 1:
                close()
            yield tuple(stack[0])
            stack = [[]]
        elif token.word != ")":
            stack[-1].append(token)
            if token.word == "(" and len(stack) < _MAX_DEPTH:
                stack.append([])
        elif len(stack) > 1:
            close()


def _token(found: re.Match[str]) -> Token:
    text = found[0].lower()
    if found["value"] or found["hole"] or UNKNOWN_PART in text:
        return Token(VALUE, (), found.start())
    if not found["name"] or text in KEYWORDS:
        return Token(text, (), found.start())
    return Token("", tuple(part.strip('"`[]') for part in _PART.findall(text)), found.start())


def split(tokens: tuple[Token, ...]) -> list[tuple[Token, ...]]:
    """The items of a list with commas."""
    commas = [at for at, token in enumerate(tokens) if token.word == ","]
    bounds = zip([-1, *commas], [*commas, len(tokens)], strict=True)
    return [tokens[start + 1 : end] for start, end in bounds if end > start + 1]
