import contextlib
import os
import subprocess

import pytest

import codeweft
from support import commit, git, posix_only, write

PRICES = """\
RATE = 2


def add_tax(amount):
    # Rounded down.
    total = amount * RATE + 1
    return int(total)


class Till:
    def ring(self, amount):
        self.last = amount
        return [add_tax(amount), self.last]

    def close(self): ...
"""
FILES = {
    "pytest.ini": "",
    "shop/__init__.py": "from shop.prices import Till\n",
    "shop/prices.py": PRICES,
    "shop/cart.py": """\
from shop.prices import add_tax as taxed


def total():
    return taxed(10)


def checkout():
    return total()
""",
    "shop/desk.py": "from shop import Till\n\ndef serve(x):\n    Till().ring(1)\n    x.ring(2)\n",
    "other.py": "def add_tax(): ...\n\ndef unrelated():\n    add_tax()\n",
    "tests/test_cart.py": """\
from shop.cart import checkout

def test_checkout():
    checkout()

def test_nothing(): ...
""",
}


@pytest.fixture
def shop(root):
    return commit(root, FILES)


def changed(root, files=None, **options):
    for path, text in (files or {}).items():
        write(root, {path: text}) if text is not None else (root / path).unlink()
    return codeweft.open(root).changes(**options).result


def edit(root, old, new):
    assert old in PRICES
    return changed(root, {"shop/prices.py": PRICES.replace(old, new)})


def listed(result):
    return [(" ".join(change.how), change.symbol.label) for change in result.changes]


def broken(result):
    sites = ((b.symbol.name, s) for b in result.broken for user in b.users for s in user.sites)
    return {(name, site.file, site.line) for name, site in sites}


def reached(change):
    return [step.relation.symbol.label for step in change.reached]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("+ 1", "+ 2", [("body", "add_tax")]),
        ("add_tax(amount):", "add_tax(amount, more=0):", [("signature", "add_tax")]),
        ("    def close", "    @staticmethod\n    def close", [("signature", "Till.close")]),
        ("RATE = 2", "RATE = 3", [("body", "RATE")]),
        ("RATE = 2", "RATE = 2\nprint(RATE)", [("body", "shop/prices.py")]),
        ("RATE = 2", "import os\nRATE = 2", [("body", "shop/prices.py")]),
        ("RATE = 2", "import os\nRATE = os.X", [("body", "RATE")]),
        ("def ring", "def sell", [("renamed", "Till.sell")]),
        ("RATE = 2", "RATIO = 2", [("renamed", "RATIO")]),
        ("class Till", "class Register", [("renamed", "Register")]),
        ("    def close(self): ...\n", "", [("removed", "Till.close")]),
        ("RATE = 2", "RATE = 2\nclass New:\n    def f(self): ...", [("added", "New")]),
        ("    # Rounded down.", '    """\n    Rounded.\n    """\n', []),
        ("\n", "\r\n", []),
    ],
)
def test_how_a_symbol_changed(shop, old, new, expected):
    assert listed(edit(shop, old, new)) == expected


def test_a_change_has_its_dependants_and_its_tests_at_any_depth(shop):
    result = edit(shop, "+ 1", "+ 2")
    [change] = result.changes
    assert (change.dependants, reached(change)) == (2, ["total", "Till.ring", "checkout", "serve"])
    assert [test.symbol.name for test in result.tests] == ["test_checkout"]
    assert result.test_commands[0].command == "pytest tests/test_cart.py::test_checkout"
    assert reached(changed(shop, max_depth=1).changes[0]) == ["total", "Till.ring"]
    counted = changed(shop, max_depth=0)
    assert (reached(counted.changes[0]), counted.test_commands) == ([], result.test_commands)


def test_a_rename_breaks_its_callers_even_by_an_alias_and_no_namesakes(shop):
    result = edit(shop, "def add_tax", "def with_tax")
    assert broken(result) == {
        ("add_tax", "shop/prices.py", 13),
        ("add_tax", "shop/cart.py", 1),
        ("add_tax", "shop/cart.py", 5),
    }
    assert result.changes[0].was.name == "add_tax"
    assert {"total", "checkout"} <= set(reached(result.changes[0]))
    assert [test.symbol.name for test in result.tests] == ["test_checkout"]


