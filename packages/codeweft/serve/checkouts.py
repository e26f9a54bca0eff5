"""The checkouts or snapshots that one server answers from, each indexed by its own thread."""

import logging
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from codeweft.api import Repository
from codeweft.index.index import Index
from codeweft.index.opening import open_index
from codeweft.index.progress import Progress
from codeweft.index.stages import StagedBuild
from codeweft.query.records import Result
from codeweft.requests.reports.stats import Stats, stats
from codeweft.workspace.git.worktrees import sibling_worktrees
from codeweft.workspace.root import checkout_at, name_of, select_root
from codeweft.workspace.state import count_call
from codeweft_model.errors import CodeweftError, UsageError

if TYPE_CHECKING:
    from codeweft.index.lsp.type_errors import TypeChecker

_log = logging.getLogger("codeweft")

_QUIET_SECONDS = 1.0  # the pause after a call before servers run, since edits come in bursts
_RETRY_SECONDS = 2.0  # while another process has the servers, since it may end at any time
_CHECK_SECONDS = 25.0  # for `diagnostics`, within the time that a call may take
_IDLE_SECONDS = 120.0
_MAX_WANTED = 64  # files that were lately cited, and that servers take first


class BackgroundOptions(NamedTuple):
    """The indexing and language server work that runs between calls."""

    lsp: bool = False
    every_site: bool = False
    servers: Mapping[str, str] = {}
    jobs: int | None = None


class Checkout:
    def __init__(self, root: Path, background: BackgroundOptions, code: bool = True) -> None:
        self.progress = Progress("starting")
        self._index = open_index(root, self._note)
        self._stages = StagedBuild(self._index)
        self.repository = Repository(
            self._index, code=code, stages=self._stages, checker=self._type_checker
        )
        self._background = background
        self._checker: TypeChecker | None = None
        self._was_asked = threading.Event()
        self._wanted: tuple[str, ...] = ()
        self._logged: set[str] = set()
        threading.Thread(target=self._index_in_background, args=(background,), daemon=True).start()

    def asked(self, result: Result | None) -> None:
        """A call has refreshed the index, and may have left files for a server to settle."""
        cited = [*_files_in(msgspec.to_builtins(result)), *self._wanted]
        self._wanted = tuple(dict.fromkeys(cited))[:_MAX_WANTED]
        self._was_asked.set()
        count_call(self._index.root)

    def stats(self) -> Stats:
        return self._index.read(stats)

    def _type_checker(self) -> "TypeChecker":
        from codeweft.index.lsp.type_errors import TypeChecker

        if not self._background.lsp:
            raise UsageError("this server runs no language server, so leave out `diagnostics`")
        commands = self._background.servers
        self._checker = self._checker or TypeChecker(self._index.root, commands, _CHECK_SECONDS)
        return self._checker

    def _note(self, progress: Progress) -> None:
        self.progress = progress

    def _index_in_background(self, background: BackgroundOptions) -> None:
        with self._logging_errors():
            self._stages.run(background.jobs)
        if not background.lsp or self._index.is_snapshot:
            return
        from codeweft.index.lsp.sync import LspSync

        syncs: dict[Index, LspSync] = {}
        while True:
            for part in self._parts():
                if part not in syncs:
                    syncs[part] = LspSync(
                        part, background.every_site, background.servers, background.jobs
                    )
                    syncs[part].wanted = partial(self._wanted_in, part)
                with self._logging_errors():
                    for problem in syncs[part].sync(wait=False):
                        self._log_once(problem)
                if len(syncs) > 1 and not self._wanted_in(part):
                    syncs[part].rest()  # or each of many repositories would hold its servers
            was_preempted = any(each.was_preempted for each in syncs.values())
            if not self._was_asked.wait(_RETRY_SECONDS if was_preempted else _IDLE_SECONDS):
                for each in syncs.values():
                    each.rest()
                if self._checker:
                    self._checker.rest()
                if was_preempted:
                    continue
                self._was_asked.wait()
            time.sleep(_QUIET_SECONDS)
            self._was_asked.clear()

    def _parts(self) -> list[Index]:
        with self._logging_errors():
            return sorted(self._index.parts(), key=lambda part: not self._wanted_in(part))
        return []

    def _wanted_in(self, part: Index) -> list[str]:
        prefix = "".join(f"{name}/" for name in part.root.relative_to(self._index.root).parts)
        return [path.removeprefix(prefix) for path in self._wanted if path.startswith(prefix)]

    @contextmanager
    def _logging_errors(self) -> Iterator[None]:
        try:
            yield
        except CodeweftError as error:
            self._log_once(str(error))
        except Exception as error:
            self._log_once(f"indexing in the background failed: {error!r}")

    def _log_once(self, problem: str) -> None:
        if problem not in self._logged:
            self._logged.add(problem)
            _log.warning("%s", problem)


class Checkouts:
    """A front end asks this for the repository that a call's `root` means."""

    advice = ""  # on setting `root`

    def __init__(
        self,
        default: Path | None,
        background: BackgroundOptions,
        code: bool = True,
        follows_host: bool = False,
    ) -> None:
        self.follows_host = follows_host
        self._code = code
        self._default = default
        self._background = background
        self._open: dict[Path, Checkout] = {}
        self._opening = threading.Lock()

    def start(self) -> None:
        """Begin the first build, without waiting for it."""
        if self._default:
            self.get(None)

    def get(self, root: str | None) -> Checkout:
        place = self._place(root)
        with self._opening:
            if place not in self._open:
                self._open[place] = Checkout(place, self._background, self._code)
            return self._open[place]

    def entered(self, folders: Sequence[str]) -> str | None:
        """The root that the host's folders stand for, if it is not the default.

        A host may list unrelated folders too, so only a worktree replaces the default.
        """
        for folder in folders:
            with suppress(CodeweftError):
                root = checkout_at(folder, None)
                if root == self._default:
                    return None
                if not self._default or root in sibling_worktrees(self._default):
                    return str(root)
        return None

    def _place(self, root: str | None) -> Path:
        return checkout_at(root, self._default)


class Listed(Checkouts):
    """Only these folders and snapshots, by name. The first is the default."""

    def __init__(
        self, places: Sequence[Path], background: BackgroundOptions, code: bool = True
    ) -> None:
        self._places = places = list(dict.fromkeys(places))
        names = list(map(name_of, places))
        if clash := next((name for name in names if names.count(name) > 1), None):
            raise UsageError(f"two of the repositories to serve are named {clash}; rename one")
        super().__init__(places[0], background, code)
        self.advice = f" Here `root` chooses among: {', '.join(names)}."
        # Each snapshot is checked now, and unpacked when it is first asked about.
        if snapshots := [name_of(each) for each in places if open_index(each).is_snapshot]:
            self.advice += (
                f" Snapshots ({', '.join(snapshots)}) do not follow edits and hold no bodies, so"
                " source, grep and changes are refused there."
            )

    def start(self) -> None:
        for place in self._places:
            if place == self._default or place.is_dir():
                self.get(name_of(place))

    def _place(self, root: str | None) -> Path:
        return select_root(root, self._places)


def _files_in(data: object) -> Iterator[str]:
    """Those that a result cites."""
    if isinstance(data, dict) and isinstance(file := data.get("file"), str):
        yield file
    if isinstance(data, dict | list | tuple):
        for part in data.values() if isinstance(data, dict) else data:
            yield from _files_in(part)
