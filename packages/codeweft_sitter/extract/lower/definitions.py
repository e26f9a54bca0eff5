"""The expressions for the functions, types and objects that a file defines."""

from itertools import groupby

from tree_sitter import Node

from codeweft_model import expressions as ex
from codeweft_model.expressions import OPAQUE, SELF, Ref
from codeweft_model.facts import Namespace
from codeweft_sitter.extract.lower.formals import formals
from codeweft_sitter.extract.lower.interface import LoweringInterface
from codeweft_sitter.extract.scopes.scope_tree import Binding, Scope
from codeweft_sitter.extract.syntax.captures import Match


class Definitions:
    def __init__(self, lowering: LoweringInterface) -> None:
        self._lowering = lowering
        self._captures = lowering.captures
        self._table = lowering.table
        self._add = lowering.table.add
        self._bodies: dict[Scope, Ref] = {}
        self._needed: list[Scope] = []  # objects whose members something may look up

    def expression(self, scope: Scope) -> Ref:
        """Lower a function, class or object that appears in an expression."""
        ref, symbol = self.body(scope, []), scope.symbol
        is_named = symbol and symbol.body is scope and scope.kind != "object"
        return self._add(ex.Declared(symbol.key, ref)) if symbol and is_named else ref

    def body(self, scope: Scope, overloads: list[Scope]) -> Ref:
        if scope not in self._bodies:
            self._bodies[scope] = OPAQUE
            self._bodies[scope] = self._define(scope, overloads)
        return self._bodies[scope]

    def self_of(self, holder: Scope | None, is_type: bool = False) -> Ref:
        """The receiver of the methods of `holder`, or the receiver's type if `is_type`."""
        if not holder or holder.key is None:
            return OPAQUE
        if holder.extended:
            bound = self._lowering.annotation(holder.extended)
        else:
            self._needed.append(holder)
            bound = self._table.instance(holder.key)
        variable = self._add(ex.TypeVariable(SELF, bound))
        return variable if is_type else self._add(ex.Instance(variable))

    def receiver(self, scope: Scope, is_type: bool = False) -> Ref:
        """What `this` is in a scope."""
        is_type = is_type or (self._captures.language.open_classes and scope.receiver_is_type())
        return self.self_of(scope.receiver(), is_type)

    def returning(self, match: Match) -> Ref:
        """A function that has no code of its own, such as an attribute's reader."""
        lower = (
            self._lowering.annotation if "typed" in match.rule.settings else self._lowering.value
        )
        signature = ex.Signature((), (), 0, True, lower(match["returns"]))
        return self._add(ex.Function((self._add(signature),)))

    def shape(self, function: Scope) -> Ref:
        """A function expression that keeps only the number of parameters."""
        required = sum("optional" not in each.rule.settings for each in function.parameters)
        signature = ex.Signature((), (OPAQUE,) * len(function.parameters), required, False, OPAQUE)
        return self._add(ex.Function((self._add(signature),)))

    def namespaces(self) -> dict[int, Namespace]:
        """Every namespace that can be reached. Call this last, since lowering finds more."""
        scopes = self._lowering.scopes.all
        self._needed += (s for s in scopes if s.kind != "alias" and not _is_plain_data(s))
        found: dict[int, Namespace] = {}
        while self._needed:
            scope = self._needed.pop()
            if scope.key is not None and scope.key not in found:
                found[scope.key] = self._namespace(scope)
        return dict(sorted(found.items()))

    def _define(self, scope: Scope, overloads: list[Scope]) -> Ref:
        if scope.kind == "function":
            signatures = tuple(self._signature(each) for each in overloads or [scope])
            return self._add(ex.Function(signatures, scope.key))
        if scope.kind == "alias" and (value := scope.part("value")):
            body = self._lowering.type(value)
            return self._add(ex.Template(tuple(scope.generics), body)) if scope.generics else body
        if scope.key is None:
            return OPAQUE
        self._needed.append(scope)
        if scope.kind == "namespace" and scope.space is not None:
            return self._add(ex.SharedNamespace(scope.space))
        is_value = scope.has("single") or (scope.kind == "object" and not scope.has("type"))
        return self._table.instance(scope.key) if is_value else self._add(ex.Type(scope.key))

    def _signature(self, function: Scope) -> Ref:
        """Lower a signature.

        With currying, each later parameter list belongs to the returned function.
        """
        lists = groupby(function.parameters, key=lambda parameter: parameter.part("list"))
        first, *later = [list(parameters) for _, parameters in lists] or [[]]
        returns = self._returns(function)
        for parameters in reversed(later):
            returns = self._add(ex.Function((self._signature_with(function, parameters, returns),)))
        return self._signature_with(function, first, returns)

    def _signature_with(self, function: Scope, parameters: list[Match], returns: Ref) -> Ref:
        types = tuple(self._type_of(p) if "type" in p.parts else OPAQUE for p in parameters)
        variadic = any("variadic" in p.rule.settings for p in parameters)
        optional = tuple(
            position
            for position, p in enumerate(parameters)
            if "default" in p.parts or p.rule.settings.keys() & {"optional", "variadic"}
        )
        required = len(parameters) - len(optional)
        generics = tuple(function.generics)
        labels = (
            tuple(map(self._label, parameters)) if self._captures.language.argument_labels else ()
        )
        receiver = self._receiver(function)
        optional = optional if self._captures.language.argument_labels == "required" else ()
        signature = generics, types, required, variadic, returns, labels, receiver, optional
        # Anonymous signatures that differ only in their names must stay one expression.
        declared = formals(self._captures, parameters) if function.symbol else None
        return self._add(ex.Signature(*signature, declared))

    def _type_of(self, parameter: Match) -> Ref:
        ref = self._lowering.annotation(parameter["type"])
        is_pointer = "pointer" in parameter.rule.settings
        return self._add(ex.Labelled(ex.POINTER, ref)) if is_pointer else ref

    def _label(self, parameter: Match) -> str:
        label = self._captures.text(parameter.part("label") or parameter.node)
        return "" if label == "_" else label

    def _receiver(self, function: Scope) -> Ref:
        if not (function.receives and self._captures.language.overloads):
            return OPAQUE
        if annotation := function.receives.part("type"):
            return self._lowering.annotation(annotation)
        return self.self_of(function.holder)

    def _returns(self, function: Scope) -> Ref:
        is_constructor = function.has("variant") or function.has("makes")
        if declared := function.part("returns"):
            returns = self._lowering.annotation(declared)
        elif function.has("makes") and function.holder and function.holder.extended:
            returns = self._lowering.annotation(function.holder.extended)
        elif is_constructor and (enum := function.holder) and enum.key is not None:
            variables = tuple(self._add(ex.TypeVariable(name, OPAQUE)) for name in enum.generics)
            returns = self._add(
                ex.Instance(self._add(ex.Index(self._add(ex.Type(enum.key)), variables)))
            )
        elif function.yields:
            item = self._table.either(self._lowering.type(m.node, False) for m in function.yields)
            returns = self._table.library_value(
                function.yields[0].rule.settings["name"] or "", [item]
            )
        elif function.returns:
            returns = self._table.either(self._lowering.type(n, False) for n in function.returns)
        else:
            returns = OPAQUE
        if documented := self._lowering.doc_types.returns(function):
            options = (returns, documented) if declared else (documented, returns)
            returns = self._add(ex.First(options))
        name = function.part("name")
        mark = name and self._captures.table("mark.wrapped").get(name.id)
        is_fixture = name and self._captures.marked(name, "fixture")  # the test runner awaits it
        if not (mark or is_fixture or function.yields):
            mark = self._captures.table("mark.coroutine").get(function.node.id)
        if mark:
            contents = self._table.through(returns, mark.rule.settings.get("via"))
            return self._table.library_value(mark.rule.settings["name"] or "", [contents])
        return returns

    def _namespace(self, scope: Scope) -> Namespace:
        lowering = self._lowering
        table = scope.names if scope.kind in ("file", "namespace") else scope.members
        wildcards = [
            (each.rule.role, lowering.variables.imported(each))
            for each in scope.wildcards
            if "passed" in each.rule.settings or not self._captures.language.sequential_scoping
        ]
        extended = scope.extended
        name = self._captures.text(self._captures.last_name(extended)) if extended else ""
        bases = [self._base(base) for base in scope.bases]
        outer = scope.parent.receiver() if scope.parent and scope.has("inherits") else None
        if outer and outer.key is not None:
            bases.insert(0, self._add(ex.Type(outer.key)))
        table = {key: kept for key, each in table.items() if (kept := _shared(each))}
        if scope.kind == "object" and not _is_plain_data(scope):
            bases += filter(None, [lowering.expected_types.expected(scope)])
        return Namespace(
            scope.symbol.name if scope.symbol else name,
            scope.symbol.key if scope.symbol else None,
            {key: lowering.variables.entry(scope, key, each) for key, each in table.items()},
            wildcards=tuple(ref for role, ref in wildcards if role != "unnamed"),
            unnamed=tuple(ref for role, ref in wildcards if role == "unnamed"),
            bases=tuple(bases),
            generics=tuple(scope.generics),
            extends=lowering.type(extended) if extended else None,
            space=scope.space,
            yields=scope.has("yields"),
            optional=self._marked(table, "optional"),
            required=self._marked(table, "required"),
        )

    def _marked(self, table: dict[str, list[Binding]], mark: str) -> tuple[str, ...]:
        marked = self._captures.table(f"mark.{mark}")
        return tuple(name for name in table if table[name][0].node.id in marked) if marked else ()

    def _base(self, node: Node) -> Ref:
        ref, match = self._lowering.type(node, False), self._captures.table("base").get(node.id)
        side = match and match.rule.settings.get("side")
        return self._add(ex.Labelled(side, ref)) if side else ref


def _shared(bindings: list[Binding]) -> list[Binding]:
    return [binding for binding in bindings if not binding.is_lexical]


def _is_plain_data(scope: Scope) -> bool:
    return scope.kind == "object" and not any(each[0].symbol for each in scope.members.values())
