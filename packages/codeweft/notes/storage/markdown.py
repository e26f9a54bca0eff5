"""A note as text: Markdown under YAML front matter. Every value in it is read as a string."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec
import yaml
from msgspec.structs import astuple, replace

from codeweft.notes.note import (
    FORMAT,
    MAX_BYTES,
    MAX_TITLE,
    Draft,
    MalformedError,
    Note,
    Pin,
    keywords_of,
    one_line,
)

_END = r"^(?:\.\.\.\s*\n)?---[ \t]*$|^\.\.\.[ \t]*$"  # `...` is YAML's own end marker
_PARTS = re.compile(rf"(\s*---[ \t]*\n)(.*?)({_END})(.*)", re.DOTALL | re.MULTILINE)
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)
_AFTER_BREAK = re.compile(r"(?<=[\n\x85\u2028\u2029])")  # as YAML counts lines
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MAX_DEPTH = 8


class _Front(msgspec.Struct):
    """The front matter fields that codeweft reads. Any others belong to the user."""

    title: str
    keywords: str | list[str] = []
    about: str | list[str] = []
    supersedes: str | list[str] = []
    source: str = ""
    created: str = ""
    seen: dict[str, Pin] = {}


def parse(id_: str, text: str) -> Note:
    if len(text.encode()) > MAX_BYTES:
        raise MalformedError(f"it is larger than {MAX_BYTES >> 10} KiB")
    if _CONFLICT.search(text):
        raise MalformedError("it has merge conflict markers")
    _, head, _, body = _parts(text)
    front = _front(head)
    if not 0 < len(title := one_line(front.title)) <= MAX_TITLE:
        raise MalformedError(f"its title must have from 1 to {MAX_TITLE} characters")
    return Note(
        id=id_,
        title=title,
        body=body.strip("\n").rstrip(),
        keywords=keywords_of(_listed(front.keywords)),
        about=_listed(front.about),
        supersedes=_listed(front.supersedes),
        source=front.source,
        created=front.created,
        seen=front.seen,
    )


def text_of(draft: Draft) -> str:
    fields = {
        "format": FORMAT,
        "title": draft.title,
        "keywords": list(draft.keywords),
        "supersedes": list(draft.supersedes),
        "source": draft.source,
        "created": draft.created,
    }
    return f"---\n{_yaml(fields)}{_anchor_fields(draft.about, draft.seen)}---\n\n{draft.body}\n"


def reanchored(text: str, about: Sequence[str], seen: Mapping[str, Pin]) -> str:
    """Replace `about` and `seen` in a note's text. The rest is unchanged, comments included."""
    opening, head, closing, body = _parts(text)
    lines = _AFTER_BREAK.split(head)
    root: Any = yaml.compose(head, _LOADER)
    for key, value in reversed(root.value):
        if key.value in ("about", "seen"):
            while isinstance(value, yaml.CollectionNode) and not value.flow_style:
                last = value.value[-1]  # a block's end mark lies past the comments that follow it
                value = last[1] if isinstance(last, tuple) else last  # noqa: PLW2901
            del lines[key.start_mark.line : value.end_mark.line + (value.end_mark.column > 0)]
    new = opening + "".join(lines) + _anchor_fields(about, seen) + closing + body
    with suppress(MalformedError):
        wanted = replace(parse("", text), about=_listed(list(about)), seen=dict(seen))
        if astuple(parse("", new)) == astuple(wanted):
            return new
    raise MalformedError("to be edited, each field of its front matter must start a line")


def _parts(text: str) -> tuple[str, str, str, str]:
    if not (found := _PARTS.match(text)):
        raise MalformedError("it does not start with front matter between two lines of ---")
    return found[1], found[2], found[3], found[4]


def _front(head: str) -> _Front:
    try:
        _require_plain(head)
        fields = yaml.load(head, _LOADER)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        where = f" at line {mark.line + 2}" if mark else ""
        cause = problem or str(error).partition("\n")[0]
        raise MalformedError(f"its front matter is not YAML{where}: {cause}") from None
    given = {k: v for k, v in fields.items() if v} if isinstance(fields, dict) else {}
    if given.get("format", str(FORMAT)) != str(FORMAT):
        raise MalformedError(f"its format is not {FORMAT}; a newer codeweft may read it")
    try:
        front = msgspec.convert(given, _Front, strict=False)
        msgspec.msgpack.encode(front)  # fails on a lone surrogate, which a YAML escape can produce
    except (msgspec.ValidationError, UnicodeError, OverflowError) as error:
        raise MalformedError(f"its front matter is not a note's: {error}") from None
    return front


def _require_plain(head: str) -> None:
    """Reject deep nesting, since loading recurses, and aliases, which can expand without limit."""
    depth = 0
    for event in yaml.parse(head, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > _MAX_DEPTH or isinstance(event, yaml.AliasEvent):
            raise MalformedError("its front matter has an alias, or is nested too deeply")


def _listed(value: str | list[str]) -> tuple[str, ...]:
    texts = [value] if isinstance(value, str) else value
    return tuple(dict.fromkeys(filter(None, map(str.strip, texts))))


def _anchor_fields(about: Sequence[str], seen: Mapping[str, Pin]) -> str:
    """`about` and `seen` as YAML, with one line per symbol so that branches merge cleanly."""
    return _yaml({"about": list(about)}, flow=False) + _yaml({"seen": msgspec.to_builtins(seen)})


def _yaml(fields: dict[str, Any], flow: Any = None) -> str:
    """With `flow` left as None, a list or mapping of plain values takes one line."""
    node = yaml.representer.SafeRepresenter(default_flow_style=flow, sort_keys=False)
    root = node.represent_data({name: value for name, value in fields.items() if value})
    root.flow_style = False  # type: ignore[attr-defined]
    return str(yaml.serialize(root, allow_unicode=True, width=MAX_BYTES)) if root.value else ""
