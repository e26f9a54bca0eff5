"""The expression for a name: the values that its bindings give it."""

from tree_sitter import Node

from codeweft_model import expressions as ex
from codeweft_model.expressions import NOTHING, OPAQUE, ExpectedKind, Ref
from codeweft_sitter.extract.lower.interface import LoweringInterface
from codeweft_sitter.extract.scopes.lookup import NO_BINDINGS, BindingLookup, is_type
from codeweft_sitter.extract.scopes.patterns import ARRAY, UNTRACKED, WHOLE, Step
from codeweft_sitter.extract.scopes.reaching_definitions import MAX_CONSIDERED
from codeweft_sitter.extract.scopes.scope_tree import Binding, Scope
from codeweft_sitter.extract.syntax.captures import Match

_REBINDS = ("assignment", "attribute", "narrowing")


class Variables:
    def __init__(self, lowering: LoweringInterface) -> None:
        self._lowering = lowering
        self._captures = lowering.captures
        self._language = lowering.captures.language
        self._scopes = lowering.scopes
        self._table = lowering.table
        self._add = lowering.table.add
        self._lookup = BindingLookup(lowering.captures, lowering.scopes)
        self._values: dict[Binding, Ref] = {}
        self._found: dict[int, tuple[str, list[Binding], list[Binding]]] = {}

    def name(self, node: Node) -> Ref:
        implicit = self._lowering.implicit_scope
        name, reaching, candidates = self._found.get(node.id) or self._look_up(node)
        if prefix := implicit.prefix(node):
            return self._add(ex.Member(self._lowering.value(prefix), name, implicit.wants(node)))
        if reaching and self._language.sequential_scoping and not self.is_local(node):
            ref = self._binding(reaching[0])
            opened = implicit.opened_between(reaching[0].effective, node.start_byte)
            wants = implicit.wants(node)
            return self._add(ex.Name(name, opened, wants, otherwise=ref)) if opened else ref
        if reaching:
            return self._any_of(reaching, candidates)
        wants, generics = implicit.lookup_hints(node)
        within = implicit.within(node.start_byte, wants)
        return self._add(ex.Name(name, within, wants, generics))

    def by_text(self, name: str, wants: ExpectedKind, byte: int) -> Ref:
        """Like `name`, for a name that has no syntax node of its own."""
        reaching, candidates = self._lookup.find(name, wants, byte)
        if reaching:
            return self._any_of(reaching, candidates)
        return self._add(ex.Name(name, self._lowering.implicit_scope.within(byte, wants), wants))

    def rooted(self, name: str, wants: ExpectedKind, byte: int) -> Ref:
        """The file's last binding above `byte`, or else a name in the global namespace."""
        if found := self._lookup.last_above(name, wants, byte):
            return self._binding(found[0])
        return self._add(ex.Member(self._add(ex.SharedNamespace("")), name, wants))

    def is_local(self, node: Node) -> bool:
        """Whether a name is a parameter or local variable, rather than a symbol or an import."""
        _, reaching, _ = self._found.get(node.id) or self._look_up(node)
        for binding in reaching:
            if binding.symbol or binding.role in ("import", "loaded"):
                return False
        return bool(reaching)

    def locals(self, node: Node) -> list[Binding]:
        """The bindings that reach a local name. Any other name has none."""
        return self._found[node.id][1] if self.is_local(node) else []

    def entry(self, scope: Scope, name: str, bindings: list[Binding]) -> Ref:
        """The value that other code sees under a name after the scope has run."""
        declared = [b for b in bindings if b.role not in ("attribute", "narrowing")]
        if self._language.sequential_scoping:
            surviving = list({is_type(each): each for each in declared}.values())
        elif self._language.declarations_coexist:
            surviving = declared
        else:
            surviving = self._lookup.flow.reaching(declared, scope.end) or declared
        if not any(b.role == "declaration" for b in declared):
            surviving = surviving + [b for b in bindings if b.role == "attribute"]
        ref = self._any_of(surviving, bindings)
        entry = self._table.expressions[ref]
        if not isinstance(entry, ex.Declared) or scope.key is None:
            return ref
        first = declared[0] if declared else None
        is_constant = first and first.role != "declaration" and "type" not in first.match.parts
        if scope.symbol and scope.symbol.kind == "enum" and is_constant:
            return self._add(ex.Declared(entry.symbol, self._table.instance(scope.key)))
        if declared or not scope.bases or bindings[0].body:
            return ref
        # `self.x = unknown` does not hide what a base class says about `x`.
        inherited = self._add(ex.Member(self._add(ex.Super(scope.key)), name))
        return self._add(ex.Declared(entry.symbol, self._add(ex.First((entry.value, inherited)))))

    def imported(self, match: Match) -> Ref:
        if match.rule.role in ("path", "open"):
            return self._lowering.value(match.node)
        module = self._lowering.module(match)
        name = match.rule.settings.get("name")
        if not name and match.rule.role == "name":
            name = self._captures.text(match.node)
        return self._add(ex.Member(module, name)) if name else module

    def _look_up(self, node: Node) -> tuple[str, list[Binding], list[Binding]]:
        name = self._captures.name(node)
        reaching, candidates = NO_BINDINGS
        if name in self._lookup.needs_lookup:
            reaching, candidates = self._lookup.find(
                name, self._lowering.implicit_scope.wants(node), node.start_byte
            )
        found = self._found[node.id] = name, reaching, candidates
        return found

    def _any_of(self, reaching: list[Binding], candidates: list[Binding]) -> Ref:
        if len(candidates) == 1:
            return self._binding(candidates[0])
        if self._language.declarations_coexist and not any(b.role in _REBINDS for b in candidates):
            return self._table.either(map(self._binding, reaching))
        first = candidates[:MAX_CONSIDERED]
        typed = next(filter(self._is_typed, first), None)
        options = []
        for binding in reaching:
            if not typed or binding.role == "declaration" or "type" in binding.match.parts:
                options.append(self._binding(binding))
            elif self._language.assignment_changes_type and not binding.symbol:
                options.append(self._add(ex.First((self._binding(binding), self._binding(typed)))))
            else:
                options.append(self._binding(typed))
        return self._table.either(options)

    def _is_typed(self, binding: Binding) -> bool:
        if binding.role == "member" and self._lowering.doc_types.binding(binding):
            return True
        return binding.role != "narrowing" and "type" in binding.match.parts

    def _binding(self, binding: Binding) -> Ref:
        ref = self._values.get(binding)
        if ref is None:
            # A placeholder for a definition that refers to itself.
            symbol, add = binding.symbol, self._add
            self._values[binding] = add(ex.Declared(symbol.key, OPAQUE)) if symbol else OPAQUE
            value = self.value(binding)
            ref = self._values[binding] = add(ex.Declared(symbol.key, value)) if symbol else value
        return ref

    def value(self, binding: Binding) -> Ref:
        match, lowering, definitions = binding.match, self._lowering, self._lowering.definitions
        annotation, settings = match.part("type"), match.rule.settings
        if binding.role == "import":
            return self.imported(match)
        if binding.role == "generic":
            clauses = self._scopes.at(binding.node.start_byte).names.get(binding.name, [binding])
            bounds = [node for each in clauses for node in each.match.parts.get("type", ())]
            bound = self._table.either(map(lowering.annotation, bounds)) if bounds else OPAQUE
            return self._add(ex.TypeVariable(binding.name, bound))
        if binding.role == "receiver" and not annotation:
            holder = self._scopes.at(binding.node.start_byte).holder
            return definitions.self_of(holder, "type" in settings)
        if binding.body and (binding.role == "declaration" or not annotation):
            ref = definitions.body(binding.body, binding.overloads)
            is_getter = binding.symbol and binding.symbol.kind == "property"
            return self._add(ex.Call(ref, ())) if is_getter else ref
        if binding.role == "member" and "returns" in match.parts:
            return definitions.returning(match)
        if documented := lowering.doc_types.binding(binding):
            declared = [lowering.annotation(annotation)] if annotation else []
            return self._add(ex.First((*declared, documented)))
        if annotation:
            ref = lowering.annotation(annotation)
        elif binding.role == "parameter":
            ref = lowering.expected_types.parameter(match)
        elif "value" in match.parts:
            value = lowering.type(match["value"], "alias" in settings)
            ref = self._table.through(value, settings.get("via"))
        else:
            return NOTHING if "empty" in settings else OPAQUE
        if container := settings.get("container"):
            ref = self._table.library_value(container, [ref])
        for step in binding.steps:
            if step == UNTRACKED:
                return OPAQUE
            ref = self._step(ref, step)
        return ref

    def _step(self, ref: Ref, step: Step) -> Ref:
        if isinstance(step, tuple):
            maker, position = step
            if isinstance(maker, str) and position == WHOLE:
                return self._add(ex.First((self._add(ex.Member(ref, maker)), ref)))
            if isinstance(maker, str):
                ref = self._add(ex.Member(ref, maker))
            else:
                ref = self._lowering.type(maker) if maker else self._add(ex.TypeOf(ref))
            return self._add(ex.Parameter(ref, position))
        if step == ARRAY:
            array = self._language.protocols.array_type
            return self._table.library_value(array, [ref]) if array else ref
        if isinstance(step, int):
            return self._add(ex.Item(ref, step))
        # Where a field and a method may share a name, a pattern takes the field.
        return self._add(ex.Member(ref, step, "value" if self._language.overloads else ""))
