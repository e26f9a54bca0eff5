"""Apply a scan to the graph: extract the changed files, then resolve those that depend on them."""

import itertools
import os
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Literal

from codeweft.index.build.jobs import Catalog, Extracted, Extracting, Linking, Sources
from codeweft.index.build.lsp_invalidation import LspInvalidator
from codeweft.index.build.pool import Workers, usable_cores
from codeweft.index.build.value_flow import FlowSetting, Following, OutdatedFlows
from codeweft.index.join import OutdatedJoins
from codeweft.index.progress import Progress, Report
from codeweft.store.facts import FactsReader, FactsWriter, decode_facts, folders_of, writing_facts
from codeweft.store.graph.flow_rows import put_flows, summaries
from codeweft.store.graph.rows import FileRow
from codeweft.store.graph.writer import Writer
from codeweft.workspace.discovery.scan import Scan
from codeweft_sitter.resolve.invalidation import Changes

Step = Literal["symbols", "edges", "flows"]

# Starting a worker costs about as much as this much work.
_FILES_PER_WORKER = 40
_BYTES_PER_WORKER = 400_000
_MAX_DEFAULT_WORKERS = 8
_FEW_FILES = 2


class Update:
    def __init__(
        self, root: Path, writer: Writer, facts: Path, jobs: int | None, report: Report
    ) -> None:
        self._root = root
        self._writer = writer
        self._facts = facts
        self._jobs = jobs or min(usable_cores(), _MAX_DEFAULT_WORKERS)
        self._report = report
        self._files = writer.files()
        self._digests = Catalog.of(facts, self._files).digests  # before the edit
        self._changes = Changes()
        self._joins = OutdatedJoins(writer)
        self._flows = OutdatedFlows(writer)
        self.changed: list[str] = []  # added, edited or removed; plain text does not count
        self.resolved: list[str] = []

    def apply(self, scan: Scan, until: Step = "flows") -> None:
        """Files that are left unlinked are linked by the next update."""
        folders = self._folders()
        with Workers() as workers:
            with writing_facts(self._facts) as facts:
                self._extract(scan, workers, facts)
            if until != "symbols" and (self.changed or self._writer.unlinked()):
                self._changes.folders(folders ^ self._folders())
                self._resolve(workers)
                if until == "flows":
                    self._follow_values(workers)
            self._joins.run()

    def follow_values(self) -> None:
        """Finish an update that was applied until `edges`."""
        with Workers() as workers:
            self._follow_values(workers)

    def require_facts(self) -> None:
        """Raise if the facts database was emptied, since files would seem to declare nothing."""
        for path in itertools.islice(self._digests, 1):
            with closing(FactsReader(self._facts, self._digests)) as reader:
                reader.facts(path)

    def code_among(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if not self._files[path].is_text]

    def forget_old_facts(self) -> None:
        """Call this after the graph is committed, since the previous graph needs the old facts."""
        if self.changed:
            with writing_facts(self._facts) as facts:
                files = ((path, self._files.get(path)) for path in self.changed)
                facts.prune((path, file.digest if file else None) for path, file in files)

    def _folders(self) -> set[str]:
        return folders_of(path for path, file in self._files.items() if file.has_facts)

    def _extract(self, scan: Scan, workers: Workers, facts: FactsWriter) -> None:
        numbers = itertools.count(max((f.id for f in self._files.values()), default=0) + 1)
        suspects = [
            FileRow(old.id, path, stamp, old.digest)
            if (old := self._files.get(path))
            else FileRow(next(numbers), path, stamp)
            for path, stamp in scan.suspects.items()
        ]
        for path in scan.removed:
            self._replace(path, None, facts)
        count = self._worker_count(
            max(len(suspects) / _FILES_PER_WORKER, self._workers_by_size(suspects))
        )
        stored = None if self._writer.is_first else self._facts
        sources = Sources(self._root, stored, len(suspects) <= _FEW_FILES)
        for done, result in enumerate(workers.map(Extracting, sources, suspects, count), 1):
            if result.is_unchanged or self._is_still_skipped(result.file):
                self._writer.restamp(result.file.id, result.file.stamp)
            else:
                self._replace(result.file.path, result, facts)
            self._report(Progress("reading", done, len(suspects)))

    def _is_still_skipped(self, file: FileRow) -> bool:
        """An unreadable file has no digest, so compare the reasons for skipping it."""
        old = self._files.get(file.path)
        return old is not None and not (old.digest or file.digest) and old.skipped == file.skipped

    def _workers_by_size(self, files: list[FileRow]) -> float:
        total = 0
        for file in files[: _FILES_PER_WORKER * self._jobs]:
            try:
                total += os.lstat(self._root / file.path).st_size
            except OSError:
                continue
        return min(total / _BYTES_PER_WORKER, len(files))

    def _replace(self, path: str, new: Extracted | None, facts: FactsWriter) -> None:
        old = self._files.pop(path, None)
        is_code = any(file and not file.is_text for file in (old, new and new.file))
        self.changed += [path] * is_code
        if is_code and not self._writer.is_first:
            before = facts.get(path, old.digest or "") if old and old.has_facts else None
            self._changes.file(path, before, decode_facts(new.facts) if new and new.facts else None)
        if old:
            with self._joins.rewriting(old.id):
                self._writer.remove_file(old.id)
            if not (new and new.facts):
                self._writer.answers.forget(old.id)
        if new:
            self._files[path] = new.file
            with self._joins.rewriting(new.file.id):
                self._writer.add_file(new.file, new.rows)
            if new.facts and new.file.digest:
                facts.put(path, new.file.digest, new.facts, new.offers)

    def _resolve(self, workers: Workers) -> None:
        catalog = Catalog.of(self._facts, self._files)
        stale = () if self._writer.is_first else self._stale(catalog)
        paths = sorted({*self._writer.unlinked(), *stale} & self._files.keys())
        files = [file for path in paths if (file := self._files[path]).family]
        self.resolved = [file.path for file in files]
        catalog.answers = self._writer.answers.of(file.id for file in files)
        count = self._worker_count(len(files) / _FILES_PER_WORKER / 2)
        stubs: dict[str, bytes] = {}
        for done, linked in enumerate(workers.map(Linking, catalog, files, count), 1):
            with self._joins.rewriting(linked.rows.file):
                self._writer.put_relations(linked.rows, linked.server, linked.problem)
            stubs |= linked.stubs
            self._report(Progress("resolving", done, len(files)))
        if stubs:
            with writing_facts(self._facts) as facts:
                facts.put_stubs(stubs)

    def _follow_values(self, workers: Workers) -> None:
        setting = FlowSetting(Catalog.of(self._facts, self._files), summaries(self._writer))
        paths = self._flows.paths(setting.summaries, self.changed, self._changes.keys)
        files = [self._files[path] for path in sorted(paths & self._files.keys())]
        count = self._worker_count(len(files) / _FILES_PER_WORKER / 2)
        for done, flows in enumerate(workers.map(Following, setting, files, count), 1):
            put_flows(self._writer, flows)
            self._report(Progress("following values", done, len(files)))

    def _stale(self, catalog: Catalog) -> set[str]:
        """The files that depend on what the edit changed, or that lose server results to it."""
        writer, changes = self._writer, self._changes
        with (
            closing(FactsReader(self._facts, self._digests)) as before,
            closing(FactsReader(self._facts, catalog.digests)) as after,
        ):
            changes.offered(before, after)
            stale = writer.readers(changes.keys)
            if writer.answers.exist():
                invalidator = LspInvalidator(self._root, writer, self._files, after)
                stale |= invalidator.drop(changes, stale, self._digests)
        return stale

    def _worker_count(self, worth: float) -> int:
        count = min(self._jobs, int(worth))
        return count if count > 1 else 0
