"""The kind and target of each edge of a reference, given the value that it resolves to."""

from collections.abc import Iterator

from codeweft_model import expressions as ex
from codeweft_model.facts import WHOLE_MODULE, Reference
from codeweft_model.graph import (
    CALLABLE_KINDS,
    DATA_KINDS,
    FILE_KEY,
    TYPE_KINDS,
    Address,
    EdgeKind,
    SyntheticNode,
    Target,
)
from codeweft_sitter.resolve.core.lookup_keys import MODULE
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import (
    UNKNOWN,
    Declaration,
    External,
    Module,
    Object,
    SharedNamespace,
    Super,
    Value,
    Variable,
    declarations,
    is_function,
    options,
)
from codeweft_sitter.resolve.interface import ResolverComponent
from codeweft_sitter.resolve.modules import strategy_of

INVOKING: frozenset[EdgeKind] = frozenset({"calls", "instantiates", "decorates", "renders"})
_NOT_KEPT_IF_EXTERNAL: frozenset[EdgeKind] = frozenset({"references", "accesses", "type_ref"})
_MAX_ALIASES = 8
EdgeTarget = tuple[EdgeKind, Target]


class TargetFinder(ResolverComponent):
    def of_site(
        self, file: SourceFile, site: Reference, value: Value
    ) -> tuple[list[EdgeTarget], bool]:
        """A reference's edges, and whether they are complete."""
        if value is UNKNOWN:
            return [], False
        choices = _fitting(options(value), site.kind)
        each = [list(self.of(file, site, choice)) for choice in choices]
        found = [end for targets in each for end in targets]
        is_complete = UNKNOWN not in choices and (site.kind not in INVOKING or all(each))
        if file.language.open_classes:
            # Left unknown, the reference still counts as a possible use of an added member.
            kept = [end for end in found if not self._is_only_reopened(end[1])]
            found, is_complete = kept, is_complete and kept == found
        ours = [end for end in found if isinstance(end[1], Address)]
        return list(dict.fromkeys(ours or found)), is_complete

    def _is_only_reopened(self, target: Target) -> bool:
        if not isinstance(target, Address):
            return False
        home = self.project.file(target.path)
        if not (space := home.partial.get(target.key)):
            return False
        return strategy_of(home.language).is_dependency(self.project, home, space)

    def of(self, file: SourceFile, site: Reference, value: Value) -> Iterator[EdgeTarget]:
        kind = site.kind
        if kind in INVOKING or kind in ("extends", "handles"):
            value = self._unaliased(value)
        match value:
            case Declaration() if value.file.path:
                yield from self._targets_at(file, site, self.resolver.prototypes.node(value))
            case Declaration():
                yield from self.of(file, site, External(value.symbol.qualified.partition("(")[0]))
            case External(name) if kind not in _NOT_KEPT_IF_EXTERNAL:
                yield kind, SyntheticNode("external_symbol", name)
            case Module(path, _, is_folder) if kind in ("imports", "exports", "renders", "handles"):
                yield kind, SyntheticNode("package", path) if is_folder else Address(path, FILE_KEY)
            case Module(path, language) if kind == "type_ref" and language.first_class_types:
                yield kind, Address(path, FILE_KEY)
            case Module(path, language, False) if (
                kind == "type_ref" and language.sequential_scoping
            ):
                yield "imports", Address(path, FILE_KEY)
            case SharedNamespace(name) if kind in ("imports", "type_ref"):
                for home, key in self.resolver.spaces.parts(file.language, name, MODULE):
                    if (symbol := self.project.namespace(home, key).symbol) is not None:
                        yield kind, Address(home.path, symbol)
            case Module() if kind == "references":  # a module that is one function, passed on
                if isinstance(whole := self._unaliased(value), Declaration):
                    yield from self.of(file, site, whole)
            case Super() if kind == "calls":
                found = self.resolver.members.member(value, file.language.protocols.construct, file)
                for each in options(self._chosen(found, file, site)):
                    yield from self.of(file, site, each)
            case Object() | Variable() if kind in INVOKING and not value.is_instance:
                yield from self.of(file, site, self.declaration_of_type(value))

    def _targets_at(
        self, file: SourceFile, site: Reference, target: Declaration
    ) -> Iterator[EdgeTarget]:
        kind, address, declared = (
            site.kind,
            Address(target.file.path, target.key),
            target.symbol.kind,
        )
        if kind == "renders" and declared in ("interface", "type"):
            return  # it only describes a component that is registered under the same name
        is_variant = (
            declared == "field" and target.file.symbols[target.symbol.parent].kind == "enum"
        )
        if kind == "calls" and declared in TYPE_KINDS:
            kind = "instantiates" if file.language.constructs_without_new else "type_ref"
        elif declared in DATA_KINDS and (kind == "references" or (is_variant and kind in INVOKING)):
            kind = "accesses"
        elif kind == "extends" and declared == "interface" and file.language.declarations_coexist:
            kind = "extends" if file.symbols[site.owner].kind == "interface" else "implements"
        if declared == "constructor" and (kind == "instantiates" or _makes_by_name(file, site)):
            if owner := self.resolver.prototypes.owner(target):
                yield "instantiates", Address(owner.file.path, owner.key)
            kind = "calls"
        yield kind, address
        if kind == "instantiates" and declared in CALLABLE_KINDS:
            yield "calls", address
        elif kind == "instantiates":
            for each in self._constructors(file, site, target):
                if each.file.path and not _is_requirement(each):
                    yield "calls", Address(each.file.path, each.key)

    def _constructors(
        self, file: SourceFile, site: Reference, type_: Declaration
    ) -> Iterator[Declaration]:
        protocols = file.language.protocols
        for name in filter(None, (protocols.allocate, protocols.construct)):
            made = self.resolver.types.dereference(type_)
            found = self._chosen(self.resolver.members.declared(made, name) or UNKNOWN, file, site)
            yield from map(self.resolver.prototypes.node, declarations(found))

    def _chosen(self, constructors: Value, file: SourceFile, site: Reference) -> Value:
        if site.arguments is None:
            return constructors
        return self.resolver.overloads.choose(constructors, file, site.arguments, is_strict=True)

    def declaration_of_type(self, value: Value) -> Value:
        holder = self.resolver.members.holder(value)
        if not holder or not holder.file.path:
            return UNKNOWN
        key = self.project.namespace(holder.file, holder.namespace).symbol
        return UNKNOWN if key is None else self.project.declaration(Address(holder.file.path, key))

    def _unaliased(self, value: Value) -> Value:
        """Follow `const a = f`, and a module that is one function, to the aliased value."""
        for _ in range(_MAX_ALIASES):
            if isinstance(value, Module):
                aliased = self.resolver.imports.exported(value, WHOLE_MODULE)
            elif isinstance(value, Declaration) and value.symbol.kind == "variable":
                aliased = self.resolver.types.evaluate_cached(value.file, value.ref)
            else:
                break
            is_outside = isinstance(aliased, External) and not (
                aliased.is_instance or aliased.opaque
            )
            is_ours = isinstance(aliased, Declaration) and aliased.symbol.kind != "field"
            if not aliased or not (is_outside or is_ours or isinstance(aliased, Module)):
                break
            value = aliased
        return value


