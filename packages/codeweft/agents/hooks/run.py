"""`codeweft hook EVENT HOST`. Whatever happens, it ends soon, and with status 0."""

import json
import os
import sys
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NoReturn

from codeweft.agents.hooks import payload as payloads
from codeweft.agents.hooks.event import HookEvent, Topic
from codeweft.agents.hooks.seen import Seen, seen_by_session
from codeweft.agents.install.formats import Event
from codeweft.agents.install.hosts import HOSTS
from codeweft.index.index import Index
from codeweft.index.opening import open_index
from codeweft.query.context import QueryContext
from codeweft.render.budget import inert, printable
from codeweft.workspace.git.worktrees import sibling_worktrees
from codeweft.workspace.root import checkout_at
from codeweft_model.errors import CodeweftError

BUDGETS: dict[Event, int] = {  # bytes
    "start": 1200,
    "subagent": 3200,
    "prompt": 2000,
    "edit": 1200,
    "compact": 0,
    "stop": 600,
}

_SECONDS = 5
_MAX_STALE = 200  # files; more is as good as a cold build
_MAX_PAYLOAD = 32 << 20
_MAX_LINE = 300  # characters
_MORE = "  … and more"


def main(arguments: Sequence[str]) -> NoReturn:
    replies: list[str] = []

    def work() -> None:
        try:
            replies.append(respond(arguments, sys.stdin.buffer.read(_MAX_PAYLOAD)))
        except Exception as error:
            if os.environ.get("CODEWEFT_DEBUG"):
                print(f"codeweft: {error!r}", file=sys.stderr, flush=True)

    try:
        worker = threading.Thread(target=work, daemon=True)
        worker.start()
        worker.join(_SECONDS)
        if any(replies):
            print(replies[0], flush=True)
    finally:
        os._exit(0)  # SQLite rolls back a refresh that is cut short


def respond(arguments: Sequence[str], data: bytes) -> str:
    # Cmd.exe passes the `; exit 0` after the host on to us.
    name, host, *_ = (word.rstrip(";") for word in [*arguments, "", ""])
    event = next((each for each in BUDGETS if each == name), None)
    payload = payloads.parse(data)
    if not event or (event == "edit" and not payload.edited):
        return ""
    row = HOSTS.get("cursor" if payload.is_from_cursor else host)
    hooks = row and row.hooks
    if hooks and event not in hooks.events:
        return ""  # the host would drop the text, yet it would count as seen
    text = _message(event, payload)
    if hooks and event == "stop" and not hooks.reads_stop_reply:
        return ""
    reply = hooks.reply(hooks.events[event], text) if hooks and text else text
    return reply if isinstance(reply, str) else json.dumps(reply)


def _message(event: Event, payload: payloads.Payload) -> str:
    paths = [os.path.realpath(os.path.join(payload.folder, path)) for path in payload.edited]
    # An edit may be in another worktree than the one in which the agent stands.
    folder = next(filter(os.path.isdir, [*map(os.path.dirname, paths), payload.folder]), ".")
    try:
        index = open_index(checkout_at(folder, None))
    except CodeweftError:
        return ""
    if not (_is_warm(index) or _is_new_worktree(index)):
        return ""
    index.refresh(jobs=1)
    from codeweft.agents.hooks.messages import MESSAGES

    inside = (path for path in map(Path, paths) if path.is_relative_to(index.root))
    edited = [path.relative_to(index.root).as_posix() for path in inside]
    reset = event == "compact" or (event == "start" and payload.has_lost_context)
    with index.reading() as graph, seen_by_session(index, payload.session, reset) as seen:
        if event == "compact" or not graph:
            return ""
        hook = HookEvent(payload, index, QueryContext(graph, str(index.root), True), edited)
        # A host that cannot add text as it compacts gets the map again with the next prompt.
        events: list[Event] = ["start", event] if event == "prompt" and seen.was_reset else [event]
        texts = []
        for each in events:
            topics = [topic for message in MESSAGES[each] for topic in message(hook)]
            texts.append(_within_budget(topics, seen, BUDGETS[each]))
        return "\n".join(filter(None, texts))


def _is_new_worktree(index: Index) -> bool:
    """A worktree with no index yet, of a repository that has one."""
    with index.reading() as graph:
        siblings = [] if graph else sibling_worktrees(index.root)
    return any(open_index(each).cache.token() for each in siblings)


def _is_warm(index: Index) -> bool:
    with index.reading() as graph:
        found = graph and index.scan(graph)
    return bool(found and len(found.suspects) + len(found.removed) <= _MAX_STALE)


def _within_budget(topics: Iterable[Topic], seen: Seen, budget: int) -> str:
    """Lines that do not fit count as seen; otherwise each later hook would send a few more."""
    output: list[str] = []
    room, is_cut = budget - len(_MORE.encode()), False
    for topic in topics:
        title = [printable(topic.title)]
        for key, line in topic.lines.items():
            if key in seen:
                continue
            seen.add(key)
            text = inert(line if len(line) <= _MAX_LINE else f"{line[:_MAX_LINE]}…")
            size = sum(len(each.encode()) + 1 for each in [*title, f"  {text}"])
            is_cut |= size > room
            if not is_cut:
                output += [*title, f"  {text}"]
                room, title = room - size, []
    return "\n".join(output + [_MORE] * (is_cut and bool(output)))
