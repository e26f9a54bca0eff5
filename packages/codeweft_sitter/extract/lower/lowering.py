"""Lower syntax to expressions, lazily: only what a reference or a visible name needs."""

import zlib
from collections.abc import Callable
from typing import cast

from tree_sitter import Node

from codeweft_model import expressions as ex
from codeweft_model.expressions import NOTHING, OPAQUE, ExpectedKind, Ref
from codeweft_sitter.extract.lower.definitions import Definitions
from codeweft_sitter.extract.lower.doc_types import DocTypeReader
from codeweft_sitter.extract.lower.expected_type import ExpectedTypes
from codeweft_sitter.extract.lower.expression_table import ExpressionTable
from codeweft_sitter.extract.lower.implicit_scope import ImplicitScope
from codeweft_sitter.extract.lower.self_and_super import SelfAndSuper
from codeweft_sitter.extract.lower.variables import Variables
from codeweft_sitter.extract.scopes.scope_tree import Scopes
from codeweft_sitter.extract.syntax.captures import Captures, Match, argument_nodes, children

MAX_DEPTH = 64
_MAX_ITEMS = 12  # items in a literal; a longer literal is treated as data
_MAX_QUOTED_TYPE = 300  # bytes


class Lowering:
    def __init__(self, captures: Captures, scopes: Scopes) -> None:
        self.captures = captures
        self.scopes = scopes
        self.table = ExpressionTable()
        self.variables: Variables = Variables(self)
        self.definitions: Definitions = Definitions(self)
        self.doc_types: DocTypeReader = DocTypeReader(self)
        self.expected_types: ExpectedTypes = ExpectedTypes(self)
        self.implicit_scope: ImplicitScope = ImplicitScope(self)
        self._self_and_super = SelfAndSuper(self)
        self.in_types: set[int] = set()  # the nodes that were lowered as a type, or part of one
        self.has_bare_calls = captures.may_have("bare")
        self._language = captures.language
        self._forms = captures.forms
        self._sites = captures.table("site")
        self._types = captures.table("note.type")
        self._add = self.table.add
        self._lowered: dict[int, Ref] = {}
        self._depth = 0
        self._is_type = False
        self._by_role: dict[str, Callable[[Match], Ref]] = {
            "member": self._member,
            "path": self._path,
            "labelled": self._labelled,
            "literal": lambda form: self._add(ex.Instance(self._library(form))),
            "null": lambda _: NOTHING,
            "absent": lambda _: NOTHING,
            "wider": self._wider,
            "constructor": self._self_and_super.constructor,
            "expected": self._expected,
            "outer": self._self_and_super.module,
            "call": self._call,
            "new": self._new,
            "index": self._index,
            "same": self._same,
            "either": self._either,
            "tuple": self._tuple,
            "container": self._container,
            "library": self._library,
            "cast": lambda form: self.annotation(form["type"]),
            "typeof": lambda form: self._add(ex.TypeOf(self.value(form["value"]))),
            "lookup": self._lookup,
            "signature": self._signature,
            "variable": self._variable,
            "module": self._loaded,
            "exports": lambda _: self._add(ex.Module(ex.OWN_FILE)),
            "self": self._self_and_super.this,
            "super": self._self_and_super.base,
        }

    def release(self) -> None:
        """Break the reference cycles with the components. The object is unusable afterwards."""
        vars(self).clear()

    def value(self, node: Node) -> Ref:
        key = node.id
        ref = self._lowered.get(key)
        if ref is None:
            if self._depth >= MAX_DEPTH:
                return OPAQUE
            self._depth += 1
            ref = self._lower(node)
            if self.has_bare_calls and self.is_bare_call(node):
                ref = self._add(ex.Call(ref, ()))
            self._lowered[key] = ref
            self._depth -= 1
        return ref

    def is_bare_call(self, node: Node) -> bool:
        """Whether a name is a call all by itself, with no parentheses."""
        site = self._sites.get(node.id)
        if not site or site.rule.role != "bare":
            return False
        return node.id in self._forms or not self.variables.is_local(node)

    def named(self, node: Node) -> Ref:
        """The value of a name, without the implicit call of a bare name."""
        is_bare = self.has_bare_calls and self.is_bare_call(node)
        return self._lower(node) if is_bare else self.value(node)

    def type(self, node: Node, is_type: bool = True) -> Ref:
        """Like `value`, but in type position (or in value position, if `is_type` is false)."""
        was_type, self._is_type = self._is_type, is_type
        ref = self.value(node)
        self._is_type = was_type
        return ref

    def annotation(self, node: Node) -> Ref:
        """A value of the type that `node` names."""
        return self._add(ex.Instance(self.type(node)))

    def module(self, match: Match) -> Ref:
        text, settings = self.captures.text, match.rule.settings
        written = text(match.part("specifier") or match.node).strip("'\"`")
        specifier = (settings.get("spelled") or "{}").replace("{}", written)
        hidden = tuple(map(text, self.captures.items(match.part("hidden"))))
        return self._add(ex.Module(specifier, hidden, "host" in settings))

    def _loaded(self, form: Match) -> Ref:
        module, container = self.module(form), form.rule.settings.get("container")
        return self.table.library_value(container, [module]) if container else module

    def arguments(self, form: Match) -> tuple[Ref, ...]:
        nodes = argument_nodes(form)
        refs = [self._argument(each) for each in nodes[:_MAX_ITEMS]]
        refs += [OPAQUE] * (len(nodes) - len(refs))
        for position in range(-len(form.parts.get("trailing", ())), 0):
            refs[position] = self._add(ex.Labelled(ex.TRAILING, refs[position]))
        return tuple(refs)

    def _argument(self, node: Node) -> Ref:
        scope = self.scopes.of_node.get(node.id)
        is_function = scope and scope.has("concise")
        return self.definitions.expression(scope) if scope and is_function else self.value(node)

    def callee(self, form: Match) -> Ref:
        callee = self.named(form["callee"])
        if generics := self.captures.items(form.part("generics")):
            return self._add(ex.Index(callee, tuple(map(self.type, generics))))
        return callee

    def _lower(self, node: Node) -> Ref:
        key, language = node.id, self._language
        if self._is_type:
            self.in_types.add(key)
        elif key in self._types:
            return self.type(node)
        if (form := self._forms.get(key)) and (lower := self._by_role.get(form.rule.role)):
            return lower(form)
        kind = node.type
        if form:
            return self._opaque(node)
        if kind in language.names:
            return self.variables.name(node)
        if self._is_type and kind in language.quoted_types:
            return self._quoted_type(node)
        if kind in language.literals:
            return self.table.library_value(language.literals[kind])
        if kind in language.nulls:
            return NOTHING
        if scope := self.scopes.of_node.get(key):
            return self.definitions.expression(scope)
        return self._opaque(node)

    def _opaque(self, node: Node) -> Ref:
        return self._add(
            ex.Opaque(zlib.crc32(self.captures.source[node.start_byte : node.end_byte]))
        )

    def _quoted_type(self, node: Node) -> Ref:
        content = max(node.named_children, key=lambda n: n.end_byte - n.start_byte, default=None)
        if not content or content.end_byte - content.start_byte > _MAX_QUOTED_TYPE:
            return OPAQUE
        root = self.captures.parse(content)
        inner = root.named_descendant_for_byte_range(*content.byte_range)
        if root.has_error or not inner or inner == root:
            return OPAQUE
        self.captures.add(root, only=("form", "site"))
        return self.value(inner)

    def _member(self, form: Match) -> Ref:
        """A member access. With no `@object`, the owner is the type expected at that position."""
        parts, settings = form.parts, form.rule.settings
        if "own" in settings:
            of = self._self_and_super.own(form)
        elif "object" in parts:
            of = self.value(parts["object"][0])
        else:
            of = self.expected_types.expected_at(form.node) or OPAQUE
        if settings:
            of = self._add(ex.Instance(of)) if "instance" in settings else of
            of = self.table.through(of, settings.get("via"))
            name = settings.get("name") or self.captures.derived_names(form, form["name"])[0]
        else:
            name = self.captures.name(parts["name"][0])
        return self._add(ex.Member(of, name, *self.implicit_scope.lookup_hints(form.node)))

    def _path(self, form: Match) -> Ref:
        """A qualified name that the grammar leaves flat."""
        if "spelled" in form.rule.settings:
            names = self.captures.derived_names(form, form.node)[:1]
        else:
            names = self.captures.parts_of(form.node)
        names[-1] += form.rule.settings.get("suffix") or ""
        wants = [*["type"] * (len(names) - 1), self.implicit_scope.wants(form.node)]
        steps = [
            (name, cast(ExpectedKind, each))
            for name, each in zip(names, wants, strict=True)
            if name
        ]
        if prefix := self.implicit_scope.prefix(form.node):
            ref = self.value(prefix)
        elif "absolute" in form.rule.settings or not names[0]:
            ref = self._add(ex.SharedNamespace(""))
        elif "rooted" in form.rule.settings:
            ref = self.variables.rooted(*steps.pop(0), form.node.start_byte)
        else:
            ref = self.variables.by_text(*steps.pop(0), form.node.start_byte)
        for name, each in steps:
            ref = self._add(ex.Member(ref, name, each))
        return ref

    def _expected(self, form: Match) -> Ref:
        value = self.expected_types.expected_at(form["value"]) or OPAQUE
        return self._add(ex.TypeOf(value)) if "type" in form.rule.settings else value

    def _labelled(self, form: Match) -> Ref:
        return self._add(ex.Labelled(self.captures.text(form["name"]), self.value(form["value"])))

    def _wider(self, form: Match) -> Ref:
        return self._add(ex.Wider(tuple(map(self.value, children(form.node)))))

    def _call(self, form: Match) -> Ref:
        was_type, self._is_type = self._is_type, False
        call = self._add(ex.Call(self.callee(form), self.arguments(form)))
        self._is_type = was_type
        return self.annotation(form["type"]) if "type" in form.parts else call

    def _new(self, form: Match) -> Ref:
        instance = self._add(ex.Instance(self.callee(form)))
        if arguments := self.arguments(form):  # the type arguments may be inferred from them
            return self._add(ex.Instance(self._add(ex.Call(self.callee(form), arguments))))
        return instance

    def _index(self, form: Match) -> Ref:
        items = self.captures.items
        nodes = items(form["arguments"]) if "arguments" in form.parts else items(form.node)[1:]
        nodes = [each for each in nodes if self.captures.form_of(each) != "absent"]
        lower = self.type if "types" in form.rule.settings else self.value
        return self._add(ex.Index(self.value(form["object"]), tuple(map(lower, nodes))))

    def _same(self, form: Match) -> Ref:
        return self.table.through(self.value(form["value"]), form.rule.settings.get("via"))

    def _either(self, form: Match) -> Ref:
        options = form.parts.get("value") or self.captures.items(form.node)
        if "all" in form.rule.settings:
            return self._add(ex.Either(tuple(map(self.value, options)), is_all=True))
        return self.table.either(map(self.value, options))

    def _tuple(self, form: Match) -> Ref:
        items = children(form.node)
        if field := form.rule.settings.get("repeats"):  # `(a, b int)` is two items
            items = [item for item in items for _ in item.children_by_field_name(field) or [item]]
        if len(items) == 1 and "collapses" in form.rule.settings:
            return self.value(items[0])
        if len(items) > _MAX_ITEMS:
            return self._container(form)
        return self._add(ex.Tuple(tuple(map(self.value, items))))

    def _container(self, form: Match) -> Ref:
        """A literal such as a list. It holds its `@value` parts, or else any of its children."""
        if "value" in form.parts:
            contents = [self.value(each) for each in form.parts["value"]]
        else:
            items = self.captures.items(form.node)
            known = [self.value(each) for each in items[:_MAX_ITEMS]]
            contents = [self.table.either(known + [OPAQUE] * (not 0 < len(items) <= _MAX_ITEMS))]
        name = form.rule.settings.get("name")
        return self.table.library_value(name, contents) if name else self._opaque(form.node)

    def _library(self, form: Match) -> Ref:
        arguments = map(self.type, form.parts.get("type", ()))
        return self.table.library_type(form.rule.settings["name"] or "", arguments)

    def _lookup(self, form: Match) -> Ref:
        """The type of a type's member, as in `A["b"]`, or of what its protocol methods give."""
        ref = self.annotation(form["value"])
        if name := form.part("name"):
            ref = self._add(ex.Member(ref, self.captures.text(name)))
        return self._add(ex.TypeOf(self.table.through(ref, form.rule.settings.get("via"))))

    def _signature(self, form: Match) -> Ref:
        """A function type that lists only types, such as `Callable[[A], B]`."""
        parameters = tuple(map(self.annotation, children(form.part("parameters"))))
        signature = ex.Signature((), parameters, 0, True, self.annotation(form["returns"]))
        return self._add(ex.Function((self._add(signature),)))

    def _variable(self, form: Match) -> Ref:
        bound = self.annotation(form["type"]) if "type" in form.parts else OPAQUE
        return self._add(ex.TypeVariable(self.captures.text(form["name"]), bound))