def _is_requirement(member: Declaration) -> bool:
    return member.file.symbols[member.symbol.parent].kind == "interface" and member.symbol.bodiless


def _makes_by_name(file: SourceFile, site: Reference) -> bool:
    """Whether a constructor is called on its type, and not on the instance being made."""
    expressions = file.facts.expressions
    callee = expressions[site.ref]
    if (
        site.kind != "calls"
        or not file.language.named_constructors
        or type(callee) is not ex.Member
    ):
        return False
    owner = expressions[callee.of]
    return type(owner) not in (ex.Super, ex.Instance) or (
        type(owner) is ex.Instance and type(expressions[owner.of]) is not ex.TypeVariable
    )


def _fitting(choices: tuple[Value, ...], kind: EdgeKind) -> tuple[Value, ...]:
    """Choose between a type and a value of the same name, by the kind of the reference."""
    if len(choices) == 1 or kind in ("imports", "exports"):
        return choices
    wants_type = kind in ("type_ref", "implements")
    unfit = DATA_KINDS | CALLABLE_KINDS if wants_type else {"interface", "type", "namespace"}
    kept = [c for c in choices if not (isinstance(c, Declaration) and c.symbol.kind in unfit)]
    if any(map(is_function, kept)):
        kept = [each for each in kept if not isinstance(each, Module)]
    return tuple(kept) or choices
