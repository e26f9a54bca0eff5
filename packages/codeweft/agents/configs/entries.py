"""The kinds of entry that we add to a config file. Each can find, add and remove itself.

A method raises ValueError if the text is not of the form that it needs. The fields are stored in
the record of what `init` did, so they cannot change.
"""

import json
import re
import tomllib
import zlib
from typing import Any, Literal

from msgspec import Struct

from codeweft.agents.configs import jsonc

# An entry that the user has edited is neither replaced nor removed.
State = Literal["absent", "present", "outdated", "edited"]


class _Json(Struct, frozen=True, omit_defaults=True):
    keys: tuple[str, ...]
    value: Any

    @property
    def slot(self) -> object:
        """Two entries with the same slot are versions of one another."""
        return self.keys

    def state(self, text: str) -> State:
        root = jsonc.parse(text)
        node = root and self._find(root)
        if not node:
            return "absent"
        return "edited" if node.has_comments else _compare(node.value, self.value)

    def add(self, text: str) -> str:
        root, parent = self._parent(text)
        return jsonc.append(text, root, parent, self.keys[-1], self.value)

    def remove(self, text: str) -> str:
        root, parent = self._parent(text)
        node = self._find(root)
        return jsonc.delete(text, parent, node) if node else text

    def _find(self, root: jsonc.Node) -> jsonc.Node | None:
        return root.at(self.keys)

    def _holder(self) -> tuple[tuple[str, ...], type]:
        return self.keys[:-1], dict

    def _parent(self, text: str) -> tuple[jsonc.Node, jsonc.Node]:
        (keys, kind), root = self._holder(), jsonc.parse(text)
        parent = root and root.at(keys)
        if not (root and parent and isinstance(parent.value, kind)):
            name = ".".join(keys) or "the top level"
            raise ValueError(f"{name} is not {'an object' if kind is dict else 'a list'}")
        return root, parent

    def frames(self) -> list["Frame"]:
        keys, kind = self._holder()
        return [*(Frame(keys[:depth], {}) for depth in range(len(keys))), Frame(keys, kind())]


class Member(_Json, frozen=True, tag="member"):
    """A member of a JSON object."""

    def found(self, text: str) -> object:
        node = (root := jsonc.parse(text)) and self._find(root)
        return node and node.value

    def add(self, text: str) -> str:
        return super().add(self.remove(text))


class Item(_Json, frozen=True, tag="item"):
    """An item of a JSON list, known by some words in it."""

    mark: str

    @property
    def slot(self) -> object:
        return self.keys, self.mark

    def add(self, text: str) -> str:
        return jsonc.append(text, *self._parent(text), None, self.value)

    def _find(self, root: jsonc.Node) -> jsonc.Node | None:
        items = parent.children if (parent := root.at(self.keys)) else []
        return next((each for each in items if self.mark in json.dumps(each.value)), None)

    def _holder(self) -> tuple[tuple[str, ...], type]:
        return self.keys, list


class Frame(_Json, frozen=True, tag="frame"):
    """A container that other entries need: an object, list or version. Removed when unused."""

    def state(self, text: str) -> State:
        return "absent" if super().state(text) == "absent" else "present"

    def add(self, text: str) -> str:
        return super().add(text) if self.keys else _appended(text, "{}\n", gap=False)

    def remove(self, text: str) -> str:
        if super().state(text) != "present":
            return text
        root, parent = self._parent(text)
        if not self.keys:
            return _without(text, root.start, root.end)
        return text if self.value and len(parent.children) > 1 else super().remove(text)


