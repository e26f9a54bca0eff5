"""Calls of objects and types, in languages where the arguments select the method that runs."""

from codeweft_model.expressions import Ref
from codeweft_model.graph import TYPE_KINDS
from codeweft_sitter.resolve.core.candidates import is_module
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import (
    UNKNOWN,
    Object,
    Value,
    declarations,
    is_function,
    options,
    union,
)
from codeweft_sitter.resolve.interface import ResolverComponent


class CallableObjects(ResolverComponent):
    def applied(
        self, callee: Value, caller: SourceFile, arguments: tuple[Ref, ...]
    ) -> Value | None:
        """An object's call method, or else the constructor of the type with the same name."""
        members, overloads = self.resolver.members, self.resolver.overloads
        protocols, dereference = caller.language.protocols, self.resolver.types.dereference
        if any(map(is_function, options(callee))):
            return None
        types = [each for each in declarations(callee) if each.symbol.kind in TYPE_KINDS]
        objects = (
            members.companion(each) if isinstance(each, Object) and not each.is_instance else each
            for each in options(dereference(callee))
        )
        found = (members.declared(each, protocols.call, "function") for each in objects if each)
        if not (methods := list(filter(None, found))):
            return union(types) if types and any(map(is_module, options(callee))) else None
        classes = [each for each in types if each.symbol.kind == "class"]
        makers = [
            maker
            for each in classes
            for maker in declarations(members.declared(dereference(each), protocols.construct))
        ]
        rivals = overloads.merged(union(methods), union(makers))
        chosen = overloads.choose(rivals, caller, arguments, is_strict=bool(classes))
        if chosen in makers or (chosen is UNKNOWN and classes and not (makers or arguments)):
            return union(classes)
        return chosen
