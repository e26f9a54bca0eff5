"""Patterns are read from the text of the queries, and left out for files that cannot match them."""

import pytest

from codeweft_sitter.extract import extract
from codeweft_sitter.extract.syntax import queries
from codeweft_sitter.language import language_named, languages

PLAIN = "class Cart:\n    def total(self):\n        return sum(self.lines)\n"
RICHER = "import typing\n\nasync def f(a: Cart):\n    assert isinstance(a, Big)\n    a.total()\n"


@pytest.mark.parametrize("language", [x for x in languages() if x.queries], ids=lambda x: x.name)
def test_we_read_the_patterns_as_tree_sitter_does(language):
    rules = queries.rules_of(language)
    query = queries.query_for(b"", language).query
    theirs = [query.pattern_settings(index) for index in range(query.pattern_count)]
    assert [rule.settings for rule in rules] == theirs


def test_a_query_that_was_compiled_for_one_file_gives_the_same_facts(monkeypatch):
    python = language_named("python")
    whole = [extract("a.py", text, python) for text in (PLAIN, RICHER)]
    monkeypatch.setattr(queries, "_compiled", {})
    assert extract("a.py", PLAIN, python, is_alone=True) == whole[0]
    assert queries.query_for(PLAIN.encode(), python).query.pattern_count < len(
        queries.rules_of(python)
    )
    assert extract("a.py", RICHER, python, is_alone=True) == whole[1]


@pytest.mark.parametrize(
    ("pattern", "needs"),
    [
        ('((call (name) @_n) @form.call (#any-of? @_n "a" "b"))', [{b"a", b"b"}]),
        ('((call (name)? @_n) @form.call (#eq? @_n "a"))', []),
        ('((call [(name) @_n (path)]) @form.call (#eq? @_n "a"))', []),
        ('((call (_) @_name [(name) @_n (path)]) @form.call (#eq? @_n "a"))', []),
    ],
)
def test_a_word_is_needed_only_if_every_match_has_its_capture(pattern, needs):
    assert queries._rule(0, pattern).needs == needs