def test_a_rename_that_is_carried_through_breaks_nothing(shop):
    paths = ("shop/prices.py", "shop/cart.py")
    result = changed(shop, {path: FILES[path].replace("add_tax", "with_tax") for path in paths})
    assert (result.broken, result.possible) == ([], [])


def test_an_unknown_receiver_is_only_possibly_broken(shop):
    result = edit(shop, "def ring", "def sell")
    assert broken(result) == {("ring", "shop/desk.py", 4)}
    assert [(site.file, site.line) for site in result.possible] == [("shop/desk.py", 5)]


def test_a_broken_site_is_cited_where_it_is_now(shop):
    desk = "\n\n" + FILES["shop/desk.py"].replace("ring(1)", "ring(5)")
    write(shop, {"shop/desk.py": desk})
    assert broken(edit(shop, "def ring", "def sell")) == {("ring", "shop/desk.py", 6)}


def test_a_moved_file_is_one_change_and_breaks_its_importers(shop):
    result = changed(shop, {"shop/prices.py": None, "shop/costs.py": PRICES})
    assert listed(result) == [("moved", "shop/costs.py")]
    assert {("add_tax", "shop/cart.py", 5), ("Till", "shop/__init__.py", 1)} <= broken(result)


def test_a_function_that_moves_to_another_file(shop):
    function = PRICES[PRICES.index("def add_tax") : PRICES.index("class")]
    prices = "from other import add_tax\n" + PRICES.replace(function, "")
    result = changed(shop, {"shop/tax.py": function, "shop/prices.py": prices})
    assert [(c.how, c.symbol.file, c.was.file) for c in result.changes if c.was] == [
        (["moved"], "shop/tax.py", "shop/prices.py")
    ]
    [namesake] = result.broken  # the other function of that name takes no amount
    assert (namesake.symbol.file, namesake.why) == ("other.py", "takes 0 arguments, not 1")


def test_a_name_that_is_no_longer_passed_on_breaks_its_importers(shop):
    assert ("Till", "shop/desk.py", 1) in broken(changed(shop, {"shop/__init__.py": ""}))


def test_a_library_may_take_the_place_of_a_removed_module(shop):
    cart = FILES["shop/cart.py"].replace("shop.prices", "taxlib")
    result = changed(shop, {"shop/prices.py": None, "shop/cart.py": cart})
    assert "shop/cart.py" not in {file for _, file, _ in broken(result)}


@pytest.mark.parametrize(
    ("statement", "is_broken"),
    [
        ("import {\n  f,\n} from 'lib';", False),
        ("import {\n  f,\n} from './b';", True),
        ("import { f, g } from './b';", True),
    ],
)
def test_an_import_is_judged_by_where_it_now_leads(root, statement, is_broken):
    user = "import {\n  f,\n} from './b';\nf();\n"
    commit(root, {"a.ts": user, "b.ts": "export function f() {}\n"})
    result = changed(root, {"a.ts": f"{statement}\nf();\n", "b.ts": "export const g = 1;\n"})
    assert len(broken(result)) == 2 * is_broken


def test_a_removed_override_breaks_nothing_but_reaches_the_callers_of_its_base(root):
    base = "class A:\n    def go(self): ...\ndef run(a: A):\n    a.go()\nclass B(A):\n    x = 1\n"
    commit(root, {"a.py": base + "    def go(self): ...\n"})
    result = changed(root, {"a.py": base})
    assert (result.broken, reached(result.changes[0])) == ([], ["A.go", "run"])


def test_an_overload_keeps_its_identity_and_a_removed_class_breaks_its_users(root):
    labels = "package a;\nclass Labels {\n void pad(int n) { }\n void pad(String s) { }\n}\n"
    user = "package b;\nimport a.Gone;\nclass User {\n void f() { Gone.go(); }\n}\n"
    gone = "package a;\npublic class Gone { public static void go() {} }\n"
    commit(root, {"a/Labels.java": labels, "a/Gone.java": gone, "b/User.java": user})
    result = changed(root, {"a/Labels.java": labels.replace("int", "long"), "a/Gone.java": None})
    assert listed(result) == [("removed", "Gone"), ("signature", "Labels.pad(long)")]
    assert {("Gone", "b/User.java", 2), ("go", "b/User.java", 4)} <= broken(result)


