"""What a name stands for, as rules see it: a function or class, a library's object or a value."""

from abc import ABC, abstractmethod
from collections.abc import Collection

from msgspec.structs import replace

from codeweft_model import expressions as ex
from codeweft_model import terms as tm
from codeweft_model.endpoints import Endpoint
from codeweft_model.facts import EXPORTS, TOP_LEVEL, WHOLE_MODULE
from codeweft_model.graph import DATA_KINDS, Address
from codeweft_sitter.resolve.core import values as types
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import Declaration, External, Module, options
from codeweft_sitter.resolve.interface import ResolverComponent, ResolverInterface
from codeweft_sitter.resolve.rules.rulebook import Rulebook, plain_name
from codeweft_sitter.resolve.rules.values import (
    UNKNOWN,
    UNTYPED,
    Code,
    Expression,
    Thing,
    Value,
    id_of,
)


class NameEvaluator(ResolverComponent, ABC):
    def __init__(self, resolver: ResolverInterface, file: SourceFile, rules: Rulebook) -> None:
        super().__init__(resolver)
        self.file = file
        self.rules = rules
        self._files_read: set[SourceFile] = set()

    @abstractmethod
    def values(self, value: Value) -> list[Value]: ...

    def resolved(self, file: SourceFile, ref: ex.Ref) -> types.Value:
        if file is self.file:  # the linker has evaluated most of these
            return self.resolver.types.named(file, ref)
        return self.resolver.types.evaluate_cached(file, ref)

    def outer_terms(self, file: SourceFile) -> tm.Terms:
        self._files_read.add(file)
        return self.project.outer_terms(file)

    def read_ids_in(self, endpoints: Collection[Endpoint]) -> None:
        """An id holds an index or a position in its file, which any edit to that may change."""
        stored = b"".join(each.key.encode(errors="replace") + each.detail for each in endpoints)
        for file in self._files_read:
            if f"{file.path}:".encode() in stored:
                self.project.terms(file)

    def declaration(self, file: SourceFile, key: int) -> Declaration:
        return self.project.declaration(Address(file.path, key))

    def _imported(self, file: SourceFile, ref: ex.Ref, named: types.Value) -> list[Value]:
        """A name from a module that no manifest lists, or from a framework in the repository."""
        names: list[str] = []
        for _ in range(4 if file.facts.frameworks or named is types.UNKNOWN else 0):
            match file.facts.expressions[ref]:
                case ex.Name(name):
                    ref = self.project.entry(file, TOP_LEVEL, name) or ex.OPAQUE
                    if not ref and named is types.UNKNOWN and file.facts.frameworks:
                        return [Thing(".".join([name, *names]))]  # as in a block of a DSL
                case ex.Member(of, name):
                    ref, names = of, [name, *names]
                case ex.Module(specifier) if plain_name(specifier) in self.rules.modules or (
                    named is types.UNKNOWN and specifier[:1].isalpha()
                ):
                    return [Thing(plain_name(".".join([specifier, *names])))]
        return []

    def of_type(self, value: types.Value) -> list[Value]:
        """What the resolver's value is to a rule."""
        found: list[Value] = []
        for each in options(value):
            if isinstance(each, External):
                found.append(Thing(plain_name(each.name)))
            elif isinstance(each, Module):
                whole = self.resolver.imports.exported(each, WHOLE_MODULE)
                found += self.of_type(whole) if isinstance(whole, Declaration) else [each]
            elif isinstance(each, Declaration) and not each.file.path:
                found.append(Thing(each.symbol.qualified.partition("(")[0]))
            elif isinstance(each, Declaration) and self.rules.generated.search(each.file.path):
                found.append(Thing(f"{each.file.path.rpartition('.')[0]}.{each.symbol.qualified}"))
            elif isinstance(each, Declaration):
                is_data = each.symbol.kind in DATA_KINDS
                found += self._variable(each) if is_data else [Code(each.file, each)]
            elif isinstance(each, types.Object) and (code := self.class_of(each)):
                is_ours = not self.rules.generated.search(code.file.path)
                if each.is_instance and is_ours:
                    found.append(Thing("", of_class=code))
                else:
                    found += self.of_type(code.symbol or types.UNKNOWN)
            elif isinstance(each, types.Object) and not each.file.path:
                modules = [
                    held for held in each.arguments if isinstance(held, Module)
                ]  # `import()`
                name = each.file.facts.namespaces[each.namespace].name
                found += self.of_type(modules[0]) if modules else [Thing(name)]
            else:
                found.append(UNKNOWN)
        return found

    def class_of(self, value: types.Object) -> Code | None:
        key = self.project.namespace(value.file, value.namespace).symbol
        if key is None or not value.file.path:
            return None
        return Code(value.file, self.declaration(value.file, key))

    def exports(self, file: SourceFile) -> list[tuple[str, Code]]:
        """The symbols that a file exports, each with its exported name, or else its classes."""
        if not file.language.explicit_exports:
            classes = (each for each in file.facts.symbols if each.kind == "class")
            return [(each.name, Code(file, self.declaration(file, each.key))) for each in classes]
        names = self.project.names(file, EXPORTS) if EXPORTS in file.facts.namespaces else []
        found = ((name, self.resolver.names.entry(file, EXPORTS, name)) for name in names)
        return [(name, Code(d.file, d)) for name, each in found for d in types.declarations(each)]

    def _variable(self, variable: Declaration) -> list[Value]:
        """What it is declared with, or else a value of its type that is known by the variable."""
        term = self.outer_terms(variable.file).variables.get(variable.key)
        given = self.values(Expression(variable.file, term)) if term else []
        if not term and variable.file is self.file:
            given = self._stored(Expression(variable.file, tm.UNTRACKED), variable)
        if known := [each for each in given if not is_vague(each)]:
            return known
        typed = self.of_type(self.resolver.types.dereference(variable))
        return [replace(t, id=id_of(variable)) if isinstance(t, Thing) else t for t in typed]

    def _stored(self, at: Expression, field: Declaration) -> list[Value]:
        """The library objects that a field's own file assigns to it, as a constructor does."""
        terms, found = at.file.terms, list[Value]()
        for store in terms.stores:
            target = terms.table[store.target]
            if type(target) is tm.Attribute and target.name == field.symbol.name:
                named = types.declarations(self.resolved(at.file, target.ref))
                if any(each.file is field.file and each.key == field.key for each in named):
                    found += self.values(at.at(store.value))
        return [each for each in found if isinstance(each, Thing) and each.fields]


def is_vague(value: Value) -> bool:
    return isinstance(value, Thing) and value.name in ("", UNTYPED, "scalar") and not value.of_class
