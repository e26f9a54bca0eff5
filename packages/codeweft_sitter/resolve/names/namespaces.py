"""Namespaces shared by many files, and which of their names a file can see."""

import posixpath
from collections import defaultdict

from codeweft_model import expressions as ex
from codeweft_model.expressions import ExpectedKind
from codeweft_model.facts import EXPORTS, TOP_LEVEL
from codeweft_model.graph import TYPE_KINDS
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.candidates import generic_count, wanted
from codeweft_sitter.resolve.core.lookup_keys import (
    BASES,
    MODULE,
    name_key,
    space_key,
    wildcard_key,
)
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.project import OUTLINE
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import (
    UNKNOWN,
    Declaration,
    Module,
    SharedNamespace,
    Value,
    declarations,
    is_function,
    options,
    union,
)
from codeweft_sitter.resolve.interface import ResolverComponent
from codeweft_sitter.resolve.modules import strategy_of
from codeweft_sitter.resolve.modules.strategy import nearness


class NamespaceLookup(ResolverComponent):
    def around(self, file: SourceFile) -> list[str]:
        """The namespaces visible at a file's top level, innermost first."""
        space = file.facts.namespaces[TOP_LEVEL].space
        if space is None or not file.path:
            return []
        found = [space]
        while found[-1] and file.language.sees_outer_namespaces:
            found.append(found[-1].rpartition(".")[0])
        return found

    @memoized_query(None)
    def member(self, file: SourceFile, space: str, name: str, wants: ExpectedKind) -> Value | None:
        """A member of a shared namespace, as one file sees it."""
        seen = self._included(file, space, name, wants) if file.language.headers else []
        if not seen:
            every = [d for d in self.declared(file.language, space, name) if wanted(d, wants)]
            seen = self._seen(file, space, every)
        if seen:
            return wanted(_nearest(file, seen), wants)
        inner = f"{space}.{name}" if space else name
        is_space = wants not in ("function", "callee") and self._exists(file.language, inner)
        return SharedNamespace(inner) if is_space else None

    @memoized_query(False)
    def _exists(self, language: Language, space: str) -> bool:
        return language.shared_namespaces == "declared" and self.project.has_key(
            space_key(language, space)
        )

    @memoized_query(())
    def parts(
        self, language: Language, space: str, name: str
    ) -> tuple[tuple[SourceFile, int], ...]:
        """The per-file namespaces that declare this name in a shared namespace."""
        paths = self.project.files_with_key(name_key(language, space, name))
        for path in paths:
            self.project.read(path, OUTLINE)
        if name not in (BASES, MODULE):
            self.project.merge_reads(paths, name)
        units = map(self.project.file, paths)
        return tuple((file, key) for file in units for key in file.spaces[space])

    @memoized_query(())
    def declared(self, language: Language, space: str, name: str) -> tuple[Declaration, ...]:
        """The declarations of a name in any file. One part of a partial type represents all."""
        parts = self.parts(language, space, name)
        found = [
            each
            for file, key in parts
            for each in declarations(self.resolver.names.entry(file, key, name))
            if each.file is file and each.symbol.kind != "namespace"
        ]
        self.project.merge_reads([file.path for file, _ in parts], name)
        partial = sorted((d for d in found if d.key in d.file.partial), key=_primary_part_rank)
        namespace_of = {d.file.partial[d.key]: d for d in reversed(partial)}
        return (*namespace_of.values(), *(d for d in found if d.key not in d.file.partial))

    def reaches(self, file: SourceFile, home: SourceFile) -> bool:
        return file is home or strategy_of(file.language).reaches(self.project, file, home)

    def _included(
        self, file: SourceFile, space: str, name: str, wants: ExpectedKind
    ) -> list[Declaration]:
        """The declarations in a file and in those that it includes."""
        every, by_path = self._by_path(file.language, space, name)
        paths = by_path.keys() & self.included(file) if every else ()
        found = (every[at] for at in sorted(at for path in paths for at in by_path[path]))
        return [each for each in found if wanted(each, wants)]

    @memoized_query(((), {}))
    def _by_path(
        self, language: Language, space: str, name: str
    ) -> tuple[tuple[Declaration, ...], dict[str, list[int]]]:
        """A name's declarations, and the positions among them of those in each file."""
        every = self.declared(language, space, name)
        by_path: dict[str, list[int]] = {}
        for at, each in enumerate(every):
            by_path.setdefault(each.file.path, []).append(at)
        return every, by_path

    def _seen(self, file: SourceFile, space: str, every: list[Declaration]) -> list[Declaration]:
        shared = [each for each in every if each.file is file or not each.symbol.local]
        if not file.language.headers:
            # Even without a build boundary, production code never uses what tests declare.
            is_apart = not space and file.facts.role == "source"
            shared = [each for each in shared if self.reaches(file, each.file)]
            return [
                d for d in shared if not is_apart or d.file.facts.role not in ("test", "example")
            ]
        # A type may be forward-declared, and a header may rely on earlier includes.
        is_header = file.path.endswith(file.language.headers)
        beyond = [
            each
            for each in shared
            if each.symbol.name not in file.language.builtins
            if each.symbol.kind in TYPE_KINDS
            or (is_header and each.file.path.endswith(file.language.headers))
        ]
        beyond = [d for d in beyond if d.file.path.endswith(file.language.headers)] or beyond
        return beyond if len({each.file for each in beyond}) == 1 else []

    @memoized_query(frozenset())
    def included(self, file: SourceFile) -> frozenset[str]:
        """A file and everything that it includes, transitively."""
        found, pending = {file.path}, [file]
        while pending:
            for each in self._wildcards(pending.pop(), True):
                if isinstance(each, Module) and each.path not in found:
                    found.add(each.path)
                    pending.append(self.project.file(each.path))
        return frozenset(found)

    @memoized_query(())
    def opened(self, file: SourceFile) -> tuple[str, ...]:
        """The namespaces that a file opens at its top level, directly or through includes."""
        units = map(self.project.file, sorted(self.included(file)) if file.path else ())
        every = (value for each in units for value in self._wildcards(each, False))
        return tuple({each.name: None for each in every if isinstance(each, SharedNamespace)})

    @memoized_query(())
    def _wildcards(self, file: SourceFile, modules: bool) -> tuple[Value, ...]:
        refs = self.project.namespace(file, TOP_LEVEL).wildcards
        chosen = (r for r in refs if isinstance(file.facts.expressions[r], ex.Module) == modules)
        return tuple(self.resolver.types.evaluate_cached(file, ref) for ref in chosen)

    @memoized_query(())
    def serving(self, file: SourceFile) -> tuple[SourceFile, ...]:
        """The files whose global imports apply to a file's project."""
        paths = self.project.files_with_key(wildcard_key(file.language))
        root = self._project_of(file.language, posixpath.dirname(file.path))
        return tuple(
            self.project.file(path)
            for path in paths
            if self._project_of(file.language, posixpath.dirname(path)) == root
        )

    @memoized_query("")
    def _project_of(self, language: Language, folder: str) -> str:
        return strategy_of(language).project_of(self.project, folder)

    @memoized_query(())
    def opened_for_all(self, file: SourceFile) -> tuple[Value, ...]:
        """The namespaces opened for a file by global imports and by its project's manifests."""
        types, language = self.resolver.types, file.language
        found = [
            types.dereference(types.evaluate_cached(home, ref))
            for home in self.serving(file)
            for ref in self.project.namespace(home, EXPORTS).wildcards
        ]
        root = self._project_of(language, posixpath.dirname(file.path))
        found += map(SharedNamespace, strategy_of(language).opened(self.project, language, root))
        return tuple({each: None for value in found for each in options(value)})


