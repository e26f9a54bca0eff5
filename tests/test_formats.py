"""What users stored with a release opens whole in every later one. Never edit a sample.

Those of concept pages and snapshots are opened in deep/test_use.py and index/test_snapshots.py.
"""

import shutil
from pathlib import Path

import pytest

import codeweft
from codeweft.notes.settings import settings
from codeweft.workspace.user_config import is_trusted, server_commands
from support import commit, contents, indexed, posix_only, printed, write

SAMPLES = Path(__file__).with_name("formats")
TILL = 'export function ring(cents: number): string {\n  return "paid " + cents / 100;\n}\n'
NEWER, OLDER = "tax-is-added-once-on-the-total-086293", "tax-is-rounded-by-line-610d20"


@pytest.fixture
def stored(shop):
    commit(shop, {"web/till.ts": TILL})
    shutil.copytree(SAMPLES / "repository-1", shop / ".codeweft")
    return shop


@pytest.fixture
def user(tmp_path, monkeypatch):
    home = shutil.copytree(SAMPLES / "user-1", tmp_path / "user")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))


def test_the_config_and_the_choice_of_nested_repositories_hold(stored):
    write(stored, {"scratch/old.py": "", "elsewhere.py": ""})
    commit(stored / "lib", {"nested.py": ""})
    outside_shop = {path for path in indexed(stored) if not path.startswith("shop/")}
    assert outside_shop == {"web/till.ts", "lib/nested.py"}


def test_notes_open_unchanged_and_still_know_their_code(stored):
    notes, before = codeweft.open(stored).notes, contents(stored / ".codeweft" / "notes")
    note = notes.get(NEWER)
    assert (note.title, note.keywords) == ("Tax is added once, on the total", ["money"])
    assert (note.body, note.supersedes) == ("Rounding each line lost cents.", [OLDER])
    assert [tie.state for tie in note.about] == ["current"] * 3 + ["unchecked"]
    assert notes.get("by-hand").about[0].symbol.id == "web/till.ts#ring"
    assert notes.list().skipped == {}

    write(stored, {"web/till.ts": TILL.replace("ring", "chime")})
    assert notes.get(NEWER).about[1].symbol.name == "chime"
    write(stored, {"web/till.ts": TILL.replace("100", "1000")})
    assert notes.get(NEWER).stale
    assert contents(stored / ".codeweft" / "notes") == before


def test_the_counts_of_use_are_kept(stored):
    stats = codeweft.open(stored).notes.stats()
    assert (stats.recalls, stats.most_reused[0].id) == (1, NEWER)
    printed("build", stored)
    assert "2 calls" in printed("statusline", stored)


def test_what_init_recorded_is_undone(root):
    record = (SAMPLES / "wiring-1.json").read_bytes()
    wired = {
        "a.json": '{\n  "a": 1,\n  "b": [\n    "hook"\n  ]\n }',
        "b.toml": 'x = 1\n\n[a.b]\nc = "d"\n',
        "c.md": "Mine\n\n<!-- codeweft:begin 640c063e -->\nOurs\n<!-- codeweft:end -->\n",
    }
    write(root, {".codeweft/state/wiring-1.json": record} | wired)
    printed("uninstall", root, "-y")
    assert [(root / path).read_text() for path in wired] == ["{ }", "x = 1", "Mine"]


@pytest.mark.usefixtures("user")
def test_the_users_settings_and_profiles_hold(shop):
    assert server_commands(shop)["go"] == ["/opt/my tools/gopls", "-remote=auto"]
    assert settings().propose
    [note] = codeweft.open(shop).recall("zebra stripes").result.notes
    assert (note.profile, note.body) == ("work", "I like them.")


@posix_only
@pytest.mark.usefixtures("user")
def test_trust_holds():
    assert is_trusted(Path("/srv/shop"))
    assert not is_trusted(Path("/srv/other"))


@pytest.mark.usefixtures("user")
def test_an_exported_profile_is_imported(shop):
    profiles = codeweft.open(shop).notes.profiles
    profiles.import_("copy", (SAMPLES / "profile-1.json").read_bytes())
    assert {each.name: each.notes for each in profiles.list()} == {"copy": 1, "work": 1}
