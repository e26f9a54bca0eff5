import pytest

import codeweft
from codeweft.render.reply import as_text
from codeweft.requests import grep
from support import commit, write

FILES = {
    "a.py": '''\
def rare():
    """Calls tax."""
    return tax(1)  # tax again


def tax(amount):
    return amount


def other(): return tax(2)
''',
    "b.go": "package b\n\n// Levy is no tax.\nfunc Levy() {}\n",
    "notes.rst": "The tax.\n",
    "conf/app.ini": "tax = 1\nTAX = (2\n",
    "logo.png": b"\x89PNG\0\0\0tax\0\0",
    ".gitignore": "*.log\n",
}


@pytest.fixture
def repository(root):
    return codeweft.open(write(commit(root, FILES), {"run.log": "tax\n"}))


def found(reply):
    return [(g.symbol.label, m.line, m.mark) for g in reply.result.groups for m in g.matches]


def test_matches_are_grouped_and_marked_with_the_most_depended_on_first(repository):
    reply = repository.grep("tax")
    assert found(reply) == [
        ("tax", 6, "declaration"),
        ("rare", 2, "doc"),
        ("rare", 3, "use"),
        ("other", 10, "use"),
        ("Levy", 3, "doc"),
        ("notes.rst", 1, "doc"),
        ("conf/app.ini", 1, "text"),
    ]
    result = reply.result
    assert (result.lines, result.files, result.groups[0].dependants) == (7, 4, 2)


@pytest.mark.parametrize(
    ("pattern", "options", "lines"),
    [
        ("^tax", {"ignore_case": True}, 2),
        ("= (2", {"fixed": True}, 1),
        ("[[:upper:]]{3}[[:space:]]", {}, 1),
        (r"amount\s+def", {}, 0),
        ("--help", {}, 0),
        ("tax", {"in_": "conf"}, 1),
        ("tax", {"in_": "app.ini"}, 1),
        ("tax", {"in_": "*.py"}, 4),
    ],
)
def test_options(repository, pattern, options, lines):
    assert repository.grep(pattern, **options).result.lines == lines


def test_a_place_that_has_no_file_is_no_confident_zero(repository):
    assert repository.grep("tax", in_="nowhere").next.action == "clarify"
    assert "outside the root" in repository.grep("tax", in_="..").next.reason


def test_totals_are_true_when_lines_are_cut(root, monkeypatch):
    monkeypatch.setattr(grep, "_MAX_LINES", 300)
    write(root, {f"m{n}.py": "x = 'hit'\n" * 100 for n in range(5)})
    reply = codeweft.open(root).grep("hit")
    assert (len(found(reply)), reply.audit.cut[0].count) == (300, 200)
    assert "500 lines in 5 of 5 files" in as_text(reply, 1000)


def test_a_long_line_is_shown_around_its_match(root):
    reply = codeweft.open(write(root, {"a.csv": "x" * 5000 + "needle" + "y" * 5000})).grep("needle")
    [match] = reply.result.groups[0].matches
    assert (match.column, "needle" in match.text, len(match.text) < 200) == (5001, True, True)


@pytest.mark.parametrize("pattern", ["(", "a{99999999999}", "(" * 5000, "a\nb", ""], ids=len)
def test_an_invalid_pattern_is_explained(repository, pattern):
    with pytest.raises(codeweft.UsageError, match="pattern"):
        repository.grep(pattern)


def test_a_runaway_pattern_is_stopped(root):
    write(root, {"a.py": "", "slow.txt": "a" * 60 + "b\n"})
    with pytest.raises(codeweft.CodeweftError, match=r"stopped in slow\.txt"):
        codeweft.open(root).grep("(a|aa)+$")


def test_a_prototype_is_a_declaration(root):
    write(root, {"a.h": "int levy(void);\n", "a.c": '#include "a.h"\nint levy(void) { }\n'})
    assert [mark for _, _, mark in found(codeweft.open(root).grep("levy"))] == ["declaration"] * 2
