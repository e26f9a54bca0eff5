"""Which of a namespace's wildcard imports may bring a name."""

from itertools import takewhile
from typing import NamedTuple

from codeweft_model import expressions as ex
from codeweft_model.facts import EXPORTS, TOP_LEVEL, WHOLE_MODULE
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.project import ANY_FILE, OUTLINE
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import Module
from codeweft_sitter.resolve.interface import ResolverComponent
from codeweft_sitter.resolve.modules import strategy_of

_MAX_TRIED = 12  # more wildcards than this are indexed by name


class _Index(NamedTuple):
    """The numbers are positions among the wildcards."""

    by_name: dict[str, list[int]]
    unlisted: list[int]  # those whose names are not known


class Wildcards(ResolverComponent):
    def candidates(self, file: SourceFile, namespace: int, name: str) -> list[ex.Ref]:
        every = self.project.namespace(file, namespace).wildcards
        if len(every) > _MAX_TRIED and (index := self._index(file, namespace)):
            self.project.read(ANY_FILE, name)  # the index records no read of a name
            positions = sorted((*index.by_name.get(name, ()), *index.unlisted))
            every = tuple(every[at] for at in positions)
        # An import path cannot start with a name that it or a later import introduces.
        return list(takewhile(lambda each: _first_name(file, each) != name, every))

    @memoized_query(None)
    def _index(self, file: SourceFile, namespace: int) -> _Index | None:
        index = _Index({}, [])
        for at, ref in enumerate(self.project.namespace(file, namespace).wildcards):
            if (names := self._names(file, ref)) is None:
                index.unlisted.append(at)
            for name in names or ():
                index.by_name.setdefault(name, []).append(at)
        return index

    def _names(self, file: SourceFile, ref: ex.Ref) -> set[str] | None:
        """Every name that a wildcard may bring, if they can be listed."""
        names: set[str] = set()
        pending, seen = [(file, ref)], set()
        for importer, each in pending:
            if not (source := self._plain_module(importer, each)):
                return None
            if source not in seen:
                seen.add(source)
                key = EXPORTS if source.language.explicit_exports else TOP_LEVEL
                if self.project.entry(source, key, WHOLE_MODULE) is not None:
                    return None
                namespace = self.project.namespace(source, key)
                names.update(namespace.entries)
                pending += ((source, inner) for inner in namespace.wildcards)
        return names

    def _plain_module(self, file: SourceFile, ref: ex.Ref) -> SourceFile | None:
        """The file that a wildcard imports, if all of its names are written in it."""
        written = file.facts.expressions[ref]
        if type(written) is not ex.Module or written.is_host or file.language.headers:
            return None
        module = self.resolver.types.evaluate_cached(file, ref)
        if type(module) is not Module or module.package or module.is_folder:
            return None
        if strategy_of(module.language).may_have_submodules(module):
            return None
        self.project.read(module.path, OUTLINE)
        return self.project.file(module.path)


def _first_name(file: SourceFile, ref: ex.Ref) -> str:
    path = file.facts.expressions[ref]
    while isinstance(path, ex.Member):
        path = file.facts.expressions[path.of]
    return path.name if isinstance(path, ex.Name) else ""
