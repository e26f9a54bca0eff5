"""Repository traits implemented for external types. They apply only where they are imported."""

from codeweft_model.graph import Address
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.lookup_keys import default_key, defaults
from codeweft_sitter.resolve.core.memo import memoized_query
from codeweft_sitter.resolve.core.source_file import SourceFile
from codeweft_sitter.resolve.core.values import (
    Declaration,
    External,
    Value,
    declarations,
    is_standard,
)
from codeweft_sitter.resolve.interface import ResolverComponent


class Traits(ResolverComponent):
    def serves(self, home: SourceFile, key: int, from_file: SourceFile) -> bool:
        """Whether a file sees the trait that an extension implements, if it implements one."""
        held = self.project.namespace(home, key)
        bases = (
            self.resolver.types.evaluate_cached(home, ref) for ref in held.bases if held.yields
        )
        ours = (trait for base in bases for trait in declarations(base) if trait.file.path)
        return all(self._sees(from_file, trait) for trait in ours)

    def may_provide(self, receiver: Value, name: str, from_file: SourceFile) -> bool:
        """Whether a visible trait has a default body for the method, which implementers inherit."""
        is_outside = isinstance(receiver, External) or is_standard(receiver)
        traits = self._providing(from_file.language, name) if is_outside else ()
        return any(self._sees(from_file, trait) for trait in traits)

    def _sees(self, from_file: SourceFile, trait: Declaration) -> bool:
        """Whether a file sees a trait. Local imports are missed, so False is uncertain."""
        names = self.resolver.names
        return bool(names.lookup(from_file, trait.symbol.name, "type")) or any(
            trait in declarations(names.entry(from_file, inner, name))
            for inner in from_file.facts.namespaces
            for name in (trait.symbol.name, "_")
        )

    @memoized_query(())
    def _providing(self, language: Language, name: str) -> tuple[Declaration, ...]:
        found: list[Declaration] = []
        for path in self.project.files_with_key(default_key(language, name)):
            self.project.read(path, name)
            methods = defaults(self.project.file(path).facts)
            owners = (Address(path, each.parent) for each in methods if each.name == name)
            found += map(self.project.declaration, owners)
        return tuple(found)
