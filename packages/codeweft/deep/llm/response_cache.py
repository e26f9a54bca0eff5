"""The model's responses, keyed by a hash of the request. Each is appended as it arrives."""

import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import msgspec

from codeweft.workspace.files.atomic_write import explaining
from codeweft.workspace.state import is_plain_file, state_folder
from codeweft_model.errors import CodeweftError

ANSWERS = "answers-1.jsonl"


class Answer(msgspec.Struct, frozen=True, omit_defaults=True):
    key: str
    model: str
    text: str
    crux: str = ""  # of a symbol
    offset: int = 0  # of the crux, in lines from the symbol's first
    title: str = ""  # this and the next two, of a page
    symbols: list[str] = []
    links: dict[str, str] = {}  # the type, by page
    names: list[str] = []  # of a change's areas


class Answers:
    def __init__(self, root: Path, model: str, is_kept: bool = True) -> None:
        """With no `model`, any model's answer will do."""
        self.model = model
        self._is_kept = is_kept
        self._path = Path(state_folder(root), ANSWERS)
        self._by_key: dict[str, list[Answer]] = defaultdict(list)
        if os.path.lexists(self._path) and not is_plain_file(self._path):
            raise CodeweftError(f"{self._path} is not a plain file. Move it away.")
        with explaining(f"use {self._path}"):
            data = self._path.read_bytes() if self._path.exists() else b""
            if is_kept:  # so that we find out before paying if nothing can be saved
                state_folder(root, create=True)
                self._append(b"\n" if data and not data.endswith(b"\n") else b"")
        decoder = msgspec.json.Decoder(Answer)
        for line in data.splitlines():
            with suppress(msgspec.MsgspecError, ValueError):  # a kill can leave half of one
                answer = decoder.decode(line)
                self._by_key[answer.key].append(answer)

    def __contains__(self, key: str) -> bool:
        """Whether this model has answered."""
        answer = self.get(key)
        return bool(answer and self.model in ("", answer.model))

    def get(self, key: str) -> Answer | None:
        """This model's response if there is one, or else the latest from another model."""
        known = self._by_key.get(key, [])
        return max(reversed(known), key=lambda each: each.model == self.model, default=None)

    def add(self, answer: Answer) -> None:
        self._by_key[answer.key].append(answer)
        if self._is_kept:
            with explaining(f"write {self._path}"):
                self._append(msgspec.json.encode(answer) + b"\n")

    def _append(self, data: bytes) -> None:
        with self._path.open("ab") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
