"""A repository's compilation databases, with only the flags that say how to read the code.

Others can make clangd write wherever the repository likes, as `-fmodules-cache-path` does.
"""

import json
import os
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

from codeweft_lsp.servers.setup_context import Scope, read_manifest

_FLAGS_FILE = "compile_flags.txt"
NAMES = ("compile_commands.json", "build/compile_commands.json", _FLAGS_FILE)

_MAX_DATABASE_BYTES = 1 << 28
_WORD = re.compile(r"""(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+""")
_RELATIVE_FOLDER = re.compile(r'"directory"\s*:\s*"(?![/\\]|\w:)')
_WITH_OPERAND = re.compile(
    r"-[IDUFx]|-i(system|quote|dirafter|nclude|macros|sysroot|framework)|--sysroot|-target|-arch"
)
_ALONE = re.compile(
    r"""-[IDUFOx].+ | -i(system|quote|dirafter|sysroot|framework).+ | -nostdinc.* | -pthread
    | --?(std|stdlib|target|sysroot|driver-mode)=.+ | -m(arch|cpu)=.+
    | -[fm](?!llvm|.*module)[\w+-]+
    | [-/](std:|FI|imsvc|external:I).+ | /[IDU].+""",
    re.VERBOSE,
)


class Entry(TypedDict):
    directory: str
    file: str
    arguments: list[str]


def entries(scope: Scope, folder: Path) -> list[Entry]:
    """The entries of the first database in `folder` that describes files of this tree."""
    for name in NAMES:
        path = Path(os.path.realpath(folder / name))  # often a link into the build folder
        if path.is_relative_to(scope.root) and (text := read_manifest(path, _MAX_DATABASE_BYTES)):
            is_flags, bases = name == _FLAGS_FILE, (path.parent, folder)
            found = _for_all(scope, folder, text) if is_flags else _listed(scope, bases, text)
            if listed := list(found):
                return listed
    return []


def has_relative_folders(folder: Path) -> bool:
    """Whether a database in `folder` has any. Clangd cannot use such entries."""
    paths = (Path(os.path.realpath(folder / name)) for name in NAMES)
    return any(_RELATIVE_FOLDER.search(read_manifest(p, _MAX_DATABASE_BYTES)) for p in paths)


def _for_all(scope: Scope, folder: Path, flags: str) -> Iterator[Entry]:
    for path in scope.sources:
        if (file := scope.root / path).is_relative_to(folder):
            yield _entry(str(folder), str(file), ["clang", *map(str.strip, flags.splitlines())])


def _listed(scope: Scope, bases: tuple[Path, ...], text: str) -> Iterator[Entry]:
    """A relative folder starts at the first of `bases` from which it leads to the file."""
    with suppress(ValueError, TypeError, RecursionError):
        for item in json.loads(text):
            match item:
                case {"directory": str(written), "file": str(name)}:
                    folders = [os.path.normpath(base / written) for base in bases]
                    holding = (f for f in folders if os.path.isfile(os.path.join(f, name)))
                    folder = next(holding, folders[0])
                    words = item.get("arguments") or _words(str(item.get("command", "")))
                    file = os.path.realpath(os.path.join(folder, name))
                    if words and Path(file).is_relative_to(scope.root):
                        yield _entry(folder, file, list(map(str, words)))


def _entry(folder: str, file: str, command: list[str]) -> Entry:
    # The compiler is not run, but its name tells the language and the target.
    kept, words = command[:1], _expanded(folder, command[1:])
    for word in words:
        if _WITH_OPERAND.fullmatch(word):
            operand = next(words, "")
            kept += [word, operand] if operand[:1] not in ("", "@") else []
        elif _ALONE.fullmatch(word):
            kept.append(word)
    return Entry(directory=folder, file=file, arguments=[*kept, "--", file])


def _expanded(folder: str, words: list[str]) -> Iterator[str]:
    for word in words:
        if word.startswith("@"):
            yield from _words(read_manifest(Path(folder, word[1:])))
        elif word != "-Xclang":  # as CMake passes on a precompiled header's -include
            yield word


def _words(command: str) -> list[str]:
    """Split a command into words. shlex alone takes minutes on a large database."""
    if sys.platform == "win32":
        command = re.sub(r'\\(?!")', "/", command)
    return [
        "".join(shlex.split(word)) if set(word) & set("\"'\\") else word
        for word in _WORD.findall(command)
    ]
