"""How an import finds its module. This is all that varies between languages in the resolver."""

from collections.abc import Iterator

from msgspec import msgpack

from codeweft_model.errors import UnindexableError
from codeweft_model.facts import Facts
from codeweft_sitter.language import Language, language_named
from codeweft_sitter.modules.dotted import Dotted
from codeweft_sitter.modules.folders import Folders
from codeweft_sitter.modules.paths import Paths
from codeweft_sitter.modules.strategy import Strategy

_STRATEGIES: dict[str, Strategy] = {"dotted": Dotted(), "paths": Paths(), "folders": Folders()}


def strategy(language: Language) -> Strategy:
    return _STRATEGIES[language.modules]


def offers(path: str, facts: Facts) -> Iterator[str]:
    """The words under which other files can find this one without knowing its path."""
    return strategy(language_named(facts.language)).offers(path, facts)


def manifest_facts(path: str, text: str, language: Language) -> Facts:
    try:
        manifest = strategy(language).read_manifest(path, text)
        msgpack.encode(manifest)  # an escape such as \ud800 gives text that cannot be stored
    except RecursionError:
        raise UnindexableError("nested too deeply") from None
    except UnicodeEncodeError:
        raise UnindexableError("a name or path in it has half of a Unicode character") from None
    return Facts(language.name, manifest=manifest)
