"""Turn a file's sites into edges. A language server's answers, where given, outrank ours."""

from collections.abc import Iterator, Mapping, Sequence

from codeweft_model import expressions as ex
from codeweft_model.facts import WHOLE_MODULE, Site
from codeweft_model.graph import (
    CALLABLE_KINDS,
    DATA_KINDS,
    FILE_KEY,
    TYPE_KINDS,
    Address,
    Basis,
    Edge,
    EdgeKind,
    Links,
    Target,
    Unowned,
    Unresolved,
)
from codeweft_sitter.resolve.hierarchy import Hierarchy
from codeweft_sitter.resolve.part import Part
from codeweft_sitter.resolve.project import ANYWHERE
from codeweft_sitter.resolve.values import (
    UNKNOWN,
    Declaration,
    External,
    Module,
    Object,
    Super,
    Unit,
    Value,
    Variable,
    options,
    union,
)

# For the site at an index of a file's list: the symbols it names, or none if it is external.
Answers = Mapping[int, Sequence[Address]]

INVOKING: frozenset[EdgeKind] = frozenset({"calls", "instantiates", "decorates", "renders"})
_NOT_KEPT_IF_EXTERNAL: frozenset[EdgeKind] = frozenset({"references", "accesses", "type_ref"})
_MAX_ALIASES = 8

# The edges of a site, and whether they are all that it can have.
_Outcome = tuple[list[tuple[EdgeKind, Target]], bool]


class Linker(Part):
    def link(self, path: str, answers: Answers | None = None) -> Links:
        self.memory.begin_file()
        unit = self.project.unit(path)
        edges: list[Edge] = []
        unresolved: list[Unresolved] = []
        outcomes: dict[object, _Outcome] = {}
        for index, site in enumerate(unit.facts.sites):
            same_sites = site.kind, site.ref, site.spelling
            if same_sites not in outcomes:
                outcomes[same_sites] = self._outcome(unit, site, self._named(unit, site))
            targets, is_complete = outcomes[same_sites]
            basis: Basis = "static"
            if (
                answers
                and index in answers
                and (told := self._told(unit, site, answers[index], targets))
            ):
                targets, is_complete, basis = told, True, "lsp"
            source = Address(path, site.owner)
            for kind, target in targets:
                edges.append(Edge(kind, source, target, site.line, site.column, basis))
            if not is_complete:
                kind = "accesses" if site.kind == "references" else site.kind
                unresolved.append(
                    Unresolved(kind, site.owner, site.name, site.spelling, site.line, site.column)
                )
        edges += Hierarchy(self.resolver).edges(unit)
        return Links(edges, unresolved, self.memory.reads)

    def _named(self, unit: Unit, site: Site) -> Value:
        value = self.resolver.types.evaluate(unit, site.ref)
        if site.spelling != "local":
            return value
        # A local name is an alias of one function, or holds a class; otherwise it is a callback.
        if isinstance(value, Declaration) and value.symbol.kind not in DATA_KINDS:
            return value
        held = self.resolver.types.force(value)
        return held if isinstance(held, Object | Variable) and not held.is_instance else UNKNOWN

    def _told(
        self,
        unit: Unit,
        site: Site,
        addresses: Sequence[Address],
        ours: list[tuple[EdgeKind, Target]],
    ) -> list[tuple[EdgeKind, Target]]:
        self.project.read(ANYWHERE, site.name)
        if not addresses:
            named = [pair for pair in ours if isinstance(pair[1], Unowned)]
            return named or [(site.kind, Unowned("external_symbol", site.name))]
        return self._outcome(unit, site, union(map(self._declaration, addresses)))[0]

    def _declaration(self, address: Address) -> Declaration:
        unit = self.project.unit(address.path)
        self.project.read(unit.path, unit.symbols[address.key].name)
        return Declaration(unit, address.key, unit.values.get(address.key, ex.OPAQUE))

    def _outcome(self, unit: Unit, site: Site, value: Value) -> _Outcome:
        choices = _fitting(options(value), site.kind)
        found = [pair for choice in choices for pair in self._targets(unit, site.kind, choice)]
        ours = [pair for pair in found if isinstance(pair[1], Address)]
        is_complete = UNKNOWN not in choices and (bool(found) or site.kind not in INVOKING)
        return list(dict.fromkeys(ours or found)), is_complete

    def _targets(
        self, unit: Unit, kind: EdgeKind, value: Value
    ) -> Iterator[tuple[EdgeKind, Target]]:
        if kind in INVOKING:
            value = self._unaliased(value)
        match value:
            case Declaration() if not value.unit.path:
                yield from self._targets(unit, kind, External(value.symbol.qualified))
            case Declaration():
                yield from self._declared(unit, kind, value)
            case External(name) if kind not in _NOT_KEPT_IF_EXTERNAL:
                yield kind, Unowned("external_symbol", name)
            case Module(path, _, is_folder) if kind in ("imports", "exports"):
                yield kind, Unowned("package", path) if is_folder else Address(path, FILE_KEY)
            case Super() if kind == "calls":
                constructor = unit.language.protocols.construct
                for each in options(
                    self.resolver.members.member(value, constructor, unit.language)
                ):
                    yield from self._targets(unit, kind, each)
            case Object() | Variable() if kind in INVOKING and not value.is_instance:
                holder = self.resolver.members.holder(value)
                key = (
                    self.project.namespace(holder.unit, holder.namespace).symbol if holder else None
                )
                if holder and key is not None:
                    declaration = (
                        self._declaration(Address(holder.unit.path, key))
                        if holder.unit.path
                        else UNKNOWN
                    )
                    yield from self._targets(unit, kind, declaration)

    def _declared(
        self, unit: Unit, kind: EdgeKind, target: Declaration
    ) -> Iterator[tuple[EdgeKind, Target]]:
        address, declared = Address(target.unit.path, target.key), target.symbol.kind
        if kind == "calls" and declared in TYPE_KINDS:
            kind = "instantiates" if unit.language.calls_construct else "type_ref"
        elif kind == "references" and declared in DATA_KINDS:
            kind = "accesses"
        yield kind, address
        if kind == "instantiates" and declared in CALLABLE_KINDS:
            yield "calls", address
        elif kind == "instantiates" and (construct := unit.language.protocols.construct):
            made = self.resolver.types.force(target)
            for each in options(self.resolver.members.declared(made, construct) or UNKNOWN):
                if isinstance(each, Declaration) and each.unit.path:
                    yield "calls", Address(each.unit.path, each.key)

    def _unaliased(self, value: Value) -> Value:
        """Follow `const a = f`, and a module that is one function, to what they stand for."""
        for _ in range(_MAX_ALIASES):
            if isinstance(value, Module):
                aliased = self.resolver.names.exported(value, WHOLE_MODULE)
            elif isinstance(value, Declaration) and value.symbol.kind == "variable":
                aliased = self.resolver.types.meaning(value.unit, value.ref)
            else:
                break
            is_named = isinstance(aliased, External) and not aliased.is_instance
            if not aliased or not (is_named or isinstance(aliased, Declaration | Module)):
                break
            value = aliased
        return value


def _fitting(choices: tuple[Value, ...], kind: EdgeKind) -> tuple[Value, ...]:
    """Of a type and a value that share a name, the one that a site of this kind means."""
    if len(choices) == 1 or kind in ("imports", "exports"):
        return choices
    unwanted = (
        DATA_KINDS | CALLABLE_KINDS if kind in ("type_ref", "implements") else {"interface", "type"}
    )
    kept = tuple(
        c for c in choices if not (isinstance(c, Declaration) and c.symbol.kind in unwanted)
    )
    return kept or choices
