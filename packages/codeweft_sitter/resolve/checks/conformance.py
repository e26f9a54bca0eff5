"""Types that lack a member which an interface or an abstract base requires."""

from collections.abc import Iterator

from codeweft_model import expressions as ex
from codeweft_model.facts import Symbol
from codeweft_sitter.resolve.checks.base import (
    Check,
    Problem,
    address_of,
    decorators,
    is_concrete,
    is_declared_in_header,
    listed,
    named_calls,
    symbol_of,
)
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import (
    NOTHING,
    Declaration,
    Object,
    head,
    is_function,
    options,
)

# The type that requires some members, their names, and whether no library can supply them.
_Lack = tuple[Object, list[str], bool]


class Conformance(Check):
    def problems(self, file: SourceFile) -> Iterator[Problem]:
        if file.language.checks.conformance == "declaration":
            yield from self._declarations(file)
        elif file.language.checks.conformance == "instantiation":
            yield from self._instantiations(file)

    def _declarations(self, file: SourceFile) -> Iterator[Problem]:
        for key, namespace in file.facts.namespaces.items():
            if not namespace.bases:
                continue
            holder = Object(file, key)
            if namespace.extends is not None:
                yield from self._extension(file, key)
            elif (symbol := symbol_of(holder)) and is_concrete(symbol):
                inherited = {n for base in self.ancestors(holder)[0][1:] for n in self._left(base)}
                for required_by, names, is_sure in self._lacks(holder):
                    if own := [name for name in names if name not in inherited]:
                        place = symbol.key, symbol.line, symbol.column
                        why = f"{symbol.name} lacks {listed(own)}"
                        yield Problem("implements", *place, address_of(required_by), why, is_sure)

    def _left(self, base: Object) -> Iterator[str]:
        """What a subclass is not blamed for: a concrete base's lacks, which are mended there.

        A trait's abstract method also declares what its user has from a library's class.
        """
        for required_by, names, is_sure in self._lacks(base):
            symbol, (_, is_closed) = symbol_of(required_by), self.ancestors(required_by)
            is_trait = symbol is not None and symbol.kind == "class" and is_closed
            if is_concrete(symbol_of(base)) or (is_trait and not is_sure):
                yield from names

    def _extension(self, file: SourceFile, key: int) -> Iterator[Problem]:
        """`impl Trait for T` holds all that the trait requires."""
        namespace = file.facts.namespaces[key]
        if file.language.retroactive_conformance or file.language.extension_style != "members":
            return
        sites = (
            s for s in file.facts.sites if s.source == namespace.extends and s.kind != "dispatches"
        )
        refs = {*namespace.bases, *(_generic_of(file, ref) for ref in namespace.bases)}
        site = next((each for each in sites if each.ref in refs), None)
        for base in self.resolver.ancestry.named_bases(file, key):
            if site and isinstance(base, Object) and base.file.path and namespace.entries:
                required = dict.fromkeys(each.symbol.name for each in self._required(base))
                if names := [name for name in required if name not in namespace.entries]:
                    why = f"{namespace.name} lacks {listed(names)}"
                    yield Problem(
                        "implements", site.owner, site.line, site.column, address_of(base), why
                    )

    def _instantiations(self, file: SourceFile) -> Iterator[Problem]:
        for call, site in () if file.facts.has_errors else named_calls(file):
            named = self.ours(self.resolver.types.named(file, site.ref))
            if site.spelling == "local" or [each.symbol.kind for each in named] != ["class"]:
                continue
            made = self.resolver.types.value(file, site.ref)
            if isinstance(made, Object) and not made.is_instance and self._is_enforced(made):
                if file.language.headers and call.kind != "new":
                    continue  # a constructor's initializer list calls its abstract base
                for required_by, names, is_sure in self._lacks(made):
                    why = f"{site.name} lacks {listed(names)}"
                    place = call.owner, call.line, call.column
                    yield Problem("instantiates", *place, address_of(required_by), why, is_sure)

    def _is_enforced(self, made: Object) -> bool:
        """Python enforces abstract methods only below `ABC` or `Protocol`."""
        headers = (
            symbol.signature for each in self.ancestors(made)[0] if (symbol := symbol_of(each))
        )
        return bool(made.file.language.headers) or any(
            "ABC" in h or "Protocol" in h for h in headers
        )

    def _lacks(self, holder: Object) -> Iterator[_Lack]:
        known, _ = self.ancestors(holder)
        delegates = any(" by " in symbol.signature for symbol in map(symbol_of, known) if symbol)
        if delegates or self.has_catch_all(holder):
            return
        seen: set[str] = set()
        for ancestor in known:
            if ancestor is known[0] and holder.file.language.checks.conformance == "declaration":
                continue
            required = (r for r in self._required(ancestor) if not self._has(known, r))
            names = [
                name for name in dict.fromkeys(r.symbol.name for r in required) if name not in seen
            ]
            seen.update(names)
            if names:
                yield ancestor, names, not self._may_be_supplied(known, ancestor)

    def _required(self, holder: Object) -> Iterator[Declaration]:
        namespace, symbol = holder.file.facts.namespaces[holder.namespace], symbol_of(holder)
        checks = holder.file.language.checks
        has_fields = not checks.interfaces_give_members and symbol and symbol.kind != "class"
        for name in namespace.entries:
            if name in namespace.optional or name == holder.file.language.protocols.construct:
                continue
            for member in self.members(holder, name):
                if member.file is holder.file and (has_fields or _is_abstract(member)):
                    yield member

    def _has(self, known: list[Object], required: Declaration) -> bool:
        name, language = required.symbol.name, required.file.language
        root = self.resolver.types.library_instance(language, language.protocols.root_type)
        if self.resolver.members.declared(root, name):
            return True
        for each in known:
            symbol = symbol_of(each)
            if not language.checks.interfaces_give_members and not (
                symbol and symbol.kind == "class"
            ):
                continue
            found = self.resolver.members.own(each.file, each.namespace, name)
            for member in options(found) if found else ():
                if not isinstance(member, Declaration):
                    return True
                if not _is_abstract(member) and self._matches(member, required):
                    return True
        return False

    def _matches(self, member: Declaration, wanted: Declaration) -> bool:
        """Where there are overloads, the number of parameters tells them apart."""
        language = member.file.language
        if not (language.overloads and is_function(wanted)):
            return True
        if not is_function(member):  # a record's component has an accessor, and a `val` is one
            return language.inheritance == "mixins" or is_declared_in_header(member)
        return self.resolver.overloads.arity(member) == self.resolver.overloads.arity(wanted)

    def _may_be_supplied(self, known: list[Object], required_by: Object) -> bool:
        """Whether an external base class or an annotation may give the type a member."""
        symbol = symbol_of(required_by)
        is_class = symbol is not None and symbol.kind == "class"
        # An abstract class redeclares a member of its own bases.
        above = set(map(head, self.ancestors(required_by)[0])) if is_class else set()
        for each in known:
            own = symbol_of(each)
            if head(each) in above or (own and own.kind == "interface"):
                continue
            if not own or self._has_external_base(each, own):
                return True
            if each.file.language.overloads and decorators(each.file, own.key):
                return True
        return False

    def _has_external_base(self, holder: Object, symbol: Symbol) -> bool:
        file, types = holder.file, self.resolver.types
        interfaces = {
            s.ref for s in file.facts.sites if s.kind == "implements" and s.owner == symbol.key
        }
        for ref in file.facts.namespaces[holder.namespace].bases:
            base = types.dereference(types.evaluate_cached(file, ref))
            is_ours = isinstance(base, Object) and base.file.path
            if not (is_ours or base == NOTHING or _generic_of(file, ref) in interfaces):
                return True
        return False


def _generic_of(file: SourceFile, ref: ex.Ref) -> ex.Ref:
    written = file.facts.expressions[ref]
    return written.of if isinstance(written, ex.Index) else ref


def _is_abstract(member: Declaration) -> bool:
    symbol, file = member.symbol, member.file
    if file.language.checks.plain_decorators is not None:
        return symbol.abstract and any(
            d.name == "abstractmethod" for d in decorators(file, symbol.key)
        )
    if file.language.headers:
        return (
            symbol.bodiless and not symbol.prototype and "=0" in symbol.signature.replace(" ", "")
        )
    owner = file.symbols[symbol.parent]
    # In a concrete class, a method with no body is native or ambient.
    return (
        symbol.bodiless and not symbol.static and symbol.kind == "method" and not is_concrete(owner)
    )
