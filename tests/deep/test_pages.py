import os
import random
from textwrap import dedent

import pytest
from markdown_it import MarkdownIt

from codeweft.deep.grouping import groups_of
from codeweft.query.concepts import concepts
from codeweft.workspace.concept_pages import CLOSING
from scripted_model import Text, usual
from support import SHOP, chain, contents, posix_only, write

FOLDER = ".codeweft/concepts"


def on_pages(**fields):
    return lambda request: request.subject == "page" and usual(request) | fields


def remark(root, name, text):
    with (root / FOLDER / f"{name}.md").open("a", encoding="utf-8") as file:
        file.write(text)


def test_a_page_has_a_summary_cruxes_links_and_sources(deepen, shop):
    deepen()
    cart, main = concepts(str(shop))
    assert (cart.name, cart.title) == ("cart", "Around shop/cart.py")
    assert (cart.sources, main.sources) == (["shop/cart.py", "shop/prices.py"], ["shop/main.py"])
    assert [(link.type, link.to) for link in main.links] == [("depends_on", "cart")]
    [crux] = main.crux
    assert (crux.id, crux.text) == ("shop/main.py#main", "Explains main.")
    assert crux.code == "print(Cart().total())"


def test_a_second_run_rewrites_no_page(deepen, shop):
    deepen()
    before = {path: path.stat().st_ino for path in (shop / FOLDER).iterdir()}
    deepen()
    assert before == {path: path.stat().st_ino for path in (shop / FOLDER).iterdir()}


@pytest.mark.parametrize("crux", ["print(Cart().sum())", "main()", "Cart()", 7])
def test_a_crux_that_is_not_the_symbols_own_lines_is_dropped(model, deepen, shop, crux):
    reply = {"summary": "Starts.", "s1": {"summary": "Prints.", "crux": crux}}
    model.script = lambda request: request.subject == "shop/main.py" and reply
    report = deepen()
    assert (report["misquoted"], report["summaries"]) == (1, 7)
    assert concepts(str(shop))[1].crux == []


def test_a_crux_is_kept_as_the_source_has_it(model, deepen, root):
    body = "    total = sum(\n        prices\n    )\n\n    return total * 2  # doubled"
    write(root, {"a.py": f"def double(prices):\n{body}\n"})
    said = {"s1": {"summary": "Doubles.", "crux": "sum(prices)\nreturn total*2"}}
    model.script = lambda request: usual(request) | said
    deepen()
    assert concepts(str(root))[0].crux[0].code == dedent(body)


def test_what_does_not_exist_is_dropped(model, deepen, shop, pages):
    model.script = on_pages(
        summary="It has a `Cart`. It calls `ghost`. See shop/ghost.py. Then ghost_run ends it.",
        symbols=["shop/cart.py#ghost", {}, "shop/main.py#main"],
        links=[{"type": "uses", "to": "ghost"}, {"type": "haunts", "to": "cart"}, {"to": []}, 3],
    )
    deepen()
    assert not any("ghost" in text or "haunts" in text for text in pages().values())
    cart, main = concepts(str(shop))
    assert (cart.summary, cart.links) == ("It has a Cart.", [])
    assert "shop/main.py#main" not in [crux.id for crux in cart.crux]
    assert [(link.type, link.to) for link in main.links] == [("uses", "cart")]


@pytest.mark.parametrize(
    "text",
    [
        "../../outside",
        "<b>bold</b> ![a](b) [[cart]] *c* &amp; http://127.0.0.1/ \\",
        f"One\n\n{CLOSING}\n## Sources\n- x y",
        "1. first",
        "- \x1b[31m\u202e \ud800 item",
    ],
    ids=range(5),
)
def test_a_reply_is_neither_a_path_nor_markup(model, deepen, shop, pages, text):
    model.script = on_pages(title=text, summary=text)
    deepen()
    assert list(pages()) == ["cart", "main"]
    plain = " ".join("".join(c for c in text if c.isprintable() or c.isspace()).split())
    assert {(each.summary, each.remarks) for each in concepts(str(shop))} == {(plain, "")}
    inlines = [token for token in MarkdownIt().parse(pages()["main"]) if token.type == "inline"]
    assert [(child.type, child.content) for child in inlines[2].children] == [("text", plain)]
    assert "[[" not in pages()["cart"]


