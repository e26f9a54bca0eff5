"""Compile a language's queries.

Each pattern starts a line, and has one capture named `GROUP.ROLE`; its other captures are the
match's parts. Compiling and matching take time for each pattern, so those that need a word which a
file lacks are left out.
"""

import re
from collections.abc import Hashable, Iterator
from functools import cache, lru_cache

from msgspec import Struct
from tree_sitter import Query

from codeweft_sitter.extract.syntax.parsing import grammar
from codeweft_sitter.language import FOLDER, Language

_STRING = r'"(?:[^"\\]|\\.)*"'
_COMMENT = re.compile(rf"({_STRING})|;.*")
_START = re.compile(r"^(?=\S)", re.MULTILINE)
_ROLE = re.compile(r"@(\w+)\.(\w+)")
_SETTING = re.compile(rf"\(#set! (\w+)\s*({_STRING})?\)")
_COMPARISON = re.compile(rf"\(#(?:eq|any-of)\? (@[\w.]+)((?:\s+{_STRING})+)\)")
_TEXT = re.compile(rf"\(#(?:{_STRING}|[^)])*\)|{_STRING}")  # predicates and strings
_GROUPS_KEYED_BY_ROLE = {"mark", "note"}  # one node may be given several of these

Words = frozenset[bytes]


class Rule(Struct, frozen=True, eq=False):
    order: int
    table: str
    role: str
    capture: str
    settings: dict[str, str | None]
    pattern: str = ""
    needs: list[Words] = []  # it matches only in a file that has a word of each


class Compiled(Struct, frozen=True, eq=False):
    query: Query
    rules: list[Rule]  # by the index of their pattern
    absent: frozenset[Words]  # the query is only for files that lack these


_compiled: dict[Hashable, Compiled] = {}


def _key(language: Language) -> Hashable:
    """A template language shares its grammar and queries with the language of its code."""
    return language.grammar, language.queries


def compile_for(source: bytes, language: Language) -> None:
    """Compile only what one file needs. That pays if no others follow."""
    if _key(language) not in _compiled:
        _compile(language, _absent(source, language))


def query_for(source: bytes, language: Language) -> Compiled:
    absent, compiled = _absent(source, language), _compiled.get(_key(language))
    if not (compiled and compiled.absent <= absent):
        compiled = _compile(language, frozenset())
    return _without(compiled, absent)


@cache
def rules_of(language: Language) -> list[Rule]:
    text = "\n".join((FOLDER / name).read_text(encoding="utf-8") for name in language.queries)
    patterns = filter(str.strip, _START.split(_COMMENT.sub(r"\1", text)))
    return [_rule(*each) for each in enumerate(patterns)]


def _rule(order: int, pattern: str) -> Rule:
    [(group, role)] = set(_ROLE.findall(pattern))
    capture = f"{group}.{role}"
    table = capture if group in _GROUPS_KEYED_BY_ROLE else group
    settings = {key: _unquoted(text) if text else None for key, text in _SETTING.findall(pattern)}
    needs = [frozenset([word.encode()])] if (word := settings.get("needs")) else []
    return Rule(order, table, role, capture, settings, pattern, [*needs, *_compared(pattern)])


def _compared(pattern: str) -> Iterator[Words]:
    """The words that a capture must equal. One that a match may lack passes any predicate."""
    for capture, words in _COMPARISON.findall(pattern):
        nodes = _TEXT.sub("", pattern)
        before = re.split(rf"{re.escape(capture)}(?![\w.])", nodes)[0]
        if before.count("[") == before.count("]") and not re.search(r"[?*]", nodes):
            yield frozenset(_unquoted(word).encode() for word in re.findall(_STRING, words))


def _unquoted(string: str) -> str:
    return re.sub(r"\\(.)", r"\1", string[1:-1])


def _compile(language: Language, absent: frozenset[Words]) -> Compiled:
    rules = [rule for rule in rules_of(language) if absent.isdisjoint(rule.needs)]
    query = Query(grammar(language.grammar), "".join(rule.pattern for rule in rules))
    compiled = _compiled[_key(language)] = Compiled(query, rules, absent)
    return compiled


@lru_cache(maxsize=256)
def _without(compiled: Compiled, absent: frozenset[Words]) -> Compiled:
    query = compiled.query.copy()
    for index, rule in enumerate(compiled.rules):
        if not absent.isdisjoint(rule.needs):
            query.disable_pattern(index)
    return Compiled(query, compiled.rules, absent)


def _absent(source: bytes, language: Language) -> frozenset[Words]:
    has = source.__contains__
    return frozenset([words for words in _needed(language) if not any(map(has, words))])


@cache
def _needed(language: Language) -> set[Words]:
    return {words for rule in rules_of(language) for words in rule.needs}
