"""Exports, opened from the disk."""

import base64
import gzip
import re

import pytest
from playwright.sync_api import expect

from codeweft.requests.reports import graph_data as graphs
from codeweft.requests.reports.graph_data import Use
from support import SHOP, commit, posix_only, printed, run, write

TOTAL, ADD_TAX = "shop/cart.py#Cart.total", "shop/prices.py#add_tax"
MARKUP = '</script><img src=x onerror="console.error(1)"> $title'


@pytest.fixture
def page(tmp_path):
    return tmp_path / "out" / "index.html"


def held(page):
    """All that a page holds, with its data unpacked."""
    text = page.read_text(encoding="utf-8")
    packed = re.search('id="data"[^>]*>([^<]*)', text)[1]
    return text + gzip.decompress(base64.b64decode(packed)).decode()


def test_an_export_is_one_file_that_searches_selects_and_filters(viewer, shop, page):
    assert printed("viz", "--export", page.parent, "--title", "The shop", shop) == f"{page}\n"
    assert list(page.parent.iterdir()) == [page]
    assert "amount * 1.2" not in held(page)
    assert "The Cytoscape Consortium" in held(page)
    viewer.open(page.as_uri())
    assert viewer.page.title() == "The shop"
    assert ("shop/cart.py", "shop/prices.py") in viewer.arrows()
    viewer.search("add_t", ADD_TAX)
    expect(viewer.panel).to_contain_text("Add sales tax.")
    expect(viewer.panel).to_contain_text("does not hold its source")
    viewer.press("imports")
    assert viewer.until(lambda: viewer.arrows() == {(TOTAL, ADD_TAX): "calls"})


@posix_only
def test_text_from_the_repository_and_the_title_stay_text(viewer, root, page):
    name = "<img src=x onerror=console.error(1)> #a&b=%20é.py"
    write(root, {name: f"def odd(a='{MARKUP}'):\n    '''{MARKUP}'''\n    return 'a\u202eb'\n"})
    printed("viz", "--export", page.parent, "--title", MARKUP, "--with-source", root)
    viewer.open(page.as_uri()).search("odd", f"{name}#odd")
    assert viewer.page.title() == MARKUP
    expect(viewer.panel.locator(".source")).to_contain_text(MARKUP)
    expect(viewer.panel.locator(".source")).to_contain_text("a\\u202eb")
    expect(viewer.page.get_by_role("tree")).to_contain_text(name)
    assert not viewer.page.locator("img").count()


def test_blast_exports_what_a_change_reaches_and_no_more(viewer, root, page):
    commit(root, SHOP | {"shop/apart.py": "def unrelated():\n    pass\n"})
    write(root, {"shop/prices.py": SHOP["shop/prices.py"].replace("1.2", "1.25")})
    assert "add_tax" in printed("blast", "--export-viz", page.parent, root)
    assert "unrelated" not in held(page)
    assert "1.25" not in held(page)
    printed("blast", "--export-viz", page.parent, "--with-source", root)
    viewer.open(page.as_uri())
    assert viewer.boxes(".marked") == {ADD_TAX}
    assert {(TOTAL, ADD_TAX), ("shop/main.py#main", TOTAL)} <= set(viewer.arrows())
    viewer.page.mouse.click(*viewer.place(ADD_TAX))
    expect(viewer.panel).to_contain_text("amount * 1.25")
    viewer.press("Map")
    assert viewer.until(lambda: "shop/cart.py" in viewer.boxes())


def test_blast_marks_what_is_broken_and_says_if_nothing_changed(viewer, root, page):
    printed("blast", "--export-viz", page.parent, commit(root, SHOP))
    expect(viewer.open(page.as_uri()).page.get_by_role("status")).to_contain_text("nothing differs")
    printed("blast", "--export-viz", page.parent, write(root, {"shop/prices.py": ""}))
    viewer.page.reload()
    expect(viewer.page.locator("#caption")).to_contain_text("broken")
    assert TOTAL in viewer.boxes(".broken")


def test_a_renamed_symbol_has_one_box_and_its_tests_are_listed(viewer, root, page):
    test = "from shop.cart import Cart\n\n\ndef test_total():\n    Cart().total()\n"
    commit(root, SHOP | {"tests/test_cart.py": test})
    write(root, {"shop/prices.py": SHOP["shop/prices.py"].replace("add_tax", "taxed")})
    printed("blast", "--export-viz", page.parent, root)
    viewer.open(page.as_uri())
    assert viewer.boxes(".marked") - viewer.boxes(".broken") == {"shop/prices.py#taxed"}
    expect(viewer.panel).to_contain_text("test_total")


def test_a_language_servers_edge_is_a_double_line(viewer, shop, page, monkeypatch):
    monkeypatch.setattr(graphs, "Use", lambda *fields: Use(*fields[:3], "lsp", *fields[4:]))
    printed("viz", "--export", page.parent, shop)
    outlines = "e.numericStyle('line-outline-width')"
    assert set(viewer.open(page.as_uri()).arrows(outlines).values()) == {0}
    viewer.search("add_tax", ADD_TAX)
    assert viewer.arrows(outlines)[TOTAL, ADD_TAX] > 0


def test_the_same_graph_gives_the_same_page_and_only_our_own_is_replaced(shop, page):
    printed("viz", "--export", page.parent, shop)
    first = page.read_bytes()
    printed("viz", "--export", page.parent, shop)
    assert page.read_bytes() == first
    page.write_text("<h1>Home</h1>")
    assert "not an export" in run("viz", "--export", page.parent, shop, status=1).stderr
    assert page.read_text() == "<h1>Home</h1>"


def test_an_empty_graph_is_not_exported(root, page):
    assert "could be indexed" in run("viz", "--export", page.parent, root, status=1).stderr
    assert not page.parent.exists()


@pytest.mark.parametrize(
    "line",
    [
        ["viz", "--with-source"],
        ["viz", "--export", "out", "--port", "1"],
        ["blast", "--with-source"],
        ["blast", "--export-viz", "out", "--with-source", "--head", "HEAD"],
    ],
)
def test_options_that_do_not_go_together(shop, line):
    assert "--export" in run(*line, status=2, cwd=commit(shop, SHOP)).stderr
