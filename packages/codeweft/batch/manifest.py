"""A manifest: one path or git URL a line, each with an optional revision."""

import os
import re
from pathlib import Path

from msgspec import Struct

_FIELD = re.compile(r""""([^"]*)"|'([^']*)'|(\S+)""")
_COMMENT = re.compile(r"(^|\s)#.*")
_URL = re.compile(r"([a-zA-Z][\w+.-]*)://(?:[^/@]*@)?([^/]*)")
_SSH = re.compile(r"(?:[\w.-]+@)?(\w[\w.-]+):(?!:)")  # one letter is a drive
_SCHEMES = ("https", "http", "ssh", "git", "file")
_REVISION = re.compile(r"\w[^\0-\x20\x7f:*?\[\\]*")
_SECRET = re.compile(r"(?<=://)(?!git@)[^/\s]*@")
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # on Windows
_MAX_NAME = 60  # characters, of up to four bytes each


class Entry(Struct, frozen=True):
    line: int
    source: str  # a URL, or an absolute path
    revision: str = ""
    is_url: bool = False
    problem: str = ""
    name: str = ""  # of its snapshot, without the suffix

    @property
    def project(self) -> str:
        """The repository's own name."""
        return safe_name(self.parts[-1])

    @property
    def parts(self) -> list[str]:
        path = re.sub(r"[/\\]?\.git[/\\]*$", "", without_secrets(self.source))
        return ["", "", *filter(None, re.split(r"[/\\:]", path))]


def without_secrets(text: str) -> str:
    """A URL may hold a password or a token."""
    return _SECRET.sub("", text)


def entries(text: str, folder: Path) -> list[Entry]:
    """A relative path starts at `folder`, or else at the working folder. Repeats count once."""
    found: dict[tuple[str, str, str], Entry] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if entry := _entry(number, line.strip(" \t\ufeff\xa0"), folder):
            found.setdefault((entry.source, entry.revision, entry.problem), entry)
    return list(found.values())


def _entry(number: int, line: str, folder: Path) -> Entry | None:
    if not (fields := _fields(line, folder)):
        return None
    source, revision = fields[0], " ".join(fields[1:])
    path, url = _folder_at(source, folder), _URL.match(source) or _SSH.match(source)
    problem = ""
    if source.startswith("-") or (url and url.groups()[-1].startswith("-")):
        problem = "no path or host may start with a dash; write a path as ./-name"
    elif "://" in source and not (url and url[1] in _SCHEMES):
        problem = f"a URL must start with one of {', '.join(f'{each}://' for each in _SCHEMES)}"
    elif not (path or url):
        problem = "it is neither a folder nor a git URL"
        path = os.path.abspath(os.path.join(os.path.realpath(folder), os.path.expanduser(source)))
    elif len(fields) > 2:
        problem = "a line takes a path or a URL, and one revision; quote a path that has spaces"
    elif revision and not _REVISION.fullmatch(revision):
        problem = f"{revision} is not a branch, tag or commit"
    return Entry(number, path or source, revision, not path, problem)


def _fields(line: str, folder: Path) -> list[str]:
    """The path of a folder that exists needs no quotes."""
    bare = _COMMENT.sub("", line).rstrip()
    if not bare:
        return []
    for fields in ([line], [bare], bare.rsplit(None, 1)):
        if _folder_at(fields[0], folder):
            return fields
    fields = []
    for found in _FIELD.finditer(line):
        if found[0].startswith("#"):
            break
        fields.append("".join(found.groups("")))
    return fields


def _folder_at(path: str, folder: Path) -> str | None:
    places = (os.path.join(start, os.path.expanduser(path)) for start in (folder, ""))
    return next((os.path.realpath(each) for each in places if path and os.path.isdir(each)), None)


def safe_name(name: str) -> str:
    kept = re.sub(r"[^\w.+-]+", "-", name).strip(".-")[:_MAX_NAME] or "repository"
    return f"_{kept}" if _RESERVED.match(kept) else kept
