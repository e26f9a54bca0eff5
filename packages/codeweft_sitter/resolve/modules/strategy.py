"""The base class of import strategies, and their shared helpers."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from codeweft_model.expressions import ExpectedKind
from codeweft_model.facts import Facts
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.project import Project
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import Module, Value


class Command(NamedTuple):
    """A program that a manifest installs."""

    name: str
    written: str  # its target, as written in the manifest
    specifiers: Sequence[str]  # of the module that it runs, the likeliest first
    members: Sequence[str] = ()  # from there to the function
    is_program: bool = True  # a plugin is only named


class Strategy(ABC):
    folders_share_names = False  # the files of a folder see each other's top-level names

    default_export = ""

    @abstractmethod
    def locate(self, project: Project, language: Language, origin: str, specifier: str, /) -> Value:
        """Resolve an import to a repository module, to external, or to unknown."""

    def on_own_path(
        self, project: Project, file: SourceFile, specifier: str, usual: Value
    ) -> Value:
        """Resolve an import of a file that changes the import path. `usual` is from `locate`."""
        return usual

    def origin(self, path: str) -> str:
        """What `locate` needs to know of the file that imports."""
        return posixpath.dirname(path)

    def read_manifest(self, path: str, text: str) -> dict[str, Any]:
        """What a manifest says about modules, and nothing else, so other edits change no key."""
        return {}

    def commands(self, path: str, text: str) -> Iterator[Command]:
        """Of a manifest that `read_manifest` has accepted."""
        yield from ()

    @abstractmethod
    def lookup_keys(self, path: str, facts: Facts) -> Iterator[str]: ...

    def may_have_submodules(self, project: Project, module: Module) -> bool:
        """Whether `submodule` may find anything in a module that is a file."""
        return False

    def submodule(self, project: Project, module: Module, name: str) -> Value | None:
        return None

    def unimported(
        self, project: Project, file: SourceFile, name: str, wants: ExpectedKind
    ) -> Value | None:
        """What a name means without any import."""
        return None

    def project_of(self, project: Project, folder: str) -> str:
        """The folder within which a global import applies."""
        return ""

    def unit_of(self, project: Project, file: SourceFile) -> str | None:
        """The crate, assembly or target that a file is compiled into, if that is known."""
        return None

    def opened(self, project: Project, language: Language, root: str) -> list[str]:
        """The namespaces that a project's manifests import for all its files."""
        return []

    def reaches(self, project: Project, file: SourceFile, home: SourceFile) -> bool:
        """Where files share their names: whether one can see those of another."""
        return True

    def is_dependency(self, project: Project, file: SourceFile, space: str) -> bool:
        """Whether a type that a file declares belongs to an external package."""
        return False

    def names(self, specifier: str, name: str) -> bool:
        """Whether an external module, imported without an alias, is likely to have this name."""
        return False


def upward(folder: str) -> Iterator[str]:
    """A folder and those above it, ending with the root, which is empty."""
    while folder:
        yield folder
        folder = posixpath.dirname(folder)
    yield ""


def join(*parts: str) -> str:
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


def nearness(one: str, other: str) -> int:
    """How many folders two paths share, from the root."""
    return len(posixpath.commonprefix([one.split("/"), other.split("/")]))


def dig(data: Any, *keys: str) -> Any:
    """A value deep in parsed data of any shape, or None."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def written_paths(data: Any) -> list[str]:
    """Like `strings`, for paths, which people on Windows may write with backslashes."""
    return [path.replace("\\", "/") for path in strings(data)]


def strings(data: Any) -> list[str]:
    """Every string in parsed data of any shape, without the keys."""
    if isinstance(data, str):
        return [data]
    values = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return [text for value in values for text in strings(value)]
