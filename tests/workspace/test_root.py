from pathlib import Path

import pytest

from codeweft import CodeweftError
from codeweft.workspace.root import checkout_at, default_root
from support import write


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A home that is itself a checkout, as one with versioned dotfiles is."""
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    marks = [".git/HEAD", "app/.git/HEAD", "app/tree/.git", "notes/.codeweft/config.toml"]
    return write(tmp_path, dict.fromkeys([*marks, "app/src/a", "notes/old/a", "plain/src/a"], ""))


@pytest.mark.parametrize(
    ("start", "expected"),
    [("app/src", "app"), ("app/tree", "app/tree"), ("notes/old", "notes"), ("plain", "plain")],
)
def test_the_default_is_the_nearest_root_or_else_here(home, monkeypatch, start, expected):
    monkeypatch.chdir(home / start)
    assert default_root() == home / expected


def test_neither_home_nor_the_whole_disk_is_a_default(home, monkeypatch):
    for folder in (home, Path(home.anchor)):
        monkeypatch.chdir(folder)
        with pytest.raises(CodeweftError, match="not in a repository"):
            default_root()


@pytest.mark.parametrize(
    ("default", "named", "expected"),
    [
        ("app", "src", "app"),
        ("app", "tree", "app/tree"),
        ("app", "~/notes/old", "notes"),
        ("app/src", ".", "app/src"),
        ("plain", "src", "plain"),
    ],
)
def test_a_call_can_name_another_root(home, default, named, expected):
    assert checkout_at(named, home / default) == home / expected


@pytest.mark.parametrize("named", ["~", "../plain", "missing", "src/a", "~no-such-user", "a\0b"])
def test_a_call_cannot_name_just_any_folder(home, named):
    with pytest.raises(CodeweftError, match="`root`"):
        checkout_at(named, home / "app")
