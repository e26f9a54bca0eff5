"""Whose state is believed, and who can read the state and the cache."""

import os
import shutil
from pathlib import Path

import pytest

import codeweft
from codeweft.workspace.layout import followed
from codeweft.workspace.state import STATE, calls_made, state_file, state_folder
from support import SHOP, commit, contents, git, indexed, posix_only, printed, write

SAMPLES = Path(__file__).parents[1] / "formats"
FILES = {
    f"{STATE}/{file.name}": file.read_bytes()
    for file in (*SAMPLES.glob("*/state/*"), SAMPLES / "wiring-1.json")
} | {f"{STATE}/.gitignore": "*\n"}
NAMES = [os.path.basename(path) for path in FILES if not path.endswith(".gitignore")]


def cloned(source, target):
    git(source, "clone", commit(source, SHOP | FILES), target)
    return target


def test_state_that_came_with_a_clone_is_neither_read_nor_written(root, tmp_path):
    copy = cloned(root, tmp_path / "copy")
    before = contents(copy / STATE)
    assert "came with the repository" in printed("ask", "tax", copy)
    assert [state_file(copy, name) for name in NAMES] == [None] * 6
    assert "0 calls" in printed("statusline", copy)
    assert codeweft.open(copy).notes.stats().recalls == 0
    assert not followed(copy).nested_repos

    mine = write(copy, {"b.toml": 'x = 1\n\n[a.b]\nc = "d"\n'}) / "b.toml"
    printed("uninstall", copy, "-y")
    assert "[a.b]" in mine.read_text()

    commit(copy / "lib", {"nested.py": ""})
    printed("build", copy, "--follow-nested-repos")
    assert "lib/nested.py" in indexed(copy)
    printed("notes", "add", "--title", "Tax", copy)
    codeweft.open(copy).recall("tax")
    assert codeweft.open(copy).notes.stats().recalls == 1
    printed("init", copy, "--agents", "claude", "-y")
    printed("uninstall", copy, "-y")
    assert not (copy / ".mcp.json").exists()
    assert contents(copy / STATE) == before


@pytest.mark.parametrize("make", [write, commit])
def test_the_users_own_state_is_used_where_it_is_even_after_a_move(root, make):
    moved = write(make(root, SHOP), FILES).rename(root.with_name("moved"))
    assert [Path(state_file(moved, name)).parent for name in NAMES] == [moved / STATE] * 6
    assert calls_made(moved) == 2


def test_a_branch_that_tracks_state_hides_the_users_own_only_while_it_is_out(root):
    write(commit(root, SHOP), {f"{STATE}/calls-1": "..."})
    git(root, "checkout", "-b", "theirs")
    commit(root, {f"{STATE}/follow-1.json": '{"submodules": true}'})
    assert not followed(root).submodules
    git(root, "checkout", "-")
    assert calls_made(root) == 3


@pytest.mark.parametrize("make", [write, commit])
def test_the_users_own_state_is_used_when_restored_from_a_backup(root, tmp_path, make):
    write(make(root, SHOP), FILES)
    for name in FILES:
        os.utime(root / name, (1, 1))
    restored = shutil.copytree(root, tmp_path / "restored")
    assert state_folder(restored) == str(restored / STATE)
    assert followed(restored).nested_repos


@posix_only
def test_the_cache_and_the_state_are_private_even_if_they_were_not(shop):
    write(shop, {f"{STATE}/calls-1": ".", ".codeweft/cache/graph-old.db": ""})
    folders = [shop / STATE, shop / ".codeweft/cache"]
    for folder in folders:
        folder.chmod(0o755)
    printed("ask", "tax", shop)
    assert [folder.stat().st_mode & 0o777 for folder in folders] == [0o700] * 2


@posix_only
def test_an_unpacked_snapshot_and_the_profiles_are_private(shop, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    printed("snapshot", shop, "--out", tmp_path / "shop.weft")
    codeweft.open(tmp_path / "shop.weft").lookup("tax")
    codeweft.open(shop).notes.profiles.add("work")
    modes = [(tmp_path / name / "codeweft").stat().st_mode & 0o777 for name in ("cache", "data")]
    assert modes == [0o700] * 2
