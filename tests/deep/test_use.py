"""Summaries and pages in the answers to other requests."""

import json
import shutil
from pathlib import Path

import pytest

import codeweft
from codeweft.agents.statusline import status
from codeweft.query.concepts import concepts
from scripted_model import Status, Text, usual
from support import SHOP, commit, data, printed, run, write

FORMATS = Path(__file__).parents[1] / "formats"
PRICES, ADD_TAX = "shop/prices.py", "shop/prices.py#add_tax"
MARKED = "(model-written, not checked):"


def raise_the_tax(shop):
    write(shop, {PRICES: SHOP[PRICES].replace("1.2", "1.3")})


def test_search_finds_code_by_words_that_only_its_summary_has(model, deepen, shop):
    question = "government levies"
    assert not data("ask", question, shop)["hits"]
    said = {"s1": {"summary": "Charges the government's levy."}}
    model.script = lambda request: request.subject == PRICES and usual(request) | said
    deepen()
    found = data("ask", question, shop)
    assert ([hit["id"] for hit in found["hits"]], found["next"]["action"]) == ([ADD_TAX], "answer")
    assert f"a model's summaries have: {question}" in found["audit"]["notes"]
    assert not data("ask", "--in", "shop/cart.py", question, shop)["hits"]
    write(shop, {PRICES: "def other():\n    pass\n"})
    assert not data("ask", question, shop)["hits"]


def test_summaries_without_the_words_change_no_score(deepen, shop):
    before = data("ask", "sales amount", shop)
    deepen()
    assert data("ask", "sales amount", shop) == before


def test_details_tours_and_the_map_mark_what_a_model_wrote(deepen, shop):
    requests = [("details", "Cart.total"), ("tour", "How does main total a cart?"), ("map",)]
    assert not any("model" in printed(*request, shop) for request in requests)
    deepen()
    details, tour, overview = (printed(*request, shop) for request in requests)
    assert f"summaries {MARKED}\n  Cart.total: Explains Cart.total.  (crux at :6)" in details
    assert "  ~ Explains Cart.total." in tour
    assert tour.endswith("\n~ model-written, not checked\n")
    assert f"concepts in .codeweft/concepts/ {MARKED}\n  cart.md  Around shop/cart.py" in overview
    assert f"\n  {PRICES}: File " in overview


def test_a_stale_summary_is_withheld_and_one_that_only_moved_is_not(deepen, shop):
    deepen()
    write(shop, {PRICES: "import os\n" + SHOP[PRICES]})
    reply = codeweft.open(shop).details(PRICES)
    assert [(each.id, each.crux) for each in reply.result.summaries] == [(ADD_TAX, (3, 3))]
    raise_the_tax(shop)
    said = printed("details", PRICES, shop)
    assert "Explains" not in said
    assert "cut 2 summaries of code that has changed" in said
    assert "cart.md  Around shop/cart.py  (stale)" in printed("map", shop)


def test_damaged_summaries_cost_no_answer_and_are_written_again_for_free(deepen, shop):
    deepen()
    write(shop, {".codeweft/state/summaries-1.json": '{"a": ['})
    assert "summaries-1.json cannot be read" in printed("details", "add_tax", shop)
    assert deepen()["calls"] == 0
    assert "Explains add_tax." in printed("details", "add_tax", shop)


def test_check_and_the_status_line_report_stale_pages(deepen, shop):
    deepen()
    write(shop, {PRICES: SHOP[PRICES].replace("\n", "\r\n")})
    printed("build", shop)
    assert (data("check", shop)["stalePages"], "page" in status(str(shop))) == ({}, False)
    raise_the_tax(shop)
    printed("build", shop)
    assert f"stale .codeweft/concepts/cart.md: {PRICES}\n" in run("check", shop, status=1).stdout
    assert " · 1 stale page · " in status(str(shop))
    deepen()
    assert printed("check", shop) == "the index is current\n"


def test_a_page_cannot_have_a_file_outside_read(deepen, shop, pages):
    deepen()
    shutil.copy(shop / PRICES, shop.parent / "outside.py")
    write(shop, {".codeweft/concepts/cart.md": pages()["cart"].replace(PRICES, "../outside.py")})
    assert concepts(str(shop))[0].stale


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_blast_names_its_areas_with_one_cached_call(model, root):
    till = "from shop.prices import add_tax\n\n\ndef ring():\n    add_tax(1)\n"
    raise_the_tax(commit(root, SHOP | {"till/ring.py": till}))
    assert data("blast", root)["areas"] == model.requests == []
    areas = data("blast", "--name", *model.flags, root)["areas"]
    assert [(each["name"], each["files"][-1]) for each in areas] == [
        ("Area a1", PRICES),
        ("Area a2", "till/ring.py"),
    ]
    assert "named them:\n  Area a1: shop/cart.py" in printed("blast", "--name", *model.flags, root)
    markdown = printed("blast", "--name", "--format", "markdown", *model.flags, root)
    assert "- `Area a2: till/ring.py`" in markdown
    [request] = model.requests
    assert "1.3" not in request.prompt


def test_blast_answers_after_a_bad_reply_but_not_a_refused_key(model, root):
    raise_the_tax(commit(root, SHOP))
    model.script = lambda _: Text("{}")
    done = run("blast", "--name", "--json", *model.flags, root)
    assert (json.loads(done.stdout)["areas"], "not named" in done.stderr) == ([], True)
    model.script = lambda _: Status(401)
    assert "refused the key" in run("blast", "--name", *model.flags, root, status=1).stderr


def test_the_first_formats_open_and_are_not_paid_for_again(deepen, shop, pages):
    shutil.copytree(FORMATS / "deep-1", shop / ".codeweft")
    [summary] = codeweft.open(shop).details("Cart.total").result.summaries
    assert (summary.text, summary.crux) == ("Explains Cart.total.", (6, 6))
    cart, main = concepts(str(shop))
    assert (cart.title, cart.stale) == ("Around shop/cart.py", False)
    assert (main.links[0].to, main.crux[0].code) == ("cart", "print(Cart().total())")
    assert deepen()["calls"] == 0
    assert pages()["cart"].endswith("\nPrices are in euros.\n")
