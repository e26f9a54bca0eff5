"""Templates, config and messages in search."""

import gzip

import pytest

from support import SHOP, commit, data, printed, write

MESSAGE = "Your basket is still empty"
TEXTS = {
    "pages/cart.html": "\n" * 40 + f"<p>{MESSAGE}</p>\n",
    "deploy/stack.yml": "env:\n  STOCK_FEED_URL: feed://hunter2\n  harakiri: 10\n",
    "shop/feed.py": 'import os\n\n\ndef feed():\n    return os.environ["STOCK_FEED_URL"]\n',
    "locale/de/app.po": 'msgid "Pay now please"\nmsgstr "Bitte jetzt bezahlen"\n',
    "locale/en/app.po": 'msgid "Pay now please"\nmsgstr ""\n',
    "yarn.lock": "leftpad:\n",
    "rows.csv": "leftpad,1\n",
    "blob": b"leftpad\0\0\0\xff\x00\x81" * 50,
    "dump.sql": "leftpad\n" * 150_000,
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return commit(tmp_path_factory.mktemp("shop"), SHOP | TEXTS)


def places(root, query, *flags):
    hits = data("ask", query, root, *flags)["hits"]
    return [(hit["file"], hit.get("passage", hit)["line"]) for hit in hits]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        (MESSAGE, [("pages/cart.html", 41)]),
        ("STOCK_FEED_URL", [("shop/feed.py", 5), ("deploy/stack.yml", 2)]),
        ("harakiri", [("deploy/stack.yml", 3)]),
        ("Bitte jetzt bezahlen", [("locale/de/app.po", 2)]),
    ],
)
def test_a_message_or_key_is_found_with_its_line(shop, query, first):
    assert places(shop, query)[: len(first)] == first


def test_one_catalog_stands_for_all_translations(shop):
    assert places(shop, "Pay now please") == [("locale/en/app.po", 1)]


def test_a_folder_of_nothing_but_text_can_be_searched(shop):
    assert places(shop, "STOCK_FEED_URL", "--in", "deploy") == [("deploy/stack.yml", 2)]


def test_lock_files_binaries_and_bulk_data_stay_out_without_a_warning(shop):
    assert places(shop, "leftpad") == []
    assert data("stats", shop)["skipped"] == {}


def test_text_does_not_alter_the_scores_of_sources(tmp_path):
    before = data("ask", "total tax", write(tmp_path, SHOP))["hits"]
    write(tmp_path, {f"pages/{n}.html": "<b>tax</b>\n" for n in range(30)})
    assert data("ask", "total tax", tmp_path)["hits"] == before


def test_edits_to_text_are_seen(tmp_path):
    assert places(write(tmp_path, SHOP), "harakiri") == []
    assert places(write(tmp_path, {"a.ini": "harakiri = 1\n"}), "harakiri") == [("a.ini", 1)]
    assert places(write(tmp_path, {"a.ini": "\nharakiri = 1\n"}), "harakiri") == [("a.ini", 2)]
    (tmp_path / "a.ini").unlink()
    assert places(tmp_path, "harakiri") == []


def test_text_is_found_in_a_folder_of_repositories(tmp_path):
    commit(tmp_path / "one", SHOP)
    commit(tmp_path / "two", SHOP | {"a.ini": "\nharakiri = 1\n"})
    assert places(tmp_path, "harakiri") == [("two/a.ini", 2)]


def test_config_values_stay_out_of_snapshots(shop, tmp_path):
    printed("snapshot", shop, "--out", tmp_path / "shop.weft")
    packed = (tmp_path / "shop.weft").read_bytes()
    held = gzip.decompress(packed[packed.rindex(b"\x1f\x8b\x08", 0, 60) :])
    assert b"STOCK_FEED_URL" in held
    assert b"hunter2" not in held
