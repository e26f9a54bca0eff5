"""Member lookup, through bases, embedded types and extensions."""

from codeweft_model.expressions import BOUND, SELF, ExpectedKind
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.candidates import kinds_to_try, wanted
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.project import ANYWHERE, OUTLINE
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.substitution import substitute
from codeweft_sitter.resolve.core.values import (
    NOTHING,
    UNKNOWN,
    Declaration,
    External,
    Function,
    Generics,
    Module,
    Object,
    SharedNamespace,
    Super,
    Template,
    Union,
    Value,
    Variable,
    instance_of,
    is_function,
    options,
    type_of,
    union,
)
from codeweft_sitter.resolve.interface import ResolverComponent

_MAX_DELEGATES = 4


class Members(ResolverComponent):
    def member(
        self, owner: Value, name: str, from_file: SourceFile, wants: ExpectedKind = ""
    ) -> Value:
        # A union option that lacks the member cannot be the actual receiver.
        owner = self.resolver.types.dereference(owner)
        if type(owner) is Union:
            found = [
                v for each in owner.options if (v := self._member(each, name, from_file, wants))
            ]
            value = union(found) if found else UNKNOWN
        else:
            value = self._member(owner, name, from_file, wants) or UNKNOWN
        if UNKNOWN in options(value):
            self.project.read(ANYWHERE, name)
        return value

    def _member(
        self, owner: Value, name: str, from_file: SourceFile, wants: ExpectedKind
    ) -> Value | None:
        language = from_file.language
        if owner is UNKNOWN:
            return UNKNOWN
        if isinstance(owner, Template):  # an alias, given no arguments
            return self.member(type_of(self.resolver.types.instance(owner)), name, from_file, wants)
        if isinstance(owner, Module):
            exported = (
                self.resolver.imports.exported(owner, name, sort) for sort in kinds_to_try(wants)
            )
            return next(filter(None, exported), None)
        if isinstance(owner, SharedNamespace):
            return self._in_space(owner.name, name, from_file, wants)
        if isinstance(owner, Variable) and isinstance(owner.bound, Union):
            each = (Variable(owner.name, bound, owner.is_instance) for bound in owner.bound.options)
            found = (self.known(option, name, from_file, wants) for option in each)
            return next(filter(None, found), UNKNOWN)
        for sort in kinds_to_try(wants):
            if known := self.known(owner, name, from_file, sort):
                return known
        if self.resolver.conformance.may_have(owner, name, from_file):
            return UNKNOWN
        if isinstance(owner, External):
            return self._external(owner, name, language)
        if isinstance(owner, Variable) and isinstance(owner.bound, External) and language.overloads:
            return self._external(owner.bound, name, language)
        holder = self.holder(owner)
        if not holder:
            return None if owner == NOTHING else UNKNOWN
        return self._undeclared(owner, holder, name, from_file, wants)

    def _in_space(self, space: str, name: str, from_file: SourceFile, wants: ExpectedKind) -> Value:
        names, language = self.resolver.names, from_file.language
        for sort in kinds_to_try(wants):
            if found := self.resolver.spaces.member(from_file, space, name, sort):
                return found
        if space in language.prelude_modules or (not space and name in language.builtins):
            return self._external(External(space), name, language) if space else External(name)
        found = None if space else wanted(names.library(language, name), wants)
        return found or names.undeclared(language, space, name, wants)

    def known(
        self, owner: Value, name: str, from_file: SourceFile, wants: ExpectedKind
    ) -> Value | None:
        """A member that is declared for a value: in its type, or as an extension of it."""
        if from_file.language.retroactive_conformance:
            return self.resolver.conformance.known(owner, name, from_file, wants)
        found = self.declared(owner, name, wants)
        if not (found and owner == instance_of(owner)) and (companion := self.companion(owner)):
            found = self.declared(companion, name, wants) or found
        return self.resolver.extensions.with_applicable(found, owner, name, from_file, wants)

    def companion(self, owner: Value) -> Value | None:
        holder = self.holder(owner)
        name = holder.file.language.protocols.companion if holder else ""
        found = self.declared(owner, name) if name else None
        return found and self.resolver.types.dereference(found)

    def _undeclared(
        self, owner: Value, holder: Object, name: str, from_file: SourceFile, wants: ExpectedKind
    ) -> Value | None:
        """Resolve a member that no ancestor is known to have."""
        language, types = from_file.language, self.resolver.types
        root = types.library_instance(language, language.protocols.root_type)
        if found := self.declared(Variable(SELF, root, True), name, wants, receiver=owner):
            return found
        if isinstance(root, Object) and not holder.is_instance:  # its static members too
            root = Object(root.file, root.namespace)
            if found := self.declared(root, name, wants, receiver=owner):
                return found
        for _ in range(_MAX_DELEGATES if language.protocols.delegate else 0):
            if not (delegate := self.declared(owner, language.protocols.delegate)):
                break
            owner = self.resolver.calls.result(types.dereference(delegate))
            if not (target := self.holder(owner)):
                return self._member(owner, name, from_file, wants)
            if found := self.known(owner, name, from_file, wants):
                return found
            holder = target
        ancestors = self.resolver.ancestry.ancestors(holder.file, holder.namespace)
        if language.inheritance == "mixins":  # it is more likely the superclass's than a mixin's
            ancestors = (UNKNOWN,) if UNKNOWN in ancestors else ancestors[::-1]
        for ancestor in ancestors:
            if isinstance(ancestor, Object) and not ancestor.file.path:
                ancestor = External(ancestor.file.facts.namespaces[ancestor.namespace].name, True)  # noqa: PLW2901
            if isinstance(ancestor, Module) and (
                found := self._member(ancestor, name, from_file, wants)
            ):
                return found
            if isinstance(ancestor, External):
                found = self.resolver.stubs.inherited(owner, holder, ancestor.name, name, wants)
                return found or self._external(ancestor, name, language)
            if ancestor == UNKNOWN:
                return UNKNOWN
        return None

    def _external(self, owner: External, name: str, language: Language) -> Value:
        if owner.opaque:
            return UNKNOWN
        if name == language.protocols.factory:
            return External(owner.name)
        if owner.name in language.prelude_modules:
            library = self.resolver.names.library
            package = library(language, owner.name.partition("/")[0])
            if package and language.explicit_exports:
                found = self.declared(self.resolver.types.dereference(package), name)
            else:
                found = library(language, name)
            if found:
                return found
        return External(
            f"{owner.name}.{name}", opaque=owner.is_instance and not language.closed_types
        )

    def holder(self, value: Value) -> Object | None:
        """The type or instance in which a value's members are looked up."""
        match value:
            case Object():
                return value
            case Variable(_, Object() as bound, is_instance):
                return Object(bound.file, bound.namespace, bound.arguments, is_instance)
            case Variable(name, Variable(_, bound), is_instance):
                return self.holder(Variable(name, bound, is_instance))
            case Function(file, _, int(namespace)):
                return Object(file, namespace)
            case Super(file, namespace, is_instance):
                return Object(file, namespace, (), is_instance)
        return None

    def declared(
        self, owner: Value, name: str, wants: ExpectedKind = "", receiver: Value | None = None
    ) -> Value | None:
        """A member that the repository or the prelude declares, with its generics filled in."""
        holder, is_super = self.holder(owner), type(owner) is Super
        if not holder:
            return None
        language, generics = holder.file.language, self.resolver.ancestry.generics
        if language.open_classes:
            found = self.resolver.class_members.find(holder, name, is_super, wants)
        else:
            found = self.find(holder.file, holder.namespace, name, is_super, wants)
        if not found:
            makes = name and name == language.protocols.factory and not holder.is_instance
            return (holder if is_super else owner) if makes and self._is_class(holder) else None
        receiver = Variable(SELF, holder, True) if is_super else instance_of(receiver or owner)
        given: Generics = ((SELF, receiver),)
        if holder.is_instance and language.overloads and language.extension_style == "members":
            given += ((BOUND, NOTHING),)
        values = []
        for ancestor, value in found:
            fitting = value
            if type(value) is Union and not language.overloads:
                fitting = _static_or_not(value, static=not holder.is_instance)
            seen_as = substitute(ancestor, generics(holder)) if holder.arguments else ancestor
            values.append(substitute(fitting, (*generics(seen_as), *given)))
        return values[0] if len(values) == 1 else union(values)

    def _is_class(self, holder: Object) -> bool:
        """Whether it is our class or a stub's. A module is not, unless it reopens a library's."""
        if not holder.file.path:
            return holder.file is not self.project.prelude(holder.file.language)
        key = self.project.namespace(holder.file, holder.namespace).symbol
        return key is None or holder.file.symbols[key].kind != "module"

    @memoized_query(())
    def find(
        self, file: SourceFile, namespace: int, name: str, inherited: bool, wants: ExpectedKind
    ) -> tuple[tuple[Value, Value], ...]:
        """The nearest ancestor that has a member, and that member; then any inherited overloads."""
        ancestry, language = self.resolver.ancestry, file.language
        own = None if inherited else self.own(file, namespace, name, wants)
        is_constructor = name == language.protocols.construct
        keeps_searching = language.overloads == "inherited" and (
            not is_constructor or language.retroactive_conformance
        )
        found = [(ancestry.generic_instance(file, namespace), own)] if own else []
        if is_constructor and not language.inherits_constructors:
            bases = ancestry.bases(file, namespace) if inherited else ()
            every = (
                (b, self.own(b.file, b.namespace, name)) for b in bases if isinstance(b, Object)
            )
            return tuple(found or [(base, value) for base, value in every if value][:1])
        if own and not (keeps_searching and all(map(is_function, options(own)))):
            return tuple(found)
        nearer = own
        for ancestor in ancestry.ancestors(file, namespace)[1:]:
            if not isinstance(ancestor, Object):
                continue
            if not (value := self.own(ancestor.file, ancestor.namespace, name, wants)):
                continue
            if not nearer and not (keeps_searching and all(map(is_function, options(value)))):
                return ((ancestor, value),)
            generics = ancestry.generics(ancestor)
            for each in filter(is_function, options(value)):
                seen = substitute(each, generics)
                if not (nearer and self.resolver.overloads.is_hidden(seen, nearer)):
                    found.append((ancestor, each))
            nearer = union([nearer or NOTHING, substitute(value, generics)])
        return tuple(found)

    def own(
        self, file: SourceFile, namespace: int, name: str, wants: ExpectedKind = ""
    ) -> Value | None:
        names, held = self.resolver.names, file.facts.namespaces[namespace]
        self.project.read(file.path, OUTLINE)
        found = None
        if held.space is not None:  # a standard type too may be reopened
            shared = self.resolver.spaces.declared(file.language, held.space, name)
            found = wanted(union(shared), wants) if shared else None
        if held.space is None or not (found or file.path):
            found = names.entry(file, namespace, name, wants)
        found = self.resolver.extensions.with_added(found, file, namespace, name, wants)
        if (
            not found
            and file.language.declarations_coexist
            and self.project.namespace(file, namespace).wildcards
        ):
            return self.resolver.imports.in_wildcards(file, namespace, name, wants)
        return found


def _static_or_not(members: Union, static: bool) -> Value:
    fitting = [
        each
        for each in members.options
        if not isinstance(each, Declaration) or each.symbol.static == static
    ]
    return union(fitting) if fitting else members
