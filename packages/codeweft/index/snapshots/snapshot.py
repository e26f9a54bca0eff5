"""Answer from a snapshot. It is unpacked into the user's cache once, and again if it changes."""

import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

from codeweft.index.index import GENERATION, ORIGIN, Index, Origin, Refreshed
from codeweft.index.progress import Report
from codeweft.index.snapshots import container
from codeweft.store.cache import cache_elsewhere
from codeweft.store.graph.writer import IndexMetadata, writing
from codeweft.workspace.files.reading import UNSURE, stamp

_STAMP, _CHECKSUM = "snapshot's stamp", "snapshot's checksum"
_SOURCE_FILE = "snapshot"  # a file in each cache that holds its snapshot's path


class Snapshot(Index):
    """The root is a path below the snapshot file, so no real file is mistaken for a source."""

    is_snapshot = True

    def __init__(self, file: Path, report: Report = lambda _: None) -> None:
        self.file = file = Path(os.path.realpath(os.path.expanduser(file)))
        with container.reading(file) as contents:
            name = re.sub(r"[\0/\\:]|^\.*$", "_", contents.header.name)
        super().__init__(file / name, report, cache_elsewhere(file, "snapshots"))

    def parts(self) -> list[Index]:
        return []

    def notes(self) -> list[str]:
        return []

    def refresh(self, jobs: int | None = None, rebuild: bool = False) -> Refreshed:
        return self.retry_if_corrupt(self._unpack)

    def _require_root(self) -> None:
        pass

    def _unpack(self) -> Refreshed:
        now = stamp(str(self.file), time.time_ns())
        with self.reading() as graph:
            if graph and now != UNSURE and graph.get(_STAMP, int) == now:
                return Refreshed()
        with self._exclusively() as token, container.reading(self.file) as contents:
            with self.reading() as graph:
                is_new = not _holds(graph, contents.checksum)
            with writing(self.cache.graph(token), afresh=is_new) as writer:
                if is_new:
                    from codeweft.index.snapshots.loading import load

                    self._remove_orphans()
                    load(contents, writer, self.report)
                    header = contents.header
                    writer.put(ORIGIN, Origin(header.name, header.commit, header.is_edited))
                    writer.put(_CHECKSUM, contents.checksum)
                    writer.put(GENERATION, time.time_ns())
                writer.put(_STAMP, now)
        return Refreshed()

    def _remove_orphans(self) -> None:
        """Remove what was unpacked from snapshots that are gone."""
        with suppress(OSError):
            (self.cache.folder / _SOURCE_FILE).write_bytes(os.fsencode(self.file))
            for record in self.cache.folder.parent.glob(f"*/{_SOURCE_FILE}"):
                if (path := record.read_bytes()) and not os.path.exists(path):
                    shutil.rmtree(record.parent, ignore_errors=True)


def _holds(metadata: IndexMetadata | None, checksum: str) -> bool:
    return metadata is not None and metadata.get(_CHECKSUM, str) == checksum
