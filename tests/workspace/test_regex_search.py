import re

import pytest

from codeweft import UsageError
from codeweft.workspace.files.regex_search import compiled

LINES = ["/users/{id}", "x{d}", "xx", "f{i} {s}", "a{e<=1}", "b", "[:a:]", "a{1, 2}", "aaa", "é{}"]


@pytest.mark.parametrize(
    "pattern",
    [
        *("/{id}", "x{d}", "{s}", "a{e<=1}", r"\{id}", "[{]s", "a{2}", "a{,2}$", "a{1, 2}", "{}"),
        *("[:a:]", r"\[:a", "[[:^alpha:]]", r"\N{LATIN SMALL LETTER E WITH ACUTE}", r"(x)\1"),
    ],
)
@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_a_pattern_means_what_it_does_in_re(pattern):
    ours = compiled(pattern, fixed=False, ignore_case=False)
    for line in LINES:
        assert [m.span() for m in ours.finditer(line)] == [
            m.span() for m in re.finditer(pattern, line)
        ]


@pytest.mark.parametrize("pattern", ["a{200000}", "(a{500}){500}", r"\p{L}"])
def test_huge_repeats_and_foreign_syntax_are_refused(pattern):
    with pytest.raises(UsageError, match="not a valid"):
        compiled(pattern, fixed=False, ignore_case=False)
