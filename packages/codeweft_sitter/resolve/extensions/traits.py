"""Traits of ours that are given to outside types. They serve only where they are imported."""

from codeweft_model.graph import Address
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.lookup_keys import default_offer, defaults
from codeweft_sitter.resolve.core.memo import question
from codeweft_sitter.resolve.core.source_file import Unit
from codeweft_sitter.resolve.core.values import (
    Declaration,
    External,
    Value,
    declarations,
    is_standard,
)
from codeweft_sitter.resolve.interface import Part


class Traits(Part):
    def serves(self, home: Unit, key: int, asker: Unit) -> bool:
        """Whether a file sees the trait that an extension implements, if it implements one."""
        held = self.project.namespace(home, key)
        bases = (self.resolver.types.meaning(home, ref) for ref in held.bases if held.yields)
        ours = (trait for base in bases for trait in declarations(base) if trait.unit.path)
        return all(self._sees(asker, trait) for trait in ours)

    def may_lend(self, receiver: Value, name: str, asker: Unit) -> bool:
        """Whether one has a body for a method, which every type that implements it gains."""
        is_outside = isinstance(receiver, External) or is_standard(receiver)
        traits = self._providing(asker.language, name) if is_outside else ()
        return any(self._sees(asker, trait) for trait in traits)

    def _sees(self, asker: Unit, trait: Declaration) -> bool:
        """An import within a function is missed, so a no is not sure."""
        names = self.resolver.names
        return bool(names.lookup(asker, trait.symbol.name, "type")) or any(
            trait in declarations(names.entry(asker, inner, name))
            for inner in asker.facts.namespaces
            for name in (trait.symbol.name, "_")
        )

    @question(())
    def _providing(self, language: Language, name: str) -> tuple[Declaration, ...]:
        found: list[Declaration] = []
        for path in self.project.offering(default_offer(language, name)):
            self.project.read(path, name)
            methods = defaults(self.project.unit(path).facts)
            owners = (Address(path, each.parent) for each in methods if each.name == name)
            found += map(self.resolver.ends.declaration, owners)
        return tuple(found)
