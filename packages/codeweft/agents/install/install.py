"""Set up hosts in a repository, and undo that. One file that fails does not stop the rest."""

import math
import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from codeweft.agents.configs import files, undo
from codeweft.agents.configs.entries import Entry, Frame, framed
from codeweft.agents.configs.undo import UndoLog
from codeweft.agents.install.editor import Edit, Editor, Outcome
from codeweft.agents.install.hosts import HOSTS, Host
from codeweft.agents.install.plan import Part, PlannedEntry, other_status_line, planned_entries
from codeweft.agents.install.record import CACHE, Record
from codeweft.workspace.layout import holds_repositories
from codeweft.workspace.root import OUR_FOLDER
from codeweft.workspace.state import CALLS, MARKER
from codeweft_model.errors import CodeweftError


class Options(NamedTuple):
    without: Collection[Part] = ()
    personal: bool = True  # whether files outside the repository may change
    dry_run: bool = False


def repositories(folder: Path) -> list[Path]:
    """The folder itself or, if it only holds checkouts, each of those."""
    if folder in (folder.parent, Path(os.path.realpath(Path.home()))):
        raise CodeweftError(f"{folder} is not a repository. Give the folder of one.")
    if not holds_repositories(folder):
        return [folder]
    near, further = ({git.parent for git in folder.glob(f"{'[!.]*/' * n}.git")} for n in (1, 2))
    found = near | {each for each in further if each.parent not in near}
    return sorted(each for each in found if each == each.resolve())


def install(root: Path, hosts: Iterable[Host], options: Options) -> Iterator[Outcome]:
    wanted = [
        n for host in hosts for n in planned_entries(host, root) if n.part not in options.without
    ]
    if any(planned.part == "status line" for planned in wanted) and (
        own := other_status_line(root)
    ):
        yield Outcome("keep", own, "your status line")
        wanted = [planned for planned in wanted if planned.part != "status line"]
    record = Record(root)
    yield from _add_all(Editor(record, options.dry_run), _by_path(wanted, is_personal=False))
    if options.personal and (personal := _by_path(wanted, is_personal=True)):
        yield from _add_all(Editor(Record(None), options.dry_run), personal)
    if not options.dry_run:
        with suppress(OSError):  # a repository that is read-only has been named above
            record.keep()


def uninstall(root: Path, dry_run: bool) -> Iterator[Outcome]:
    """Undo what `init` did here. If it has not been run, remove what it would have written."""
    known = [planned for host in HOSTS.values() for planned in planned_entries(host, root)]
    shared, personal = Editor(Record(root), dry_run), Editor(Record(None), dry_run)
    was_run, recorded = shared.record.path.exists(), list(shared.record.traces)
    for path in recorded:
        yield from shared.edit(path, _undo)
    for path, here in _by_path(known, is_personal=False).items():
        if shared.is_marked(path) and Path(os.path.realpath(path)) not in recorded:
            yield from shared.edit(path, partial(_report_kept if was_run else _remove_own, here))
    for path, here in _by_path(known, is_personal=True).items():
        if personal.is_marked(path):
            yield from personal.edit(path, partial(_remove_own, here))
    has_our_index = was_run and not shared.record.had_index and _is_plain_folder(root / CACHE)
    if has_our_index:
        yield Outcome("remove", root / CACHE, "the index")
    if not dry_run:
        files.remove_if_empty(shared.record.folders + personal.record.folders)
        if has_our_index:
            shutil.rmtree(root / CACHE, ignore_errors=True)
            shared.record.path.with_name(CALLS).unlink(missing_ok=True)
        if was_run and not shared.record.traces:
            shared.record.path.unlink(missing_ok=True)
            _remove_unused_state(shared.record.path.parent, root)


def _add_all(editor: Editor, by_path: dict[Path, list[PlannedEntry]]) -> Iterator[Outcome]:
    for path, here in by_path.items():
        yield from editor.edit(path, partial(_add, here), _parts(here))


def _add(wanted: list[PlannedEntry], text: str, log: UndoLog) -> Edit:
    text, log = undo.add(text, log, [planned.entry for planned in wanted])
    own = _parts(planned for planned in wanted if planned.entry.state(text) == "edited")
    return Edit(text, log, own and f"your own {own}")


def _undo(text: str, log: UndoLog, slots: list[object] | None = None) -> Edit:
    going = [entry for entry in log.entries if slots is None or entry.slot in slots]
    is_edited = any(entry.state(text) == "edited" for entry in going)
    text, log = undo.remove(text, log, going.__contains__)
    return Edit(text, log, "what you edited of ours; remove it by hand" * is_edited)


def _remove_own(known: list[PlannedEntry], text: str, log: UndoLog) -> Edit:
    """Only this repository's entries, since the user's own files also hold those of others."""
    if not log.entries:
        found = [each for planned in _found(known, text) for each in framed(planned.entry)]
        frames = [planned.entry for planned in known if found and isinstance(planned.entry, Frame)]
        log = UndoLog(True, sorted(frames + found, key=_depth))
    return _undo(text, log, [planned.entry.slot for planned in known])


def _report_kept(known: list[PlannedEntry], text: str, log: UndoLog) -> Edit:
    found = _parts(
        planned for planned in _found(known, text) if planned.entry.state(text) != "edited"
    )
    return Edit(text, log, found and f"{found} from before init; uninstall again to remove")


def _found(known: list[PlannedEntry], text: str) -> list[PlannedEntry]:
    leaves = (planned for planned in known if not isinstance(planned.entry, Frame))
    return [planned for planned in leaves if planned.entry.state(text) != "absent"]


def _depth(entry: Entry) -> float:
    """Frames come first, from the outside in."""
    return len(entry.keys) if isinstance(entry, Frame) else math.inf


def _by_path(wanted: Iterable[PlannedEntry], is_personal: bool) -> dict[Path, list[PlannedEntry]]:
    by_path: dict[Path, list[PlannedEntry]] = {}
    for planned in wanted:
        if planned.is_personal == is_personal:
            by_path.setdefault(planned.path, []).append(planned)
    return by_path


def _parts(wanted: Iterable[PlannedEntry]) -> str:
    return ", ".join(dict.fromkeys(planned.part for planned in wanted))


def _remove_unused_state(folder: Path, root: Path) -> None:
    if os.listdir(folder) == [MARKER]:
        (folder / MARKER).unlink()
        files.remove_if_empty([folder, root / OUR_FOLDER])


def _is_plain_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()
