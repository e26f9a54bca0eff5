"""Which servers to try for a language: the user's choice, or else the best that are installed."""

import os
import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from codeweft_lsp.servers.discovery import Finder, Installed
from codeweft_lsp.servers.registry import LANGUAGES, SERVERS
from codeweft_lsp.servers.spec import Server
from codeweft_model.errors import UsageError

Commands = Mapping[str, str | Sequence[str]]
Words = tuple[str, ...]

_OFF = ("off",)
_VERSION_AND_SUFFIX = re.compile(r"(-\d+)?(\.(exe|cmd|bat))?$", re.IGNORECASE)
_TRUST = "If you trust this repository, run `codeweft build --lsp --trust`"


class Choice(NamedTuple):
    state: Literal["found", "missing", "waiting for trust", "off"]
    server: Server | None = None
    """The one that will be tried first, or that would be."""
    programs: tuple[Installed, ...] = ()
    """Best first."""
    is_users: bool = False
    problem: str = ""


def parse_commands(commands: Commands) -> dict[str, Words]:
    """Parse the user's commands, by language.

    A command for C also covers C++, and so on, unless overridden.
    """
    parsed = {language: _words(language, command) for language, command in commands.items()}
    shared = {
        sibling: words
        for language, words in reversed(parsed.items())
        for sibling in (_rows(language)[0].languages if language in LANGUAGES else ())
    }
    return shared | parsed


def choose(language: str, finder: Finder, commands: Mapping[str, Words]) -> Choice:
    if words := commands.get(language):
        return Choice("off") if words == _OFF else _users_choice(language, words, finder)
    if not (rows := _rows(language)):
        return Choice("off")
    programs = finder.installed(language)
    if allowed := tuple(each for each in programs if finder.is_trusted or not each.server.unsafe):
        return Choice("found", allowed[0].server, allowed)
    if programs:
        return _waiting(programs[0].server, programs[0].server.unsafe)
    # Only running a `tsc` would show whether it is a server.
    if own := next((row for row in rows if not row.minimum_version and finder.supplied(row)), None):
        return _waiting(own, "is inside the repository")
    return Choice("missing", rows[0])


def _rows(language: str) -> list[Server]:
    return [row for row in SERVERS if language in row.languages]


def _words(language: str, command: str | Sequence[str]) -> Words:
    words = command
    if isinstance(command, str):
        try:
            words = shlex.split(command.replace("\\", "/") if sys.platform == "win32" else command)
        except ValueError as error:
            raise UsageError(f"the command for {language} is not valid: {error}") from None
    if not (words and words[0]) or any("\0" in word for word in words):
        raise UsageError(f"the server for {language} needs a command, or `off`")
    return (os.path.expanduser(words[0]), *words[1:])


def _users_choice(language: str, words: Words, finder: Finder) -> Choice:
    server, words = _recognised(language, words)
    executable = next(finder.executables(words[0]), None)
    if not executable:
        if any(Finder(finder.root, is_trusted=True).executables(words[0])):
            return _waiting(server, "is inside the repository")
        problem = f"{words[0]}, the server chosen for {language}, was not found"
        return Choice("missing", server, is_users=True, problem=problem)
    if server.unsafe and not finder.is_trusted:
        return _waiting(server, server.unsafe)
    companion = finder.companion(server, executable)
    if server.companion and not companion:
        problem = f"{server.name} needs a {server.companion} in a folder above {executable}"
        return Choice("missing", server, is_users=True, problem=problem)
    arguments = (*words[1:], *(word for word in server.arguments if word not in words))
    return Choice("found", server, (Installed(server, executable, arguments, companion),), True)


def _recognised(language: str, words: Words) -> tuple[Server, Words]:
    """The registry entry for a known program, even behind a launcher such as `uvx`."""
    for row in SERVERS:
        if (words[0], language in row.languages) == (row.name, True):
            return row, (row.program, *words[1:])
    for word in words:
        program = _VERSION_AND_SUFFIX.sub("", Path(word).name)
        if known := next((row for row in _rows(language) if row.program == program), None):
            return known, words
    name = Path(words[0]).name
    return Server(name=name, languages=(language,), install="", program=name, is_tried=False), words


def _waiting(server: Server, reason: str) -> Choice:
    return Choice("waiting for trust", server, problem=f"{server.name} {reason}. {_TRUST}")