def test_a_prototype_does_not_make_up_for_a_removed_definition(root):
    main = '#include "a.h"\nint main(void) { return f(); }\n'
    commit(root, {"a.h": "int f(void);\n", "a.c": "int f(void) { return 1; }\n", "main.c": main})
    result = changed(root, {"a.c": "\n", "a.h": "// Of a.c\nint f(void);\n"})
    assert (listed(result), broken(result)) == ([("removed", "f")], {("f", "main.c", 2)})


def test_symbols_on_one_line_change_apart(root):
    commit(root, {"a.ts": "enum Color { Red, Green }\n"})
    result = changed(root, {"a.ts": "enum Color { Red, Green, Blue }\n"})
    assert listed(result) == [("added", "Color.Blue")]


def test_a_file_that_cannot_be_read_has_not_lost_its_symbols(shop):
    result = changed(shop, {"other.py": b"\0" * 99, "new.bin": b"\0"})
    assert result.changes == []
    assert [(f.path, f.status, f.indexed) for f in result.files] == [
        ("new.bin", "added", False),
        ("other.py", "modified", False),
    ]


def test_half_typed_code_is_admitted(shop):
    write(shop, {"other.py": "def add_tax(:\n"})
    assert "new syntax errors in other.py" in codeweft.open(shop).changes().audit.notes[0]


