"""Put each name that a file binds into the scope where it belongs."""

from collections.abc import Iterator

from tree_sitter import Node

from codeweft_sitter.extract.scopes.macros import declared_by_macro, test_name
from codeweft_sitter.extract.scopes.patterns import Steps, unpack
from codeweft_sitter.extract.scopes.scope_tree import (
    MEMBER_SCOPES,
    TYPE_SCOPES,
    Binding,
    Scope,
    Scopes,
)
from codeweft_sitter.extract.syntax.captures import Captures, Match
from codeweft_sitter.language import Language


def bind_names(captures: Captures, scopes: Scopes) -> None:
    binder = _Binder(captures, scopes)
    binder.record_scopes()
    for scope in list(scopes.all):
        binder.declare(scope)
    for match in captures.in_order("import"):
        binder.bind_import(match)

    def phase(match: Match) -> int:
        """Order the bindings: some depend on declarations, and `this.x` on its method's owner."""
        if "object" in match.parts:
            return 2 if captures.form_of(match["object"]) == "self" else 1
        return 1 if match.rule.role in ("assignment", "narrowing") else 0

    for match in sorted(captures.in_order("bind"), key=phase):
        binder.bind(match)
    binder.record_bases()
    for scope in scopes.all:
        for bindings in (*scope.names.values(), *scope.members.values()):
            if len(bindings) > 1:
                bindings.sort(key=lambda binding: binding.effective)


