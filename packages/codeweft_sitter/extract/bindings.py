"""Put each name that a file binds into the scope where it belongs."""

from collections.abc import Iterator

from tree_sitter import Node

from codeweft_sitter.extract.captures import Captures, Match, children
from codeweft_sitter.extract.scopes import MEMBER_SCOPES, TYPE_SCOPES, Binding, Scope, Scopes, Table

# Stands for a part of a pattern whose value we do not follow, such as `*rest`.
LOST = -1
_MAX_PATTERN_DEPTH = 8


class Binder:
    def __init__(self, captures: Captures, scopes: Scopes) -> None:
        self.captures = captures
        self.scopes = scopes
        self.language = captures.language
        self.forms = captures.table("form")
        # Functions that are named but bound nowhere we can see, such as `unknown.f = () => {}`.
        self.strays: list[tuple[Scope, Binding]] = []

    def bind_all(self) -> None:
        self._note_scopes()
        for scope in list(self.scopes.all):
            self._declare(scope)
        for match in self.captures.in_order("import"):
            self._import(match)
        deferred = []
        for match in self.captures.in_order("bind"):
            if match.rule.role in ("assignment", "narrowing") or "object" in match.parts:
                deferred.append(match)
            else:
                self._bind(match)
        # These need to know where names are declared, and `this.x` whose method it stands in.
        for match in sorted(deferred, key=lambda m: self._role(m.part("object")) == "self"):
            self._bind(match)
        for scope in self.scopes.all:
            for bindings in (*scope.names.values(), *scope.members.values()):
                if len(bindings) > 1:
                    bindings.sort(key=lambda binding: binding.effective)

    def _note_scopes(self) -> None:
        at, notes = self.scopes.at, self.captures.in_order
        for match in notes("note.return"):
            # From the byte before, since the value may be a function itself.
            at(match.node.start_byte - 1).nearest("function").returns.append(match.node)
        for match in notes("base"):
            at(match.node.start_byte - 1).nearest(*TYPE_SCOPES, "object").bases.append(match.node)
        for match in notes("note.outer"):
            scope = at(match.node.start_byte)
            scope.outer_names |= {self.captures.text(match.node)}

    def _declare(self, scope: Scope) -> None:
        if not scope.match or not scope.parent:
            return
        match, node = scope.match, scope.part("name")
        name = self.captures.text(node) if node else match.rule.settings.get("name")
        if not name:
            return
        binding = Binding("declaration", name, node or scope.node, match, scope.node.end_byte)
        binding.body = scope
        if scope.has("unbound"):
            self.strays.append((scope.parent, binding))
        elif scope.has("inner"):
            binding.effective = 0
            scope.names.setdefault(name, []).append(binding)
        elif owner := scope.part("object"):
            self._add(self.scopes.extension(self.captures.text(owner), owner), binding)
        else:
            self._add(scope.parent, binding)

    def _import(self, match: Match) -> None:
        settings = match.rule.settings
        scope = self.scopes.at(match.node.start_byte)
        home = self.scopes.exports if "export" in settings else scope
        if match.rule.role in ("all", "unnamed"):
            (home if "export" in settings else self.scopes.file).wildcards.append(match)
        elif match.rule.role != "module":
            node = match.part("alias") or match.node
            self._add(home, Binding("import", self.captures.text(node), node, match, node.end_byte))

    def _bind(self, match: Match) -> None:
        role, node = match.rule.role, match.node
        scope = self.scopes.at(node.start_byte)
        if node.id in self.scopes.of_node and scope.parent:  # `export default () => {}`
            scope = scope.parent
        if role == "parameter":
            scope.parameters.append(match)
        effective = self._effective(match, scope)
        value = self._plain(match.part("value"))
        for name_node, name, steps in self._names(match):
            binding = Binding(role, name, name_node, match, effective, steps)
            if value and not steps and "via" not in match.rule.settings:
                binding.body = self.scopes.of_node.get(value.id)
            self._place(binding, scope)

    def _effective(self, match: Match, scope: Scope) -> int:
        role = match.rule.role
        if role == "generic" or "hoisted" in match.rule.settings:
            return 0
        if role in ("parameter", "receiver"):
            return scope.body_start
        if within := match.part("within"):
            return within.start_byte
        return max(nodes[0].end_byte for nodes in match.parts.values())

    def _place(self, binding: Binding, scope: Scope) -> None:
        role, name, match = binding.role, binding.name, binding.match
        if role == "generic":
            scope.generics.append(name)
            scope.names.setdefault(name, []).append(binding)
        elif role == "export":
            self._add(self.scopes.exports, binding)
        elif role == "member" and (owner := match.part("object")):
            if holder := self.holder(owner):
                binding.role = "attribute"
                self._add(holder, binding, member=True)
            elif binding.body and binding.body.kind == "function":
                self.strays.append((scope, binding))
        elif role == "member":
            self._add(scope.nearest(*MEMBER_SCOPES), binding)
        elif role in ("assignment", "narrowing") or name in scope.outer_names:
            home, bindings = self._declaring(scope, name)
            if bindings and (role != "narrowing" or home.kind != "file"):
                bindings.append(binding)
        elif role == "parameter" and self.captures.marked(binding.node, "field"):
            self._add(scope, binding)
            field = Binding("member", name, binding.node, match, binding.effective)
            self._add(scope.nearest(*TYPE_SCOPES), field)
        elif "imported" in match.rule.settings:
            binding.role = "loaded"
            self._add(scope, binding)
        elif "function_scoped" in match.rule.settings:
            self._add(scope.nearest("function", "namespace"), binding)
        else:
            self._add(scope, binding)

    def _add(self, scope: Scope, binding: Binding, member: bool = False) -> None:
        member = member or scope.kind in MEMBER_SCOPES
        table: Table = scope.members if member else scope.names
        table.setdefault(binding.name, []).append(binding)
        if member and binding.body and scope.kind != "exports":
            binding.body.holder = scope

    def _declaring(self, scope: Scope, name: str) -> tuple[Scope, list[Binding]]:
        for each in scope.outward():
            if name in each.names:
                return each, each.names[name]
        return self.scopes.file, []

    def _names(self, match: Match) -> Iterator[tuple[Node, str, tuple[str | int, ...]]]:
        if name := match.rule.settings.get("name"):
            yield match.node, name, ()
        elif "unnamed" not in match.rule.settings:
            for node, steps in self._unpack(
                match.part("name") or match.node, self._position(match)
            ):
                yield node, self.captures.text(node), steps

    def _position(self, match: Match) -> tuple[int, ...]:
        """For one of several names that share a list of values: which value is its own."""
        field, parent = match.rule.settings.get("among"), match.node.parent
        names = parent.children_by_field_name(field) if field and parent else []
        return (names.index(match.node),) if len(names) > 1 else ()

    def _unpack(
        self, node: Node, steps: tuple[str | int, ...]
    ) -> Iterator[tuple[Node, tuple[str | int, ...]]]:
        form = self.forms.get(node.id)
        role = form.rule.role if form else ""
        if node.type in self.language.names or (not form and node.child_count == 0):
            yield node, steps
        elif not form or len(steps) > _MAX_PATTERN_DEPTH:
            return
        elif role == "tuple":
            items = children(node)
            single = len(items) == 1 and "collapses" in form.rule.settings
            lost = False
            for position, item in enumerate(items):
                lost = lost or self._role(item) == "rest"
                step = () if single else (LOST if lost else position,)
                yield from self._unpack(item, steps + step)
        elif role == "record":
            for item in children(node):
                shorthand = (self.captures.text(item),) if item.child_count == 0 else ()
                yield from self._unpack(item, steps + shorthand)
        elif role == "field":
            yield from self._unpack(form["value"], (*steps, self.captures.text(form["name"])))
        elif role in ("same", "rest"):
            yield from self._unpack(form["value"], (*steps, LOST) if role == "rest" else steps)

    def _role(self, node: Node | None) -> str:
        form = self.forms.get(node.id) if node else None
        return form.rule.role if form else ""

    def _plain(self, node: Node | None) -> Node | None:
        """A value without the parentheses and the like around it."""
        while node and self._role(node) == "same":
            node = self.forms[node.id]["value"]
        return node

    def holder(self, node: Node) -> Scope | None:
        """The scope that gains a member when `node.x` is assigned, if this file has it."""
        role, scope = self._role(node), self.scopes.at(node.start_byte)
        if role == "exports":
            return self.scopes.exports
        if role == "self":
            return receiver_scope(scope)
        if role == "same":
            return self.holder(self.forms[node.id]["value"])
        if node.type not in self.language.names:
            return None
        home, bindings = self._declaring(scope, self.captures.text(node))
        if bindings and bindings[0].role == "receiver":
            return home.holder
        return bindings[0].body if len(bindings) == 1 else None


def receiver_scope(scope: Scope) -> Scope | None:
    """The type or object that `this` is an instance of, within a scope."""
    for each in scope.outward():
        if each.kind in TYPE_SCOPES:
            return each
        if each.kind == "function" and not each.has("transparent"):
            return each.holder or (each if each.members else None)
    return None
