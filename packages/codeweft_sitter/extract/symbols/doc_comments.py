"""Signatures and doc comments, each as one short line."""

import re

MAX_SIGNATURE = 200
MAX_DOC = 160
_MAX_TITLE = 100
_MAX_READ = 4 * MAX_DOC

_COMMENT_MARKS = re.compile(r"^\s*(/\*+|\*+(?!/)|//+!?|#+:?|--+|;+|\(\*+|%+)|\*+[/)]\s*$")
_NOT_PROSE = re.compile(r"@|go:|eslint|prettier|type:|noqa|!|-\*-|[-=#*/]{3}")
_MARKUP = re.compile(
    r':\w+:`~?([^`]*)`|``([^`]*)``|\{@(?:link|code) #?([^{}]*)\}|<see cref="(\w+)"\s*/>'
)
_TAGS = re.compile(r"</?(summary|p|b|i|em|c|code)>|[@\\]brief\b")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)\.(?=\s+[^a-z]|$)")
_TITLE_MARKS = re.compile(r"!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|[`\[\]]|\*\*|<[^<>]*>|\s#+\s*$")
_PADDING = re.compile(r"(?<=[(\[<]) |,? (?=[)\]])|, (?=>)")


def signature_line(text: str) -> str:
    line = _PADDING.sub("", re.sub(r"\s+", " ", text)) if "\n" in text else text
    return _shortened(line.rstrip(" :{;=").removesuffix("=>").rstrip(), MAX_SIGNATURE)


def title_line(text: str) -> str:
    """A heading's text without code, bold or link markup."""
    plain = _TITLE_MARKS.sub(
        "", _MARKUP.sub(lambda found: found[found.lastindex or 0], text[:_MAX_READ])
    )
    return _shortened(" ".join(plain.split()), _MAX_TITLE)


def comment_line(lines: list[str]) -> str:
    return doc_line([_TAGS.sub("", _COMMENT_MARKS.sub("", line[:_MAX_READ])) for line in lines])


def doc_line(lines: list[str]) -> str:
    """The first sentence of a doc comment."""
    paragraph: list[str] = []
    for line in map(str.strip, lines):
        if line and not _NOT_PROSE.match(line):
            paragraph.append(line)
        elif paragraph:
            break
    text = " ".join(" ".join(paragraph)[:_MAX_READ].split())
    text = _MARKUP.sub(lambda found: found[found.lastindex or 0], text)
    end = _SENTENCE_END.search(text)
    return _shortened(text[: end.end()] if end else text, MAX_DOC)


def _shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
