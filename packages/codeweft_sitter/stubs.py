"""The declarations that we ship: each language's prelude, and the stubs of frameworks.

A stub's name is its path in this package.
"""

from functools import cache
from pathlib import Path

from codeweft_model.facts import Facts
from codeweft_sitter.frameworks import Stub
from codeweft_sitter.language import Language, source_language


def prelude_name(language: Language) -> str:
    return f"languages/{language.prelude}"


def stub_name(language: Language, stub: Stub) -> str:
    return f"frameworks/{language.family}/{stub.file}"


@cache
def stub_facts(name: str) -> Facts:
    from codeweft_sitter.extract import extract

    location = Path(__file__).parent / name
    language = source_language(location.name)
    assert language, f"{name} is in no language we know"
    return extract(location.name, location.read_text(encoding="utf-8"), language)
