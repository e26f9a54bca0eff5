"""Which server each language gets here, given the user's settings, flags and trust."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from codeweft.store.graph.rows import FileRow
from codeweft.workspace.user_config import is_trusted, server_commands, user_config
from codeweft_lsp.servers.discovery import Finder, Installed
from codeweft_lsp.servers.registry import LANGUAGES
from codeweft_lsp.servers.selection import Choice, Commands, Words, choose, parse_commands
from codeweft_lsp.servers.setup_context import Source
from codeweft_model.errors import CodeweftError, UsageError
from codeweft_sitter.language import languages

FIX = "; to fix it, "  # joins a failure and its remedy


class Servers(NamedTuple):
    finder: Finder
    commands: dict[str, Words]

    @classmethod
    def of(cls, root: Path, given: Commands) -> "Servers":
        try:
            configured = checked_commands(server_commands(root))
        except UsageError as error:
            raise CodeweftError(f"{user_config()} is not valid: {error}") from None
        return cls(Finder(root, is_trusted(root)), configured | checked_commands(given))

    def choice(self, language: str) -> Choice:
        return choose(language, self.finder, self.commands)


def sources_for(program: Installed, files: Mapping[str, FileRow]) -> dict[str, Source]:
    return {
        path: Source(file.language, file.package or "")
        for path, file in files.items()
        if file.family and file.language and file.language in program.server.languages
    }


def checked_commands(commands: Commands) -> dict[str, Words]:
    known = sorted({*LANGUAGES, *(language.name for language in languages())})
    for language in commands:
        if language not in known:
            raise UsageError(f"there is no language {language!r}; there are {', '.join(known)}")
    return parse_commands(commands)
