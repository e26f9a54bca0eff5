"""A note follows its symbol, and goes stale with it."""

import shutil

import pytest

import codeweft
from codeweft.notes.anchors.tokens import tokens_of
from support import printed, write

LEDGER, SETTLE = "shop/ledger.py", "shop/ledger.py#settle"


@pytest.fixture
def tie(notes):
    """Notes a symbol, and gives a function that says what has become of it."""

    def tie(handle):
        id_ = notes.add("A note", about=handle).note.id

        def now():
            [each] = notes.get(id_).about
            return each.state, each.symbol and each.symbol.id

        return now

    return tie


def same(before, after):
    return tokens_of(before.split("\n")) == tokens_of(after.split("\n"))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("def f() -> A | B:", "def f() -> (\n    A | B\n):"),
        ("for a, b in c:", "for (\n    a,\n    b,\n) in c:"),
        ("from a import b, c", "from a import (\n    b,\n    c,\n)"),
        ("function f<A, B>(x: A | B)", "function f<\n  A,\n  B,\n>(\n  x:\n  | A\n  | B,\n)"),
        ("{ a = b = c; d(); }", "{\n  a = (b = c)\n  d()\n}"),
        ("f(a,b)", "f(\n    a,\n    b,\n)"),
        ("x = 'it\\'s'", 'x = "it\'s"'),
        ("return a + b", "return (\n    a\n    + b\n)"),
        ("if a and \\\n  b:\n  c\n  d", "if (\n    a and b\n):\n    c\n\n    d"),
        ("if a: b\nc", "if a:\n\tb\nc"),
        ("xs.map(x => { f(x) })", "xs\n  .map((x) => {\n    f(x);\n  });"),
        ("fn f<'a, 'b>(x: &'a T, y: &'b T)", "fn f<'a,'b>(\n x: &'a T,\n y: &'b T,\n)"),
        ("int f() { return 1; }", "int f()\n{\n    return 1;\n}"),
    ],
)
def test_formatting_is_no_change(before, after):
    assert same(before, after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x = (a + b) * c", "x = a + b * c"),
        ("x = c * (a + b)", "x = c * a + b"),
        ("x == (a or b)", "x == a or b"),
        ("f((a, b))", "f(a, b)"),
        ("x = f()", "x = f"),
        ("', '.join(x)", "','.join(x)"),
        ("if a:\n  b\n  c", "if a:\n  b\nc"),
        ("for x in y:\n  if a:\n    b\n  c", "for x in y:\n  if a:\n    b\nc"),
        ("x = (a or b) and c", "x = a or b and c"),
        ("a < b", "a <= b"),
    ],
)
def test_a_change_of_meaning_is_one(before, after):
    assert not same(before, after)


def test_comments_line_shifts_and_encodings_leave_it_current(tie, shop, ledger):
    now = tie("settle")
    text = "import os\n\n\n" + ledger.replace("Sum what", "Add what").replace("= 0", "=0  # none")
    write(shop, {LEDGER: text.replace("    ", "\t").replace("\n", "\r\n").encode("utf-16")})
    assert now() == ("current", SETTLE)


def test_it_is_stale_only_while_its_own_code_differs(tie, shop, ledger):
    now = tie("settle")
    for old, new, state in [
        ("else 2", "else 3", "current"),
        ("+=", "-=", "stale"),
        ("", "", "current"),
    ]:
        write(shop, {LEDGER: ledger.replace(old, new)})
        assert now() == (state, SETTLE)


@pytest.mark.parametrize(("edit", "state"), [("+=", "current"), ("-=", "stale")])
@pytest.mark.parametrize(
    ("path", "name"), [(LEDGER, "owed"), ("books/sums.py", "settle"), ("books/sums.py", "owed")]
)
def test_it_follows_a_rename_and_a_move(tie, repository, ledger, path, name, edit, state):
    now = tie("settle")
    (repository.root / LEDGER).unlink()
    write(repository.root, {path: ledger.replace("settle", name).replace("+=", edit)})
    assert now() == (state, f"{path}#{name}")
    [title] = repository.details(name).result.notes
    assert (title.about, title.stale) == (name, state == "stale")


def test_it_follows_a_class_a_member_a_constant_and_a_file(tie, shop, ledger):
    write(shop, {"limits.py": "RETRIES = 3\nWORKERS = 3\n"})
    ties = [tie(handle) for handle in ("Cart", "Cart.total", "RETRIES", LEDGER)]
    cart = (shop / "shop/cart.py").read_text("utf-8").replace("Cart", "Basket")
    write(shop, {"shop/cart.py": cart, "limits.py": "TRIES = 3\nWORKERS = 3\n"})
    (shop / LEDGER).rename(shop / "books.py")
    ids = ["shop/cart.py#Basket", "shop/cart.py#Basket.total", "limits.py#TRIES", "books.py"]
    assert [now() for now in ties] == [("current", id_) for id_ in ids]


