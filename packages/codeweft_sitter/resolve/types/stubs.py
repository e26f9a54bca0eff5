"""The types that a library's calls return, from the stub files of frameworks."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from codeweft_model import terms as tm
from codeweft_model.expressions import SELF, ExpectedKind
from codeweft_model.facts import TOP_LEVEL
from codeweft_sitter.frameworks import Framework, framework_key, frameworks_of
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import (
    UNKNOWN,
    External,
    Object,
    Value,
    Variable,
    head,
    instance_of,
)
from codeweft_sitter.resolve.interface import ResolverComponent
from codeweft_sitter.stubs import stub_name


class _Relation(NamedTuple):
    """A model's field that refers to another model."""

    model: Object
    field: int
    target: Object
    accessor: str  # the member that it adds to the target
    is_single: bool  # the accessor gives one instance
    is_many: bool  # the field gives several


@cache
def _declared(family: str) -> dict[str, tuple[Framework, str]]:
    """The framework and the name in its stub, by each full name in a library."""
    return {
        full: (framework, name)
        for framework in frameworks_of(family)
        if framework.stub
        for name, names in framework.stub.names.items()
        for full in names
    }


class Stubs(ResolverComponent):
    def named(self, language: Language, full_name: str) -> Value | None:
        """What a stub declares for a library's class, function or method."""
        declared = _declared(language.family)
        if full_name in declared:
            return self._entry(language, *declared[full_name])
        owner, _, member = full_name.rpartition(".")
        if owner not in declared:
            return None
        instance = instance_of(self._entry(language, *declared[owner]))
        found = self.resolver.members.declared(instance, member)
        return found and self.resolver.types.dereference(found)

    def _entry(self, language: Language, framework: Framework, name: str) -> Value:
        assert framework.stub
        file = self.project.stub(stub_name(language, framework.stub))
        types = self.resolver.types
        ref = file.facts.namespaces[TOP_LEVEL].entries[name]
        return types.dereference(types.evaluate_cached(file, ref))

    def specialised(self, generic: Object, arguments: tuple[Value, ...]) -> Value:
        """An unknown argument stays a variable, which a field of a model can still fill in."""
        names = self.resolver.ancestry.parameters(generic.file, generic.namespace)
        given = zip(names, arguments, strict=False)
        filled = (Variable(name, UNKNOWN, True) if v is UNKNOWN else v for name, v in given)
        return Object(generic.file, generic.namespace, tuple(filled))

    def inherited(
        self, owner: Value, holder: Object, base: str, name: str, wants: ExpectedKind
    ) -> Value | None:
        """A member that a class of the repository has from a library's base class."""
        language = holder.file.language
        found = _declared(language.family).get(base)
        if not found or not isinstance(stub := self._entry(language, *found), Object):
            return None
        seen_as = Object(stub.file, stub.namespace, holder.arguments, holder.is_instance)
        if member := self.resolver.members.declared(seen_as, name, wants, receiver=owner):
            return member
        members, types = self.resolver.members, self.resolver.types
        if delegate := members.declared(seen_as, language.protocols.delegate, receiver=owner):
            target = self.resolver.calls.result(types.dereference(delegate))
            return members.declared(target, name, wants)
        for each in self._relations(language, found[0]) if holder.is_instance else ():
            if each.accessor == name and head(each.target) == head(holder):
                return self._rows(language, found[0], each.model, not each.is_single)
        return None

    def field(self, file: SourceFile, key: int, value: Value) -> Value:
        """A model's field gives the model that it refers to, and a manager the one that has it."""
        language = file.language
        if isinstance(value, External) and (found := _declared(language.family).get(value.name)):
            if found[0].stub and found[1] == found[0].stub.manager:
                return self._rows(language, found[0], Variable(SELF, UNKNOWN), True)
            for each in self._relations(language, found[0]):
                if each.model.file is file and each.field == key:
                    return self._rows(language, found[0], each.target, each.is_many)
        elif isinstance(value, Object) and value.is_instance and self._is_manager(value):
            return Object(value.file, value.namespace, (Variable(SELF, UNKNOWN, True),), True)
        return value

    def _is_manager(self, value: Object) -> bool:
        language = value.file.language
        frameworks = frameworks_of(language.family)
        for framework in (each for each in frameworks if each.stub and each.stub.manager):
            if not self.project.has_key(framework_key(language.family, framework.name)):
                continue
            manager = self._manager(language, framework)
            for base in self.resolver.ancestry.ancestors(value.file, value.namespace):
                stub = self.named(language, base.name) if isinstance(base, External) else base
                if stub and head(stub) == head(manager):
                    return True
        return False

    def _manager(self, language: Language, framework: Framework) -> Value:
        return self._entry(language, framework, framework.stub.manager if framework.stub else "")

    def _rows(self, language: Language, framework: Framework, model: Value, is_many: bool) -> Value:
        manager = self._manager(language, framework)
        if is_many and isinstance(manager, Object):
            return Object(manager.file, manager.namespace, (instance_of(model),), True)
        return instance_of(model)

    @memoized_query(())
    def _relations(self, language: Language, framework: Framework) -> tuple[_Relation, ...]:
        if not (framework.stub and framework.stub.relations):
            return ()
        paths = self.project.files_with_key(framework_key(language.family, framework.name))
        files = [self.project.file(path) for path in paths if framework.stub.models in path]
        return tuple(each for file in files for each in self._declared_in(file, framework, files))

    def _declared_in(
        self, file: SourceFile, framework: Framework, files: list[SourceFile]
    ) -> Iterator[_Relation]:
        terms, stub, types = self.project.outer_terms(file), framework.stub, self.resolver.types
        for key, index in terms.variables.items():
            call = terms.table[index]
            if not (stub and isinstance(call, tm.Call) and call.site != tm.NO_SITE):
                continue
            kind, owner = stub.relations.get(file.facts.sites[call.site].name), file.symbols[key]
            if not kind or not call.arguments or owner.kind != "field":
                continue
            model = types.dereference(types.evaluate_cached(file, file.values[owner.parent]))
            given = dict(zip(call.labels, call.arguments, strict=False))
            target = self._target(file, terms.table[given.get("to", call.arguments[0])], files)
            target = model if target is None else target
            if isinstance(model, Object) and isinstance(target, Object):
                name = file.symbols[owner.parent].name.lower()
                default = name if kind == "one" else name + stub.accessor_suffix
                chosen = terms.table[given.get(stub.accessor, tm.SCALAR)]
                accessor = chosen.text if isinstance(chosen, tm.Text) else default
                yield _Relation(model, key, target, accessor, kind == "one", kind == "many")

    def _target(self, file: SourceFile, term: tm.Term, files: list[SourceFile]) -> Value | None:
        """A class, or the one that `"Name"` or `"app.Name"` stands for. None for `"self"`."""
        types = self.resolver.types
        if isinstance(term, tm.Named | tm.Attribute):
            return types.dereference(types.evaluate_cached(file, term.ref))
        if not isinstance(term, tm.Text):
            return UNKNOWN
        app, _, name = term.text.rpartition(".")
        folder = f"/{app}/" if app else f"/{file.path.rpartition('/')[0]}/"
        for each in sorted(files, key=lambda each: each is not file):
            if folder in f"/{each.path}" and (found := self.resolver.names.lookup(each, name, "")):
                return types.dereference(found)
        return None if term.text == "self" else UNKNOWN
