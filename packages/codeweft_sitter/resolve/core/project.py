"""The resolver's only view of the repository. Every read, hit or miss, is recorded as a key."""

import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, Protocol

from codeweft_model.expressions import Ref
from codeweft_model.facts import Facts, Namespace
from codeweft_sitter.extract import extract
from codeweft_sitter.language import FOLDER, Language, language_named, source_language
from codeweft_sitter.resolve.core.memo import Memory
from codeweft_sitter.resolve.core.source_file import Unit

# What a key can name in a file, besides one of its names.
OUTLINE = ""  # that it exists, its package, its wildcard imports, or what a manifest says
ALL_NAMES = "*"
# What a key can name, besides a file.
FOLDERS, OFFERS, OFFERED, ANYWHERE = "/folders", "/offers", "/offered", "/anywhere"


def key(where: str, name: str) -> int:
    """A collision only makes an edit re-resolve a file that it need not."""
    return zlib.crc32(f"{where}\0{name}".encode())


_recent_key = lru_cache(maxsize=4096)(key)


class Repository(Protocol):
    def has_file(self, path: str) -> bool: ...

    def has_folder(self, path: str) -> bool:
        """Whether it holds an indexed file, at any depth."""

    def facts(self, path: str) -> Facts: ...

    def offering(self, offer: str) -> Sequence[str]:
        """The files that made an offer, sorted."""

    def is_offered(self, offer: str) -> bool: ...


class Project:
    def __init__(self, repository: Repository, memory: Memory) -> None:
        self._repository = repository
        self.memory = memory
        self._units: dict[str, Unit] = {}

    def __len__(self) -> int:
        return len(self._units)

    def read(self, where: str, name: str) -> None:
        self.memory.reads.add(_recent_key(where, name))

    def has_file(self, path: str) -> bool:
        self.read(path, OUTLINE)
        return self._repository.has_file(path)

    def has_folder(self, path: str) -> bool:
        self.read(FOLDERS, path)
        return self._repository.has_folder(path)

    def offering(self, offer: str) -> Sequence[str]:
        self.read(OFFERS, offer)
        return self._repository.offering(offer)

    def is_offered(self, offer: str) -> bool:
        """Unlike `offering`, it changes only with the first and the last file that offers it."""
        self.read(OFFERED, offer)
        return self._repository.is_offered(offer)

    def manifest(self, path: str) -> dict[str, Any] | None:
        return self.unit(path).facts.manifest if self.has_file(path) else None

    def unit(self, path: str) -> Unit:
        if path not in self._units:
            facts = self._repository.facts(path)
            self._units[path] = Unit(path, facts, language_named(facts.language))
        return self._units[path]

    def entry(self, unit: Unit, namespace: int, name: str) -> Ref | None:
        self.read(unit.path, name)
        found = unit.facts.namespaces.get(namespace)
        return found.entries.get(name) if found else None

    def namespace(self, unit: Unit, namespace: int) -> Namespace:
        """For all but its entries, which `entry` and `names` read."""
        found = unit.facts.namespaces[namespace]
        self.read(unit.path, found.name)
        return found

    def names(self, unit: Unit, namespace: int) -> list[str]:
        self.read(unit.path, ALL_NAMES)
        return list(unit.facts.namespaces[namespace].entries)


def prelude(language: Language) -> Unit | None:
    return _prelude(language.prelude) if language.prelude else None


@cache
def _prelude(path: str) -> Unit:
    language = source_language(path)
    assert language, f"{path} is in no language we know"
    text = (FOLDER / path).read_text(encoding="utf-8")
    return Unit("", extract(path, text, language), language)
