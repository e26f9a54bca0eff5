"""The prototypes and definitions of one name, and which of them may belong together."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence

from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import Declaration

_MAX_COMPARED = 8  # among more programs than this, each sees only its own declarations


class Namesakes:
    """A folder with both a header and a body for the name counts as a program."""

    def __init__(self, every: Sequence[Declaration]) -> None:
        self._every = every
        self.has_prototype = any(each.symbol.prototype for each in every)
        self._shared = [at for at, each in enumerate(every) if not each.symbol.local]
        shared = [every[at] for at in self._shared]
        programs = {folder_of(each) for each in shared if is_in_header(each)}
        programs &= {folder_of(each) for each in shared if not each.symbol.prototype}
        self._in_file: dict[SourceFile, list[int]] = defaultdict(list)
        for at, each in enumerate(every):
            self._in_file[each.file].append(at)
        self._in_program: dict[str | None, list[int]] = defaultdict(list)
        for at in self._shared if len(programs) > _MAX_COMPARED else ():
            folder = folder_of(every[at])
            self._in_program[folder if folder in programs else None].append(at)

    def seen_by(self, own: Declaration) -> list[Declaration]:
        others: list[int] = [] if own.symbol.local else self._shared
        if others and (program := self._in_program.get(folder_of(own))):
            others = program + self._in_program[None]
        return [self._every[at] for at in sorted({*self._in_file[own.file], *others})]


def folder_of(declaration: Declaration) -> str:
    return posixpath.dirname(declaration.file.path)


def is_in_header(declaration: Declaration) -> bool:
    """Whether it is a prototype in a header."""
    file = declaration.file
    return declaration.symbol.prototype and file.path.endswith(file.language.headers)
