"""The forms in which hosts take an MCP entry, a guide and a hook, and read a hook's reply."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

Event = Literal["start", "subagent", "prompt", "edit", "compact", "stop"]
Json = dict[str, Any]

HOOK_SECONDS = 10  # the host's timeout; our hooks give up well before it


class Server(NamedTuple):
    """In `keys`, {root} is the repository, and {unique} a name that only this repository has."""

    path: str
    keys: tuple[str, ...] = ("mcpServers", "codeweft")
    extra: Json = {}
    is_one_list: bool = False  # the program and its arguments


class Permission(NamedTuple):
    """The item of a list that lets the read-only tool run without a prompt.

    It stands in the file of the host's hooks.
    """

    keys: tuple[str, ...]
    tool: str


class Guide(NamedTuple):
    path: str
    head: str = ""


class Hook(NamedTuple):
    name: str  # the host's, for the event
    command: str
    matcher: Json  # empty, or what the event is limited to, such as the tools that edit


class Hooks(NamedTuple):
    path: str
    events: Mapping[Event, str]
    entry: Callable[[Hook], Json] | None  # None for a plugin
    reply: Callable[[str, str], Json | str]  # from the event's name and our text
    matchers: Mapping[Event, str] = {}
    version: int | str | None = None
    is_one_list: bool = False  # for all events
    reads_stop_reply: bool = False  # others ignore a reply then, or take it for an error


def rule(path: str, *front: str) -> Guide:
    return Guide(path, "".join(f"{line}\n" for line in ("---", *front, "---")))


def skill(folder: str) -> Guide:
    use = "Find code, callers and what a change affects. Use it before searching or reading files."
    return rule(f"{folder}/codeweft/SKILL.md", "name: codeweft", f"description: {use}")


def grouped(hook: Hook, timeout: int = HOOK_SECONDS) -> Json:
    handler = {"type": "command", "command": hook.command, "timeout": timeout}
    return {**hook.matcher, "hooks": [handler]}


def grouped_in_milliseconds(hook: Hook) -> Json:
    return grouped(hook, 1000 * HOOK_SECONDS)


def bare(hook: Hook) -> Json:
    return {"command": hook.command, **hook.matcher}


def by_shell(hook: Hook) -> Json:
    commands = {"bash": hook.command, "powershell": hook.command}
    return {"type": "command", **commands, "timeoutSec": HOOK_SECONDS}


def triggered(hook: Hook) -> Json:
    action = {"type": "command", "command": hook.command}
    return {"name": f"codeweft-{hook.name}", "trigger": hook.name, **hook.matcher, "action": action}


def specific(event: str, text: str) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


def snake_case(_: str, text: str) -> Json:
    return {"additional_context": text}


def camel_case(event: str, text: str) -> Json:
    """Copilot's command line reads the first form, and VS Code the second."""
    return {"additionalContext": text, **specific(event[0].upper() + event[1:], text)}


def plain(_: str, text: str) -> str:
    return text
