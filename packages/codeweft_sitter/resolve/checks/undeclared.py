"""Uses of what does not exist, and definitions of members that their class does not declare."""

from collections.abc import Iterator

from codeweft_model import expressions as ex
from codeweft_model import terms as tm
from codeweft_model.facts import EXPORTS, TOP_LEVEL, WHOLE_MODULE, Reference
from codeweft_model.graph import CALLABLE_KINDS, FILE_KEY, Address
from codeweft_sitter.resolve.checks.base import Check, Problem, address_of, is_concrete, symbol_of
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import (
    UNKNOWN,
    Declaration,
    Module,
    Object,
    Value,
    Variable,
    declarations,
)

# A class is a function, and has these.
_OF_FUNCTIONS = {"apply", "bind", "call", "constructor", "length", "name", "toString"}


class Undeclared(Check):
    def problems(self, file: SourceFile) -> Iterator[Problem]:
        for site in file.facts.sites if file.language.checks.members else ():
            if site.kind in ("calls", "imports", "references") and site.spelling != "local":
                yield from self._use(file, site)
        for site in file.facts.sites if file.language.checks.lost_methods else ():
            if site.kind == "calls":
                yield from self._missing_method(file, site)
        if file.language.headers:
            yield from self._definitions(file)

    def _missing_method(self, file: SourceFile, site: Reference) -> Iterator[Problem]:
        """Macros and libraries add methods unseen, so only the type's past makes this certain."""
        written, types = file.facts.expressions[site.ref], self.resolver.types
        if not isinstance(written, ex.Member) or types.named(file, site.ref) is not UNKNOWN:
            return
        name, holder = written.name, self.resolver.members.holder(types.value(file, written.of))
        if not (holder and holder.file.path) or self.has_catch_all(holder):
            return
        if self.ancestors(holder)[1]:
            place = site.kind, site.owner, site.line, site.column
            why = f"has no method {name}"
            yield Problem(*place, address_of(holder), why, unless_declared=name, if_lost=name)

    def _use(self, file: SourceFile, site: Reference) -> Iterator[Problem]:
        written, types = file.facts.expressions[site.ref], self.resolver.types
        place = site.kind, site.owner, site.line, site.column
        if isinstance(written, ex.Name):
            is_checked = site.kind == "calls" and file.language.checks.names
            if is_checked and self._is_undefined(file, written):
                yield Problem(
                    *place, Address(file.path, FILE_KEY), f"{written.name} is not defined"
                )
            return
        if not isinstance(written, ex.Member):
            return
        name, receiver = written.name, types.value(file, written.of)
        holder = self.resolver.members.holder(receiver)
        if isinstance(receiver, Module) and site.kind != "references":
            if self.resolver.imports.exported(receiver, name) or name.startswith("__"):
                return
            if receiver.package:
                why = f"{receiver.package}.{name} is not defined"
                yield Problem(*place, Address(file.path, FILE_KEY), why)
            elif name != "default" and self._lists_its_names(receiver):
                yield Problem(*place, Address(receiver.path, FILE_KEY), f"has no {name}")
        elif holder and holder.file.path and (symbol := symbol_of(holder)):
            why = f"has no {'method' if site.kind == 'calls' else 'member'} {name}"
            if self._only_implements(holder, name):
                yield Problem(*place, address_of(holder), why)
            elif isinstance(receiver, Object) and self._needs_instance(receiver, name):
                yield Problem(*place, address_of(holder), f"has no static member {name}")
            elif self._can_be_told(file, site, receiver) and self._lacks(file, holder, site, name):
                is_exact = file.language.closed_types and not file.language.headers
                # A library's extension may supply it, as those of assertions and mocks do.
                is_sure = file.language.extension_style != "scoped"
                if symbol.kind in ("class", "interface") and (is_sure or file.facts.role != "test"):
                    unless = "" if is_exact else name
                    yield Problem(*place, address_of(holder), why, is_sure, unless)

    def _can_be_told(self, file: SourceFile, site: Reference, receiver: Value) -> bool:
        """Where types are not declared, any code can add a field, and a mixin calls its heir."""
        if file.language.checks.plain_decorators is None:
            holder = self.resolver.members.holder(receiver)
            symbol = holder and symbol_of(holder)
            if file.language.checks.open_abstract_types and not is_concrete(symbol or None):
                return False
            return site.kind == "calls" or file.language.checks.literals != ""
        stored = (file.terms.table[each.target] for each in file.terms.stores)
        if site.kind != "calls" or any(
            type(t) is tm.Attribute and t.name == site.name for t in stored
        ):
            return False
        return not (isinstance(receiver, Variable) and self._is_mixin(receiver))

    def _is_mixin(self, receiver: Variable) -> bool:
        holder = self.resolver.members.holder(receiver)
        symbol = holder and symbol_of(holder)
        return bool(symbol and "mixin" in symbol.name.lower())

    def _lacks(self, file: SourceFile, holder: Object, site: Reference, name: str) -> bool:
        if self.resolver.types.named(file, site.ref) is not UNKNOWN or name.startswith("__"):
            return False
        known, is_closed = self.ancestors(holder)
        if not is_closed or self.has_catch_all(holder) or name in file.language.common_methods:
            return False
        if not (holder.is_instance or file.language.closed_types):
            return False  # a metaclass, or a function's own members
        for each in known:
            symbol = symbol_of(each)
            if not symbol or each.file.facts.has_errors or not each.file.language.checks.members:
                return False
            if self.resolver.members.own(each.file, each.namespace, name):
                return False
            if any(s.name in each.file.language.checks.reflection for s in each.file.facts.sites):
                return False
            is_annotated = each.file.language.overloads and any(
                d.symbol == symbol.key or each.file.symbols[d.symbol].kind == "field"
                for d in each.file.terms.decorations
            )
            if (
                is_annotated
                or self.may_be_replaced(each.file, symbol.key)
                or "metaclass" in symbol.signature
            ):
                return False
        return True

    def _only_implements(self, holder: Object, name: str) -> bool:
        """Whether a class has a member only through an interface that it claims to implement."""
        symbol = symbol_of(holder)
        if (
            holder.file.language.checks.interfaces_give_members
            or not symbol
            or symbol.kind != "class"
        ):
            return False
        found = declarations(self.resolver.members.declared(holder, name))
        if not found or any(
            each.file.symbols[each.symbol.parent].kind != "interface" for each in found
        ):
            return False
        known, is_closed = self.ancestors(holder)
        classes = [each for each in known if (own := symbol_of(each)) and own.kind == "class"]
        if any(self.resolver.members.own(each.file, each.namespace, name) for each in classes):
            return False
        return is_closed and not any(_is_merged(each) for each in classes)

    def _needs_instance(self, holder: Object, name: str) -> bool:
        symbol = symbol_of(holder)
        if holder.is_instance or not holder.file.language.checks.separate_statics:
            return False
        if (
            not symbol
            or symbol.kind != "class"
            or not self.ancestors(holder)[1]
            or _is_merged(holder)
        ):
            return False
        every = (d for each in self.ancestors(holder)[0] for d in self.members(each, name))
        found = [each.symbol for each in every]
        return bool(found) and name not in _OF_FUNCTIONS and not any(each.static for each in found)

    def _is_undefined(self, file: SourceFile, name: ex.Name) -> bool:
        if name.otherwise or name.name in file.language.builtins or name.name.startswith("_"):
            return False
        if file.facts.namespaces[TOP_LEVEL].wildcards:
            return False
        if any(site.name in file.language.checks.reflection for site in file.facts.sites):
            return False
        return not self.resolver.names.lookup(file, name.name, "")

    def _lists_its_names(self, module: Module) -> bool:
        if module.is_folder:
            return False
        file = self.project.file(module.path)
        namespaces = [file.facts.namespaces.get(key) for key in (TOP_LEVEL, EXPORTS)]
        dynamic = {WHOLE_MODULE, *file.language.checks.catch_all}
        if any(each and (each.wildcards or dynamic & each.entries.keys()) for each in namespaces):
            return False
        # A package may hold compiled or generated modules, and a template has implicit exports.
        is_package = module.path.rpartition("/")[2] in file.language.reexport_files
        if (
            is_package
            or file.facts.has_errors
            or file.language.host
            or not file.language.checks.members
        ):
            return False
        return not any(site.name in file.language.checks.reflection for site in file.facts.sites)

    def _definitions(self, file: SourceFile) -> Iterator[Problem]:
        """`A::f() {}` needs a declaration in `A`, and a C function must fit its prototype."""
        arity = self.resolver.overloads.arity
        for symbol in file.facts.symbols:
            home = file.namespace_of.get(symbol.key)
            if symbol.kind not in CALLABLE_KINDS or symbol.prototype or home is None:
                continue
            own = Declaration(file, symbol.key, file.values[symbol.key])
            place = symbol.key, symbol.line, symbol.column
            if not file.language.overloads:
                shared = self.resolver.spaces.member(file, "", symbol.name, "function")
                declared = [d for d in declarations(shared) if d.symbol.prototype and arity(d)]
                if declared and not symbol.local and all(arity(d) != arity(own) for d in declared):
                    why = f"is declared as {symbol.name}{declared[0].symbol.signature}"
                    yield Problem("implements", *place, self.address(declared[0]), why)
            elif file.facts.namespaces[home].extends is not None:
                owner = self.resolver.extensions.extended(file, home)
                if (
                    not (isinstance(owner, Object) and owner.file.path)
                    or owner.file.facts.has_errors
                ):
                    continue
                entries = file.facts.namespaces[home].entries
                name = (
                    file.language.protocols.construct
                    if symbol.kind == "constructor"
                    else symbol.name
                )
                declared = declarations(
                    self.resolver.names.entry(owner.file, owner.namespace, name)
                )
                if name in entries and not any(arity(d) in (None, arity(own)) for d in declared):
                    why = f"does not declare {symbol.name}{symbol.signature * bool(declared)}"
                    yield Problem("implements", *place, address_of(owner), why)


def _is_merged(holder: Object) -> bool:
    """An interface or a namespace of a class's own name adds members to it."""
    own = symbol_of(holder)
    namesakes = (each for each in holder.file.facts.symbols if own and each.name == own.name)
    return any(each.kind in ("interface", "namespace") for each in namesakes)
