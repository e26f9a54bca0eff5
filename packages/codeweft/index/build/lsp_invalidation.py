"""Which language server results an edit may have invalidated.

A server follows types where we cannot, so invalidation works by name. A name is tainted if the edit
changed its meaning, or if its declaration's type or value mentions a tainted name. A declaration's
results are retired if it was edited or mentions a tainted name. Names miss some of what a type
depends on, so the other results of dependent files stay, but as unconfirmed.
"""

import posixpath
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from codeweft.index.build.lsp_anchors import Anchors, outline_digest, text_digest
from codeweft.index.build.lsp_dependents import dependents
from codeweft.store.facts import FactsReader
from codeweft.store.graph.lsp_results import DeclarationResults, FileResults, Retired
from codeweft.store.graph.rows import FileRow
from codeweft.store.graph.writer import Writer
from codeweft.workspace.files.reading import decode, digest, read_bytes
from codeweft_model.errors import UnindexableError
from codeweft_model.graph import Address
from codeweft_sitter.language import PROSE, manifest_language, source_language
from codeweft_sitter.resolve.core.affected_names import tainted_names, tainted_sites
from codeweft_sitter.resolve.core.project import ANYWHERE, OUTLINE, key
from codeweft_sitter.resolve.invalidation import Changes

_Names = dict[str, set[str]]  # by file

_LATEST_KEPT = 3


class LspInvalidator:
    def __init__(
        self, root: Path, writer: Writer, files: Mapping[str, FileRow], facts: FactsReader
    ) -> None:
        self._root = root
        self._writer = writer
        self._files = files
        self._facts = cache(facts.facts)
        self._keys = cache(lambda path: {symbol.key for symbol in self._facts(path).symbols})
        self._reads = cache(lambda: list(writer.reads()))
        self._tainted: _Names = defaultdict(set)

    def drop(
        self, changes: Changes, stale: set[str], digests: Mapping[str, str] | None = None
    ) -> set[str]:
        """Retire the invalid results, and restore those whose edit is undone.

        `digests` are from before the edit. Return the files whose edges are affected.
        """
        answers = self._writer.answers
        altered = {path: names for path, names in changes.names.items() if not _is_prose(path)}
        edited = set(altered)
        self._spread(altered, edited, stale)
        for path in edited:
            self._taint_project(path)
        touched = {*edited, *stale, *self._tainted, *self._retired_by(edited)}
        paths = {self._files[p].id: p for p in touched & self._files.keys()}
        earlier = {path: (digests or {}).get(path) for path in edited}
        invalidated, reshaped = set(), {path for path in edited if altered[path]}
        for file, results in answers.of(paths).items():
            path, outline = paths[file], results.outline
            if self._revise(path, results, earlier):
                invalidated.add(path)
            if results.outline != outline:
                reshaped.add(path)
            answers.put(file, results, is_whole=False)
        if reshaped:
            answers.reopen_users_of({name for names in altered.values() for name in names})
            answers.unconfirm(dependents(self._writer, self._files, self._facts, reshaped, stale))
        return invalidated

    def _retired_by(self, edited: set[str]) -> set[str]:
        """The files with retired results that an edit to these files may restore."""
        files = {
            file
            for file, retired in self._writer.answers.retired().items()
            for each in retired
            if not edited.isdisjoint([*each.digests, *(at.path for at in each.results.targets())])
        }
        return {path for path, file in self._files.items() if file.id in files}

    def _revise(self, path: str, results: FileResults, earlier: dict[str, str | None]) -> bool:
        """Bring one file's results up to date. Return whether its edges are affected."""
        before, symbols = results.declarations, Anchors(self._facts(path)).symbols
        current = self._files[path].digest
        source = earlier.get(path, current)
        lines = cache(lambda: self._lines(path))

        def has_text(key: int, each: DeclarationResults) -> bool:
            return key in symbols and text_digest(symbols[key], lines()) == each.text

        def applies(key: int, each: DeclarationResults, source: str | None) -> bool:
            # The digest comes first: at an earlier commit, only the files that differ can be read.
            is_same = source == current or has_text(key, each)
            return is_same and all(map(self._exists, each.targets()))

        kept = self._untainted(path, before)
        if path in earlier:
            kept = {key: each for key, each in kept.items() if has_text(key, each)}
            results.outline = outline_digest(self._facts(path), lines())
        retiring = [
            Retired(key, each, source, earlier if applies(key, each, source) else {})
            for key, each in before.items()
            if key not in kept and each.has_targets
        ]
        remaining, is_restored = [], False
        for old in reversed(results.retired):
            is_due = old.key not in kept and self._is_undone(old)
            if is_due and applies(old.key, old.results, old.source):
                kept[old.key], is_restored = old.results, True
            else:
                remaining.append(old)
        results.declarations, results.retired = kept, _bounded([*reversed(remaining), *retiring])
        results.is_confirmed &= not is_restored
        return is_restored or bool(retiring)

    def _is_undone(self, retired: Retired) -> bool:
        return all(
            (self._files[path].digest if path in self._files else None) == earlier
            for path, earlier in retired.digests.items()
        )

    def _exists(self, target: Address) -> bool:
        return self._is_source(target.path) and target.key in self._keys(target.path)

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

    def _lines(self, path: str) -> list[str]:
        """The file's lines, or none if it has changed since it was indexed."""
        try:
            data = read_bytes(self._root, path)
        except UnindexableError:
            return []
        return decode(data).split("\n") if digest(data) == self._files[path].digest else []

    def _is_source(self, path: str) -> bool:
        return path in self._files and self._files[path].family is not None


def _is_prose(path: str) -> bool:
    language = source_language(path)
    return language is not None and language.family == PROSE


def _bounded(retired: list[Retired]) -> list[Retired]:
    """Keep each declaration's latest results, and its first, which are likely the commit's."""
    by_key: dict[int, list[Retired]] = defaultdict(list)
    for each in retired:
        by_key[each.key].append(each)
    return [each for first, *later in by_key.values() for each in (first, *later[-_LATEST_KEPT:])]