def test_it_does_not_pass_to_a_copy_that_was_there_before(tie, shop, ledger):
    copy = ledger.replace("settle", "settle_again")
    write(shop, {"old/ledger.py": ledger, "shop/other.py": copy})
    now = tie(SETTLE)
    (shop / LEDGER).unlink()
    (shop / "shop/other.py").rename(shop / "shop/moved.py")
    assert now() == ("gone", None)


def test_it_does_not_choose_between_two_heirs_or_take_a_mere_namesake(tie, shop, ledger):
    now = tie("settle")
    write(shop, {LEDGER: ledger.replace("settle", "one") + ledger.replace("settle", "two")})
    assert now() == ("gone", None)
    write(shop, {LEDGER: "", "dust.py": "def settle(dust):\n    dust.fall()\n"})
    assert now() == ("gone", None)


def test_a_short_function_is_not_taken_for_a_similar_one_elsewhere(tie, shop):
    view = "@app.route('/')\ndef index():\n    return render('home', user)\n"
    write(shop, {"a.py": view})
    now = tie("index")
    write(shop, {"a.py": "", "b.py": view.replace("index", "start").replace("home", "shop")})
    assert now() == ("gone", None)


def test_a_route_is_known_by_its_path_though_its_call_is_wrapped(tie, shop):
    app = 'from flask import Flask\napp = Flask("a")\n@app.get({})\ndef index(): ...\n'
    write(shop, {"a.py": app.format('\n    "/a", defaults=one\n')})
    now = tie("GET /a")
    assert now() == ("current", "a.py#GET /a")
    write(shop, {"a.py": app.format('\n    "/a", defaults=other\n')})
    assert now() == ("stale", "a.py#GET /a")


def test_it_stays_with_an_edited_symbol_when_a_copy_of_the_old_one_is_kept(tie, shop, ledger):
    now = tie("settle")
    write(shop, {LEDGER: ledger.replace("+=", "-="), "old.py": ledger})
    assert now() == ("stale", SETTLE)


def test_it_follows_in_a_fresh_clone(tie, shop, ledger, tmp_path):
    tie("settle")
    write(shop, {LEDGER: ledger.replace("settle", "owed")})
    clone = shutil.copytree(shop, tmp_path / "clone", ignore=shutil.ignore_patterns("cache"))
    [note] = codeweft.open(clone).notes.list().notes
    assert (note.stale, note.about[0].symbol.name) == (False, "owed")


def test_a_note_outlasts_its_symbol_marked_and_is_never_rewritten_by_a_read(notes, shop, folder):
    note = notes.add("Sums", about=["settle", "Cart"]).note
    [path] = folder.iterdir()
    before = path.read_bytes()
    write(shop, {LEDGER: "def (:\n"})
    assert "[gone]" in printed("notes", "list", "--stale", shop)
    with pytest.raises(codeweft.CodeweftError, match="does not parse"):
        notes.confirm(note.id)
    assert path.read_bytes() == before
    write(shop, {LEDGER: ""})
    confirmed = notes.confirm(note.id)
    assert [tie.handle for tie in confirmed.note.about] == ["shop/cart.py#Cart"]
    assert SETTLE in confirmed.warnings[0]
    assert notes.confirm(note.id, about="add_tax").note.about[0].symbol.name == "add_tax"


def test_details_tours_and_impact_show_titles(repository, notes, shop):
    old = notes.add("Tax was ten percent", about="add_tax").note
    notes.add("Tax is a fifth", about="add_tax", supersedes=old.id)
    notes.add("Totals are not cached", about="Cart.total")
    notes.add("The shop is a sample", about="shop/")
    write(shop, {"shop/prices.py": "def add_tax(amount):\n    return amount * 1.25\n"})
    for line in (["details", "add_tax"], ["impact", "add_tax"], ["tour", "total of a cart, tax"]):
        text = printed(*line, shop)
        assert 'add_tax  "Tax is a fifth"  [stale]' in text
        assert ("Totals are not cached" in text) == (line[0] != "details")
        assert "ten percent" not in text
    assert [title.about for title in repository.details("Cart").result.notes] == ["Cart.total"]
    assert len(repository.details("shop/").result.notes) == 3
    assert len(notes.list(about="shop/prices.py").notes) == 2


@pytest.mark.parametrize(("handle", "said"), [("setle", SETTLE), ("twin", "ambiguous")])
def test_a_handle_must_name_one_symbol(notes, shop, folder, handle, said):
    write(shop, dict.fromkeys(["a.py", "b.py"], "def twin(): ...\n"))
    with pytest.raises(codeweft.UsageError, match=said):
        notes.add("A note", about=handle)
    assert not folder.exists()