class Table(Struct, frozen=True, tag="table"):
    """A TOML table of strings and lists of strings, within another."""

    keys: tuple[str, str]
    value: dict[str, Any]

    @property
    def slot(self) -> object:
        return self.keys

    def found(self, text: str) -> object:
        outer = tomllib.loads(text).get(self.keys[0], {})
        if not isinstance(outer, dict):
            raise ValueError(f"{self.keys[0]} is not a table")
        return outer.get(self.keys[1])

    def state(self, text: str) -> State:
        found = self.found(text)
        return "absent" if found is None else _compare(found, self.value)

    def add(self, text: str) -> str:
        text = text if self.found(text) is None else self.remove(text)
        try:
            tomllib.loads(added := _appended(text, self._text()))
        except ValueError:  # the outer table is inline, and so closed to later lines
            import tomlkit

            document: Any = tomlkit.parse(text)
            document[self.keys[0]][self.keys[1]] = self.value
            tomllib.loads(added := document.as_string())
        return added

    def remove(self, text: str) -> str:
        lines = r"\r?\n".join(map(re.escape, self._text().splitlines()))
        if found := re.search(f"(?m)^{lines}", text):
            return _without(text, *found.span())
        import tomlkit

        document: Any = tomlkit.parse(text)
        del document[self.keys[0]][self.keys[1]]
        return str(document.as_string())

    def _text(self) -> str:
        pairs = (f"{key} = {json.dumps(value)}\n" for key, value in self.value.items())
        return f"[{'.'.join(self.keys)}]\n{''.join(pairs)}"


class Section(Struct, frozen=True, omit_defaults=True, tag="section"):
    """Lines between two comments. The first holds a checksum, which tells old from edited."""

    body: str
    head: str = ""  # what a file must start with, if the section is all of it
    comment: str = "<!-- {} -->"

    @property
    def slot(self) -> object:
        return "section"

    def state(self, text: str) -> State:
        if not (found := self._find(text)):
            return "absent"
        if found["sum"] != _checksum(found["body"]):
            return "edited"
        return "present" if found["sum"] == _checksum(self.body) else "outdated"

    def add(self, text: str) -> str:
        begin, end = self._fence(f"begin {_checksum(self.body)}"), self._fence("end")
        section = f"{begin}\n{self.body.strip()}\n{end}"
        if found := self._find(text):
            section = section.replace("\n", jsonc.newline_of(text))
            return text[: found.start()] + section + text[found.end() :]
        return _appended(text if text.strip() else self.head or text, f"{section}\n")

    def remove(self, text: str) -> str:
        rest = _without(text, *found.span()) if (found := self._find(text)) else text
        return "" if self.head and rest.split() == self.head.split() else rest

    def _fence(self, words: str) -> str:
        return self.comment.replace("{}", f"codeweft:{words}")

    def _find(self, text: str) -> re.Match[str] | None:
        begin = re.escape(self._fence("begin SUM")).replace("SUM", "(?P<sum>[0-9a-f]+)")
        found = re.search(f"(?ms)^{begin}(?P<body>.*?){re.escape(self._fence('end'))}", text)
        if not found and re.search(f"(?m)^{begin}", text):
            raise ValueError(f"the line {self._fence('end')} is missing")
        return found


Entry = Member | Item | Frame | Table | Section


def framed(entry: Entry) -> list[Entry]:
    """The entry, preceded by the frames that it needs."""
    return [*entry.frames(), entry] if isinstance(entry, _Json) else [entry]


def _compare(found: object, ours: object) -> State:
    """A server's entry that only lacks some of our options is from an earlier release."""
    if found == ours:
        return "present"
    if isinstance(found, dict) and isinstance(ours, dict) and "args" in found:
        return "outdated" if found.items() <= ours.items() else "edited"
    return "edited"


def _checksum(body: str) -> str:
    """It ignores whitespace, which formatters and git change."""
    return f"{zlib.crc32(''.join(body.split()).encode('utf-8', 'replace')):08x}"


def _appended(text: str, lines: str, gap: bool = True) -> str:
    breaks = (bool(text) and not text.endswith("\n")) + (gap and bool(text.strip()))
    return text + ("\n" * breaks + lines).replace("\n", jsonc.newline_of(text))


def _without(text: str, start: int, end: int) -> str:
    """With its line break, and the blank line that `_appended` put before it."""
    before, after = text[:start], re.sub(r"\A\r?\n", "", text[end:])
    if after[:1] in ("", "\r", "\n"):
        before = re.sub(r"(?<=\n)\r?\n\Z", "", before)
    return before + after
