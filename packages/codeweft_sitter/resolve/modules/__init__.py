"""Import strategies. They are the only language-specific code in the resolver."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module

from codeweft_model.facts import Facts
from codeweft_sitter.frameworks import framework_key
from codeweft_sitter.language import Language, language_named
from codeweft_sitter.resolve.core.lookup_keys import declaration_lookup_keys
from codeweft_sitter.resolve.modules.strategy import Strategy


@cache
def strategy_of(language: Language) -> Strategy:
    module = import_module(f"{__name__}.{language.modules}")
    name = language.modules.rpartition(".")[2].title().replace("_", "")
    found: Strategy = getattr(module, f"{name}Strategy")()
    return found


def lookup_keys(path: str, facts: Facts) -> Iterator[str]:
    """The keys under which other files can find this file without knowing its path."""
    language = language_named(facts.language)
    yield from strategy_of(language).lookup_keys(path, facts)
    yield from dict.fromkeys(declaration_lookup_keys(language, facts))
    yield from (framework_key(language.family, name) for name in facts.frameworks)
