"""`check` compares the index with the files, and changes neither."""

import json

from support import PAIR, SHOP, at_rest, contents, run, write


def check(root, status):
    before = contents(root)
    found = json.loads(run("check", "--json", root, status=status).stdout)
    assert contents(root) == before
    assert found["current"] == (status == 0)
    return found


def test_it_makes_no_index(shop):
    assert not check(shop, 1)["indexed"]


def test_it_names_what_drifted(shop):
    write(at_rest(shop), {"new.py": PAIR, "shop/cart.py": PAIR})
    (shop / "shop/main.py").unlink()
    found = check(shop, 1)
    drifted = [found[how] for how in ("added", "changed", "removed")]
    assert drifted == [["new.py"], ["shop/cart.py"], ["shop/main.py"]]
    assert "shop/cart.py" in run("check", shop, status=1).stdout


def test_saving_a_file_unchanged_is_no_drift(shop):
    files = SHOP | {"lib.min.js": "a()", "blob.py": b"\0\0\1"}
    check(write(at_rest(write(shop, files)), files), 0)


def test_it_leaves_a_damaged_cache_alone(shop):
    for path in at_rest(shop).glob(".codeweft/cache/*.db"):
        path.write_bytes(b"garbage" * 1000)
    assert not check(shop, 1)["indexed"]
