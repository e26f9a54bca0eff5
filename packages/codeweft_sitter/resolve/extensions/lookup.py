"""Members that are declared outside the body of their type."""

from codeweft_model.expressions import BOUND, OPAQUE, SELF, ExpectedKind, TypeVariable
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.lookup_keys import extension_key, member_key
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.project import ALL_NAMES, OUTLINE
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.substitution import substitute
from codeweft_sitter.resolve.core.values import (
    NOTHING,
    UNKNOWN,
    External,
    Generics,
    Object,
    SharedNamespace,
    Value,
    Variable,
    declarations,
    head,
    instance_of,
    is_function,
    options,
    union,
)
from codeweft_sitter.resolve.interface import Body, ResolverComponent
from codeweft_sitter.resolve.types.assignability import is_vague


class Extensions(ResolverComponent):
    @memoized_query(UNKNOWN)
    def extended(self, file: SourceFile, key: int) -> Value:
        """An instance of the type that an extension adds to, or else the namespace."""
        ref, types = self.project.namespace(file, key).extends, self.resolver.types
        found = UNKNOWN if ref is None else types.dereference(types.evaluate_cached(file, ref))
        return found if isinstance(found, SharedNamespace) else types.instance(found)

    @memoized_query(())
    def bodies(self, file: SourceFile, namespace: int) -> tuple[Body, ...]:
        """The extensions of one type."""
        name = self.project.namespace(file, namespace).name
        self.project.read(file.path, OUTLINE)
        lookup_key = extension_key(file.language, file.facts, name)
        files = (
            map(self.project.file, self.project.files_with_key(lookup_key)) if file.path else [file]
        )
        found = []
        for home in files if name else ():
            self.project.read(home.path, name)
            found += [
                (home, key)
                for key, each in home.facts.namespaces.items()
                if each.name == name and each.extends is not None
                if head(Object(file, namespace)) in map(head, options(self.extended(home, key)))
            ]
        return tuple(found)

    def with_added(
        self, own: Value | None, file: SourceFile, namespace: int, name: str, wants: ExpectedKind
    ) -> Value | None:
        """A type's own members of a name, with those that its extensions give it."""
        if file.language.extension_style != "members":
            return own
        first = [own] if own else []
        last: list[Value] = []
        for home, key in self.bodies(file, namespace):
            if value := self.resolver.names.entry(home, key, name, wants):
                instance = self.resolver.ancestry.generic_instance(file, namespace)
                renamed = tuple(
                    (theirs, ours)
                    for theirs, ours in self._generics(home, key, instance)
                    if not (isinstance(ours, Variable) and ours.name == theirs)
                )
                (last if home.facts.namespaces[key].yields else first).append(
                    substitute(value, renamed)
                )
        return union(first or last) if first or last else None

    @memoized_query(())
    def having(self, language: Language, name: str) -> tuple[Body, ...]:
        """The extensions, of any type, that have a member with this name."""
        paths = self.project.files_with_key(member_key(language, name))
        for path in paths:
            self.project.read(path, name)
        return tuple(
            (home, key)
            for home in map(self.project.file, paths)
            for key, each in home.facts.namespaces.items()
            if each.extends is not None and name in each.entries
        )

    def with_applicable(
        self,
        found: Value | None,
        owner: Value,
        name: str,
        from_file: SourceFile,
        wants: ExpectedKind,
    ) -> Value | None:
        """The member that was found in a type, with the extensions that apply to the value."""
        style = from_file.language.extension_style
        is_overloaded = style == "scoped" and found and all(map(is_function, options(found)))
        if not style or (found and not is_overloaded):
            return found
        added = self._member(owner, name, from_file, wants)
        if found and added and added is not UNKNOWN:
            return self.resolver.overloads.merged(found, added)
        return found or added

    def _member(
        self, owner: Value, name: str, from_file: SourceFile, wants: ExpectedKind
    ) -> Value | None:
        """An extension member that applies to a value, but is not found through its type."""
        if from_file.language.extension_style == "scoped" and wants != "type":
            return self.resolver.scoped.member(owner, name, from_file, wants)
        language, receiver = from_file.language, instance_of(owner)
        if language.extension_style == "attached":
            return self._attached(owner, name, from_file) if owner == receiver else None
        is_nested_type = wants == "type" and language.extension_style != "definitions"
        if language.shared_namespaces == "folder" or is_nested_type or is_vague(receiver):
            return None
        found: Value | None = None
        may_be_outranked = is_uncertain = False
        nearest, traits = 0, self.resolver.traits
        for cost, (home, key) in self._applying(language, name, receiver):
            if not (value := self.resolver.names.entry(home, key, name, wants)):
                continue
            if not traits.serves(home, key, from_file):
                is_uncertain = True
                continue
            given = (*self._generics(home, key, receiver), (SELF, receiver))
            value = substitute(value, given + ((BOUND, NOTHING),) * (receiver == owner))
            yields = home.facts.namespaces[key].yields
            if not found:
                found, nearest = value, cost
            elif yields and cost == nearest:  # for types that we do not tell apart
                found = union([found, value])
            else:
                found = self.resolver.overloads.merged(found, value)
            may_be_outranked |= yields
        if found:
            return union([found, External(name)]) if may_be_outranked else found
        return UNKNOWN if is_uncertain or traits.may_provide(receiver, name, from_file) else None

    @memoized_query(())
    def _applying(
        self, language: Language, name: str, receiver: Value
    ) -> tuple[tuple[int, Body], ...]:
        """The applicable extensions with their distance from the receiver's type, nearest first."""
        bodies = self.having(language, name)
        if isinstance(receiver, External):  # its ancestors are unknown
            bodies = tuple(body for body in bodies if self._may_extend(*body, receiver))
        cost = self.resolver.assignability.cost
        costs = ((cost(self.extended(*body), receiver), body) for body in bodies)
        sure = [(fit.least, body) for fit, body in costs if fit and fit.is_sure]
        return tuple(sorted(sure, key=lambda each: each[0]))

    def _may_extend(self, home: SourceFile, key: int, outside: External) -> bool:
        """Compare names only, because resolving each extension would read every file's imports."""
        held, name = self.project.namespace(home, key), outside.name.rpartition(".")[2]
        is_for_any = held.name == home.language.protocols.root_type or isinstance(
            home.facts.expressions[held.extends or OPAQUE], TypeVariable
        )
        return held.name == name or (is_for_any and name[:1].isupper())

    def _attached(self, owner: Value, name: str, from_file: SourceFile) -> Value | None:
        """A function attached to a value's type by the current file, or else by the type's file."""
        holder = self.resolver.members.holder(owner)
        is_ours = holder is not None and bool(holder.file.path)
        for home in (from_file, holder.file) if holder and is_ours else (from_file,):
            found = [
                substitute(function, ((BOUND, NOTHING),))
                for extended, function in self._attachments(home, name)
                if (fit := self.resolver.assignability.cost(extended, owner)) and fit.is_sure
            ]
            if found:
                return union(found)
        may_be_ours = not is_ours and self.resolver.names.is_declared(from_file.language, name)
        return UNKNOWN if may_be_ours else None

    @memoized_query(())
    def _attachments(self, file: SourceFile, name: str) -> tuple[tuple[Value, Value], ...]:
        """The functions of a name that a file attaches, each with the type that gains it."""
        self.project.read(file.path, ALL_NAMES)
        types, found = self.resolver.types, []
        for key in (key for key, each in file.facts.namespaces.items() if each.extends is not None):
            for ref in self.project.namespace(file, key).bases:
                base = types.evaluate_cached(file, ref)
                held = self.resolver.members.declared(types.dereference(base), name) or base
                found += [
                    (self.extended(file, key), each)
                    for each in declarations(held)
                    if is_function(each) and each.symbol.name == name
                ]
        return tuple(found)

    def _generics(self, home: SourceFile, key: int, receiver: Value) -> Generics:
        return tuple(self.resolver.inference.unified(self.extended(home, key), receiver).items())
