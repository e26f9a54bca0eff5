"""Lower a file's calls, literals, functions and assignments to terms."""

import re
from collections.abc import Iterable, Mapping
from itertools import chain, zip_longest

from tree_sitter import Node

from codeweft_model import terms as tm
from codeweft_model.expressions import KEY, OPAQUE, TRAILING
from codeweft_model.facts import Reference
from codeweft_model.terms import NO_SITE, SCALAR, UNTRACKED, Id
from codeweft_sitter.extract.lower.formals import formals
from codeweft_sitter.extract.lower.lowering import Lowering
from codeweft_sitter.extract.scopes.scope_tree import Binding, Scope
from codeweft_sitter.extract.symbols.metadata import SymbolBuilder
from codeweft_sitter.extract.syntax.captures import Match, argument_nodes, children
from codeweft_sitter.extract.terms.located import STARTS, concatenation, query_text
from codeweft_sitter.extract.terms.strings import (
    MAX_LENGTH,
    around_placeholders,
    placeholder_names,
    string_parts,
)

_MAX_DEPTH = 100
_MAX_ITEMS = 500
_CONSTANT_KEY = re.compile(rb"""\[["'][A-Z_0-9]+["']\]$""")

# A label or a key, and a value.
_Item = tuple[str | Id, Id]


