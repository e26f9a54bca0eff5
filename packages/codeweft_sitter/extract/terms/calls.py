"""Lower calls, decorators and the elements of templates."""

from collections.abc import Iterable, Mapping

from tree_sitter import Node

from codeweft_model import terms as tm
from codeweft_model.expressions import TRAILING
from codeweft_model.facts import Reference
from codeweft_model.terms import NO_SITE, UNTRACKED, Id
from codeweft_sitter.extract.syntax.captures import Match, argument_nodes, children
from codeweft_sitter.extract.terms.interface import BuilderComponent, BuilderInterface
from codeweft_sitter.extract.terms.items import Item, Items


class Calls(BuilderComponent):
    def __init__(
        self, builder: BuilderInterface, sites: list[Reference], site_of: Mapping[int, int]
    ) -> None:
        super().__init__(builder)
        self._item = Items(builder).item
        self._sites = sites
        self._site_of = site_of
        self._of_call: dict[int, Id] = {}  # a callee and its call may be one node
        self.blocks: dict[Id, tuple[int, int, int, int]] = {}

    def call(self, form: Match) -> Id:
        key = form.node.id
        if (term := self._of_call.get(key)) is not None:
            return term
        self._of_call[key] = UNTRACKED
        callee, nodes = form["callee"], argument_nodes(form)
        kind: tm.CallKind = "new" if form.rule.role == "new" else "call"
        if "arguments" not in form.parts and (rest := children(form.node)[-1:]):
            if kind == "new" and rest[0].type in self._syntax.collections:
                if self._captures.form_of(callee) == "library":  # as in `[]T{a, b}`
                    term = self._of_call[key] = self._term(rest[0])
                    return term
                kind, nodes = "fields", children(rest[0])
            elif kind == "call" and not nodes and rest[0] != callee:  # `f(x for x in xs)`
                nodes = rest if self._captures.form_of(rest[0]) == "container" else []
        if (tagged := form.part("arguments")) and tagged.type in self._syntax.strings:
            self._term(tagged)  # it may be a query
        items = [self._item(each) for each in nodes]
        for position in range(-len(form.parts.get("trailing", ())), 0):
            items[position] = TRAILING, items[position][1]
        if (
            self._syntax.blocks
            and (last := (form.node.children or [form.node])[-1]).type in self._syntax.blocks
        ):
            items.append((TRAILING, self._term(last)))
        function = (
            self._builder.plain_term(callee)
            if self._lowering.has_bare_calls
            else self._term(callee)
        )
        term = self.invocation(function, items, self._captures.head(callee) or callee, kind, nodes)
        block = (
            self._scopes.of_node.get((form.node.child(form.node.child_count - 1) or callee).id)
            if form.node.child_count
            else None
        )
        if block and block.kind == "block":
            self.blocks[term] = (
                *self._position(block.node),
                *self._builder.symbols.end_position(block.node),
            )
        term = self._of_call[key] = self._format_call(function, items) or term
        return term

    def _format_call(self, function: Id, items: list[Item]) -> Id | None:
        callee = self._terms[function]
        if type(callee) is not tm.Attribute or callee.name not in self._syntax.format_methods:
            return None
        values = [value for _, value in items]
        on_text = self._table.formatted(callee.of, values)
        return on_text or (self._table.formatted(values[0], values[1:]) if values else None)

    def invocation(
        self,
        callee: Id,
        items: list[Item],
        head: Node,
        kind: tm.CallKind,
        nodes: Iterable[Node] = (),
    ) -> Id:
        index = self._site_of.get(head.id, NO_SITE)
        if index == NO_SITE:
            owner, (line, column) = self._owner_at(head.start_byte), self._position(head)
        else:
            site = self._sites[index]
            owner, line, column = site.owner, site.line, site.column
        labels = tuple([key if isinstance(key, str) else self._key(key) for key, _ in items])
        arguments = tuple([value for _, value in items])
        labels = labels if any(labels) else ()
        places = self._places(nodes) if labels else ()
        return self._table.add_call(
            tm.Call(callee, arguments, index, owner, line, column, labels, kind, places)
        )

    def _key(self, key: Id) -> str:
        """A computed key could be any label."""
        text = self._terms[key]
        return text.text if type(text) is tm.Text else tm.SPREAD_FIELDS

    def decorations_and_elements(self) -> Iterable[tm.Decoration]:
        """Decorators, annotations and elements have arguments, though most are not calls."""
        for match in self._captures.in_order("note.decorator"):
            if value := match.part("value"):
                call = self._forms.get(value.id)
                head = self._captures.head((call and call.part("callee")) or value)
                site = self._site_of.get(head.id, NO_SITE) if head else NO_SITE
                if site != NO_SITE:
                    yield tm.Decoration(self._term(value), self._sites[site].owner, site)
        for match in list(self._captures.table("site").values()):
            role = match.rule.role
            if role not in ("decorator", "render"):
                continue
            head = self._captures.head(match.node, is_type=True)
            if not head or head.id not in self._site_of:
                continue
            if role == "render":
                self._element(head)
            else:
                site, items = self._site_of[head.id], self._annotation_arguments(match.node)
                term = self.invocation(self._builder.plain_term(head), items, head, "decorator")
                yield tm.Decoration(term, self._sites[site].owner, site)

    def _element(self, name: Node) -> None:
        attributes = [each for each in children(name.parent) if each.start_byte > name.start_byte]
        props = {each: item for each in attributes if (item := self._item(each))[0] != ""}
        items = [(tm.SPREAD_FIELDS if key == tm.SPREAD else key, v) for key, v in props.values()]
        self.invocation(self._term(name), items, name, "element", props)

    def _annotation_arguments(self, name: Node) -> list[Item]:
        following = name.next_named_sibling
        if following and following.type in self._syntax.annotation_arguments:
            return [self._item(each) for each in children(following)]
        return []
