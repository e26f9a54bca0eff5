"""Duplicates, keywords, merging, and learning from documents."""

import json
import os

import pytest

import codeweft
from support import contents, finish, posix_only, printed, run, start, write

BODY = "Rounding each line lost cents, so only the invoice total is rounded."
GUIDE = """\
---
layout: page
---
# Billing

## Sums

`settle()` and `Cart.total` add up what is owed, and `round_to_cents` then rounds it.

```sh
# not a heading
```

## Short

See above.
"""
DOCS = {
    "docs/billing.md": GUIDE,
    "docs/deep/ops.rst": "Ops\n===\n\nBackups run at night, and hold a lock on every table.\n",
    "docs/broken.md": bytes(range(256)) * 4,
    "docs/conf.py": "# Not a document, though it has a comment of many words.\n",
}


def test_add_warns_of_a_near_duplicate_and_writes_all_the_same(notes, shop):
    first = notes.add("Invoice totals are rounded once", BODY).note
    assert not notes.add("Invoice numbers have no gaps", "The law asks for it.").duplicates
    done = run("notes", "add", "--title", "Round the total once", "--body", "-", shop, stdin=BODY)
    assert f"a near-duplicate: {first.id}" in done.stderr
    assert notes.get(done.stdout.split()[0]).body == BODY
    again = notes.add(first.title, BODY, supersedes=first.id)
    assert [note.title for note in again.duplicates] == ["Round the total once"]


def test_classify_prefers_the_keywords_in_use(notes, shop, folder):
    notes.add("Invoice totals are rounded once", BODY, keywords=["money"])
    notes.add("Backups run at night", keywords=["ops", "postgres"])
    before = contents(folder)
    text = printed("notes", "classify", "--title", "Postgres rounds invoice totals", shop)
    assert set(text.split()[:2]) == {"money", "postgres"}
    assert ("ops" in text, "invoice" in text) == (False, True)
    assert contents(folder) == before
    assert [note.title for note in notes.list(keyword="OPS").notes] == ["Backups run at night"]


def test_consolidate_proposes_and_only_merge_writes(repository, notes, shop, folder, ledger):
    one = notes.add("Invoice totals are rounded once", BODY, about="settle", keywords="a").note
    two = notes.add("Round the total once", f"{BODY}\n\nAuditors agree.", keywords="b").note
    notes.add("Backups run at night")
    write(shop, {"shop/ledger.py": ledger.replace("+=", "-=")})
    before = contents(folder)
    *_, proposal, total = printed("notes", "consolidate", shop).splitlines()
    assert (total, contents(folder)) == ("1 merge proposed; nothing was changed", before)
    merged = notes.get(printed(*proposal.split()[1:], shop).split()[0])
    assert merged.body == f"{BODY}\n\n{two.title}\n\nAuditors agree."
    assert (merged.supersedes, merged.keywords) == ([one.id, two.id], ["a", "b"])
    assert merged.stale, "merging confirms nothing"
    assert contents(folder).items() > before.items()
    assert not notes.consolidate()
    with pytest.raises(codeweft.UsageError):
        notes.merge([one.id, one.id])


def test_learn_shows_a_plan_and_writes_only_when_told(notes, shop, folder):
    docs = write(shop, DOCS) / "docs"
    plan = run("notes", "learn", docs, shop)
    assert "2 new" in plan.stdout
    assert "docs/broken.md was skipped: binary" in plan.stderr
    assert not folder.exists()
    assert json.loads(printed("notes", "learn", "--yes", "--json", docs, shop))["applied"]
    sums, ops = notes.list().notes
    assert (sums.title, sums.source) == ("Billing: Sums", "docs/billing.md#Sums")
    assert "# not a heading" in sums.body
    assert [tie.symbol.label for tie in sums.about] == ["Cart.total", "round_to_cents"]
    assert ops.body == "Backups run at night, and hold a lock on every table."


def test_learning_again_supersedes_only_what_changed(notes, shop):
    docs = write(shop, DOCS) / "docs"
    first, _ = notes.learn(docs, apply=True).lessons
    write(shop, {"docs/billing.md": GUIDE.replace("owed", "due")})
    changed, same = notes.learn(docs, apply=True).lessons
    assert (changed.action, same.action) == ("supersede", "keep")
    assert notes.get(first.id).superseded_by == [changed.id]
    assert [each.action for each in notes.learn(docs / "billing.md").lessons] == ["keep"]
    for path in (shop / "missing", shop / "shop"):
        with pytest.raises(codeweft.UsageError):
            notes.learn(path)


@posix_only
@pytest.mark.parametrize(("answer", "status", "count"), [(b"y\n", 0, 2), (b"\n", 1, 0)])
def test_on_a_terminal_learn_asks(notes, shop, answer, status, count):
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    done = finish(start("notes", "learn", write(shop, DOCS) / "docs", shop, stdin=terminal), status)
    for descriptor in (keyboard, terminal):
        os.close(descriptor)
    assert "Billing: Sums" in done.stderr
    assert len(notes.list().notes) == count
