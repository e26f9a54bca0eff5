"""The files are the truth, and nothing loses one."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import codeweft
from support import contents, finish, git, posix_only, printed, run, start, write

STORED = Path(__file__).with_name("stored")
BY_HAND = """\
---
title: Café totals are in cents  # agreed
about: Cart.total
owner: payments
keywords: Money, rounding
---
Never floats.
"""


def titles(notes):
    return sorted(note.title for note in notes.list().notes)


def test_what_the_first_format_stored_still_opens(repository, notes, shop, data_home):
    shutil.copytree(STORED / "repository", shop / ".codeweft", dirs_exist_ok=True)
    shutil.copytree(STORED / "data", data_home)
    notes.profiles.import_("mine", (STORED / "export.json").read_bytes())
    own, personal = notes.list().notes
    assert (own.keywords, own.supersedes, own.body) == (["money"], ["older"], "Yen has none.")
    assert (own.about[0].state, personal.profile) == ("current", "mine")
    assert notes.stats().most_reused[0].id == own.id
    text = (shop / "shop/ledger.py").read_text("utf-8")
    write(shop, {"shop/ledger.py": "", "b.py": text.replace("settle", "owed").replace("+=", "=")})
    assert notes.get(own.id).about[0].symbol.id == "b.py#owed"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_a_note_may_be_written_by_hand(repository, notes, folder, encoding):
    write(folder, {"my note.md": BY_HAND.replace("\n", "\r\n").encode(encoding)})
    note = notes.get("my note")
    assert (note.title, note.keywords) == ("Café totals are in cents", ["money", "rounding"])
    assert note.about[0].state == "unchecked"
    assert repository.details("total").result.notes[0].id == "my note"
    assert notes.confirm("my note.md").note.about[0].state == "current"
    written = (folder / "my note.md").read_bytes()
    assert b"  # agreed\r\nowner: payments\r\n" in written
    assert written.endswith(b"---\r\nNever floats.\r\n")


def test_an_edit_in_place_is_seen_at_once(repository, notes, folder):
    path = folder / f"{notes.add('About otters').note.id}.md"
    assert repository.recall("otters").result.notes
    path.write_text(path.read_text("utf-8").replace("otters", "badger"), "utf-8")
    assert not repository.recall("otters").result.notes
    assert repository.recall("badger").result.notes


@pytest.mark.parametrize(
    "title",
    ["no", "1.10", "a: [b", "---", "# x", "'q' \"q\"", "../../out", "/etc/x", "税金", "CON"],
)
def test_any_title_and_body_come_back_from_a_file_in_the_folder(notes, folder, title):
    body = "---\ntitle: other\n---\n\n    indented\n=======\nend"
    note = notes.get(notes.add(title, body, keywords=title).note.id)
    assert (note.title, note.body, note.keywords) == (title, body, [title.lower()])
    assert [path.name for path in folder.iterdir()] == [f"{note.id}.md"]


@pytest.mark.parametrize(
    ("title", "body"),
    [(" ", ""), ("t" * 201, ""), ("t", "é" * 99_999), ("t", "<<<<<<< ours")],
    ids=["no title", "long title", "long body", "conflict"],
)
def test_what_could_not_be_read_back_is_refused(notes, folder, title, body):
    with pytest.raises(codeweft.UsageError):
        notes.add(title, body)
    assert not folder.exists()


def test_an_id_names_no_path(notes, shop):
    notes.add("Kept")
    write(shop, {"outside.md": BY_HAND})
    for id_ in ("../../outside", "..\\..\\outside.md", str(shop / "outside.md"), "", "\0"):
        for act in (notes.get, notes.delete, notes.confirm):
            with pytest.raises(codeweft.UsageError, match="no note has"):
                act(id_)
    assert (shop / "outside.md").read_text("utf-8") == BY_HAND


def test_a_malformed_note_is_named_skipped_and_left_alone(repository, notes, shop, folder):
    bad = {
        "conflict.md": BY_HAND + "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n",
        "bare.md": "Only text",
        "yaml.md": "---\ntitle: [\n---\n",
        "untitled.md": "---\nkeywords: a\n---\n",
        "newer.md": "---\nformat: 2\ntitle: t\n---\n",
        "alias.md": "---\ntitle: &a t\nkeywords: [*a]\n---\n",
        "deep.md": f"---\ntitle: {'[' * 9999}\n---\n",
        "binary.md": bytes(range(256)),
    }
    notes.add("Good totals")
    before = contents(write(folder, bad))
    done = run("notes", "list", shop)
    assert done.stdout.count("\n") == 1
    assert all(f"{name} was skipped" in done.stderr for name in bad)
    assert "8 malformed notes skipped (" in repository.recall("totals").audit.notes[0]
    for act in (notes.delete, notes.confirm):
        with pytest.raises(codeweft.CodeweftError, match="merge conflict"):
            act("conflict")
    assert contents(folder) == before


@posix_only
def test_no_link_is_followed(repository, notes, folder, tmp_path):
    elsewhere = write(tmp_path / "elsewhere", {"a.md": BY_HAND})
    notes.add("Kept")
    (folder / "link.md").symlink_to(elsewhere / "a.md")
    assert notes.list().skipped == {"link.md": "a symbolic link"}
    shutil.rmtree(folder)
    folder.symlink_to(elsewhere)
    with pytest.raises(codeweft.CodeweftError, match="plain folder"):
        notes.add("Lost")
    assert "notes were not read" in repository.details("Cart").audit.notes[0]
    assert [path.name for path in elsewhere.iterdir()] == ["a.md"]


def test_a_damaged_index_is_rebuilt(notes, shop):
    notes.add("Kept")
    assert titles(notes) == ["Kept"]
    [database] = (shop / ".codeweft/cache/notes").glob("*.db")
    database.write_bytes(b"rubbish" * 999)
    assert titles(notes) == ["Kept"]


def test_writers_at_once_lose_nothing(notes, shop):
    others = [start("notes", "add", "--title", "Same", "--about", "Cart", shop) for _ in range(3)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(notes.add, ["Same"] * 12))
    list(map(finish, others))
    assert titles(notes) == ["Same"] * 15


@pytest.mark.parametrize("command", ["add", "confirm"])
def test_a_kill_in_mid_write_loses_nothing(notes, shop, folder, prelude, command):
    write(folder, {"kept.md": BY_HAND})
    line = ["kept"] if command == "confirm" else ["--title", "Half"]
    killed = prelude("import os; os.fsync = lambda _: os._exit(9)")
    run("notes", command, *line, shop, env=killed, status=9)
    assert (folder / "kept.md").read_text("utf-8") == BY_HAND
    assert (len(notes.list().notes), notes.list().skipped) == (1, {})
    assert notes.confirm("kept").note.about[0].state == "current"


def test_branches_merge_and_only_notes_are_committed(repository, notes, shop):
    git(shop, "init", "-b", "main")
    git(shop, "add", ".")
    git(shop, "commit", "-m", "Start")
    for branch in ("one", "two"):
        git(shop, "checkout", "-b", branch, "main")
        notes.add("The same title", branch, about="Cart")
        repository.recall("title")
        git(shop, "add", ".")
        git(shop, "commit", "-m", "Note")
    git(shop, "merge", "one", "-m", "Merge")
    listed = json.loads(printed("notes", "list", "--json", shop))["notes"]
    assert sorted(note["body"] for note in listed) == ["one", "two"]
    assert len(git(shop, "ls-files", ".codeweft").split()) == 2


def test_an_unusual_line_break_costs_no_field(shop):
    write(shop, {".codeweft/notes/tax.md": BY_HAND.replace("agreed", "agreed\u2028")})
    codeweft.open(shop).notes.confirm("tax")
    assert "owner: payments" in (shop / ".codeweft/notes/tax.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("front", ["{title: T, about: add_tax}", "  title: T\n  about: add_tax"])
def test_front_matter_that_cannot_be_edited_is_left_with_the_cause(shop, front):
    text = f"---\n{front}\n---\nRounded.\n"
    write(shop, {".codeweft/notes/tax.md": text})
    with pytest.raises(codeweft.CodeweftError, match="must start a line"):
        codeweft.open(shop).notes.confirm("tax")
    assert (shop / ".codeweft/notes/tax.md").read_text(encoding="utf-8") == text


@pytest.mark.parametrize("end", ["...", "...\n---"])
def test_front_matter_may_end_as_yaml_does(shop, end):
    body = "Rounded.\n\n---\n\nOnce."
    write(shop, {".codeweft/notes/tax.md": f"---\ntitle: T\nabout: add_tax\n{end}\n{body}\n"})
    notes = codeweft.open(shop).notes
    notes.confirm("tax")
    assert (notes.get("tax").body, notes.get("tax").about[0].state) == (body, "current")
