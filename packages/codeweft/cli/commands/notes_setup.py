"""The user's own part of `codeweft notes`: profiles, the embedder, and the hook's proposal."""

from pathlib import Path
from typing import BinaryIO

import click
import msgspec

from codeweft.cli import shared
from codeweft.notes.indexing import embedder_setup
from codeweft.notes.profiles import Copied, Profiles
from codeweft.notes.settings import change_settings
from codeweft.render.lines import counted
from codeweft.workspace.files.atomic_write import output_file
from codeweft_model.errors import UsageError

_MAX_IMPORT = 256 << 20  # bytes

_name = click.argument("name")


@click.group()
def profile() -> None:
    """Keep personal notes, outside any repository.

    The profile in use is read along with every repository's notes, and `notes add --personal`
    writes to it.
    """


@profile.command("add")
@_name
def add(name: str) -> None:
    """Make an empty profile."""
    Profiles().add(name)


@profile.command("list")
@shared.as_json
def list_(as_json: bool) -> None:
    """List the profiles. A star marks the one in use."""
    found = Profiles().list()
    if as_json:
        shared.print_json(found)
        return
    for each in found:
        click.echo(f"{'*' if each.current else ' '} {each.name}  {counted(each.notes, 'note')}")


@profile.command()
def current() -> None:
    """Print the name of the profile in use, if any is."""
    if name := Profiles().current():
        click.echo(name)


@profile.command()
@click.argument("name", required=False)
@click.option("--none", is_flag=True, help="Use no profile.")
def use(name: str | None, none: bool) -> None:
    """Choose the profile in use."""
    if none == (name is not None):
        raise UsageError("give either NAME or --none")
    Profiles().use(name)


@profile.command()
@_name
@click.option("--force", is_flag=True, help="Delete its notes too.")
def remove(name: str, force: bool) -> None:
    """Remove a profile."""
    Profiles().remove(name, force=force)


@profile.command()
@_name
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
def export(name: str, out: Path | None) -> None:
    """Print a profile's notes as JSON."""
    archive = Profiles().export(name)
    _warn_of(archive.skipped)
    if out:
        with output_file(out) as file:
            file.write(msgspec.json.encode(archive) + b"\n")
    else:
        shared.print_json(archive)


@profile.command("import")
@_name
@click.argument("file", type=click.File("rb"))
def import_(name: str, file: BinaryIO) -> None:
    """Add the notes of an export to a profile, new or not."""
    if len(data := file.read(_MAX_IMPORT + 1)) > _MAX_IMPORT:
        raise UsageError(f"an export can be at most {_MAX_IMPORT >> 20} MiB")
    _report(Profiles().import_(name, data))


@profile.command()
@click.argument("source")
@click.argument("target")
def merge(source: str, target: str) -> None:
    """Copy the notes of one profile into another."""
    _report(Profiles().merge(source, target))


def _report(copied: Copied) -> None:
    _warn_of(copied.skipped)
    click.echo(f"{counted(len(copied.added), 'note')} added, {copied.present} there already")


def _warn_of(skipped: dict[str, str]) -> None:
    for name, reason in skipped.items():
        shared.warn(f"{name} was skipped: {reason}")


@click.group()
def embedder() -> None:
    """Find notes by meaning as well as by words."""


@embedder.command()
@click.argument("model", default=embedder_setup.DEFAULT_MODEL)
def install(model: str) -> None:
    """Download an ONNX model from the hub, or use a folder's."""
    click.echo(f"using {click.format_filename(embedder_setup.choose(model))}")


@embedder.command()
def show() -> None:
    """Print the model in use, after checking that it runs."""
    folder = embedder_setup.chosen_embedder() and embedder_setup.chosen_folder()
    click.echo(click.format_filename(folder) if folder else "none; notes are found by their words")


@embedder.command()
def off() -> None:
    """Go back to words alone. The model's files stay."""
    change_settings(embedder="")


@click.command()
@click.argument("state", type=click.Choice(["on", "off"]))
def propose(state: str) -> None:
    """Have agents propose a note at the end of a turn, or not.

    It takes the hooks that `codeweft init` installs, and holds for all your repositories.
    """
    change_settings(propose=state == "on")