def test_a_partial_clone_fetches_nothing(shop, tmp_path):
    commit(shop, {"other.py": ""})
    git(shop, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", shop.as_uri(), "clone")
    with pytest.raises(codeweft.CodeweftError, match="partial clone"):
        changed(tmp_path / "clone", base="HEAD~1")


def test_a_file_may_give_way_to_a_folder(shop):
    result = changed(shop, {"other.py": None, "other.py/a.txt": ""})
    assert {how for how, _ in listed(result)} == {"removed"}


@pytest.mark.parametrize("path", ["a.md", "pyproject.toml"])
def test_prose_and_manifests_are_listed_by_file(shop, path):
    result = changed(commit(shop, {path: "# One\na = 1\n"}), {path: "# Two\na = 2\n"})
    assert (result.changes, [file.indexed for file in result.files]) == ([], [False])


def test_a_route_changes_with_its_inline_handler(root):
    text = "const app = require('express')();\napp.get('/a', (q, r) => {\n  r.send(1);\n});\n"
    result = changed(commit(root, {"a.js": text}), {"a.js": text.replace("1", "2")})
    assert listed(result) == [("body", "GET /a")]


def test_touched_files_have_not_changed(shop):
    os.utime(shop / "other.py", (1, 1))
    git(shop, "rm", "--cached", "pytest.ini")
    assert changed(shop).files == []


def test_base_is_the_merge_base_and_head_leaves_the_working_tree_aside(shop):
    git(shop, "branch", "trunk")
    git(shop, "checkout", "trunk")
    commit(shop, {"trunk.py": "def later(): ...\n"})
    git(shop, "checkout", "-b", "topic", "trunk~1")
    commit(shop, {"shop/prices.py": PRICES.replace("def ring", "def sell")})
    write(shop, {"shop/desk.py": "", "new.py": "def draft(): ...\n"})
    assert [label for _, label in listed(changed(shop, base="trunk"))] == [
        "serve",
        "Till.sell",
        "draft",
    ]
    for result in (changed(shop, base="trunk", head="topic"), changed(shop, head="HEAD")):
        assert listed(result) == [("renamed", "Till.sell")]
        assert broken(result) == {("ring", "shop/desk.py", 4)}


def test_a_folder_of_a_checkout_has_only_its_own_changes(shop):
    write(shop, {"other.py": "", "shop/prices.py": PRICES.replace("+ 1", "+ 2")})
    assert [change.symbol.id for change in changed(shop / "shop").changes] == ["prices.py#add_tax"]


def test_history_gives_owners_and_the_files_that_were_forgotten(shop):
    for n in range(3):
        commit(shop, {"shop/prices.py": f"{PRICES}# {n}\n", "rates.csv": str(n), f"{n}.csv": ""})
    result = changed(shop, {"shop/prices.py": PRICES.replace("+ 1", "+ 2")}, owners=True)
    assert [(c.file, c.together, c.commits) for c in result.companions] == [("rates.csv", 3, 4)]
    assert [(owner.name, owner.commits) for owner in result.owners] == [("Test", 4)]
    assert changed(shop).owners == []


@pytest.mark.parametrize(
    ("revision", "message"),
    [
        ("nonesuch", "no commit nonesuch"),
        ("--output=x", "starts with a dash"),
        ("main..topic", "is a range"),
        ("HEAD:other.py", "no commit"),
        ("^HEAD", "no commit"),
    ],
)
@pytest.mark.parametrize("end", ["base", "head"])
def test_a_bad_revision_is_explained(shop, end, revision, message):
    with pytest.raises(codeweft.CodeweftError, match=message):
        changed(shop, **{end: revision})


def test_there_must_be_a_checkout_with_a_commit(root):
    with pytest.raises(codeweft.CodeweftError, match="only in a git checkout"):
        changed(root, {"a.py": ""})
    git(root, "init")
    with pytest.raises(codeweft.CodeweftError, match="no commit yet"):
        changed(root)


def test_a_shallow_clone_says_what_it_lacks(shop, tmp_path):
    commit(shop, {"more.py": ""})
    git(tmp_path, "clone", "--depth=1", shop.as_uri(), "clone")
    with pytest.raises(codeweft.CodeweftError, match="--unshallow"):
        changed(tmp_path / "clone", base="HEAD~1")
    reply = codeweft.open(write(tmp_path / "clone", {"more.py": "x = 1"})).changes()
    assert "shallow" in reply.audit.notes[0]


@posix_only
@pytest.mark.parametrize(
    "setting", ["filter.x.clean", "filter.x.process", "diff.x.textconv", "diff.x.command"]
)
def test_a_helper_that_the_repository_names_is_not_run(shop, tmp_path, setting):
    helper, trace = tmp_path / "helper", tmp_path / "helper.ran"
    write(tmp_path, {"helper": '#!/bin/sh\n: > "$0.ran"\n'})
    helper.chmod(0o755)
    commit(shop, {".gitattributes": "* filter=x diff=x\n"})
    os.utime(shop / ".git/index", (1, 1))  # so that git cannot go by timestamps
    git(shop, "config", setting, helper)
    assert listed(edit(shop, "+ 1", "+ 2")) == [("body", "add_tax")]
    assert not trace.exists()
    with contextlib.suppress(subprocess.CalledProcessError):
        git(shop, "diff")
    assert trace.exists(), "git itself should run it"


def test_a_call_that_no_longer_fits_a_signature_is_broken(root):
    sums = "class Sums { static int add(int a) { return a; } }"
    commit(
        root, {"Sums.java": sums, "Till.java": "class Till { int due() { return Sums.add(1); } }"}
    )
    write(root, {"Sums.java": sums.replace("int a", "int a, int b")})
    result = codeweft.open(root).changes().result
    assert [user.symbol.name for each in result.broken for user in each.users] == ["due"]
    assert result.changes[0].dependants == 1


@pytest.mark.parametrize("ends", [{"base": "HEAD~1"}, {"head": "HEAD"}, {"head": "HEAD~1"}])
def test_what_a_sparse_checkout_leaves_out_is_not_compared(root, ends):
    commit(root, {"here/a.py": "from away.b import g\ng()\n"})
    for value in (1, 2):
        commit(root, {"away/b.py": f"def g(): return {value}\n"})
    git(root, "sparse-checkout", "set", "here")
    result = codeweft.open(root).changes(**ends).result
    assert (result.changes, result.broken) == ([], [])
    assert [(file.path, file.indexed) for file in result.files] == [("away/b.py", False)]
