"""List the names in a file that refer to something, and the edge that each one's place implies."""

from collections.abc import Iterator

from tree_sitter import Node

from codeweft_model.expressions import Ref
from codeweft_model.facts import Site
from codeweft_model.graph import EdgeKind, Spelling
from codeweft_sitter.extract.describe import Describer
from codeweft_sitter.extract.lowering import Lowering

_KIND_OF_ROLE: dict[str, EdgeKind] = {
    "call": "calls",
    "new": "instantiates",
    "extends": "extends",
    "implements": "implements",
    "render": "renders",
    "export": "exports",
    "type": "type_ref",
    "use": "references",
}


class SiteFinder:
    def __init__(self, lowering: Lowering, describer: Describer, is_facade: bool) -> None:
        self._lowering = lowering
        self._captures = lowering.captures
        self._forms = lowering.captures.table("form")
        self._describer = describer
        self._owner_at = describer.owners().at
        self._is_facade = is_facade

    def sites(self) -> list[Site]:
        self._lower_annotations()
        claims = list(self._claims())
        claimed = {node.id for _, node in claims}
        references = [(kind, node) for kind, node in self._uses() if node.id not in claimed]
        named = [(self._name_of(node), kind, node) for kind, node in claims + references]
        # In the order of the names, so that `a.b` is lowered before `a.b.c` needs it.
        named.sort(key=lambda each: each[0].start_byte)
        lower = self._lowering.value
        sites = [self._site(k, lower(n), name, self._spelling(k, n)) for name, k, n in named]
        return sites + list(self._imports())

    def _spelling(self, kind: EdgeKind, node: Node) -> Spelling:
        if node.id in self._forms:
            return "member"
        is_use = kind in ("references", "type_ref")  # uses of local names are not sites
        return "local" if not is_use and self._lowering.definitions.is_local(node) else "name"

    def _lower_annotations(self) -> None:
        """Learn which names stand in a type, including those in quoted ones."""
        if not self._captures.language.quoted_types:
            return  # its grammar tells types from values
        for table, part in (("bind", "type"), ("scope", "returns")):
            for match in self._captures.in_order(table):
                if match.rule.role != "narrowing" and (node := match.part(part)):
                    self._lowering.type(node)

    def _claims(self) -> Iterator[tuple[EdgeKind, Node]]:
        """The names whose place says more than that they are used."""
        for form in list(self._forms.values()):
            if "callee" in form.parts and (head := self._head(form.parts["callee"][0])):
                yield _KIND_OF_ROLE[form.rule.role], head
        for match in self._captures.table("base").values():
            if match.rule.role in _KIND_OF_ROLE and (head := self._head(match.node, is_type=True)):
                yield _KIND_OF_ROLE[match.rule.role], head
        for match in self._captures.table("note.decorator").values():
            call = self._forms.get(match["value"].id)
            if head := self._head((call and call.part("callee")) or match["value"]):
                yield "decorates", head
        for match in self._captures.table("site").values():
            if match.rule.role in ("render", "export") and (head := self._head(match.node)):
                yield _KIND_OF_ROLE[match.rule.role], head

    def _uses(self) -> Iterator[tuple[EdgeKind, Node]]:
        captures, in_types = self._captures, self._lowering.in_types
        is_local, declarations = self._lowering.definitions.is_local, self._declared_names()
        for key, match in captures.table("site").items():
            role = match.rule.role
            if role in ("use", "type") and key not in declarations and not is_local(match.node):
                yield "type_ref" if key in in_types or role == "type" else "references", match.node
        for key, form in self._forms.items():
            if form.rule.role == "member":
                is_type = key in in_types or "type" in form.rule.settings
                yield "type_ref" if is_type else "references", form.node

    def _declared_names(self) -> set[int]:
        """Names that a `site` pattern matches although they declare, or belong to a member."""
        names = {
            binding.node.id
            for scope in self._lowering.scopes.all
            for table in (scope.names, scope.members)
            for bindings in table.values()
            for binding in bindings
            if binding.role in ("declaration", "generic")
        }
        qualified = (f for f in self._forms.values() if "type" in f.rule.settings)
        return names | {form["name"].id for form in qualified if "name" in form.parts}

    def _imports(self) -> Iterator[Site]:
        for match in self._captures.in_order("import"):
            role, is_export = match.rule.role, "export" in match.rule.settings
            if role == "root":
                continue
            site = self._site("imports", self._lowering.definitions.imported(match), match.node)
            yield site
            if is_export or (self._is_facade and role in ("name", "all") and not site.owner):
                yield self._site("exports", site.ref, match.node)
        for form in self._forms.values():
            if form.rule.role == "module":
                yield self._site("imports", self._lowering.value(form.node), form["specifier"])

    def _head(self, node: Node, is_type: bool = False) -> Node | None:
        """The name, member or `super` at the heart of a callee or a base type."""
        while form := self._forms.get(node.id):
            if form.rule.role in ("member", "super"):
                return node
            if form.rule.role == "index" and (is_type or "generic" in form.rule.settings):
                node = form["object"]
            elif form.rule.role == "same" and "via" not in form.rule.settings:
                node = form["value"]
            else:
                return None
        return node if node.type in self._captures.language.names else None

    def _name_of(self, node: Node) -> Node:
        form = self._forms.get(node.id)
        return form.parts["name"][0] if form and "name" in form.parts else node

    def _site(self, kind: EdgeKind, ref: Ref, name: Node, spelling: Spelling = "name") -> Site:
        owner, (line, column) = self._owner_at(name.start_byte), self._describer.position(name)
        return Site(kind, ref, owner, self._captures.text(name), spelling, line, column)
