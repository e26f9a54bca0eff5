"""List the names in a file that refer to something, and the edge that each one's place implies."""

from collections.abc import Iterator
from operator import itemgetter

from tree_sitter import Node

from codeweft_model import expressions as ex
from codeweft_model.expressions import Ref
from codeweft_model.facts import Site
from codeweft_model.graph import EdgeKind, Spelling
from codeweft_sitter.extract.describe import Describer
from codeweft_sitter.extract.lowering import Lowering
from codeweft_sitter.extract.scopes import Binding

_KIND_OF_ROLE: dict[str, EdgeKind] = {
    "call": "calls",
    "new": "instantiates",
    "extends": "extends",
    "implements": "implements",
    "render": "renders",
    "export": "exports",
}


class SiteFinder:
    def __init__(self, lowering: Lowering, describer: Describer, is_facade: bool) -> None:
        self._lowering = lowering
        self._variables = lowering.variables
        self._captures = lowering.captures
        self._forms = lowering.captures.forms
        self._describer = describer
        self._owner_at = describer.owners().at
        self._is_facade = is_facade
        tables = (t for scope in lowering.scopes.all for t in (scope.names, scope.members))
        self._bindings = [b for table in tables for each in table.values() for b in each]

    def sites(self) -> list[Site]:
        self._lower_annotations()
        claims = list(self._claims())
        uses = self._uses(excluded={node.id for _, node in claims} | self._declarations())
        named = [self._named(kind, node) for kind, node in (*claims, *uses)]
        # In the order of the names, so that `a.b` is lowered before `a.b.c` needs it.
        named.sort(key=itemgetter(0))
        lower, site = self._lowering.value, self._site
        sites = [site(kind, lower(node), name, spelling) for _, kind, node, name, spelling in named]
        return [*sites, *self._bound(), *self._imports()]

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
        for form in self._forms.values():
            if "callee" in form.parts and (head := self._head(form["callee"])):
                yield _KIND_OF_ROLE[form.rule.role], head
        for table in ("base", "site"):
            for match in self._captures.table(table).values():
                kind = _KIND_OF_ROLE.get(match.rule.role)
                if kind and (head := self._head(match.node, is_type=table == "base")):
                    yield kind, head
        for match in self._captures.table("note.decorator").values():
            call = self._forms.get(match["value"].id)
            if head := self._head((call and call.part("callee")) or match["value"]):
                yield "decorates", head

    def _uses(self, excluded: set[int]) -> Iterator[tuple[EdgeKind, Node]]:
        in_types, is_local = self._lowering.in_types, self._variables.is_local
        for key, match in self._captures.table("site").items():
            role = match.rule.role
            if role in ("use", "type") and key not in excluded and not is_local(match.node):
                yield "type_ref" if key in in_types or role == "type" else "references", match.node
        for key, form in self._forms.items():
            if form.rule.role == "member" and key not in excluded:
                is_type = key in in_types or "type" in form.rule.settings
                yield "type_ref" if is_type else "references", form.node

    def _declarations(self) -> set[int]:
        """Nodes that a pattern takes for uses, although they declare, or are part of another."""
        found = set()
        for binding in self._bindings:
            if binding.role in ("attribute", "export") and binding.body and binding.node.parent:
                found.add(binding.node.parent.id)  # `a.b = function () {}`
            elif _only_declares(binding):
                found.add(binding.node.id)
        for key, form in self._forms.items():
            if form.rule.role == "exports":
                found.add(key)
            elif "type" in form.rule.settings and "name" in form.parts:
                found.add(form["name"].id)
        return found

    def _bound(self) -> Iterator[Site]:
        """A binding is a site too if it takes a member out of a value, or sets an outer name."""
        for binding in dict.fromkeys(self._bindings):
            if binding.steps and isinstance(binding.steps[-1], str):
                ref = self._variables.value(binding)
                field = self._forms.get(binding.node.parent.id) if binding.node.parent else None
                name = field["name"] if field and field.rule.role == "field" else binding.node
                kind: EdgeKind = "imports" if binding.role == "loaded" else "references"
                yield self._site(kind, ref, name, "member")
            elif binding.is_remote and binding.symbol and binding.role == "variable":
                ref = self._lowering.table.add(ex.Name(binding.name))
                yield self._site("references", ref, binding.node)

    def _imports(self) -> Iterator[Site]:
        for match in self._captures.in_order("import"):
            role, is_export = match.rule.role, "export" in match.rule.settings
            if role == "root":
                continue
            site = self._site("imports", self._variables.imported(match), match.node)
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

    def _named(self, kind: EdgeKind, node: Node) -> tuple[int, EdgeKind, Node, Node, Spelling]:
        """Adds where the name starts, the name itself, and how it is spelled."""
        if form := self._forms.get(node.id):
            name = form.part("name") or node
            return name.start_byte, kind, node, name, "member"
        is_use = kind in ("references", "type_ref")  # uses of local names are not sites
        is_local = not is_use and self._variables.is_local(node)
        return node.start_byte, kind, node, node, "local" if is_local else "name"

    def _site(self, kind: EdgeKind, ref: Ref, name: Node, spelling: Spelling = "name") -> Site:
        owner, (line, column) = self._owner_at(name.start_byte), self._describer.position(name)
        return Site(kind, ref, owner, self._captures.text(name), spelling, line, column)


def _only_declares(binding: Binding) -> bool:
    """`{ a }` both declares a member and uses a name."""
    is_use = binding.role in ("assignment", "narrowing", "export")
    return not is_use and binding.node != binding.match.part("value")
