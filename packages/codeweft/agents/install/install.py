"""Wiring hosts into a repository, and undoing it. One file that fails does not stop the rest."""

import math
import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from codeweft.agents.configs import files
from codeweft.agents.configs import undo as traces
from codeweft.agents.configs.entries import Frame, Piece, framed
from codeweft.agents.configs.undo import Trace
from codeweft.agents.install.editor import Edit, Editor, Outcome
from codeweft.agents.install.hosts import HOSTS, Host
from codeweft.agents.install.plan import Need, Part, needs, other_status_line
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


def wire(root: Path, hosts: Iterable[Host], options: Options) -> Iterator[Outcome]:
    wanted = [n for host in hosts for n in needs(host, root) if n.part not in options.without]
    if any(need.part == "status line" for need in wanted) and (own := other_status_line(root)):
        yield Outcome("keep", own, "your status line")
        wanted = [need for need in wanted if need.part != "status line"]
    record = Record(root)
    yield from _add_all(Editor(record, options.dry_run), _by_path(wanted, is_personal=False))
    if options.personal and (personal := _by_path(wanted, is_personal=True)):
        yield from _add_all(Editor(Record(None), options.dry_run), personal)
    if not options.dry_run:
        with suppress(OSError):  # a repository that is read-only has been named above
            record.keep()


def unwire(root: Path, dry_run: bool) -> Iterator[Outcome]:
    """Undo what `init` did here. If it has not been run, remove what it would have written."""
    known = [need for host in HOSTS.values() for need in needs(host, root)]
    shared, personal = Editor(Record(root), dry_run), Editor(Record(None), dry_run)
    was_run, recorded = shared.record.path.exists(), list(shared.record.traces)
    for path in recorded:
        yield from shared.edit(path, _undo)
    for path, here in _by_path(known, is_personal=False).items():
        if shared.is_marked(path) and Path(os.path.realpath(path)) not in recorded:
            yield from shared.edit(path, partial(_spare if was_run else _withdraw, here))
    for path, here in _by_path(known, is_personal=True).items():
        if personal.is_marked(path):
            yield from personal.edit(path, partial(_withdraw, here))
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


def _add_all(editor: Editor, by_path: dict[Path, list[Need]]) -> Iterator[Outcome]:
    for path, here in by_path.items():
        yield from editor.edit(path, partial(_add, here), _parts(here))


def _add(wanted: list[Need], text: str, trace: Trace) -> Edit:
    text, trace = traces.add(text, trace, [need.piece for need in wanted])
    own = _parts(need for need in wanted if need.piece.state(text) == "edited")
    return Edit(text, trace, own and f"your own {own}")


def _undo(text: str, trace: Trace, slots: list[object] | None = None) -> Edit:
    going = [piece for piece in trace.pieces if slots is None or piece.slot in slots]
    is_edited = any(piece.state(text) == "edited" for piece in going)
    text, trace = traces.remove(text, trace, going.__contains__)
    return Edit(text, trace, "what you edited of ours; remove it by hand" * is_edited)


def _withdraw(known: list[Need], text: str, trace: Trace) -> Edit:
    """Only this repository's pieces, since the user's own files also hold those of others."""
    if not trace.pieces:
        found = [each for need in _found(known, text) for each in framed(need.piece)]
        frames = [need.piece for need in known if found and isinstance(need.piece, Frame)]
        trace = Trace(True, sorted(frames + found, key=_depth))
    return _undo(text, trace, [need.piece.slot for need in known])


def _spare(known: list[Need], text: str, trace: Trace) -> Edit:
    found = _parts(need for need in _found(known, text) if need.piece.state(text) != "edited")
    return Edit(text, trace, found and f"{found} from before init; uninstall again to remove")


def _found(known: list[Need], text: str) -> list[Need]:
    leaves = (need for need in known if not isinstance(need.piece, Frame))
    return [need for need in leaves if need.piece.state(text) != "absent"]


def _depth(piece: Piece) -> float:
    """Frames come first, from the outside in."""
    return len(piece.keys) if isinstance(piece, Frame) else math.inf


def _by_path(wanted: Iterable[Need], is_personal: bool) -> dict[Path, list[Need]]:
    by_path: dict[Path, list[Need]] = {}
    for need in wanted:
        if need.is_personal == is_personal:
            by_path.setdefault(need.path, []).append(need)
    return by_path


def _parts(wanted: Iterable[Need]) -> str:
    return ", ".join(dict.fromkeys(need.part for need in wanted))


def _remove_unused_state(folder: Path, root: Path) -> None:
    if os.listdir(folder) == [MARKER]:
        (folder / MARKER).unlink()
        files.remove_if_empty([folder, root / OUR_FOLDER])


def _is_plain_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()
