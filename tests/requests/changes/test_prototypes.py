"""An edit to a function's prototype is no change to the header or class that holds it."""

import pytest

import codeweft
from codeweft.render.reply import as_text
from support import commit, write

FILES = {
    "till.hpp": "struct Till {\n  int ring(int sum,\n           int tax);\n  void shut();\n};\n"
    "int total(int sum);\n",
    "till.cpp": '#include "till.hpp"\nint Till::ring(int sum, int tax) { return 1; }\n'
    "void Till::shut() {}\nint total(int sum) { return 2; }\n",
}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("int tax", "long tax", [(["signature"], "Till.ring")]),
        ("total(int sum", "total(int sum, int tip", [(["signature"], "total")]),
        ("  void shut", "  virtual void shut", [(["body"], "Till")]),
    ],
)
def test_only_what_its_definition_does_not_tell_is_listed(root, old, new, expected):
    write(commit(root, FILES), {path: text.replace(old, new) for path, text in FILES.items()})
    changes = codeweft.open(root).changes().result.changes
    assert [(change.how, change.symbol.label) for change in changes] == expected


def test_a_header_is_not_said_to_differ_only_in_its_comments(root):
    edited = {path: text.replace("int tax", "long tax") for path, text in FILES.items()}
    reply = codeweft.open(write(commit(root, FILES), edited)).changes()
    assert "till.hpp  (only changed functions' prototypes, comments or layout)" in as_text(reply)


def test_a_changed_overload_hides_no_change_to_the_prototype_of_another(root):
    header = "int pad(int a);\nint pad(char *s, int n = 1);\n"
    code = '#include "a.hpp"\nint pad(int a) { return 1; }\nint pad(char *s, int n) { return 2; }\n'
    commit(root, {"a.hpp": header, "a.cpp": code})
    write(root, {"a.hpp": header.replace("int a", "long a").replace("= 1", "= 2")})
    write(root, {"a.cpp": code.replace("int a", "long a")})
    reply = codeweft.open(root).changes()
    assert "a.hpp" in {change.symbol.file for change in reply.result.changes}
    assert "was pad(int a): int" in as_text(reply)
