"""The resolver's only view of the repository. Every read, hit or miss, is recorded as a key."""

import zlib
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any, Protocol

from codeweft_model.expressions import OPAQUE, Ref
from codeweft_model.facts import Facts, Namespace
from codeweft_model.graph import Address
from codeweft_model.terms import Terms
from codeweft_sitter.language import Language, language_named
from codeweft_sitter.resolve.core.memo import MemoTable
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import Declaration
from codeweft_sitter.stubs import prelude_name, stub_facts

# What a key can name in a file, besides one of its names.
OUTLINE = ""  # its existence, package, wildcard imports or manifest data
ALL_NAMES = "*"
TERMS = "/terms"  # any edit to the file changes them
OUTER_TERMS = "/outer terms"  # its list of symbols, and the terms outside its functions
# What a key can name, besides a file.
FOLDERS, FILES_WITH_KEY, KEY_EXISTS, ANYWHERE = "/folders", "/offers", "/offered", "/anywhere"
ANY_FILE = "/any file"  # with a name: it changes whenever that name does in some file

_MAX_FILES_READ = 16


def terms_of(symbol: int) -> str:
    """What a key names for the terms that one symbol of a file owns or reaches."""
    return f"{TERMS} {symbol}"


def key(where: str, name: str) -> int:
    """Hash a dependency. A collision only causes a needless re-resolution."""
    return zlib.crc32(f"{where}\0{name}".encode())


_recent_key = lru_cache(maxsize=4096)(key)


class Repository(Protocol):
    def has_file(self, path: str) -> bool: ...

    def has_folder(self, path: str) -> bool:
        """Whether it holds an indexed file, at any depth."""

    def facts(self, path: str) -> Facts: ...

    def files_with_key(self, lookup_key: str) -> Sequence[str]:
        """The files that have a lookup key, sorted."""

    def has_key(self, lookup_key: str) -> bool: ...

    def stub(self, name: str) -> Facts | None:
        """A stub's facts, if they are stored."""


class Project:
    def __init__(self, repository: Repository, memo: MemoTable) -> None:
        self._repository = repository
        self.memo = memo
        self._files: dict[str, SourceFile] = {}
        self._stubs: dict[str, SourceFile] = {}

    def read(self, where: str, name: str) -> None:
        self.memo.reads.add(_recent_key(where, name))

    def merge_reads(self, paths: Collection[str], name: str) -> None:
        """Replace the current query's reads of a name in many files by one key."""
        if len(paths) > _MAX_FILES_READ:
            self.memo.reads -= {key(path, each) for path in paths for each in (name, OUTLINE)}
            self.read(ANY_FILE, name)

    def has_file(self, path: str) -> bool:
        self.read(path, OUTLINE)
        return self._repository.has_file(path)

    def has_folder(self, path: str) -> bool:
        self.read(FOLDERS, path)
        return self._repository.has_folder(path)

    def files_with_key(self, lookup_key: str) -> Sequence[str]:
        self.read(FILES_WITH_KEY, lookup_key)
        return self._repository.files_with_key(lookup_key)

    def has_key(self, lookup_key: str) -> bool:
        """Unlike `files_with_key`, this read is outdated only by the first or last such file."""
        self.read(KEY_EXISTS, lookup_key)
        return self._repository.has_key(lookup_key)

    def manifest(self, path: str) -> dict[str, Any] | None:
        return self.file(path).facts.manifest if self.has_file(path) else None

    def file(self, path: str) -> SourceFile:
        if path not in self._files:
            facts = self._repository.facts(path)
            self._files[path] = SourceFile(path, facts, language_named(facts.language))
        return self._files[path]

    def stub(self, name: str) -> SourceFile:
        if name not in self._stubs:
            facts = self._repository.stub(name) or stub_facts(name)
            self._stubs[name] = SourceFile("", facts, language_named(facts.language))
        return self._stubs[name]

    def prelude(self, language: Language) -> SourceFile | None:
        return self.stub(prelude_name(language)) if language.prelude else None

    def declaration(self, address: Address) -> Declaration:
        file = self.file(address.path)
        self.read(file.path, file.symbols[address.key].name)
        return Declaration(file, address.key, file.values.get(address.key, OPAQUE))

    def terms(self, file: SourceFile) -> Terms:
        self.read(file.path, TERMS)
        return file.terms

    def outer_terms(self, file: SourceFile) -> Terms:
        """For reading variables and decorators. Indexes and positions may change unnoticed."""
        self.read(file.path, OUTER_TERMS)
        return file.terms

    def entry(self, file: SourceFile, namespace: int, name: str) -> Ref | None:
        self.read(file.path, name)
        found = file.facts.namespaces.get(namespace)
        return found.entries.get(name) if found else None

    def namespace(self, file: SourceFile, namespace: int) -> Namespace:
        """Read a namespace's header. Use `entry` and `names` to read its entries."""
        found = file.facts.namespaces[namespace]
        self.read(file.path, found.name)
        return found

    def names(self, file: SourceFile, namespace: int) -> list[str]:
        self.read(file.path, ALL_NAMES)
        return list(file.facts.namespaces[namespace].entries)
