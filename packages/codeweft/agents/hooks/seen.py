"""The messages that each recent session has seen, so that hooks do not repeat them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec

from codeweft.agents.configs import files
from codeweft.index.index import Index
from codeweft.workspace.files.reading import digest

_MAX_SESSIONS, _MAX_KEYS = 16, 500


class Seen:
    def __init__(self, digests: list[str], was_reset: bool) -> None:
        self.digests = digests
        self.was_reset = was_reset  # by an earlier hook, and nothing has been sent since

    def __contains__(self, key: str) -> bool:
        return _digest(key) in self.digests

    def add(self, key: str) -> None:
        self.digests.append(_digest(key))


@contextmanager
def seen_by_session(index: Index, session: str, reset: bool) -> Iterator[Seen]:
    """Under a lock, since a host that also reads another's settings runs a hook twice at once."""
    path, name = index.cache.folder / "seen", _digest(session)
    with index.lock("seen"):
        sessions: dict[str, list[str]] = {}
        with suppress(*files.ERRORS, msgspec.MsgspecError):
            if not path.is_symlink():
                sessions = msgspec.json.decode(files.read(path).text, type=dict[str, list[str]])
        before = sessions.pop(name, None)
        seen = Seen([] if reset else [*(before or ())], was_reset=before == [])
        yield seen
        if seen.digests != (before or []):
            sessions[name] = seen.digests[-_MAX_KEYS:]
            files.write(path, json.dumps(dict([*sessions.items()][-_MAX_SESSIONS:])).encode())


def _digest(text: str) -> str:
    return digest(text.encode("utf-8", "replace"))
