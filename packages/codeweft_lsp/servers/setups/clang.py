import json
import os
import posixpath
import re
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from codeweft_lsp.servers.setup_context import Scope, read_manifest
from codeweft_lsp.servers.setups import compilation
from codeweft_lsp.servers.spec import Setup, SharedBuffer

_BUILD_FILES = ("CMakeLists.txt", "Makefile", "meson.build", "configure.ac", "BUILD", "BUILD.bazel")
_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".inc")
_DIALECTS = {"c": ("-xc",), "cpp": ("-xc++", "-std=gnu++20")}
_BUFFER = ".codeweft-buffer.cc"
_MIN_SHARING = 3  # files in a folder, for a shared buffer to repay its larger prefix
_STANDARD_INCLUDE = re.compile(r"^#\s*include\s*<([a-z_]+)>", re.MULTILINE)
_MAX_FOLDERS = 200  # each #include is looked for in all of them
_INCLUDE = re.compile(
    r"""(#\s*include|__has_include\s*\()\s*["<]((?:\w[\w.+-]*/)*\w[\w.+-]*)[">]"""
)
# The compiler's headers use #include_next, which would pick up an empty stub.
_STANDARD = re.compile(r"\w+|(std\w+|float|inttypes|limits|tgmath|unwind|intrin|vadefs)\.h")


def clangd(scope: Scope) -> Setup:
    # The background index would be written beside the compilation database.
    arguments = ["--background-index=false", "--clang-tidy=false", "--log=error"]
    described = {
        folder
        for folder in scope.folders()
        if any(os.path.isfile(folder / name) for name in compilation.NAMES)
    }
    if not scope.is_trusted:
        arguments.append("--enable-config=false")  # .clangd can turn that index on again
    if not scope.is_trusted or any(map(compilation.has_relative_folders, described)):
        # The innermost first, since clangd takes a file's first entry.
        found = {each: compilation.entries(scope, each) for each in sorted(described, reverse=True)}
        described = {folder for folder in found if found[folder]}
        merged = [entry for entries in found.values() for entry in entries]
        copy = scope.write("database/compile_commands.json", json.dumps(merged, ensure_ascii=False))
        arguments.append(f"--compile-commands-dir={copy.parent}")
    commands, flags = {}, _Flags(scope)
    languages = {
        path: source.language
        for path, source in scope.sources.items()
        if described.isdisjoint((scope.root / path).parents)
    }
    buffers = _buffers(scope, [path for path, language in languages.items() if language == "cpp"])
    for path, language in (languages | {each.path: "cpp" for each in buffers.values()}).items():
        file = scope.root / path
        command = ["clang", *_DIALECTS[language], flags.of(file), str(file)]
        commands[str(file)] = {
            "workingDirectory": str(scope.scratch),
            "compilationCommand": command,
        }
    options = {"compilationDatabaseChanges": commands}
    # Otherwise it reads a header from the disk, even if the header is open with other text.
    arguments = [*arguments, "--use-dirty-headers"] if scope.checks else arguments
    return Setup(arguments=arguments, options=options, buffers=buffers)


def _buffers(scope: Scope, paths: list[str]) -> dict[str, SharedBuffer]:
    """Most of clangd's time goes to the standard headers, so a folder's files share one parse."""
    headers, sharing = defaultdict[str, set[str]](set), defaultdict[str, list[str]](list)
    for path in paths:
        folder, text = posixpath.dirname(path), read_manifest(scope.root / path)
        headers[folder].update(_STANDARD_INCLUDE.findall(text))
        if "pragma once" not in text:  # under another path, such a header may be read twice
            sharing[folder].append(path)
    found: dict[str, SharedBuffer] = {}
    for folder, files in sharing.items():
        if len(files) >= _MIN_SHARING and headers[folder]:
            includes = "".join(
                f"#if __has_include(<{name}>)\n#include <{name}>\n#endif\n"
                for name in sorted(headers[folder])
            )
            # The semicolon ends the preamble, which clangd keeps while its text stays the same.
            buffer = SharedBuffer(posixpath.join(folder, _BUFFER), f"{includes};\n")
            found |= dict.fromkeys(files, buffer)
    return found


class _Flags:
    """Where to look for headers when no database says: in a file's own project first."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._projects = dict.fromkeys(scope.projects(*_BUILD_FILES), "")
        holding = {posixpath.dirname(p) for p in scope.sources if p.endswith(_HEADERS)}
        public = [folder for folder in scope.folders() if folder.name == "include"]
        self._others = [*public, *(scope.root / folder for folder in sorted(holding))]

    def of(self, file: Path) -> str:
        """The `@file` argument for the flags that a project's files share."""
        around = [folder for folder in file.parents if folder in self._projects]
        if not self._projects[around[0]]:
            own = [project / name for project in around for name in ("", "include", "src")]
            nearest = sorted(self._others, key=lambda folder: not folder.is_relative_to(around[0]))
            flags = [f"-I{folder}" for folder in own if os.path.isdir(folder)]
            # Search these after the system folders, or a project's time.h would hide the real one.
            flags += (f"-idirafter{folder}" for folder in nearest[:_MAX_FOLDERS])
            flags.append(f"-idirafter{self._stub_headers}")
            text = "\n".join(json.dumps(flag, ensure_ascii=False) for flag in flags)
            name = f"flags/{around[0].relative_to(self._scope.root)}/.flags"
            self._projects[around[0]] = f"@{self._scope.write(name, text)}"
        return self._projects[around[0]]

    @cached_property
    def _stub_headers(self) -> Path:
        """Write empty stub headers: clang instantiates no template after a missing header."""
        scope = self._scope
        has_templates = any(source.language == "cpp" for source in scope.sources.values())
        texts = (read_manifest(scope.root / path) for path in scope.sources if has_templates)
        found = {pair for text in texts for pair in _INCLUDE.findall(text)}
        tested = {name for how, name in found if not how.startswith("#")}
        for name in {name for _, name in found if not _STANDARD.fullmatch(name)} - tested:
            with suppress(OSError):
                scope.write(f"absent/{name}", "")
        return scope.scratch / "absent"
