"""Turn a file's references into edges. A language server's answer adds one, or picks among them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from codeweft_model import expressions as ex
from codeweft_model.facts import Links, Reference
from codeweft_model.graph import (
    DATA_KINDS,
    Address,
    Basis,
    Edge,
    SyntheticNode,
    Target,
    Unresolved,
)
from codeweft_sitter.resolve.core.project import ANYWHERE
from codeweft_sitter.resolve.core.source_file import SourceFile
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
from codeweft_sitter.resolve.flow.summary import summarize
from codeweft_sitter.resolve.interface import ResolverComponent
from codeweft_sitter.resolve.link.callbacks import passed_callbacks
from codeweft_sitter.resolve.link.channels import Channels
from codeweft_sitter.resolve.link.field_writes import FieldWrites
from codeweft_sitter.resolve.link.overrides import Hierarchy
from codeweft_sitter.resolve.link.server_answers import AnswerCheck
from codeweft_sitter.resolve.link.strings import query_endpoints, with_dotted_names
from codeweft_sitter.resolve.link.targets import EdgeTarget, TargetFinder
from codeweft_sitter.resolve.resolver import Resolver
from codeweft_sitter.resolve.rules.apply import with_endpoints

# By index in a file's references: the symbols that it names, or none if it is external.
Answers = Mapping[int, Sequence[Address]]

_SINGLE_TARGET_KINDS = ("calls", "references")  # such a reference means exactly one overload


class _Outcome(NamedTuple):
    targets: list[EdgeTarget]
    is_complete: bool  # the reference has no other targets
    guesses: Sequence[EdgeTarget] = ()  # overloads or variants, one of which is meant


class Linker(ResolverComponent):
    def __init__(self, resolver: Resolver) -> None:
        super().__init__(resolver)
        self._finder = TargetFinder(resolver)
        self._check = AnswerCheck(resolver)

    def link(self, path: str, answers: Answers | None = None) -> Links:
        self.memo.begin_file()
        file = self.project.file(path)
        nodes = (
            list(self.resolver.prototypes.nodes_of(file))
            if file.language.declarations_coexist
            else []
        )
        joined = {s.key for s in file.facts.symbols if s.prototype} - {s.key for s in nodes}
        if joined:  # keep a prototype that declares a type, or the type would have no parent
            joined -= {s.parent for s in file.facts.symbols}
        edges: list[Edge] = []
        unresolved: list[Unresolved] = []
        sources = {key: Address(path, key) for key in file.symbols}
        outcomes: dict[object, _Outcome] = {}
        for index, site in enumerate(file.facts.sites):
            if site.owner in joined:  # the definition repeats these references
                continue
            if site.kind == "dispatches":
                edges += self._stored(file, site)
                continue
            alike = site.kind, site.ref, site.spelling, site.arguments
            if alike not in outcomes:
                outcomes[alike] = self._static(file, site)
            targets, is_complete, guesses = outcomes[alike]
            basis: Basis = "static"
            source = (site.source and self._address(file, site.source)) or sources[site.owner]
            if answers and (
                from_server := self._server_targets(file, site, answers.get(index), targets)
            ):
                variants, guesses = self._omitted(file, site, outcomes[alike], from_server)
                edges += (
                    Edge(kind, source, target, site.line, site.column, basis, site.manner)
                    for kind, target in variants
                )
                targets, is_complete, basis = from_server, True, "lsp"
            manner = "direct" if _is_through_super(file, site) else site.manner
            if site.source:  # in `impl<T: A> A for &T`, the bound stands for the type
                targets = [end for end in targets if end[1] != source]
            for kind, target in targets:
                edges.append(Edge(kind, source, target, site.line, site.column, basis, manner))
            for kind, target in guesses:
                edges.append(Edge(kind, source, target, site.line, site.column, "guess"))
            if not (is_complete or guesses):
                unresolved.append(_unresolved(site))
        made = {(e.line, e.column) for e in edges if e.kind in ("instantiates", "renders")}
        written = {edge for edge in edges if edge.manner == "write"}
        writes = dict.fromkeys(FieldWrites(self.resolver).edges(file, made))
        edges += (edge for edge in writes if edge not in written)
        edges += passed_callbacks(file, edges)
        edges += Hierarchy(self.resolver).edges(file)
        edges += self.resolver.prototypes.edges(file)

        def outcome(index: int) -> tuple[list[EdgeTarget], bool]:
            site = file.facts.sites[index]
            found = outcomes.get((site.kind, site.ref, site.spelling, site.arguments))
            return ([*found.targets, *found.guesses], found.is_complete) if found else ([], True)

        flow = summarize(self.project, file, outcome)
        links = Links(edges, unresolved, set(), nodes, sorted(joined), flow=flow)
        found = [*query_endpoints(file), *Channels(self.resolver).endpoints(file)]
        links = with_endpoints(self.resolver, file, replace(links, endpoints=found))
        return replace(with_dotted_names(self.resolver, file, links), reads=self.memo.keys_read())

    def outcome(self, file: SourceFile, site: Reference) -> tuple[list[EdgeTarget], bool]:
        """A reference's static edges, and whether they are complete."""
        return self._static(file, site)[:2]

    def _static(self, file: SourceFile, site: Reference) -> _Outcome:
        value = named = self._named(file, site)
        bare = self.resolver.overloads.taking_nothing(named) if _may_call(file, site) else None
        if site.arguments is not None:
            value = self.resolver.overloads.choose(named, file, site.arguments)
            value = self.resolver.conformance.constructor(value, file, site.arguments) or value
        elif bare:
            value, site = bare, replace(site, kind="calls")
        targets, is_complete = self._finder.of_site(file, site, value)
        if _may_be_outside(named) and targets == [("calls", Address(file.path, site.owner))]:
            return _Outcome([], False)  # an external function is likelier than recursion
        if site.arguments == () and type(value) is Super:  # the constructor may be implicit
            is_complete = True
        if value != named and isinstance(named, Declaration) and named.symbol.kind in DATA_KINDS:
            targets += self._finder.of(
                file, replace(site, kind="references"), named
            )  # its method is called
        if file.language.overloads or file.language.headers:
            rivals = [
                end for end in targets if end[0] in _SINGLE_TARGET_KINDS and type(end[1]) is Address
            ]
            if len(rivals) > 1 or any(self._is_stand_in(target) for _, target in rivals):
                return _Outcome([end for end in targets if end not in rivals], False, rivals)
        return _Outcome(targets, is_complete)

    def _is_stand_in(self, target: Target) -> bool:
        return (
            isinstance(target, Address)
            and self.project.file(target.path).symbols[target.key].stand_in
        )

    def _stored(self, file: SourceFile, site: Reference) -> Iterator[Edge]:
        """The edges from a field to the function that is stored in it."""
        functions = list(filter(is_function, options(self.resolver.types.evaluate(file, site.ref))))
        # A function dispatches its calls only if it is meant for others to implement.
        namespace_of = (
            declarations(self.resolver.types.evaluate(file, site.source)) if functions else []
        )
        if any(is_function(each) and not each.symbol.bodiless for each in namespace_of):
            return
        if functions and (field := self._address(file, site.source)):
            for kind, target in dict.fromkeys(
                e for f in functions for e in self._finder.of(file, site, f)
            ):
                yield Edge(kind, field, target, site.line, site.column, "static")

    def _address(self, file: SourceFile, ref: ex.Ref) -> Address | None:
        """The address of the single symbol that an expression names."""
        value = self.resolver.types.evaluate(file, ref)
        found = declarations(value) or declarations(self._finder.declaration_of_type(value))
        nodes = {Address(d.file.path, d.key) for d in map(self.resolver.prototypes.node, found)}
        return nodes.pop() if len(nodes) == 1 and found[0].file.path else None

    def _named(self, file: SourceFile, site: Reference) -> Value:
        if site.spelling != "local":
            return self.resolver.types.named(file, site.ref)
        value = self.resolver.types.evaluate(file, site.ref)
        # A local name is an alias of one function, or holds a class; otherwise it is a callback.
        if isinstance(value, Declaration) and value.symbol.kind not in DATA_KINDS:
            return value
        held = self.resolver.types.dereference(value)
        if isinstance(held, Object) and site.arguments is not None and file.language.protocols.call:
            return held
        return held if isinstance(held, Object | Variable) and not held.is_instance else UNKNOWN

    def _server_targets(
        self,
        file: SourceFile,
        site: Reference,
        answer: Sequence[Address] | None,
        ours: list[EdgeTarget],
    ) -> list[EdgeTarget]:
        if answer is None:
            return []
        self.project.read(ANYWHERE, site.name)
        if answer:
            found = self._check.credible(file, site, answer)
            return self._finder.of_site(file, site, union(found))[0] if found else []
        named = [end for end in ours if isinstance(end[1], SyntheticNode)]
        return named or [(site.kind, SyntheticNode("external_symbol", site.name))]

    def _omitted(
        self, file: SourceFile, site: Reference, ours: _Outcome, from_server: list[EdgeTarget]
    ) -> tuple[list[EdgeTarget], list[EdgeTarget]]:
        """The static edges and the guesses that stay, although the server did not name them.

        A server knows one platform's declarations, and may name just one member of a union.
        """
        others = [end for end in ours.targets if end not in from_server]
        if not any(isinstance(end, Address) for _, end in from_server):
            if not _may_be_outside(self._named(file, site)):
                return [], [end for end in ours.guesses if self._is_stand_in(end[1])]
            # Ours stands in for a library's declaration, or belongs to another receiver.
            return ([], others) if site.spelling == "member" else (others, list(ours.guesses))
        variants = self._check.variants([*ours.targets, *ours.guesses], from_server)
        in_union = [end for end in others if end not in variants and others != ours.targets]
        guesses = [end for end in ours.guesses if end in variants]
        return [end for end in others if end in variants], in_union + guesses


def _may_be_outside(value: Value) -> bool:
    return type(value) is Union and any(type(each) is External for each in value.options)


def _may_call(file: SourceFile, site: Reference) -> bool:
    named = file.facts.expressions[site.ref]
    is_read = site.kind == "references" and site.manner != "write"
    return is_read and isinstance(named, ex.Name | ex.Member) and named.wants == "result"


def _is_through_super(file: SourceFile, site: Reference) -> bool:
    if site.kind != "calls":
        return False
    callee = file.facts.expressions[site.ref]
    return type(callee) is ex.Member and type(file.facts.expressions[callee.of]) is ex.Super


def _unresolved(site: Reference) -> Unresolved:
    kind = "accesses" if site.kind == "references" else site.kind
    return Unresolved(kind, site.owner, site.name, site.spelling, site.line, site.column)
