"""The templates, filters and tags that a template uses, in Django's, Jinja's or Twig's syntax."""

import re
from collections.abc import Iterator

from codeweft_model.endpoints import FILTER, TAG, TEMPLATE, Endpoint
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


def endpoints(text: str) -> Iterator[Endpoint]:
    if "{%" not in text and "{{" not in text:
        return
    lines = Lines(text)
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
