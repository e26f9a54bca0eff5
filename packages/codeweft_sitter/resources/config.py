"""The environment variables and keys that a config file sets or reads."""

import re
import tomllib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import Struct

from codeweft_model.endpoints import SETTING, UNKNOWN_PART, Endpoint
from codeweft_sitter.resources.lines import Lines

_ENV = re.compile(r"(?:^|/)(?:\.env(?:[.-][^/]*)?|[^/]+\.env(?:\.\w+)?|env\.\w*ample)$")
_DOCKERFILE = re.compile(r"(?:^|/)(?:Docker|Container)file[^/]*$")
_COMPOSE = re.compile(r"(?:^|/)(?:docker-)?compose[^/]*\.ya?ml$")
_KEYS = re.compile(
    r"^(?!(?:.*/)?\.[^/]+/).*?"  # a hidden folder has the settings of a tool
    r"(?:(?:^|/)(?:application|bootstrap|appsettings|settings|config)(?:[-.][^/]*)?"
    r"|(?:^|/)(?:conf|configs?|settings)/[^/]+)\.(?:ya?ml|json|toml|properties)$"
)
PATHS = re.compile("|".join(each.pattern for each in (_ENV, _DOCKERFILE, _COMPOSE, _KEYS)))

_MAX_BYTES, _MAX_DEPTH = 200_000, 40
# A match takes in a value of several lines: the last line of a private key looks like `NAME=`.
_ASSIGNED = re.compile(
    r"^[ \t]*(?:export[ \t]+)?([A-Za-z_]\w*)[ \t]*=[ \t]*"
    r"""(?:(?:"(?:\\.|[^"\\])*+"|'[^']*'|`[^`]*`)(?![^\s#;])"""
    r"""|["'`]?-----BEGIN.*?(?:-----END|\Z))?""",
    re.MULTILINE | re.DOTALL,
)
_DOCKER_ENV = re.compile(r"^[ \t]*(?i:ENV)[ \t]+(\w+)(=(?:\\\n(?:[ \t]*#.*\n)*|.)*)?", re.MULTILINE)
_DOCKER_PAIR = re.compile(r"""(?<=\s)(\w+)=|"(?:\\[\s\S]|[^"\\])*+"?|'[^']*'|\n[ \t]*#.*|\\.""")
_PROPERTY = re.compile(r"^[ \t]*(\w[\w.\[\]-]*)[ \t]*[=:](?:\\\r?\n|\\.|.)*", re.MULTILINE)
# A password may hold `${`, so a placeholder must be closed, and not in a literal such as `A='…'`.
_PLACEHOLDER = re.compile(
    r"^[ \t]*#.*|='[^'\n]*'|(?<!\$)\$\{([A-Za-z_][\w.-]*)(?=.{0,200}\})", re.MULTILINE
)
_VARIABLE = re.compile(r"[A-Za-z_]\w*(?==|$)")
_JSON_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*+"?)|//.*|/\*(?s:.*?)(?:\*/|\Z)')
# What ERB, Helm, Jinja, Maven or Symfony fills in before the file is read as YAML.
_HOLE = re.compile(r"<%.{0,500}?%>|\{\{.{0,500}?\}\}|\{%.{0,500}?%\}|(?<=[:-] )[@%]")
_ONLY_HOLES = re.compile(rf"^[ {UNKNOWN_PART}]+$", re.MULTILINE)
_TOML_KEY = re.compile(r"""(?<![^\n\[.{,])[ \t]*+([\w-]++|"[^"\n]+"|'[^'\n]+')[ \t]*+(?=[=.\]])""")
_COLON = re.compile(r"\s*:")

_Key = tuple[tuple[str, ...], int]  # the path to a key or to a list's item, and its offset
_ITEM = "-"


def endpoints(path: str, text: str) -> Iterator[Endpoint]:
    if len(text) > _MAX_BYTES:
        return
    lines = Lines(text)
    for name, offset in _declared(path, text):
        yield Endpoint(SETTING, name, "provides", None, *lines.at(offset))
    for found in () if _DOCKERFILE.search(path) else _PLACEHOLDER.finditer(text):
        if found[1]:
            name = found[1].partition("-")[0] if _COMPOSE.search(path) else found[1]
            yield Endpoint(SETTING, name, "uses", None, *lines.at(found.start(1)))


