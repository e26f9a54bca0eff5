"""A folder of repositories. Each has its own index, and queries read a merged copy.

So a name in one repository never resolves into another, and each can be queried alone.
"""

import posixpath
import time
from collections import Counter
from pathlib import Path

from msgspec import Struct

from codeweft.index.index import GENERATION, LAYOUT, OMISSIONS, SERVER_PROBLEMS, Index, Refreshed
from codeweft.index.join import join_repositories
from codeweft.index.progress import Progress, Report
from codeweft.store.cache import Cache
from codeweft.store.graph.merging import MAX_SLOTS, Slot
from codeweft.store.graph.writer import REVISION, IndexMetadata, Writer, writing
from codeweft.store.status_file import summarize, write_summary
from codeweft.workspace.discovery.scan import Omissions, Scan, scan
from codeweft.workspace.layout import Layout
from codeweft.workspace.root import OUR_FOLDER
from codeweft_model.errors import CodeweftError

_MEMBERS = "members"
_LOOSE = ""  # the key of the index for files outside any repository


class _Member(Struct, frozen=True):
    slot: int
    revision: int | str  # of its graph, or why it has none


class MultiRepoIndex(Index):
    def __init__(self, root: Path, report: Report = lambda _: None) -> None:
        super().__init__(root, report)
        self.cache = Cache(root, root / OUR_FOLDER / "cache", "joined")
        self._parts = {_LOOSE: Index(root, report, self.cache.folder / "loose")}

    def parts(self) -> list[Index]:
        return [self._part(folder) for folder in self._folders()]

    def scan(self, metadata: IndexMetadata) -> Scan:
        return scan(self.root, self._list(across=True).listing, metadata.stamps())

    def refresh(self, jobs: int | None = None, rebuild: bool = False) -> Refreshed:
        started, changed = time.time_ns(), list(self._part(_LOOSE).refresh(jobs, rebuild).changed)
        revisions: dict[str, int | str] = {}
        for folder in self._folders():
            part = self._part(folder)
            try:
                edited = part.refresh(jobs, rebuild).changed if folder else ()
                changed += (f"{folder}/{path}" for path in edited)
                revisions[folder] = part.read(_revision_of, refresh=False)
            except CodeweftError as error:  # one bad repository never stops the others
                revisions[folder] = str(error)

        def attempt() -> Refreshed:
            with self.reading() as graph:
                if graph and {f: m.revision for f, m in _members(graph).items()} == revisions:
                    return Refreshed(tuple(changed))
            with self._exclusively() as token:
                with writing(self.cache.graph(token)) as writer:
                    self._merge(writer, revisions)
                    summary = summarize(writer, started)
                write_summary(self.cache.folder, summary)
            return Refreshed(tuple(changed))

        return self.retry_if_corrupt(attempt)

    def _part(self, folder: str) -> Index:
        return self._parts.setdefault(folder, Index(self.root / folder, self.report))

    def _folders(self) -> list[str]:
        layout = self._part(_LOOSE).read(lambda graph: graph.get(LAYOUT, Layout)) or Layout()
        if len(layout.repositories) >= MAX_SLOTS:
            raise CodeweftError(f"{self.root} has over {MAX_SLOTS - 1:,} repositories; give fewer")
        return [_LOOSE, *layout.repositories]

    def _merge(self, writer: Writer, revisions: dict[str, int | str]) -> None:
        self.report(Progress("merging the repositories"))
        before, members, merged = _members(writer), {}, _MergedMetadata(list(revisions))
        for folder in before.keys() - revisions.keys():
            Slot(writer, before.pop(folder).slot, folder).mirror(None)
        free = iter(sorted({*range(MAX_SLOTS)} - {member.slot for member in before.values()}))
        for folder, revision in revisions.items():
            number = before[folder].slot if folder in before else next(free)
            slot, members[folder] = Slot(writer, number, folder), _Member(number, revision)
            if isinstance(revision, str):
                slot.mirror(None)
                merged.skipped[f"{folder}/"] = revision
                continue
            with self._part(folder).reading() as graph:
                if members[folder] != before.get(folder):
                    slot.mirror(graph)
                if graph:
                    merged.add(folder, graph)
        join_repositories(writer)
        merged.write(writer)
        writer.put(_MEMBERS, members)
        writer.put(GENERATION, time.time_ns())


class _MergedMetadata:
    """The metadata of all member indexes, merged."""

    def __init__(self, folders: list[str]) -> None:
        self.skipped: dict[str, str] = {}
        self._repositories = list(filter(None, folders))
        self._projects = set(self._repositories)
        self._unsupported: Counter[str] = Counter()
        self._excluded: list[str] = []
        self._has_bulk_text = False
        self._problems: dict[str, None] = {}

    def add(self, folder: str, part: IndexMetadata) -> None:
        omissions = part.get(OMISSIONS, Omissions) or Omissions()
        for path, reason in omissions.skipped.items():
            if folder or path.rstrip("/") not in self._repositories:
                self.skipped[posixpath.join(folder, path)] = reason
        self._unsupported.update(omissions.unsupported)
        self._excluded += (posixpath.join(folder, path) for path in omissions.excluded)
        self._has_bulk_text |= omissions.has_bulk_text
        projects = (part.get(LAYOUT, Layout) or Layout()).projects
        self._projects.update(posixpath.join(folder, each).rstrip("/") for each in projects)
        self._problems |= dict.fromkeys(part.get(SERVER_PROBLEMS, list[str]) or ())

    def write(self, writer: Writer) -> None:
        counts = dict(self._unsupported)
        writer.put(OMISSIONS, Omissions(self.skipped, counts, self._excluded, self._has_bulk_text))
        writer.put(LAYOUT, Layout(sorted(self._projects), self._repositories))
        writer.put(SERVER_PROBLEMS, list(self._problems))


def _members(metadata: IndexMetadata) -> dict[str, _Member]:
    return metadata.get(_MEMBERS, dict[str, _Member]) or {}


def _revision_of(metadata: IndexMetadata) -> int:
    return metadata.get(REVISION, int) or 0
