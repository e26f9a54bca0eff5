"""`blast --name`: one call names the areas that a change touches or reaches. No source is sent."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from codeweft.deep.llm.client import Limits, Spending, calling
from codeweft.deep.llm.endpoint import Endpoint
from codeweft.deep.llm.prompts import TEXT, BadReplyError, Call, clipped, prose, record
from codeweft.deep.llm.response_cache import Answer, Answers
from codeweft.deep.secrets import likely_secret
from codeweft.query.concepts import concepts
from codeweft.query.records import Symbol
from codeweft.requests.changes.records import Area, Changes
from codeweft.workspace.concept_pages import text_hash

_MAX_AREAS, _MAX_SYMBOLS = 12, 12
_NAME_LENGTH = 60
_INSTRUCTIONS = 300  # tokens
_REQUEST = (
    "Each key above lists some symbols of one area of a code base. Reply with those keys, each "
    "holding a name of two to four words for its area, as a user of the product would say it."
)


def named_areas(
    root: Path, changes: Changes, endpoint: Endpoint, limits: Limits
) -> tuple[list[Area], Spending]:
    """An area is a concept page's files or else a folder. Those with changes come first."""
    pages = {path: page.name for page in concepts(str(root)) for path in page.sources}
    found: dict[str, dict[str, str]] = defaultdict(dict)  # the path of each symbol, by its id
    for symbol in _symbols(changes):
        if (path := symbol.file) and not likely_secret(path):
            found[pages.get(path) or f"{posixpath.dirname(path)}/"][symbol.id] = path
    areas = {f"a{n}": area for n, area in enumerate(list(found.values())[:_MAX_AREAS], 1)}
    lines = [f'"{key}": {", ".join(list(area)[:_MAX_SYMBOLS])}' for key, area in areas.items()]
    key, answers = text_hash("\n".join(["areas", *lines])), Answers(root, endpoint.model)

    def accept(reply: dict[str, Any]) -> None:
        names = [prose(reply.get(each), _NAME_LENGTH, "\n".join(lines)) for each in areas]
        if not all(names):
            raise BadReplyError("the reply does not name every area")
        answers.add(Answer(key, endpoint.model, "", names=names))

    def plan() -> Iterator[Call]:
        if areas and key not in answers:
            room = (client.prompt_room - _INSTRUCTIONS) // len(lines)
            prompt = "\n".join(["Areas:", *(clipped(line, room) for line in lines), "", _REQUEST])
            yield Call("areas", prompt, record(**dict.fromkeys(areas, TEXT)), accept)

    with calling(endpoint, limits, lambda _: None) as client:
        client.ask("naming areas", plan)
    answer = answers.get(key)
    named = zip(answer.names if answer else [], areas.values(), strict=False)
    return [Area(name, sorted({*area.values()})) for name, area in named], client.spending


def _symbols(changes: Changes) -> Iterator[Symbol]:
    code = [change for change in changes.changes if not change.test]
    yield from (change.symbol for change in code)
    yield from (user.symbol for each in changes.broken for user in each.users)
    yield from (step.relation.symbol for change in code for step in change.reached)