class _Binder:
    def __init__(self, captures: Captures, scopes: Scopes) -> None:
        self._captures = captures
        self._scopes = scopes
        self._declared: set[int] = set()  # scope names, not to be bound again as variables
        self._firsts: dict[int, set[int]] = {}

    def record_scopes(self) -> None:
        at, notes = self._scopes.at, self._captures.in_order
        # Start from the previous byte, since the node may itself be a scope.
        for match in notes("note.return"):
            at(match.node.start_byte - 1).nearest("function").returns.append(match.node)
        for scope in self._scopes.all:
            scope.returns += [scope.node] * scope.has("concise")
        for match in notes("note.yield"):
            at(match.node.start_byte - 1).nearest("function").yields.append(match)
        for match in notes("note.section"):
            at(match.node.start_byte).nearest(*MEMBER_SCOPES).sections.append(match)
        for match in notes("note.outer"):
            at(match.node.start_byte).outer_names |= {self._captures.text(match.node)}

    def record_bases(self) -> None:
        """Record base types. This runs after binding, which resolves each `object`."""
        for match in self._captures.in_order("base"):
            around = self._scopes.at(match.node.start_byte - 1).nearest(*MEMBER_SCOPES)
            heir = self._holder(match["object"], False) if "object" in match.parts else around
            if heir:
                position = 0 if "first" in match.rule.settings else len(heir.bases)
                heir.bases.insert(position, match.node)

    def declare(self, scope: Scope) -> None:
        if not scope.match or not scope.parent:
            return
        scope.bases += scope.match.parts.get("base", ())
        node, owner = self._declared_name(scope)
        name = scope.match.rule.settings.get("name") or (node and self._captures.name(node))
        self._declared.add(node.id if node else 0)
        if not name or scope.has("nameless") or scope in self._scopes.main:
            return
        if scope.has("constructs") and node:
            owner_name = owner or scope.parent.part("name")
            if owner_name and self._captures.text(self._captures.last_name(owner_name)) == name:
                name = self._captures.language.protocols.construct
            elif scope.has("prototype"):
                return  # without a type it is a macro
        binding = Binding("declaration", name, node or scope.node, scope.match, scope.node.end_byte)
        binding.body = scope
        if within := scope.part("within"):
            binding.effective = within.start_byte
        if expanded := declared_by_macro(self._captures, self._scopes, scope):
            binding.name = expanded
            _add(scope.parent, binding)
        elif scope.has("unbound"):
            is_tests = scope.has("tests")
            binding.name = test_name(self._captures, scope) if is_tests else name.strip("'\"")
            scope.parent.unbound_functions.append(binding)
        elif scope.has("inner"):
            binding.effective = 0
            scope.names.setdefault(name, []).append(binding)
        elif owner:
            home = scope.parent.nearest("namespace", *TYPE_SCOPES)
            # Its type variables are distinct, so it cannot share an extension with an identically
            # written type.
            spelled = str(owner.id) if scope.has("also") else self._captures.text(owner)
            extension = self._scopes.extension(home, spelled, owner)
            _add(extension, binding)
            if scope.space and scope.has("partial"):
                extension.space = scope.space.rpartition(".")[0]
            if node and scope.kind == "function":
                scope.members_visible_from = node.end_byte
            if scope.has("also"):
                _declaring(scope.parent).table.setdefault(name, []).append(binding)
        elif scope.has("hoisted"):
            _add(scope.parent.nearest("namespace"), binding)
        elif scope.has("prototype"):  # a local prototype declares the same as a global one
            _add(scope.parent.nearest("namespace", *TYPE_SCOPES), binding)
        else:
            _add(scope.parent, binding)

    def _declared_name(self, scope: Scope) -> tuple[Node | None, Node | None]:
        """The declared name, and its owner type if qualified, as in `Owner::name`."""
        node, owner = scope.part("name"), scope.part("object")
        if node and scope.kind != "extension":
            node = self._captures.head(node, is_type=True) or self._captures.plain(node)
            if (form := self._captures.forms.get(node.id)) and "name" in form.parts:
                return form["name"], form.part("object") or owner
        return node, owner

    def bind_import(self, match: Match) -> None:
        scopes, is_export = self._scopes, "export" in match.rule.settings
        home = scopes.exports if is_export else scopes.at(match.node.start_byte)
        if match.rule.role == "open":
            home.wildcards.append(match)
        elif match.rule.role in ("all", "unnamed"):
            (home if is_export else scopes.file).wildcards.append(match)
            if "passed" in match.rule.settings and self._captures.language.explicit_exports:
                scopes.exports.wildcards.append(match)
        elif match.rule.role != "module":
            is_path = match.rule.role == "path"
            node = match.part("alias") or match.node
            node = self._captures.last_name(node) if is_path else node
            name = self._captures.parts_of(node)[-1] if is_path else self._captures.text(node)
            _add(home, Binding("import", name, node, match, node.end_byte))

    def bind(self, match: Match) -> None:
        role, node = match.rule.role, match.node
        if "alternate" in match.rule.settings and not self._is_first_of_pair(match):
            return
        scope = self._scopes.at(node.start_byte)
        if home := match.part("home"):
            if home.id not in self._scopes.of_node:
                return
            scope = self._scopes.of_node[home.id]
        if role == "parameter":
            scope.parameters.append(match)
        elif role == "receiver":
            scope.receives = match
        effective = _effective(match, scope, self._captures.language)
        value = self._captures.plain(match["value"]) if "value" in match.parts else None
        # In these languages a variable that holds a function keeps its declared type.
        is_typed = "type" in match.parts and self._captures.language.declarations_coexist
        for name_node, name, steps in self._names(match):
            binding = Binding(role, name, name_node, match, effective, steps)
            if value and not steps and "via" not in match.rule.settings:
                binding.body = None if is_typed else self._scopes.of_node.get(value.id)
            self._place(binding, scope)

    def _is_first_of_pair(self, match: Match) -> bool:
        """Whether a node is a name in a flat list of alternating names and values."""
        parent, field = match.node.parent, match.rule.settings["alternate"] or ""
        if parent and parent.id not in self._firsts:
            self._firsts[parent.id] = {n.id for n in parent.children_by_field_name(field)[::2]}
        return parent is not None and match.node.id in self._firsts[parent.id]

    def _names(self, match: Match) -> Iterator[tuple[Node, str, Steps]]:
        settings = match.rule.settings
        if name := settings.get("name"):
            yield match.node, name, ()
        elif "spelled" in settings:
            written = match.part("name") or match.node
            yield from ((written, n, ()) for n in self._captures.derived_names(match, written))
        elif "numbered" in settings:
            field = settings["numbered"] or ""
            siblings = match.node.parent.children_by_field_name(field) if match.node.parent else []
            yield match.node, str(siblings.index(match.node)), ()
        elif "unnamed" not in settings:
            pattern = match.part("name") or match.node
            for node, steps in unpack(self._captures, pattern, _position(match)):
                if node.id not in self._declared or "also" in settings or "unlisted" in settings:
                    yield node, self._captures.name(node), steps

    def _place(self, binding: Binding, scope: Scope) -> None:
        role, name, match = binding.role, binding.name, binding.match
        if role == "generic":
            scope.generics += [name] * (name not in scope.generics)
            scope.names.setdefault(name, []).append(binding)
        elif "inner" in match.rule.settings:
            scope.names.setdefault(name, []).append(binding)
        elif role == "export":
            _add(self._scopes.exports, binding)
        elif binding.is_lexical:
            home = scope.local_home(name, binding.node.start_byte) or scope
            binding.is_remote = home.nearest("function") is not scope.nearest("function")
            home.names.setdefault(name, []).append(binding)
        elif role == "member" and ("object" in match.parts or "own" in match.rule.settings):
            self._place_attribute(binding, scope)
        elif role == "member":
            if "generated" in match.rule.settings and any(
                each.body for each in scope.nearest(*MEMBER_SCOPES).members.get(name, ())
            ):
                return
            _add(scope.nearest(*MEMBER_SCOPES), binding)
            if "also" in match.rule.settings:  # as for C enum constants, visible outside the enum
                around = scope.nearest(*MEMBER_SCOPES).parent or scope
                around.table.setdefault(name, []).append(binding)
        elif role in ("assignment", "narrowing") or name in scope.outer_names:
            self._place_again(binding, scope)
        elif role == "parameter" and self._captures.marked(binding.node, "field"):
            _add(scope, binding)
            field = Binding("member", name, binding.node, match, binding.effective)
            _add(scope.nearest(*TYPE_SCOPES), field)
        else:
            binding.role = "loaded" if "imported" in match.rule.settings else role
            if "function_scoped" in match.rule.settings:
                scope = scope.nearest("function", "namespace")
            _add(scope.nearest() if "file_scoped" in match.rule.settings else scope, binding)

    def _place_again(self, binding: Binding, scope: Scope) -> None:
        home, bindings = scope.declaring(binding.name)
        settings = binding.match.rule.settings
        binding.is_remote = home.nearest("function") is not scope.nearest("function")
        if binding.role == "narrowing":
            binding.is_remote = False
            if bindings and home.kind != "file":
                bindings.append(binding)
        elif bindings or binding.name in scope.outer_names or "declares" in settings:
            home.names.setdefault(binding.name, []).append(binding)

    def _place_attribute(self, binding: Binding, scope: Scope) -> None:
        is_function = binding.body is not None and binding.body.kind == "function"
        owner = binding.match.part("object")
        if holder := self._holder(owner, may_add=is_function) if owner else scope.receiver():
            binding.role = "attribute"
            may_be_inherited = holder.bases and binding.name not in holder.members
            if may_be_inherited and "inheritable" in binding.match.rule.settings:
                return
            _add(holder, binding, member=True)
        elif is_function:
            scope.unbound_functions.append(binding)

    def _holder(self, node: Node, may_add: bool) -> Scope | None:
        """The scope that gains a member when `node.x` is assigned, if this file has it."""
        node = self._captures.plain(node)
        form, scope = self._captures.form_of(node), self._scopes.at(node.start_byte)
        if form == "exports":
            return self._scopes.exports
        if form == "self":
            return scope.receiver()
        if form == "member" and "object" in (member := self._captures.forms[node.id]).parts:
            outer = self._holder(member["object"], may_add=False)
            held = outer.members.get(self._captures.name(member["name"]), []) if outer else []
            return held[0].body if len(held) == 1 else None
        if node.type not in self._captures.language.names:
            return self._scopes.of_node.get(node.id)
        home, bindings = scope.declaring(self._captures.text(node))
        if bindings and bindings[0].role == "receiver":
            return home.holder
        if len(bindings) != 1:
            return None
        [variable] = bindings
        value = variable.match.part("value")
        is_plain = variable.role == "variable" and not variable.steps and home.kind == "file"
        if may_add and is_plain and value and not variable.body:
            # After `a = make(); a.f = function () {}`, `a` is an object that inherits the rest.
            variable.body = self._scopes.inheriting(value)
        return variable.body


