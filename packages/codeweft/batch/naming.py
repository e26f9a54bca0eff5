"""Assigning snapshot names to entries. A name stays with its entry when the manifest changes."""

import hashlib
import os
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from codeweft.batch.manifest import Entry, safe_name, without_secrets
from codeweft.workspace.files.atomic_write import write_whole
from codeweft.workspace.root import SNAPSHOT_SUFFIX
from codeweft_model.errors import CodeweftError

REPORT = "report.json"
OWNERS = ".owners-1.json"


class _Owner(Struct, frozen=True):
    source: str  # a URL, or a path from the folder of snapshots
    revision: str


class _Reported(Struct):
    source: str
    revision: str = ""
    snapshot: str = ""


class _Report(Struct):
    entries: list[_Reported]


def named(entries: Sequence[Entry], out: Path) -> list[Entry]:
    """Name the entries, unique regardless of case, and save the names before any snapshot."""
    present = {_folded(file.stem) for file in out.glob(f"*{SNAPSHOT_SUFFIX}")}
    owners = {name: each for name, each in _owners(out).items() if _folded(name) in present}
    wanted = {entry.line: _owner(entry.source, entry.revision, out) for entry in entries}
    names: dict[int, str] = {}

    def its_own(entry: Entry) -> Iterator[str]:
        return (name for name, owner in owners.items() if owner == wanted[entry.line])

    def of_its_former_revision(entry: Entry) -> Iterator[str]:
        for name, owner in owners.items():
            if owner.source == wanted[entry.line].source and owner not in wanted.values():
                yield from [name] * (not entry.problem)

    def plain(entry: Entry) -> Iterator[str]:
        is_needed = not entry.problem or _folded(entry.project) in present
        return free([entry.project] * is_needed)

    def qualified(entry: Entry) -> Iterator[str]:
        return free([] if entry.problem else _other_names(entry))

    def free(choices: list[str]) -> Iterator[str]:
        owned = set(map(_folded, owners))
        return (name for name in choices if _folded(name) not in owned)

    taken: set[str] = set()
    for choices in (its_own, of_its_former_revision, plain, qualified):
        for entry in (each for each in entries if each.line not in names):
            if name := next((each for each in choices(entry) if _folded(each) not in taken), None):
                names[entry.line] = name
                taken.add(_folded(name))
    owners |= {name: wanted[line] for line, name in names.items()}
    write_whole(out / OWNERS, msgspec.json.encode(owners) + b"\n")
    return [replace(entry, name=names.get(entry.line, "")) for entry in entries]


def _owners(out: Path) -> dict[str, _Owner]:
    try:
        return msgspec.json.decode((out / OWNERS).read_bytes(), type=dict[str, _Owner])
    except FileNotFoundError:
        return _reported_owners(out)
    except (OSError, msgspec.DecodeError) as error:
        raise CodeweftError(f"{out / OWNERS} cannot be read ({error}). Delete it.") from None


def _reported_owners(out: Path) -> dict[str, _Owner]:
    """Read the owners from the last report, for a folder that has no owners file."""
    with suppress(OSError, msgspec.DecodeError):
        report = msgspec.json.decode((out / REPORT).read_bytes(), type=_Report)
        return {
            each.snapshot.removesuffix(SNAPSHOT_SUFFIX): _owner(each.source, each.revision, out)
            for each in report.entries
        }
    return {}


def _owner(source: str, revision: str, out: Path) -> _Owner:
    if os.path.isabs(source):
        with suppress(ValueError):  # it is on another drive
            source = os.path.relpath(source, os.path.realpath(out))
    return _Owner(without_secrets(source).encode("utf-8", "replace").decode("utf-8"), revision)


def _other_names(entry: Entry) -> list[str]:
    *_, owner, name = entry.parts
    identity = os.fsencode(f"{without_secrets(entry.source)} {entry.revision}")
    return [
        *[safe_name(f"{name}-{entry.revision}")] * bool(entry.revision),
        safe_name(f"{owner}-{name}"),
        f"{entry.project[:40]}-{hashlib.sha256(identity).hexdigest()[:8]}",
        f"{entry.project[:40]}-line-{entry.line}",
    ]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