def _declared(path: str, text: str) -> Iterator[tuple[str, int]]:
    if _COMPOSE.search(path):
        yield from _environment(text)
    elif read := _KEY_READERS.get(path.rpartition(".")[2]):
        for names, offset in read(text):
            name = ".".join(names)
            if _ITEM not in names and UNKNOWN_PART not in name and name.isprintable():
                yield name, offset
    elif form := _ASSIGNED if _ENV.search(path) else _KEYS.search(path) and _PROPERTY:
        yield from ((found[1], found.start(1)) for found in form.finditer(text))
    else:
        for line in _DOCKER_ENV.finditer(text):
            pairs = _DOCKER_PAIR.finditer(text, line.end(1), line.end())
            yield from ((found[1], found.start(1)) for found in (line, *pairs) if found[1])


def _environment(text: str) -> Iterator[tuple[str, int]]:
    """The variables of a Compose file's services, and of the `x-` fragments that they share."""
    for names, offset in _yaml_keys(text):
        *above, last = (name for name in names if name != _ITEM)
        is_shared = len(above) == 1 and above[0].startswith("x-") and last.split("=")[0].isupper()
        if (above[-1:] == ["environment"] or is_shared) and (found := _VARIABLE.match(last)):
            yield found[0], offset


class _Open(Struct):
    """A mapping or a list that is being read."""

    path: tuple[str, ...]
    is_mapping: bool
    key: str | None = None  # whose value comes next


def _json_keys(text: str) -> Iterator[_Key]:
    return _parsed_keys(_JSON_COMMENT.sub(lambda found: found[1] or " " * len(found[0]), text))


def _yaml_keys(text: str) -> Iterator[_Key]:
    text = _HOLE.sub(lambda found: UNKNOWN_PART * len(found[0]), text)
    return _parsed_keys(_ONLY_HOLES.sub(lambda found: " " * len(found[0]), text))


def _parsed_keys(text: str) -> Iterator[_Key]:
    """JSON is read as YAML. Events need no recursion, and they expand no alias."""
    import yaml

    stack: list[_Open] = []
    with suppress(yaml.YAMLError):  # the keys before a fault still count
        for event in yaml.parse(text.replace("\t", " "), yaml.SafeLoader):
            if isinstance(event, yaml.CollectionEndEvent):
                stack.pop()
            elif len(stack) > _MAX_DEPTH:
                return
            elif isinstance(event, yaml.NodeEvent):
                path: tuple[str, ...] = ()
                name, offset = getattr(event, "value", ""), getattr(event.start_mark, "index", 0)
                if (top := stack[-1] if stack else None) and not top.is_mapping:
                    path = (*top.path, _ITEM)
                    yield from [((*path, name), offset)] * bool(name)
                elif top and top.key is None:
                    top.key = name
                    # Without a colon it is a value in braces, as in `password: {noop}…`.
                    is_key = _COLON.match(text, getattr(event.end_mark, "index", 0))
                    if is_key and name not in ("", "<<", _ITEM):
                        yield (*top.path, name), offset
                elif top:
                    path, top.key = (*top.path, top.key or ""), None
                if isinstance(event, yaml.CollectionStartEvent):
                    stack.append(_Open(path, isinstance(event, yaml.MappingStartEvent)))


def _toml_keys(text: str) -> Iterator[_Key]:
    """tomllib gives no positions, so each key is looked for after the place of its table."""
    places = defaultdict(list)
    for found in _TOML_KEY.finditer(text):
        places[found[1].strip("\"'")].append(found.start(1) + (found[1][0] in "\"'"))

    def keys(table: dict[str, Any], above: tuple[str, ...], start: int) -> Iterator[_Key]:
        for name, value in table.items():
            at = bisect_left(places[name], start)
            [offset] = places[name][at : at + 1] or [start]
            yield (*above, name), offset
            if isinstance(value, dict):
                yield from keys(value, (*above, name), offset + len(name))

    with suppress(tomllib.TOMLDecodeError, RecursionError):
        yield from keys(tomllib.loads(text), (), 0)


_KEY_READERS = {"json": _json_keys, "toml": _toml_keys, "yaml": _yaml_keys, "yml": _yaml_keys}
