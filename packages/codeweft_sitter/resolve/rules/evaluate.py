"""Evaluate terms to strings, literals, functions and library objects, through any file."""

import re
from abc import abstractmethod
from collections.abc import Iterable
from itertools import islice, product

from msgspec.structs import replace

from codeweft_model import expressions as ex
from codeweft_model import terms as tm
from codeweft_model.endpoints import UNKNOWN_PART, parameter_id
from codeweft_model.graph import DATA_KINDS
from codeweft_sitter.resolve.core import values as types
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import Declaration, External, Module
from codeweft_sitter.resolve.interface import ResolverInterface
from codeweft_sitter.resolve.rules.names import NameEvaluator, is_vague
from codeweft_sitter.resolve.rules.rulebook import Rulebook, plain_name
from codeweft_sitter.resolve.rules.values import (
    UNKNOWN,
    UNTYPED,
    Code,
    Expression,
    Literal,
    Thing,
    Value,
)

MAX_OPTIONS = 16
_MAX_DEPTH = 60
_MAX_CALL_DEPTH = 8
_MAX_NAME = 200
_MAX_TEXT = 2_000
_RETURNS_URL = re.compile(r"\)[^()]*\b(Url|URL|Uri|URI)\b[^()]*$")
_KEEPS_TEXT = frozenset(
    {"format", "replace", "replaceAll", "strip", "lstrip", "rstrip", "trim", "toString"}
    | {"to_string", "as_str", "String", "upper", "toUpperCase"}
    | {"clone", "expect", "into", "to_owned", "unwrap"}
)


