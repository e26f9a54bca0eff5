"""Which language server results an edit may have invalidated.

A server follows types where we cannot, so invalidation works by name. A name is tainted if the edit
changed its meaning, or if its declaration's type or value mentions a tainted name. A declaration's
results are dropped if it was edited or mentions a tainted name.
"""

import posixpath
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from codeweft.index.build.lsp_anchors import Anchors, text_digest
from codeweft.store.facts import FactsReader
from codeweft.store.graph.lsp_results import DeclarationResults
from codeweft.store.graph.rows import FileRow
from codeweft.store.graph.writer import Writer
from codeweft.workspace.files.reading import decode, digest, read_bytes
from codeweft_model.errors import UnindexableError
from codeweft_sitter.language import PROSE, manifest_language, source_language
from codeweft_sitter.resolve.core.affected_names import tainted_names, tainted_sites
from codeweft_sitter.resolve.core.project import ANYWHERE, OUTLINE, key
from codeweft_sitter.resolve.invalidation import Changes

_Names = dict[str, set[str]]  # by file


class LspInvalidator:
    def __init__(
        self, root: Path, writer: Writer, files: Mapping[str, FileRow], facts: FactsReader
    ) -> None:
        self._root = root
        self._writer = writer
        self._files = files
        self._facts = cache(facts.facts)
        self._reads = cache(lambda: list(writer.reads()))
        self._tainted: _Names = defaultdict(set)

    def drop(self, changes: Changes, stale: set[str]) -> set[str]:
        """Drop the invalid results. Return the files whose edges used any of them."""
        altered = {path: names for path, names in changes.names.items() if not _is_prose(path)}
        edited = set(altered)
        self._spread(altered, edited, stale)
        for path in edited:
            self._taint_project(path)
        paths = {self._files[p].id: p for p in {*edited, *stale, *self._tainted} & {*self._files}}
        invalidated = set()
        for file, results in self._writer.answers.of(paths).items():
            path, before = paths[file], results.declarations
            results.declarations = self._untainted(path, before)
            if path in edited:
                results.declarations = self._unedited(path, results.declarations)
            if any(
                declared.has_targets
                for k, declared in before.items()
                if k not in results.declarations
            ):
                invalidated.add(path)
            self._writer.answers.put(file, results, is_whole=False)
        return invalidated

    def _spread(self, altered: _Names, edited: set[str], stale: set[str]) -> None:
        # A stale file may have reached a changed name through an import that no longer exists.
        everything = {name for names in altered.values() for name in names} - {OUTLINE}
        reached: _Names = {path: everything | altered.get(path, set()) for path in stale | edited}
        fresh, seen = altered, defaultdict[str, set[str]](set)
        while fresh:
            for path, names in self._mentioning(fresh).items():
                reached[path] = reached.get(path, set()) | names
            for path, names in fresh.items():
                seen[path] |= names
            # What an edited file reads is not known until it is resolved again.
            spreading = {name for names in fresh.values() for name in names} - {OUTLINE}
            reached |= {path: reached.get(path, set()) | spreading for path in edited}
            fresh = {
                path: new
                for path, names in reached.items()
                if (new := self._taint(path, names) - seen[path])
            }
            reached = {}

    def _taint(self, path: str, names: set[str]) -> set[str]:
        """Taint `names` in a file. Return the file's own names that become tainted."""
        if not self._is_source(path) or names <= self._tainted[path]:
            return set()
        own = tainted_names(self._facts(path), self._tainted[path] | names)
        self._tainted[path] |= names | own
        return own

    def _mentioning(self, fresh: _Names) -> _Names:
        keys = {key(path, name): name for path, names in fresh.items() for name in names}
        declared = {n for path, names in fresh.items() for n in names - self._imported(path)}
        keys |= {key(ANYWHERE, name): name for name in declared}
        wanted, found = set(keys), defaultdict[str, set[str]](set)
        for path, read in self._reads():
            if met := wanted.intersection(read):
                found[path].update(keys[each] for each in met)
        for path, name in self._writer.unresolved_named(declared):
            found[path].add(name)
        return found

    def _imported(self, path: str) -> set[str]:
        """The names that a file only re-exports. Only a file that imports it can reach them."""
        if not self._is_source(path):
            return {OUTLINE}
        facts = self._facts(path)
        names = {name for namespace in facts.namespaces.values() for name in namespace.entries}
        return {OUTLINE} | names - {symbol.name for symbol in facts.symbols}

    def _taint_project(self, path: str) -> None:
        """If a manifest changed, taint its whole project: a server reads more of it than we do."""
        if language := manifest_language(path):
            folder = posixpath.join(posixpath.dirname(path), "")
            for file in self._files.values():
                if file.family == language.family and file.path.startswith(folder):
                    self._tainted[file.path].add(OUTLINE)

    def _untainted(
        self, path: str, declared: dict[int, DeclarationResults]
    ) -> dict[int, DeclarationResults]:
        names = self._tainted[path]
        if not declared or OUTLINE in names:
            return {}
        facts = self._facts(path)
        anchors = Anchors(facts)
        invalid = {anchors.place(site)[0].key for site in tainted_sites(facts, names)}
        return {
            anchor: each
            for anchor, each in declared.items()
            if anchor in anchors.symbols and anchor not in invalid and names.isdisjoint(each.names)
            if names.isdisjoint(symbol.name for symbol in anchors.lineage(anchor)[1:-1])
        }

    def _unedited(
        self, path: str, declared: dict[int, DeclarationResults]
    ) -> dict[int, DeclarationResults]:
        try:
            data = read_bytes(self._root, path)
        except UnindexableError:
            return {}
        if digest(data) != self._files[path].digest:
            return {}
        lines, symbols = decode(data).split("\n"), Anchors(self._facts(path)).symbols
        return {
            k: each for k, each in declared.items() if text_digest(symbols[k], lines) == each.text
        }

    def _is_source(self, path: str) -> bool:
        return path in self._files and self._files[path].family is not None


def _is_prose(path: str) -> bool:
    language = source_language(path)
    return language is not None and language.family == PROSE
