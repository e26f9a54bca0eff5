"""Find a file's references, and the kind of edge that each one's position implies."""

import re
from collections.abc import Iterator
from operator import itemgetter

from msgspec.structs import replace
from tree_sitter import Node

from codeweft_model import expressions as ex
from codeweft_model.expressions import Ref
from codeweft_model.facts import Reference
from codeweft_model.graph import EdgeKind, ReferenceRole, Spelling
from codeweft_sitter.extract.lower.lowering import Lowering
from codeweft_sitter.extract.scopes.scope_tree import Binding
from codeweft_sitter.extract.symbols.metadata import SymbolBuilder
from codeweft_sitter.extract.syntax.captures import Match, children

_KIND_OF_ROLE: dict[str, EdgeKind] = {
    "call": "calls",
    "new": "instantiates",
    "extends": "extends",
    "implements": "implements",
    "render": "renders",
    "export": "exports",
    "decorator": "decorates",
}
_FORMS_WITH_NAME = ("member", "path", "labelled")  # their `@name` is not a separate reference


class ReferenceFinder:
    def __init__(self, lowering: Lowering, builder: SymbolBuilder, reexports_imports: bool) -> None:
        self._lowering = lowering
        self._variables = lowering.variables
        self._captures = lowering.captures
        self._forms = lowering.captures.forms
        self._builder = builder
        self._owner_at = builder.owners().at
        self._reexports_imports = reexports_imports
        self._head = lowering.captures.head
        self._calls: dict[int, Match] = {}  # by their callee, where arguments choose an overload
        manners: tuple[ReferenceRole, ...] = ("write", "compare", "case", "subject")
        self.site_of: dict[int, int] = {}  # by node: the index of its reference
        self._manners = {
            head.id: manner
            for manner in manners
            for match in self._captures.table(f"note.{manner}").values()
            if (head := self._head(match.node, is_type=manner == "case"))
        }
        self._plain: Spelling = "bare" if self._captures.language.implicit_this else "name"
        tables = (t for scope in lowering.scopes.all for t in (scope.names, scope.members))
        self._bindings = [b for table in tables for each in table.values() for b in each]

    def sites(self) -> list[Reference]:
        self._lower_annotations()
        specific = list(self._specific_references())
        excluded = {node.id for _, node in specific} | self._declarations()
        if self._lowering.has_bare_calls:
            left = [
                m.node for key, m in self._captures.table("site").items() if key not in excluded
            ]
            specific += (("calls", node) for node in left if self._lowering.is_bare_call(node))
            excluded.update(node.id for _, node in specific)
        uses = self._uses(excluded)
        named = [self._named(kind, node) for kind, node in (*specific, *uses)]
        # In the order of the names, so that `a.b` is lowered before `a.b.c` needs it.
        named.sort(key=itemgetter(0))
        sites = [self._at(kind, node, name, spelling) for _, kind, node, name, spelling in named]
        self.site_of = {each[2].id: index for index, each in enumerate(named)}
        return [
            *sites,
            *self._binding_references(),
            *self._imports(),
            *self._stored_functions(),
            *self._generic_methods(),
        ]

    def _at(self, kind: EdgeKind, node: Node, name: Node, spelling: Spelling) -> Reference:
        site = self._site(kind, self._lowering.named(node), name, spelling)
        if spelling == "bare" and self._has_no_receiver(site.ref):
            site = replace(site, spelling="name")
        if (form := self._forms.get(node.id)) and "spelled" in form.rule.settings:
            site = replace(site, name=self._captures.derived_names(form, name)[0])
        if manner := self._manners.get(node.id):
            return replace(site, manner=manner)
        if call := self._calls.get(node.id):
            return replace(site, arguments=self._lowering.arguments(call))
        if kind in ("extends", "implements"):
            extended = self._lowering.scopes.at(name.start_byte).extended
            return replace(site, source=self._lowering.type(extended)) if extended else site
        return site

    def _has_no_receiver(self, ref: Ref) -> bool:
        """Whether a name cannot be a method.

        Templates have an implicit receiver, and a syntax error may hide one.
        """
        name, captures = self._lowering.table.expressions[ref], self._captures
        may_be_implicit = captures.language.host or captures.root.has_error
        return type(name) is ex.Name and not (name.within or may_be_implicit)

    def _lower_annotations(self) -> None:
        """Find the names in type position, including those in quoted types."""
        language = self._captures.language
        if not (language.quoted_types or language.first_class_types):
            return  # its grammar tells types from values
        for table, part in (("bind", "type"), ("scope", "returns")):
            for match in self._captures.in_order(table):
                if match.rule.role != "narrowing" and (node := match.part(part)):
                    self._lowering.type(node)
        for match in self._captures.in_order("note.type"):
            self._lowering.type(match.node)

    def _specific_references(self) -> Iterator[tuple[EdgeKind, Node]]:
        """The references with a specific edge kind, such as calls, bases and decorators."""
        for form in self._forms.values():
            if "callee" in form.parts and (head := self._head(form.parts["callee"][0])):
                yield _KIND_OF_ROLE[form.rule.role], head
                if self._captures.language.overloads:
                    self._calls[head.id] = form
        for table in ("base", "site"):
            for match in self._captures.table(table).values():
                kind = _KIND_OF_ROLE.get(match.rule.role)
                if kind and (
                    head := self._head(match.node, is_type=kind in ("extends", "implements"))
                ):
                    yield kind, head
        for match in self._captures.table("note.decorator").values():
            if "value" not in match.parts:
                continue
            call = self._forms.get(match["value"].id)
            if head := self._head((call and call.part("callee")) or match["value"]):
                yield "decorates", head

    def _uses(self, excluded: set[int]) -> Iterator[tuple[EdgeKind, Node]]:
        in_types, is_local = self._lowering.in_types, self._variables.is_local
        sites = self._captures.table("site")
        for key, match in sites.items():
            role = match.rule.role
            if role not in ("use", "type") or key in excluded or key in self._forms:
                continue
            if not is_local(match.node):
                yield "type_ref" if key in in_types or role == "type" else "references", match.node
        for key, form in self._forms.items():
            if form.rule.role in ("member", "path") and key not in excluded:
                role = sites[key].rule.role if key in sites else "use"
                if role == "none":
                    continue
                is_type = key in in_types or "type" in form.rule.settings or role == "type"
                yield "type_ref" if is_type else "references", form.node

    def _declarations(self) -> set[int]:
        """Nodes that a query captures as uses, but that are declarations or part of another use."""
        found = set()
        for binding in self._bindings:
            if binding.role in ("attribute", "export") and binding.body and binding.node.parent:
                found.add(binding.node.parent.id)  # `a.b = function () {}`
            elif _only_declares(binding):
                found.add(binding.node.id)
        for key, form in self._forms.items():
            if form.rule.role == "exports":
                found.add(key)
            elif (
                form.rule.role in _FORMS_WITH_NAME
                and (name := form.part("name"))
                and name.id != key
            ):
                found.add(name.id)
        for match in (
            *self._captures.table("import").values(),
            *self._captures.table("scope").values(),
        ):
            named = match.node if match.rule.table == "import" else match.part("name")
            if named and (head := self._head(named, is_type=True)):
                found.add(head.id)
        return found

    def _binding_references(self) -> Iterator[Reference]:
        """Bindings that are also references: destructured members, fixtures, outer writes."""
        for binding in dict.fromkeys(self._bindings):
            if binding.steps and isinstance(binding.steps[-1], str):
                ref = self._variables.value(binding)
                field = self._forms.get(binding.node.parent.id) if binding.node.parent else None
                name = field["name"] if field and field.rule.role == "field" else binding.node
                kind: EdgeKind = "imports" if binding.role == "loaded" else "references"
                yield self._site(kind, ref, name, "member")
            elif "injected" in binding.match.rule.settings:
                yield self._site(
                    "references", self._lowering.expected_types.fixture(binding.match), binding.node
                )
            elif binding.is_remote and binding.symbol and binding.role == "variable":
                ref = self._lowering.table.add(ex.Name(binding.name))
                yield replace(self._site("references", ref, binding.node), manner="write")

    def _imports(self) -> Iterator[Reference]:
        for match in self._captures.in_order("import"):
            role, is_export = match.rule.role, "export" in match.rule.settings
            if role == "root":
                continue
            name = self._captures.last_name(match.node) if role in ("path", "open") else match.node
            site = self._site("imports", self._variables.imported(match), name)
            yield site
            is_export = is_export or "passed" in match.rule.settings
            if is_export or (
                self._reexports_imports and role in ("name", "all") and not site.owner
            ):
                yield self._site("exports", site.ref, name)
        for form in self._forms.values():
            if form.rule.role == "module" and "specifier" in form.parts:
                yield self._site("imports", self._lowering.module(form), form["specifier"])

    def _stored_functions(self) -> Iterator[Reference]:
        """A function stored in a field receives the calls made through that field."""
        for match in self._captures.in_order("note.stored"):
            if scope := self._lowering.scopes.of_node.get(match.node.id):
                if name := scope.part("name"):
                    site = self._site(
                        "dispatches", self._lowering.definitions.expression(scope), name
                    )
                    yield replace(site, source=self._field(match))
                continue
            value = self._captures.plain(match.node)
            if not (head := self._head(value)) or self._named("references", head)[4] == "member":
                continue
            if not self._variables.is_local(head):
                site = self._site("dispatches", self._lowering.value(head), head)
                yield replace(site, source=self._field(match))

    def _generic_methods(self) -> Iterator[Reference]:
        """Link each method to the generic function that it names, or that prefixes its name."""
        lowering = self._lowering
        for match in self._captures.in_order("note.method"):
            if match.node.id not in lowering.scopes.of_node:
                continue
            name = self._captures.name(match["name"])
            prefix_ends = [
                cut.start() for cut in re.finditer(self._captures.language.separators, name)
            ]
            method = lowering.definitions.expression(lowering.scopes.of_node[match.node.id])
            site = self._site("dispatches", method, match["name"])
            for end in prefix_ends if "prefixed" in match.rule.settings else [len(name)]:
                yield replace(site, source=lowering.table.add(ex.Name(name[:end])))

    def _field(self, store: Match) -> Ref:
        """The field that is stored to: given directly, or by name or position in a typed value."""
        if target := store.part("target"):
            return self._lowering.value(target)
        name, add = store.part("name"), self._lowering.table.add
        field = self._captures.text(name) if name else children(store.node.parent).index(store.node)
        owner = self._lowering.annotation(store["type"])
        return add(ex.Member(owner, field) if isinstance(field, str) else ex.Item(owner, field))

    def _named(self, kind: EdgeKind, node: Node) -> tuple[int, EdgeKind, Node, Node, Spelling]:
        """Return the name's start byte, `kind`, `node`, the name node and its spelling."""
        if form := self._forms.get(node.id):
            name = form.part("name") or node
            is_plain = form.rule.role == "path" and name == node
            return name.start_byte, kind, node, name, "name" if is_plain else "member"
        is_use = kind in ("references", "type_ref")  # uses of local names are not sites
        is_local = not is_use and self._variables.is_local(node)
        return node.start_byte, kind, node, node, "local" if is_local else self._plain

    def _site(self, kind: EdgeKind, ref: Ref, name: Node, spelling: Spelling = "name") -> Reference:
        owner, (line, column) = self._owner_at(name.start_byte), self._builder.position(name)
        return Reference(kind, ref, owner, self._captures.name(name), spelling, line, column)


def _only_declares(binding: Binding) -> bool:
    """`{ a }` both declares a member and uses a name."""
    is_use = binding.role in ("assignment", "attribute", "narrowing", "export")
    return not is_use and binding.node != binding.match.part("value")
