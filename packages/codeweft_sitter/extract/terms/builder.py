"""Lower a file's calls, literals, functions and assignments to terms."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import chain

from tree_sitter import Node

from codeweft_model import terms as tm
from codeweft_model.expressions import KEY, OPAQUE
from codeweft_model.facts import Reference
from codeweft_model.terms import NO_SITE, SCALAR, UNTRACKED, Id
from codeweft_sitter.extract.lower.formals import formals
from codeweft_sitter.extract.lower.lowering import Lowering
from codeweft_sitter.extract.scopes.scope_tree import Binding, Scope
from codeweft_sitter.extract.symbols.metadata import SymbolBuilder
from codeweft_sitter.extract.syntax.captures import Match, children
from codeweft_sitter.extract.terms.calls import Calls
from codeweft_sitter.extract.terms.items import Items
from codeweft_sitter.extract.terms.located import STARTS, concatenation, query_text
from codeweft_sitter.extract.terms.strings import (
    MAX_LENGTH,
    placeholder_names,
    string_parts,
)
from codeweft_sitter.extract.terms.table import TermTable

_MAX_DEPTH = 100
_CONSTANT_KEY = re.compile(rb"""\[["'][A-Z_0-9]+["']\]$""")


class TermBuilder:
    def __init__(
        self,
        lowering: Lowering,
        builder: SymbolBuilder,
        sites: list[Reference],
        site_of: Mapping[int, int],
    ) -> None:
        """`site_of` has the index in `sites` of each node that is a reference."""
        self.lowering = lowering
        self.symbols = builder
        self.table = TermTable()
        self._captures = lowering.captures
        self._scopes = lowering.scopes
        self._forms = lowering.captures.forms
        self._language = lowering.captures.language
        self._syntax = self._language.values
        self._position = builder.position
        self.owner_at: Callable[[int], int] = builder.owners().at
        self._site_of = site_of
        self._of_node: dict[int, Id] = {}
        self._of_binding: dict[Binding, Id] = {}
        functions = (scope for scope in self._scopes.all if scope.kind == "function")
        self.functions = {scope: index for index, scope in enumerate(functions)}
        self._depth = 0
        self._end = builder.end_position
        self._queries: dict[int, tm.Located] = {}  # by concatenation
        self._dotted: list[tm.Located] = []
        self._channels = self._captures.table("note.channel")
        self._items, self._calls = Items(self), Calls(self, sites, site_of)

    def terms(self) -> tm.Terms:
        for form in list(self._forms.values()):
            if "callee" in form.parts:
                self._calls.call(form)
            elif form.rule.role == "index" and self._has_constant_key(form.node):
                self.term(form.node)
        for site in self._captures.in_order("site") if self._language.host else ():
            if self.lowering.is_bare_call(site.node):  # a template prints it, so it has no user
                self.term(site.node)
        decorations = list(self._calls.decorations_and_elements())
        stores = [
            tm.Store(
                self.term(match.node),
                self.term(match["value"]),
                self.owner_at(match.node.start_byte),
            )
            for match in self._captures.in_order("note.assigned")
        ]
        functions = [self._function(scope) for scope in self.functions]
        variables, assigned = self._variables()
        conversions = list(self._conversions())
        transfers = [
            tm.Transfer(self.term(match.node), role == "sent", *self._place(match.node))
            for role in ("sent", "received")
            for match in self._captures.in_order(f"note.{role}")
        ]
        tags = {
            self.owner_at(match.node.start_byte): self._captures.text(match["value"])
            for match in self._captures.table("note.tag").values()
        }
        argument_types = {
            self.term(match.node): tuple(map(self.lowering.value, children(match["arguments"])))
            for match in self._captures.in_order("note.typed")
        }
        return tm.Terms(
            self.table.terms,
            functions,
            variables,
            stores,
            decorations,
            assigned,
            self._calls.blocks,
            conversions,
            list(self._queries.values()),
            self._dotted,
            transfers,
            tags,
            argument_types,
        )

    def release(self) -> None:
        """Break the reference cycles with the components. The object is unusable afterwards."""
        vars(self).clear()

    def _has_constant_key(self, node: Node) -> bool:
        """Rules need `environ["NAME"]` even where it is only compared."""
        return bool(_CONSTANT_KEY.search(self._captures.source, *node.byte_range))

    def _place(self, node: Node) -> tuple[int, int, int]:
        return self.owner_at(node.start_byte), *self._position(node)

    def _conversions(self) -> Iterable[tm.Conversion]:
        """A value with no `type` is returned."""
        for match in self._captures.in_order("note.converted"):
            node = match.node
            function = self._scopes.at(node.start_byte).nearest("function")
            annotation = match.part("type") or function.part("returns")
            if annotation and (value := self.term(node)) not in (SCALAR, UNTRACKED):
                expected = self.lowering.annotation(annotation)
                owner = self.owner_at(node.start_byte)
                yield tm.Conversion(value, expected, owner, *self._position(node))

    def term(self, node: Node) -> Id:
        key = node.id
        term = self._of_node.get(key)
        if term is None:
            if self._depth >= _MAX_DEPTH:
                return UNTRACKED
            self._depth += 1
            term = self.plain_term(node)
            if self.lowering.has_bare_calls and self.lowering.is_bare_call(node):
                term = self._calls.invocation(term, [], node, "call")
            self._of_node[key] = term
            self._depth -= 1
        return term

    def plain_term(self, node: Node) -> Id:
        kind, syntax, form = node.type, self._syntax, self._forms.get(node.id)
        if form is None and kind in self._language.names:
            return self._name(node)
        if kind in syntax.strings:
            return self._string(node)
        if kind in syntax.joins and (joined := self._concatenation(node)):
            return joined
        if kind in syntax.collections:
            return self._items.collection(node)
        if form:
            return self._form(form)
        if kind in syntax.wrappers and (inner := children(node)):
            return self.term(inner[-1])
        if kind in self._language.literals or kind in self._language.nulls:
            return SCALAR
        if scope := self._scopes.of_node.get(node.id):
            if scope in self.functions:
                return self.table.add(tm.Closure(self.functions[scope]))
            if scope.kind != "block":
                return self.table.add(tm.Named(self.lowering.value(node)))
        return UNTRACKED

    def _form(self, form: Match) -> Id:
        role, node, parts = form.rule.role, form.node, form.parts
        if node.id in self._channels:
            return self.table.add(tm.Collection((), (), *self._place(node)))
        if "callee" in parts:
            return self._calls.call(form)
        if role == "member" and "object" in parts and "name" in parts:
            of, name = self.term(parts["object"][0]), self._captures.name(parts["name"][0])
            site = self._site_of.get(node.id, NO_SITE)
            return self.table.add(tm.Attribute(of, name, self.lowering.named(node), site))
        if role in ("same", "labelled", "rest") and "value" in parts:
            return self.term(parts["value"][0])
        if role == "self":
            return self.table.add(tm.Receiver(self.lowering.value(node)))
        if role == "either":
            return self.table.one_of(
                map(self.term, parts.get("value") or self._captures.items(node))
            )
        if role == "index" and "generic" in form.rule.settings:
            return self.term(form["object"])
        if role == "index":
            key = self._captures.items(form.part("arguments") or node)[-1:]
            of = self.term(form["object"])
            return self.table.add(tm.Element(of, self.term(key[0]) if key else UNTRACKED))
        if role == "tuple" and len(items := children(node)) == 1:
            return self.term(items[0])
        if role in ("tuple", "container"):
            return self._items.collection(node, parts.get("value"))
        if role == "literal" and "names_type" in form.rule.settings:
            return self.table.add(tm.Named(self.lowering.value(form["type"])))
        if "formatted" in parts:
            return self._format_macro(form["formatted"]) or SCALAR
        if role in ("null", "absent", "literal", "wider"):
            return SCALAR
        if role in ("member", "path", "module", "exports", "super", "constructor", "outer"):
            site = self._site_of.get(node.id, NO_SITE)
            return self.table.add(tm.Named(self.lowering.named(node), site))
        return UNTRACKED

    # Names

    def _name(self, node: Node) -> Id:
        if bindings := self.lowering.variables.locals(node) or self._unlisted(node):
            if len(bindings) == 1:
                return self._binding(bindings[0])
            return self.table.one_of(map(self._binding, bindings))
        site = self._site_of.get(node.id, NO_SITE)
        return self.table.add(tm.Named(self.lowering.named(node), site))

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
                    term = self.table.add(tm.Part(term, step))
                elif isinstance(step, str) and step.isidentifier():
                    term = self.table.add(tm.Attribute(term, step))
                else:
                    term = UNTRACKED
            self._of_binding[binding] = term
        return term

    def _bound(self, binding: Binding) -> Id:
        """The value that a binding takes apart, or takes whole."""
        match = binding.match
        if binding.role == "receiver":
            return self.table.add(tm.Receiver(self.lowering.variables.value(binding)))
        if binding.body in self.functions:
            return self.table.add(tm.Closure(self.functions[binding.body]))
        if match.rule.role == "parameter":
            scope = self._scopes.at(match.node.start_byte)
            position = next((i for i, p in enumerate(scope.parameters) if p is match), None)
            if scope not in self.functions or position is None:
                return UNTRACKED
            return self.table.add(tm.Parameter(self.functions[scope], position))
        if binding.role == "narrowing":
            return self._name(binding.node)
        if "value" not in match.parts:
            return SCALAR if "type" in match.parts or "empty" in match.rule.settings else UNTRACKED
        value, via = self.term(match["value"]), match.rule.settings.get("via")
        if not via:
            return value
        if via in self._syntax.contexts:
            return self.table.add(tm.Entered(value))
        if via == KEY:
            return self.table.add(tm.Attribute(self.table.add(tm.Element(value)), KEY))
        if via not in self._syntax.loops:
            return UNTRACKED
        element = self.table.add(tm.Element(value))
        if not self._syntax.loops[via]:
            return element
        owner, place = self.owner_at(match.node.start_byte), self._position(match.node)
        return self.table.add(tm.Collection((UNTRACKED, element), (), owner, *place))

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
        terms = {key: self.table.one_of(each) for key, each in (assigned | declared).items()}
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
            return self.table.text(parts[0])
        return self.table.joined(
            each if isinstance(each, str) else self.term(each) for each in parts
        )

    def _concatenation(self, node: Node) -> Id | None:
        operands, operator = children(node), self._syntax.joins[node.type]
        written = self._captures.text(node.children[1]) if node.child_count == 3 else ""
        if written and written == self._syntax.format_operator:
            given = self.table.terms[values := self.term(operands[-1])]
            items = given.values if type(given) is tm.Collection and not given.keys else (values,)
            return self.table.formatted(self.term(operands[0]), items)
        if operator and written != operator:
            return None
        parts = [self.term(each) for each in operands if self._captures.text(each) != operator]
        return SCALAR if SCALAR in parts and len(set(parts)) == 1 else self.table.joined(parts)

    def _format_macro(self, tokens: Node) -> Id | None:
        """A hole takes the next argument, or else names a variable, as in `("{}/{id}", base)`."""
        root = self._captures.embedded.get(tokens.id)
        listed = root and root.named_descendant_for_byte_range(*tokens.byte_range)
        template, *given = map(self.term, (listed and children(listed)) or [tokens])
        text, values = self.table.terms[template], iter(given)
        names = placeholder_names(text.text) if type(text) is tm.Text else []
        holes = (self._by_text(n, tokens) if n else next(values, UNTRACKED) for n in names)
        return self.table.formatted(template, holes)

    def _by_text(self, name: str, at: Node) -> Id:
        home, bindings = self._scopes.at(at.start_byte).declaring(name)
        if home.kind in ("file", "namespace"):
            return self.table.add(
                tm.Named(self.lowering.variables.by_text(name, "", at.start_byte))
            )
        earlier = [each for each in bindings if each.effective <= at.start_byte]
        return self._binding(earlier[-1]) if earlier else UNTRACKED

    def _function(self, scope: Scope) -> tm.Function:
        symbol = scope.symbol.key if scope.symbol and scope.symbol.body is scope else None
        defaults = (p.part("default") for p in scope.parameters)
        returned = [self.term(node) for node in scope.returns if node != scope.node]
        name = scope.part("name") or scope.node
        if scope.yields:
            yielded = tuple(self.term(match.node) for match in scope.yields)
            keys, position = (UNTRACKED,) * len(yielded), self._position(name)
            returned = [self.table.add(tm.Collection(yielded, keys, symbol or 0, *position))]
        return tm.Function(
            symbol,
            self.owner_at(scope.node.end_byte - 1) if symbol is None else symbol,
            formals(self._captures, scope.parameters),
            tuple(self.term(node) if node else SCALAR for node in defaults),
            self.table.one_of(returned),
            *self._position(name),
            self._end(scope.node),
            self.lowering.annotation(result) if (result := scope.part("returns")) else OPAQUE,
            bool(scope.receives and "type" not in scope.receives.rule.settings),
        )
