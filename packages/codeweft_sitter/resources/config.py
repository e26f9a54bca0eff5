"""The environment variables and keys that a config file sets or reads."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from codeweft_model.endpoints import SETTING, Endpoint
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

_MAX_BYTES = 200_000
# A match takes in a value of several lines: the last line of a private key looks like `NAME=`.
_ASSIGNED = re.compile(
    r"^[ \t]*(?:export[ \t]+)?([A-Za-z_]\w*)[ \t]*=[ \t]*"
    r"""(?:"(?:\\.|[^"\\])*"|'[^']*'|`[^`]*`|["'`]?-----BEGIN.*?(?:-----END|\Z))?""",
    re.MULTILINE | re.DOTALL,
)
_DOCKER_ENV = re.compile(r"^ENV[ \t]+(\w+)", re.MULTILINE)
_PROPERTY = re.compile(r"^[ \t]*(\w[\w.\[\]-]*)[ \t]*[=:](?:\\\r?\n|\\.|.)*", re.MULTILINE)
# A password may hold `${`, so a placeholder must be closed, and not in a literal such as `A='…'`.
_PLACEHOLDER = re.compile(
    r"^[ \t]*#.*|='[^'\n]*'|(?<!\$)\$\{([A-Za-z_][\w.-]*)(?=.{0,200}\})", re.MULTILINE
)
_VARIABLE = re.compile(r"[A-Za-z_]\w*(?==|$)")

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
    elif path.endswith((".yml", ".yaml", ".json", ".toml")):
        keys = _toml_keys(text) if path.endswith(".toml") else _yaml_keys(text)
        yield from ((".".join(names), offset) for names, offset in keys if _ITEM not in names)
    else:
        form = _ASSIGNED if _ENV.search(path) else _PROPERTY if _KEYS.search(path) else _DOCKER_ENV
        yield from ((found[1], found.start(1)) for found in form.finditer(text))


def _environment(text: str) -> Iterator[tuple[str, int]]:
    """The variables of a Compose file's services, and of the `x-` fragments that they share."""
    for names, offset in _yaml_keys(text):
        *above, last = (name for name in names if name != _ITEM)
        is_shared = len(above) == 1 and above[0].startswith("x-") and last.split("=")[0].isupper()
        if (above[-1:] == ["environment"] or is_shared) and (found := _VARIABLE.match(last)):
            yield found[0], offset


@dataclass
class _Open:
    """A mapping or a list that is being read."""

    path: tuple[str, ...]
    is_mapping: bool
    key: str | None = None  # whose value comes next


def _yaml_keys(text: str) -> Iterator[_Key]:
    """JSON is read as YAML. Events need no recursion, and they expand no alias."""
    import yaml

    stack: list[_Open] = []
    with suppress(yaml.YAMLError):  # the keys before a fault still count
        for event in yaml.parse(text.replace("\t", " "), yaml.SafeLoader):
            if isinstance(event, yaml.CollectionEndEvent):
                stack.pop()
            elif isinstance(event, yaml.NodeEvent):
                path: tuple[str, ...] = ()
                name, offset = getattr(event, "value", ""), getattr(event.start_mark, "index", 0)
                if (top := stack[-1] if stack else None) and not top.is_mapping:
                    path = (*top.path, _ITEM)
                    yield from [((*path, name), offset)] * bool(name)
                elif top and top.key is None:
                    top.key = name
                    yield from [((*top.path, name), offset)] * (name not in ("", "<<", _ITEM))
                elif top:
                    path, top.key = (*top.path, top.key or ""), None
                if isinstance(event, yaml.CollectionStartEvent):
                    stack.append(_Open(path, isinstance(event, yaml.MappingStartEvent)))


def _toml_keys(text: str) -> Iterator[_Key]:
    """tomllib gives no positions, so each key is looked for after the place of its table."""

    def keys(table: dict[str, Any], above: tuple[str, ...], start: int) -> Iterator[_Key]:
        for name, value in table.items():
            spelled = rf"""(?:^|[\[.{{,])[ \t"']*({re.escape(name)})[ \t"']*[=.\]]"""
            found = re.compile(spelled, re.MULTILINE).search(text, max(start - 1, 0))
            offset = found.start(1) if found else start
            yield (*above, name), offset
            if isinstance(value, dict):
                yield from keys(value, (*above, name), offset + len(name))

    with suppress(tomllib.TOMLDecodeError, RecursionError):
        yield from keys(tomllib.loads(text), (), 0)
