"""Keys of the reverse index that finds files by what they declare, such as a name in a namespace or
an extension of a type.
"""

from collections.abc import Iterator

from codeweft_model.facts import EXPORTS, TOP_LEVEL, Facts, Symbol
from codeweft_sitter.language import Language
from codeweft_sitter.resolve.core.source_file import declared_keys

BASES = "<bases>"  # indexed like a member, for each part of a type that names bases
MODULE = "<module>"  # indexed like a member, for a namespace that is also a symbol


def name_key(language: Language, space: str, name: str) -> str:
    return f"name {language.family} {space} {name}"


def space_key(language: Language, space: str) -> str:
    return f"space {language.family} {space}"


def symbol_key(language: Language, name: str) -> str:
    return f"symbol {language.family} {name}"


def wildcard_key(language: Language) -> str:
    return f"wildcard {language.family}"


def extension_key(language: Language, facts: Facts, type_name: str) -> str:
    """The key of files that extend a type. Where a folder is a package, the key is per package."""
    home = facts.namespaces[TOP_LEVEL].space if language.shared_namespaces == "folder" else ""
    return f"extension {language.family} {home} {type_name}"


def member_key(language: Language, name: str) -> str:
    return f"member {language.family} {name}"


def default_key(language: Language, name: str) -> str:
    return f"default {language.family} {name}"


def defaults(facts: Facts) -> list[Symbol]:
    """The methods of interfaces that have a body."""
    interfaces = {symbol.key for symbol in facts.symbols if symbol.kind == "interface"}
    methods = (each for each in facts.symbols if each.kind == "method" and not each.bodiless)
    return [each for each in methods if each.parent in interfaces]


def interface_key(first_method: str) -> str:
    return f"interface {first_method}"


def declaration_lookup_keys(language: Language, facts: Facts) -> Iterator[str]:
    interfaces = {symbol.key for symbol in facts.symbols if symbol.kind == "interface"}
    modules = {symbol.key for symbol in facts.symbols if symbol.kind == "module"}
    for key, namespace in facts.namespaces.items():
        if (space := namespace.space) is not None:
            for name, ref in namespace.entries.items():
                if declared_keys(facts, ref):  # imported names are private to the file
                    yield name_key(language, space, name)
            if namespace.bases:
                yield name_key(language, space, BASES)
            if namespace.symbol in modules:
                yield name_key(language, space, MODULE)
            while space and language.shared_namespaces == "declared":
                yield space_key(language, space)
                space = space.rpartition(".")[0]
        if namespace.extends is not None:
            yield extension_key(language, facts, namespace.name)
            if language.shared_namespaces != "folder":
                yield from (member_key(language, name) for name in namespace.entries)
        elif language.inheritance == "embedding" and namespace.symbol in interfaces:
            yield interface_key(min(namespace.entries, default=""))
        elif (
            key == EXPORTS
            and (namespace.wildcards or namespace.entries)
            and language.shared_namespaces
        ):
            yield wildcard_key(language)
    if language.extension_style == "members" and not language.retroactive_conformance:
        yield from (default_key(language, method.name) for method in defaults(facts))
    if language.declarations_coexist:
        yield from (symbol_key(language, symbol.name) for symbol in facts.symbols[1:])