class Evaluator(NameEvaluator):
    """Each evaluation gives the values that are possible, and none for something absent.

    An evaluator serves one file, so that no result depends on the order of files.
    """

    def __init__(self, resolver: ResolverInterface, file: SourceFile, rules: Rulebook) -> None:
        super().__init__(resolver, file, rules)
        self._values: dict[Expression, list[Value]] = {}
        self._depth = 0

    @abstractmethod
    def library_result(self, call: Expression, callee: Thing) -> list[Value]: ...

    def values(self, value: Value) -> list[Value]:
        if not isinstance(value, Expression):
            return [value]
        if value not in self._values:
            if self._depth >= _MAX_DEPTH:
                return [UNKNOWN]
            self._values[value] = [UNKNOWN]  # for a value that depends on itself
            self._depth += 1
            self._values[value] = list(dict.fromkeys(self._evaluate(value)))[:MAX_OPTIONS]
            self._depth -= 1
        return self._values[value]

    def all(self, values: Iterable[Value]) -> list[Value]:
        return [each for value in values for each in self.values(value)]

    def flattened(self, values: Iterable[Value], depth: int = 4) -> list[Value]:
        """The values, with the items of each list in its place."""
        found: list[Value] = []
        for each in self.all(values):
            is_list = isinstance(each, Literal) and depth
            found += self.flattened(self.items(each), depth - 1) if is_list else [each]
        return found

    def texts(self, values: Iterable[Value]) -> list[str]:
        found = (
            each
            if isinstance(each, str)
            else self.rules.constants.get(getattr(each, "name", ""), UNKNOWN_PART)
            for each in self.all(values)
        )
        return list(dict.fromkeys(found))

    def _evaluate(self, at: Expression) -> list[Value]:
        if at.calls and (item := dict(at.calls).get(-at.id)) and at.id:
            return self.values(item)
        match at.term:
            case tm.Text(text):
                return [text]
            case tm.Scalar(is_true):
                return [Thing("true" if is_true else "scalar")]
            case tm.Joined(parts):
                return [*joined(self.texts([at.at(part)]) or [""] for part in parts)]
            case tm.OneOf(choices):
                return self.all(map(at.at, choices))
            case tm.Entered(of):
                return self.values(at.at(of))
            case tm.Named(ref):
                named = self.resolved(at.file, ref)
                return self._imported(at.file, ref, named) or self.of_type(named)
            case tm.Receiver(ref):
                return self.of_type(self.resolved(at.file, ref))
            case tm.Attribute() as attribute:
                return self._attribute(at, attribute)
            case tm.Element(of, None):
                literals = (each for each in self.values(at.at(of)) if isinstance(each, Literal))
                return self.all(item for each in literals for item in self.items(each)) or [UNKNOWN]
            case tm.Element(of, int(key)):
                keys, owners = self.texts([at.at(key)]), self.values(at.at(of))
                found = self.all(v for o in owners for k in keys for v in self.field(o, k))
                is_literal = any(isinstance(each, Literal) for each in owners)
                return found + [UNKNOWN] * (is_literal and self._is_assigned_into(at.at(of)))
            case tm.Part(of, position):
                return self._part(self.values(at.at(of)), position)
            case tm.Parameter(function, position):
                return self._parameter(at, function, position)
            case tm.Closure(function):
                declared = at.file.terms.functions[function].symbol
                symbol = None if declared is None else self.declaration(at.file, declared)
                return [Code(at.file, symbol, function, at.calls)]
            case tm.Collection() | tm.Call(kind="fields"):
                return [Literal(at)]
            case tm.Call(callee):
                if texts := self._same_texts(at.at(callee)):
                    return texts
                found = [v for each in self.values(at.at(callee)) for v in self._result(at, each)]
                return found if str in map(type, found) else self._built_url(at, callee) or found
        return [UNKNOWN]

    # Members

    def _attribute(self, at: Expression, attribute: tm.Attribute) -> list[Value]:
        named = self.resolved(at.file, attribute.ref)
        is_declared = isinstance(named, Declaration) and bool(named.file.path)
        if is_declared and not at.file.facts.frameworks and not at.calls:
            return self.of_type(named)
        if (
            at.calls
            and type(at.at(attribute.of).term) is tm.Receiver
            and (own := self._own_member(at, named))
        ):
            return own
        found: list[Value] = []
        for owner in self.values(at.at(attribute.of)):
            if isinstance(owner, Thing) and owner.name not in ("", UNTYPED, "scalar"):
                is_ours = is_declared and not self.rules.is_of_framework(owner.name)
                found += self.of_type(named) if is_ours else self.field(owner, attribute.name)
            elif isinstance(owner, Literal) and (field := self.field(owner, attribute.name)):
                found += self.all(field)
            elif isinstance(owner, Literal) and not isinstance(named, External) and at.calls:
                continue  # an option that the caller left out
            elif isinstance(named, External) and isinstance(owner, Thing):
                name = plain_name(named.name)
                found.append(Thing(name, receiver=replace(owner, name=name.rpartition(".")[0])))
            elif named is not types.UNKNOWN:
                found += self.of_type(named)
            else:
                found += self.all(self.field(owner, attribute.name)) or [UNKNOWN]
        return self.all(found)

    def _own_member(self, at: Expression, member: types.Value) -> list[Value]:
        """A method or a string of `this`, which may depend on the arguments of the constructor."""
        if not isinstance(member, Declaration) or member.file is not at.file:
            return []
        if member.symbol.kind not in DATA_KINDS:
            return [Code(at.file, member, None, at.calls)]
        held = self.values(at.at(at.file.terms.variables.get(member.key, tm.UNTRACKED)))
        return [each for each in held if not is_vague(each)] or self._stored(at, member)

    # Literals

    def _is_assigned_into(self, variable: Expression) -> bool:
        """After `options[key] = value`, what the literal spells is only a default."""
        terms, named = self.project.terms(variable.file), variable.term
        targets = (terms.table[each.target] for each in terms.stores)
        holders = (terms.table[each.of] for each in targets if type(each) is tm.Element)
        return type(named) is tm.Named and any(
            type(each) is tm.Named and each.ref == named.ref for each in holders
        )

    def items(self, literal: Value) -> list[Value]:
        if not isinstance(literal, Literal):
            return []
        at, term = literal.expression, literal.expression.term
        return [*map(at.at, term.values)] if isinstance(term, tm.Collection) else []

    def field(self, owner: Value, name: str) -> list[Value]:
        match owner:
            case Literal(at):
                return self.labelled(at, name)
            case Thing(fields=fields) if name in dict(fields):
                return list(dict(fields)[name])
            case Thing(of_class=Code() as code) | (Code() as code) if code.symbol:
                held = self.resolver.types.dereference(code.symbol)
                found = self.resolver.members.declared(types.instance_of(held), name)
                if not found and isinstance(owner, Thing) and owner.name:  # its library base has it
                    return self.field(replace(owner, of_class=None), name)
                return self.of_type(found) if found else []
            case Thing() if not owner.name or len(owner.name) > _MAX_NAME:
                return [UNKNOWN]
            case Thing():
                return [Thing(f"{owner.name}.{name}", receiver=owner)]
            case Module():
                found = self.resolver.imports.exported(owner, name)
                return self.of_type(found) if found else []
        return []

    def labelled(self, at: Expression, name: str) -> list[Value]:
        """A literal's field, or a call's labelled argument. The last one that is known counts."""
        term, table = at.term, at.file.terms.table
        if isinstance(term, tm.Collection):
            keys = [getattr(table[key], "text", "") for key in term.keys]
            pairs = list(zip(keys, term.values, strict=False))
        else:
            pairs = (
                list(zip(term.labels, term.arguments, strict=False))
                if type(term) is tm.Call
                else []
            )
        vague: list[Value] = []
        for key, value in reversed(pairs):
            if key == name:
                return [at.at(value)]
            if key in (tm.SPREAD, tm.SPREAD_FIELDS) and self._depth < _MAX_DEPTH:
                self._depth += 8
                spread = [v for each in self.values(at.at(value)) for v in self.field(each, name)]
                self._depth -= 8
                if any(not isinstance(each, Thing) for each in spread):
                    return spread
                vague = vague or spread
        return vague

    def _part(self, wholes: list[Value], position: int) -> list[Value]:
        """The first part of anything but a tuple is the result, as in `value, err := f()`."""
        found: list[Value] = []
        for whole in wholes:
            if isinstance(whole, Literal) and type(whole.expression.term) is tm.Collection:
                found += self.all(self.items(whole)[position : position + 1])
            else:
                found.append(UNKNOWN if position else whole)
        return found

    # Calls

    def function_of(self, code: Code) -> int | None:
        """The index of a function's terms."""
        functions = self.project.terms(code.file).functions
        if code.function is not None or code.symbol is None:
            return code.function
        return next((i for i, f in enumerate(functions) if f.symbol == code.symbol.key), None)

    def parameter(self, file: SourceFile, function: int, position: int) -> Thing:
        held = file.terms.functions[function]
        return Thing(UNTYPED, parameter_id(file.path, held.line, held.column, position))

    def _parameter(self, at: Expression, function: int, position: int) -> list[Value]:
        held = at.file.terms.functions[function]
        call = dict(at.calls).get(function)
        if call is None or position >= len(held.formals):
            return self._unbound(at.file, function, position)
        formal = held.formals[position]
        if formal.kind == "keywords":
            return [Literal(call)]
        given = self.argument(call, position) if formal.kind in ("positional", "either") else []
        given = given or (self.labelled(call, formal.name) if formal.name else [])
        if formal.kind == "rest":
            return [UNKNOWN]
        default = held.defaults[position]
        return self.all(given or ([] if default == tm.SCALAR else [at.at(default)]))

    def _unbound(self, file: SourceFile, function: int, position: int) -> list[Value]:
        """A parameter is known by its declared type, or by the test fixture of its name."""
        parameter, held = self.parameter(file, function, position), file.terms.functions[function]
        declared = file.facts.expressions[file.values.get(held.symbol or -1, ex.OPAQUE)]
        signature = file.facts.expressions[getattr(declared, "signatures", [ex.OPAQUE])[-1]]
        if not isinstance(signature, ex.Signature) or position >= len(signature.parameters):
            return [parameter]
        if given := self._fixture(file, held, position):
            return given
        typed = self.resolver.types.dereference(self.resolved(file, signature.parameters[position]))
        if typed is types.UNKNOWN or (isinstance(typed, External) and typed.opaque):
            return [parameter]
        return [
            replace(t, id=parameter.id) for t in self.of_type(typed) if isinstance(t, Thing)
        ] or [UNKNOWN]

    def _fixture(self, file: SourceFile, function: tm.Function, position: int) -> list[Value]:
        symbol = file.symbols[function.symbol or 0]
        if not (symbol.test or symbol.fixture) or position >= len(function.formals):
            return []
        name = function.formals[position].name
        found = self.resolver.names.fixture(file, ex.Fixture(name, name == symbol.name))
        results: list[Value] = []
        for code in self.of_type(found):
            if isinstance(code, Code) and (index := self.function_of(code)) is not None:
                results.append(Expression(code.file, code.file.terms.functions[index].returns))
        return [each for each in self.flattened(results, 1) if not is_vague(each)]

    def argument(self, call: Expression, position: int) -> list[Value]:
        """The argument at a position. A negative one counts from the last."""
        term = call.term
        if not isinstance(term, tm.Call):
            return []
        labels = term.labels or ("",) * len(term.arguments)
        pairs = zip(labels, term.arguments, strict=True)
        plain = [(k, v) for k, v in pairs if k in ("", tm.SPREAD, ex.TRAILING)]
        if position >= 0 and any(label == tm.SPREAD for label, _ in plain[: position + 1]):
            return [UNKNOWN]
        return [call.at(plain[position][1])] if -len(plain) <= position < len(plain) else []

    def arguments(self, call: Expression) -> list[Value]:
        """The arguments that have no name."""
        term = call.term
        if not isinstance(term, tm.Call):
            return []
        pairs = zip(term.labels or ("",) * len(term.arguments), term.arguments, strict=True)
        return [call.at(value) for label, value in pairs if label in ("", tm.SPREAD)]

    def entered(self, call: Expression, callee: Code) -> Expression | None:
        """What a function returns, with its parameters bound to the arguments of a call."""
        function = self.function_of(callee)
        depth = 1 + max([call.depth, *(outer.depth + 1 for _, outer in callee.calls)])
        if function is None or depth > _MAX_CALL_DEPTH:
            return None
        outer = tuple(each for each in callee.calls if each[0] != function)
        returns = callee.file.terms.functions[function].returns
        return Expression(callee.file, returns, (*outer, (function, call)), depth)

    def _same_texts(self, callee: Expression) -> list[Value]:
        """A method that only trims a string or fills it in leaves what matters of it."""
        term = callee.term
        if not isinstance(term, tm.Attribute) or term.name not in _KEEPS_TEXT:
            return []
        return [each for each in self.values(callee.at(term.of)) if isinstance(each, str)]

    def _result(self, call: Expression, callee: Value) -> list[Value]:
        if isinstance(callee, Thing):
            return self.library_result(call, callee) if callee.name else [UNKNOWN]
        if not isinstance(callee, Code):
            return [UNKNOWN]
        if callee.is_class:
            return [Thing("", made_at(call), of_class=callee, made=call)]
        returned = self.entered(call, callee)
        return (self.values(returned) if returned else []) or [UNKNOWN]

    def _built_url(self, call: Expression, callee: int) -> list[Value]:
        """A function that returns a URL is taken to append the path or steps that it is given."""
        named = self.resolved(call.file, getattr(call.at(callee).term, "ref", ex.OPAQUE))
        if not any(_RETURNS_URL.search(d.symbol.signature) for d in types.declarations(named)):
            return []
        for last in self.all(self.argument(call, -1)):
            steps = [self.texts([each]) for each in self.items(last) or [last]]
            if any(text.strip(UNKNOWN_PART) and "//" not in text for text in steps[0]):
                return [*joined([[UNKNOWN_PART], *([f"/{t}" for t in each] for each in steps)])]
        return []


def made_at(call: Expression) -> str:
    return f"{call.file.path}:{call.id}"


def joined(parts: Iterable[list[str]]) -> list[str]:
    """Each way to join one text of each part."""
    return ["".join(each)[:_MAX_TEXT] for each in islice(product(*parts), MAX_OPTIONS)]
