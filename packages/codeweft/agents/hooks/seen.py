"""What the hooks have told each of the last few sessions, so that they do not repeat it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec

from codeweft.agents.configs import files
from codeweft.index.index import Index
from codeweft.workspace.files.reading import digest

_MAX_SESSIONS, _MAX_KEYS = 16, 500


class Told:
    def __init__(self, digests: list[str]) -> None:
        self.digests = digests

    def __contains__(self, key: str) -> bool:
        return _digest(key) in self.digests

    def add(self, key: str) -> None:
        self.digests.append(_digest(key))


@contextmanager
def remembering(index: Index, session: str, afresh: bool) -> Iterator[Told]:
    """Under a lock, since a host that also reads another's settings runs a hook twice at once."""
    path, name = index.cache.folder / "told", _digest(session)
    with index.lock("told"):
        sessions: dict[str, list[str]] = {}
        with suppress(*files.ERRORS, msgspec.MsgspecError):
            if not path.is_symlink():
                sessions = msgspec.json.decode(files.read(path).text, type=dict[str, list[str]])
        before = sessions.pop(name, [])
        told = Told([] if afresh else before.copy())
        yield told
        if told.digests != before:
            sessions[name] = told.digests[-_MAX_KEYS:]
            files.write(path, json.dumps(dict([*sessions.items()][-_MAX_SESSIONS:])).encode())


def _digest(text: str) -> str:
    return digest(text.encode("utf-8", "replace"))
