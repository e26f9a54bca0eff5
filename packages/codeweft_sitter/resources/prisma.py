"""The tables and columns of a Prisma schema, with the names that its client gives them."""

import re
from collections.abc import Iterator

from msgspec import msgpack

from codeweft_model.endpoints import COLUMN, TABLE, Data, Endpoint
from codeweft_sitter.resources.lines import Lines

_COMMENT = re.compile(r'("[^"\n]*")|//.*|/\*(?s:.*?)(?:\*/|\Z)')
_MODEL = re.compile(
    r"^[ \t]*(?:model|view)\s+(\w+)\s*\{(.*?)(?:^[ \t]*\}|\Z)", re.MULTILINE | re.DOTALL
)
_FIELD = re.compile(r"^[ \t]*(\w+)[ \t]+(\w+)(.*)", re.MULTILINE)
_TABLE_NAME = re.compile(r'@@map\(\s*(?:name:\s*)?"([^"]+)"')
_COLUMN_NAME = re.compile(r'@map\(\s*(?:name:\s*)?"([^"]+)"')


def endpoints(text: str) -> Iterator[Endpoint]:
    text = _COMMENT.sub(lambda found: found[1] or re.sub(".", " ", found[0]), text)
    lines, models = Lines(text), list(_MODEL.finditer(text))
    names = {model[1] for model in models}
    for model in models:
        mapped = _TABLE_NAME.search(model[2])
        table, alias = (mapped or model)[1], f"prisma:{model[1].lower()}"
        detail = msgpack.encode(Data(alias=alias))
        yield Endpoint(TABLE, table, "provides", None, *lines.at(model.start(1)), detail)
        for field in _FIELD.finditer(text, *model.span(2)):
            if field[2] not in names and "@relation" not in field[3]:
                column = (_COLUMN_NAME.search(field[3]) or field)[1]
                detail = msgpack.encode(Data((table,), f"{alias}.{field[1]}"))
                yield Endpoint(COLUMN, column, "provides", None, *lines.at(field.start(1)), detail)
