"""What a server is asked about, and asked about again."""

import signal

import pytest

import codeweft
from scripted_server import asked, install, opened, pids
from support import (
    INTERRUPTIBLE,
    at_rest,
    calls,
    data,
    eventually,
    export,
    finish,
    posix_only,
    start,
    write,
)

LIBRARY = """\
class Cart:
    def pay(self): ...
    def empty(self): ...
class Loan:
    def pay(self): ...
def cart() -> Cart: ...
"""


def build(root, **options):
    assert codeweft.open(root).build(lsp=True, **options).warnings == []


def edges(root, kind):
    return {(e["from"], e["to"], e["basis"]) for e in export(root) if e.get("kind") == kind}


def test_only_what_is_in_doubt_is_asked_unless_all_is_wanted(root, only_tools):
    app = """\
from library import *
def main(thing, one: Cart, either: Cart | Loan):
    thing.pay()  # unknown
    either.pay()  # several
    cart().pay()  # inferred, and there is another
    kept: thing.Cart  # an unknown type
    one.pay()
    cart().empty()
    thing.undeclared()
"""
    install(only_tools, "ty")
    build(write(root, {"library.py": LIBRARY, "app.py": app}))
    doubtful = asked(only_tools, "ty")
    assert sorted(doubtful) == [("app.py", line) for line in (3, 4, 5, 6)]
    build(root, lsp_all=True)
    later = set(asked(only_tools, "ty")[len(doubtful) :])
    assert later >= {("app.py", 7), ("app.py", 8)}
    assert later.isdisjoint({("app.py", 3), ("app.py", 9)})


def test_a_manifest_with_commands_and_prose_need_no_server(root, only_tools):
    install(only_tools, "ty", answers={("app.py", 2): [("library.py", 2, 9)]})
    scripts = '[project]\nname = "a"\n[project.scripts]\na = "app:main"\n'
    files = {"pyproject.toml": scripts, "README.md": "# A\n", "library.py": LIBRARY}
    files |= {"notes.rst": "A\n=\n", "notes.txt": "a\n"}
    build(write(root, files | {"app.py": "def main(thing):\n    thing.pay()\n"}))
    assert ("app.py#main", "library.py#Cart.pay", "lsp") in calls(root)
    assert opened(only_tools, "ty") == ["app.py"]


def test_a_stray_files_missing_server_is_told_but_not_in_each_audit(root, only_tools):
    install(only_tools, "ty")
    write(root, {"tool.go": "package main\n"} | {f"m{n}.py": "" for n in range(10)})
    [warning] = codeweft.open(root).build(lsp=True).warnings
    assert "no language server for go" in warning
    assert "language server" not in str(data("details", "m1.py", root)["audit"])


def test_no_server_starts_if_nothing_is_in_doubt(shop, only_tools):
    install(only_tools, "ty")
    build(shop)
    assert pids(only_tools, "ty") == []
    counts = data("stats", shop)["languages"]["python"]
    assert counts["settled"] == counts["files"]


def test_a_base_that_only_the_server_knows_gets_its_overrides(root, only_tools):
    app = "import library\nkinds = library + 1\nclass Gift(kinds.Cart):\n    def pay(self): ...\n"
    sure = "from library import Cart\nclass Sure(Cart):\n    def pay(self): ...\n"
    found = [("library.py", 2, 9), ("app.py", 4, 9), ("sure.py", 3, 9)]
    script = {"answers": {("app.py", 3): [("library.py", 1, 7)]}}
    install(only_tools, "ty", implementations={("library.py", 2): found}, **script)
    build(write(root, {"library.py": LIBRARY, "app.py": app, "sure.py": sure}))
    assert ("app.py#Gift", "library.py#Cart", "lsp") in edges(root, "extends")
    static = {("library.py#Cart.pay", "sure.py#Sure.pay", "static")}
    assert edges(root, "dispatches") == static | {("library.py#Cart.pay", "app.py#Gift.pay", "lsp")}
    assert edges(write(root, {"app.py": app.replace("(kinds.Cart)", "")}), "dispatches") == static


