"""Giving each site in a result its line of source."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

from msgspec.structs import asdict, replace

from codeweft.query.context import QueryContext
from codeweft.query.records import Data, Possible, Site, Symbol, clipped
from codeweft.store.search.plain_text import PlainText
from codeweft.store.search.reader import TextIndex

D = TypeVar("D", bound=Data)

_MAX_FILES = 200  # more than any reply in text has room for
_LENGTH = 160  # characters
_CONFIG_FILE = re.compile(
    r"\.(?:ya?ml|json|toml|properties)$|(?:(?:Docker|Container)file|(?:^|[/.])env\b)[^/]*$"
)


def with_site_lines(context: QueryContext, record: D) -> D:
    """The lines come from the index, so they are those of the revision that has the sites."""
    if not context.shows_code:
        return record
    files: dict[str, Mapping[int, str]] = {}

    def filled(value: Any) -> Any:
        if isinstance(value, Site | Possible):
            if value.file not in files and len(files) < _MAX_FILES:
                files[value.file] = _lines(context, value.file)
            line = files.get(value.file, {}).get(value.line, "")
            line = masked_setting(line) if _CONFIG_FILE.search(value.file) else line
            return replace(value, text=clipped(line.strip(), _LENGTH))
        if isinstance(value, list):
            return list(map(filled, value))
        if isinstance(value, Data) and not isinstance(value, Symbol):
            return replace(value, **{name: filled(each) for name, each in asdict(value).items()})
        return value

    result: D = filled(record)
    return result


def masked_setting(line: str) -> str:
    """Whoever asks about a setting has not asked for its secret value."""
    from codeweft.workspace.secrets import masked  # its patterns are slow to compile

    return masked(line)


def _lines(context: QueryContext, path: str) -> Mapping[int, str]:
    if file := context.graph.files_at([path]).get(path):
        return TextIndex(context.graph).file_lines(file.number)
    return PlainText(context.graph).lines(path)
