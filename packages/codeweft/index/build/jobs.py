"""The parallel steps of a refresh. They run the same in a worker and in this process."""

import gc
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from codeweft.index.build.lsp_anchors import link_with
from codeweft.store.facts import FactsReader, encode_facts
from codeweft.store.graph.lsp_results import FileResults
from codeweft.store.graph.rows import (
    FileRow,
    Relations,
    declarations,
    endpoint_rows,
    relations,
)
from codeweft.store.graph.schema import TEXT
from codeweft.store.graph.table import Rows
from codeweft.store.graph.text_rows import plain_rows
from codeweft.workspace.discovery.plain_text import MAX_TEXT_BYTES
from codeweft.workspace.files.reading import decode, digest, first_line_of, read_bytes
from codeweft_model.errors import CodeweftError, DamagedCacheError, UnindexableError
from codeweft_model.facts import Facts, FileRole
from codeweft_sitter.language import Language, manifest_language, role_of, source_language
from codeweft_sitter.resolve.modules import lookup_keys
from codeweft_sitter.resolve.modules.manifests import manifest_facts
from codeweft_sitter.resolve.resolver import Resolver
from codeweft_sitter.resources import is_resource, resource_endpoints
from codeweft_sitter.stubs import stub_facts

# A resolver that has read this many bytes of facts is replaced, which changes no answer.
_MAX_LOADED = 14_000_000

_MANIFEST_HEAD = 4096  # bytes


class Extracted(Struct):
    file: FileRow
    is_unchanged: bool = False
    facts: bytes | None = None
    offers: list[str] = []
    rows: Rows = {}


class Sources(Struct):
    root: Path
    facts: Path | None  # the database, unless it is new
    are_few: bool


class Linked(Struct):
    rows: Relations
    problem: str | None = None
    server: str | None = None  # whose answers are in the rows
    stubs: dict[str, bytes] = {}  # the facts of those that had to be extracted


class Catalog(Struct):
    """The files that have facts, and the database that stores them."""

    facts: Path
    digests: dict[str, str]
    numbers: dict[str, int]
    answers: dict[int, FileResults] = {}  # for the files that are to be linked

    @classmethod
    def of(cls, facts: Path, files: Mapping[str, FileRow]) -> "Catalog":
        known = [file for file in files.values() if file.has_facts]
        return cls(facts, {f.path: f.digest or "" for f in known}, {f.path: f.id for f in known})


class Extracting:
    def __init__(self, sources: Sources, previous: object = None) -> None:
        self._root = sources.root
        self._are_few = sources.are_few
        self._reader = FactsReader(sources.facts, {}) if sources.facts else None

    def close(self) -> None:
        if self._reader:
            self._reader.close()

    def run(self, file: FileRow) -> Extracted:
        """`file` has the digest that the index holds, if any."""
        try:
            data = read_bytes(self._root, file.path)
        except UnindexableError as error:
            return self.failed(file, str(error))
        known, file = file.digest, replace(file, digest=digest(data))
        if file.digest == known:
            return Extracted(file, is_unchanged=True)
        if not (_has_grammar(file.path, first_line_of(data)) or _is_manifest(file.path, data)):
            file = replace(file, role=TEXT)
            return _as_resource(file, data) if len(data) <= MAX_TEXT_BYTES else Extracted(file)
        try:
            return self._extracted(file, decode(data))
        except UnindexableError as error:
            return _as_text(replace(file, skipped=str(error)), data)
        except DamagedCacheError:
            raise
        except Exception as error:  # one bad file never stops a build
            return _as_text(replace(file, skipped=internal_error("read", error)), data)
        finally:
            if not self._are_few:
                gc.collect(0)  # free this file's garbage while it is still in the CPU cache

    @staticmethod
    def failed(file: FileRow, reason: str) -> Extracted:
        if not _has_grammar(file.path):
            return Extracted(replace(file, digest=None, role=TEXT))
        return Extracted(replace(file, digest=None, skipped=reason))

    def _extracted(self, file: FileRow, text: str) -> Extracted:
        path, rows = file.path, Rows()
        if language := source_language(path, text):
            role = role_of(path, text, language)
            stored = self._reader and self._reader.stored(path, file.digest or "")
            facts = stored or self._source_facts(path, text, language, role)
            file = replace(file, family=language.family, role=role, has_errors=facts.has_errors)
            rows = declarations(file.id, path, facts.symbols, text)
        elif language := manifest_language(path, text):
            facts = manifest_facts(path, text, language)
            if facts.symbols:  # its commands
                file = replace(file, family="manifest", role=facts.role)
                rows = declarations(file.id, path, facts.symbols, "")
            rows |= plain_rows(file.id, text)
        else:
            raise UnindexableError("its first line no longer names an interpreter")
        package = facts.package or (facts.manifest or {}).get("name") or None
        file = replace(
            file, language=language.name if file.role != "manifest" else "manifest", package=package
        )
        return Extracted(file, False, encode_facts(facts), list(lookup_keys(path, facts)), rows)

    def _source_facts(self, path: str, text: str, language: Language, role: FileRole) -> Facts:
        from codeweft_sitter.extract import extract

        facts = extract(path, text, language, role, self._are_few)
        if (built := manifest_language(path)) and built is not language:
            facts.manifest = manifest_facts(path, text, built).manifest  # a build script
        return facts


