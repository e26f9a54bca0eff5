"""The endpoints of files that are not code: schemas, config files and templates.

Each reader is a pure function of one file's text. None of them keeps a config value.
"""

import re
from collections.abc import Callable, Iterable

from codeweft_model.endpoints import RESOURCE, Endpoint
from codeweft_sitter.resources import config, prisma, sql, templates

_MAX_ENDPOINTS = 20_000

_READERS: tuple[tuple[re.Pattern[str], Callable[[str, str], Iterable[Endpoint]]], ...] = (
    (re.compile(r"\.(?:sql|ddl|psql)$", re.IGNORECASE), lambda _, text: sql.endpoints(text)),
    (re.compile(r"\.prisma$"), lambda _, text: prisma.endpoints(text)),
    (config.PATHS, config.endpoints),
    (templates.PATHS, lambda _, text: templates.endpoints(text)),
)


def is_resource(path: str) -> bool:
    return any(paths.search(path) for paths, _ in _READERS)


def resource_endpoints(path: str, text: str) -> list[Endpoint]:
    found = (each for paths, read in _READERS if paths.search(path) for each in read(path, text))
    whole = Endpoint(RESOURCE, "", "provides", None, text.removesuffix("\n").count("\n") + 1, 1)
    return [whole, *dict.fromkeys(found)][:_MAX_ENDPOINTS]
