"""What a module strategy is, and the offers that the resolver itself looks for."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from codeweft_model.facts import Facts
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.project import Project
from codeweft_sitter.resolve.values import Module, Value


class Strategy(ABC):
    default_export = ""

    @abstractmethod
    def locate(self, project: Project, language: Language, folder: str, specifier: str) -> Value:
        """The module that a file in `folder` means: one of ours, external, or unknown."""

    @abstractmethod
    def read_manifest(self, path: str, text: str) -> dict[str, Any]:
        """What a manifest says about modules, and nothing else, so other edits change no key."""

    @abstractmethod
    def offers(self, path: str, facts: Facts) -> Iterator[str]: ...

    def submodule(self, project: Project, module: Module, name: str) -> Module | None:
        return None

    def package(self, path: str, facts: Facts) -> str | None:
        """The package whose files share their top-level names with this one, if any."""
        return self.package_in(posixpath.dirname(path), facts.package) if facts.package else None

    def package_in(self, folder: str, name: str) -> str:
        return f"{folder}:{name}"

    def names(self, specifier: str, name: str) -> bool:
        """Whether an external module, imported without a name, is likely to call itself this."""
        return False


def name_offer(package: str, name: str) -> str:
    return f"name {package} {name}"


def extension_offer(package: str, type_name: str) -> str:
    return f"extension {package} {type_name}"


def interface_offer(first_method: str) -> str:
    return f"interface {first_method}"


def upward(folder: str) -> Iterator[str]:
    """A folder and those above it, ending with the root, which is empty."""
    while folder:
        yield folder
        folder = posixpath.dirname(folder)
    yield ""


def join(*parts: str) -> str:
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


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