def _has_grammar(path: str, first_line: str = "") -> bool:
    return bool(source_language(path, first_line) or manifest_language(path))


def _is_manifest(path: str, data: bytes) -> bool:
    """A manifest that may have any name is known by how it starts."""
    return bool(manifest_language(path, data[:_MANIFEST_HEAD].decode("utf-8", "replace")))


def _as_text(file: FileRow, data: bytes) -> Extracted:
    """A file that is not parsed can still be searched, unless it is binary."""
    with suppress(UnindexableError):
        return Extracted(file, rows=plain_rows(file.id, decode(data)))
    return Extracted(file)


def _as_resource(file: FileRow, data: bytes) -> Extracted:
    """Plain text also has endpoints, if it is a schema, a config file or a template."""
    found = _as_text(file, data)
    if found.rows and is_resource(file.path):
        found.rows |= endpoint_rows(file.id, resource_endpoints(file.path, decode(data)))
    return found


class Linking:
    def __init__(self, catalog: Catalog, previous: object = None) -> None:
        self._numbers = catalog.numbers
        self._answers = catalog.answers
        self._reader = FactsReader(catalog.facts, catalog.digests)
        self._resolver = Resolver(self._reader)

    def close(self) -> None:
        self._reader.close()

    def facts(self, path: str) -> Facts:
        return self._resolver.project.file(path).facts

    def is_full(self) -> bool:
        return self._reader.bytes_read > _MAX_LOADED

    def resolver(self) -> Resolver:
        """The current resolver. Call this for each file, since it is replaced to bound memory."""
        if self.is_full():
            self._reader.bytes_read = 0
            self._resolver.release()
            self._resolver = Resolver(self._reader)
            gc.collect()
        return self._resolver

    def run(self, file: FileRow, results: FileResults | None = None) -> Linked:
        results = results or self._answers.get(file.id)
        try:
            links = link_with(self.resolver(), file.path, results.declarations if results else {})
        except CodeweftError:
            raise
        except Exception as error:
            return self.failed(file, internal_error("resolved", error))
        common = self._resolver.project.file(file.path).language.common_methods
        missing, self._reader.missing_stubs = self._reader.missing_stubs, set()
        return Linked(
            relations(file.id, links, self._numbers, common),
            None,
            results.terms.server if results else None,
            {name: encode_facts(stub_facts(name)) for name in missing},
        )

    @staticmethod
    def failed(file: FileRow, reason: str) -> Linked:
        return Linked(Relations(file.id), reason)


def internal_error(verb: str, error: Exception) -> str:
    return f"could not be {verb}, because of a bug in codeweft ({error!r:.200})"
