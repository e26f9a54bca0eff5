"""The local log of recalls: a line of JSON for each. It holds no query."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from codeweft.workspace.state import append_to_log, is_plain_file, state_folder

_LOG = "recalls-1.jsonl"


class Use(msgspec.Struct, frozen=True):
    mode: str
    grade: str
    notes: list[tuple[str, str]]  # the profile and id of each note that matched


def record(root: Path, use: Use) -> None:
    # The leading newline ends a truncated line.
    append_to_log(root, _LOG, b"\n" + msgspec.json.encode(use))


def uses(root: Path) -> Iterator[Use]:
    path = os.path.join(state_folder(root), _LOG)
    if is_plain_file(path):
        with open(path, "rb") as file:
            for line in file:
                with suppress(msgspec.MsgspecError, UnicodeError):
                    yield msgspec.json.decode(line, type=Use)