def test_positions_after_astral_characters(root, only_tools):
    text = 'let s = "😀😀é"; class A { go() {} } class B { go() {} }\nfunction f(x) { x.go() }\n'
    units = len(text[: text.rindex("go() {} }")].encode("utf-16-le")) // 2
    install(only_tools, "tsc", answers={("a.js", 2): [("a.js", 1, units + 1)]})
    build(write(root, {"a.js": text}))
    assert calls(root) == {("a.js#f", "a.js#B.go", "lsp")}


USERS = """\
from library import cart, loan
def one():
    (cart() + 1).pay()
def two():
    (loan() + 1).pay()
"""
MAKERS = f"{LIBRARY}def inner():\n    return Loan()\ndef loan():\n    return inner() + 1\n"
PAYS = {("app.py", 3): [("library.py", 2, 9)], ("app.py", 5): [("library.py", 5, 9)]}


@pytest.mark.parametrize(
    ("edit", "again"),
    [
        ({"library.py": MAKERS.replace("-> Cart", "-> Loan")}, [3]),
        ({"library.py": MAKERS.replace("return Loan()", "return Cart()")}, [5]),
        ({"library.py": MAKERS.replace("empty(self)", "empty(self, now)")}, []),
        ({"library.py": MAKERS.replace("def empty", "def __add__")}, [3]),
        ({"library.py": MAKERS.replace("class Loan", "class Loan(Cart)")}, [5]),
        ({"app.py": USERS.replace("+ 1", "+ 2", 1)}, [3]),
        ({"app.py": USERS.replace("cart, loan", "cart, cart as loan")}, [5]),
        ({"README.md": "# pay\n## cart\n"}, []),
    ],
    ids=["signature", "inferred", "unused", "operator", "base", "own-function", "import", "prose"],
)
def test_an_edit_drops_only_the_answers_that_it_may_change(root, only_tools, edit, again):
    install(only_tools, "ty", answers=PAYS)
    build(write(root, {"library.py": MAKERS, "app.py": USERS}))
    before = len(asked(only_tools, "ty"))
    kept = [e["line"] for e in export(write(root, edit)) if e.get("basis") == "lsp"]
    assert kept == [line for line in (3, 5) if line not in again]
    build(root)
    assert asked(only_tools, "ty")[before:] == [("app.py", 3), ("app.py", 5)] * (
        "README.md" not in edit
    )


def test_answers_move_with_their_function(root, only_tools):
    install(only_tools, "ty", answers=PAYS)
    build(write(root, {"library.py": MAKERS, "app.py": USERS}))
    write(root, {"app.py": f"# Moved\n\n{USERS}"})
    told = {e["line"]: e["to"] for e in export(root) if e.get("basis") == "lsp"}
    assert told == {5: "library.py#Cart.pay", 7: "library.py#Loan.pay"}


def test_a_new_declaration_raises_questions_in_other_files(root, only_tools):
    install(only_tools, "ty", answers={("app.py", 2): [("library.py", 2, 9)]})
    build(write(root, {"app.py": "def main(thing):\n    thing.pay()\n"}))
    build(write(root, {"library.py": LIBRARY}))
    assert calls(root) == {("app.py#main", "library.py#Cart.pay", "lsp")}


@posix_only
def test_an_interrupted_harvest_resumes(root, only_tools, prelude):
    at_rest(write(root, dict.fromkeys(["a.py", "b.py", "c.py"], "def f(x):\n    x.f()\n")))
    install(only_tools, "ty", fault="hang", at="c.py", lives=1)
    each_file = "import codeweft.index.lsp.sync_pass as r; r._SECONDS_BETWEEN_WRITES = 0"
    process = start("build", "--lsp", root, env=prelude(INTERRUPTIBLE, each_file))
    assert eventually(lambda: data("stats", root)["languages"]["python"]["settled"] == 2)
    assert eventually(lambda: "c.py" in opened(only_tools, "ty"))
    process.send_signal(signal.SIGINT)
    finish(process, 1)
    build(root)
    assert opened(only_tools, "ty") == ["a.py", "b.py", "c.py", "c.py"]


def test_even_every_site_leaves_out_what_is_surely_from_outside(root, only_tools):
    install(only_tools, "plain")
    code = "class Cart {\n  String name;\n  Cart next;\n}\n"
    build(write(root, {"Cart.java": code}), lsp_all=True, servers={"java": "plain"})
    assert asked(only_tools, "plain") == [("Cart.java", 3)]