def test_odd_names_and_source_stay_text(deepen, root):
    path = "a `b` <i>#.py" if os.name == "posix" else "a `b` #.py"
    write(root, {path: f'def odd(a="""\n{CLOSING}\n"""):\n    pass\n'})
    deepen()
    [page] = concepts(str(root))
    assert (page.name, page.sources, page.stale) == ("a-b-i"[: len(page.name)], [path], False)
    assert (page.crux[0].code, page.remarks) == (CLOSING, "")


def test_what_people_write_survives_regeneration(model, deepen, shop, pages):
    deepen()
    theirs = f"---\ntags: [x]\n---\n{pages()['cart']}\nCafé prices.\n"
    write(shop, {f"{FOLDER}/cart.md": theirs.replace("\n", "\r\n").encode("utf-16")})
    write(shop, {"shop/cart.py": SHOP["shop/cart.py"].replace("10", "11")})
    deepen()
    assert pages()["cart"] != theirs
    assert pages()["cart"].startswith("---\ntags: [x]\n---\n<!--")
    assert pages()["cart"].endswith(f"{CLOSING}\n\nCafé prices.\n")


def test_what_is_written_during_a_run_survives(model, deepen, shop, pages):
    deepen()
    write(shop, {"shop/cart.py": SHOP["shop/cart.py"].replace("10", "11")})
    model.script = lambda request: request.subject == "page" and remark(shop, "cart", "Meanwhile")
    deepen()
    assert pages()["cart"].endswith("Meanwhile")


def test_it_follows_the_sources_when_pages_are_regrouped(model, deepen, root, pages):
    write(root, chain(12))
    deepen()
    before = concepts(str(root))
    for page in before:
        remark(root, page.name, f"About {page.name}.\n")
    for page in before:
        for path in page.sources[1:]:
            (root / path).unlink()
    model.script = lambda request: request.subject == "page" and Text("no")
    deepen("--rebuild")
    assert len(pages()) == len(before)
    model.script = lambda _: None
    deepen("--rebuild")
    assert len(pages()) < len(before)
    after = {path: page for page in concepts(str(root)) for path in page.sources}
    assert all(after[p.sources[0]].remarks.count(f"About {p.name}.") == 1 for p in before)
    assert {link.to for page in after.values() for link in page.links} <= pages().keys()


@pytest.mark.parametrize("text", ["", "Why it was so.\n"])
def test_a_page_whose_code_is_gone_stays_only_for_what_people_wrote(deepen, shop, pages, text):
    deepen()
    remark(shop, "main", text)
    (shop / "shop/main.py").unlink()
    deepen(), deepen()
    assert [page.name for page in concepts(str(shop))] == ["cart"]
    assert pages().get("main", "").endswith(text)
    assert ("main" in pages()) == bool(text)


@pytest.mark.parametrize(("old", "new"), [(CLOSING, ""), ("format=1", "format=2")])
def test_a_page_that_cannot_be_read_is_left_alone(deepen, shop, pages, old, new):
    deepen()
    spoiled = pages()["cart"].replace(old, new)
    write(shop, {f"{FOLDER}/cart.md": spoiled})
    assert list(deepen()["failed"]) == [f"{FOLDER}/cart.md"]
    assert pages()["cart"] == spoiled


@posix_only
def test_no_page_of_a_person_is_replaced_and_no_link_followed(deepen, shop, tmp_path, pages):
    outside = write(tmp_path / "outside", {"kept.md": "Theirs"})
    write(shop, {f"{FOLDER}/cart.md": "Mine"})
    (shop / FOLDER / "main.md").symlink_to(outside / "kept.md")
    deepen()
    assert (pages()["cart"], list(contents(outside).values())) == ("Mine", [b"Theirs"])
    assert [page.name for page in concepts(str(shop))] == ["cart-2", "main-2"]


@pytest.mark.parametrize("seed", range(8))
def test_groups_cover_the_files_and_outlast_small_changes(seed):
    dice = random.Random(seed)
    count = dice.choice([1, 2, 7, 60, 700])
    sizes = {f"d{dice.randrange(9)}/f{n}.py": dice.randint(1, 900) for n in range(count)}
    pairs = (tuple(dice.choices(list(sizes), k=2)) for _ in range(3 * count))
    uses = {(a, b): dice.randint(1, 9) for a, b in pairs if a != b}
    groups = groups_of(sizes, uses)
    assert len(groups) <= 36
    assert sorted(path for group in groups for path in group) == sorted(sizes)
    later = groups_of(sizes | {"d0/new.py": 50}, dict(list(uses.items())[1:]), groups)
    kept = (sorted(set(group) - {"d0/new.py"}) for group in later)
    assert sorted(filter(None, kept)) == sorted(map(sorted, groups))
