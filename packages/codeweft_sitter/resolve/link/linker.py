"""Turn a file's sites into edges. A language server's answers, where given, outrank ours."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from codeweft_model import expressions as ex
from codeweft_model.facts import Links, Site
from codeweft_model.graph import (
    DATA_KINDS,
    Address,
    Basis,
    Edge,
    Target,
    Unowned,
    Unresolved,
)
from codeweft_sitter.resolve.core.project import ANYWHERE
from codeweft_sitter.resolve.core.source_file import Unit
from codeweft_sitter.resolve.core.values import (
    UNKNOWN,
    Declaration,
    External,
    Object,
    Super,
    Union,
    Value,
    Variable,
    declarations,
    is_function,
    options,
    union,
)
from codeweft_sitter.resolve.interface import Part
from codeweft_sitter.resolve.link.overrides import Hierarchy
from codeweft_sitter.resolve.link.targets import End

# For the site at an index of a file's list: the symbols it names, or none if it is external.
Answers = Mapping[int, Sequence[Address]]

_RIVALLING = ("calls", "references")  # a site of these kinds means just one of some overloads


class _Outcome(NamedTuple):
    ends: list[End]
    is_complete: bool  # they are all that the site can have
    guesses: Sequence[End] = ()  # overloads or variants, of which it means one


class Linker(Part):
    def link(self, path: str, answers: Answers | None = None) -> Links:
        self.memory.begin_file()
        unit = self.project.unit(path)
        nodes = (
            list(self.resolver.prototypes.nodes_of(unit))
            if unit.language.declarations_coexist
            else []
        )
        joined = {s.key for s in unit.facts.symbols if s.prototype} - {s.key for s in nodes}
        if joined:  # one that declares a type in passing stays, or that would have no parent
            joined -= {s.parent for s in unit.facts.symbols}
        edges: list[Edge] = []
        unresolved: list[Unresolved] = []
        sources = {key: Address(path, key) for key in unit.symbols}
        outcomes: dict[object, _Outcome] = {}
        for index, site in enumerate(unit.facts.sites):
            if site.owner in joined:  # its definition says it all again
                continue
            if site.kind == "dispatches":
                edges += self._stored(unit, site)
                continue
            alike = site.kind, site.ref, site.spelling, site.arguments
            if alike not in outcomes:
                outcomes[alike] = self._static(unit, site)
            ends, is_complete, guesses = outcomes[alike]
            basis: Basis = "static"
            source = (site.source and self._address(unit, site.source)) or sources[site.owner]
            if answers and (told := self._told(unit, site, answers.get(index), ends)):
                guesses = _passed_over(ends, told)
                ends, is_complete, basis = told, True, "lsp"
            manner = "direct" if _is_through_super(unit, site) else site.manner
            if site.source:  # in `impl<T: A> A for &T`, the bound stands for the type
                ends = [end for end in ends if end[1] != source]
            for kind, target in ends:
                edges.append(Edge(kind, source, target, site.line, site.column, basis, manner))
            for kind, target in guesses:
                edges.append(Edge(kind, source, target, site.line, site.column, "guess"))
            if not (is_complete or guesses):
                unresolved.append(_unresolved(site))
        edges += Hierarchy(self.resolver).edges(unit)
        edges += self.resolver.prototypes.edges(unit)
        return Links(edges, unresolved, self.memory.keys_read(), nodes, sorted(joined))

    def outcome(self, unit: Unit, site: Site) -> tuple[list[End], bool]:
        """A site's static edges, and whether they are all that it can have."""
        return self._static(unit, site)[:2]

    def _static(self, unit: Unit, site: Site) -> _Outcome:
        value = named = self._named(unit, site)
        bare = self.resolver.overloads.taking_nothing(named) if _may_call(unit, site) else None
        if site.arguments is not None:
            value = self.resolver.overloads.choose(named, unit, site.arguments)
            if unit.language.retroactive_conformance:
                value = self.resolver.conformance.constructor(value, unit, site.arguments) or value
        elif bare:
            value, site = bare, replace(site, kind="calls")
        ends, is_complete = self.resolver.ends.of_site(unit, site, value)
        if _may_be_outside(named) and ends == [("calls", Address(unit.path, site.owner))]:
            return _Outcome([], False)  # more likely than itself, it calls that namesake
        if site.arguments == () and type(value) is Super:  # the constructor may be implicit
            is_complete = True
        if value != named and isinstance(named, Declaration) and named.symbol.kind in DATA_KINDS:
            ends += self.resolver.ends.of(
                unit, replace(site, kind="references"), named
            )  # its method is called
        if unit.language.overloads or unit.language.headers:
            rivals = [end for end in ends if end[0] in _RIVALLING and type(end[1]) is Address]
            if len(rivals) > 1 or any(self._is_stand_in(target) for _, target in rivals):
                return _Outcome([end for end in ends if end not in rivals], False, rivals)
        return _Outcome(ends, is_complete)

    def _is_stand_in(self, target: Target) -> bool:
        return (
            isinstance(target, Address)
            and self.project.unit(target.path).symbols[target.key].stand_in
        )

    def _stored(self, unit: Unit, site: Site) -> Iterator[Edge]:
        """From a field to the function that is put into it."""
        functions = list(filter(is_function, options(self.resolver.types.evaluate(unit, site.ref))))
        # A function passes its calls on only if it is there for others to implement.
        homes = declarations(self.resolver.types.evaluate(unit, site.source)) if functions else []
        if any(is_function(each) and not each.symbol.bodiless for each in homes):
            return
        if functions and (field := self._address(unit, site.source)):
            for kind, target in dict.fromkeys(
                e for f in functions for e in self.resolver.ends.of(unit, site, f)
            ):
                yield Edge(kind, field, target, site.line, site.column, "static")

    def _address(self, unit: Unit, ref: ex.Ref) -> Address | None:
        """Of the one symbol that an expression names."""
        value = self.resolver.types.evaluate(unit, ref)
        found = declarations(value) or declarations(self.resolver.ends.declaration_of_type(value))
        nodes = {Address(d.unit.path, d.key) for d in map(self.resolver.prototypes.node, found)}
        return nodes.pop() if len(nodes) == 1 and found[0].unit.path else None

    def _named(self, unit: Unit, site: Site) -> Value:
        if site.spelling != "local":
            return self.resolver.types.named(unit, site.ref)
        value = self.resolver.types.evaluate(unit, site.ref)
        # A local name is an alias of one function, or holds a class; otherwise it is a callback.
        if isinstance(value, Declaration) and value.symbol.kind not in DATA_KINDS:
            return value
        held = self.resolver.types.force(value)
        if isinstance(held, Object) and site.arguments is not None and unit.language.protocols.call:
            return held
        return held if isinstance(held, Object | Variable) and not held.is_instance else UNKNOWN

    def _told(
        self, unit: Unit, site: Site, answer: Sequence[Address] | None, ours: list[End]
    ) -> list[End]:
        if answer is None:
            return []
        self.project.read(ANYWHERE, site.name)
        if answer:
            return self.resolver.ends.of_site(
                unit, site, union(map(self.resolver.ends.declaration, answer))
            )[0]
        named = [end for end in ours if isinstance(end[1], Unowned)]
        return named or [(site.kind, Unowned("external_symbol", site.name))]


def _passed_over(ours: list[End], told: list[End]) -> list[End]:
    """A server may name just one member of a union, or one platform's declaration."""
    return [] if set(ours).isdisjoint(told) else [end for end in ours if end not in told]


def _may_be_outside(value: Value) -> bool:
    return type(value) is Union and any(type(each) is External for each in value.options)


def _may_call(unit: Unit, site: Site) -> bool:
    named = unit.facts.expressions[site.ref]
    is_read = site.kind == "references" and site.manner != "write"
    return is_read and isinstance(named, ex.Name | ex.Member) and named.wants == "result"


def _is_through_super(unit: Unit, site: Site) -> bool:
    if site.kind != "calls":
        return False
    callee = unit.facts.expressions[site.ref]
    return type(callee) is ex.Member and type(unit.facts.expressions[callee.of]) is ex.Super


def _unresolved(site: Site) -> Unresolved:
    kind = "accesses" if site.kind == "references" else site.kind
    return Unresolved(kind, site.owner, site.name, site.spelling, site.line, site.column)
