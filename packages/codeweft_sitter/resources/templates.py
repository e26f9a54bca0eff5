"""The templates, filters and tags that a template uses, in Django's, Jinja's or Twig's syntax,
and the URLs that it leaves in `data-` attributes for scripts.
"""

import re
from collections.abc import Iterator

from msgspec import msgpack

from codeweft_model.endpoints import (
    ATTRIBUTE,
    BY_NAME,
    FILTER,
    TAG,
    TEMPLATE,
    UNKNOWN_PART,
    Attribute,
    Endpoint,
)
from codeweft_sitter.resources.lines import Lines

PATHS = re.compile(
    r"\.(?:html?|jinja2?|j2|njk|twig|liquid|tmpl|gohtml|tpl|ejs|hbs|pug|erb|ftl|mustache)$"
    r"|(?:^|/)templates/"
)

_CODE = re.compile(
    r"\{#.{0,2000}?#\}|\{%-?\s*(comment|raw|verbatim)\b.*?(?:\{%-?\s*end\1|\Z)"
    r"|(?P<code>\{%[-+]?\s*(?P<tag>\w+).{0,2000}?%\}|\{\{.{0,2000}?\}\})",
    re.DOTALL,
)
_PART = re.compile(r"""(?P<quote>["'])(?P<text>.*?)(?P=quote)|(?<!\|)\|\s*(?P<filter>\w+)""")
_LOADING_TAGS = frozenset({"extends", "include", "import", "from", "embed"})
_CONTROL_TAG = re.compile(r"end\w*|if|elif|else|for|empty|block|load|with|set|macro|url|static")

_INSERT = r"\{%[^{}]{0,300}%\}|\{\{(?:[^{}]|\{[^{}]{0,100}\}){0,300}\}\}|<%[^<>]{0,300}%>"
_DATA = re.compile(
    rf"""\s(?P<name>data-[\w-]{{1,80}})=(["'])(?P<value>(?>{_INSERT}|(?!\2).){{1,300}})\2"""
)
_ROUTE_NAME = re.compile(r"""\{[%{]-?\s*(?:url|url_for|path|route)[\s(]+["']([\w.:-]+)["']""")
_FORMATTED = re.compile(r"""\{\{-?\s*\w+[\s(]+["'](/[^"']*)["']""")


def endpoints(text: str) -> Iterator[Endpoint]:
    if "{%" in text or "{{" in text or "data-" in text:
        lines = Lines(text)
        yield from _uses(text, lines)
        for found in _DATA.finditer(text):
            if url := _url(found["value"]):
                place, detail = lines.at(found.start("name")), msgpack.encode(Attribute(url))
                yield Endpoint(ATTRIBUTE, found["name"], "provides", None, *place, detail)


def _url(value: str) -> str:
    """A route's name, the path that a helper fills in, or a path with values inserted."""
    if named := _ROUTE_NAME.match(value):
        return BY_NAME + named[1]
    if formatted := _FORMATTED.match(value):
        return re.sub("%[a-z]", UNKNOWN_PART, formatted[1]).partition("?")[0]
    path = re.sub(_INSERT, UNKNOWN_PART, value).partition("?")[0]
    return path if re.match(rf"{UNKNOWN_PART}?/\w", path) else ""


def _uses(text: str, lines: Lines) -> Iterator[Endpoint]:
    for found in (each for each in _CODE.finditer(text) if each["code"]):
        tag, start = found["tag"], max(found.end("tag"), found.start())
        if tag and tag not in _LOADING_TAGS and not _CONTROL_TAG.fullmatch(tag):
            yield Endpoint(TAG, tag, "uses", None, *lines.at(found.start("tag")))
        for part in _PART.finditer(text, start, found.end()):
            if part["filter"]:
                yield Endpoint(
                    FILTER, part["filter"], "uses", None, *lines.at(part.start("filter"))
                )
            elif tag in _LOADING_TAGS and not text[start : part.start()].strip():
                yield Endpoint(TEMPLATE, part["text"], "uses", None, *lines.at(part.start("text")))
