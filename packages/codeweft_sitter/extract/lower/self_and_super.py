"""Lower the keywords that refer to an enclosing scope: `this`, `super`, the parent module."""

from itertools import takewhile

from codeweft_model import expressions as ex
from codeweft_model.expressions import OPAQUE, Ref
from codeweft_sitter.extract.lower.interface import LoweringInterface
from codeweft_sitter.extract.syntax.captures import Match


class SelfAndSuper:
    def __init__(self, lowering: LoweringInterface) -> None:
        self._captures = lowering.captures
        self._language = lowering.captures.language
        self._scopes = lowering.scopes
        self._definitions = lowering.definitions
        self._expected_types = lowering.expected_types
        self._add = lowering.table.add

    def this(self, form: Match) -> Ref:
        here, label = self._scopes.at(form.node.start_byte), form.part("label")
        if label:
            named = (s for s in here.outward() if (n := s.part("name")) and n.text == label.text)
            return self._definitions.self_of(next((each.receiver() for each in named), None))
        holder, given = here.receiver(), []
        for scope in takewhile(lambda each: each is not holder, here.outward()):
            if scope.has("receives") and (expected := self._expected_types.expected(scope)):
                given.append(self._add(ex.Parameter(expected, ex.RECEIVER)))
        own = self._definitions.receiver(here, "type" in form.rule.settings)
        return self._add(ex.First((*given, own))) if given else own

    def own(self, form: Match) -> Ref:
        """The receiver, or the one that a method would have if it were `declared` here."""
        scope = self._scopes.at(form.node.start_byte)
        if not form.rule.settings["own"]:
            return self._definitions.receiver(scope)
        return self._definitions.self_of(scope.receiver(), scope.is_static)

    def constructor(self, form: Match) -> Ref:
        """Another constructor of the same type, as in `this(…)`."""
        return self._add(ex.Member(self.this(form), self._language.protocols.construct))

    def base(self, form: Match) -> Ref:
        scope = self._scopes.at(form.node.start_byte)
        holder = scope.receiver()
        if not holder or holder.key is None:
            return OPAQUE
        label, name = form.part("label"), holder.part("name")
        if label and not (name and name.text == label.text):  # the search starts further up
            return OPAQUE
        is_type = self._language.open_classes and scope.receiver_is_type()
        ref = self._add(ex.Super(holder.key, not is_type))
        if "method" not in form.rule.settings:
            return ref
        method = next((each for each in scope.outward() if each.holder is holder), None)
        return self._add(ex.Member(ref, method.held_as)) if method else OPAQUE

    def module(self, form: Match) -> Ref:
        """The enclosing module, or one module further out for each segment of the path."""
        scope = self._scopes.at(form.node.start_byte).nearest("namespace")
        levels = 0 if "own" in form.rule.settings else len(self._captures.parts_of(form.node))
        while levels and scope.parent:
            scope, levels = scope.parent.nearest("namespace"), levels - 1
        if scope.parent:
            return self._definitions.body(scope, [])
        return self._add(ex.Module("/".join([".."] * levels) or ex.OWN_FILE))
