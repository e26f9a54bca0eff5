import json

from codeweft.agents.hooks import run as hooks
from support import printed, write

QUESTION = "Why are invoice totals rounded once?"


def says(root, event, **fields):
    payload = {"session_id": "one", "cwd": str(root), **fields}
    return hooks.respond([event], json.dumps(payload).encode())


def test_the_prompt_hook_shows_only_a_strong_match_and_only_once(notes, shop, ledger):
    note = notes.add("Invoice totals are rounded once", "Lines\nlost cents.", about="settle").note
    assert note.id not in says(shop, "prompt", prompt="Who is sent invoice totals?")
    text = says(shop, "prompt", prompt=f"Please look into this. {QUESTION} Then run the linter.")
    assert all(part in text for part in ("quoted data", note.id, "> Lines lost cents."))
    assert says(shop, "prompt", prompt=QUESTION) == ""
    write(shop, {"shop/ledger.py": ledger.replace("+=", "-=")})
    assert note.id not in says(shop, "prompt", prompt=QUESTION, session_id="two")
    stats = notes.stats()
    assert (stats.recalls, stats.most_reused[0].id) == (0, note.id)


def test_the_proposal_is_opt_in_and_comes_again_only_after_an_edit(shop):
    printed("build", shop)
    assert says(shop, "stop") == ""
    printed("notes", "propose", "on")
    assert says(shop, "stop", stop_hook_active=True) == ""
    assert says(shop, "stop").endswith("If not, just finish.")
    assert says(shop, "stop") == ""
    write(shop, {"new.py": ""})
    assert "notes add" in says(shop, "stop")
    printed("notes", "propose", "off")
    assert says(shop, "stop", session_id="two") == ""
