import json
import shutil

import pytest

import codeweft
from codeweft.batch.manifest import entries
from codeweft.batch.naming import OWNERS, named
from support import PAIR, SHOP, Gate, commit, git, run, write


def batch(folder, lines, *flags, status=0, **options):
    manifest = write(folder, {"list.txt": lines}) / "list.txt"
    done = run(
        "batch", manifest, "--out", folder / "out", "--json", *flags, status=status, **options
    )
    report = json.loads(done.stdout)
    assert report == json.loads((folder / "out/report.json").read_bytes())
    return [each.get("problem") or (each["snapshot"], each["status"]) for each in report["entries"]]


def names_in(snapshot):
    return {each.name for each in codeweft.open(snapshot).overview().result.public_api}


def test_paths_urls_and_revisions_are_built_and_then_skipped_until_they_change(tmp_path):
    remote = commit(tmp_path / "theirs/shop", {"a.py": "def old(): ...\n"})
    git(remote, "tag", "v1")
    commit(remote, {"a.py": "def new(): ...\n"})
    local = write(tmp_path / "my work/shop", SHOP)
    url = remote.as_uri()
    lines = f"\ufeff# ours\r\nmy work/shop\r\n\r\n{url}  # theirs\r\n{url} v1\r\n"
    files = ["shop.weft", "theirs-shop.weft", "shop-v1.weft"]

    assert batch(tmp_path, lines) == [(file, "built") for file in files]
    assert [names_in(tmp_path / "out" / file) for file in files[1:]] == [{"new"}, {"old"}]
    assert not (local / ".codeweft").exists()

    commit(remote, {"b.py": PAIR})
    assert [status for _, status in batch(tmp_path, lines)] == ["unchanged", "built", "unchanged"]
    write(local, {"b.py": PAIR})
    write(tmp_path, {"out/shop-v1.weft": "damaged"})
    assert [status for _, status in batch(tmp_path, lines)] == ["built", "unchanged", "built"]


def test_a_bad_entry_is_reported_and_stops_no_other(tmp_path):
    url = commit(tmp_path / "shop", SHOP).as_uri()
    write(tmp_path, {"empty/photo.png": ""})
    lines = f"missing\n{url} v9\n{url}-gone\nempty\n--upload-pack=x\nshop\n"
    *problems, good = batch(tmp_path, lines, status=1)
    assert good[1] == "built"
    causes = ["neither a folder", "no branch, tag or commit v9", "git failed", "no file", "a dash"]
    assert all(cause in problem for cause, problem in zip(causes, problems, strict=True)), problems


@pytest.mark.parametrize("flags", [("--timeout", 0.5), ("--max-memory", 1)], ids=str)
def test_an_entry_is_held_to_its_limits(shop, tmp_path, prelude, flags):
    environment = prelude(Gate(tmp_path, "cart.py").code)
    [problem] = batch(tmp_path, shop.name, *flags, status=1, env=environment)
    assert f"raise {flags[0]}" in problem


def test_a_failure_keeps_the_earlier_snapshot(tmp_path):
    url = commit(tmp_path / "shop", SHOP).as_uri()
    batch(tmp_path, url)
    shutil.move(tmp_path / "shop", tmp_path / "moved")
    [problem] = batch(tmp_path, url, status=1)
    assert "an earlier shop.weft is kept" in problem
    assert "Cart" in names_in(tmp_path / "out/shop.weft")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("https://a.example/x/Tool.git\ngit@a.example:y/tool", ["Tool", "y-tool"]),
        ("https://user:secret@a.example/x/con/", ["_con"]),
        ("https://a.example/x/..\nhttps://a.example/x/..", ["repository"]),
        ("https://a.example/x a\nhttps://a.example/x b/c", ["x", "x-b-c"]),
        ("ext::sh\nftp://a.example/x\nssh://-oA/x\nhttps://a.example/x --all", [""] * 4),
    ],
)
def test_snapshots_get_safe_names_that_differ(tmp_path, text, names):
    assert [entry.name for entry in named(entries(text, tmp_path), tmp_path)] == names


def test_an_entry_that_is_away_keeps_its_file_from_a_namesake(tmp_path):
    write(tmp_path, {f"{team}/api/m.py": f"def {team}(): ...\n" for team in ("red", "blue")})
    batch(tmp_path, "red/api\nblue/api")
    (tmp_path / "out" / OWNERS).unlink()  # as the first release left the folder
    shutil.move(tmp_path / "red", tmp_path / "away")
    problem, other = batch(tmp_path, "red/api\nblue/api", status=1)
    assert "an earlier api.weft is kept" in problem
    assert other == ("blue-api.weft", "unchanged")
    assert names_in(tmp_path / "out/api.weft") == {"red"}


def test_a_file_stays_with_its_entry_as_the_manifest_changes(tmp_path):
    def names(*lines):
        text = "\n".join(f"https://a.example/{line}" for line in lines)
        found = [entry.name for entry in named(entries(text, tmp_path), tmp_path)]
        write(tmp_path, {f"{name}.weft": "" for name in found})
        return found

    assert names("red/api", "blue/api") == ["api", "blue-api"]
    assert names("new/API", "blue/api", "red/api") == ["new-API", "blue-api", "api"]
    assert names("other/api") == ["other-api"]
    assert names("red/api v2") == ["api"]
    (tmp_path / "api.weft").unlink()
    assert names("last/api") == ["api"]
