"""The graph's counts in a small file, for the status line, which has no time to load SQLite."""

from __future__ import annotations

import os
import stat

TYPE_CHECKING = False  # importing `typing` would take longer than all else that the reader does
if TYPE_CHECKING:
    from codeweft.store.graph.writer import IndexMetadata

_NAME = "summary"
_MAX_PATHS = 1_500
_MAX_BYTES = 1 << 20
_COUNTS = """SELECT
    (SELECT count(*) FROM files WHERE role IS NOT 'text'),
    (SELECT count(*) FROM nodes) - (SELECT count(*) FROM nodes WHERE id < 0),
    (SELECT count(*) FROM edges),
    (SELECT count(*) FROM files WHERE family IS NOT NULL),
    (SELECT count(*) FROM files WHERE family != 'prose'),
    (SELECT count(*) FROM answers WHERE is_whole)"""
_PATHS = f"""
    SELECT path FROM files WHERE role IS NOT 'text'
    ORDER BY family IS 'prose', role IS NOT 'source', id DESC LIMIT {_MAX_PATHS}"""


class Summary:
    def __init__(self, data: bytes) -> None:
        numbers, *self.paths = data.decode("utf-8").split("\0")  # sources first, and maybe not all
        since, files, nodes, edges, file_nodes, code, settled = map(int, numbers.split())
        self.since = since  # when the files were scanned, in nanoseconds
        self.files = files
        self.symbols = nodes - file_nodes
        self.edges = edges
        self.settled = settled / (code or 1)  # the share that needs no server request


def summarize(metadata: IndexMetadata, since: int) -> bytes:
    counts = metadata.connection.execute(_COUNTS).fetchone()
    paths = (path for (path,) in metadata.connection.execute(_PATHS))
    return "\0".join([" ".join(map(str, (since, *counts))), *paths]).encode("utf-8")


def write_summary(cache: os.PathLike[str], data: bytes) -> None:
    """Call this with the write lock held, once the graph is committed."""
    fresh = os.path.join(cache, f"{_NAME}.new")
    try:
        if os.path.lexists(fresh):
            os.unlink(fresh)
        with open(fresh, "xb") as file:
            file.write(data)
        os.replace(fresh, os.path.join(cache, _NAME))
    except OSError:
        return  # no query depends on this file


def read_summary(cache: str | os.PathLike[str]) -> Summary | None:
    path = os.path.join(cache, _NAME)
    try:
        if not stat.S_ISREG(os.lstat(path).st_mode):
            return None
        with open(path, "rb") as file:
            return Summary(file.read(_MAX_BYTES))
    except (OSError, ValueError, OverflowError):
        return None
