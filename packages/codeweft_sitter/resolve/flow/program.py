"""The files, symbols and types that the flow of values reads, through the resolver."""

from collections.abc import Callable, Iterator, Sequence

from codeweft_model.expressions import Ref
from codeweft_model.graph import Address
from codeweft_sitter.resolve.core import values as types
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.project import terms_of
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import Declaration, Object
from codeweft_sitter.resolve.flow.budget import Budget, OutOfStepsError
from codeweft_sitter.resolve.flow.file_terms import ORDINAL_BITS, FileTerms, Write
from codeweft_sitter.resolve.flow.summary import OWN_WRITES, SUBTYPES, Index, Summaries, about
from codeweft_sitter.resolve.flow.values import (
    UNKNOWN,
    Class,
    Function,
    Instance,
    Place,
    Value,
    Values,
)
from codeweft_sitter.resolve.interface import ResolverComponent
from codeweft_sitter.resolve.resolver import Resolver

_MAX_SUBTYPES = 40
_FEWEST_FILES = 8

Evaluate = Callable[[Place], Values]


class Program(ResolverComponent):
    def __init__(self, resolver: Resolver, summaries: Summaries, steps: int) -> None:
        super().__init__(resolver)
        self.index = Index(summaries, resolver.project, max(steps, _FEWEST_FILES))
        self.budget = Budget()
        self._files: dict[SourceFile, FileTerms] = {}

    def terms(self, source: SourceFile, symbol: int) -> FileTerms:
        """A file's terms, for reading those that one of its symbols owns or reaches."""
        self.project.read(source.path, terms_of(symbol))
        if source not in self._files:
            self._files[source] = FileTerms(source)
        return self._files[source]

    def calls(self, kind: str, name: str, limit: int) -> list[Place] | None:
        """The calls in a list, or None if there are more than `limit`."""
        found = self._listed(kind, name, limit)
        return None if found is None else [Place(f, f.listed_calls[entry]) for f, entry in found]

    def writes(self, kind: str, name: str, limit: int) -> list[tuple[FileTerms, Write]]:
        return [(f, f.listed_writes[entry]) for f, entry in self._listed(kind, name, limit) or ()]

    def _listed(self, kind: str, name: str, limit: int) -> list[tuple[FileTerms, int]] | None:
        entries = self.index.entries(kind, name, limit)
        if entries is None:
            return None
        if len(entries) > self.budget.steps:  # before any of their files is loaded
            raise OutOfStepsError
        return [(self._terms_with(path, entry), entry) for path, entry in entries]

    def _terms_with(self, path: str, entry: int) -> FileTerms:
        return self.terms(self.project.file(path), entry >> ORDINAL_BITS)

    def function(self, declaration: Declaration) -> Function | None:
        if not (declaration.file.path and types.is_function(declaration)):
            return None
        node = self.resolver.prototypes.node(declaration)
        file = self.terms(node.file, node.key)
        return Function(file, file.function_of[node.key]) if node.key in file.function_of else None

    def type_of(self, value: types.Value) -> Object | None:
        """The repository's type that a value is, or is an instance of, without type arguments."""
        holder = self.resolver.members.holder(value)
        return Object(holder.file, holder.namespace) if holder and holder.file.path else None

    @memoized_query(UNKNOWN)
    def typed(self, file: FileTerms, ref: Ref) -> Values:
        """What type inference knows of an expression."""
        found: list[Value] = []
        resolver = self.resolver
        value = resolver.types.dereference(resolver.types.evaluate_cached(file.source, ref))
        for each in types.options(value):
            if (holder := resolver.members.holder(each)) and (type_ := self.type_of(each)):
                found.append(Instance(type_) if holder.is_instance else Class(type_, False))
        return tuple(found) or UNKNOWN

    @memoized_query(False)
    def is_outside(self, file: FileTerms, ref: Ref) -> bool:
        """Whether an expression names something of a dependency or of the language."""
        named = self.resolver.types.evaluate_cached(file.source, ref)
        if type(named) is Declaration:
            return not named.file.path
        return type(named) is types.External and not named.opaque

    def address(self, type_: Object) -> Address | None:
        key = self.project.namespace(type_.file, type_.namespace).symbol
        return None if key is None else Address(type_.file.path, key)

    def holder(self, source: SourceFile, symbol: int) -> Object | None:
        """The type of which a symbol, or the function around it, is a member."""
        while symbol:
            namespace = source.namespace_of.get(symbol, 0)
            held = source.facts.namespaces[namespace] if namespace else None
            if held and held.extends is not None:
                return self.type_of(self.resolver.extensions.extended(source, namespace))
            if held and held.symbol is not None and held.space != source.facts.package:
                return Object(source, namespace)
            symbol = source.symbols[symbol].parent
        return None

    @memoized_query(())
    def members(self, type_: Object, name: str) -> Sequence[Declaration]:
        found = self.resolver.members.declared(types.instance_of(type_), name)
        return [each for each in types.declarations(found) if each.file.path]

    def own_members(self, type_: Object, name: str) -> list[Declaration]:
        return types.declarations(self.resolver.members.own(type_.file, type_.namespace, name))

    def constructors(self, type_: Object) -> Sequence[Declaration]:
        name = type_.file.language.protocols.construct
        return self.members(type_, name) if name else []

    @memoized_query(())
    def redeclared(self, type_: Object, name: str) -> Sequence[Declaration]:
        """The members of a name that a type's subtypes declare."""
        return [each for sub in self.descendants(type_) for each in self.own_members(sub, name)]

    @memoized_query(())
    def own_writes(
        self, type_: Object, name: str, with_subtypes: bool
    ) -> Sequence[tuple[FileTerms, Write]]:
        """The writes to a member of the receiver, in the methods of a type and of its bases."""
        related = (*self.ancestors(type_), *(self.descendants(type_) if with_subtypes else ()))
        found = []
        for source in dict.fromkeys(each.file for each in related):
            for entry in self.index.of_file(source.path, OWN_WRITES, name):
                file = self._terms_with(source.path, entry)
                if self.holder(source, entry >> ORDINAL_BITS) in related:
                    found.append((file, file.listed_writes[entry]))
        return found

    @memoized_query(())
    def ancestors(self, type_: Object) -> tuple[Object, ...]:
        """A type and its bases in the repository, nearest first."""
        every = self.resolver.ancestry.ancestors(type_.file, type_.namespace)
        return tuple(filter(None, map(self.type_of, every)))

    @memoized_query(())
    def descendants(self, type_: Object) -> tuple[Object, ...]:
        """A type's subtypes. A type with too many has none that are followed."""
        found = [type_]
        for each in found:
            address = self.address(each)
            entries = self.index.entries(SUBTYPES, about(address), _MAX_SUBTYPES) if address else []
            found += (sub for sub in self._types(entries or []) if sub not in found)
            if entries is None or len(found) > _MAX_SUBTYPES:
                return ()
        return tuple(found[1:])

    def _types(self, entries: list[tuple[str, int]]) -> Iterator[Object]:
        for path, key in entries:
            declaration = self.project.declaration(Address(path, key))
            if found := self.type_of(self.resolver.types.dereference(declaration)):
                yield found

    def are_related(self, one: Object, other: Object) -> bool:
        return one in self.ancestors(other) or other in self.ancestors(one)
