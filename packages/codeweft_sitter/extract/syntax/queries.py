"""Compile a language's queries.

Each pattern has one capture named `GROUP.ROLE`; its other captures are the match's parts.
"""

import re
from functools import cache, lru_cache

from msgspec import Struct
from tree_sitter import Query

from codeweft_sitter.extract.syntax.parsing import grammar
from codeweft_sitter.language import FOLDER, Language

_ROLE = re.compile(rb"@(\w+)\.(\w+)")
_GROUPS_KEYED_BY_ROLE = {"mark", "note"}  # one node may be given several of these


class Rule(Struct, frozen=True):
    order: int
    table: str
    role: str
    capture: str
    settings: dict[str, str | None]


def query_for(source: bytes, language: Language) -> tuple[Query, list[Rule]]:
    """The compiled query, and the rule for each of its patterns."""
    absent = (word for word in _needed_words(language) if word.encode() not in source)
    return _without(language, frozenset(absent)), _compile(language)[1]


@cache
def _compile(language: Language) -> tuple[Query, list[Rule]]:
    source = b"\n".join((FOLDER / name).read_bytes() for name in language.queries)
    query = Query(grammar(language.grammar), source.decode("utf-8"))
    rules = []
    for order in range(query.pattern_count):
        start, end = query.start_byte_for_pattern(order), query.end_byte_for_pattern(order)
        [(group, role)] = {(g.decode(), r.decode()) for g, r in _ROLE.findall(source[start:end])}
        capture = f"{group}.{role}"
        table = capture if group in _GROUPS_KEYED_BY_ROLE else group
        rules.append(Rule(order, table, role, capture, query.pattern_settings(order)))
    return query, rules


@lru_cache(maxsize=256)
def _without(language: Language, words: frozenset[str]) -> Query:
    """The query with the patterns that need these words disabled, to save matching time."""
    query, rules = _compile(language)
    query = query.copy()
    for rule in rules:
        if rule.settings.get("needs") in words:
            query.disable_pattern(rule.order)
    return query


@cache
def _needed_words(language: Language) -> set[str]:
    return {word for rule in _compile(language)[1] if (word := rule.settings.get("needs"))}
