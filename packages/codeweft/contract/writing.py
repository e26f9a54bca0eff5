"""The second tool, which only a server started with `--write-notes` offers."""

from typing import Literal

from pydantic import Field, ValidationError

from codeweft.api import Repository
from codeweft.contract.arguments import Model, Texts
from codeweft.notes.records import Saved
from codeweft_model.errors import UsageError

NAME = "write_note"

DESCRIPTION = """\
Saves what you worked out about this repository and the code does not say, as a note for the team: \
a reason, a trap, a decision. First send a recall request to inspect_code_graph; if a note already \
says it, write nothing, and if one is wrong, supersede it. Name the symbols in about, so that the \
note follows them and is marked [stale] when they change. Use confirm on a stale note that you \
have checked is still true. Never save secrets."""

_MAX_PROBLEMS = 5


class Arguments(Model):
    action: Literal["add", "confirm"]
    title: str | None = Field(None, description="add: the fact, in one line")
    body: str | None = Field(None, description="add: the reasons and details, in Markdown")
    about: Texts | None = Field(None, description="Handles of symbols, files or folders")
    keywords: Texts | None = None
    supersedes: Texts | None = Field(None, description="add: ids of the notes it replaces")
    id: str | None = Field(None, description="confirm: the note")
    root: str | None = Field(None, description="Another checkout or worktree to write in")


def parse(arguments: object) -> Arguments:
    try:
        given = Arguments.model_validate(arguments)
    except ValidationError as error:
        problems = (
            f"`{'.'.join(map(str, each['loc'])):.60}`: {each['msg']}"
            for each in error.errors()[:_MAX_PROBLEMS]
        )
        raise UsageError(f"invalid arguments: {'; '.join(problems)}") from None
    text = given.title or given.body or given.keywords or given.supersedes
    if given.action == "confirm" and (text or not given.id):
        raise UsageError("confirm takes `id`, and perhaps `about`. To reword a note, supersede it.")
    if given.action == "add" and given.id:
        raise UsageError("add takes no `id`. To replace a note, name it in `supersedes`.")
    return given


def write(repository: Repository, given: Arguments) -> Saved:
    if given.id:
        return repository.notes.confirm(given.id, about=given.about or ())
    lists = given.model_dump(include={"about", "keywords", "supersedes"}, exclude_none=True)
    return repository.notes.add(given.title or "", given.body or "", **lists)