def _declaring(scope: Scope) -> Scope:
    """The scope that receives declarations. For a static block, it is the enclosing type."""
    return scope.parent if scope.kind == "block" and scope.is_static and scope.parent else scope


def _add(scope: Scope, binding: Binding, member: bool = False) -> None:
    scope = _declaring(scope)
    member = member or scope.kind in MEMBER_SCOPES
    (scope.members if member else scope.names).setdefault(binding.name, []).append(binding)
    if member and "recursive" in binding.match.rule.settings:
        scope.names.setdefault(binding.name, []).append(binding)
    if member and binding.body:
        binding.body.holder, binding.body.held_as = scope, binding.name


def _effective(match: Match, scope: Scope, language: Language) -> int:
    role = match.rule.role
    if role == "generic" or "hoisted" in match.rule.settings:
        return 0
    if role in ("parameter", "receiver"):
        return match.node.end_byte if language.declarations_coexist else scope.body_start
    if within := match.part("within"):
        return within.start_byte
    if "early" in match.rule.settings:
        return match.node.start_byte
    return max([match.node.end_byte, *(nodes[0].end_byte for nodes in match.parts.values())])


def _position(match: Match) -> Steps:
    """The index of a name's value, where several names share one list of values."""
    field = match.rule.settings.get("among")
    names = match.node.parent.children_by_field_name(field) if field and match.node.parent else []
    return (names.index(match.node),) if len(names) > 1 else ()
