"""Parse a hook's input. Hosts differ and run each other's hooks, so any shape is accepted."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

_SESSION = ("session_id", "sessionId", "sessionID", "conversation_id", "trajectory_id")
_TOOL_INPUT = ("tool_input", "toolInput", "toolArgs", "tool_info")
_PATH = ("file_path", "filePath", "path", "target_file")
_EDITS = re.compile("edit|write|patch|replace|create", re.IGNORECASE)
# `gemini -p` puts the output of the start hook before the prompt.
_HOOK_OUTPUT = re.compile(r"\A(?:\s*<hook_context>.*?</hook_context>)+", re.DOTALL)
_PATCHED = re.compile(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$")


class Payload(NamedTuple):
    session: str
    folder: str
    prompt: str
    edited: list[str]
    has_lost_context: bool  # as after compaction, so earlier messages are sent again
    is_from_cursor: bool
    fields: dict[str, Any]


def parse(data: bytes) -> Payload:
    fields = _object(data)
    tool = _first(fields, "tool_name", "toolName")
    given = [fields[name] for name in _TOOL_INPUT if name in fields]
    edited = [*_paths([fields, *given])] if not tool or _EDITS.search(tool) else []
    # A subagent has its parent's session, but not the parent's context.
    session = _first(fields, *_SESSION) + _first(fields, "agent_id")
    return Payload(
        session,
        _first(fields, "cwd", "workspaceRoot", "workspace_roots"),
        _HOOK_OUTPUT.sub("", _first(fields, "prompt")),
        edited,
        not session or fields.get("source") in ("clear", "compact"),
        "cursor_version" in fields,
        fields,
    )


def _object(value: object) -> dict[str, Any]:
    if isinstance(value, str | bytes):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return value if isinstance(value, dict) else {}


def _first(fields: dict[str, Any], *names: str) -> str:
    values = (fields.get(name) for name in names)
    heads = (value[0] if isinstance(value, list) and value else value for value in values)
    text = next((head for head in heads if isinstance(head, str) and head), "")
    return text.encode("utf-8", "replace").decode().replace("\0", " ")


def _paths(inputs: list[object]) -> Iterator[str]:
    for each in inputs:
        fields = _object(each)
        if path := _first(fields, *_PATH):
            yield path
        else:
            texts = (text for text in (each, *fields.values()) if isinstance(text, str))
            yield from (path for text in texts for path in _PATCHED.findall(text))
