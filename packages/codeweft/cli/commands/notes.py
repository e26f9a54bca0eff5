"""`codeweft notes`: writing, finding and keeping notes."""

import sys
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, get_args

import click

from codeweft.api import Repository
from codeweft.cli import query_options, shared
from codeweft.cli.commands.notes_setup import embedder, profile, propose
from codeweft.notes.note import MAX_BYTES
from codeweft.notes.records import Learnt, Mode
from codeweft.query.records import Reply, Result
from codeweft.render.budget import inert
from codeweft.render.results import note_commands
from codeweft.render.results import notes as layouts
from codeweft.workspace.files.reading import decode
from codeweft_model.errors import UnindexableError, UsageError


@click.group(commands=[embedder, profile, propose])
def notes() -> None:
    """Write down what you learn, and find it again. A note is a file in .codeweft/notes.

    It follows the symbols that it is about, and is marked when they change. An ID may be shortened
    to its last six characters.
    """


COMMANDS = [notes]

_Work = Callable[..., Any]
_id = click.argument("id_", metavar="ID")
_body = click.option("--body", default="", help="The text, in Markdown; - reads standard input.")
_personal = click.option("--personal", is_flag=True, help="Write to the profile in use.")


def _command(
    name: str, layout: Callable[[Any], Iterable[str]], *parameters: shared.Decorator
) -> Callable[[_Work], _Work]:
    """Make a command of a function from a repository and the options given to a record."""

    def register(work: _Work) -> _Work:
        @wraps(work)
        def run(directory: str | None, as_json: bool, no_refresh: bool, **options: Any) -> None:
            with shared.opened(shared.root_of(directory)) as index:
                done = work(Repository(index, refresh=not no_refresh), **options)
            for warning in note_commands.warnings(done):
                shared.warn(warning)
            if as_json:
                shared.print_json(done)
            elif lines := list(map(inert, layout(done))):
                click.echo("\n".join(lines))

        every = (*parameters, shared.directory, shared.no_refresh, shared.as_json)
        notes.command(name)(shared.together(*every)(run))
        return work

    return register


def _about(text: str) -> shared.Decorator:
    return click.option("--about", multiple=True, metavar="HANDLE", help=text)


def _handles(repository: Repository, given: Iterable[str]) -> list[str]:
    return [query_options.from_here(handle, repository.root) for handle in given]


def _text_of(body: str) -> str:
    try:
        return decode(sys.stdin.buffer.read(4 * MAX_BYTES)) if body == "-" else body
    except UnindexableError as error:
        raise UsageError(f"standard input is {error}") from None


@_command(
    "add",
    note_commands.saved,
    click.option("--title", required=True, help="What it says, in a line."),
    _body,
    _about("A symbol, file or folder that it is about."),
    click.option("--keyword", "keywords", multiple=True, help="A topic."),
    click.option("--supersedes", multiple=True, metavar="ID", help="A note that it replaces."),
    _personal,
)
def add(repository: Repository, body: str, about: list[str], **options: Any) -> object:
    """Write a note, and warn of any that says much the same."""
    return repository.notes.add(body=_text_of(body), about=_handles(repository, about), **options)


@_command("get", layouts.whole, _id)
def get(repository: Repository, id_: str) -> object:
    """Show a note."""
    return repository.notes.get(id_)


@_command(
    "list",
    note_commands.listed,
    click.option("--keyword", default="", help="Only those with this keyword."),
    click.option("--about", metavar="HANDLE", default="", help="Only those on this, or its parts."),
    click.option("--stale", is_flag=True, help="Only those whose code has changed or gone."),
)
def list_(repository: Repository, about: str, **options: Any) -> object:
    """List the notes."""
    return repository.notes.list(about=query_options.from_here(about, repository.root), **options)


@_command("delete", lambda note: [f"deleted {note.id}"], _id)
def delete(repository: Repository, id_: str) -> object:
    """Delete a note's file."""
    return repository.notes.delete(id_)


@_command("confirm", note_commands.saved, _id, _about("What it is about from now on."))
def confirm(repository: Repository, id_: str, about: list[str]) -> object:
    """Mark a note as true of the code as it now is."""
    return repository.notes.confirm(id_, about=_handles(repository, about))


@_command(
    "classify",
    lambda classified: classified.keywords,
    click.option("--title", default="", help="The draft's title."),
    _body,
)
def classify(repository: Repository, title: str, body: str) -> object:
    """Suggest keywords for a draft."""
    return repository.notes.classify(title, _text_of(body))


@_command(
    "learn",
    note_commands.learnt,
    click.argument("path"),
    click.option("--yes", "-y", is_flag=True, help="Carry out the plan without asking."),
    _personal,
)
def learn(repository: Repository, path: str, yes: bool, personal: bool) -> Learnt:
    """Turn a folder of docs into notes, after showing the plan."""
    plan = repository.notes.learn(path, apply=yes, personal=personal)
    if yes or not sys.stdin.isatty() or all(each.action == "keep" for each in plan.lessons):
        return plan
    click.echo("\n".join(map(inert, note_commands.lessons(plan))), err=True)
    click.confirm("Write these notes?", abort=True, err=True)
    return repository.notes.learn(path, apply=True, personal=personal)


@_command("consolidate", note_commands.proposals)
def consolidate(repository: Repository) -> object:
    """Propose merges of notes that say much the same."""
    return repository.notes.consolidate()


@_command(
    "merge",
    note_commands.saved,
    click.option("--id", "ids", multiple=True, required=True, metavar="ID", help="One of them."),
)
def merge(repository: Repository, ids: list[str]) -> object:
    """Write one note that holds several and supersedes them."""
    return repository.notes.merge(ids)


@_command("stats", note_commands.stats)
def stats(repository: Repository) -> object:
    """Count the notes, and show how much each is reused."""
    return repository.notes.stats()


@query_options.query(
    "recall",
    click.argument("query"),
    click.option(
        "--mode",
        type=click.Choice(get_args(Mode)),
        help="One graded note, a ranked list (the default), or also what those lead to.",
    ),
    query_options.limit,
)
def recall(repository: Repository, **options: Any) -> Reply[Result]:
    """Find what has been written down about something."""
    return repository.recall(**options)


notes.add_command(recall)
