"""Source with its syntax colours, as lengths and class names. The page never gets markup."""

from collections.abc import Container
from itertools import groupby
from typing import Any

from pygments import token
from pygments.lexers import get_lexer_for_filename
from pygments.util import ClassNotFound

from codeweft.query.excerpts import Stretch

# The first that a token's type falls under names its class in the style sheet.
_CLASSES: dict[Container[Any], str] = {
    token.Comment: "comment",
    token.String: "string",
    token.Number: "number",
    token.Keyword: "keyword",
    token.Operator.Word: "keyword",
    token.Name.Function: "name",
    token.Name.Class: "name",
    token.Name.Tag: "name",
    token.Name.Decorator: "number",
}


def highlighted(path: str, passage: Stretch) -> dict[str, object]:
    """`runs` divides the text: each is a number of characters, and their class."""
    try:
        # PHP's lexer would otherwise wait for an opening tag.
        tokens = get_lexer_for_filename(path, startinline=True).get_tokens_unprocessed(passage.text)
    except ClassNotFound:
        tokens = iter(())
    runs = [
        (sum(len(text) for _, _, text in group), name)
        for name, group in groupby(tokens, key=lambda each: _class_of(each[1]))
    ]
    return {"line": passage.line, "text": passage.text, "runs": runs}


def _class_of(kind: token._TokenType) -> str:
    return next((name for base, name in _CLASSES.items() if kind in base), "")
