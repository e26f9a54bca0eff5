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
            if (names := self._names(file, namespace, ref)) is None:
                index.unlisted.append(at)
            for name in names or ():
                index.by_name.setdefault(name, []).append(at)
        return index

    def _names(self, file: SourceFile, namespace: int, ref: ex.Ref) -> set[str] | None:
        """Every name that a wildcard may bring, if they can be listed."""
        names: set[str] = set()
        # A module that imports its importer brings back nothing new.
        pending, seen = [(file, ref)], {file.path} if namespace == _exported(file) else set()
        for importer, each in pending:
            if not (module := self._module(importer, each)):
                return None
            if module.path in seen:
                continue
            seen.add(module.path)
            if strategy_of(module.language).may_have_submodules(self.project, module):
                return None
            self.project.read(module.path, OUTLINE)
            source = self.project.file(module.path)
            if self.project.entry(source, _exported(source), WHOLE_MODULE) is not None:
                return None
            exports = self.project.namespace(source, _exported(source))
            names.update(exports.entries)
            pending += ((source, inner) for inner in exports.wildcards)
        return names

    def _module(self, file: SourceFile, ref: ex.Ref) -> Module | None:
        """The file that a wildcard imports, unless other wildcards may be needed to find it."""
        head = _head(file, ref)
        is_own = type(head) is ex.Name and self.project.entry(file, TOP_LEVEL, head.name)
        if file.language.headers or not (is_own or (type(head) is ex.Module and not head.is_host)):
            return None
        module = self.resolver.types.evaluate_cached(file, ref)
        if type(module) is not Module or module.package or module.is_folder:
            return None
        return module


def _exported(file: SourceFile) -> int:
    return EXPORTS if file.language.explicit_exports else TOP_LEVEL


def _first_name(file: SourceFile, ref: ex.Ref) -> str:
    head = _head(file, ref)
    return head.name if isinstance(head, ex.Name) else ""


def _head(file: SourceFile, ref: ex.Ref) -> ex.Expression:
    path = file.facts.expressions[ref]
    while isinstance(path, ex.Member):
        path = file.facts.expressions[path.of]
    return path