def _primary_part_rank(part: Declaration) -> tuple[bool, bool, int]:
    stem = posixpath.splitext(posixpath.basename(part.file.path))[0]
    is_named_after = stem.replace("_", "").lower() == part.symbol.name.lower()
    return part.file.facts.role != "source", not is_named_after, len(part.file.path)


def _nearest(file: SourceFile, seen: list[Declaration]) -> Value:
    """Among declarations that no argument distinguishes, prefer the file's own project."""
    if len(seen) == 1:
        return seen[0]
    rivals: dict[object, list[Declaration]] = defaultdict(list)
    for each in seen:
        is_overload = file.language.overloads and is_function(each)
        sort = (
            each.symbol.kind in TYPE_KINDS,
            file.language.reified_generics and generic_count(each),
        )
        rivals[each.symbol.signature if is_overload else sort].append(each)
    kept: list[Value] = []
    for group in rivals.values():
        if file.language.headers and any(each.symbol.prototype for each in group):
            kept += group  # they lead to one definition
            continue
        best = max(nearness(file.path, each.file.path) for each in group)
        nearest = [each for each in group if nearness(file.path, each.file.path) == best]
        # In one folder they are variants, such as one for each platform.
        is_clear = len({posixpath.dirname(each.file.path) for each in nearest}) == 1
        kept += nearest if is_clear else [UNKNOWN]
    return union(kept)
