"""What a value's member is, through bases, embedded types and extensions."""

from codeweft_model import expressions as ex
from codeweft_model.expressions import SELF
from codeweft_sitter.language import Language
from codeweft_sitter.modules import strategy
from codeweft_sitter.modules.strategy import extension_offer
from codeweft_sitter.resolve.memory import question
from codeweft_sitter.resolve.part import Part
from codeweft_sitter.resolve.project import ANYWHERE, OUTLINE
from codeweft_sitter.resolve.values import (
    NOTHING,
    UNKNOWN,
    Declaration,
    External,
    Function,
    Generics,
    Module,
    Object,
    Super,
    Union,
    Unit,
    Value,
    Variable,
    bounded,
    head,
    instance_of,
    options,
    substitute,
    union,
    variables,
)

MAX_ANCESTORS = 64


class Members(Part):
    def member(self, owner: Value, name: str, language: Language) -> Value:
        # An option that lacks the member cannot be what the code had in hand.
        owner = self.resolver.types.force(owner)
        if type(owner) is Union:
            found = [v for each in owner.options if (v := self._member(each, name, language))]
            value = union(found) if found else UNKNOWN
        else:
            value = self._member(owner, name, language) or UNKNOWN
        if UNKNOWN in options(value):
            self.project.read(ANYWHERE, name)
        return value

    def _member(self, owner: Value, name: str, language: Language) -> Value | None:
        if isinstance(owner, External):
            return self._external(owner, name, language)
        if isinstance(owner, Module):
            return self.resolver.names.exported(owner, name)
        if owner is UNKNOWN:
            return UNKNOWN
        if found := self.declared(owner, name):
            return found
        holder = self.holder(owner)
        if not holder:
            return None if owner == NOTHING else UNKNOWN
        for ancestor in self.ancestors(holder.unit, holder.namespace):
            if isinstance(ancestor, Object) and not ancestor.unit.path:
                ancestor = External(ancestor.unit.facts.namespaces[ancestor.namespace].name, True)  # noqa: PLW2901
            if isinstance(ancestor, External):
                return self._external(ancestor, name, language)
            if ancestor == UNKNOWN:
                return UNKNOWN
        return None

    def _external(self, owner: External, name: str, language: Language) -> Value:
        if owner.opaque:
            return UNKNOWN
        if owner.name in language.prelude_modules and (
            found := self.resolver.names.library(language, name)
        ):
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
                return Object(bound.unit, bound.namespace, bound.arguments, is_instance)
            case Function(unit, _, int(namespace)):
                return Object(unit, namespace)
            case Super(unit, namespace):
                return Object(unit, namespace, (), True)
        return None

    def declared(self, owner: Value, name: str) -> Value | None:
        """A member that the repository or the prelude declares, with its generics filled in."""
        holder = self.holder(owner)
        found = holder and self.find(holder.unit, holder.namespace, name, type(owner) is Super)
        if not holder or not found:
            return None
        ancestor, value = found
        if type(value) is Union:
            value = _static_or_not(value, static=not holder.is_instance)
        if holder.arguments:
            ancestor = substitute(ancestor, self.generics(holder))
        is_super = type(owner) is Super
        receiver = Variable(SELF, holder, True) if is_super else instance_of(owner)
        return substitute(value, (*self.generics(ancestor), (SELF, receiver)))

    @question(None)
    def find(
        self, unit: Unit, namespace: int, name: str, inherited: bool
    ) -> tuple[Value, Value] | None:
        """The nearest ancestor that has a member, and that member."""
        if not inherited and (own := self.own(unit, namespace, name)):
            return self._generic_instance(unit, namespace), own
        for ancestor in self.ancestors(unit, namespace)[1:]:
            if isinstance(ancestor, Object) and (
                value := self.own(ancestor.unit, ancestor.namespace, name)
            ):
                return ancestor, value
        return None

    def own(self, unit: Unit, namespace: int, name: str) -> Value | None:
        entry = self.resolver.names.entry
        if not unit.facts.package:  # only a package's other files can extend a type
            self.project.read(unit.path, OUTLINE)
            return entry(unit, namespace, name)
        found = [v for home, key in self.bodies(unit, namespace) if (v := entry(home, key, name))]
        return union(found) if found else None

    @question(())
    def bodies(self, unit: Unit, namespace: int) -> tuple[tuple[Unit, int], ...]:
        """The namespaces that hold a type's own members: its body, and its extensions."""
        found = [(unit, namespace)]
        name = self.project.namespace(unit, namespace).name
        self.project.read(unit.path, OUTLINE)
        package = strategy(unit.language).package(unit.path, unit.facts)
        if name and package:
            paths = self.project.offering(extension_offer(package, name)) if unit.path else ()
            for home in list(map(self.project.unit, paths)) if unit.path else [unit]:
                self.project.read(home.path, name)
                found += [
                    (home, key)
                    for key, each in home.facts.namespaces.items()
                    if each.name == name
                    and each.extends is not None
                    and self._is(home, each.extends, Object(unit, namespace))
                ]
        return tuple(found)

    def _is(self, unit: Unit, ref: ex.Ref, expected: Object) -> bool:
        types = self.resolver.types
        return expected in options(types.force(types.meaning(unit, ref)))

    @question(())
    def bases(self, unit: Unit, namespace: int) -> tuple[Value, ...]:
        types = self.resolver.types
        refs = self.project.namespace(unit, namespace).bases
        found = (types.instance(types.value(unit, ref)) for ref in refs)
        return tuple(base for each in found for base in options(each) if base != NOTHING)

    @question(())
    def ancestors(self, unit: Unit, namespace: int) -> tuple[Value, ...]:
        """A type and all that it inherits from, in the order in which members are looked for."""
        lines = [self._line_of(base) for base in self.bases(unit, namespace)]
        if unit.language.inheritance == "embedding":  # the shallowest wins
            ranked = sorted(
                (step for line in lines for step in enumerate(line)), key=lambda s: s[0]
            )
            inherited = list(_distinct([ancestor for _, ancestor in ranked]))
        else:  # a shared ancestor comes after all who inherit from it
            inherited = _distinct([a for line in lines for a in line][::-1])[::-1]
        return (self._generic_instance(unit, namespace), *inherited[:MAX_ANCESTORS])

    def _line_of(self, base: Value) -> list[Value]:
        if not isinstance(base, Object):
            return [base]
        generics = self.generics(base)
        ancestors = self.ancestors(base.unit, base.namespace)
        return [bounded(substitute(each, generics)) for each in ancestors]

    def generics(self, value: Value) -> Generics:
        if not isinstance(value, Object) or not value.arguments:
            return ()
        names = self.parameters(value.unit, value.namespace)
        return tuple(zip(names, value.arguments, strict=False))

    @question(())
    def parameters(self, unit: Unit, namespace: int) -> tuple[str, ...]:
        """A type's own type variables: as declared, or else as its bases mention them."""
        declared = self.project.namespace(unit, namespace)
        if declared.generics:
            return declared.generics
        applied = [unit.facts.expressions[base] for base in reversed(declared.bases)]
        arguments = [
            ref for each in applied if isinstance(each, ex.Index) for ref in each.arguments
        ]
        value = self.resolver.types.value
        return tuple({name: None for ref in arguments for name in variables(value(unit, ref))})

    def _generic_instance(self, unit: Unit, namespace: int) -> Object:
        names = self.parameters(unit, namespace)
        return Object(unit, namespace, tuple(Variable(n, UNKNOWN, True) for n in names), True)


def _distinct(ancestors: list[Value]) -> list[Value]:
    first: dict[object, Value] = {}
    for each in ancestors:
        first.setdefault(head(each), each)
    return list(first.values())


def _static_or_not(members: Union, static: bool) -> Value:
    fitting = [
        each
        for each in members.options
        if not isinstance(each, Declaration) or each.symbol.static == static
    ]
    return union(fitting) if fitting else members
