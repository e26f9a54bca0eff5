"""Leaving out of a path what the reply has already said."""

import posixpath
from collections import Counter
from collections.abc import Iterable

_SHORT = 32  # characters; a path this short is not worth a reader's search for its folder
_DEEP = 4  # folders that two paths share


class Paths:
    def __init__(self, paths: Iterable[str | None], whole: int = _SHORT) -> None:
        """`paths` are all those of the reply. One of up to `whole` characters keeps its folder."""
        self._whole = whole
        self._namesakes = Counter(posixpath.basename(path) for path in set(paths) if path)
        self._cited: set[str] = set()
        self._last = ""  # the last path that was written in full

    def short(self, path: str, beside: str | None = None) -> str:
        """Call it in the order shown. A namesake keeps its folder, unless it is `beside` itself."""
        name = posixpath.basename(path)
        is_known = path in self._cited and (self._namesakes[name] == 1 or path == beside)
        if is_known and len(path) > self._whole:
            return name
        self._cited.add(path)
        shared = posixpath.commonprefix([path, self._last]).split("/")[:-1]
        if len(shared) > _DEEP:
            return f"…/{path.split('/', len(shared))[-1]}"
        self._last = path
        return path