class TermBuilder:
    def __init__(
        self,
        lowering: Lowering,
        builder: SymbolBuilder,
        sites: list[Reference],
        site_of: Mapping[int, int],
    ) -> None:
        """`site_of` has the index in `sites` of each node that is a reference."""
        self._lowering = lowering
        self._captures = lowering.captures
        self._scopes = lowering.scopes
        self._forms = lowering.captures.forms
        self._language = lowering.captures.language
        self._syntax = self._language.values
        self._position = builder.position
        self._owner_at = builder.owners().at
        self._sites = sites
        self._site_of = site_of
        self._table: list[tm.Term] = [tm.Untracked(), tm.Scalar()]
        self._ids: dict[tm.Term, Id] = {}
        self._of_node: dict[int, Id] = {}
        self._of_binding: dict[Binding, Id] = {}
        functions = (scope for scope in self._scopes.all if scope.kind == "function")
        self._functions = {scope: index for index, scope in enumerate(functions)}
        self._depth = 0
        self._end = builder.end_position
        self._blocks: dict[Id, tuple[int, int, int, int]] = {}
        self._queries: dict[int, tm.Located] = {}  # by concatenation
        self._dotted: list[tm.Located] = []
        self._channels = self._captures.table("note.channel")

    def terms(self) -> tm.Terms:
        for form in list(self._forms.values()):
            if "callee" in form.parts:
                self._call(form)
            elif form.rule.role == "index" and self._has_constant_key(form.node):
                self._term(form.node)
        for site in self._captures.in_order("site") if self._language.host else ():
            if self._lowering.is_bare_call(site.node):  # a template prints it, so it has no user
                self._term(site.node)
        decorations = list(self._decorations_and_elements())
        stores = [
            tm.Store(
                self._term(match.node),
                self._term(match["value"]),
                self._owner_at(match.node.start_byte),
            )
            for match in self._captures.in_order("note.assigned")
        ]
        functions = [self._function(scope) for scope in self._functions]
        variables, assigned = self._variables()
        conversions = list(self._conversions())
        transfers = [
            tm.Transfer(self._term(match.node), role == "sent", *self._place(match.node))
            for role in ("sent", "received")
            for match in self._captures.in_order(f"note.{role}")
        ]
        return tm.Terms(
            self._table,
            functions,
            variables,
            stores,
            decorations,
            assigned,
            self._blocks,
            conversions,
            list(self._queries.values()),
            self._dotted,
            transfers,
        )

    def _has_constant_key(self, node: Node) -> bool:
        """Rules need `environ["NAME"]` even where it is only compared."""
        return bool(_CONSTANT_KEY.search(self._captures.source, *node.byte_range))

    def _place(self, node: Node) -> tuple[int, int, int]:
        return self._owner_at(node.start_byte), *self._position(node)

    def _conversions(self) -> Iterable[tm.Conversion]:
        """A value with no `type` is returned."""
        for match in self._captures.in_order("note.converted"):
            node = match.node
            function = self._scopes.at(node.start_byte).nearest("function")
            annotation = match.part("type") or function.part("returns")
            if annotation and (value := self._term(node)) not in (SCALAR, UNTRACKED):
                expected = self._lowering.annotation(annotation)
                owner = self._owner_at(node.start_byte)
                yield tm.Conversion(value, expected, owner, *self._position(node))

    def _places(self, nodes: Iterable[Node]) -> tuple[int, ...]:
        return tuple(chain.from_iterable(map(self._position, nodes)))

    def _add(self, term: tm.Term) -> Id:
        found = self._ids.get(term)
        if found is None:
            found = self._ids[term] = Id(len(self._table))
            self._table.append(term)
        return found

    def _one_of(self, terms: Iterable[Id]) -> Id:
        options = tuple(dict.fromkeys(terms))
        if len(options) < 2:
            return options[0] if options else SCALAR
        return self._add(tm.OneOf(options))

    def _term(self, node: Node) -> Id:
        key = node.id
        term = self._of_node.get(key)
        if term is None:
            if self._depth >= _MAX_DEPTH:
                return UNTRACKED
            self._depth += 1
            term = self._lower(node)
            if self._lowering.has_bare_calls and self._lowering.is_bare_call(node):
                term = self._invocation(term, [], node, "call")
            self._of_node[key] = term
            self._depth -= 1
        return term

    def _lower(self, node: Node) -> Id:
        kind, syntax, form = node.type, self._syntax, self._forms.get(node.id)
        if form is None and kind in self._language.names:
            return self._name(node)
        if kind in syntax.strings:
            return self._string(node)
        if kind in syntax.joins and (joined := self._concatenation(node)):
            return joined
        if kind in syntax.collections:
            return self._collection(node)
        if form:
            return self._form(form)
        if kind in syntax.wrappers and (inner := children(node)):
            return self._term(inner[-1])
        if kind in self._language.literals or kind in self._language.nulls:
            return SCALAR
        if scope := self._scopes.of_node.get(node.id):
            if scope in self._functions:
                return self._add(tm.Closure(self._functions[scope]))
            if scope.kind != "block":
                return self._add(tm.Named(self._lowering.value(node)))
        return UNTRACKED

    def _form(self, form: Match) -> Id:
        role, node, parts = form.rule.role, form.node, form.parts
        if node.id in self._channels:
            return self._add(tm.Collection((), (), *self._place(node)))
        if "callee" in parts:
            return self._call(form)
        if role == "member" and "object" in parts and "name" in parts:
            of, name = self._term(parts["object"][0]), self._captures.name(parts["name"][0])
            site = self._site_of.get(node.id, NO_SITE)
            return self._add(tm.Attribute(of, name, self._lowering.named(node), site))
        if role in ("same", "labelled", "rest") and "value" in parts:
            return self._term(parts["value"][0])
        if role == "self":
            return self._add(tm.Receiver(self._lowering.value(node)))
        if role == "either":
            return self._one_of(map(self._term, parts.get("value") or self._captures.items(node)))
        if role == "index" and "generic" in form.rule.settings:
            return self._term(form["object"])
        if role == "index":
            key = self._captures.items(form.part("arguments") or node)[-1:]
            of = self._term(form["object"])
            return self._add(tm.Element(of, self._term(key[0]) if key else UNTRACKED))
        if role == "tuple" and len(items := children(node)) == 1:
            return self._term(items[0])
        if role in ("tuple", "container"):
            return self._collection(node, parts.get("value"))
        if role == "literal" and "names_type" in form.rule.settings:
            return self._add(tm.Named(self._lowering.value(form["type"])))
        if "formatted" in parts:
            return self._format_macro(form["formatted"]) or SCALAR
        if role in ("null", "absent", "literal", "wider"):
            return SCALAR
        if role in ("member", "path", "module", "exports", "super", "constructor", "outer"):
            site = self._site_of.get(node.id, NO_SITE)
            return self._add(tm.Named(self._lowering.named(node), site))
        return UNTRACKED

    # Names

    def _name(self, node: Node) -> Id:
        if bindings := self._lowering.variables.locals(node) or self._unlisted(node):
            if len(bindings) == 1:
                return self._binding(bindings[0])
            return self._one_of(map(self._binding, bindings))
        site = self._site_of.get(node.id, NO_SITE)
        return self._add(tm.Named(self._lowering.named(node), site))

    def _unlisted(self, node: Node) -> list[Binding]:
        """The bindings of a top-level variable that is no symbol, as in a script."""
        found = self._scopes.file.names.get(self._captures.text(node), [])
        return found if all(b.role == "variable" and not b.symbol for b in found) else []

    def _binding(self, binding: Binding) -> Id:
        term = self._of_binding.get(binding)
        if term is None:
            self._of_binding[binding] = UNTRACKED  # for a definition that refers to itself
            term = self._bound(binding)
            for step in binding.steps:
                if isinstance(step, int):
                    term = self._add(tm.Part(term, step))
                elif isinstance(step, str) and step.isidentifier():
                    term = self._add(tm.Attribute(term, step))
                else:
                    term = UNTRACKED
            self._of_binding[binding] = term
        return term

    def _bound(self, binding: Binding) -> Id:
        """The value that a binding takes apart, or takes whole."""
        match = binding.match
        if binding.role == "receiver":
            return self._add(tm.Receiver(self._lowering.variables.value(binding)))
        if binding.body in self._functions:
            return self._add(tm.Closure(self._functions[binding.body]))
        if match.rule.role == "parameter":
            scope = self._scopes.at(match.node.start_byte)
            position = next((i for i, p in enumerate(scope.parameters) if p is match), None)
            if scope not in self._functions or position is None:
                return UNTRACKED
            return self._add(tm.Parameter(self._functions[scope], position))
        if binding.role == "narrowing":
            return self._name(binding.node)
        if "value" not in match.parts:
            return SCALAR if "type" in match.parts or "empty" in match.rule.settings else UNTRACKED
        value, via = self._term(match["value"]), match.rule.settings.get("via")
        if not via:
            return value
        if via in self._syntax.contexts:
            return self._add(tm.Entered(value))
        if via == KEY:
            return self._add(tm.Attribute(self._add(tm.Element(value)), KEY))
        if via not in self._syntax.loops:
            return UNTRACKED
        element = self._add(tm.Element(value))
        if not self._syntax.loops[via]:
            return element
        owner, place = self._owner_at(match.node.start_byte), self._position(match.node)
        return self._add(tm.Collection((UNTRACKED, element), (), owner, *place))

    def _variables(self) -> tuple[dict[int, Id], list[int]]:
        """Each variable's declared value. One that has none takes what is assigned to it."""
        declared: dict[int, list[Id]] = {}
        assigned: dict[int, list[Id]] = {}
        has_stores = self._captures.may_have("assigned")
        for scope in self._scopes.all:
            for binding in chain(*scope.names.values(), *scope.members.values()):
                match = binding.match
                has_value = "value" in match.parts or match.rule.role == "parameter"
                if binding.symbol and has_value and binding.role != "declaration":
                    found = assigned if binding.role == "attribute" and has_stores else declared
                    found.setdefault(binding.symbol.key, []).append(self._binding(binding))
        terms = {key: self._one_of(each) for key, each in (assigned | declared).items()}
        return terms, [key for key in assigned if key not in declared]

    # Strings

    def _locate(self, node: Node, found: re.Match[bytes]) -> None:
        owner, line, column = self._place(node)
        if found["sql"]:
            whole = concatenation(self._captures, node)
            if whole.id not in self._queries:
                text = query_text(self._captures, node, whole)
                self._queries[whole.id] = tm.Located(text, owner, line, column)
        elif self._syntax.dotted_names:
            column += found.start("name") - found.start()
            self._dotted.append(tm.Located(found["name"].decode(), owner, line, column))

    def _string(self, node: Node) -> Id:
        if found := STARTS.match(self._captures.source, node.start_byte, node.end_byte):
            self._locate(node, found)
        if node.end_byte - node.start_byte > MAX_LENGTH:
            return SCALAR
        parts = list(string_parts(self._captures, node))
        if len(parts) == 1 and isinstance(parts[0], str):
            return self._text(parts[0])
        return self._joined(each if isinstance(each, str) else self._term(each) for each in parts)

    def _joined(self, parts: Iterable[str | Id]) -> Id:
        terms = [
            self._text(each) if isinstance(each, str) else each for each in parts if each != ""
        ]
        if len(terms) == 1 and type(self._table[terms[0]]) is tm.Text:
            return terms[0]
        return self._add(tm.Joined(tuple(terms))) if terms else self._text("")

    def _text(self, text: str) -> Id:
        return self._add(tm.Text(text))

    def _concatenation(self, node: Node) -> Id | None:
        operands, operator = children(node), self._syntax.joins[node.type]
        written = self._captures.text(node.children[1]) if node.child_count == 3 else ""
        if written and written == self._syntax.format_operator:
            given = self._table[values := self._term(operands[-1])]
            items = given.values if type(given) is tm.Collection and not given.keys else (values,)
            return self._formatted(self._term(operands[0]), items)
        if operator and written != operator:
            return None
        parts = [self._term(each) for each in operands if self._captures.text(each) != operator]
        return SCALAR if SCALAR in parts and len(set(parts)) == 1 else self._joined(parts)

    def _formatted(self, template: Id, values: Iterable[Id]) -> Id | None:
        text = self._table[template]
        if type(text) is not tm.Text:
            return None
        first, *others = around_placeholders(text.text)
        pairs = zip_longest(list(values)[: len(others)], others, fillvalue=UNTRACKED)
        return self._joined([first, *chain(*pairs)])

    def _format_macro(self, tokens: Node) -> Id | None:
        """A hole takes the next argument, or else names a variable, as in `("{}/{id}", base)`."""
        root = self._captures.embedded.get(tokens.id)
        listed = root and root.named_descendant_for_byte_range(*tokens.byte_range)
        template, *given = map(self._term, (listed and children(listed)) or [tokens])
        text, values = self._table[template], iter(given)
        names = placeholder_names(text.text) if type(text) is tm.Text else []
        holes = (self._by_text(n, tokens) if n else next(values, UNTRACKED) for n in names)
        return self._formatted(template, holes)

    def _by_text(self, name: str, at: Node) -> Id:
        home, bindings = self._scopes.at(at.start_byte).declaring(name)
        if home.kind in ("file", "namespace"):
            return self._add(tm.Named(self._lowering.variables.by_text(name, "", at.start_byte)))
        earlier = [each for each in bindings if each.effective <= at.start_byte]
        return self._binding(earlier[-1]) if earlier else UNTRACKED

    # Literals and calls

    def _item(self, node: Node) -> _Item:
        """An argument or a literal's item, with its label or key."""
        kind, syntax = node.type, self._syntax
        if kind in syntax.wrappers and node.named_child_count == 1:
            first = node.children[0].type
            if first in syntax.spreads and not node.children[0].is_named:
                return syntax.spreads[first], self._term(node.named_children[0])
            return self._item(node.named_children[0])
        if kind in syntax.spreads:
            inner = children(node)
            return syntax.spreads[kind], self._term(inner[0]) if inner else UNTRACKED
        if kind in syntax.shorthands:
            return self._captures.name(node), self._term((children(node) or [node])[-1])
        if kind in syntax.pairs or kind in syntax.labelled:
            parts = children(node)
            # As in `<a disabled />`, or Ruby's `f(a:)`
            if len(parts) == 1 and (kind in syntax.labelled or node.children[-1].type == ":"):
                return self._label(parts[0]), SCALAR
            if len(parts) > 1:
                key = self._unwrapped(parts[0])
                is_label = key.type in syntax.labels or (
                    kind in syntax.labelled and key.type not in syntax.strings
                )
                return self._label(key) if is_label else self._term(key), self._labelled(parts[-1])
            return self._item(parts[0]) if parts else ("", UNTRACKED)
        form = self._forms.get(node.id)
        if form and form.rule.role == "labelled":
            return self._captures.text(form["name"]), self._labelled(form["value"])
        scope = self._scopes.of_node.get(node.id)
        holder = scope.holder if scope and scope in self._functions else None
        if scope and holder and holder.kind == "object" and holder.node == node.parent:
            return scope.held_as, self._term(node)
        return "", self._term(node)

    def _labelled(self, node: Node) -> Id:
        return self._add(tm.Scalar(True)) if node.type == "true" else self._term(node)

    def _unwrapped(self, node: Node) -> Node:
        is_wrapper = node.type in self._syntax.wrappers and node.named_child_count == 1
        return node.named_children[0] if is_wrapper else node

    def _label(self, node: Node) -> str:
        return self._captures.name(node).strip(":. ")

    def _collection(self, node: Node, values: list[Node] | None = None) -> Id:
        if values:  # a comprehension
            items: list[_Item] = [(UNTRACKED, self._term(values[-1]))]
        else:
            nodes = self._captures.items(node)
            items = [self._item(each) for each in nodes[:_MAX_ITEMS]]
            items += [(tm.SPREAD, UNTRACKED)] * (len(nodes) > _MAX_ITEMS)
        keys: tuple[Id, ...] = ()
        places: tuple[int, ...] = ()
        expected = OPAQUE
        if any(key != "" for key, _ in items):
            keys = tuple(
                (self._text(key) if key else SCALAR) if isinstance(key, str) else key
                for key, _ in items
            )
        if node.type in self._syntax.typed_collections:
            expected = self._lowering.expected_types.expected_at(node) or OPAQUE
            places = self._places(nodes[:_MAX_ITEMS]) if keys and not values else ()
        owner, held = self._owner_at(node.start_byte), tuple(value for _, value in items)
        return self._add(tm.Collection(held, keys, owner, *self._position(node), expected, places))

    def _call(self, form: Match) -> Id:
        """Memoized apart from `_term`, since a callee and its call may be one node."""
        key = -form.node.id
        if (term := self._of_node.get(key)) is not None:
            return term
        self._of_node[key] = UNTRACKED
        callee, nodes = form["callee"], argument_nodes(form)
        kind: tm.CallKind = "new" if form.rule.role == "new" else "call"
        if "arguments" not in form.parts and (rest := children(form.node)[-1:]):
            if kind == "new" and rest[0].type in self._syntax.collections:
                if self._captures.form_of(callee) == "library":  # as in `[]T{a, b}`
                    term = self._of_node[key] = self._term(rest[0])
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
        function = self._lower(callee) if self._lowering.has_bare_calls else self._term(callee)
        term = self._invocation(function, items, self._captures.head(callee) or callee, kind, nodes)
        block = (
            self._scopes.of_node.get((form.node.child(form.node.child_count - 1) or callee).id)
            if form.node.child_count
            else None
        )
        if block and block.kind == "block":
            self._blocks[term] = *self._position(block.node), *self._end(block.node)
        term = self._of_node[key] = self._format_call(function, items) or term
        return term

    def _format_call(self, function: Id, items: list[_Item]) -> Id | None:
        callee = self._table[function]
        if type(callee) is not tm.Attribute or callee.name not in self._syntax.format_methods:
            return None
        values = [value for _, value in items]
        on_text = self._formatted(callee.of, values)
        return on_text or (self._formatted(values[0], values[1:]) if values else None)

    def _invocation(
        self,
        callee: Id,
        items: list[_Item],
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
        self._table.append(
            tm.Call(callee, arguments, index, owner, line, column, labels, kind, places)
        )
        return Id(len(self._table) - 1)

    def _key(self, key: Id) -> str:
        """A computed key could be any label."""
        text = self._table[key]
        return text.text if type(text) is tm.Text else tm.SPREAD_FIELDS

    def _decorations_and_elements(self) -> Iterable[tm.Decoration]:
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
                term = self._invocation(self._lower(head), items, head, "decorator")
                yield tm.Decoration(term, self._sites[site].owner, site)

    def _element(self, name: Node) -> None:
        attributes = [each for each in children(name.parent) if each.start_byte > name.start_byte]
        props = {each: item for each in attributes if (item := self._item(each))[0] != ""}
        items = [(tm.SPREAD_FIELDS if key == tm.SPREAD else key, v) for key, v in props.values()]
        self._invocation(self._term(name), items, name, "element", props)

    def _annotation_arguments(self, name: Node) -> list[_Item]:
        following = name.next_named_sibling
        if following and following.type in self._syntax.annotation_arguments:
            return [self._item(each) for each in children(following)]
        return []

    def _function(self, scope: Scope) -> tm.Function:
        symbol = scope.symbol.key if scope.symbol and scope.symbol.body is scope else None
        defaults = (p.part("default") for p in scope.parameters)
        returned = [self._term(node) for node in scope.returns if node != scope.node]
        name = scope.part("name") or scope.node
        if scope.yields:
            yielded = tuple(self._term(match.node) for match in scope.yields)
            keys, position = (UNTRACKED,) * len(yielded), self._position(name)
            returned = [self._add(tm.Collection(yielded, keys, symbol or 0, *position))]
        return tm.Function(
            symbol,
            self._owner_at(scope.node.end_byte - 1) if symbol is None else symbol,
            formals(self._captures, scope.parameters),
            tuple(self._term(node) if node else SCALAR for node in defaults),
            self._one_of(returned),
            *self._position(name),
            self._end(scope.node),
            self._lowering.annotation(result) if (result := scope.part("returns")) else OPAQUE,
            bool(scope.receives and "type" not in scope.receives.rule.settings),
        )
